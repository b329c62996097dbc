"""From a PDF's bytes to a paper with its full text."""

from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing
from threading import Lock
from typing import Any

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE

from evitier.domain.full_text import FullText
from evitier.domain.paper import Paper
from evitier.formats import fields
from evitier.formats.pdf.abstract import find_abstract
from evitier.formats.pdf.body import blocks_of
from evitier.formats.pdf.columns import Row, in_reading_order
from evitier.formats.pdf.figures import without_figures
from evitier.formats.pdf.identifiers import find_doi, find_pmid
from evitier.formats.pdf.lines import UNREADABLE, Style, TextLine, lines_of
from evitier.formats.pdf.margins import in_margins
from evitier.formats.pdf.paragraphs import Spelling, paragraphs_of, row_text
from evitier.formats.pdf.references import without_references
from evitier.formats.pdf.title import before_next_paper, find_title, has_byline, with_whole_titles
from evitier.formats.source import Source

MAX_BYTES = 200_000_000
MAX_PAGES = 2_000
MAX_CHARACTERS = 8_000_000
MAX_ON_PAGE = 100_000
_FEWEST_ON_PAGE = 200
"""A page with fewer characters may be a scan, whose only text is a library's stamp."""
_SPLIT = "Save the pages that you need as a PDF of their own"
_RECOGNISE = "Run text recognition (OCR) on it, or get the publisher's PDF"
# PDFium may be called by one thread at a time, even for different documents.
_PDFIUM_LOCK = Lock()


def paper_in(source: Source) -> Paper:
    data = source.whole(MAX_BYTES, _SPLIT)
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            pages, heights = _pages(document, source)
            metadata = {key: _stated(document, key) for key in ("Title", "Subject", "Keywords", "doi")}
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            remedy = "Open it with its password, and save a copy without one"
            raise source.error("this PDF is encrypted", remedy) from error
        raise source.error("this PDF is damaged or cut short", "Download or copy it again") from error
    return _paper(pages, heights, metadata, source)


def _stated(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return " ".join(document.get_metadata_value(key).split())
    except UnicodeDecodeError:
        return ""


def _text_pages(document: pypdfium2.PdfDocument, source: Source) -> Iterator[tuple[Any, Any]]:
    """PDFium's pages, each with its text, as far as the limits allow."""
    if len(document) > MAX_PAGES:
        raise source.error(f"this PDF has {len(document):,} pages, and the limit is {MAX_PAGES:,}", _SPLIT)
    total = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as text:
            total += text.count_chars()
            if total > MAX_CHARACTERS or text.count_chars() > MAX_ON_PAGE:
                limits = f"{MAX_CHARACTERS:,} characters, or {MAX_ON_PAGE:,} on a page"
                raise source.error(f"this PDF has more than the limit of {limits}", _SPLIT)
            yield page, text


def _pages(document: pypdfium2.PdfDocument, source: Source) -> tuple[list[list[TextLine]], list[float]]:
    if len(document) * MAX_ON_PAGE > MAX_CHARACTERS:
        deque(_text_pages(document, source), 0)  # counting is far quicker than reading, so refuse first
    pages, heights, total, pictures = [], [], 0, 0
    for number, (page, text) in enumerate(_text_pages(document, source), 1):
        total += text.count_chars()
        pictures += text.count_chars() < _FEWEST_ON_PAGE and any(page.get_objects([FPDF_PAGEOBJ_IMAGE]))
        _, bottom, _, top = page.get_bbox()
        pages.append(lines_of(text.raw, number, top))
        heights.append(top - bottom)
    if pictures == len(pages) or not any(pages):
        raise source.error("this PDF has no text, as in a scan", _RECOGNISE)
    if sum(line.text.count(UNREADABLE) for lines in pages for line in lines) > total / 5:
        raise source.error("the fonts of this PDF do not say which letters they show", _RECOGNISE)
    if pictures > len(pages) / 2:
        source.warn(f"{pictures:,} of its {len(pages):,} pages are pictures without text, and were not read")
    return pages, heights


def _paper(
    pages: list[list[TextLine]], heights: list[float], metadata: dict[str, str], source: Source
) -> Paper:
    lines = [line for page in pages for line in page]
    usual = _commonest_style(lines)
    margins = in_margins(pages, heights, usual.size)
    rows = _rows([[line for line in page if line not in margins] for page in pages], usual)
    kept, heads = [line for row in rows for line in row], [line for line in lines if line in margins]
    body, spelling = _commonest_style(kept or lines), Spelling(kept)
    paragraphs = with_whole_titles(paragraphs_of(rows, spelling), body, spelling)

    title = find_title(paragraphs, metadata["Title"], row_text(heads), body)
    page = title.paragraphs[-1].first.page if title.paragraphs else 1
    start = paragraphs.index(title.paragraphs[-1]) + 1 if title.paragraphs else 0
    # Above a paper's title are a banner, a cover, or the end of the paper before it.
    above, own = paragraphs[:start], before_next_paper(paragraphs[start:], title, body)
    follows_another = any(x.first.page == page and x.style == body and len(x.rows) > 3 for x in above)
    following = [each for each in own if each.first.page <= page + 2]
    abstract, used = find_abstract(following, body, spelling, is_title_sure=title.is_sure)

    printed = [each for each in (own if follows_another else above + own) if each.first.page <= page]
    front = ["\n".join(map(row_text, each.rows)) for each in printed]
    front.append("\n".join(line.text for line in heads if line.page <= page))
    ending = "\n".join(line.text for on_page in pages[-2:] for line in on_page)
    doi = find_doi(front, " ".join(metadata.values()), ending)
    pmid = find_pmid(front) if title.is_sure else None

    opens_paper = title.is_sure or (follows_another and has_byline(title.paragraphs[-1], paragraphs))
    rest = [each for each in (own if opens_paper else above + own) if each not in title.paragraphs + used]
    blocks = blocks_of(rest, body, spelling, page if title.paragraphs else None)
    text = FullText("PDF", blocks, len(pages), title_in_doubt=not title.is_sure)
    return fields.finish(Paper(abstract, title.text, pmid=pmid, doi=doi, origin=source.name, full_text=text))


def _rows(pages: list[list[TextLine]], body: Style) -> list[Row]:
    """In reading order and without the references. Figures' captions follow their page's text."""
    rows, captions = [], []
    for page in pages:
        lines, of_figures = without_figures(page, body)
        rows += in_reading_order(lines)
        captions += of_figures
    return sorted(without_references(rows) + captions, key=lambda row: row[0].page)


def _commonest_style(lines: list[TextLine]) -> Style:
    lengths: Counter[Style] = Counter()
    for line in [line for line in lines if line.is_prose] or lines:
        lengths[line.style] += len(line.text)
    return lengths.most_common(1)[0][0]
