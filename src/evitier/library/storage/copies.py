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
        while target.exists() and not filecmp.cmp(draft, target, shallow=False):
            target = path.with_name(next(names))
        return draft.replace(target)


def having(path: Path, table: str, id: int | None) -> list[Path]:
    """The copies that have a row with this id, or cannot be asked."""
    path = path.resolve()
    kept = sorted(path.parent.glob(f"{glob.escape(path.name)}.format-*.bak"))
    return [copy for copy in kept if _has(copy, table, id)]


def _has(copy: Path, table: str, id: int | None) -> bool:
    try:
        with closing(sqlite3.connect(database.address(copy, "mode=ro&immutable=1"), uri=True)) as db:
            has_table = db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone()
            return bool(has_table and db.execute(f"SELECT 1 FROM {table} WHERE id = ?", [id]).fetchone())
    except sqlite3.Error:
        return True
