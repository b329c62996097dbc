"""The list of references, which may have no heading and be interrupted by a figure."""

import re

from evitier.domain.full_text import part_named
from evitier.formats.pdf.columns import Row
from evitier.formats.pdf.lines import SIZE_TOLERANCE
from evitier.formats.pdf.paragraphs import CAPTION, row_text

_HEADING = re.compile(
    r"(?i)(?:\d+\.?)?(?:supplementa\w+|methods?|selected)?"
    r"(?:references?(?:andnotes|cited)?|literaturecited|bibliography|workscited):?"
)
_AFTERWARDS = re.compile(r"(?i)(?:supplementa\w+|supporting|appendix|extended data|figure legends?|tables)\b")
_YEAR = r"(?:19|20)\d\d"
_PAGES = r"[A-Za-z]?\d{1,5} ?[-–] ?[A-Za-z]?\d{1,5}\b"
# Volume and pages, in the styles of Vancouver, Nature, Cell and the APA.
_LOCATOR = re.compile(
    rf"\b{_YEAR}[a-z]?(?: \w{{3}}(?: \d\d?)?)? ?; ?\d+|\b\d{{1,4}}(?: ?\(\d+\))?: ?{_PAGES}"
    rf"|\b\d{{1,4}}(?:\(\d+\))?, {_PAGES}(?:\.| \({_YEAR})|\d \({_YEAR}\)\.|\[PubMed|doi(?::|\.org)"
)
_FIRST_ENTRY = re.compile(r"[\[(]?1[.\])]? ?[A-Z]")
_LONGEST_ENTRY = 7
"""In rows."""


def without_references(rows: list[Row]) -> list[Row]:
    texts = [row_text(row) for row in rows]
    dropped = _under_heading(rows, texts)
    for run in _runs_of_citations(rows, texts):
        size, before = rows[run[0]][-1].size, range(run[0], max(run[0] - _LONGEST_ENTRY, -1), -1)
        start = next((at for at in before if _FIRST_ENTRY.match(texts[at])), None)
        if start is None:
            start = next((at + 1 for at in before[1:] if _is_other(rows[at], size)), run[0])
        dropped.update(at for at in range(start, run[-1] + 1) if not _is_other(rows[at], size))
    return [row for at, row in enumerate(rows) if at not in dropped]


def _is_other(row: Row, size: float) -> bool:
    return abs(row[-1].size - size) > SIZE_TOLERANCE


def _under_heading(rows: list[Row], texts: list[str]) -> set[int]:
    """From the heading to the next section or caption, all that is printed like the first entry."""
    dropped, size = set(), None
    for at, (row, text) in enumerate(zip(rows, texts, strict=True)):
        if _HEADING.fullmatch(text.replace(" ", "")) and not text.islower() and at + 1 < len(rows):
            following = " ".join(texts[at + 1 : at + _LONGEST_ENTRY])
            if re.search(_YEAR, following):  # and so it heads no column of a table
                size = rows[at + 1][-1].size
                dropped.add(at)
        elif size and text[:1].isupper() and _opens_section(text):
            size = None
        elif size and not _is_other(row, size):
            dropped.add(at)
    return dropped


def _opens_section(text: str) -> bool:
    is_heading = len(text) < 40 and not text.endswith(".") and (part_named(text) or _AFTERWARDS.match(text))
    return bool(is_heading or CAPTION.match(text))


def _runs_of_citations(rows: list[Row], texts: list[str]) -> list[list[int]]:
    runs: dict[float, list[list[int]]] = {}
    for at, text in enumerate(texts):
        if len(rows[at]) < 3 and _LOCATOR.search(text):
            alike = runs.setdefault(rows[at][-1].size, [[]])
            if alike[-1] and at - alike[-1][-1] > _LONGEST_ENTRY:
                alike.append([])
            alike[-1].append(at)
    return [
        run
        for alike in runs.values()
        for run in alike
        if len(run) > 2 and len(re.findall(_YEAR, " ".join(texts[run[0] : run[-1] + 1]))) > len(run) / 2
    ]
