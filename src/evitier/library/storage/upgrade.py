"""From an earlier format to today's. It is one transaction, so a kill leaves the old library as it was.

The file is copied, and emptied. Today's tables are made in it and filled from the copy, each area takes
its step, and every paper is read and indexed again. The copy stays, for the evitier that wrote it.
"""

import logging
import pkgutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

from evitier.library.adding.adder import BATCH, batches
from evitier.library.labelling import Labelling
from evitier.library.storage import copies, database, erasing, records, schema, steps
from evitier.library.storage.writer import Writer
from evitier.progress import progress
from evitier.text.display import counted

logger = logging.getLogger(__name__)

_REBUILT = ("names", "mentions", "findings")


def upgrade(path: Path, labelling: Labelling, tell: Callable[[str], object] | None = None) -> None:
    """Bring a library to today's format, and `tell` or log what was done."""
    if database.is_read_only(path):
        logger.warning(
            "%s is read-only and from an earlier evitier, so a temporary copy is upgraded each time. "
            "To spare the wait, allow writing to the file and its folder once.",
            path,
        )
        with (
            database.stand_in(path) as stand_in,
            TemporaryDirectory(prefix="evitier-") as folder,
            database.connect(stand_in) as db,
            (writer := _without_cascades(db)).transaction(),
        ):
            database.copy(path, old := Path(folder, path.name))
            _rebuild(writer, old, labelling)
        return
    with database.connect(path) as db, (writer := _without_cascades(db)).transaction():
        # Another program may have done it while this one waited for its turn.
        if (version := database.format_of(db)) == schema.FORMAT_VERSION:
            return
        database.make_private(path)
        (papers,) = db.execute("SELECT count(*) FROM listing").fetchone()
        if papers > BATCH:
            logger.info("Upgrading the library's %s papers, once. It is safe to interrupt.", f"{papers:,}")
        _rebuild(writer, old := copies.keep(path, version), labelling)
        copies.register(db, path, old)
    erasing.rewrite(path)  # the earlier release left traces of what it deleted
    (tell or logger.warning)(
        f"Upgraded {path} from format {version} to {schema.FORMAT_VERSION}, and read the names, studies and "
        f"findings of its {counted(papers, 'paper')} again. All that people wrote or decided stays. "
        f"Only your account can read it now. The old file is kept beside it as {old.name}; delete that when "
        "you no longer need it. Restart any `evitier serve` of the earlier release. "
        "For levels from today's model, run `evitier library relabel`."
    )


def _without_cascades(db: Connection) -> Writer:
    """Tables are dropped and filled in no particular order."""
    db.execute("PRAGMA foreign_keys = OFF")
    return Writer(db)


def _rebuild(writer: Writer, old: Path, labelling: Labelling) -> None:
    db = writer.db
    db.execute("ATTACH ? AS old", [database.address(old, "mode=ro&immutable=1")])
    for table in (*_tables(db, "main", "virtual"), *_tables(db, "main")):
        db.execute(f'DROP TABLE main."{table}"')
    schema.create(db)
    old_tables = _tables(db, "old")
    for table in _tables(db, "main"):
        if table in old_tables and table not in _REBUILT:
            shared = _columns(db, "main", table) & _columns(db, "old", table)
            columns = ", ".join(f'"{name}"' for name in shared)
            select = f"SELECT {columns} FROM old.{table} WHERE true"
            db.execute(f"INSERT INTO main.{table} ({columns}) {select} ON CONFLICT DO NOTHING")
    # The id of a deleted paper or case is never given out again.
    db.execute("DELETE FROM main.sqlite_sequence")
    db.execute("INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence")
    for module in pkgutil.iter_modules(steps.__path__):
        step = import_module(f"{steps.__name__}.{module.name}")
        if step.READS in old_tables:
            step.upgrade(writer)
    _index_papers(writer, labelling)


def _tables(db: Connection, database: str, kind: str = "table") -> list[str]:
    """Of one kind: `table` leaves out full-text indexes and the tables that hold them."""
    rows = db.execute(f"PRAGMA {database}.table_list")
    return [name for _, name, type, *_ in rows if type == kind and not name.startswith("sqlite_")]


def _columns(db: Connection, database: str, table: str) -> set[str]:
    return {name for _, name, *_ in db.execute(f"PRAGMA {database}.table_info({table})")}


def _index_papers(writer: Writer, labelling: Labelling) -> None:
    ids = [id for (id,) in writer.db.execute("SELECT paper FROM listing")]
    with progress("Upgrading the library", len(ids)) as advance:
        for batch in batches(ids):
            entries = records.load(writer.db, batch)
            added = labelling.complete(
                [each.assessment for each in entries], [each.models for each in entries]
            )
            for entry, fingerprints in zip(entries, added, strict=True):
                entry.models |= fingerprints
                if entry.damage:  # what is left of its record stays, for the user to mend
                    writer.names.index(entry.id, entry.assessment)
                else:
                    writer.save(entry)
                writer.index(entry)
            writer.flush()
            advance(len(batch))
