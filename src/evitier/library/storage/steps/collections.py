"""Format 2 knew a case's collection only by its name."""

from evitier.library.storage.writer import Writer

READS = "cases"


def upgrade(writer: Writer) -> None:
    writer.db.execute(
        """INSERT INTO tags (kind, name, case_id)
        SELECT 'collection', 'Case #' || id, id FROM cases WHERE true
        ON CONFLICT (kind, name) DO UPDATE SET case_id = excluded.case_id"""
    )
