"""Leaving no trace of a deleted case or collection in the library's files."""

from pathlib import Path

from evitier.errors import InputError
from evitier.library.storage import database

_WAIT_MILLISECONDS = 5000


def erase_deleted(path: Path) -> list[str]:
    """Write the file afresh and empty its write-ahead log. If that fails, returns what to tell the user.

    Overwriting deleted rows is not enough: SQLite leaves stale copies behind when it moves rows about.
    """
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
