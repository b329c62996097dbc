"""Whether evidence on one variant bears on a patient who has another, and how closely."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from evitier import lexicon
from evitier.lexicon.variants import Variant
from evitier.lexicon.variants.regions import DOMAINS, exons_of, form_of

Closeness = Literal["variant", "codon", "exon", "gene"]
CLOSENESS: tuple[Closeness, ...] = ("variant", "codon", "exon", "gene")

_TRUNCATING = ("frameshift", "nonsense", "truncating")
_DISABLING = (*_TRUNCATING, "splice", "inactivating")
_BROADER = {
    "Alteration": ("mutation", "fusion", "amplification", "loss"),
    "Copy Number Variation": ("amplification", "loss"),
    "Expression": ("overexpression",),
    "Loss": ("loss",),
    "Methylation": ("methylation",),
}
_PROMOTER = re.compile(r"c\.-\d|C2(?:28|50)T$")
_COMMON_IN_EGFR = ("L858R", "T790M")


class VariantMatch(NamedTuple):
    closeness: Closeness
    loose: bool = False
    """The evidence is on a class whose changes are known to differ in effect."""
    narrower: bool = False
    """The evidence is on one of the changes that the patient's class of variant may be."""


@lru_cache(maxsize=1 << 14)
def match_variant(own: Variant, cited: Variant) -> VariantMatch | None:
    """How evidence on `cited` bears on a patient with `own`; None if it does not.

    Args:
        own: The patient's variant, or class of variant.
        cited: What the evidence is about. A precise change other than the patient's never matches.
    """
    if _is_same(own, cited):
        return VariantMatch("variant")
    if closeness := _covers(cited, own):
        # Fusions of one driver, and changes that disable one gene, are treated alike.
        is_alike = cited.alteration != "unspecified" and (
            own.alteration != "mutation" or own.form in _DISABLING or cited.label == "ITD"
        )
        # Authors who write "exon 20 mutation" mostly mean its insertions, and never T790M.
        is_mixed = (
            cited.label == "Exon 20 Mutation"
            and own.gene in ("EGFR", "ERBB2")
            and form_of(own) != "insertion"
        )
        return VariantMatch(closeness, loose=(closeness == "gene" and not is_alike) or is_mixed)
    if closeness := _covers(own, cited):
        is_alike = own.alteration not in ("mutation", "unspecified") or own.form is not None
        return VariantMatch(closeness, loose=not is_alike, narrower=True)
    return None


def is_left_out(own: Variant, cited: Variant) -> bool:
    """Whether `cited` is a class such as `BRAF Non-V600` that is defined by not being `own`."""
    if own.gene != cited.gene or not cited.excludes:
        return False
    return re.match(rf"{re.escape(cited.excludes)}(?!\d)", own.label) is not None


def is_rare(variant: Variant) -> bool:
    """Whether EGFR's "rare" or "uncommon" mutations include this one."""
    is_deletion_19 = exons_of(variant) == (19, 19) and form_of(variant) == "deletion"
    is_placed = bool(variant.codons or variant.exons)
    return (
        variant.gene == "EGFR" and is_placed and not is_deletion_19 and variant.label not in _COMMON_IN_EGFR
    )


@lru_cache(maxsize=1 << 12)
def members(gene: str) -> frozenset[str]:
    """A gene's symbol; for a family such as RAS, also those of its genes."""
    known = lexicon.load()
    family = known.find(gene, "gene")
    return frozenset([gene, *(part.name for part in (known.parts(family) if family else ()))])


def _is_same(first: Variant, second: Variant) -> bool:
    if first.alteration == second.alteration == "fusion":
        return set(first.genes) == set(second.genes)
    if first.gene != second.gene:
        return False
    if first.codons is None or second.codons is None:
        # One of them may be known only by its DNA change.
        return first.label == second.label or (first.dna or first.label) == (second.dna or second.label)
    site, *others = second.label.split("/")
    return first.label in (second.label, site, *(site[:-1] + residue for residue in others))


def _covers(wide: Variant, narrow: Variant) -> Closeness | None:
    """By what a class includes all of `narrow`."""
    if not wide.gene or narrow.gene not in members(wide.gene):
        return None
    if wide.alteration == "wild type":
        return None  # one wild-type gene does not make its family so
    if wide.alteration == narrow.alteration == "mutation":
        return _covers_mutation(wide, narrow) if narrow.form != "synonymous" else None
    if wide.alteration == narrow.alteration == "fusion":
        return "gene" if wide.partner in (None, narrow.partner) else None
    return "gene" if wide.label == narrow.label or narrow.alteration in _BROADER.get(wide.label, ()) else None


def _covers_mutation(wide: Variant, narrow: Variant) -> Closeness | None:
    form = form_of(narrow)
    if wide.label == narrow.label:
        return "gene"  # a family's change, in one of its genes
    if wide.change or "/" in wide.label[-2:]:
        return None
    if wide.excludes:
        is_known = narrow.change is not None and narrow.codons is not None
        return "gene" if is_known and not is_left_out(narrow, wide) else None
    if wide.codons:
        fits = form == wide.form or (wide.form is None and form == "substitution")
        return "codon" if fits and _is_within(narrow.codons, wide.codons) else None
    if exons := exons_of(wide):
        if wide.form in (None, form) and _is_within(exons_of(narrow), exons):
            return "exon" if exons[0] == exons[1] else "gene"
        return None
    return "gene" if _is_in_class(narrow, wide) else None


def _is_in_class(variant: Variant, named: Variant) -> bool:
    form = form_of(variant)
    if domain := DOMAINS.get((named.gene or "", named.label)):
        return named.form in (None, form) and _is_within(variant.codons, domain)
    if named.label == "Rare Mutation":
        return is_rare(variant)
    if named.label == "Promoter Mutation":
        return bool(_PROMOTER.match(variant.label))
    if named.form == "activating":
        return variant.label != "Mutation" and (form not in _DISABLING or variant.gene == "MET")
    if named.form == "inactivating":
        return form in _DISABLING or (variant.change is not None and form != "activating")
    if named.form == "truncating":
        return form in _TRUNCATING
    return named.label == "Mutation" or (named.form in ("frameshift", "splice") and form == named.form)


def _is_within(inner: tuple[int, int] | None, outer: tuple[int, int]) -> bool:
    return inner is not None and outer[0] <= inner[0] and inner[1] <= outer[1]
