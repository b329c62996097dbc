"""The sources' snapshots in the library's tables."""

import hashlib
from collections.abc import Iterable
from sqlite3 import Connection

import msgspec

from evitier.evidence.claim import Claim
from evitier.evidence.hotspot import Hotspot
from evitier.evidence.profile import read_profile
from evitier.knowledge.civic.table import KEY
from evitier.knowledge.source import RowProblem, Snapshot

CIVIC = KEY
OUTDATED = (
    "An earlier evitier stored this snapshot of CIViC without its evidence items. "
    "Load it again with `evitier knowledge update`."
)
_IN_LIST = "IN (SELECT value FROM json_each(?))"
_decode_claim, _decode_hotspot = msgspec.json.Decoder(Claim).decode, msgspec.json.Decoder(Hotspot).decode


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def digest(snapshot: Snapshot) -> str:
    return hashlib.sha256(
        msgspec.json.encode([snapshot.claims, snapshot.hotspots, snapshot.retracted])
    ).hexdigest()


def write(db: Connection, key: str, snapshot: Snapshot) -> None:
    delete(db, key)
    count = len(snapshot.claims) + len(snapshot.hotspots)
    about = key, snapshot.date, digest(snapshot), count, _json(snapshot.problems), _json(snapshot.retracted)
    db.execute("INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?)", about)
    for claim in snapshot.claims:
        row = key, claim.pmid if key == CIVIC else None, _json(claim)
        id = db.execute("INSERT INTO claims (source, pmid, claim) VALUES (?, ?, ?)", row).lastrowid
        if claim.level:
            db.executemany("INSERT INTO claim_genes VALUES (?, ?)", ((gene, id) for gene in _genes(claim)))
    db.executemany(
        "INSERT INTO hotspots VALUES (?, ?, ?)", ((key, each.gene, _json(each)) for each in snapshot.hotspots)
    )


def delete(db: Connection, key: str) -> None:
    db.execute("DELETE FROM claim_genes WHERE claim IN (SELECT id FROM claims WHERE source = ?)", [key])
    for table in ("claims", "hotspots", "sources"):
        db.execute(f"DELETE FROM {table} WHERE source = ?", [key])


def read(db: Connection, key: str) -> Snapshot | None:
    about = db.execute("SELECT date, retracted FROM sources WHERE source = ?", [key]).fetchone()
    if not about:
        return None
    hotspots = db.execute("SELECT hotspot FROM hotspots WHERE source = ? ORDER BY rowid", [key])
    return Snapshot(
        _claims(db, "source = ?", key),
        [_decode_hotspot(each) for (each,) in hotspots],
        problems(db, key),
        msgspec.json.decode(about[1]),
        about[0],
    )


def problems(db: Connection, key: str) -> list[RowProblem]:
    row = db.execute("SELECT problems FROM sources WHERE source = ?", [key]).fetchone()
    return msgspec.json.decode(row[0], type=list[RowProblem]) if row else []


def claims_on(db: Connection, genes: Iterable[str]) -> list[Claim]:
    return _claims(db, f"id IN (SELECT claim FROM claim_genes WHERE gene {_IN_LIST})", _json([*genes]))


def hotspots(db: Connection, genes: Iterable[str]) -> list[Hotspot]:
    rows = db.execute(f"SELECT hotspot FROM hotspots WHERE gene {_IN_LIST} ORDER BY rowid", [_json([*genes])])
    return [_decode_hotspot(each) for (each,) in rows]


def civic_items(db: Connection, pmid: str | None) -> list[Claim]:
    return _claims(db, "pmid = ?", pmid)


def civic_date(db: Connection) -> str | None:
    row = db.execute("SELECT date FROM sources WHERE source = ?", [CIVIC]).fetchone()
    return row[0] if row else None


def has_civic_items(db: Connection) -> bool:
    """A snapshot from format 1 has a date and marks papers, but kept no items."""
    return bool(db.execute("SELECT 1 FROM sources WHERE source = ? AND claims", [CIVIC]).fetchone())


def _claims(db: Connection, condition: str, value: str | None) -> list[Claim]:
    rows = db.execute(f"SELECT claim FROM claims WHERE {condition} ORDER BY id", [value])
    return [_decode_claim(each) for (each,) in rows]


def _genes(claim: Claim) -> set[str]:
    """A name that the grammar lacks still begins with its gene, under which a report can list it."""
    profile = read_profile(claim.profile)
    unread = (leaf.text.partition(" ")[0] for leaf in profile.leaves() if not leaf.variant)
    return profile.genes.union(gene for feature in unread for gene in feature.split("::") if gene)
