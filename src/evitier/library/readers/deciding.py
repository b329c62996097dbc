"""One reader's turn at one paper: checked against what they saw, and written, in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from evitier.domain.opinions import Reviewer
from evitier.errors import UsageError
from evitier.library.storage import opinions, records
from evitier.library.storage.opinions import OpinionWriter, Subject, Vote
from evitier.library.storage.records import Entry
from evitier.library.store import Store, only
from evitier.text.display import printable

LONGEST_READER = 60
BOTH_KEPT = "Theirs is in use, and yours is shown beside it. To use yours, decide again."


class ConflictError(UsageError):
    """Someone else changed the same thing first."""


class Turn:
    """The caller changes `entry`, and then says what it `decided`."""

    def __init__(self, db: Connection, entry: Entry, reader: str) -> None:
        self.db, self.entry, self._reader = db, entry, reader
        self._before = opinions.votes(entry)
        self.conflicts: list[str] = []
        """Raised only after the commit, so that what the reader gave is kept."""

    def decided(self, subject: Subject) -> None:
        """It replaces the reader's own earlier opinion, and nobody else's."""
        stored, before, after = self._change(subject)
        if self._reader:
            stored.retract(self._reader)
        # Readers without a name count as one, unless a conflict has shown that they are two.
        elif before and not (after and "" in stored.holders(after)):
            stored.retract("", before)
        if after:
            stored.add(self._reader, after)

    def took_back(self, subject: Subject) -> None:
        stored, before, after = self._change(subject)
        if before:
            stored.retract(self._reader, before)
        stored.keep(after, self._reader)

    def dissented(self, subject: Subject, wished: Entry, message: str) -> None:
        """The reader decided as in `wished`, unaware of the decision that stands, which stays."""
        stored, before, _ = self._change(subject)
        vote = opinions.votes(wished)[subject]
        stored.add(self._reader, vote)
        if not before or before.choice != vote.choice:
            self.conflicts.append(message)

    def _change(self, subject: Subject) -> tuple[OpinionWriter, Vote | None, Vote | None]:
        stored = OpinionWriter(self.db, self.entry.id, self.entry.assessment.paper.abstract, subject)
        stored.keep(before := self._before.get(subject))
        return stored, before, opinions.votes(self.entry).get(subject)


class ReaderTurns(Store):
    """A decision's `reader` is a name. What another reader decided stays in `Entry.disagreements`.

    `was` is what the reader saw. If someone has changed that since, theirs stays in use, the new decision is
    kept beside it, and `ConflictError` is raised.
    """

    def dismiss_opinion(self, id: int, opinion: int) -> Entry:
        """End a disagreement by deleting an opinion that is not in use.

        Args:
            id: The paper.
            opinion: The `id` of one of the opinions in its `disagreements`.
        """
        with self._turn(id) as turn:
            held = (each for among in turn.entry.disagreements for each in among.opinions)
            if not any(each.id == opinion and not each.stands for each in held):
                raise UsageError(
                    f"This paper has no opinion {opinion} that differs from the decision in use. "
                    "Look at it again."
                )
            turn.db.execute("DELETE FROM opinions WHERE id = ?", [opinion])
        return turn.entry

    @contextmanager
    def _turn(self, id: int, reader: Reviewer | str = "") -> Iterator[Turn]:
        reader = Reviewer(reader) if isinstance(reader, str) else reader
        if len(name := " ".join(printable(reader.name).split())) > LONGEST_READER:
            raise UsageError(f"A reader's name has up to {LONGEST_READER} characters. Give a shorter one.")
        with self._writer() as writer:
            entry = only(self.labelling.add_sentences(records.load(writer.db, [id])), id)
            if reader.abstract_digest not in ("", entry.abstract_digest):
                raise ConflictError(
                    "The abstract has changed since this page was opened. Reload it, and review again."
                )
            yield (turn := Turn(writer.db, entry, name))
            writer.review(entry)
            writer.review_findings(entry)
            writer.relist(entry)
        if turn.conflicts:
            raise ConflictError(" ".join(turn.conflicts))
