"""The signed versions of cases. Each is kept as it was rendered, so that no later release can alter it."""

import zlib
from collections.abc import Mapping
from sqlite3 import Connection

from evitier.evidence.decisions import SignedVersion

_VERSION = "number, signed_by, signed_at"


class Versions:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def of(self, case: int) -> list[SignedVersion]:
        """The oldest first."""
        rows = self._db.execute(f"SELECT {_VERSION} FROM case_versions WHERE case_id = ? ORDER BY 1", [case])
        return [SignedVersion(*row) for row in rows]

    def latest(self) -> dict[int, tuple[SignedVersion, bool]]:
        """Each signed case's last version, and whether the case was edited since."""
        rows = self._db.execute(
            """SELECT case_id, max(number), signed_by, signed_at, cases.digest != case_versions.digest
            FROM case_versions JOIN cases ON id = case_id GROUP BY case_id"""
        )
        return {case: (SignedVersion(*version), bool(edited)) for case, *version, edited in rows}

    def snapshot(self, case: int, number: int) -> tuple[bytes, bool]:
        """What a version is compared by, and whether the case was edited since."""
        snapshot, is_edited = self._db.execute(
            """SELECT snapshot, cases.digest != case_versions.digest
            FROM case_versions JOIN cases ON id = case_id WHERE (case_id, number) = (?, ?)""",
            (case, number),
        ).fetchone()
        return zlib.decompress(snapshot), bool(is_edited)

    def file(self, case: int, number: int, format: str) -> bytes:
        select = "SELECT content FROM case_version_files WHERE (case_id, number, format) = (?, ?, ?)"
        return zlib.decompress(self._db.execute(select, (case, number, format)).fetchone()[0])

    def add(self, case: int, version: SignedVersion, snapshot: bytes, files: Mapping[str, bytes]) -> None:
        self._db.execute(
            "INSERT INTO case_versions SELECT id, ?, ?, ?, digest, ? FROM cases WHERE id = ?",
            (version.number, version.by, version.at, zlib.compress(snapshot), case),
        )
        self._db.executemany(
            "INSERT INTO case_version_files VALUES (?, ?, ?, ?)",
            ((case, version.number, format, zlib.compress(content)) for format, content in files.items()),
        )
