"""What an addition does to each paper, written down as it goes so that it can be undone."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection
from typing import Any, NamedTuple

import msgspec

from evitier.domain.finding_reviews import FindingReview
from evitier.library.storage import records
from evitier.library.storage.records import Entry, to_json
from evitier.text.display import printable

ADDITIONS_KEPT = 20


@dataclass
class PaperState:
    """All that adding a record can change of a stored paper."""

    paper: str
    prediction: str
    models: dict[str, str]
    confirmed: list[str] | None
    withdrawn: list[str] | None
    finding_reviews: list[FindingReview]
    aliases: list[str]
    merges: int

    @classmethod
    def of(cls, db: Connection, entry: Entry) -> "PaperState":
        return cls(
            records.encode_paper(entry.assessment.paper),
            records.encode_prediction(entry.assessment),
            entry.models,
            entry.confirmed,
            entry.withdrawn,
            list(entry.finding_reviews),
            [alias for (alias,) in db.execute("SELECT alias FROM aliases WHERE paper = ?", [entry.id])],
            db.execute("SELECT count(*) FROM merges WHERE paper = ?", [entry.id]).fetchone()[0],
        )


def digest(entry: Entry) -> str:
    """It changes with a paper's text and with a reader's decisions, but not with its labels or notes."""
    state = records.encode_paper(entry.assessment.paper), entry.confirmed, entry.finding_reviews
    return hashlib.sha256(to_json(state).encode()).hexdigest()[:16]


class JournalLine(NamedTuple):
    """What one record did to its paper."""

    paper: int
    is_new: bool
    earlier: str | None
    """The `PaperState` before a change, as JSON."""
    outcome: str | None
    """The `digest` after it."""

    @classmethod
    def on(cls, entry: Entry, earlier: PaperState | None, *, is_new: bool) -> "JournalLine":
        if earlier is None:
            return cls(entry.id, is_new, None, None)
        return cls(entry.id, is_new, msgspec.json.encode(earlier).decode(), digest(entry))


class Journal:
    """One addition, which may have several files or searches. One that changes nothing is not kept."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self.id: int | None = None
        self.sources = list(sources)
        self._waiting: list[tuple[Any, ...]] = []

    def write(self, db: Connection, tag: int | None, lines: Iterable[JournalLine]) -> None:
        """In a batch's transaction, before its papers join the collection that has this tag."""
        joined = "SELECT 1 FROM tagged WHERE tag = ? AND paper = ?"
        has_changed = False
        for line in lines:
            joins = bool(tag) and not db.execute(joined, (tag, line.paper)).fetchone()
            has_changed |= joins or line.is_new or line.earlier is not None
            self._waiting.append((*line, joins))
        if not (has_changed or self.id):
            return
        self._open(db, tag)
        # Of several records of one paper, the first has the state to restore.
        db.executemany(
            f"""INSERT INTO added_papers (addition, paper, is_new, earlier, outcome, joined_collection)
            SELECT {self.id}, id, ?2, ?3, ?4, ?5 FROM records WHERE id = ?1
            ON CONFLICT DO UPDATE SET earlier = coalesce(earlier, ?3), outcome = coalesce(?4, outcome)""",
            self._waiting,
        )
        self._waiting.clear()

    def _open(self, db: Connection, tag: int | None) -> None:
        """An addition that was undone while under way goes on as a new one."""
        sources = to_json([printable(each) for each in self.sources])
        update = "UPDATE additions SET sources = ?, tag = coalesce(tag, ?) WHERE id = ?"
        if not db.execute(update, (sources, tag, self.id)).rowcount:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            self.id = db.execute(
                "INSERT INTO additions VALUES (NULL, ?, ?, ?)", (now, sources, tag)
            ).lastrowid
            kept = f"SELECT id FROM additions ORDER BY id DESC LIMIT {ADDITIONS_KEPT}"
            db.execute(f"DELETE FROM additions WHERE id NOT IN ({kept})")


def note_absorbed(db: Connection, paper: int) -> None:
    """Two stored papers were found to be one. No undo may separate them, or delete the merged paper."""
    db.execute("UPDATE added_papers SET is_new = 0, earlier = '', outcome = '' WHERE paper = ?", [paper])
