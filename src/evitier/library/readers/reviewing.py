"""What readers say of a paper: its levels, and a note. Several may work on one paper at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from evitier.domain.tasks import checked_levels
from evitier.errors import UsageError
from evitier.library.readers.notes import reconciled, tidy_note
from evitier.library.storage import database, records
from evitier.library.storage.records import Entry
from evitier.library.store import Store, only


class ConflictError(UsageError):
    """Someone else changed the same thing first."""


class Reviewing(Store):
    """A method that takes `was` raises `ConflictError` rather than overwrite what its caller has not seen."""

    def confirm(self, id: int, *, was: str | None = None) -> Entry:
        """Record that the model is right: in its levels, or that the paper is out of scope."""
        with self._editing(id) as (db, entry):
            if entry.proposed is None:
                raise UsageError(
                    "This paper has no levels to confirm. Give some, or none to put it out of scope."
                )
            _decide(db, entry, entry.proposed, was)
        return entry

    def review(self, id: int, levels: Iterable[str] | None, *, was: str | None = None) -> Entry:
        """Confirm or correct a paper's levels.

        Args:
            id: The paper's id in the library.
            levels: The right levels. An empty list puts the paper out of scope; None withdraws the review.
            was: The review as the reader saw it: letters, `none` or `unreviewed`.
        """
        with self._editing(id) as (db, entry):
            _decide(db, entry, None if levels is None else checked_levels(levels), was)
        return entry

    def step_back(self, id: int, *, was: str | None = None) -> Entry:
        """Undo the last change of a paper's levels, and only that."""
        with self._editing(id) as (db, entry):
            if entry.confirmed is not None:
                _check_review(entry, was)
                last = "SELECT step, levels FROM earlier_reviews WHERE paper = ? ORDER BY step DESC"
                step, levels = db.execute(last, [id]).fetchone() or (None, None)
                db.execute("DELETE FROM earlier_reviews WHERE step = ?", [step])
                entry.confirmed = None if levels is None else list(levels)
        return entry

    def note(self, id: int, note: str, *, was: str | None = None) -> Entry:
        """Replace the paper's own note.

        Args:
            id: The paper's id in the library.
            note: The new text.
            was: The `note_to_edit` that the reader started from. If it has changed since, the note
                stays, and the new text is kept among the `rival_notes` until someone saves over both.
        """
        with self._editing(id) as (db, entry):
            agrees = _rewrite(db, entry, tidy_note(note), was and tidy_note(was))
        # Raised only now, so that the transaction keeps the rival.
        if not agrees:
            raise ConflictError(
                "Someone else saved this paper's note first. Both texts are kept on the paper's page."
            )
        return entry

    def rival_notes(self, id: int) -> list[str]:
        """Texts that were saved in ignorance of the paper's note, and wait to be combined with it."""
        with database.reading(self.path) as db:
            return _rivals(db, id)

    def note_to_edit(self, entry: Entry) -> str:
        """The paper's note, followed by any rivals."""
        return _joined(entry.note, self.rival_notes(entry.id))

    @contextmanager
    def _editing(self, id: int) -> Iterator[tuple[Connection, Entry]]:
        with self._writer() as writer:
            entry = only(records.load(writer.db, [id]), id)
            yield writer.db, entry
            writer.review(entry)
            writer.relist(entry)


def _decide(db: Connection, entry: Entry, levels: list[str] | None, was: str | None) -> None:
    if levels == entry.confirmed:
        return  # a repeat, such as a double click, is no step to undo
    _check_review(entry, was)
    if levels is None or entry.confirmed is None:
        db.execute("DELETE FROM earlier_reviews WHERE paper = ?", [entry.id])
    else:
        db.execute("INSERT INTO earlier_reviews VALUES (NULL, ?, ?)", (entry.id, "".join(entry.confirmed)))
    entry.confirmed = levels


def _check_review(entry: Entry, was: str | None) -> None:
    if was not in (None, entry.review_state):
        now = f"level {', '.join(entry.confirmed)}" if entry.confirmed else "no level"
        change = "withdrawn this paper's review" if entry.confirmed is None else f"given this paper {now}"
        raise ConflictError(f"Someone else has {change} meanwhile. To overrule that, choose again.")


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
