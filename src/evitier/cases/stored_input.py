"""What a library keeps of a case's input beside its text: files' results, the confirmed reading, overrulings."""

from sqlite3 import Connection
from typing import Any, get_args

import msgspec

from evitier.cases.case import Case
from evitier.cases.reading import CaseReading
from evitier.errors import UsageError
from evitier.evidence.alteration import Oncogenicity
from evitier.laboratory import LaboratoryReport, read_text
from evitier.laboratory.oncogenicity import judge
from evitier.text.display import printable

_LONGEST_REASON = 500


def load(db: Connection, id: int) -> dict[str, Any]:
    """The fields of `Case` that these tables hold."""
    select = "SELECT alteration, oncogenicity, reason FROM case_overrulings WHERE case_id = ?"
    fields: dict[str, Any] = {
        "overruled": {name: (said, why) for name, said, why in db.execute(select, [id])}
    }
    if row := db.execute("SELECT files, reading FROM case_readings WHERE case_id = ?", [id]).fetchone():
        fields["files"] = msgspec.json.decode(row[0], type=list[LaboratoryReport])
        fields["confirmed"] = msgspec.json.decode(row[1], type=CaseReading)
    return fields


def confirm(db: Connection, id: int, case: Case) -> None:
    """Keep the case's reading as it now is. An overruling goes with its alteration."""
    files, reading = (msgspec.json.encode(each).decode() for each in (case.files, case.reading))
    db.execute("INSERT OR REPLACE INTO case_readings VALUES (?, ?, ?)", (id, files, reading))
    gone = case.overruled.keys() - {each.name for each in case.understood_variants}
    db.executemany(
        "DELETE FROM case_overrulings WHERE case_id = ? AND alteration = ?", [(id, name) for name in gone]
    )


def overrule(db: Connection, case: Case, alteration: str, oncogenicity: str | None, reason: str) -> None:
    name, reason = _judged_name(case, alteration), " ".join(printable(reason).split())
    if oncogenicity is None:
        db.execute("DELETE FROM case_overrulings WHERE case_id = ? AND alteration = ?", (case.id, name))
        return
    if (oncogenicity := oncogenicity.strip().lower().replace("-", " ")) not in get_args(Oncogenicity):
        raise UsageError(f"The oncogenicity is one of: {', '.join(get_args(Oncogenicity))}.")
    if not reason or len(reason) > _LONGEST_REASON:
        raise UsageError(f"Give a reason of up to {_LONGEST_REASON} characters. The report prints it.")
    db.execute(
        "INSERT OR REPLACE INTO case_overrulings VALUES (?, ?, ?, ?)", (case.id, name, oncogenicity, reason)
    )


def _judged_name(case: Case, typed: str) -> str:
    """The name of one of the case's alterations, from any spelling of it."""
    names = {each.name.casefold(): each.name for each in judge(case.alterations) if each.oncogenicity}
    for spelling in (typed.strip(), *(each.name for each in read_text([typed]).alterations)):
        if spelling.casefold() in names:
            return names[spelling.casefold()]
    raise UsageError(
        f"The case has no alteration {typed!r} to judge. A marker or a negative result has none."
    )
