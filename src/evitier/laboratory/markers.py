"""Stains and signatures: their values, and the names that `data/markers.toml` gives them."""

import re
from dataclasses import replace
from typing import Any

from evitier.evidence.alteration import Alteration, ResultStatus
from evitier.laboratory import vocabulary
from evitier.laboratory.copy_number import LABELS
from evitier.laboratory.reading import Reading, asking, named, verdict_of
from evitier.laboratory.statements import Statement
from evitier.laboratory.tokens import Token

_STAINED = frozenset(["expression", "overexpression"])
_OF_A_STAIN = _STAINED | {"loss", "variant"}
_LABELS = {
    "tps": "TPS",
    "cps": "CPS",
    "ic": "IC",
    "tap": "TAP",
    "allred": "Allred",
    "gis": "GIS",
    "loh": "LOH",
}
_RAISED = {"high": True, "deficient": True, "low": False, "stable": False, "intact": False}
_UPPER_END = re.compile(r"- ?(\d+) ?%")


def is_stain(statement: Statement, gene: str) -> bool:
    """Whether a statement on a gene speaks of its protein."""
    kinds = set(statement.values("kind"))
    if (
        statement.of("protein", "dna", "exon", "codon")
        or statement.measures(*LABELS)
        or not kinds <= _OF_A_STAIN
    ):
        return False
    stain = vocabulary.table("markers")["stains"].get(gene)
    is_said = kinds & _STAINED or statement.of("score") or "ihc" in statement.values("method")
    is_kept_or_lost = {"intact", "deficient"} & {*statement.values("degree")} or (
        gene in vocabulary.table("markers")["mismatch_repair"]["proteins"] and "loss" in kinds
    )
    # `ESR1: not detected` is a panel's result, and `ER: negative` a stain's.
    is_symbol = statement.subject is not None and statement.subject.text == gene == "ESR1"
    is_usual = stain is not None and not stain.get("needs_method") and not kinds and not is_symbol
    return bool(is_said or is_kept_or_lost or (is_usual and "sequencing" not in statement.values("method")))


def read_stain(statement: Statement, gene: str) -> Reading:
    stain = vocabulary.table("markers")["stains"].get(gene, {})
    verdict, degrees, kinds = verdict_of(statement), statement.values("degree"), statement.values("kind")
    is_repair_protein = gene in vocabulary.table("markers")["mismatch_repair"]["proteins"]
    if is_repair_protein or "loss" in kinds or {"intact", "deficient"} & {*degrees}:
        return _kept_or_lost(statement, gene, is_repair_protein)
    variant = named(
        stain.get("name") or f"{gene} {'Overexpression' if 'overexpression' in kinds else 'Expression'}"
    )
    measured, value, cutoff = _by_thresholds(statement, stain.get("thresholds", {"%": 1}))
    if scores := statement.of("score"):
        value = ", ".join(filter(None, [f"IHC {scores[0].text.strip()}", value]))
        measured = int(scores[0].value) >= stain.get("intensity", 1) and measured is not False
        if "intensity" in stain:
            cutoff = f"{stain['intensity']}+ in {stain['thresholds']['%']}% of cells or more is positive"
            measured = measured if not measured or statement.measures("") or scores[0].value == "3" else None
    result = Alteration(variant=variant, value=value, cutoff=cutoff)
    if verdict in ("not assessed", "equivocal", "filtered"):
        return Reading([replace(result, status="not assessed")])
    said = {"present": True, "absent": False}.get(verdict, True if "high" in degrees else None)
    if (
        said is None
        and measured is None
        and (kinds or "low" in degrees)
        and not statement.of("measure", "score")
    ):
        if "low" in degrees and "thresholds" not in stain:
            return Reading([Alteration(variant=named(f"{gene} Underexpression"))])
        said = None if "low" in degrees else True
    name = statement.subject.text if statement.subject and statement.subject.text else gene
    choices = [f"{name} IHC positive", f"{name} IHC negative"]
    # A laboratory may call a low score negative by the threshold for one cancer, but never a nil score positive.
    if verdict in ("conflicting", "wild type") or (said and measured is False):
        return asking(f"The word and the value disagree. Which holds for {name}?", choices)
    if said is None and measured is None:
        return asking(f"Is {name} positive?", choices)
    if said is False and measured:
        result = replace(result, cutoff="", flags=("Negative by the laboratory's own threshold.",))
    if "high" in degrees and "thresholds" not in stain and "name" not in stain:
        result = replace(result, variant=named(f"{gene} Overexpression"))
    return Reading([replace(result, status=_status(measured if said is None else said))])


