"""The snapshot of CIViC, under today's names."""

from typing import Any

import orjson

from evitier.knowledge.civic.source import snapshot_of
from evitier.knowledge.source import Snapshot
from evitier.library.knowledge import coverage, snapshots
from evitier.library.search.query import NAME_KINDS
from evitier.library.storage.records import to_json
from evitier.library.storage.writer import Writer

READS = "civic_papers"
_COLUMNS = {name: f"evidence_{name}" for name in ("level", "type", "statement", "direction", "status", "id")}
_COLUMNS |= {name: name for name in ("disease", "doid", "significance", "rating", "citation")}
_COLUMNS |= {"profile": "molecular_profile", "interaction": "therapy_interaction_type"}
_COLUMNS |= {"origin": "variant_origin", "flagged": "is_flagged"}


def upgrade(writer: Writer) -> None:
    db = writer.db
    # Format 1 kept CIViC's names among the tags, and none of its items.
    is_first = db.execute("PRAGMA old.user_version").fetchone() == (1,)
    table = "tags" if is_first else "names"
    names = {id: named for id, *named in db.execute(f"SELECT id, kind, name FROM old.{table}")}
    for pmid, tags in db.execute("SELECT pmid, tags FROM old.civic_papers").fetchall():
        ids = to_json(sorted({writer.names.curated_id(*names[id]) for id in orjson.loads(tags)}))
        db.execute("UPDATE civic_papers SET tags = ? WHERE pmid = ?", (ids, pmid))
    db.execute(f"DELETE FROM tagged WHERE tag IN (SELECT id FROM tags WHERE kind IN {NAME_KINDS})")
    db.execute(f"DELETE FROM tags WHERE kind IN {NAME_KINDS}")

    for day, _, *retracted in db.execute("SELECT * FROM old.civic_snapshot").fetchall():
        snapshot = Snapshot()
        if not is_first:
            items = (
                orjson.loads(item) for (item,) in db.execute("SELECT item FROM old.civic_items ORDER BY id")
            )
            snapshot = snapshot_of((f"EID{item['id']}", _row(item)) for item in items)
            snapshot.retracted = orjson.loads(retracted[0])
        snapshot.date = day
        snapshots.write(db, snapshots.CIVIC, snapshot)
        coverage.index(db, snapshot.claims)


def _row(item: dict[str, Any]) -> dict[str, str]:
    """An item of format 2, in the columns of CIViC's table."""
    kind, _, cited = ("PubMed", "", item["pmid"]) if item["pmid"] else item["source"].partition(":")
    return {column: str(item[key] or "") for key, column in _COLUMNS.items()} | {
        "source_type": kind,
        "citation_id": cited,
        "therapies": ",".join(item["therapies"]),
    }
