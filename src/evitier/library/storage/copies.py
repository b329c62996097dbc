"""The copies of a library that upgrades keep beside it."""

import filecmp
import glob
from itertools import count
from pathlib import Path

from evitier.drafts import draft_of, naming_full_disk
from evitier.files import OWNER_ONLY
from evitier.library.storage import database


def keep(path: Path, version: int) -> Path:
    """Copy a library of this format. No file that is there is replaced, unless by the same bytes."""
    path = path.resolve()
    names = (f"{path.name}.format-{version}{f'-{n}' * (n > 1)}.bak" for n in count(1))
    target = path.with_name(next(names))
    with naming_full_disk(target), draft_of(target, is_folder=False) as draft:
        draft.chmod(OWNER_ONLY)
        database.copy(path, draft)
        while target.exists() and not filecmp.cmp(draft, target, shallow=False):
            target = path.with_name(next(names))
        return draft.replace(target)


def kept(path: Path) -> list[Path]:
    path = path.resolve()
    return sorted(path.parent.glob(f"{glob.escape(path.name)}.format-*.bak"))
