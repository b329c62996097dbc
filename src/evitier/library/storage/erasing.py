"""Leaving no trace of a deleted case or collection in the library's files."""

import logging
from pathlib import Path

from evitier.errors import InputError
from evitier.library.storage import copies, database

logger = logging.getLogger(__name__)

_WAIT_MILLISECONDS = 5000


def erase_deleted(path: Path, table: str, id: int | None) -> list[str]:
    """Call this after deleting the row of `cases` or `tags` that has this id.

    Returns a warning, which is also logged, for each file in which it can still be read.
    """
    warnings = _rewrite(path) + [
        f"What was deleted is still in {copy}, the copy from before the library was upgraded. "
        "Delete that file to erase it."
        for copy in copies.having(path, table, id)
    ]
    for warning in warnings:
        logger.warning("%s", warning)
    return warnings


def _rewrite(path: Path) -> list[str]:
    """Overwriting deleted rows is not enough: SQLite leaves stale copies behind when it moves rows about."""
    try:
        with database.connect(path) as db:
            db.execute("PRAGMA temp_store = FILE")
            db.execute("VACUUM")
            db.execute(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
            is_busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except InputError as error:
        return [f"Traces may stay in {path.name} until the next case is deleted: {error.problem}."]
    if is_busy:
        return [f"Another program is reading {path.name}. Traces stay in its files until that one is closed."]
    return []
