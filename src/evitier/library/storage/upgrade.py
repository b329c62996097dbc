"""From format 1 to today's. It is one transaction, so a kill leaves the old library as it was."""

import logging
from pathlib import Path

import orjson

from evitier.library.adding.adder import BATCH, batches
from evitier.library.labelling import Labelling
from evitier.library.search.query import NAME_KINDS
from evitier.library.storage import database, records
from evitier.library.storage.tables import FORMAT_VERSION
from evitier.library.storage.writer import Writer
from evitier.progress import progress

logger = logging.getLogger(__name__)


def upgrade(path: Path, labelling: Labelling) -> None:
    """Give every paper the results that format 1 lacked. Levels and all that a reader did stay."""
    if not database.is_read_only(path):
        _upgrade_in_place(path, labelling)
        return
    logger.warning(
        "%s is read-only and from an earlier evitier, so a temporary copy is upgraded each time. "
        "To spare the wait, allow writing to the file and its folder once.",
        path,
    )
    with database.stand_in(path) as copy:
        _upgrade_in_place(copy, labelling)


def _upgrade_in_place(path: Path, labelling: Labelling) -> None:
    with database.connect(path) as db, (writer := Writer(db)).transaction():
        # Another program may have done it while this one waited for its turn.
        if database.format_of(db) == FORMAT_VERSION:
            return
        ids = [id for (id,) in db.execute("SELECT paper FROM listing")]
        if len(ids) > BATCH:
            logger.info("Upgrading the library's %s papers, once. It is safe to interrupt.", f"{len(ids):,}")
        database.extend(db)
        _move_curated_names(writer)
        with progress("Upgrading the library", len(ids)) as advance:
            for batch in batches(ids):
                entries = records.load(db, batch)
                added = labelling.complete([entry.assessment for entry in entries])
                for entry, fingerprints in zip(entries, added, strict=True):
                    entry.models |= fingerprints
                    if entry.damage:  # what is left of its record stays, for the user to mend
                        writer.names.index(entry.id, entry.assessment)
                    else:
                        writer.save(entry)
                    writer.index(entry)
                writer.flush()
                advance(len(batch))


def _move_curated_names(writer: Writer) -> None:
    """Format 1 kept CIViC's names among the tags, and gave them to papers by matching words."""
    db, names = writer.db, f"FROM tags WHERE kind IN {NAME_KINDS}"
    rows = db.execute(f"SELECT id, kind, name {names}").fetchall()
    moved = {id: writer.names.curated_id(kind, name) for id, kind, name in rows}
    for pmid, tags in db.execute("SELECT pmid, tags FROM civic_papers").fetchall():
        ids = records.to_json(sorted({moved[id] for id in orjson.loads(tags)}))
        db.execute("UPDATE civic_papers SET tags = ? WHERE pmid = ?", (ids, pmid))
    db.execute(f"DELETE {names}")
