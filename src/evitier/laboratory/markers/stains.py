"""Stains other than HER2's: receptors, PD-L1, the proteins of mismatch repair, and any gene's protein."""

from dataclasses import replace
from typing import Any

from evitier.evidence.alteration import Alteration
from evitier.laboratory.interpretation import UNCLEAR, Interpretation, asking, named, verdict_of
from evitier.laboratory.markers.thresholds import MarkerValue, measured_by
from evitier.laboratory.results import copy_number
from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.statement import Statement

_STAINED = frozenset(["expression", "overexpression"])


def is_stain(statement: Statement, gene: str) -> bool:
    """Whether a statement on a gene speaks of its protein."""
    kinds, methods = set(statement.values("kind")), statement.values("method")
    is_of_gene = statement.of("protein", "dna", "exon", "codon") or statement.measures(*copy_number.LABELS)
    if is_of_gene or not kinds <= {*_STAINED, "loss", "variant"}:
        return False
    if kinds & _STAINED or statement.of("score") or "ihc" in methods or _says_retained_or_lost(statement):
        return True
    words = {each.text.lower() for each in (statement.subject, *statement.tokens) if each}
    if _is_repair_protein(gene):
        return bool(words & {"lost", "absent"})
    # `ESR1: not detected` is a panel's result, and `ER: negative` a stain's.
    stain = vocabulary.table("markers")["stains"].get(gene)
    is_usually_stained = stain is not None and not stain.get("needs_method") and "esr1" not in words
    return (is_usually_stained or bool(words & {"p16", "p53"})) and not kinds and "sequencing" not in methods


def read_stain(statement: Statement, gene: str) -> Interpretation:
    verdict, degrees, kinds = verdict_of(statement), statement.values("degree"), statement.values("kind")
    if _is_repair_protein(gene) or "loss" in kinds or _says_retained_or_lost(statement):
        return _retained_or_lost(statement, gene)
    stain = vocabulary.table("markers")["stains"].get(gene, {})
    is_reached, value, cutoff = _measured(statement, stain)
    cutoff += f", but {stain['caveat']}" if cutoff and "caveat" in stain else ""
    label = "Overexpression" if "overexpression" in kinds else "Expression"
    if "thresholds" not in stain and degrees[:1] in (["high"], ["low"]):
        label = "Overexpression" if degrees[0] == "high" else "Underexpression"
    result = Alteration(variant=named(stain.get("name") or f"{gene} {label}"), value=value, cutoff=cutoff)
    if verdict in UNCLEAR:
        return Interpretation([replace(result, status="not assessed")])
    if verdict == "wild type" and not stain:
        return Interpretation(note="ordinary staining")
    is_said = {"present": True, "absent": False}.get(verdict)
    is_unmeasured = not statement.of("measure", "score") and (label != "Expression" or "low" not in degrees)
    if is_said is None and ("high" in degrees or (is_unmeasured and (kinds or degrees))):
        is_said = True
    name = statement.subject.text if statement.subject and statement.subject.text else gene
    choices = [f"{name} IHC positive", f"{name} IHC negative"]
    if verdict in ("conflicting", "wild type") or (is_said and is_reached is False):
        return asking(f"The word and the value disagree. Which holds for {name}?", choices)
    if is_said is None and is_reached is None:
        return asking(f"Is {name} positive?", choices)
    if is_said is False and is_reached:  # thresholds differ by cancer
        result = replace(result, cutoff="", flags=("negative by the laboratory's own threshold",))
    is_positive = is_reached if is_said is None else is_said
    return Interpretation([replace(result, status="present" if is_positive else "absent")])


def _measured(statement: Statement, stain: dict[str, Any]) -> MarkerValue:
    is_reached, value, cutoff = measured_by(statement, stain.get("thresholds", {"%": 1}))
    if not (scores := statement.of("score")):
        return MarkerValue(is_reached, value, cutoff)
    value = ", ".join(filter(None, [f"IHC {scores[0].text.strip()}", value]))
    if "intensity" in stain:
        cutoff = f"{stain['intensity']}+ in {stain['thresholds']['%']}% of cells or more is positive"
    if int(scores[0].value) < stain.get("intensity", 1):
        return MarkerValue(False, value, cutoff)
    # Without the share of cells, only the strongest score tells of a stain that has a threshold for both.
    is_enough = scores[0].value == "3" or ("intensity" not in stain and "name" not in stain)
    return MarkerValue(True if is_reached is None and is_enough else is_reached, value, cutoff)


def _retained_or_lost(statement: Statement, gene: str) -> Interpretation:
    verdict, degrees = verdict_of(statement), statement.values("degree")
    result = Alteration(variant=named(f"{gene} Loss of Expression"))
    if verdict in UNCLEAR:
        return Interpretation([replace(result, status="not assessed")])
    is_lost: bool | None = {"present": False, "absent": True}.get(verdict)
    if "loss" in statement.values("kind") or "deficient" in degrees:
        is_lost = None if "intact" in degrees and verdict != "absent" else verdict != "absent"
    elif "intact" in degrees or any(each.text.lower() == "normal" for each in statement.of("result")):
        is_lost = bool(statement.of("negation"))
    elif not verdict and statement.of("kind"):
        is_lost = False
    if is_lost is None:
        return asking(f"Is {gene} expressed?", [f"{gene} expression retained", f"{gene} loss of expression"])
    if is_lost and _is_repair_protein(gene):
        cutoff = "loss of one repair protein is a deficiency"
        return Interpretation(
            [result, Alteration(variant=named("MSI High"), value=f"{gene} lost", cutoff=cutoff)]
        )
    return Interpretation([replace(result, status="present" if is_lost else "absent")])


def _says_retained_or_lost(statement: Statement) -> bool:
    return bool({"intact", "deficient"} & {*statement.values("degree")})


def _is_repair_protein(gene: str) -> bool:
    return gene in vocabulary.repair_proteins()
