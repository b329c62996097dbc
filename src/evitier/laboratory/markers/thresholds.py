"""A marker's measured values, set against the thresholds of `data/markers.toml`."""

import re
from typing import NamedTuple

from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import Token

_LABELS = {
    "tps": "TPS",
    "cps": "CPS",
    "ic": "IC",
    "tap": "TAP",
    "allred": "Allred",
    "gis": "GIS",
    "loh": "LOH",
}
_UNIT = re.compile(r" ?(?:m|mut\w*)? ?(?:/|per).*", re.IGNORECASE)
_UPPER_END = re.compile(r"- ?(\d+) ?%")


class MarkerValue(NamedTuple):
    is_reached: bool | None
    """Whether any value reaches its threshold; None if none tells."""
    value: str
    cutoff: str


def measured_by(statement: Statement, thresholds: dict[str, float], unit: str = "") -> MarkerValue:
    """The first value under each label counts, as a later one is often a range of reference."""
    measures: dict[str, Token] = {}
    for each in statement.of("measure"):
        is_percent = "%" in each.text or (each.number == 0 and "%" in thresholds)
        label = each.value or "%" * is_percent
        if label in thresholds or label in (*_LABELS, "h-score"):
            measures.setdefault(label, each)
    values, cutoffs, reached = [], [], []
    for label, each in measures.items():
        percent = "%" * ("%" in each.text + label)
        name, number = _LABELS.get(label, label.strip("%")), _UNIT.sub("", each.text).strip(" %")
        values.append(f"{name} {number}{percent} {unit}".strip())
        if label in thresholds:
            cutoffs.append(f"{name} {thresholds[label]}{percent} {unit}".strip() + " or more")
            reached.append(_reaches(each, thresholds[label]))
    cutoff = f"{', or '.join(cutoffs)} is {'high' if unit else 'positive'}" if cutoffs else ""
    return MarkerValue(
        True if any(reached) else False if False in reached else None, ", ".join(values), cutoff
    )


def _reaches(measure: Token, threshold: float) -> bool | None:
    """None for a range that lies on both sides, as `<50%` does of 1%."""
    text, number = measure.text.strip().lower(), measure.number or 0
    if text.startswith(("<", "≤", "less")):
        return False if number <= threshold else None
    is_open = text.startswith((">", "≥", "more", "greater"))
    upper = float(found[1]) if (found := _UPPER_END.search(text)) else number
    return True if number >= threshold else None if is_open or upper >= threshold else False
