"""What is printed around the text: running heads, page and line numbers, and stamps along the edge."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from evitier.formats.pdf.columns import Row, rows_of
from evitier.formats.pdf.lines import TextLine
from evitier.formats.pdf.paragraphs import CAPTION

_MARGIN, _OUTER_MARGIN = 0.13, 0.075
"""Shares of the page's height."""
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?[es]?\d{1,5}(?: (?:of|/) \d+)?\W*")
_FEWEST_LINE_NUMBERS = 8


def in_margins(pages: list[list[TextLine]], heights: list[float], body_size: float) -> set[TextLine]:
    """The lines that are no part of the paper's text."""
    found = _line_numbers(pages)
    repeats: dict[str, list[TextLine]] = defaultdict(list)
    for lines, height in zip(pages, heights, strict=True):
        rows = rows_of([line for line in lines if not line.style.rotation and line not in found])
        for row in (*_outermost(rows, 0, height), *_outermost(rows[::-1], height, height)):
            if CAPTION.match(row[0].text):
                continue
            repeats[_without_numbers(" ".join(line.text for line in row))] += row
            for line in row:
                if len(line.text) > 20:
                    repeats[_without_numbers(line.text)].append(line)
            if _is_running_head(row, height, body_size):
                found.update(row)
        found.update(_rotated_labels(lines))
        for line in lines:
            if line.style.rotation and len(line.text) > 15:
                repeats[f"{line.baseline:.0f} {line.text}"].append(line)
    for lines in repeats.values():
        # A short running title may be the title itself, which is larger.
        pages_by_size = Counter(size for size, _ in {(line.size, line.page) for line in lines})
        found.update(line for line in lines if pages_by_size[line.size] > 1)
    return found


def _outermost(rows: list[Row], edge: float, height: float) -> list[Row]:
    """The rows near an edge that blank space sets apart from the others."""
    count = 0
    for at, row in enumerate(rows[:5]):
        if abs(row[0].baseline - edge) > _MARGIN * height:
            break
        inner = rows[at + 1][0] if at + 1 < len(rows) else None
        if not inner or abs(inner.baseline - row[0].baseline) > 1.9 * min(inner.size, row[0].size):
            count = at + 1
    return rows[:count]


def _is_running_head(row: Row, height: float, body_size: float) -> bool:
    """Known without a repeat: left and right pages differ, and a short paper has one of each."""
    if len(row) == 1 and _PAGE_NUMBER.fullmatch(row[0].text):
        return True
    line = row[0]
    is_outermost = min(line.baseline, height - line.baseline) < _OUTER_MARGIN * height
    is_heading = line.text.count(" ") < 3 and not re.search(r"\d|et al", line.text)
    is_text = line.size == body_size or is_heading or len(row) > 3
    return is_outermost and line.page > 1 and not is_text


def _without_numbers(text: str) -> str:
    return " ".join(re.sub(r"\be?\d+\b", "", text).lower().split())


def _rotated_labels(lines: list[TextLine]) -> list[TextLine]:
    """The little text that is not turned like the rest: stamps, and the labels of a figure's axes."""
    lengths: Counter[int] = Counter()
    for line in lines:
        lengths[line.style.rotation] += len(line.text)
    kept = {0, *(line.style.rotation for line in lines if CAPTION.match(line.text))}
    kept.update(rotation for rotation, length in lengths.items() if length > lengths.total() / 2)
    return [line for line in lines if line.style.rotation not in kept]


def _line_numbers(pages: list[list[TextLine]]) -> set[TextLine]:
    """A manuscript's line numbers. A full page shows where they stand on the others."""
    edges = {round(line.right) for lines in pages for line in _counting(lines)}
    numbers = (line for lines in pages for line in lines if line.text.isdecimal())
    return {line for line in numbers if any(abs(line.right - edge) < 2 for edge in edges)}


def _counting(lines: list[TextLine]) -> list[TextLine]:
    """Unlike a table's first column, line numbers stand left of the prose."""
    words = [line for line in lines if not line.text.isdecimal()]
    edge = min((line.left for line in words if line.is_prose), default=0)
    numbers = [line for line in lines if line.text.isdecimal() and len(line.text) < 6 and line.right < edge]
    numbers.sort(key=lambda line: line.baseline)
    steps = sum(int(second.text) - int(first.text) == 1 for first, second in pairwise(numbers))
    return numbers if steps >= _FEWEST_LINE_NUMBERS and len(words) < 1.5 * len(numbers) else []
