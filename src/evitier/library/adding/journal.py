"""What an addition does to each paper, written down as it goes so that it can be undone."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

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


class Journal:
    """One addition, which may have several files or searches. Call these inside its transactions."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self.id: int | None = None
        self.sources = list(sources)

    def open(self, db: Connection, tag: int | None) -> None:
        """Before each batch. An addition that was undone while under way goes on as a new one."""
        sources = to_json([printable(each) for each in self.sources])
        update = "UPDATE additions SET sources = ?, tag = coalesce(tag, ?) WHERE id = ?"
        if not db.execute(update, (sources, tag, self.id)).rowcount:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            self.id = db.execute(
                "INSERT INTO additions VALUES (NULL, ?, ?, ?)", (now, sources, tag)
            ).lastrowid
            kept = f"SELECT id FROM additions ORDER BY id DESC LIMIT {ADDITIONS_KEPT}"
            db.execute(f"DELETE FROM additions WHERE id NOT IN ({kept})")

    def note(self, db: Connection, entry: Entry, earlier: PaperState | None, *, is_new: bool) -> None:
        """Call it before the paper joins the collection. The first record of a paper sets the way back."""
        db.execute(
            """INSERT INTO added_papers SELECT id, :paper, :is_new,
                NOT EXISTS (SELECT 1 FROM tagged WHERE tagged.tag = additions.tag AND paper = :paper),
                :earlier, :outcome FROM additions WHERE id = :id
            ON CONFLICT DO UPDATE SET earlier = coalesce(earlier, excluded.earlier),
                outcome = coalesce(excluded.outcome, outcome)""",
            {
                "id": self.id,
                "paper": entry.id,
                "is_new": is_new,
                "earlier": earlier and msgspec.json.encode(earlier).decode(),
                "outcome": earlier and digest(entry),
            },
        )


def note_fusion(db: Connection, entry: Entry) -> None:
    """Two stored papers were found to be one. No undoing parts them again, or deletes what was both."""
    db.execute("UPDATE added_papers SET is_new = 0, earlier = '', outcome = '' WHERE paper = ?", [entry.id])
