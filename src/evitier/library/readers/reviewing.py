"""What readers say of a paper: its levels, and a note. Several may work on one paper at once."""

from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Connection

from evitier.domain.opinions import Reviewer
from evitier.domain.tasks import checked_levels
from evitier.errors import UsageError
from evitier.library.readers.deciding import BOTH_KEPT, ConflictError, ReaderTurns, Turn
from evitier.library.readers.notes import reconciled, tidy_note
from evitier.library.storage import database
from evitier.library.storage.opinions import LEVELS
from evitier.library.storage.records import Entry


class Reviewing(ReaderTurns):
    def confirm(self, id: int, *, was: str | None = None, reader: Reviewer | str = "") -> Entry:
        """Record that what is shown is right: CIViC's levels, or else what the model said."""
        with self._turn(id, reader) as turn:
            if turn.entry.proposed is None:
                raise UsageError(
                    "This paper has no levels to confirm. Give some, or none to put it out of scope."
                )
            _decide(turn, turn.entry.proposed, was)
        return turn.entry

    def review(
        self, id: int, levels: Iterable[str] | None, *, was: str | None = None, reader: Reviewer | str = ""
    ) -> Entry:
        """Confirm or correct a paper's levels.

        Args:
            id: The paper's id in the library.
            levels: The right levels. An empty list puts the paper out of scope; None withdraws the review.
            was: The review as the reader saw it: letters, `none` or `unreviewed`.
            reader: Who decides.
        """
        with self._turn(id, reader) as turn:
            _decide(turn, None if levels is None else checked_levels(levels), was)
        return turn.entry

    def step_back(self, id: int, *, was: str | None = None, reader: Reviewer | str = "") -> Entry:
        """Undo the last change of a paper's levels, and only that."""
        with self._turn(id, reader) as turn:
            db, entry = turn.db, turn.entry
            if entry.confirmed is not None:
                if was not in (None, entry.review_state):
                    raise ConflictError(f"{_change_of(entry)} To overrule that, choose again.")
                last = "SELECT step, levels FROM earlier_reviews WHERE paper = ? ORDER BY step DESC"
                step, levels = db.execute(last, [id]).fetchone() or (None, None)
                db.execute("DELETE FROM earlier_reviews WHERE step = ?", [step])
                entry.confirmed = None if levels is None else list(levels)
                turn.took_back(LEVELS)
        return entry

    def note(self, id: int, note: str, *, was: str | None = None) -> Entry:
        """Replace the paper's own note.

        Args:
            id: The paper's id in the library.
            note: The new text.
            was: The `note_to_edit` that the reader started from. If it has changed since, the note
                stays, and the new text is kept among the `rival_notes` until someone saves over both.
        """
        with self._turn(id) as turn:
            if not _rewrite(turn.db, turn.entry, tidy_note(note), was and tidy_note(was)):
                turn.conflicts.append(
                    "Someone else saved this paper's note first. Both texts are kept on the paper's page."
                )
        return turn.entry

    def rival_notes(self, id: int) -> list[str]:
        """Texts whose writers had not seen the paper's current note, and that wait to be combined with it."""
        with database.reading(self.path) as db:
            return _rivals(db, id)

    def note_to_edit(self, entry: Entry) -> str:
        """The paper's note, followed by any rivals."""
        return _joined(entry.note, self.rival_notes(entry.id))


def _decide(turn: Turn, levels: list[str] | None, was: str | None) -> None:
    db, entry = turn.db, turn.entry
    # A repeat, such as a double click, is no conflict, and no step to undo.
    if levels != entry.confirmed:
        if was not in (None, entry.review_state):
            if levels is None:
                raise ConflictError(f"{_change_of(entry)} To overrule that, choose again.")
            return turn.dissented(
                LEVELS, replace(entry, confirmed=levels), f"{_change_of(entry)} {BOTH_KEPT}"
            )
        if levels is None or entry.confirmed is None:
            db.execute("DELETE FROM earlier_reviews WHERE paper = ?", [entry.id])
        else:
            db.execute(
                "INSERT INTO earlier_reviews VALUES (NULL, ?, ?)", (entry.id, "".join(entry.confirmed))
            )
        entry.confirmed = levels
    return turn.took_back(LEVELS) if levels is None else turn.decided(LEVELS)


def _change_of(entry: Entry) -> str:
    now = f"level {', '.join(entry.confirmed)}" if entry.confirmed else "no level"
    change = "withdrawn this paper's review" if entry.confirmed is None else f"given this paper {now}"
    return f"Someone else has {change} meanwhile."


def _rewrite(db: Connection, entry: Entry, note: str, was: str | None) -> bool:
    """Store a text as the note or else as its rival, and say whether there was no conflict."""
    current = _joined(entry.note, _rivals(db, entry.id))
    if was is None:
        entry.note = note
    elif (kept := reconciled(current, was, note)) == note:
        entry.note = note
        db.execute("DELETE FROM rival_notes WHERE paper = ?", [entry.id])
    elif note not in (was, entry.note):
        if kept != current:
            db.execute("INSERT INTO rival_notes VALUES (?, ?)", (entry.id, note))
        return False
    return True


def _rivals(db: Connection, id: int) -> list[str]:
    rows = db.execute("SELECT text FROM rival_notes WHERE paper = ? ORDER BY rowid", [id])
    return [text for (text,) in rows]


def _joined(note: str, rivals: list[str]) -> str:
    return "\n\n".join(filter(None, [note, *rivals]))
