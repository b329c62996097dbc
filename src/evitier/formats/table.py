"""Papers from the rows of a table, whichever kind of file holds it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple

from evitier.domain.paper import Paper
from evitier.formats import alta, embase_rows, shifted_rows
from evitier.formats.column_names import MAIN_FIELDS, is_guess, recognise
from evitier.formats.columns import as_text, check_columns, is_civic_header, paper_from
from evitier.formats.fields import finish
from evitier.formats.source import Source

HEADER_ROWS = 100
"""How far down the header may stand."""
MAX_COLUMNS = 16_384
_LONGEST_NAME = 200


class CellRow(NamedTuple):
    origin: str
    cells: Sequence[Any]
    problem: str | None = None


def header_score(source: Source, cells: Sequence[Any]) -> int:
    """How much a row looks like the header: above 3 it names the abstract and more, at 0 nothing known."""
    names = tuple(name for cell in cells[:MAX_COLUMNS] if len(name := as_text(cell)) < _LONGEST_NAME)
    if alta.is_header(names) or is_civic_header(names):
        return 100
    found = recognise(names, source.abstract_column, source.title_column)
    # A title or a note may have the word "abstract" in it too.
    is_named = "abstract" in found and (
        source.abstract_column is not None or not is_guess(found["abstract"][0])
    )
    score = len(MAIN_FIELDS & found.keys()) + 2 * is_named
    # A row that holds prose is no header just because another of its cells says "PubMed".
    return score if is_named or len(names) == len(cells[:MAX_COLUMNS]) else 0


def has_abstracts(source: Source, header: Sequence[Any]) -> bool:
    """Whether a sheet is a table of abstracts, and not a cover that says "Summary"."""
    names = distinct_names(header)
    columns = recognise(names, source.abstract_column).get("abstract")
    if columns is None:
        return False
    if source.abstract_column is not None:
        return True
    if is_guess(columns[0]):
        return header_score(source, header) > 1
    return "abstract" in columns[0].lower() or header_score(source, header) > 3


def has_pmids(header: Sequence[Any]) -> bool:
    return "pmid" in recognise(distinct_names(header))


def find_header(source: Source, rows: Sequence[Sequence[Any]]) -> int:
    """The position of the header among a table's first rows."""
    filled = [sum(as_text(cell) != "" for cell in cells) for cells in rows]
    usual = Counter(filter(None, filled)).most_common(1)[0][0] if any(filled) else 0
    # A line above the table, such as "Abstracts" or "Date, 2024", is narrower than the table.
    scores = [
        header_score(source, cells) * (2 if count >= usual else 1) if 2 * count > min(usual, 4) else 0
        for cells, count in zip(rows, filled, strict=True)
    ]
    if max(scores) > 1:
        return scores.index(max(scores))
    return next(position for position, count in enumerate(filled) if count >= usual)


def read(source: Source, rows: Iterable[CellRow]) -> Iterator[Paper]:
    rows = (row for row in rows if row.problem or any(as_text(cell) for cell in row.cells))
    first = list(islice(rows, HEADER_ROWS))
    if not first:
        return
    if embase_rows.is_layout([row.cells for row in first]):
        yield from embase_rows.read(chain(first, rows))
        return
    if source.header:
        first, position = _under_given_header(source, first), 0
    else:
        position = find_header(source, [row.cells for row in first])
    header = first[position].cells
    if len(header) > MAX_COLUMNS:
        raise source.error(f"the table has more than {MAX_COLUMNS:,} columns", "Keep those that you need")
    names = distinct_names(header)
    unnamed = [name for name, cell in zip(names, header, strict=True) if not as_text(cell)]
    # Exports that were joined end to end repeat their header.
    body: Iterator[CellRow] = (row for row in chain(first[position + 1 :], rows) if row.cells != header)
    if alta.is_header(names):
        yield from alta.read(names, (_entry(row, names, unnamed) for row in body))
        return
    sample = [dict(zip(names, row.cells, strict=False)) for row in first[position + 1 :]]
    left_out = check_columns(source, names, sample)
    kept = tuple(name for name in names if name not in left_out)
    found = recognise(kept, source.abstract_column, source.title_column)
    if source.pmid_column is not None:
        if source.pmid_column not in names:
            raise source.error(f'there is no column "{source.pmid_column[:60]}"', "Give its exact name")
        found = {**found, "pmid": (source.pmid_column,)}
    if "abstract" in found:
        body = _cut_to_fit(source, body, shifted_rows.Layout(header, names.index(found["abstract"][0])))
    unread: list[str] = []
    for row in body:
        origin, cells, problem = _entry(row, names, unnamed)
        if problem:
            yield Paper(origin=origin, problem=problem)
        else:
            paper = paper_from(cells, found, origin, source.abstract_column)
            paper.columns = cells
            if not paper.pmid and any(
                re.search("[1-9]", as_text(cells.get(name))) for name in found.get("pmid", ())
            ):
                unread.append(origin.removeprefix(f"{source.name}, "))
            yield finish(paper)
    if unread:
        problem = f"rows whose PMID cannot be read, and is left out: {len(unread):,}, from {unread[0]}"
        source.warn(problem, "Write each in full, as 12345678 and not 1.23E+07")


def text_length(rows: Iterable[CellRow]) -> int:
    return sum(len(as_text(cell)) for row in rows for cell in row.cells)


def _under_given_header(source: Source, rows: list[CellRow]) -> list[CellRow]:
    """Without the lines above the table, which fill one cell where its rows fill several."""
    body = list(dropwhile(lambda row: sum(as_text(cell) != "" for cell in row.cells) == 1, rows)) or rows
    unnamed = [""] * (max(len(row.cells) for row in body) - len(source.header))
    return [CellRow(source.name, [*source.header, *unnamed]), *body]


def _cut_to_fit(source: Source, rows: Iterable[CellRow], layout: shifted_rows.Layout) -> Iterator[CellRow]:
    count, first = 0, ""
    for row in rows:
        if not row.problem and (kept := layout.cells_in_place(row.cells)):
            count, first = count + 1, first or row.origin.removeprefix(f"{source.name}, ")
            row = row._replace(cells=row.cells[:kept])
        yield row
    if count:
        problem = f"rows whose cells do not fit the header: {count:,}, from {first}"
        source.warn(f"{problem}. Their abstracts were read, but not the cells that may have shifted")


def _entry(row: CellRow, names: Sequence[str], unnamed: Sequence[str]) -> alta.Entry:
    cells = dict(zip(names, chain(row.cells, [""] * (len(names) - len(row.cells))), strict=False))
    for name in unnamed:
        if cells[name] == "":
            del cells[name]
    problem = row.problem
    if not problem and any(as_text(cell) for cell in row.cells[len(names) :]):
        problem = f"the row has {len(row.cells)} cells, but the header has {len(names)}"
    return row.origin, cells, problem


def distinct_names(header: Sequence[Any]) -> tuple[str, ...]:
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        name = base = as_text(cell) or f"column {position}"
        while name in names:
            seen[base] += 1
            name = f"{base} ({seen[base] + 1})"
        names[name] = None
    return tuple(names)
