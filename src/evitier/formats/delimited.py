"""Tables as text: cells divided by commas, tabs, semicolons or bars."""

import codecs
import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO

from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper
from evitier.formats import embase_rows, results, table
from evitier.formats.source import MAX_RECORD, Source

DELIMITERS = "\t,;|"
_SUFFIXES = (".csv", ".tsv", ".tab")
_LONGEST_UNKNOWN_NAME = 40


def recognises(source: Source) -> bool:
    """Prose has commas too, so a file that is not called a table has to look like one."""
    if source.suffix in _SUFFIXES or source.header:
        return True
    delimiter, rows, position = _layout(source)
    if embase_rows.is_layout(rows):
        return True
    header, body = rows[position], rows[position + 1 : -1] or rows[position + 1 :]
    score = table.header_score(source, header)
    if len(header) == 1:
        quoted = re.match(r'\s*\S+\n"', source.head) is not None
        is_column = header[0].islower() or quoted or source.abstract_column is not None
        return score > 0 and position == 0 and is_column
    names_only = all(len(name) <= _LONGEST_UNKNOWN_NAME for name in header)
    spaced = delimiter != "\t" and any(name.startswith(" ") for name in header)
    regular = bool(body) and all(len(row) == len(header) for row in body)
    return score > 3 or (regular and not spaced and (names_only or delimiter == "\t"))


def has_known_header(source: Source) -> bool:
    """Whether the first line is plainly a header, whatever the cells below it may quote."""
    line = source.head.lstrip().partition("\n")[0]
    return any(table.header_score(source, line.split(delimiter)) > 3 for delimiter in DELIMITERS)


def read(source: Source) -> Iterator[Paper]:
    return table.read(source, all_rows(source))


def all_rows(source: Source) -> Iterator[table.CellRow]:
    delimiter, first, position = _layout(source)
    return rows(source, delimiter, len(first[position]))


def _layout(source: Source) -> tuple[str, list[list[str]], int]:
    """The delimiter, the first rows, and the position of the header among them."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD))
    layouts = []
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(source.head), delimiter=delimiter)
        rows = list(islice((row for row in reader if "".join(row).strip()), table.HEADER_ROWS)) or [[""]]
        if embase_rows.is_layout(rows):
            return delimiter, rows, max(range(len(rows)), key=lambda position: len(rows[position]))
        position = table.find_header(source, rows)
        header = rows[position]
        alike = sum(len(row) == len(header) for row in rows) if len(header) > 1 else 0
        layouts.append(((table.header_score(source, header), alike), (delimiter, rows, position)))
    return max(layouts, key=lambda layout: layout[0])[1]


def rows(source: Source, delimiter: str, width: int) -> Iterator[table.CellRow]:
    """Each row. After a quote that is never closed, reading starts again on the row's second line."""
    lines = (entry for entry in enumerate(source.lines(), 1) if entry[1] != "```")
    taken: list[tuple[int, str]] = []
    returned: deque[tuple[int, str]] = deque()
    read_twice = 0

    def feed() -> Iterator[str]:
        length = 0
        while entry := returned.popleft() if returned else next(lines, None):
            length = (length if taken else 0) + len(entry[1]) + 1
            taken.append(entry)
            source.check_length(length, taken[0][0])
            yield entry[1] + "\n"

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True):
                if width == 1 and len(cells) > 1 and len(taken) == 1:
                    cells = [taken[0][1]]
                if len(taken) > 1 and delimiter == "\t" and _are_whole_rows(taken, width):
                    raise csv.Error
                yield table.CellRow(source.origin(taken[0][0]), cells)
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            read_twice += len(taken) - 1
            if read_twice > 100_000 + 20 * number:
                remedy = "Open the table in a spreadsheet and save it again"
                raise source.error("the quotes in this table do not pair up", remedy, number) from None
            returned.extendleft(reversed(taken[1:]))
            taken.clear()
            yield _loosely_quoted(source.origin(number), line, delimiter, width)


def _are_whole_rows(lines: list[tuple[int, str]], width: int) -> bool:
    """Whether stray quotes have joined what a table without quoting means as several rows."""
    return width > 1 and all(line.count("\t") == width - 1 for _, line in lines)


def _loosely_quoted(origin: str, line: str, delimiter: str, width: int) -> table.CellRow:
    """A line whose quotes break the rules, if there is still one way to fill the columns from it."""
    paired = line.count('"') % 2 == 0
    readings = [line.split(delimiter)] if paired or delimiter == "\t" else []
    if paired and line.startswith('"') and line.endswith('"'):
        readings.insert(0, line[1:-1].split(f'"{delimiter}"'))
    if paired:
        with suppress(csv.Error):
            readings.append(next(csv.reader([line], delimiter=delimiter)))
    for cells in readings:
        if len(cells) == width:
            return table.CellRow(origin, cells)
    return table.CellRow(origin, line.split(delimiter), "a quote in this row is not closed")


def write_csv(assessments: Iterable[Assessment], file: BinaryIO, delimiter: str = ",") -> None:
    # Without a byte-order mark Excel does not take the file for UTF-8.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), delimiter=delimiter)
    writer.writerows(map(results.inert, row) for row in results.rows(assessments))


def write_tsv(assessments: Iterable[Assessment], file: BinaryIO) -> None:
    write_csv(assessments, file, "\t")
