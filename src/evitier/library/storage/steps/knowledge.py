"""The snapshot of CIViC, under today's names."""

import orjson

from evitier.library import civic_claims
from evitier.library.civic import genes_of
from evitier.library.civic_items import decode_item
from evitier.library.search.query import NAME_KINDS
from evitier.library.storage.records import to_json
from evitier.library.storage.writer import Writer

READS = "civic_papers"


def upgrade(writer: Writer) -> None:
    db = writer.db
    # Format 1 kept CIViC's names among the tags.
    table = "tags" if db.execute("PRAGMA old.user_version").fetchone() == (1,) else "names"
    names = {id: named for id, *named in db.execute(f"SELECT id, kind, name FROM old.{table}")}
    for pmid, tags in db.execute("SELECT pmid, tags FROM old.civic_papers").fetchall():
        ids = to_json(sorted({writer.names.curated_id(*names[id]) for id in orjson.loads(tags)}))
        db.execute("UPDATE civic_papers SET tags = ? WHERE pmid = ?", (ids, pmid))
    db.execute(f"DELETE FROM tagged WHERE tag IN (SELECT id FROM tags WHERE kind IN {NAME_KINDS})")
    db.execute(f"DELETE FROM tags WHERE kind IN {NAME_KINDS}")

    items = {id: decode_item(item) for id, item in db.execute("SELECT id, item FROM civic_items")}
    genes = ((gene, id) for id, item in items.items() for gene in genes_of(item))
    db.execute("DELETE FROM civic_genes")
    db.executemany("INSERT INTO civic_genes VALUES (?, ?)", genes)
    civic_claims.index(db, items.values())
