"""What the library lacks of what was to be added: the rest of a file or search, and abstracts."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from evitier.domain.appraisal import Mark
from evitier.library.cases.papers import CaseCollection
from evitier.library.search.query import collection_name
from evitier.library.storage import database
from evitier.library.storage.records import to_json
from evitier.text.display import printable


@dataclass(frozen=True)
class Gap:
    collection: str
    source: str
    """A file's name, or the words of a PubMed search."""
    reason: str
    search_limit: int | None = None
    """For a PubMed search, the limit with which to run it again."""
    case_id: int | None = None
    """The case whose collection this is."""

    @property
    def target(self) -> str:
        """The collection, as papers may be added to it."""
        return CaseCollection.of(self.case_id) if self.case_id else self.collection


class Gaps:
    """A gap is noted before adding starts and closed after it, so that even a kill leaves it noted."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def note(self, gap: Gap) -> None:
        values = collection_name(gap.collection), gap.source, gap.reason, gap.search_limit
        self._change("REPLACE INTO gaps VALUES (?, ?, ?, ?)", *values)

    def close(self, collection: str, source: str) -> None:
        self._change(
            "DELETE FROM gaps WHERE collection = ? AND source = ?", collection_name(collection), source
        )

    def of(self, collection: str | None = None) -> list[Gap]:
        """The gaps of one collection, or of all. A search counts even if it brought no paper."""
        with database.reading(self._path) as db:
            rows = db.execute(
                """SELECT gaps.*, case_id FROM gaps
                LEFT JOIN tags ON kind = 'collection' AND name = collection
                WHERE collection = coalesce(?, collection)
                AND (search_limit OR EXISTS (SELECT 1 FROM tagged WHERE tag = id))""",
                [collection_name(collection) if collection else None],
            )
            return [Gap(*row) for row in rows]

    def abstracts(self, ids: Iterable[int]) -> list[str]:
        """The PMIDs of those of these papers that lack an abstract, and that PubMed was not yet asked for."""
        wanted = set(ids)
        with database.reading(self._path) as db:
            rows = db.execute(
                f"""SELECT paper, substr(alias, 6) FROM listing CROSS JOIN aliases USING (paper)
                WHERE marks & {Mark.NO_ABSTRACT} AND alias GLOB 'pmid:*' AND paper NOT IN abstracts_asked"""
            )
            return [pmid for paper, pmid in rows if paper in wanted]

    def note_no_abstract(self, pmids: Iterable[str]) -> None:
        """PubMed has no abstract for these, so fetching them is offered no more."""
        self._change(
            """INSERT OR IGNORE INTO abstracts_asked
            SELECT paper FROM json_each(?) CROSS JOIN aliases ON alias = 'pmid:' || value""",
            to_json(list(pmids)),
        )

    def _change(self, statement: str, *values: str | int | None) -> None:
        with database.connect(self._path) as db, database.writing(db):
            db.execute(statement, [printable(each) if isinstance(each, str) else each for each in values])
