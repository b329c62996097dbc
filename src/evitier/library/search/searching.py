"""The library's searches, and the names that they know."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

from evitier.library.adding.adder import batches
from evitier.library.full_texts import passages
from evitier.library.search.finding_filters import FindingFilter
from evitier.library.search.matches import Matches, Search
from evitier.library.search.names import NameFilters, Suggestion
from evitier.library.search.paper_sets import PaperSets
from evitier.library.search.query import TAG_KINDS, Query
from evitier.library.search.study_filters import UNKNOWN_FACTS
from evitier.library.search.understanding import Understood, WordSearch
from evitier.library.storage import database, records
from evitier.library.storage.records import Entry, to_json
from evitier.library.store import Store

Selection = Query | str | Iterable[int]
"""A query, only its words, or the ids of papers."""


class Searching(Store):
    def search(
        self, query: Query | str = "", *, limit: int | None = 25, offset: int = 0, own_notes: bool = False
    ) -> Matches:
        """The papers that match, strongest evidence first unless the query has another order.

        Args:
            query: A query, or only its words.
            limit: How many papers to return; None is all. The counts cover every match.
            offset: How many papers to pass over first.
            own_notes: As for `entries`.
        """
        query = Query(query) if isinstance(query, str) else query
        with database.reading(self.path) as db:
            search = Search(db, query, self.labelling.lexicon)
            if limit == 0:
                return Matches([], *search.counts())
            ids = search.ids()
            entries, counts = records.load(db, ids[offset:][:limit]), search.counts()
        entries = list(self.with_matches(query, entries))
        return Matches(self.notes.within(query.collection, self._shown(entries), own_notes), *counts, ids)

    def with_matches(self, query: Query, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Say of each paper what the query found in it: `matching_findings`, and `in_full_text`."""
        return self._with_body_matches(query, self._with_matching_findings(query, entries))

    def _with_matching_findings(self, selection: Selection, entries: Iterable[Entry]) -> Iterator[Entry]:
        if not (isinstance(selection, Query) and selection.by == "finding"):
            yield from entries
            return
        with self._filters() as filters:
            wanted = FindingFilter(selection, filters.named(selection))
        for entry in entries:
            entry.matching_findings = [each.key for each in wanted.chosen(entry)]
            yield entry

    def _with_body_matches(self, query: Query, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Fill in `in_full_text` of those papers that have the query's variant only in their body."""
        for batch in batches(entries):
            ids, found, wanted = [entry.id for entry in batch], {}, set[str]()
            with database.reading(self.path) as db:
                if passages.any_among(db, ids):
                    variants = (each for each in self.understood(query) if each.kind == "variant")
                    wanted = {name for each in variants for name in (each.name, *each.narrower)}
                    found = passages.best_of_papers(db, ids, wanted)
            for entry in batch:
                if entry.id in found and wanted.isdisjoint(_own_names(entry)):
                    entry.in_full_text = found[entry.id]
                yield entry

    def understood(self, query: Query | str) -> list[Understood]:
        """The names in a query's words and filters, and what each is taken for."""
        query, known = Query(query) if isinstance(query, str) else query, self.labelling.lexicon
        with database.reading(self.path) as db:
            sets = PaperSets(db)
            words, filters = WordSearch(sets, query.words, known), NameFilters(sets, known)
            return words.understood() + filters.understood(query)

    def unknown_names(self, query: Query) -> list[str]:
        """A message, with the nearest name, for each filter whose value the library does not know."""
        with self._filters() as filters:
            return filters.unknown(query)

    def suggest(self, kind: str, typed: str = "", limit: int = 10) -> list[Suggestion]:
        """Values for a filter that find papers here, each with how many.

        Args:
            kind: `gene`, `variant`, `disease` or `therapy`.
            typed: The beginning of a name or of a synonym.
            limit: How many to give at most.
        """
        with self._filters() as filters:
            return filters.suggest(kind, typed, limit)

    def count_unchecked(self, query: Query) -> int:
        """How many papers a search for those new to CIViC leaves out, since they have no PMID."""
        if query.civic != "new" or query.by == "finding":
            return 0
        return self.search(replace(query, civic="unchecked"), limit=0).total

    def count_unknown(self, query: Query) -> dict[str, int]:
        """How many papers the filters by year, size or result leave out, since theirs is not known."""
        counts = {}
        for fact, (filters, condition) in UNKNOWN_FACTS.items():
            if any(getattr(query, name) for name in filters):
                others = to_json(self.ids(replace(query, **dict.fromkeys(filters, cast(Any, None)))))
                select = (
                    f"SELECT count(*) FROM json_each(?) CROSS JOIN listing ON paper = value WHERE {condition}"
                )
                with database.reading(self.path) as db:
                    (counts[fact],) = db.execute(select, [others]).fetchone()
        return {fact: count for fact, count in counts.items() if count}

    def ids(self, selection: Selection = "") -> list[int]:
        query = Query(selection) if isinstance(selection, str) else selection
        if not isinstance(query, Query):
            return list(query)
        with database.reading(self.path) as db:
            ids: list[int] = Search(db, query, self.labelling.lexicon).ids().tolist()
        return ids

    def entries(
        self, selection: Selection = "", *, collection: str | None = None, own_notes: bool = False
    ) -> Iterator[Entry]:
        """Every selected paper, in order, in bounded memory.

        Args:
            selection: A query, only its words, or ids.
            collection: The papers have its notes, and name no other collection. Default: the query's.
            own_notes: Whether they then keep their own notes too. Those may be about any patient.
        """
        collection = collection or getattr(selection, "collection", None)
        for ids in batches(self.ids(selection)):
            with database.reading(self.path) as db:
                entries = records.load(db, ids)
            entries = list(self._with_matching_findings(selection, entries))
            yield from self.notes.within(collection, self._shown(entries), own_notes)

    def tags(self, kinds: Sequence[str] = TAG_KINDS) -> dict[str, list[str]]:
        """For each of `collection`, `publication_type`, `gene` and so on, the names that some paper has."""
        with self._filters() as filters:
            return {kind: filters.in_use(kind) for kind in kinds}

    @contextmanager
    def _filters(self) -> Iterator[NameFilters]:
        with database.reading(self.path) as db:
            yield NameFilters(PaperSets(db), self.labelling.lexicon)


def _own_names(entry: Entry) -> list[str]:
    """Those in the title and abstract. A paper without an abstract has only tags."""
    entities = entry.assessment.entities
    return entry.tags.get("variant", []) if entities is None else [each.name for each in entities]
