"""The analyst's own judgement of an alteration's oncogenicity."""

from dataclasses import replace
from typing import Any, get_args

from evitier.cases.case import Case
from evitier.errors import UsageError
from evitier.evidence.alteration import Oncogenicity
from evitier.laboratory import read_text
from evitier.laboratory.oncogenicity import judge
from evitier.text.display import printable

_LONGEST_REASON = 500


def overruled(case: Case, alteration: str, oncogenicity: str | None, reason: str) -> Case:
    name = _judged_name(case, alteration)
    others: dict[str, Any] = {other: said for other, said in case.overruled.items() if other != name}
    if oncogenicity is None:
        return replace(case, overruled=others)
    if (oncogenicity := oncogenicity.strip().lower().replace("-", " ")) not in get_args(Oncogenicity):
        raise UsageError(f"The oncogenicity is one of: {', '.join(get_args(Oncogenicity))}.")
    others[name] = oncogenicity, checked_reason(reason)
    return replace(case, overruled=others)


def checked_reason(typed: str, *, is_needed: bool = True) -> str:
    reason = " ".join(printable(typed).split())
    if (is_needed and not reason) or len(reason) > _LONGEST_REASON:
        raise UsageError(f"Give a reason of up to {_LONGEST_REASON} characters. The report prints it.")
    return reason


def _judged_name(case: Case, typed: str) -> str:
    """The name of one of the case's alterations, from any spelling of it."""
    names = {each.name.casefold(): each.name for each in judge(case.alterations) if each.oncogenicity}
    for spelling in (typed.strip(), *(each.name for each in read_text([typed]).alterations)):
        if spelling.casefold() in names:
            return names[spelling.casefold()]
    raise UsageError(
        f"The case has no alteration {typed!r} to judge. A marker or a negative result has none."
    )
