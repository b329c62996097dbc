"""Whether evidence on one variant bears on a patient who has another, and how closely."""

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from evitier import lexicon
from evitier.evidence.subclasses import Subclass, subclasses_of
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.genes import is_suppressor
from evitier.lexicon.variants.regions import codons_of, exons_of, form_of, is_within, regions_of, skipped_exon
from evitier.lexicon.variants.tables import table

Closeness = Literal["variant", "codon", "exon", "gene"]
CLOSENESS: tuple[Closeness, ...] = ("variant", "codon", "exon", "gene")

_TRUNCATING = ("frameshift", "nonsense", "truncating")
_DISABLING = (*_TRUNCATING, "splice", "inactivating")
_ANY_MUTATION = ("Mutation", "Oncogenic Mutation")
# "Oncogenic Mutation" is not among these: those who write it name what they leave out.
_IN_GENERAL = ("Mutation", "Activating Mutation", "Gain-of-function", "Alteration", "Exon 18-21 Mutation")
_BOTH_COPIES_LOST = ("Deletion", "Loss", "Biallelic Inactivation")
# The labels that a class other than one of mutations holds.
_HOLDS = {
    "Copy Number Variation": ("Amplification", "Gain", "Deletion", "Heterozygous Deletion", "Loss"),
    "Expression": ("Overexpression", "Low Expression"),
    "Loss": (*_BOTH_COPIES_LOST, "Loss of Expression"),
    "Loss of Expression": ("Deletion", "Biallelic Inactivation"),
    "Biallelic Inactivation": ("Deletion",),
    "Underexpression": ("Loss of Expression",),
    "Methylation": ("Promoter Methylation",),
}
_PROMOTER = re.compile(r"c\.-\d|C2(?:28|50)T$")


class VariantMatch(NamedTuple):
    closeness: Closeness
    loose: bool = False
    """The evidence is on a class whose changes are known to differ in effect."""
    narrower: bool = False
    """The evidence is on one of the changes that the patient's class of variant may be."""


def match_variant(own: Variant, cited: Variant) -> VariantMatch | None:
    """How evidence on `cited` bears on a patient with `own`; None if it does not.

    Args:
        own: The patient's variant, or class of variant.
        cited: What the evidence is about. A precise change other than the patient's never matches.
    """
    return _closest(own, cited, own.dna, cited.dna)


@lru_cache(maxsize=1 << 14)
def _closest(own: Variant, cited: Variant, *_dna: str | None) -> VariantMatch | None:
    """Variants that differ only in their DNA are equal, so the cache is told of it."""
    found = filter(None, (_match(each, cited) for each in (own, *_equivalents().get(own, ()))))
    return min(found, key=lambda each: (each.narrower, CLOSENESS.index(each.closeness)), default=None)


def may_have(own: Variant, cited: Variant) -> bool:
    """What NOT must rule out. Here a gene's mutations are all of them, whatever their subclass."""
    return bool(match_variant(own, cited) or _covers(cited, own))


def is_left_out(own: Variant, cited: Variant) -> bool:
    """Whether `cited` is a class such as `BRAF Non-V600` that is defined by not being `own`."""
    if own.gene != cited.gene or not cited.excludes:
        return False
    return re.match(rf"{re.escape(cited.excludes)}(?!\d)", own.label) is not None


def subclass_of(variant: Variant) -> Subclass | None:
    """None where its gene has no subclasses, or where too little is known of the variant."""
    is_placed = codons_of(variant) or variant.form in ("insertion", "deletion") or "Dup" in variant.label
    for subclass in subclasses_of(variant.gene):
        holds = any(_is_same(variant, member) or _covers(member, variant) for member in subclass.members)
        if variant.label == subclass.name or (holds and (is_placed or not subclass.is_remainder)):
            return subclass
    return None


@lru_cache(maxsize=1 << 12)
def members(gene: str) -> frozenset[str]:
    """A gene's symbol; for a family such as RAS, also those of its genes."""
    known = lexicon.load()
    family = known.find(gene, "gene")
    return frozenset([gene, *(part.name for part in (known.parts(family) if family else ()))])


