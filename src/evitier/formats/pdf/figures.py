"""Figures are taken off a page before its columns are found, since the text flows around them."""

from evitier.domain.full_text import part_named
from evitier.formats.pdf.columns import Row, ends_paragraph, rows_of
from evitier.formats.pdf.lines import SIZE_TOLERANCE, Style, TextLine
from evitier.formats.pdf.paragraphs import CAPTION


def without_figures(lines: list[TextLine], body: Style) -> tuple[list[TextLine], list[Row]]:
    """The page's other lines, and the rows of its figures' captions. The labels in a figure are dropped."""
    starts = [(line, match) for line in lines if (match := CAPTION.match(line.text))]
    captions: list[TextLine] = []
    rows: list[Row] = []
    for line in (line for line, match in starts if not match["table"] and line.style != body):
        if line not in captions and (caption := _caption_from(line, lines))[-1].size != body.size:
            captions += caption
            rows += rows_of(caption)
    taken = set(captions)
    rest = [line for line in lines if line not in taken]
    # A table's cells and a first page's names look like labels.
    if captions and lines[0].page > 1 and not any(match["table"] for _, match in starts):
        prose = [line for line in rest if line.is_prose]
        rest = [line for line in rest if not _is_label(line, body) or ends_paragraph(line, prose)]
    return rest, rows


def _caption_from(first: TextLine, lines: list[TextLine]) -> list[TextLine]:
    caption = [first]
    for line in sorted(lines, key=lambda line: line.baseline):
        last = caption[-1]
        follows_heading = last.style.is_bold > line.style.is_bold or CAPTION.fullmatch(last.text)
        is_alike = abs(line.size - last.size) < SIZE_TOLERANCE or follows_heading
        is_aligned = abs(line.left - last.left) < 2 * line.size and line.style.rotation == last.style.rotation
        if is_alike and is_aligned and last.is_above(line, 1.7) and not CAPTION.match(line.text):
            caption.append(line)
    return caption


def _is_label(line: TextLine, body: Style) -> bool:
    is_heading = (line.size > body.size + 0.4 and len(line.text) > 5) or part_named(line.text)
    return not (line.is_prose or line.style == body or is_heading or line.text.lower().startswith("refer"))
