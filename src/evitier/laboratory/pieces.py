"""A part of a typed text, and how the user is told what it was taken for."""

from dataclasses import dataclass, field

from evitier.evidence.alteration import Alteration
from evitier.evidence.typed import Typed, TypedStatus
from evitier.laboratory.lines import Line
from evitier.laboratory.reading import Reading
from evitier.lexicon.variants.regions import exons_of, form_of

_NOT_MATCHED = {
    "absent": "Not detected, so not matched.",
    "not assessed": "Without a clear result, so not matched.",
    "filtered": "Filtered out by the laboratory, so not matched.",
}
_EDITS = {"deletion": "deletion", "insertion": "insertion", "splice": "splice change"}


@dataclass
class Piece:
    line: Line
    text: str
    status: TypedStatus | None = None
    """Set for one that holds no result."""
    reading: Reading = field(default_factory=Reading)
    span: tuple[int, int] | None = None
    """Its place in the line, unless it is all of it."""
    names_only: str = ""
    """The gene or marker of a piece that gives no result for it, and so may be the title of one."""

    def typed(self) -> Typed:
        reading = self.reading
        if self.status:
            return Typed(self.text, self.status, note=reading.note)
        if reading.question:
            return Typed(self.text, "unknown", None, reading.question, reading.suggestions)
        if not reading.alterations:
            return Typed(self.text, "absent", note=f"{reading.note.capitalize()}.")
        present = [each for each in reading.alterations if each.status == "present"]
        shown = present or reading.alterations
        first, name = shown[0], ", ".join(each.name for each in shown)
        measured = f"{first.value}; {first.cutoff}." if first.value and first.cutoff else ""
        status: TypedStatus = "understood"
        if not present:
            status, verdict = "absent", _NOT_MATCHED[first.status]
        elif first.reported_class in ("uncertain", "likely benign", "benign"):
            status, verdict = "uncertain", f"The laboratory calls it {first.reported_class}."
        else:
            verdict = _place(first)
        return Typed(
            self.text, status, name, " ".join(filter(None, [verdict, measured, *first.flags, reading.note]))
        )


def _place(result: Alteration) -> str:
    exons, form = exons_of(result.variant), form_of(result.variant)
    if form == "synonymous":
        return "It changes no amino acid."
    if not (result.variant.change and exons):
        return ""
    return f"An exon {exons[0]} {_EDITS[form]}." if form in _EDITS else f"In exon {exons[0]}."
