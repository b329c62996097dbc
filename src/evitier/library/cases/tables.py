"""Cases in the library's tables."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from sqlite3 import Connection

import msgspec

from evitier import __version__
from evitier.evidence.alteration import Oncogenicity
from evitier.evidence.decisions import BoardDecision, RowStanding
from evitier.evidence.hotspot import Hotspot
from evitier.lexicon.own_names import OwnNames
from evitier.library.cases import papers
from evitier.library.cases.checks import Checks
from evitier.library.cases.versions import Versions
from evitier.library.knowledge import snapshots
from evitier.library.own_names import stored_names
from evitier.library.storage import database
from evitier.library.storage.erasing import erase_deleted

_decode = msgspec.json.decode
_LISTED_BY = f"{__version__}/2"
"""Raise the number when a case's line in the list gains a key, so that stored lines are written anew."""


@dataclass
class StoredCase:
    id: int
    name: str
    disease: str
    variants: list[str]
    comment: str
    created: str
    priors: list[str]
    picks: list[str] | None
    recommendation: str
    files: str | None = None
    """JSON, like `reading`. A case of an earlier format has neither."""
    reading: str | None = None
    overruled: dict[str, tuple[Oncogenicity, str]] = field(default_factory=dict)
    dropped: dict[str, RowStanding | None] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    decisions: dict[str, BoardDecision] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self, order="sorted")).hexdigest()


class CaseTables:
    """One transaction; see `reading` and `writing`."""

    def __init__(self, db: Connection) -> None:
        self._db, self.versions, self.checks = db, Versions(db), Checks(db)

    def names(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, name FROM cases"))

    def own_names(self) -> OwnNames:
        return stored_names(self._db)

    def hotspots(self, genes: Iterable[str]) -> list[Hotspot]:
        return snapshots.hotspots(self._db, genes)

    def holding(self, collection: str) -> int | None:
        select = "SELECT case_id FROM tags WHERE name = ? AND case_id IS NOT NULL"
        return next((int(id) for (id,) in self._db.execute(select, [collection])), None)

    def load(self, id: int | None = None) -> list[StoredCase]:
        """That case, if there is one; or all, the newest first."""
        if id is not None and not 0 < id < 1 << 63:
            return []
        db, ids = self._db, (id or 0, id or (1 << 63) - 1)
        rows = db.execute(
            """SELECT id, name, disease, variants, comment, created, priors, picks, recommendation,
                files, reading
            FROM cases LEFT JOIN case_readings ON case_id = id WHERE id BETWEEN ? AND ? ORDER BY id DESC""",
            ids,
        )
        cases = {}
        for number, name, disease, variants, comment, created, priors, picks, *rest in rows:
            typed = name, disease, _decode(variants), comment, created, _decode(priors)
            cases[number] = StoredCase(number, *typed, picks and _decode(picks), *rest)
        for number, name, oncogenicity, reason in db.execute(
            "SELECT * FROM case_overrulings WHERE case_id BETWEEN ? AND ?", ids
        ):
            cases[number].overruled[name] = oncogenicity, reason
        for number, key, dropped, comment, dropped_at, decision in db.execute(
            "SELECT * FROM case_remarks WHERE case_id BETWEEN ? AND ?", ids
        ):
            if dropped:
                cases[number].dropped[key] = _decode(dropped_at, type=RowStanding) if dropped_at else None
            if comment:
                cases[number].comments[key] = comment
            if decision:
                cases[number].decisions[key] = _decode(decision, type=BoardDecision)
        return list(cases.values())

    def start(self) -> tuple[int, str]:
        """The id and date of a new case, which `save` fills in. Its collection is made with it."""
        db, today = self._db, str(date.today())
        insert = "INSERT INTO cases (name, disease, variants, comment, created) VALUES ('', '', '[]', '', ?)"
        collect = "INSERT OR IGNORE INTO tags (kind, name, case_id) VALUES ('collection', ?, ?)"
        while True:
            id = db.execute(insert, [today]).lastrowid or 0
            if db.execute(collect, (papers.CaseCollection.of(id), id)).rowcount:
                return id, today
            # Somebody's own collection has that name, so the case takes the next id.
            db.execute("DELETE FROM cases WHERE id = ?", [id])

    def save(self, case: StoredCase) -> None:
        db, id = self._db, case.id
        typed = case.name, case.disease, _json(case.variants), case.comment, _json(case.priors)
        db.execute(
            """UPDATE cases SET (name, disease, variants, comment, priors, picks, recommendation, digest)
            = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?""",
            (*typed, _json(case.picks), case.recommendation, case.digest, id),
        )
        if case.reading:
            db.execute(
                "INSERT OR REPLACE INTO case_readings VALUES (?, ?, ?)", (id, case.files, case.reading)
            )
        for table in ("case_overrulings", "case_remarks"):
            db.execute(f"DELETE FROM {table} WHERE case_id = ?", [id])
        for name, judgement in case.overruled.items():
            db.execute("INSERT INTO case_overrulings VALUES (?, ?, ?, ?)", (id, name, *judgement))
        for key in {*case.dropped, *case.comments, *case.decisions}:
            said = case.comments.get(key, ""), _json(case.dropped.get(key)), _json(case.decisions.get(key))
            db.execute(
                "INSERT INTO case_remarks VALUES (?, ?, ?, ?, ?, ?)", (id, key, key in case.dropped, *said)
            )

    def listings(self) -> dict[int, str | None]:
        """Each case's line in a list, the newest first; None where this release has not written it."""
        select = "SELECT id, iif(listed_by = ?, listing, NULL) FROM cases ORDER BY id DESC"
        return dict(self._db.execute(select, [_LISTED_BY]))

    def save_listing(self, id: int, listing: str) -> None:
        update = "UPDATE cases SET (listing, listed_by) = (?, ?) WHERE id = ?"
        self._db.execute(update, (listing, _LISTED_BY, id))

    def delete(self, id: int) -> None:
        """Follow it with `erase`, once the transaction has ended."""
        papers.forget(self._db, id)
        self._db.execute("DELETE FROM cases WHERE id = ?", [id])


@contextmanager
def reading(path: Path) -> Iterator[CaseTables]:
    with database.reading(path) as db:
        yield CaseTables(db)


@contextmanager
def writing(path: Path) -> Iterator[CaseTables]:
    """Nobody else writes meanwhile, so what is read here still holds when it is written."""
    with database.connect(path) as db, database.writing(db):
        yield CaseTables(db)


def erase(path: Path, id: int) -> list[str]:
    """Erase the traces of a deleted case. Gives a warning for each place where it can still be read."""
    return erase_deleted(path, "cases", id)


def _json(value: object) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()
