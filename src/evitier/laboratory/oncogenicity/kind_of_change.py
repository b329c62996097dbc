"""What the kind and place of a change say of it, in a suppressor or an oncogene, with no source at hand."""

from evitier.evidence.alteration import Oncogenicity
from evitier.evidence.matching import members, subclass_of
from evitier.lexicon.variants import Variant
from evitier.lexicon.variants.fusions import drives_by_fusion, is_known_pair
from evitier.lexicon.variants.genes import is_oncogene, is_suppressor, role_of, transcript_of
from evitier.lexicon.variants.hotspots import usual_genes
from evitier.lexicon.variants.regions import codons_of, exons_of, form_of, regions_of, skipped_exon

Judgement = tuple[Oncogenicity, str]

_KINDS = {
    "substitution": "missense",
    **dict.fromkeys(("insertion", "deletion", "delins"), "in-frame"),
    **dict.fromkeys(("frameshift", "nonsense", "truncating"), "truncating"),
}
# A stop in the last exon escapes nonsense-mediated decay, and shows little unless it removes more of the
# protein than this (ClinGen's rule for PVS1: Abou Tayoun et al., Hum Mutat 2018).
_LAST_PART = 0.1


def by_kind(variant: Variant) -> Judgement:
    gene = _gene_with_role(variant)
    if variant.alteration == "polymorphism":
        return "uncertain", "inherited polymorphism"
    if form_of(variant) == "synonymous":
        if is_suppressor(gene) and _ends_an_exon(variant):
            return "uncertain", "silent, but the last base of an exon, which may disturb splicing"
        return "benign", "changes nothing in the protein"
    if variant.alteration == "fusion":
        return _fusion(variant)
    if variant.alteration == "gain" or variant.label in ("Heterozygous Deletion", "LOH"):
        return "uncertain", "low-level gain" if variant.alteration == "gain" else "one copy remains"
    if not role_of(gene):
        return "uncertain", "no known role of the gene in cancer"
    if variant.alteration == "amplification" and is_oncogene(gene):
        return "oncogenic", "amplification of an oncogene"
    if variant.alteration == "loss" and is_suppressor(gene):
        return "oncogenic", "loss of a tumour suppressor"
    if variant.alteration == "transcript" and is_oncogene(gene):
        return "likely oncogenic", "known variant transcript of an oncogene"
    if variant.alteration == "mutation":
        return _mutation(variant, gene)
    if variant.label == "Intragenic Rearrangement" and role_of(gene) == "suppressor":
        return "likely oncogenic", "breaks a tumour suppressor"
    if variant.label == "Alteration":
        return "likely oncogenic", "reported without its change"
    return "uncertain", "not a way in which this gene is known to drive"


def is_misnumbered(variant: Variant) -> bool:
    """Whether a protein change names a residue that its gene does not have there."""
    transcript = transcript_of(variant.gene)
    if not (transcript and transcript.protein and variant.change and variant.codons):
        return False
    residue, codon = variant.label[0], variant.codons[0]
    return residue not in "X*" and not transcript.has(residue, codon) and not transcript.has("X", codon)


def is_out_of_frame(variant: Variant) -> bool:
    """An immunoglobulin's or receptor's locus lends only its enhancer, and needs no frame."""
    is_enhancer = not {"IGH", "IGK", "IGL", "TRA", "TRB"}.isdisjoint(variant.genes)
    return variant.alteration == "fusion" and variant.form == "frameshift" and not is_enhancer


def _gene_with_role(variant: Variant) -> str | None:
    """A family such as RAS or BRCA has the role of its genes."""
    genes = sorted(members(variant.gene)) if variant.gene and not role_of(variant.gene) else []
    return next(filter(role_of, genes), variant.gene)


def _fusion(variant: Variant) -> Judgement:
    if is_out_of_frame(variant):
        return "uncertain", "fusion out of frame"
    if is_known_pair(variant):
        return "oncogenic", "known fusion"
    if drives_by_fusion(variant.gene):
        return "likely oncogenic", "fusion of a gene that drives by fusion"
    return "uncertain", "fusion not known to drive"


def _mutation(variant: Variant, gene: str | None) -> Judgement:
    form, codons = form_of(variant), codons_of(variant)
    kind = _KINDS.get(form or "")
    if exon := skipped_exon(variant):
        return "oncogenic", f"skips exon {exon}"
    subclass = subclass_of(variant) if kind != "truncating" and form != "splice" else None
    if subclass and not subclass.is_remainder and (form or not variant.change):
        return "oncogenic", f"a known class of driver ({subclass.name})"
    if not variant.change and not codons:
        return _class(variant, gene)
    if variant.gene in usual_genes(variant) and not codons:
        return "oncogenic", "hotspot"
    for region in regions_of(gene):
        # A deletion that takes a splice site with part of such an exon leaves the rest in frame.
        is_listed = kind in region.drivers or (form == "splice" and "in-frame" in region.drivers)
        if is_listed and codons and region.codons[0] <= codons[1] and codons[0] <= region.codons[1]:
            if kind != "truncating" or not is_suppressor(gene):
                return "likely oncogenic", f"{kind or form} change in a known region: {region.name}"
            return "likely oncogenic", "truncates a tumour suppressor"
    if kind == "truncating" or form == "splice" or _removes_exons(variant):
        if not is_suppressor(gene):
            return "uncertain", "disables a gene that is no tumour suppressor"
        if kind == "truncating" and _is_in_last_part(variant):
            return "uncertain", "truncates only the end of the protein"
        return (
            "likely oncogenic",
            f"{'truncates' if kind == 'truncating' else 'disrupts'} a tumour suppressor",
        )
    return "uncertain", "change of unknown effect"


def _class(variant: Variant, gene: str | None) -> Judgement:
    """A result that names no change, such as "KRAS mutation", is one that a laboratory found worth naming."""
    if variant.label == "Kinase Domain Duplication" and is_oncogene(gene):
        return "likely oncogenic", "duplicates the kinase of an oncogene"
    if variant.label == "Reversion Mutation":
        return "uncertain", "restores the protein"
    is_disabling = variant.form in ("frameshift", "truncating", "inactivating", "splice")
    may_truncate = any("truncating" in region.drivers for region in regions_of(gene))
    if is_disabling and not (is_suppressor(gene) or may_truncate):
        return "uncertain", "disables a gene that is no tumour suppressor"
    if variant.label == "Missense Mutation":
        return "uncertain", "change of unknown effect"
    if variant.gene in usual_genes(variant):
        return "oncogenic", "known class of driver"
    return "likely oncogenic", "reported without its change"


def _removes_exons(variant: Variant) -> bool:
    exons = exons_of(variant)
    return form_of(variant) == "deletion" and not variant.codons and bool(exons and exons[0] < exons[1])


def _ends_an_exon(variant: Variant) -> bool:
    transcript, codons = transcript_of(variant.gene), codons_of(variant)
    return bool(transcript and codons and 3 * codons[1] in transcript.exon_ends[:-1])


def _is_in_last_part(variant: Variant) -> bool:
    transcript, codons = transcript_of(variant.gene), codons_of(variant)
    if not (transcript and codons):
        return False
    last_exon = transcript.bases_of(len(transcript.exon_ends))[0] // 3
    return codons[0] > max(last_exon, (1 - _LAST_PART) * transcript.length)
