"""A table's lines as rows of cells."""

from dataclasses import dataclass

from evitier.domain.full_text import TextBlock
from evitier.formats.pdf.columns import Row
from evitier.formats.pdf.lines import TextLine

_COLUMNS_THAT_GROUP = 3
"""Only the first few columns have cells that span several rows."""


@dataclass(eq=False)
class _Cells:
    texts: list[str]
    line: TextLine

    @property
    def count(self) -> int:
        return sum(map(bool, self.texts))


def table_of(rows: list[Row], label: str) -> list[TextBlock]:
    """The row with most cells sets the columns, and the first row with several names them."""
    columns = max(rows, key=len)
    table: list[_Cells] = []
    for row in rows:
        cells = _Cells(_in_columns(row, columns), row[0])
        if table and _is_wrapped(table[-1], cells):
            table[-1].texts = [f"{a} {b}".strip() for a, b in zip(table[-1].texts, cells.texts, strict=True)]
        else:
            table.append(cells)
    start = next((at + 1 for at, cells in enumerate(table) if cells.count > 1), len(table))
    head, data = table[:start], table[start:]
    for column in range(min(len(columns), _COLUMNS_THAT_GROUP)):
        data = _with_centred_cells(data, column)
    return [
        TextBlock.row(cells.texts, head[-1].texts if at >= start else [], label, cells.line.page)
        for at, cells in enumerate(head + data)
    ]


def _in_columns(row: Row, columns: Row) -> list[str]:
    cells = [""] * len(columns)
    for line in row:
        overlaps = [min(line.right, each.right) - max(line.left, each.left) for each in columns]
        is_note = len(row) == 1 and line.left < columns[0].right
        at = 0 if is_note else overlaps.index(max(overlaps))
        cells[at] = f"{cells[at]} {line.text}".strip()
    return cells


def _is_wrapped(above: _Cells, cells: _Cells) -> bool:
    """Whether a line only carries on cells of the row above."""
    pairs = [(first, second) for first, second in zip(above.texts, cells.texts, strict=True) if second]
    return (
        cells.count < above.count
        and above.line.is_above(cells.line, 1.4)
        and all(first and (first[-1] in ",-/+" or _carries_on(second)) for first, second in pairs)
    )


def _carries_on(text: str) -> bool:
    word = text.split()[0]
    return text[0] == "(" or (word.isalpha() and word.islower())


def _with_centred_cells(table: list[_Cells], column: int) -> list[_Cells]:
    """Repeat in each of its rows a cell that is printed at their middle, if all of a column's are."""
    rows = [each for each in table if each.count > 1]
    entries = [each for each in table if each.texts[column] and not (each.count == 1 and each.line.is_prose)]
    if not (rows and entries) or (rows[0].texts[column] and all(each.count > 1 for each in entries)):
        return table
    spans, start = [], 0
    for entry in entries:
        if start == len(rows) or entry.line.page != rows[start].line.page:
            return table
        bottom, end = 2 * entry.line.baseline - rows[start].line.baseline + 0.9 * entry.line.size, start
        while end < len(rows) and rows[end].line.page == entry.line.page and rows[end].line.baseline < bottom:
            end += 1
        if end == start or any(row.texts[column] and row is not entry for row in rows[start:end]):
            return table
        spans.append((entry.texts[column], rows[start:end]))
        start = end
    if start < len(rows):
        return table
    alone = {each for each in entries if each.count == 1}
    for text, spanned in spans:
        for row in spanned:
            row.texts[column] = text
    return [each for each in table if each not in alone]
