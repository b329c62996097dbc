"""Files and folders that appear whole or not at all, and never in place of something that must stay."""

import hashlib
import json
import os
import shutil
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from evitier.drafts import draft_of, naming_full_disk, writing
from evitier.errors import InputError, UsageError

STANDARD_OUTPUT = "standard output"
_SQLITE = b"SQLite format 3\0"
_FILE_BROWSERS_OWN = (".ds_store", ".localized", ".directory", "thumbs.db", "desktop.ini")


@contextmanager
def atomic_file(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a hidden path to write to, which replaces `path` if the block succeeds.

    Args:
        path: The file to write. A library is refused.
        private: Whether only its owner may read it, as befits anything that may be about a patient.
    """
    if path.exists() and not path.is_file():
        problem = "this is a folder" if path.is_dir() else "this is a device or a pipe"
        raise InputError(path, problem, "Give the name of a file to write")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(path, "this file is read-only", "Choose another name, or make it writable")
    target = Path(os.path.realpath(path))
    if _belongs_to_library(target):
        raise InputError(path, "this is a library, and would be lost", "Choose another name")
    with naming_full_disk(path), draft_of(target, is_folder=False) as draft:
        if private:
            close_to_others(draft)
        yield draft
        with writing(path):
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists() and not private:
                shutil.copymode(target, draft)
            draft.replace(target)


@contextmanager
def output_file(path: Path | None, *, private: bool = False) -> Iterator[BinaryIO]:
    """Open the file that a user named for results: atomically, or a pipe or device as it is.

    Args:
        path: None is standard output. A library, and a file of a model or a data set, are refused.
        private: As for `atomic_file`.
    """
    if path is None:
        with naming_full_disk(STANDARD_OUTPUT):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    elif path.is_fifo() or path.is_char_device() or path == Path("/dev/stdout"):
        with naming_full_disk(path), path.open("ab") as file:
            yield file
    else:
        if owner := _folder_that_lists(Path(os.path.realpath(path))):
            raise InputError(path, f"{owner} needs this file, which would be lost", "Choose another name")
        with atomic_file(path, private=private) as draft, draft.open("wb") as file:
            yield file


def close_to_others(path: Path) -> None:
    """Let only its owner use a file or folder, if it is there and the disk has such modes."""
    with suppress(OSError):
        path.chmod(path.stat().st_mode & stat.S_IRWXU)


def check_not_input(output: Path | None, inputs: Iterable[Path]) -> None:
    """Refuse to write to a file that is being read, by whatever path, link or redirection.

    Args:
        output: None is standard output.
        inputs: The files to be read; `-` is standard input.
    """

    def identity(path: Path | None) -> tuple[int, int] | None:
        with suppress(OSError):
            found = os.fstat(1) if path is None else os.fstat(0) if str(path) == "-" else path.stat()
            return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None
        return None

    if (written := identity(output)) and written in map(identity, inputs):
        name = output or "The file that standard output goes to"
        raise UsageError(f"{name} is also an input, and would be lost. Give the results another name.")


def contents(folder: Path) -> list[Path]:
    """The entries of `folder` in order, without those that a file browser leaves there."""
    entries = (entry for entry in folder.iterdir() if not entry.name.startswith("._"))
    return sorted(entry for entry in entries if entry.name.lower() not in _FILE_BROWSERS_OWN)


def check_replaceable(path: Path, marker: str) -> None:
    """Refuse a path that holds anything but an earlier result, known by its `marker` file."""
    if path.exists() and not (path.is_dir() and ((path / marker).exists() or not contents(path))):
        raise InputError(path, "this exists and holds something else", "Choose a new or empty folder")


@contextmanager
def atomic_folder(path: Path, marker: str, outdated: Collection[str] = ()) -> Iterator[Path]:
    """Yield a hidden folder to fill, which replaces `path` if the block succeeds.

    Entries of the old folder that the new one does not have are the user's, and are kept, unless
    they are named in `outdated`.
    """
    check_replaceable(path, marker)
    target = Path(os.path.realpath(path))
    with naming_full_disk(path), draft_of(target, is_folder=True) as draft:
        yield draft
        old = draft.with_suffix(".old")
        with writing(path):
            try:
                if target.exists():
                    target.rename(old)
                draft.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)
            if old.exists():
                for entry in old.iterdir():
                    if entry.name not in outdated and not (target / entry.name).exists():
                        entry.rename(target / entry.name)
                shutil.rmtree(old)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _belongs_to_library(path: Path) -> bool:
    database = Path(str(path).removesuffix("-wal").removesuffix("-shm"))
    if not database.is_file():
        return False
    with suppress(OSError), database.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE
    return False


def _folder_that_lists(path: Path) -> Path | None:
    """The model folder or fetched data set whose manifest vouches for the file `path`."""
    for folder in path.parents if path.exists() else ():
        with suppress(OSError, ValueError, LookupError, TypeError):
            manifest = json.loads((folder / "manifest.json").read_bytes())
            listed = ["manifest.json", *manifest["sha256" if "dataset" in manifest else "files"]]
            if "format_version" in manifest and path.relative_to(folder).as_posix() in listed:
                return folder
    return None
