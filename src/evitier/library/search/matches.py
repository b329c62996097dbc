"""Answer a query: which papers, in what order, and how many of each level."""

from collections import Counter
from dataclasses import dataclass, field
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from evitier.domain.appraisal import Mark, Tally
from evitier.domain.tasks import LEVELS, TYPES
from evitier.errors import UsageError
from evitier.lexicon import Lexicon
from evitier.library.knowledge.snapshots import OUTDATED, civic_date, has_civic_items
from evitier.library.search import study_filters
from evitier.library.search.finding_filters import FindingFilter
from evitier.library.search.names import NameFilters
from evitier.library.search.paper_sets import Papers, PaperSets, numbers
from evitier.library.search.query import Query
from evitier.library.search.understanding import WordSearch
from evitier.library.storage.records import Entry, bits

_REVIEWED = Mark.CONFIRMED | Mark.CORRECTED
_UNLABELLED = Mark.NO_ABSTRACT | Mark.FAILED
_CONDITIONS = {
    ("scope", "in"): f"NOT marks & {Mark.OUT_OF_SCOPE} AND (levels OR NOT marks & {_UNLABELLED})",
    ("scope", "out"): f"marks & {Mark.OUT_OF_SCOPE}",
    ("review", "unreviewed"): f"NOT marks & {_REVIEWED}",
    ("review", "needed"): f"marks & {Mark.NEEDS_REVIEW}",
    ("review", "reviewed"): f"marks & {_REVIEWED}",
    ("review", "confirmed"): f"marks & {Mark.CONFIRMED}",
    ("review", "corrected"): f"marks & {Mark.CORRECTED}",
    ("review", "disputed"): f"marks & {Mark.DISPUTED}",
    ("civic", "in"): f"marks & {Mark.IN_CIVIC}",
    ("civic", "new"): f"NOT marks & {Mark.IN_CIVIC | Mark.NO_PMID}",
    ("civic", "unchecked"): f"marks & {Mark.NO_PMID}",
}
_FILTERS = ("scope", "review", "civic")
_RANKS = 1 << 16
_ORDERS = {
    "strength": "listing.rank",
    "title": "listing.rank",
    "year": f"listing.rank - coalesce(year, 0) * {_RANKS}",
    "doubt": "-urgency",
    "added": "-paper",
}
_ID = 0xFFFFFFFF
# Looking a paper up costs about twice as much as passing over it.
_SHARE_WORTH_SCANNING = 0.5


@dataclass
class Matches:
    entries: list[Entry]
    """The papers asked for, in order."""
    tally: Tally
    """Counts of all that match."""
    by_level: Counter[str]
    """How many would match for each level, were the query to ask for that level alone."""
    out_of_scope_by_level: Counter[str]
    """How many of those are out of scope."""
    ids: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64), repr=False, compare=False)
    """Of all that match, in order. Empty if no paper was asked for."""

    @property
    def total(self) -> int:
        return self.tally.papers


class Search:
    """SQLite goes over the matches once; NumPy counts and sorts them, in a fraction of SQLite's time."""

    def __init__(self, db: Connection, query: Query, known: Lexicon) -> None:
        self._db, self._query, sets = db, query, PaperSets(db)
        self._words, self._filters = WordSearch(sets, query.words, known), NameFilters(sets, known)
        source, conditions, wanted = "listing", self._conditions(), self._wanted()
        if wanted is not None and wanted.mean() < _SHARE_WORTH_SCANNING:
            listed = np.flatnonzero(wanted).tolist()
            source = f"json_each('{listed}') AS wanted CROSS JOIN listing ON paper = wanted.value"
        levels, values = "levels", list[str]()
        if query.by == "finding":
            select, values = FindingFilter(query, self._filters.named(query)).papers(db)
            source, levels = f"({select}) CROSS JOIN listing USING (paper)", "finding_levels"
        order = (
            "-finding_urgency" if (query.order, query.by) == ("doubt", "finding") else _ORDERS[query.order]
        )
        row = db.execute(
            f"""SELECT group_concat(({order}) << 32 | paper), group_concat(marks << 8 | {levels})
            FROM {source} WHERE {" AND ".join(conditions) or 1}""",
            values,
        ).fetchone()
        self._places, self._labels = map(numbers, row)
        if wanted is not None:
            kept = wanted[self._places & _ID]
            self._places, self._labels = self._places[kept], self._labels[kept]
        self._levels = bits(LEVELS.labels, query.levels)

    def ids(self) -> NDArray[np.int64]:
        chosen = self._places[self._labels & self._levels > 0] if self._levels else self._places
        places, ids = np.divmod(chosen, 1 << 32)
        is_ranked = self._query.order in ("strength", "title") and len(ids) > 1
        if is_ranked and (titled := self._words.papers(in_title=True)) is not None:
            # By strength, a title that has the words only settles a tie.
            places = 2 * places - titled[ids] * (_RANKS if self._query.order == "title" else 1)
        ordered: NDArray[np.int64] = np.sort(places << 32 | ids) & _ID
        return ordered

    def counts(self) -> tuple[Tally, Counter[str], Counter[str]]:
        tally, at_any_level = Tally(), Tally()
        sizes = np.bincount(self._labels)
        for labels in np.flatnonzero(sizes).tolist():
            levels = [level for bit, level in enumerate(LEVELS.labels) if labels >> bit & 1]
            at_any_level.add(levels, labels >> 8, int(sizes[labels]))
            if not self._levels or self._levels & labels:
                tally.add(levels, labels >> 8, int(sizes[labels]))
        return tally, at_any_level.levels, at_any_level.out_of_scope_levels

    def _conditions(self) -> list[str]:
        query = self._query
        if query.civic and not civic_date(self._db):
            raise UsageError(
                "This filter needs a snapshot of CIViC, and the library has none. "
                "Add CIViC's evidence table on the page, or run: evitier library civic FOLDER"
            )
        by_finding = query.by == "finding"
        if by_finding and query.civic and not has_civic_items(self._db):
            raise UsageError(OUTDATED)
        filters = [(name, getattr(query, name)) for name in (["scope"] if by_finding else _FILTERS)]
        conditions = [_CONDITIONS[each] for each in filters if each in _CONDITIONS]
        if query.year_from or query.year_to:
            conditions.append(f"year BETWEEN {query.year_from or 0:d} AND {query.year_to or 9999:d}")
        if query.evidence_type and not by_finding:
            conditions.append(f"types & {bits(TYPES.labels, [query.evidence_type])}")
        return conditions + study_filters.conditions(query)

    def _wanted(self) -> Papers | None:
        """The papers that have the query's words and names; None if it asks for none."""
        sets = [self._words.papers(), *self._filters.papers(self._query)]
        needed = [each for each in sets if each is not None]
        return np.logical_and.reduce(needed) if needed else None
