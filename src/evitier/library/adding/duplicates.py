"""Finding the papers of the library that a record is another copy of."""

from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from typing import Any

from evitier.domain import merging
from evitier.domain.identity import MOST_UNDER_ALIAS, Ground
from evitier.domain.paper import Paper
from evitier.library.full_texts import joining
from evitier.library.full_texts.joining import FromPdf
from evitier.library.storage import records
from evitier.library.storage.records import Entry
from evitier.library.storage.writer import Writer
from evitier.text.likeness import Likeness, compare

_IDS = ("pmid", "doi")


@dataclass
class Duplicates:
    whole: Paper
    """The record, with all that the library knows of its paper."""
    entries: list[Entry] = field(default_factory=list)
    """Several if the record shows that they are one paper. The first takes in the others."""
    grounds: list[Ground] = field(default_factory=list)
    """For each entry, why it is this paper. Empty if this very record was added before."""

    def borrowed(self, record: Paper) -> list[str]:
        """Aliases for the ids that the abstract gets from a record which only resembles its own."""
        if not (self.grounds and self.grounds[0].is_circumstantial and self.whole.abstract):
            return []
        own = record if record.abstract else self.entries[0].assessment.paper
        return [
            _borrowed(self.whole, kind)
            for kind in _IDS
            if getattr(self.whole, kind) and not getattr(own, kind)
        ]

    @property
    def has_new_text(self) -> bool:
        if not self.entries or self.entries[0].damage:
            return True
        stored = self.entries[0].assessment.paper
        return (stored.title, stored.abstract) != (self.whole.title, self.whole.abstract)


def find_duplicates(db: Connection, record: Paper, aliases: list[str], *, replaces: bool) -> Duplicates:
    """`aliases` are the record's. With `replaces`, its text overrules the stored one."""
    if repeated := _entries_under(db, aliases[:1]):
        # An earlier version that comes again does not undo its revision.
        join = merging.revised if replaces else merging.gaps_filled
        return Duplicates(join(repeated[0].assessment.paper, record), repeated[:1])
    duplicates = Duplicates(record)
    entries = _entries_under(db, aliases[1:])
    sources = {each.id: FromPdf.of_stored(db, each.id, each.assessment.paper) for each in entries}
    for ground, entry in _surest_first(record, entries, sources):
        known, source = entry.assessment.paper, sources[entry.id]
        if not duplicates.entries and not replaces and (whole := joining.joined(known, source, record)):
            duplicates.whole = whole
        elif not duplicates.entries:
            join = merging.revised if replaces else merging.updated
            duplicates.whole = (merging.gaps_filled if record.abstract_is_guess else join)(known, record)
        elif joining.ground(known, source, duplicates.whole):
            duplicates.whole = merging.merged(duplicates.whole, known)
        else:
            continue
        duplicates.entries.append(entry)
        duplicates.grounds.append(ground)
    return duplicates


def revoke_borrowed_ids(writer: Writer, record: Paper) -> None:
    """If the record shows that its PMID went to another abstract of that title, take it back.

    A meeting's abstract often has the title of a later paper, whose export may have come without text.
    """
    if (
        not (record.pmid and record.abstract)
        or record.abstract_is_guess
        or FromPdf.of_record(record).has_abstract
    ):
        return
    db = writer.db
    for entry in _entries_under(db, [_borrowed(record, "pmid")]):
        paper = entry.assessment.paper
        own = {alias for (alias,) in db.execute("SELECT alias FROM aliases WHERE paper = ?", [entry.id])}
        borrowed: dict[str, Any] = {kind: None for kind in _IDS if _borrowed(paper, kind) in own}
        stale = [_borrowed(paper, kind) for kind in borrowed]
        if compare(paper.abstract, record.abstract) is Likeness.DIFFERENT:
            entry.assessment = replace(entry.assessment, paper=replace(paper, tags=None, **borrowed))
            writer.save(entry)
            writer.index(entry)
            stale += [alias for alias in own if alias.partition(":")[0] in ("record", *borrowed)]
        db.executemany(
            "DELETE FROM aliases WHERE alias = ? AND paper = ?", [(each, entry.id) for each in stale]
        )


def _borrowed(paper: Paper, kind: str) -> str:
    return f"borrowed {kind}:{getattr(paper, kind)}"


def _surest_first(
    record: Paper, entries: list[Entry], sources: dict[int, FromPdf]
) -> list[tuple[Ground, Entry]]:
    grounds = (
        (joining.ground(entry.assessment.paper, sources[entry.id], record), entry) for entry in entries
    )
    found = sorted(((ground, entry) for ground, entry in grounds if ground), key=lambda pair: pair[0].doubt)
    if len(found) > 1 and found[0][0].is_circumstantial and found[0][0] == found[1][0]:
        return []  # It fits two different papers equally well, so either would be a guess.
    return found


def _entries_under(db: Connection, aliases: list[str]) -> list[Entry]:
    ids: set[int] = set()
    for alias in aliases:
        rows = db.execute("SELECT paper FROM aliases WHERE alias = ? LIMIT ?", (alias, MOST_UNDER_ALIAS + 1))
        if len(papers := [id for (id,) in rows]) <= MOST_UNDER_ALIAS:
            ids.update(papers)
    return records.load(db, sorted(ids)) if ids else []
