"""Read Excel workbooks. `workbook` writes them."""

import datetime
import re
import tempfile
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import IO, Any

from evitier.domain.paper import Paper
from evitier.errors import EvitierError
from evitier.formats import embase_rows, table
from evitier.formats.source import Source

MAX_FILE = 1 << 30
MAX_SHARED_TEXT = 1 << 29
MAX_COMPRESSION = 200
MAX_ROWS = 1_048_576
MAX_CELL = 32_767
SUMMARY_SHEET = "Summary"
"""The first sheet of a workbook of results, whose papers its later sheets have whole."""
GUIDE_SHEET = "How to read it"
"""The sheet that explains a workbook of results, and holds no papers."""
_BESIDE_RESULTS = re.compile(rf"{GUIDE_SHEET}|{SUMMARY_SHEET}(?: \d+)?")
_SMALL = 1 << 24
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_SAVE_AS_CSV = "Save the sheet as CSV"


def recognises(source: Source) -> bool:
    return source.start.startswith(b"PK\x03\x04")


def read(source: Source) -> Iterator[Paper]:
    """The papers of every visible sheet that has a column of abstracts."""
    with _sheets(source) as sheets:
        if source.sheet:
            name = _sheet_named(source, [sheet.title for sheet in sheets])
            chosen = next(sheet for sheet in sheets if sheet.title == name)
            yield from table.read(source, _rows(source, chosen, f"sheet {name}, "))
        else:
            yield from _read_sheets(source, sheets)


def first_rows(source: Source) -> dict[str, list[table.CellRow]]:
    """Those of each visible sheet, by its name."""
    with _sheets(source) as sheets:
        visible = (sheet for sheet in sheets if sheet.sheet_state == "visible")
        return {sheet.title: list(islice(_rows(source, sheet, ""), table.HEADER_ROWS)) for sheet in visible}


def _sheet_named(source: Source, names: list[str]) -> str:
    for name in names:
        if name.strip().casefold() == (source.sheet or "").strip().casefold():
            return name
    problem = f"there is no sheet {source.sheet!r}; the sheets are {', '.join(map(repr, names))}"
    raise source.error(problem, "Name one of those")


def visible_sheets(source: Source) -> Generator[Iterator[table.CellRow], None, None]:
    """The rows of each."""
    with _sheets(source) as sheets:
        yield from (_rows(source, sheet, "") for sheet in sheets if sheet.sheet_state == "visible")


@contextmanager
def _sheets(source: Source) -> Iterator[list[Any]]:
    with tempfile.SpooledTemporaryFile(_SMALL) as copy:
        for chunk in source.byte_chunks():
            copy.write(chunk)
            if copy.tell() > MAX_FILE:
                raise source.error(f"the file is larger than {MAX_FILE >> 30} GB", _SAVE_AS_CSV)
        with closing(_open(source, copy)) as workbook:
            yield workbook.worksheets


def _read_sheets(source: Source, sheets: list[Any]) -> Iterator[Paper]:
    if any(sheet.title == GUIDE_SHEET for sheet in sheets):
        sheets = [sheet for sheet in sheets if not _BESIDE_RESULTS.fullmatch(sheet.title)] or sheets
    several = sum(sheet.sheet_state == "visible" for sheet in sheets) > 1
    tables: dict[str, Iterator[table.CellRow]] = {}
    scores: dict[str, tuple[bool, int]] = {}
    skipped: dict[str, str] = {}
    for sheet in sheets:
        rows = _rows(source, sheet, f"sheet {sheet.title}, " if several else "")
        if not (first := list(islice(rows, table.HEADER_ROWS))):
            continue
        if sheet.sheet_state != "visible":
            skipped[sheet.title] = "it is hidden"
            continue
        cells = [row.cells for row in first]
        header = cells[table.find_header(source, cells)]
        tables[sheet.title] = chain(first, rows)
        # A cover sheet may say "Title" or "Date" too, but has less text.
        scores[sheet.title] = table.has_pmids(header), table.text_length(first)
        if not (table.has_abstracts(source, header) or embase_rows.is_layout(cells)):
            skipped[sheet.title] = "it has no column of abstracts"
    # The likeliest sheet may have PMIDs to go by, or else gives the message that lists its columns.
    if tables and tables.keys() <= skipped.keys():
        del skipped[max(scores, key=scores.__getitem__)]
    for name, reason in skipped.items():
        source.warn(f"the sheet {name!r} was skipped, because {reason}")
    for name, body in tables.items():
        if name not in skipped:
            yield from table.read(source, body)


def _open(source: Source, file: IO[bytes]) -> Any:
    import openpyxl

    with _reading(source):
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
        names = {member.filename for member in members}
        if "xl/workbook.xml" not in names:
            raise source.error(*_other_archive(names))
        unpacked = sum(member.file_size for member in members)
        # Sheets are streamed; everything else, the cells' text above all, is loaded whole.
        loaded = sum(member.file_size for member in members if "worksheets/" not in member.filename)
        if unpacked > max(_SMALL, MAX_COMPRESSION * file.seek(0, 2)) or loaded > MAX_SHARED_TEXT:
            raise source.error(f"the workbook unpacks to {unpacked >> 20:,} MB, past the limit", _SAVE_AS_CSV)
        return openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)


def _other_archive(names: set[str]) -> tuple[str, str]:
    if "word/document.xml" in names:
        return "this is a Word document", "Save the abstracts as plain text, with a blank line between them"
    if "content.xml" in names or "xl/workbook.bin" in names:
        return "this is an OpenDocument or binary Excel file", "Save it as .xlsx or CSV"
    return "this is a zip archive", "Unpack it and name the files in it"


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except EvitierError:
        raise
    # openpyxl has no error of its own: damage comes as anything from KeyError to zlib.error.
    except Exception as error:
        problem = f"the workbook or archive is damaged ({str(error)[:100]!r})"
        raise source.error(problem, "Open it in Excel and save it again") from error


def _rows(source: Source, sheet: Any, place: str) -> Iterator[table.CellRow]:
    # Some programs state the sheet's size wrongly, and openpyxl would stop there.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with _reading(source):
            batch = list(islice(rows, 100))
        if not batch:
            return
        for number, values in batch:
            if number > MAX_ROWS:
                raise source.error(f"a sheet has more than {MAX_ROWS:,} rows", _SAVE_AS_CSV)
            if values.count(None) < len(values):
                cells = [_value(value) for value in values]
                source.check_length(sum(len(cell) for cell in cells if isinstance(cell, str)), number)
                yield table.CellRow(f"{source.name}, {place}row {number}", cells)


def _value(value: Any) -> str | int | float:
    if isinstance(value, int | float):
        return value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    text = "" if value is None else str(value)
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r\n", "\n")
