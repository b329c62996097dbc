"""Amplifications, gains and deletions, from the laboratory's word and from its number."""

from typing import NamedTuple

from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.statement import Statement

KINDS = frozenset(
    ["amplification", "gain", "deletion", "deep deletion", "shallow deletion", "loss", "copy number"]
)
LABELS = ("copies", "fold", "log2")
_CALLED = {
    "deep deletion": "Deletion",
    "shallow deletion": "Heterozygous Deletion",
    "amplification": "Amplification",
    "gain": "Gain",
    "deletion": "Deletion",
    "loss": "Loss",
}


class CopyNumber(NamedTuple):
    label: str
    """What follows the gene in the variant's name; empty for an ordinary number of copies."""
    value: str = ""
    cutoff: str = ""
    flags: tuple[str, ...] = ()


def copy_number_of(statement: Statement) -> CopyNumber:
    kinds = statement.values("kind")
    called = next((label for kind, label in _CALLED.items() if kind in kinds), "")
    if called in ("Deletion", "Loss") and any(
        each.text.lower().startswith("het") for each in statement.of("filler")
    ):
        called = "Heterozygous Deletion"
    flags = ("the laboratory calls it low-level",) if "low" in statement.values("degree") else ()
    measure = next(iter(statement.measures(*LABELS) or statement.measures("")), None)
    if measure is None or measure.number is None or "%" in measure.text:
        return CopyNumber(called, flags=flags)
    number, limits = measure.number, vocabulary.table("markers")["copy_number"]
    if not measure.value and called:
        return CopyNumber(called, measure.text.strip(), flags=flags)
    copies = {"fold": 2 * number, "log2": 2 * 2 ** min(number, 20)}.get(measure.value, number)
    value = {"fold": f"{number:g}-fold", "log2": f"log2 ratio {number:g}"}.get(
        measure.value, f"{max(number, 0):.3g} copies"
    )
    ploidy = next((each.number for each in statement.measures("ploidy") if each.number), 2)
    amplified = round(ploidy) + limits["amplified_above_ploidy"]
    if copies >= amplified:
        measured, cutoff = "Amplification", f"{amplified} copies or more is an amplification"
    elif copies < limits["deleted_below"]:
        measured, cutoff = "Deletion", f"under {limits['deleted_below']} copies is a deep deletion"
    elif copies >= ploidy + 1:
        measured, cutoff = "Gain", f"under {amplified} copies is no amplification"
    else:
        measured, cutoff = "Heterozygous Deletion" if copies < 1.5 else "", "a copy remains"
    if called == "Amplification":
        few = (f"the laboratory calls it amplified, with under {amplified} copies",)
        return CopyNumber(called, value, flags=flags or (few if measured != called else ()))
    is_same_direction = (called == "Gain") == (measured in ("Gain", "Amplification"))
    if called and ("deep deletion" in kinds or not measured or not is_same_direction):
        return CopyNumber(called, value)
    return CopyNumber(measured, value, cutoff if measured else "")
