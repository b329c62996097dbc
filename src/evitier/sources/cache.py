"""Answers kept on disk, so that a request is not made twice."""

import hashlib
import logging
import os
import time
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import orjson
from cachelib import BaseCache, FileSystemCache, NullCache
from cachelib.serializers import FileSystemSerializer
from platformdirs import user_cache_path

_log = logging.getLogger(__name__)
# cachelib logs a traceback for a damaged entry or a full disk, and neither stops a run.
logging.getLogger().addFilter(lambda record: Path(record.pathname).parent.name != "cachelib")


class _Bytes(FileSystemSerializer):
    """In place of pickle, which would run whatever a file holds."""

    def dump(self, value: Any, f: IO[bytes], protocol: int = 0) -> None:
        f.write(value)

    def load(self, f: IO[bytes]) -> bytes:
        return f.read()


class _Folder(FileSystemCache):
    serializer = _Bytes()

    def __init__(self, path: Path, seconds: int) -> None:
        super().__init__(str(path), threshold=0, default_timeout=seconds)
        if seconds:
            self._remove_expired(time.time())


def cache_key(request: object) -> str:
    """The key of a request, which is any value that JSON can hold."""
    return hashlib.sha256(orjson.dumps(request, option=orjson.OPT_SORT_KEYS)).hexdigest()


class Cache:
    """Keeps answers for `seconds`, or for good. Safe across threads and processes."""

    def __init__(self, name: str, seconds: int = 0) -> None:
        root = os.environ.get("EVITIER_CACHE_DIR") or user_cache_path("evitier", appauthor=False)
        self._path, self._seconds = Path(root).expanduser() / name, seconds
        self._has_warned = False

    @cached_property
    def _store(self) -> BaseCache:
        try:
            return _Folder(self._path, self._seconds)
        except OSError:
            self._warn()
            return NullCache()

    def read(self, key: str) -> bytes | None:
        answer: bytes | None = self._store.get(key)
        return answer

    def write(self, key: str, answer: bytes) -> None:
        """Keep an answer. A cache that cannot be written costs a warning, never the answer."""
        if not self._store.set(key, answer):
            self._warn()

    def remove(self, key: str) -> None:
        self._store.delete(key)

    def _warn(self) -> None:
        if not self._has_warned:
            self._has_warned = True
            _log.warning(
                "cannot write to %s, so an interrupted run will start again. "
                "Set EVITIER_CACHE_DIR to another folder.",
                self._path,
            )
