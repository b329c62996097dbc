"""Leaving no trace of a deleted case or collection in the library's files."""

import logging
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from evitier.errors import InputError
from evitier.library.storage import copies, database

logger = logging.getLogger(__name__)

_WAIT_MILLISECONDS = 5000


def delete_collection(db: Connection, tag: int) -> None:
    """With its notes, and the names of its files, which are often a patient's."""
    if database.format_of(db) > 1:
        db.execute("DELETE FROM gaps WHERE collection IN (SELECT name FROM tags WHERE id = ?)", [tag])
        db.execute(
            """UPDATE merges SET merge = json_set(merge, '$.origin', '')
            WHERE paper IN (SELECT paper FROM tagged WHERE tag = ?)""",
            [tag],
        )
    db.execute("DELETE FROM tags WHERE id = ?", [tag])


def erase_deleted(path: Path, table: str, id: int) -> list[str]:
    """Call this after deleting the row of `cases` or `tags` that has this id.

    Returns a warning, which is also logged, for each file in which it can still be read.
    """
    warnings = rewrite(path)
    for copy in copies.having(path, table, id):
        if copies.is_own(path, copy):
            with suppress(InputError):  # it is named below
                _delete_in_copy(copy, table, id)
                warnings += rewrite(copy)
    warnings += [
        f"What was deleted may still be in {copy}, which evitier cannot change. Delete that file to erase it."
        for copy in copies.having(path, table, id)
    ]
    for warning in warnings:
        logger.warning("%s", warning)
    return warnings


def _delete_in_copy(copy: Path, table: str, id: int) -> None:
    """As the release that wrote the copy would, so that it still opens all the rest."""
    with database.connect(copy) as db, database.writing(db):
        if table == "cases":
            db.execute("DELETE FROM cases WHERE id = ?", [id])
        column, value = ("name", f"Case #{id}") if table == "cases" else ("id", str(id))
        select = f"SELECT id FROM tags WHERE kind = 'collection' AND {column} = ?"
        for (tag,) in db.execute(select, [value]).fetchall():
            delete_collection(db, tag)


def rewrite(path: Path) -> list[str]:
    """Write the file anew, without its free space. Returns a warning if traces stay."""
    try:
        with database.connect(path) as db:
            database.vacuum(db)
            db.execute(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
            is_busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except InputError as error:
        return [f"Traces may stay in {path.name} until the next case is deleted: {error.problem}."]
    if is_busy:
        return [f"Another program is reading {path.name}. Traces stay in its files until that one is closed."]
    return []
