"""Any table with named columns, as text or as a workbook, however it was saved."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice

from evitier.errors import InputError
from evitier.formats import delimited, xlsx
from evitier.formats.source import Source
from evitier.formats.table import HEADER_ROWS, CellRow

Required = Callable[[list[str]], Collection[str] | None]
"""Given a row as column names: None unless it is the header, and else the columns that no row may lack."""
# Spreadsheets and pandas save a tier or a PMID as `2.0` or `2,00`. With three zeros it may be `2,000`.
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]00?")


@dataclass
class NamedRows:
    name: str
    """The file's."""
    columns: list[str]
    """In lower case, with `_` between words."""
    rows: list[tuple[str, dict[str, str]]] = field(default_factory=list)
    """Each with its place, such as `line 12`, and a cell for every column."""
    cut_at: str = ""
    """The place of a last row that breaks off, which is not among `rows`."""


def read_named_rows(source: Source, required: Required) -> NamedRows | None:
    """The first table whose header is wanted. Titles above it and empty rows are passed over."""
    if xlsx.recognises(source):
        with closing(xlsx.visible_sheets(source)) as sheets:
            return next(filter(None, (_table(source, rows, required) for rows in sheets)), None)
    for line in filter(str.strip, source.head.split("\n", HEADER_ROWS)[:HEADER_ROWS]):
        for delimiter in delimited.DELIMITERS:
            if required(names := [column_name(cell) for cell in line.split(delimiter)]) is not None:
                return _table(source, delimited.rows(source, delimiter, len(names)), required, is_text=True)
    return None


def column_name(cell: object) -> str:
    return "_".join(re.findall(r"[^\W_]+", str(cell).lower()))


def _table(
    source: Source, rows: Iterator[CellRow], required: Required, is_text: bool = False
) -> NamedRows | None:
    for header in islice(rows, HEADER_ROWS):
        if (needed := required(names := [column_name(cell) for cell in header.cells])) is not None:
            break
    else:
        return None
    table, width = NamedRows(source.name, names), len(names)
    least = max(names.index(name) + 1 for name in needed) if is_text else 0
    body = [row for row in rows if row.cells != header.cells and any(map(_text, row.cells))]
    for row in body:
        place, cells = row.origin.removeprefix(f"{source.name}, "), [_text(cell) for cell in row.cells]
        is_whole = len(cells) >= width and not row.problem
        if is_text and row is body[-1] and not is_whole and not source.ends_with_line_break:
            table.cut_at = place
        elif row.problem or len(cells) < least or any(cells[width:]):
            problem = row.problem or f"the row has {len(cells)} cells and the header has {width}"
            raise InputError(source.name, problem, "Mend the row, or download the file again", place)
        else:
            table.rows.append((place, dict(zip(names, cells + [""] * width, strict=False))))
    return table


def _text(cell: object) -> str:
    text = str(cell).replace("\xa0", " ").strip()
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text
