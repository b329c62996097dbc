"""The study facts that readers gave. Each is kept with the abstract that its reader saw."""

import logging
from sqlite3 import Connection
from typing import Any

import msgspec

from evitier.domain import merging
from evitier.domain.study_corrections import FactCorrections

logger = logging.getLogger(__name__)


def load(db: Connection, id: int, abstract: str) -> tuple[FactCorrections, FactCorrections]:
    """Those that stand, and those that are withdrawn because the abstract has changed since."""
    standing, withdrawn = FactCorrections(), FactCorrections()
    for stored, seen in db.execute("SELECT correction, abstract FROM corrected_facts WHERE paper = ?", [id]):
        try:
            correction = msgspec.json.decode(stored, type=FactCorrections)
        except msgspec.DecodeError:
            logger.warning("A reader's correction of the study of id:%d is damaged. Correct it again.", id)
        else:
            (withdrawn if merging.says_more(abstract, seen) else standing).update(correction)
    return standing, withdrawn


def save(db: Connection, id: int, abstract: str, fact: str, value: Any) -> None:
    row = id, fact, msgspec.json.encode({fact: value}).decode(), abstract
    db.execute("INSERT OR REPLACE INTO corrected_facts VALUES (?, ?, ?, ?)", row)


def delete(db: Connection, id: int, fact: str) -> None:
    db.execute("DELETE FROM corrected_facts WHERE paper = ? AND fact = ?", (id, fact))
