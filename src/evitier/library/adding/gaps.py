"""Collections that lack some of what was to be added to them."""

from dataclasses import astuple, dataclass
from pathlib import Path

from evitier.library.search.query import collection_name
from evitier.library.storage import database
from evitier.text.display import printable


@dataclass(frozen=True)
class Gap:
    collection: str
    source: str
    """A file's name, or the words of a PubMed search."""
    reason: str
    search_limit: int | None = None
    """For a PubMed search, the limit with which to run it again."""


class Gaps:
    """A gap is noted before adding starts and closed after it, so that even a kill leaves it noted."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def note(self, gap: Gap) -> None:
        self._change("REPLACE INTO gaps VALUES (?, ?, ?, ?)", *astuple(gap))

    def close(self, collection: str, source: str) -> None:
        self._change("DELETE FROM gaps WHERE collection = ? AND source = ?", collection, source)

    def of(self, collection: str | None = None) -> list[Gap]:
        """The gaps of one collection, or of all that have papers."""
        with database.reading(self._path) as db:
            rows = db.execute(
                """SELECT gaps.* FROM gaps JOIN tags ON kind = 'collection' AND name = collection
                WHERE collection = coalesce(?, collection)
                AND EXISTS (SELECT 1 FROM tagged WHERE tag = id)""",
                [collection and collection_name(collection)],
            )
            return [Gap(*row) for row in rows]

    def _change(self, statement: str, collection: str, *others: str | int | None) -> None:
        values = [printable(each) if isinstance(each, str) else each for each in others]
        with database.connect(self._path) as db, database.writing(db):
            db.execute(statement, [collection_name(collection), *values])
