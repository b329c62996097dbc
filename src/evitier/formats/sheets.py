"""Sheets for people to read: wrapped, filtered and set up to print. No cell is ever a formula."""

import errno
import io
import tempfile
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from evitier.domain.tasks import LEVELS
from evitier.drafts import lack_of_room
from evitier.formats import xlsx
from evitier.formats.column_names import OWN_PREFIX

LINE_HEIGHT = 14.5
PAGE_NUMBER = "&RPage &P of &N"
_NUMBERS = {"strength": "0.00", "participants": "#,##0", "size": "#,##0", "in_scope": "0%"}
_NUMBERS |= {f"probability_{level.lower()}": "0%" for level in LEVELS.labels}
# Wrapped, these would make every row as tall as the screen.
_ON_ONE_LINE = ("abstract", "authors")
_HIGHLIGHTED = {"result": ("negative", "no results"), "caution": ("retracted",), "title": ("RETRACTED:",)}
_MOST_LINES_IN_EXCEL = 27
_CHARACTERS_A_WIDTH, _INDENT = 1.08, 1.5
_MOST_LINKS = 65_530
_A4 = 9


@dataclass
class _Column:
    name: str
    width: int
    style: Any


@contextmanager
def new_workbook(file: BinaryIO) -> Iterator[Any]:
    import xlsxwriter

    # A zip file whose writing fails tries again when it is collected, so it is packed in memory.
    packed = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            options = {"constant_memory": True, "use_zip64": True, "nan_inf_to_errors": True}
            workbook = xlsxwriter.Workbook(packed, options | {"tmpdir": scratch})
            yield workbook
            workbook.close()
    except Exception as error:
        if not (reason := lack_of_room(error)):
            raise
        raise OSError(errno.ENOSPC, f"{reason} in the temporary folder {tempfile.gettempdir()}") from error
    file.write(packed.getbuffer())


class PrintedSheet:
    def __init__(
        self,
        workbook: Any,
        title: str,
        header: list[str],
        widths: Mapping[str, int],
        most_lines: int = _MOST_LINES_IN_EXCEL,
    ) -> None:
        self._sheet, self._most_lines = workbook.add_worksheet(title), most_lines
        self._link = cell_style(workbook, font_color="#1d4f80", underline=1, align="left", indent=1)
        self._highlight = workbook.add_format({"font_color": "#8c1d17", "bg_color": "#fbe6e4", "bold": True})
        self._columns = [_column(workbook, name, widths) for name in header]
        self.last = 0
        heading = cell_style(
            workbook, bold=True, font_color="#ffffff", bg_color="#1d4f80", valign="vcenter", indent=1
        )
        self._sheet.set_row(0, 2 * LINE_HEIGHT)
        for place, (name, column) in enumerate(zip(header, self._columns, strict=True)):
            self._sheet.set_column(place, place, column.width)
            self._sheet.write_string(0, place, _fitted(name), heading)

    def add(self, cells: list[Any]) -> None:
        sheet, self.last = self._sheet, self.last + 1
        pairs = list(zip(self._columns, cells, strict=True))
        lines = max(self._lines(str(cell), each) for each, cell in pairs)
        sheet.set_row(self.last, LINE_HEIGHT * min(lines, self._most_lines) + 4)
        for place, (column, value) in enumerate(pairs):
            if column.name == "pmid" and _is_pmid(value) and sheet.hlink_count < _MOST_LINKS:
                sheet.write_url(self.last, place, f"https://pubmed.ncbi.nlm.nih.gov/{value}/", self._link)
            style = self._link if column.name == "pmid" and _is_pmid(value) else column.style
            if isinstance(value, str) and value:
                # Unlike `write`, this never makes a formula or a link of the text.
                sheet.write_string(self.last, place, _fitted(value), style)
            else:
                sheet.write(self.last, place, value, style)

    def _lines(self, text: str, column: _Column) -> int:
        """A spreadsheet does not fit a row's height by itself until someone edits the row."""
        width = int((column.width - _INDENT) * _CHARACTERS_A_WIDTH)
        if column.name in _ON_ONE_LINE or (len(text) <= width and "\n" not in text):
            return 1
        if len(text) >= width * self._most_lines:
            return self._most_lines
        return sum(len(textwrap.wrap(line, width)) or 1 for line in text.split("\n"))

    def finish(self, header: str = "", footer: str = "") -> None:
        """`header` and `footer` stand on each printed page."""
        sheet, names = self._sheet, [column.name for column in self._columns]
        sheet.autofilter(0, 0, self.last, len(names) - 1)
        sheet.freeze_panes(1, names.index("title") + 1 if "title" in names[:3] else 0)
        for place, name in enumerate(names):
            for word in _HIGHLIGHTED.get(name, ()):
                rule = {"type": "text", "criteria": "containing", "value": word, "format": self._highlight}
                sheet.conditional_format(1, place, max(self.last, 1), place, rule)
        sheet.ignore_errors({"number_stored_as_text": f"A1:XFD{self.last + 1}"})
        set_up_printing(sheet)
        sheet.repeat_rows(0)
        # `&` starts a code there, and Excel takes 255 characters.
        sheet.set_header(header and f"&L{header[:120].replace('&', '&&')}")
        sheet.set_footer(f"&L{footer}{PAGE_NUMBER}")

    def print_columns(self, first: int, last: int) -> None:
        self._sheet.print_area(0, first, self.last, last)


def write_sheets(
    sheets: Mapping[str, list[list[Any]]], file: BinaryIO, widths: Mapping[str, int], title: str
) -> None:
    """Short tables for people to read, with their text wrapped.

    Args:
        sheets: By its name, each sheet's header and rows.
        file: An open binary file.
        widths: In characters, by a column's name in lower case.
        title: What heads each printed page.
    """
    with new_workbook(file) as workbook:
        for name, (header, *rows) in sheets.items():
            sheet = PrintedSheet(workbook, name, header, widths)
            for row in rows:
                sheet.add(row)
            sheet.finish(title)


def _column(workbook: Any, heading: str, widths: Mapping[str, int]) -> _Column:
    name = heading.lower().removeprefix(OWN_PREFIX)
    name = "abstract" if "abstract" in name else name
    looks = (
        {"num_format": _NUMBERS[name], "align": "center"}
        if name in _NUMBERS
        else {"align": "left", "indent": 1}
    )
    style = cell_style(workbook, text_wrap=name not in _ON_ONE_LINE, **looks)
    return _Column(name, widths.get(name, min(max(len(heading) + 4, 11), 30)), style)


def cell_style(workbook: Any, **looks: Any) -> Any:
    return workbook.add_format(
        {"valign": "top", "text_wrap": True, "bottom": 1, "bottom_color": "#dfe3e8"} | looks
    )


def set_up_printing(sheet: Any) -> None:
    sheet.set_landscape()
    sheet.set_paper(_A4)
    sheet.set_margins(left=0.4, right=0.4, top=0.5, bottom=0.7)
    sheet.fit_to_pages(1, 0)


def _is_pmid(value: Any) -> bool:
    return (text := str(value)).isascii() and text.isdigit() and len(text) < 10


def _fitted(text: str) -> str:
    # XlsxWriter copies text of this shape into the file unescaped, taking it for its own rich text.
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "
    # Excel counts UTF-16 units.
    if len(text) > xlsx.MAX_CELL // 2 and len(units := text.encode("utf-16-le")) > 2 * xlsx.MAX_CELL:
        return units[: 2 * (xlsx.MAX_CELL - 1)].decode("utf-16-le", "ignore") + "…"
    return text