def _match(own: Variant, cited: Variant) -> VariantMatch | None:
    if _is_same(own, cited):
        return VariantMatch("variant")
    if closeness := _stands_for(cited, own):
        # Fusions of one driver, and changes that disable one gene, are treated alike.
        is_alike = cited.alteration != "unspecified" and (
            own.alteration != "mutation" or form_of(own) in _DISABLING or cited.label == "ITD"
        )
        subclass = subclass_of(own)
        is_alike = is_alike or bool(subclass and cited.label in subclass.labels)
        is_unlike = bool(subclass and cited.label in subclass.unlike)
        return VariantMatch(closeness, loose=(closeness == "gene" and not is_alike) or is_unlike)
    if closeness := _stands_for(own, cited) or _covers(own, cited):
        is_alike = own.alteration not in ("mutation", "unspecified") or own.form is not None
        return VariantMatch(closeness, loose=not is_alike, narrower=True)
    return None


def _stands_for(wide: Variant, narrow: Variant) -> Closeness | None:
    """As `_covers`, but a class that names a subclass holds that subclass and no other."""
    closeness = _covers(wide, narrow)
    if wide.gene != narrow.gene or not (subclass := subclass_of(narrow)):
        return closeness
    if wide.label in subclass.labels | subclass.unlike:
        return closeness or (None if wide.exons or wide.change else "gene")
    if wide.label in _IN_GENERAL and narrow.alteration == "mutation":
        return closeness if subclass.is_usual else None
    return None if any(wide.label in each.labels for each in subclasses_of(wide.gene)) else closeness


def _is_same(first: Variant, second: Variant) -> bool:
    if first.alteration == second.alteration == "fusion":
        return set(first.genes) == set(second.genes) and second.label in (first.label, "Fusion")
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
        return _covers_mutation(wide, narrow) if form_of(narrow) != "synonymous" else None
    if wide.alteration == narrow.alteration == "fusion":
        return "gene" if wide.label == "Fusion" and wide.partner in (None, narrow.partner) else None
    if wide.label == "Alteration":
        is_altered = (
            narrow.alteration in ("mutation", "fusion", "amplification") and narrow.form != "synonymous"
        )
        return "gene" if is_altered or narrow.label in (wide.label, *_BOTH_COPIES_LOST) else None
    if wide.alteration == "mutation" and narrow.label in _BOTH_COPIES_LOST and is_suppressor(narrow.gene):
        return "gene" if wide.label in _ANY_MUTATION or wide.form == "inactivating" else None
    return "gene" if narrow.label in (wide.label, *_HOLDS.get(wide.label, ())) else None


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
        fits = form == wide.form or (wide.form is None and narrow.form == "substitution")
        return "codon" if fits and is_within(narrow.codons, wide.codons) else None
    if exons := exons_of(wide):
        fits = wide.form in (None, form) or (wide.form == "truncating" and form in _TRUNCATING)
        if fits and is_within(exons_of(narrow), exons):
            return "exon" if exons[0] == exons[1] else "gene"
        return None
    return "gene" if _is_in_class(narrow, wide) else None


def _is_in_class(variant: Variant, named: Variant) -> bool:
    form = form_of(variant)
    name = re.sub(" (?:Mutation|Deletion)$", "", named.label).replace("TKD", "Kinase Domain")
    if {variant.label, named.label} == {"TKD Mutation", "Kinase Domain Mutation"}:
        return True
    if region := next((each for each in regions_of(variant.gene) if each.name == name), None):
        return named.form in (None, form) and is_within(codons_of(variant), region.codons)
    if named.label == "Promoter Mutation":
        return bool(_PROMOTER.match(variant.label))
    if named.form == "activating":
        return variant.label not in _ANY_MUTATION and (form not in _DISABLING or bool(skipped_exon(variant)))
    if named.form == "inactivating":
        return form in _DISABLING or (bool(variant.change or variant.exons) and form != "activating")
    if named.form == "truncating":
        return form in _TRUNCATING
    return named.label in _ANY_MUTATION or (
        named.form in ("frameshift", "splice", "substitution") and form == named.form
    )


@cache
def _equivalents() -> dict[Variant | None, tuple[Variant, ...]]:
    pairs = [(parse(row["name"]), parse(row["other"])) for row in table("equivalents")]
    return {one: (other,) for pair in pairs for one, other in (pair, pair[::-1]) if other}
