"""The SQLite file: opening it, its format version, and transactions."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory
from urllib.parse import quote

from evitier.errors import InputError
from evitier.files import close_to_others
from evitier.library.storage import schema
from evitier.library.storage.schema import FORMAT_VERSION

_APPLICATION_ID = int.from_bytes(b"EVTR")
OWN_FOLDER = ".evitier"
"""That of the library which is used by default."""
_WAIT_SECONDS = 30
_MOMENT_MILLISECONDS = 100
_FOREIGN = "this is not an evitier library", "Give another file, or a new name to start a library"
_stand_ins: dict[Path, TemporaryDirectory[str]] = {}
"""For a read-only library of an older format, the folder of its upgraded copy, until the program ends."""


def prepare(path: Path) -> bool:
    """Start a library if there is none, refuse a file that is something else, and say if it is current."""
    if path.is_dir():
        raise InputError(path, "this is a folder", "Give the name of a file, such as library.sqlite")
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with _explained(path), closing(_open(path)) as db:
        if _is_blank(db):
            make_private(path)
            db.execute("PRAGMA page_size = 8192")
            # With a write-ahead log, readers never wait and a killed writer leaves no half-done work.
            db.execute("PRAGMA journal_mode = WAL")
            with writing(db):
                if _is_blank(db):
                    schema.create(db)
                    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise InputError(path, *_FOREIGN)
        if (version := format_of(db)) > FORMAT_VERSION:
            raise InputError(
                path, f"a newer evitier wrote this library (format {version})", "Upgrade evitier"
            )
    return version == FORMAT_VERSION


def format_of(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def make_private(path: Path) -> None:
    """Close a library and its side files to other accounts. Later side files take the library's mode."""
    for ending in ("", "-wal", "-shm"):
        close_to_others(Path(f"{path.resolve()}{ending}"))
    # Any other folder that was there may be one that people share.
    if path.parent.name == OWN_FOLDER:
        close_to_others(path.parent)


def copy(path: Path, target: Path) -> None:
    """Copy the library as it was last committed."""
    with connect(path) as source, closing(_open(target)) as copied:
        source.backup(copied)


def vacuum(db: Connection) -> None:
    """Overwriting deleted rows is not enough: SQLite leaves stale copies behind when it moves rows about."""
    db.execute("PRAGMA temp_store = FILE")
    db.execute("VACUUM")


def is_read_only(path: Path) -> bool:
    path = path.resolve()
    return path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))


@contextmanager
def stand_in(path: Path) -> Iterator[Path]:
    """A private copy to change. From then on this program reads it, and only reads it, in place of `path`."""
    folder = TemporaryDirectory(prefix="evitier-")
    copy(path, copied := Path(folder.name, path.name))
    yield copied
    _stand_ins[path] = folder


@contextmanager
def connect(path: Path) -> Iterator[Connection]:
    """A connection for one call, so that threads share none and an idle library is a single file."""
    if not path.exists():
        raise InputError(path, "the library is no longer here", "Move the file back, or start again")
    with _explained(path), closing(_open(path)) as db:
        for setting in (
            "foreign_keys = ON",
            "synchronous = NORMAL",
            "cache_size = -32000",
            "temp_store = MEMORY",
            # A patient's name or notes, once changed or deleted, must not linger in the file's free space.
            "secure_delete = ON",
        ):
            db.execute(f"PRAGMA {setting}")
        yield db


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """A connection that sees the library as it was at one moment."""
    with connect(path) as db:
        db.execute("BEGIN")
        yield db


@contextmanager
def writing(db: Connection) -> Iterator[None]:
    _wait_for_turn(db)
    with db:
        yield


def _wait_for_turn(db: Connection) -> None:
    """SQLite's own waiting is deaf to Ctrl+C, so it is asked to wait only a moment at a time."""
    (patience,) = db.execute("PRAGMA busy_timeout").fetchone()
    deadline = time.monotonic() + patience / 1000
    db.execute(f"PRAGMA busy_timeout = {_MOMENT_MILLISECONDS}")
    try:
        while not db.in_transaction:
            try:
                db.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience}")


def _open(path: Path) -> Connection:
    mode, copied, is_fixed = "mode=rwc", _stand_ins.get(path), is_read_only(path)
    path = Path(copied.name, path.name) if copied and is_fixed else path.resolve()
    if is_fixed:
        # Even a reader makes files for the write-ahead log, unless told that nobody is writing.
        mode = "mode=ro" if Path(f"{path}-wal").exists() else "mode=ro&immutable=1"
    return sqlite3.connect(address(path, mode), timeout=_WAIT_SECONDS, isolation_level=None, uri=True)


def address(path: Path, options: str) -> str:
    return f"file:{quote(os.fsencode(path), safe='')}?{options}"


def _is_blank(db: Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise InputError(path, *_FOREIGN) from error
        if code == sqlite3.SQLITE_BUSY:
            raise InputError(path, "another program is writing here", "Try again when it is done") from error
        if code == sqlite3.SQLITE_CORRUPT:
            raise InputError(path, "the library is damaged", "Go back to a copy of it") from error
        if code == sqlite3.SQLITE_READONLY:
            remedy = "Allow writing to the file and its folder, or work on a copy"
            raise InputError(path, "this library is read-only", remedy) from error
        if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise InputError(path, str(error), "Check the folder's permissions and free space") from error
        raise
