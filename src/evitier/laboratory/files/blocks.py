"""Split a file's lines into blocks, each some text and then a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from unicodedata import normalize

from evitier.laboratory.files import annovar
from evitier.laboratory.layout.columns import Header, role_of_column
from evitier.laboratory.layout.details import MOST_COLUMNS_TO_GUESS
from evitier.laboratory.layout.tables import cells_of, header_in

_COMMENT = re.compile(r"##|sep=|#[a-z][\w.]* [^\t,;]*$")
_OPEN_CELL = re.compile(r'(?:^|[\t,;])"[^"]*$')
_MOST_BREAKS_IN_CELL = 10
Row = tuple[str, list[str]]
"""Its place in the file, and its cells."""


@dataclass
class Block:
    """Lines of text, and then the rows of a table."""

    lines: list[tuple[str, str]] = field(default_factory=list)
    header: Header | None = None
    rows: list[Row] = field(default_factory=list)


def whole_rows(lines: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A spreadsheet's quoted cell may hold line breaks. A quote that stays open is only a character."""
    held: list[tuple[str, str]] = []
    for place, line in lines:
        is_odd = line.count('"') % 2
        if held and is_odd:
            yield held[0][0], " ".join([*(text for _, text in held), line])
            held = []
        elif len(held) < _MOST_BREAKS_IN_CELL and (held or (is_odd and _OPEN_CELL.search(line))):
            held.append((place, line))
        else:
            yield from (*held, (place, line))
            held = []
    yield from held


def blocks_of(lines: Iterable[tuple[str, str]]) -> Iterator[Block]:
    """Each of the lines comes with its place, such as `line 12`."""
    block, delimiter, call_at = Block(), "", None
    for place, written in lines:
        line = normalize("NFKC", written)
        if not line.strip(" \t,;") or _COMMENT.match(line):
            continue
        cells = cells_of(line, delimiter) if block.header else []
        if call_at and len(cells) > call_at:
            cells[call_at:] = annovar.call_in(cells[call_at:])
        width = len(block.header.names) if block.header else 0
        filled = [cell for cell in cells if cell]
        is_row = len(filled) > 1 and not any(cells[width:]) and (len(cells) >= width or len(cells) > 2)
        table = None if is_row and not role_of_column(filled[0]) else header_in(line.rstrip(" \t,;"))
        if table and not table[1].startswith(" "):
            yield block
            header, call_at = annovar.with_call_columns(table[0])
            block, delimiter = Block(header=header), table[1]
        elif is_row and block.header:
            if width > MOST_COLUMNS_TO_GUESS and not block.header.is_matrix:
                for unread in block.header.places.get("", ()):
                    cells[unread : unread + 1] = [""]
            block.rows.append((place, cells))
        else:
            if block.rows:
                yield block
                block = Block(header=block.header)
            block.lines.append((place, filled[0] if len(filled) == 1 else line.rstrip(" \t,;")))
    yield block
