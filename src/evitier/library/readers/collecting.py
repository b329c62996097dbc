"""Collections, and deleting papers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from evitier.errors import UsageError
from evitier.library.cases.papers import tag_to_fill
from evitier.library.search.query import collection_name
from evitier.library.storage import database, erasing
from evitier.library.store import Store
from evitier.text.display import counted

_CASE = "LEFT JOIN cases ON cases.id = tags.case_id"
_COLLECTIONS = f"tags JOIN tagged ON tag = tags.id AND kind = 'collection' {_CASE}"
# A note holds its paper too, since it outlasts the paper's being taken out of its collection.
_HOLDING = """SELECT tag FROM tagged AS own CROSS JOIN tags AS holder ON holder.id = own.tag
    WHERE own.paper = {0} AND holder.kind = 'collection' UNION SELECT tag FROM notes WHERE paper = {0}"""
_HELD_ELSEWHERE = f"EXISTS (SELECT 1 FROM ({_HOLDING.format('tagged.paper')}) AS h WHERE h.tag != tagged.tag)"
_KEPT_FOR_CASES = re.compile("case #[0-9]+", re.IGNORECASE)


class NoSuchCollectionError(UsageError):
    pass


@dataclass(frozen=True)
class Holder:
    """A collection, which may hold the papers of a case."""

    name: str
    case: str | None = None
    """The name of that case."""

    def __str__(self) -> str:
        return f"the case “{self.case}”" if self.case else f"the collection “{self.name}”"


@dataclass(frozen=True)
class Collection:
    name: str
    papers: int
    only_here: int
    """How many of its papers no other collection or case holds."""


@dataclass(frozen=True)
class DeletedPapers:
    """What became of a deleted collection's papers."""

    name: str
    deleted: int
    kept: int
    warnings: tuple[str, ...] = ()
    """Where its name and notes can still be read."""

    def __str__(self) -> str:
        with_papers = f", with {counted(self.deleted, 'paper')} that nothing else held" * bool(self.deleted)
        kept = f" The library keeps {self.kept:,} of its papers." * bool(self.kept)
        return f"Deleted the collection “{self.name}”{with_papers}.{kept}"


class Collecting(Store):
    def collect(self, collection: str, ids: Iterable[int]) -> None:
        """Put papers into a collection, which exists for as long as it has any."""
        with self._writer() as writer:
            writer.tag(writer.collection_id(collection), ids)

    def check_fillable(self, collection: str) -> None:
        """Refuse, before any work is done, a name under which no papers may be added."""
        with database.reading(self.path) as db:
            tag_to_fill(db, collection)

    def remove(self, ids: Iterable[int], *, collection: str | None = None) -> None:
        """Take papers out of a collection, or else delete them with their reviews, whoever holds them."""
        with self._writer() as writer:
            named = [] if collection is None else _named(writer.db, collection_name(collection))
            for id in ids:
                if collection is None:
                    writer.remove(id)
                for _, name, _ in named:
                    writer.untag("collection", name, id)

    def holders(self, ids: Iterable[int]) -> dict[int, list[Holder]]:
        """For each of these papers that has any, the collections and cases that hold it."""
        holders: dict[int, list[Holder]] = {}
        with database.reading(self.path) as db:
            for paper, *names in db.execute(
                f"""SELECT wanted.value, tags.name, cases.name FROM json_each(?) AS wanted
                CROSS JOIN tags ON tags.id IN ({_HOLDING.format("wanted.value")}) {_CASE}
                ORDER BY tags.name""",
                [str(sorted(set(map(int, ids))))],
            ):
                holders.setdefault(paper, []).append(Holder(*names))
        return holders

    def check_unheld(self, ids: Iterable[int], remedy: str) -> None:
        """Refuse papers that a collection or a case holds, naming each holder and then the `remedy`."""
        holders = self.holders(ids)
        if names := dict.fromkeys(str(holder) for each in holders.values() for holder in each):
            papers = counted(len(holders), "paper")
            raise UsageError(f"Nothing was deleted: {papers} would vanish from {', '.join(names)}. {remedy}")

    def collections(self) -> list[Collection]:
        """Every collection but those of cases, by name."""
        with database.reading(self.path) as db:
            rows = db.execute(
                f"""SELECT tags.name, count(*), sum(NOT {_HELD_ELSEWHERE}) FROM {_COLLECTIONS}
                WHERE cases.id IS NULL GROUP BY tags.id ORDER BY tags.name"""
            )
            return [Collection(*row) for row in rows]

    def rename_collection(self, collection: str, name: str) -> str:
        """Give a collection a `name` that no other has, and return it as stored. Its notes follow."""
        if _KEPT_FOR_CASES.fullmatch(name := collection_name(name)):
            raise UsageError(f"Names such as “{name}” are kept for the papers of cases. Choose another.")
        with self._writer() as writer:
            db = writer.db
            tag, old = _own_collection(db, collection)
            if taken := [each for id, each, _ in _named(db, name) if id != tag]:
                raise UsageError(f"There is already a collection “{taken[0]}”. Choose another name.")
            # What an emptied collection of that name left behind must not pass to this one.
            db.execute("DELETE FROM tags WHERE kind = 'collection' AND name = ? AND id != ?", (name, tag))
            db.execute("DELETE FROM gaps WHERE collection = ? AND collection != ?", (name, old))
            db.execute("UPDATE tags SET name = ? WHERE id = ?", (name, tag))
            db.execute("UPDATE gaps SET collection = ? WHERE collection = ?", (name, old))
        return name

    def delete_collection(self, collection: str, *, papers: bool = False) -> DeletedPapers:
        """Delete a collection with its own notes.

        Args:
            collection: Its name, in any letter case.
            papers: Whether to delete also those of its papers that no other collection or case holds.
        """
        with self._writer() as writer:
            db = writer.db
            tag, name = _own_collection(db, collection)
            held = db.execute(f"SELECT paper, {_HELD_ELSEWHERE} FROM tagged WHERE tag = ?", [tag]).fetchall()
            to_delete = [paper for paper, elsewhere in held if papers and not elsewhere]
            for paper in to_delete:
                writer.remove(paper)
            erasing.delete_collection(db, tag)
        # A collection may be named after a patient.
        warnings = erasing.erase_deleted(self.path, "tags", tag)
        return DeletedPapers(name, len(to_delete), len(held) - len(to_delete), tuple(warnings))


def _named(db: Connection, name: str) -> list[tuple[int, str, str | None]]:
    """The tag, name and case of the collections of this name, with its exact spelling first."""
    rows = db.execute(f"SELECT DISTINCT tags.id, tags.name, cases.name FROM {_COLLECTIONS}")
    found = [row for row in rows if row[1].casefold() == name.casefold()]
    return sorted(found, key=lambda row: row[1] != name)


def _own_collection(db: Connection, collection: str) -> tuple[int, str]:
    if not (found := _named(db, collection_name(collection))):
        raise NoSuchCollectionError(
            f"There is no collection “{collection}”. `evitier library collection list` shows them all."
        )
    tag, name, case = found[0]
    if case:
        raise UsageError(f"“{name}” holds the papers of a case. Rename or delete the case instead.")
    return tag, name
