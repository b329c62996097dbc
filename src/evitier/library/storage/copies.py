"""The copies of a library that upgrades keep beside it."""

import filecmp
import glob
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path

from evitier.drafts import draft_of, naming_full_disk
from evitier.files import close_to_others
from evitier.library.storage import database


def keep(path: Path, version: int) -> Path:
    """Copy a library of this format. No file that is there is replaced, unless by the same bytes."""
    path = path.resolve()
    names = (f"{path.name}.format-{version}{f'-{n}' * (n > 1)}.bak" for n in count(1))
    target = path.with_name(next(names))
    with naming_full_disk(target), draft_of(target, is_folder=False) as draft:
        close_to_others(draft)
        database.copy(path, draft)
        with database.connect(draft) as db:
            database.vacuum(db)
        while target.exists() and not filecmp.cmp(draft, target, shallow=False):
            target = path.with_name(next(names))
        return draft.replace(target)


def register(db: sqlite3.Connection, path: Path, copy: Path) -> None:
    db.execute("INSERT INTO kept_copies VALUES (?)", [_ending(path, copy)])


def is_own(path: Path, copy: Path) -> bool:
    """Whether this library was upgraded from it. In any other, an id may be another patient's."""
    with database.reading(path) as db:
        return (_ending(path, copy),) in db.execute("SELECT ending FROM kept_copies").fetchall()


def _ending(path: Path, copy: Path) -> str:
    return copy.name.removeprefix(path.resolve().name)


def having(path: Path, table: str, id: int) -> list[Path]:
    """The copies that have the case or collection with this id, or cannot be asked."""
    path = path.resolve()
    kept = sorted(path.parent.glob(f"{glob.escape(path.name)}.format-*.bak"))
    return [copy for copy in kept if _has(copy, table, id)]


def _has(copy: Path, table: str, id: int) -> bool:
    try:
        with closing(sqlite3.connect(database.address(copy, "mode=ro&immutable=1"), uri=True)) as db:
            has_table = db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone()
            select = f"SELECT 1 FROM {table} WHERE id = ?" + " AND kind = 'collection'" * (table == "tags")
            return bool(has_table and db.execute(select, [id]).fetchone())
    except sqlite3.Error:
        return True
