"""Paragraphs sorted into sections, captions and tables."""

import re

from evitier.domain.full_text import Part, TextBlock, part_named
from evitier.formats.pdf.bylines import is_about_paper
from evitier.formats.pdf.columns import Row
from evitier.formats.pdf.lines import SIZE_TOLERANCE, Style
from evitier.formats.pdf.paragraphs import CAPTION, Paragraph, Spelling
from evitier.formats.pdf.tables import table_of

_BACK_MATTER = re.compile(
    r"(?i)(?:acknowledge?ments?|disclosures?|funding|authors?['’]? contributions?|authorship"
    r"|(?:conflicts? of|competing(?: financial)?) interests?)\W*$"
)


def blocks_of(
    paragraphs: list[Paragraph], body: Style, spelling: Spelling, title_page: int | None
) -> list[TextBlock]:
    reader = _BodyReader(body, spelling, title_page)
    with_figures = {each.first.page for each in paragraphs if _caption(each) == "figure"}
    for paragraph in paragraphs:
        reader.take(paragraph, beside_figure=paragraph.first.page in with_figures)
    return reader.finished()


def _caption(paragraph: Paragraph) -> str | None:
    match = CAPTION.match(paragraph.text)
    return match and ("table" if match["table"] else "figure")


class _BodyReader:
    def __init__(self, body: Style, spelling: Spelling, title_page: int | None) -> None:
        self._body, self._spelling, self._title_page = body, spelling, title_page
        self._blocks: list[TextBlock] = []
        self._growing: list[tuple[TextBlock, Paragraph]] = []
        """A paragraph may go on in a later column, so its block gets its text at the end."""
        self._section, self._label = "", ""
        self._part: Part = "other"
        self._main_heading: Style | None = None
        self._caption: Paragraph | None = None
        """A caption that may go on in the next paragraph."""
        self._rows: list[Row] | None = None
        """The rows of the table that is being read."""
        self._unfinished: dict[float, Paragraph] = {}
        """By size, the text that broke off at the end of a column."""

    def take(self, paragraph: Paragraph, *, beside_figure: bool) -> None:
        caption, self._caption = self._caption, None
        if match := CAPTION.match(paragraph.text):
            if self._rows and match["label"] == self._label:
                return  # "Table 2 (continued)", which may not repeat its headings
            self._end_table()
            self._label, self._caption = match["label"], paragraph
            self._section = "" if _BACK_MATTER.match(self._section) else self._section
            self._rows = [] if match["table"] else None
            self._add(TextBlock("caption", "", self._label, self._part), paragraph)
        elif caption and self._goes_on(caption, paragraph):
            caption.extend(paragraph.rows, self._spelling)
            self._caption = caption
        elif self._rows is not None and not self._ends_table(paragraph):
            self._rows += paragraph.rows
        elif paragraph.has_cells:
            # A figure's labels, and authors' names, stand in rows too.
            if not (beside_figure or self._is_front_matter(paragraph)):
                self._label, self._rows = "Table", list(paragraph.rows)
        else:
            self._end_table()
            self._take_text(paragraph)

    def finished(self) -> list[TextBlock]:
        self._end_table()
        for block, paragraph in self._growing:
            block.text, block.pages = paragraph.text, paragraph.pages
        return self._blocks

    def _add(self, block: TextBlock, paragraph: Paragraph) -> None:
        self._blocks.append(block)
        self._growing.append((block, paragraph))

    def _goes_on(self, caption: Paragraph, paragraph: Paragraph) -> bool:
        last = caption.rows[-1][0]
        if paragraph.has_cells or paragraph.first.page != last.page:
            return False
        if CAPTION.fullmatch(caption.text):
            return last.is_above(paragraph.first, 3)
        runs_on = paragraph.style.size == last.size != self._body.size and not caption.is_finished
        return paragraph.is_prose and (runs_on or last.is_above(paragraph.first, 1.8))

    def _ends_table(self, paragraph: Paragraph) -> bool:
        if paragraph.has_cells:
            return False
        size = paragraph.style.size
        is_text = paragraph.is_prose and (len(paragraph.rows) > 1 or paragraph.is_finished)
        is_larger = self._rows and size > max(line.size for line in self._rows[-1]) + SIZE_TOLERANCE
        return bool((is_text and size > self._body.size - 1.1) or is_larger or part_named(paragraph.text))

    def _end_table(self) -> None:
        if self._rows:
            self._blocks += table_of(self._rows, self._label)
        self._rows = None

    def _take_text(self, paragraph: Paragraph) -> None:
        text, style = paragraph.text, paragraph.style
        if self._is_heading(paragraph):
            self._unfinished.clear()
            part = part_named(text) if self._is_main(style) else None
            if part or _BACK_MATTER.match(text) or style == self._main_heading:
                self._section, self._part = text.capitalize() if text.isupper() else text, part or "other"
                self._main_heading = style if part else self._main_heading
            return
        if self._is_front_matter(paragraph):
            return
        is_subheading = style.is_bold > self._body.is_bold and not paragraph.is_finished
        earlier = self._unfinished.get(style.size)
        if is_subheading or (earlier and len(earlier.rows) == 1 and text[0].isupper()):
            self._unfinished.pop(style.size, None)
        if (earlier := self._unfinished.get(style.size)) and (paragraph.is_prose or paragraph.is_finished):
            earlier.extend(paragraph.rows, self._spelling)
            paragraph = earlier
        elif paragraph.is_prose or (style == self._body and paragraph.is_finished):
            if not _BACK_MATTER.match(self._section):
                self._add(TextBlock("paragraph", "", self._section, self._part), paragraph)
        else:
            return  # a label in a figure
        self._unfinished.pop(style.size, None)
        is_text = style == self._body or (len(paragraph.rows) > 1 and not is_subheading)
        if is_text and not paragraph.is_finished and paragraph.rows[-1][0].is_prose:
            self._unfinished[style.size] = paragraph

    def _is_front_matter(self, paragraph: Paragraph) -> bool:
        is_small_print = paragraph.style.size < self._body.size - 1.4 and not paragraph.has_cells
        return paragraph.first.page == self._title_page and (is_small_print or is_about_paper(paragraph.text))

    def _is_heading(self, paragraph: Paragraph) -> bool:
        text, style = paragraph.text, paragraph.style
        if text[0].isupper() or text[0].isdigit():
            if not text.endswith(".") and (part_named(text) or _BACK_MATTER.match(text)):
                return True
            stands_out = style.size > self._body.size + 0.4 or (style.is_bold and not self._body.is_bold)
            is_short = 5 < len(text) < 60 and not paragraph.is_finished
            return stands_out and is_short and style == self._main_heading
        return False

    def _is_main(self, style: Style) -> bool:
        """Only size tells: `Study design` heads a main section in one paper, and a subsection in another."""
        return not self._main_heading or style.size >= self._main_heading.size - SIZE_TOLERANCE
