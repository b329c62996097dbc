"""The evidence items of a library's snapshot of CIViC."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import orjson

from evitier.formats.civic_evidence import EvidenceItem
from evitier.library.storage import database

SnapshotState = Literal["none", "outdated", "whole"]
OUTDATED = (
    "An earlier evitier stored this snapshot of CIViC without its evidence items. "
    "Load it again with `evitier library civic`."
)


class CivicItems:
    """Accepted and submitted items, in CIViC's order. None cites a source that CIViC marks as retracted."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def state(self) -> SnapshotState:
        """`outdated` is a snapshot from format 1, which kept no items; see `OUTDATED`."""
        with database.reading(self._path) as db:
            if db.execute("SELECT 1 FROM civic_items").fetchone():
                return "whole"
            return "outdated" if db.execute("SELECT 1 FROM civic_snapshot").fetchone() else "none"

    @property
    def retracted(self) -> set[str]:
        """The PMIDs whose items were left out as retracted. CIViC's API tells them; its table does not."""
        with database.reading(self._path) as db:
            row = db.execute("SELECT retracted FROM civic_snapshot").fetchone()
        return set(orjson.loads(row[0])) if row else set()

    def of_papers(self, pmids: Iterable[str]) -> list[EvidenceItem]:
        """The items that cite any of these PMIDs."""
        return self._select("pmid IN (SELECT value FROM json_each(?))", pmids)

    def of_genes(self, genes: Iterable[str]) -> list[EvidenceItem]:
        """The items whose profile names any of these HGNC symbols, gene families, `MSI` or `TMB`."""
        named = "SELECT item FROM civic_genes WHERE gene IN (SELECT value FROM json_each(?))"
        return self._select(f"id IN ({named})", genes)

    def _select(self, condition: str, values: Iterable[str]) -> list[EvidenceItem]:
        with database.reading(self._path) as db:
            select = f"SELECT item FROM civic_items WHERE {condition} ORDER BY id"
            return [decode_item(item) for (item,) in db.execute(select, [orjson.dumps([*values]).decode()])]


def decode_item(stored: str) -> EvidenceItem:
    item = orjson.loads(stored)
    return EvidenceItem(**item | {"therapies": tuple(item["therapies"])})
