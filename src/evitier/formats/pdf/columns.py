"""The order in which a page is read, from where its lines stand and not from the order of drawing."""

from bisect import bisect_right
from collections import Counter, defaultdict

from evitier.formats.pdf.lines import TextLine

Row = list[TextLine]
"""The lines on one baseline of one column. Outside tables there is one."""

_FEWEST_IN_COLUMN = 2
_MOST_CUTS = 6
_LONGEST_INDENT = 24
"""In points."""


def in_reading_order(lines: list[TextLine]) -> list[Row]:
    rotations = sorted({line.style.rotation for line in lines})
    return [
        row
        for rotation in rotations
        for row in _ordered([x for x in lines if x.style.rotation == rotation], ())
    ]


def rows_of(lines: list[TextLine]) -> list[Row]:
    rows: list[Row] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if rows and line.baseline - rows[-1][0].baseline < 0.45 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _ordered(lines: list[TextLine], tried: tuple[float, ...]) -> list[Row]:
    """Cut at a gutter. What crosses it parts the page into bands, and each band is read by columns."""
    rows = rows_of(lines)
    if len(tried) == _MOST_CUTS or (gutter := _gutter(lines, tried)) is None:
        return rows
    edges = _crossings(rows, gutter)
    bands: dict[int, list[TextLine]] = defaultdict(list)
    for line in lines:
        bands[bisect_right(edges, line.baseline)].append(line)
    ordered = []
    for number, band in sorted(bands.items()):
        is_crossed = number % 2
        sides = [[x for x in band if x.left < gutter], [x for x in band if x.left >= gutter]]
        for side in [band] if is_crossed else sides:
            ordered += _ordered(side, (*tried, gutter))
    return ordered


def _gutter(lines: list[TextLine], tried: tuple[float, ...]) -> float | None:
    """Just left of a column of prose that has another to its left, where fewest cross for its height."""
    prose = [line for line in lines if line.is_prose]
    ends, places = sorted(line.right for line in prose), dict[int, int]()
    for left, count in Counter(round(line.left) for line in prose).most_common(_MOST_CUTS):
        is_new = all(abs(left - other) > _LONGEST_INDENT + 3 for other in tried)
        if is_new and (height := min(count, bisect_right(ends, left - 3))) >= _FEWEST_IN_COLUMN:
            places = dict.fromkeys(range(left - 3, left - _LONGEST_INDENT, -2), height) | places
    if places:
        return min(places, key=lambda x: (sum(line.left < x < line.right for line in prose) / places[x], -x))
    # Beside an abstract there may be a column of keywords and dates, which has no prose.
    for line in lines:
        is_abstract = _heads_abstract(line) and line.left - 3 not in tried
        if is_abstract and any(x.right < line.left and abs(x.baseline - line.baseline) < 2 for x in lines):
            return line.left - 3
    return _before_side_notes(lines, tried)


def _before_side_notes(lines: list[TextLine], tried: tuple[float, ...]) -> float | None:
    """Beside a title or an abstract there may be notes in smaller print. A table's cells are of one size."""
    rows = (row for row in rows_of(lines) if len(row) > 1 and row[0].text.count(" ") > 2)
    edges = [row[1].left - 1 for row in rows if row[0].size > max(line.size for line in row[1:]) + 0.9]
    return min(edges) if len(edges) > 1 and min(edges) not in tried else None


def _heads_abstract(line: TextLine) -> bool:
    return line.text.replace(" ", "").lower() == "abstract"


def _crossings(rows: list[Row], gutter: float) -> list[float]:
    """The top and bottom of each stretch in which a line or a table's row crosses the gutter."""
    edges: list[float] = []
    recent: list[TextLine] = []
    between: list[Row] = []
    for row in rows:
        cells = [line for line in row if not (line.is_prose or ends_paragraph(line, recent))]
        is_table = len(row) > 2 and bool(cells) and cells[0].left < gutter <= cells[-1].left
        is_table &= not _heads_abstract(row[-1])
        if is_table or any(line.left < gutter < line.right for line in row):
            between = between[: _heading_start(between, row, gutter)]
            top = max(line.baseline for line in between[-1]) + 0.1 if between else float("-inf")
            bottom = max(line.baseline for line in row) + 0.1
            starts = [x for each in between for x in each if 0 <= x.left - gutter < _LONGEST_INDENT]
            if edges and len(between) < 4 and not any(line.is_prose for line in starts):
                edges[-1] = bottom
            else:
                edges += top, bottom
            between = []
        else:
            between.append(row)
        recent = [*recent[-6:], *(line for line in row if line.is_prose)]
    return edges


def _heading_start(above: list[Row], crossing: Row, gutter: float) -> int:
    """Where the short heading or caption of what crosses the gutter begins: after the widest gap."""
    rows, start, widest = [*above, crossing], len(above), 0.0
    for at in range(len(above), max(len(above) - 4, 0), -1):
        last = rows[at][-1]
        if (
            at < len(above)
            and last.left >= gutter
            and (last.is_prose or rows[at - 1][-1].is_above(last, 1.7))
        ):
            break
        if (gap := rows[at][0].baseline - rows[at - 1][0].baseline) > widest:
            start, widest = at, gap
    return start


def ends_paragraph(line: TextLine, recent: list[TextLine]) -> bool:
    return any(
        prose.is_above(line, 1.7) and prose.size == line.size and -1 < prose.left - line.left < 3 * line.size
        for prose in recent
    )