def read_signature(statement: Statement, marker: str) -> Reading:
    signature = vocabulary.table("markers")["signatures"][marker]
    raised, ordinary = signature["names"]
    verdict, degrees = verdict_of(statement), statement.values("degree")
    measured, value, cutoff = _by_thresholds(
        statement, signature.get("thresholds", {}), signature.get("unit", "")
    )
    result = Alteration(variant=named(raised), value=value, cutoff=cutoff)
    if verdict in ("not assessed", "equivocal", "filtered"):
        return Reading([replace(result, status="not assessed", cutoff="")])
    said = {_RAISED[degree] for degree in degrees if degree in _RAISED}
    said |= {True} if "loss" in statement.values("kind") else set()
    if verdict == "absent" and said == {True}:
        # `MSI-High: not detected` does not say that the tumour is stable; `MMR: no loss` does.
        return Reading(
            [
                replace(result, variant=named(ordinary))
                if marker == "MMR"
                else replace(result, status="absent")
            ]
        )
    if "intermediate" in degrees and not said:
        flags = ("The laboratory calls it intermediate.",)
        return Reading([replace(result, status=_status(bool(measured)), flags=flags)])
    is_worded = marker != "MMR" or {"normal"} & {each.text.lower() for each in statement.of("result")}
    if not said and verdict in ("present", "absent") and is_worded:
        said = {verdict == "present"}
    elif not said and measured is None and marker in ("MSI", "HRD") and _is_spelt_out(statement):
        said = {True}
    elif said == {False} and verdict == "absent" and statement.of("negation") and not statement.of("kind"):
        said = set()
    if len(said) > 1 or verdict in ("conflicting", "wild type") or (not said and measured is None):
        return asking(f"What does the laboratory call this {marker} result?", [raised, ordinary])
    is_raised = said.pop() if said else measured
    if measured is not None and measured != is_raised:
        result = replace(result, cutoff="", flags=(f"By the laboratory's own threshold; usually {cutoff}.",))
    name = raised if is_raised else "MSI Low" if marker == "MSI" and degrees == ["low"] else ordinary
    return Reading(
        [replace(result, variant=named(name), value=value or "mismatch repair" * (marker == "MMR"))]
    )


def _is_spelt_out(statement: Statement) -> bool:
    """`Microsatellite instability` alone is a finding, where `MSI` alone may be a label without its result."""
    words = statement.subject.text.lower() if statement.subject else ""
    return words.endswith(("instability", "deficiency")) and not statement.tokens


def _kept_or_lost(statement: Statement, gene: str, is_repair_protein: bool) -> Reading:
    verdict, degrees = verdict_of(statement), statement.values("degree")
    result = Alteration(variant=named(f"{gene} Loss of Expression"))
    if verdict in ("not assessed", "equivocal", "filtered"):
        return Reading([replace(result, status="not assessed")])
    is_lost: bool | None = {"present": False, "absent": True}.get(verdict)
    if "loss" in statement.values("kind") or "deficient" in degrees:
        is_lost = None if "intact" in degrees and verdict != "absent" else verdict != "absent"
    elif "intact" in degrees or any(each.text.lower() == "normal" for each in statement.of("result")):
        is_lost = bool(statement.of("negation"))
    elif not verdict and statement.of("kind"):
        is_lost = False
    if is_lost is None:
        return asking(f"Is {gene} expressed?", [f"{gene} expression retained", f"{gene} loss of expression"])
    is_stained = "ihc" in statement.values("method") or "expression" in statement.values("kind") or degrees
    is_stained = is_stained or any(each.text.lower() == "lost" for each in statement.of("kind"))
    if is_lost and is_repair_protein and not is_stained:
        choices = [f"{gene} loss of expression", f"{gene} deletion"]
        return asking(f"Is the protein {gene} lost, or the gene?", choices)
    if is_lost and is_repair_protein:
        deficient = Alteration(
            variant=named("MSI High"), value=f"{gene} lost", cutoff="loss of one repair protein"
        )
        return Reading([result, deficient])
    return Reading([replace(result, status=_status(is_lost))])


def _by_thresholds(
    statement: Statement, thresholds: dict[str, Any], unit: str = ""
) -> tuple[bool | None, str, str]:
    """Whether any value reaches its threshold, the values, and the thresholds."""
    reached: dict[str, bool | None] = {}
    values, cutoffs = [], []
    for measure in statement.of("measure"):
        is_percent = "%" in measure.text + measure.value or (measure.number == 0 and "%" in thresholds)
        label = measure.value or "%" * is_percent
        if (
            label in reached
            or measure.number is None
            or label == "aside"
            or (not label and "" not in thresholds)
        ):
            continue
        number = re.sub(r" ?[a-z].*Mb| ?mut.*", "", measure.text.strip(), flags=re.IGNORECASE)
        number += "%" * (measure.value == "%" and "%" not in number)
        values.append(
            f"{_LABELS.get(label, label.strip('%'))} {number} {unit * (label in thresholds)}".strip()
        )
        if label in thresholds:
            reached[label] = _reaches(measure, thresholds[label])
            least = f"{thresholds[label]}{'%' * is_percent}"
            cutoffs.append(f"{_LABELS.get(label, '')} {least} {unit} or more".strip().replace("  ", " "))
    known = [each for each in reached.values() if each is not None]
    cutoff = f"{', or '.join(cutoffs)} is {'high' if unit else 'positive'}" if cutoffs else ""
    return any(known) if known else None, ", ".join(values), cutoff


def _reaches(measure: Token, threshold: float) -> bool | None:
    """None for a range that lies on both sides, as `<50%` does of 1%."""
    text, number = measure.text.strip().lower(), measure.number or 0
    if text.startswith(("<", "≤", "less")):
        return False if number <= threshold else None
    is_open = text.startswith((">", "≥", "more", "greater"))
    upper = float(found[1]) if (found := _UPPER_END.search(text)) else number
    return True if number >= threshold else None if is_open or upper >= threshold else False


def _status(is_present: bool | None) -> ResultStatus:
    return "present" if is_present else "absent"
