"""Undoing an addition as a whole. What people have done since is never undone with it."""

from dataclasses import dataclass

import msgspec
import orjson

from evitier.errors import UsageError
from evitier.library.adding.journal import ADDITIONS_KEPT, PaperState, digest
from evitier.library.full_texts.storing import delete_texts
from evitier.library.storage import database, records
from evitier.library.storage.records import Entry
from evitier.library.storage.writer import Writer
from evitier.library.store import Store
from evitier.text.display import counted


class NoSuchAdditionError(UsageError):
    pass


@dataclass(frozen=True)
class Addition:
    id: int
    time: str
    sources: list[str]
    """Its files and searches. A case's are not told, since they may name the patient."""
    collection: str | None
    papers: int
    new: int


@dataclass
class Undone:
    """What undoing an addition did, in numbers of papers."""

    deleted: int = 0
    restored: int = 0
    taken_out: int = 0
    """Papers that stay in the library, but leave the addition's collection."""
    kept: int = 0
    """Papers that are left as they are, since they were reviewed, noted, collected or changed since."""
    full_texts: int = 0
    """Those taken from papers that were there before."""

    def __str__(self) -> str:
        outcomes = {
            "deleted": self.deleted,
            "put back as before": self.restored,
            "taken out of the collection": self.taken_out,
            "kept, for what was done with them since": self.kept,
        }
        told = [f"{counted(count, 'paper')} {what}" for what, count in outcomes.items() if count]
        told += [f"{counted(self.full_texts, 'full text')} removed"] * bool(self.full_texts)
        return f"The addition is undone: {'; '.join(told) or 'it had changed nothing'}."


class Undoing(Store):
    def additions(self) -> list[Addition]:
        """The additions that can be undone, the latest first."""
        with database.reading(self.path) as db:
            rows = db.execute(
                """SELECT additions.id, time, iif(case_id, '[]', sources), name, count(*), sum(is_new)
                FROM additions LEFT JOIN tags ON tags.id = tag JOIN added_papers ON addition = additions.id
                GROUP BY additions.id ORDER BY additions.id DESC"""
            )
            return [Addition(id, time, orjson.loads(sources), *rest) for id, time, sources, *rest in rows]

    def undo_addition(self, id: int) -> Undone:
        """Delete the papers that an addition brought, and put back those that it changed.

        Args:
            id: That of one of `additions()`, or the `addition` of what `add` returned.
        """
        undone = Undone()
        with self._writer() as writer:
            db = writer.db
            about = db.execute("SELECT tag, sources FROM additions WHERE CAST(id AS TEXT) = ?", [str(id)])
            if not (found := about.fetchone()):
                raise NoSuchAdditionError(
                    f"Addition {id} is undone already, or is not among the latest {ADDITIONS_KEPT}."
                )
            tag, sources = found
            select = "SELECT paper, is_new, joined_collection, earlier, outcome FROM added_papers"
            for paper, is_new, joined, earlier, outcome in db.execute(
                f"{select} WHERE addition = ?", [id]
            ).fetchall():
                has_left = bool(tag and joined) and _leave_collection(writer, id, tag, paper)
                if not is_new:
                    undone.full_texts += delete_texts(writer, paper, "addition", id)
                (entry,) = records.load(db, [paper])
                if is_new and not _is_wanted(writer, id, entry):
                    writer.remove(paper)
                    undone.deleted += 1
                elif not is_new and earlier and outcome == digest(entry):
                    _restore(writer, entry, msgspec.json.decode(earlier, type=PaperState))
                    undone.restored += 1
                elif is_new or earlier is not None:
                    undone.kept += 1
                else:
                    undone.taken_out += has_left
            db.execute(
                """DELETE FROM gaps WHERE collection = (SELECT name FROM tags WHERE id = ?)
                AND source IN (SELECT value FROM json_each(?))""",
                (tag, sources),
            )
            db.execute("DELETE FROM additions WHERE id = ?", [id])
        return undone


def _leave_collection(writer: Writer, addition: int, tag: int, paper: int) -> bool:
    """Unless it has a note there, or a later addition brought it too, and so takes it over."""
    later = "SELECT id FROM additions WHERE id > ? AND tag = ?"
    return not _hand_over(writer, "joined_collection", paper, later, addition, tag) and bool(
        writer.db.execute(
            """DELETE FROM tagged WHERE tag = ?1 AND paper = ?2
            AND NOT EXISTS (SELECT 1 FROM notes WHERE tag = ?1 AND paper = ?2)""",
            (tag, paper),
        ).rowcount
    )


def _is_wanted(writer: Writer, addition: int, entry: Entry) -> bool:
    return (
        _hand_over(writer, "is_new", entry.id, "SELECT id FROM additions WHERE id > ?", addition)
        or entry.has_readers_work
        or "collection" in entry.tags
        or bool(writer.db.execute("SELECT 1 FROM notes WHERE paper = ?", [entry.id]).fetchone())
    )


def _hand_over(writer: Writer, column: str, paper: int, later: str, *values: int) -> bool:
    first = f"SELECT min(addition) FROM added_papers WHERE paper = {paper} AND addition IN ({later})"
    update = f"UPDATE added_papers SET {column} = 1 WHERE paper = {paper} AND addition = ({first})"
    return bool(writer.db.execute(update, values).rowcount)


def _restore(writer: Writer, entry: Entry, earlier: PaperState) -> None:
    db = writer.db
    for name in entry.assessment.paper.distinctive_types:
        writer.untag("publication_type", name, entry.id)
    entry.assessment = records.decode_prediction(records.decode_paper(earlier.paper), earlier.prediction)
    entry.models, entry.finding_reviews = earlier.models, earlier.finding_reviews
    entry.confirmed, entry.withdrawn = earlier.confirmed, earlier.withdrawn
    db.execute("DELETE FROM aliases WHERE paper = ?", [entry.id])
    db.executemany("INSERT INTO aliases VALUES (?, ?)", ((alias, entry.id) for alias in earlier.aliases))
    since = "SELECT rowid FROM merges WHERE paper = ? ORDER BY rowid LIMIT -1 OFFSET ?"
    db.execute(f"DELETE FROM merges WHERE rowid IN ({since})", (entry.id, earlier.merges))
    writer.save(entry)
    writer.review(entry)
    writer.review_findings(entry)
    writer.index(entry)
