"""Records that cannot be read back: naming them, and finding those that labelling again will mend."""

import logging
from collections.abc import Iterable
from pathlib import Path

from evitier.library.adding.adder import batches
from evitier.library.storage import database, records
from evitier.library.storage.records import Entry

logger = logging.getLogger(__name__)


def warn(path: Path, entries: Iterable[Entry]) -> None:
    """Name each of `entries` that is damaged in the library at `path`, with its remedy."""
    for entry in entries:
        if entry.damage:
            pmid = f" (PMID {entry.assessment.paper.pmid})" if entry.assessment.paper.pmid else ""
            logger.warning("%s, paper id:%d%s: %s.", path, entry.id, pmid, entry.damage)


def to_relabel(path: Path, outdated: Iterable[int]) -> list[int]:
    """The ids in `outdated` and those with damaged labels, without those that have no text left to label."""
    chosen = set(outdated)
    with database.reading(path) as db:
        for ids in batches(id for (id,) in db.execute("SELECT paper FROM listing")):
            entries = records.load(db, ids)
            lost = [entry for entry in entries if entry.damage == records.TEXT_DAMAGED]
            warn(path, lost)
            chosen.update(entry.id for entry in entries if entry.damage)
            chosen.difference_update(entry.id for entry in lost)
    return sorted(chosen)
