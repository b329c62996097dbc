"""Results as people type them, or paste them from a laboratory's report."""

from collections.abc import Sequence

from evitier.evidence.alteration import Alteration
from evitier.laboratory.report import LaboratoryReport, joined
from evitier.laboratory.typed_variants import read_variants


def read_text(texts: Sequence[str]) -> LaboratoryReport:
    """The results in typed or pasted texts, and what each piece of them was taken for."""
    readings = read_variants(texts)
    alterations = [
        Alteration(variant=each.variant, line=each.typed.text) for each in readings if each.variant
    ]
    return joined([LaboratoryReport(alterations, [each.typed for each in readings])])
