"""Comments and drops follow their rows: format 2 keyed FOLFOX by that name, and now it is by its drugs."""

import re

from evitier.evidence.regimen import regimen_of
from evitier.library.readers.notes import reconciled
from evitier.library.storage.writer import Writer

READS = "case_remarks"


def upgrade(writer: Writer) -> None:
    db, remarks = writer.db, dict[tuple[int, str], tuple[bool, str]]()
    for case, key, dropped, comment in db.execute("SELECT * FROM old.case_remarks").fetchall():
        if (drugs := key.removeprefix("therapy:")) != key:
            key = regimen_of(tuple(re.split("[+>]", drugs)), ">" in drugs).key
        # Where two rows have become one, both comments stay, and it is hidden only if both were.
        was_dropped, earlier = remarks.get((case, key), (True, ""))
        remarks[case, key] = was_dropped and dropped, reconciled(earlier, "", comment)
    db.execute("DELETE FROM case_remarks")
    insert = "INSERT INTO case_remarks (case_id, subject, dropped, comment) VALUES (?, ?, ?, ?)"
    db.executemany(insert, (subject + remark for subject, remark in remarks.items()))
