"""The hidden drafts that outputs are written to, and what it means when writing fails."""

import errno
import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from evitier.errors import InputError

# A lock that is taken, and a file system without locks.
_NO_LOCK = (OSError, NotImplementedError)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# With its additions a draft's name must fit in 255 bytes, at up to four a character.
_LONGEST_NAME = 59
_drafts: set[Path] = set()


@contextmanager
def draft_of(target: Path, *, is_folder: bool) -> Iterator[Path]:
    """Yield a new file or folder beside `target`, and remove it afterwards if it is still there.

    Drafts of `target` that no living process is writing are removed first.

    Args:
        target: What the draft is to become.
        is_folder: Whether to make a folder.
    """
    name = target.name[:_LONGEST_NAME]
    for leftover in target.parent.glob(f".{glob.escape(name)}.{'[0-9a-f]' * 8}.*"):
        if leftover.suffix not in (".partial", ".lock"):
            continue
        with suppress(*_NO_LOCK):
            with _lock(leftover):
                pass
            _remove(leftover.with_suffix(".partial"))
    draft = target.with_name(f".{name}.{os.urandom(4).hex()}.partial")
    _drafts.add(draft)
    try:
        with ExitStack() as held:
            with writing(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                with suppress(*_NO_LOCK):
                    held.enter_context(_lock(draft))
                draft.mkdir() if is_folder else draft.touch()
            yield draft
    finally:
        _remove(draft)
        _drafts.discard(draft)


def discard_drafts() -> None:
    """Remove what this process is writing, before it quits without unwinding."""
    for draft in list(_drafts):
        _remove(draft)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report the system's refusals in the block as an error about `path`."""
    try:
        yield
    except OSError as error:
        if lack_of_room(error):
            raise
        remedy = "Close any program that has it open, or choose another place"
        raise InputError(path, f"cannot write here ({error.strerror})", remedy) from error


@contextmanager
def naming_full_disk(name: Path | str) -> Iterator[None]:
    """Report a lack of room in the block as an error about the output `name`."""
    try:
        yield
    except Exception as error:
        # An inner block has named its own output, which is right unless that is a part of a draft.
        is_named = isinstance(error, InputError) and ".partial" not in error.file
        if is_named or not (reason := lack_of_room(error)):
            raise
        problem = f"there is no room to write this ({reason})"
        raise InputError(name, problem, "Free some space, or choose another place") from error


def lack_of_room(error: BaseException) -> str | None:
    """The system's words for a full disk, a spent quota or a size limit, if `error` is one."""
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return error.strerror
    # Writers of weights and workbooks raise errors of their own, with the system's words inside.
    return next((words for words in map(os.strerror, _NO_ROOM) if words in str(error)), None)


def _lock(draft: Path) -> AbstractContextManager[object]:
    """The lock that shows a draft to be in use. It ends with the process that holds it."""
    from filelock import FileLock

    return FileLock(draft.with_suffix(".lock"), timeout=0)


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    for path in (draft, draft.with_suffix(".lock")):
        with suppress(OSError):
            path.unlink()
