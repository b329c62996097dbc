"""What a case's report asks of the library's papers. Every answer comes from an index."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import NamedTuple

from evitier.domain.appraisal import Mark
from evitier.domain.assessment import Assessment
from evitier.domain.findings import Term
from evitier.domain.full_text import VariantPassage
from evitier.evidence.claim import Claim
from evitier.library import finding_index
from evitier.library.full_texts import passages
from evitier.library.search.name_index import Place
from evitier.library.storage import database, records
from evitier.library.storage.records import to_json
from evitier.library.store import Store


class ListedPaper(NamedTuple):
    id: int
    rank: int
    marks: Mark


class Literature:
    """The papers as they were at one moment; see `literature_of`."""

    def __init__(self, library: Store, db: Connection, left_out: Collection[int]) -> None:
        self._library, self._db, self._left_out = library, db, left_out

    def claims_on(
        self, genes: Iterable[str], wanted: Callable[[str, Term | None, bool], bool]
    ) -> list[Claim]:
        """Readers' findings and a model's suggestions; see `finding_index.claims_on`."""
        return list(finding_index.claims_on(self._db, genes, wanted, self._left_out))

    def listed(self, keys: Iterable[str]) -> dict[str, ListedPaper]:
        """Those of these citations' keys whose papers the library has."""
        rows = self._db.execute(
            """SELECT value, paper, rank, marks FROM json_each(?) JOIN listing ON paper = CASE
                WHEN value LIKE 'id:%' THEN substr(value, 4)
                ELSE (SELECT min(paper) FROM aliases WHERE alias IN ('pmid:' || value, lower(value))) END""",
            [to_json(list(keys))],
        )
        return {key: ListedPaper(id, rank, Mark(marks)) for key, id, rank, marks in rows}

    def assessments(self, ids: Iterable[int]) -> dict[int, Assessment]:
        """With their sentences and readers' corrections of their studies, and without their findings."""
        entries = self._library.labelling.add_sentences(records.load_plain(self._db, ids))
        return {entry.id: entry.with_corrected_study for entry in entries}

    def variant_names(self, gene: str) -> list[str]:
        """The variants of a gene that papers mention."""
        # A space sorts just before `!`, so these are the names that begin with the gene's.
        select = "SELECT name FROM names WHERE kind = 'variant' AND name > ?1 || ' ' AND name < ?1 || '!'"
        return [name for (name,) in self._db.execute(select, [gene])]

    def strongest_naming(self, variants: Iterable[str], limit: int) -> list[int]:
        """The ids of the strongest papers whose title or abstract has any of these, and are not retracted."""
        rows = self._db.execute(
            f"""SELECT DISTINCT paper FROM json_each(?)
            CROSS JOIN names ON kind = 'variant' AND names.name = value
            CROSS JOIN mentions ON mentions.name = names.id JOIN listing USING (paper)
            WHERE place >= {Place.ABSTRACT:d} AND NOT marks & {Mark.RETRACTED:d}
            AND paper NOT IN (SELECT value FROM json_each(?)) ORDER BY rank LIMIT ?""",
            (to_json(list(variants)), to_json(sorted(self._left_out)), limit),
        )
        return [paper for (paper,) in rows]

    def variants_in_full_texts(self, genes: Iterable[str]) -> list[tuple[str, str]]:
        return passages.variants_in(self._db, genes)

    def passages(self, variant: str, limit: int, left_out: Collection[int]) -> list[VariantPassage]:
        return passages.best_naming(self._db, variant, limit, {*left_out, *self._left_out})

    def findings_models(self) -> set[str]:
        """The fingerprints of the annotators that suggested the papers' findings."""
        rows = self._db.execute(
            """SELECT DISTINCT json_extract(fingerprints, '$.findings') FROM models
            WHERE EXISTS (SELECT 1 FROM listing WHERE models = id)"""
        )
        return {fingerprint for (fingerprint,) in rows if fingerprint}


@contextmanager
def literature_of(library: Store, left_out: Collection[int] = ()) -> Iterator[Literature]:
    """The papers whose ids are `left_out` give no claim and no mention."""
    with database.reading(library.path) as db:
        yield Literature(library, db, left_out)
