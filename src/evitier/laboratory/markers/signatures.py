"""Markers of the whole tumour: microsatellites and mismatch repair, mutational burden, HRD and HPV."""

from dataclasses import replace
from itertools import pairwise

from evitier.evidence.alteration import Alteration
from evitier.laboratory.interpretation import UNCLEAR, Interpretation, asking, named, verdict_of
from evitier.laboratory.markers.thresholds import measured_by
from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.statement import Statement

_IS_ABNORMAL = {"high": True, "deficient": True, "loss": True, "low": False, "stable": False, "intact": False}


def read_signature(statement: Statement, marker: str) -> Interpretation:
    """The laboratory's word decides, since each assay has its own threshold; else the value does."""
    signature = vocabulary.table("markers")["signatures"][marker]
    abnormal, normal = signature["names"]
    verdict, degrees = verdict_of(statement), statement.values("degree")
    is_reached, value, cutoff = measured_by(
        statement, signature.get("thresholds", {}), signature.get("unit", "")
    )
    result = Alteration(variant=named(abnormal), value=value or signature.get("value", ""), cutoff=cutoff)
    if verdict in UNCLEAR:
        return Interpretation([replace(result, status="not assessed", cutoff="")])
    said = {_IS_ABNORMAL[word] for word in statement.values("degree", "kind") if word in _IS_ABNORMAL}
    if verdict == "absent" and said == {True}:
        # `MSI-High: not detected` does not say that the tumour is stable; `MMR: no loss` does.
        return Interpretation(
            [replace(result, variant=named(normal)) if marker == "MMR" else replace(result, status="absent")]
        )
    if "intermediate" in degrees and not said:
        flags = ("the laboratory calls it intermediate",)
        return Interpretation([replace(result, status="present" if is_reached else "absent", flags=flags)])
    said = said or _by_verdict(statement, marker)
    is_unclear = verdict in ("conflicting", "wild type") or _denies_degree(statement)
    if is_unclear or len(said) > 1 or (not said and is_reached is None):
        return asking(f"What does the laboratory call this {marker} result?", [abnormal, normal])
    is_abnormal = said.pop() if said else is_reached
    if is_reached is not None and is_reached != is_abnormal:
        result = replace(result, cutoff="", flags=(f"by the laboratory's own threshold; usually {cutoff}",))
    name = abnormal if is_abnormal else "MSI Low" if marker == "MSI" and degrees == ["low"] else normal
    return Interpretation([replace(result, variant=named(name))])


def _by_verdict(statement: Statement, marker: str) -> set[bool]:
    verdict = verdict_of(statement)
    if marker == "MMR":  # `positive` is said both of a deficiency and of a stain that is kept
        return {False} if any(each.text.lower() == "normal" for each in statement.of("result")) else set()
    if verdict in ("present", "absent") and not (marker.endswith("TMB") and statement.of("measure")):
        return {verdict == "present"}
    # `Microsatellite instability` alone is a finding, where `MSI` alone may be a label without its result.
    words = statement.subject.text.lower() if statement.subject else ""
    return {True} if words.endswith(("instability", "deficiency")) and not statement.tokens else set()


def _denies_degree(statement: Statement) -> bool:
    """As in `not stable`."""
    kinds = [each.kind for each in statement.tokens]
    return ("negation", "degree") in pairwise(kinds)
