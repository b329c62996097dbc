"""Which cases deserve another look. The answer is stored, so that a list of cases runs no report.

A case is watched if it is signed or has dropped something. Its check holds until the case or the library's
evidence changes, and is renewed without a report if the evidence on its own genes is the same.
"""

import hashlib
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

import orjson

from evitier import __version__
from evitier.domain.appraisal import Mark

_OF_LIBRARY = (
    "SELECT source, digest FROM sources ORDER BY source",
    "SELECT count(*), max(paper), total(marks), total(models), total(rank), total(paper) FROM listing",
    "SELECT paper, reviews FROM finding_reviews ORDER BY paper",
)
_OF_RETRACTIONS = (
    "SELECT retracted FROM sources WHERE retracted != '[]' ORDER BY source",
    f"SELECT paper FROM listing WHERE marks & {Mark.RETRACTED:d} ORDER BY paper",
)
_OF_GENE = (
    "SELECT claims.claim FROM claim_genes JOIN claims ON id = claim_genes.claim WHERE gene = ? ORDER BY 1",
    "SELECT hotspot FROM hotspots WHERE gene = ? ORDER BY 1",
    "SELECT CAST(claim AS TEXT), rank FROM findings JOIN listing USING (paper) WHERE gene = ? ORDER BY 1, 2",
)


class Check(NamedTuple):
    reasons: list[str]
    is_current: bool
    genes_stamp: str | None
    """None if the case has been edited since, or was never checked."""


class Checks:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self._stamps: dict[str | None, str] = {}

    def watched(self) -> dict[int, Check]:
        """The last check of each watched case, by its id, the newest first."""
        rows = self._db.execute(
            """SELECT id, coalesce(reasons, '[]'), library_stamp,
                iif(cases.digest = case_checks.digest, genes_stamp, NULL)
            FROM cases LEFT JOIN case_checks ON case_id = id
            WHERE id IN (SELECT case_id FROM case_versions
                UNION SELECT case_id FROM case_remarks WHERE dropped)
            ORDER BY id DESC"""
        ).fetchall()
        now = self.library_stamp() if rows else ""
        return {
            id: Check(orjson.loads(reasons), bool(genes) and stamp == now, genes)
            for id, reasons, stamp, genes in rows
        }

    def library_stamp(self) -> str:
        return self._digest(_OF_LIBRARY)

    def genes_stamp(self, genes: Iterable[str]) -> str:
        """It changes with a claim, hotspot or finding on one of these genes, and with any retraction."""
        parts = []
        for gene in (None, *sorted(genes)):
            if gene not in self._stamps:
                self._stamps[gene] = self._digest(_OF_GENE, gene) if gene else self._digest(_OF_RETRACTIONS)
            parts.append(self._stamps[gene])
        return hashlib.sha256("".join(parts).encode()).hexdigest()

    def save(self, case: int, stamps: tuple[str, str], reasons: list[str]) -> None:
        """The `stamps` are the library's and the genes', from no later than the reasons' report."""
        self._db.execute(
            "INSERT OR REPLACE INTO case_checks SELECT id, digest, ?, ?, ? FROM cases WHERE id = ?",
            (*stamps, orjson.dumps(reasons).decode(), case),
        )

    def _digest(self, queries: Iterable[str], *values: str) -> str:
        rows = [self._db.execute(query, values).fetchall() for query in queries]
        return hashlib.sha256(orjson.dumps([__version__, rows])).hexdigest()
