"""Rows joined into paragraphs, with the words that were broken at a line's end made whole."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from evitier.formats.pdf.columns import Row
from evitier.formats.pdf.lines import SIZE_TOLERANCE, Style, TextLine

CAPTION = re.compile(
    r"(?P<label>(?i:(?:supplementa\w+ |extended data |appendix |e)?(?:(?P<table>table)|figure|fig\.?))"
    r" ?(?:[SAE]?\d+|[IVX]+\b))(?:\s*[.:|—–]\s*(?!\d)|\s+(?=[A-Z(]\w|A )|\s*$)"
)
_SENTENCE_END = re.compile(r"[.?!:][\"'”’)]*(?: ?[(\[][\d,–\- ]+[)\]])?$")
_LARGE = 12
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def row_text(row: Row) -> str:
    return " ".join(line.text for line in row)


class Spelling:
    """The paper's own words tell "mye-loma" from "ligand-independent"."""

    def __init__(self, lines: list[TextLine]) -> None:
        text = re.sub(r"\S+-\n\S+", " ", "\n".join(line.text for line in lines).lower())
        self._words = set(_WORD.findall(text))
        self._words.update(part for word in list(self._words) for part in word.split("-"))

    def joined(self, text: str, following: str, *, is_large: bool = False) -> str:
        """Words in large print, such as a title's, are seldom broken."""
        if not text.endswith(("-", "–", "—", "/")) or text[-2:-1] == " ":
            return f"{text} {following}" if text else following
        first, second = re.search(r"[^\W\d_]+(?=-$)", text[-40:]), re.match(r"[^\W\d_]+", following)
        if first and second and self._is_one_word(first[0], second[0], is_large):
            return text[:-1] + following
        return text + " " * (following.split(" ")[0] in ("and", "or")) + following

    def _is_one_word(self, first: str, second: str, is_large: bool) -> bool:
        if (first + second).lower() in self._words:
            return True
        if is_large or f"{first}-{second}".lower() in self._words or not (first[-1] + second[0]).islower():
            return False
        return not (len(first) > 2 and first.lower() in self._words and second in self._words)


@dataclass(eq=False)
class Paragraph:
    """Also a heading, a caption, or one row of a table."""

    rows: list[Row]
    text: str
    pages: list[tuple[int, int]] = field(default_factory=list)

    @property
    def first(self) -> TextLine:
        return self.rows[0][0]

    @property
    def style(self) -> Style:
        lines = (line for row in self.rows[:4] for line in row)
        return max(lines, key=lambda line: len(line.text)).style

    @property
    def has_cells(self) -> bool:
        return len(self.rows[0]) > 1

    @property
    def is_prose(self) -> bool:
        return not self.has_cells and self.first.is_prose

    @property
    def is_finished(self) -> bool:
        return bool(_SENTENCE_END.search(self.text[-40:]))

    def extend(self, rows: list[Row], spelling: Spelling) -> None:
        for row in rows:
            if not self.pages or self.pages[-1][1] != row[0].page:
                self.pages.append((len(self.text), row[0].page))
            self.rows.append(row)
            self.text = spelling.joined(self.text, row_text(row), is_large=row[0].size >= _LARGE)


def paragraphs_of(rows: list[Row], spelling: Spelling) -> list[Paragraph]:
    """Each ends with its column at the latest."""
    steps = Counter(
        round((below[0].baseline - above[0].baseline) / above[0].size, 1)
        for above, below in pairwise(rows)
        if above[0].is_prose and above[0].is_above(below[0], 3)
    )
    leading = max(steps.most_common(1)[0][0] if steps else 0, 1.25)
    paragraphs: list[Paragraph] = []
    for row in map(_without_label_gap, rows):
        if not (paragraphs and _continues(paragraphs[-1], row, leading)):
            paragraphs.append(Paragraph([], ""))
        paragraphs[-1].extend([row], spelling)
    return paragraphs


def _without_label_gap(row: Row) -> Row:
    """The gap after a bullet, a section's number or "Table 1" parts no cells."""
    first, last = row[0], row[-1]
    if len(row) == 2 and (CAPTION.fullmatch(first.text) or re.fullmatch(r"\W|\d\.[\d.]*", first.text)):
        return [TextLine(row_text(row), first.left, last.right, last.baseline, last.style, last.page)]
    return row


def _continues(paragraph: Paragraph, row: Row, leading: float) -> bool:
    above, line = paragraph.rows[-1][0], row[0]
    if (
        paragraph.has_cells
        or len(row) > 1
        or above.page != line.page
        or abs(above.size - line.size) > SIZE_TOLERANCE
    ):
        return False
    if not above.is_above(line, leading * 1.22) or line.left > above.right or line.right < above.left:
        return False
    if CAPTION.match(line.text) and (paragraph.is_finished or above.style != line.style):
        return False
    if line.text.startswith("• "):
        return False
    if above.style.font != line.style.font and not CAPTION.match(paragraph.text):
        # A heading in the size of the text, above or below it.
        ends_short = above.right < line.right - 3 * line.size and not line.text[0].islower()
        if ends_short or (paragraph.is_finished and line.style.is_bold):
            return False
    indent = (line.left - above.left) / line.size
    ends_short = above.right < line.right - 8 * line.size and abs(indent) < 5
    if paragraph.is_finished and not paragraph.text.endswith(":"):
        return not (ends_short or 0.6 < indent < 5)
    return not (ends_short and not above.is_prose and line.text[0].isupper())
