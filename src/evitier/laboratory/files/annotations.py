"""What VEP and SnpEff say that a variant does to each transcript, and which of those counts."""

import re
from operator import itemgetter
from typing import Any, NamedTuple

from evitier.laboratory.statements import mane

_SNPEFF = (
    "Allele|Annotation|Impact|Gene_Name|Gene_ID|Feature_Type|Feature_ID|Transcript_BioType|Rank|HGVS.c|HGVS.p"
)
_CONSEQUENCES = """missense frameshift inframe stop_gained stop_lost start_lost splice_acceptor_variant
    splice_donor_variant protein_altering initiator_codon exon_loss gene_fusion transcript_ablation
    transcript_amplification""".split()
CHANGES_PROTEIN = re.compile("|".join(_CONSEQUENCES))
# A splice region of MET and the promoter of TERT drive without changing a codon.
_NONCODING_DRIVERS = ("MET", "TERT")
RESULT_WORDS = (*_CONSEQUENCES, *(f"|{gene}|" for gene in _NONCODING_DRIVERS))
"""A row without any of these words holds no result."""
_OLD_EFFECTS = {
    "NON_SYNONYMOUS_CODING": "missense_variant",
    "FRAME_SHIFT": "frameshift_variant",
    "SPLICE_SITE_ACCEPTOR": "splice_acceptor_variant",
    "SPLICE_SITE_DONOR": "splice_donor_variant",
}


class Annotation(NamedTuple):
    """What a variant does to one transcript."""

    allele: str
    allele_number: str
    consequence: str
    symbol: str
    gene_id: str
    transcript: str
    biotype: str
    exon: str
    dna: str
    protein: str
    amino_acids: str
    codon: str
    mane: str
    canonical: str
    population: str


_FIELDS = {
    "allele": ["allele"],
    "allele_number": ["allele_num"],
    "consequence": ["consequence", "annotation"],
    "symbol": ["symbol", "gene_name", "hgnc"],
    "gene_id": ["gene", "gene_id"],
    "transcript": ["feature", "feature_id"],
    "biotype": ["biotype", "transcript_biotype"],
    "exon": ["exon"],
    "dna": ["hgvsc", "hgvs.c"],
    "protein": ["hgvsp", "hgvs.p"],
    "amino_acids": ["amino_acids"],
    "codon": ["protein_position", "aa.pos / aa.length"],
    "mane": ["mane_select", "mane"],
    "canonical": ["canonical", "pick"],
    "population": ["gnomade_af", "gnomad_af", "gnomadg_af", "max_af", "exac_af", "af"],
}


def layout_of(header: Any, key: str) -> tuple[list[int], bool] | None:
    """Where each field of `Annotation` stands in an entry of an INFO key, and whether SnpEff wrote it."""
    described = "" if key == "EFF" else header.get_info_field_info(key).description or ""
    listed = described.rpartition(":")[2] if "|" in described else _SNPEFF * (key in ("ANN", "EFF"))
    names = [name.strip(" '\"").lower() for name in listed.split("|")]
    places = [
        next((names.index(name) for name in _FIELDS[field] if name in names), -1)
        for field in Annotation._fields
    ]
    return (places, "annotation" in names) if listed else None


def annotations_in(listed: str, places: list[int], key: str) -> list[Annotation]:
    entries = [_in_current_form(each) if key == "EFF" else each for each in listed.split(",") if each]
    last, fields = max(places), itemgetter(*places)
    padding = [""] * (last + 1)  # a field that the file lacks is at -1
    return [Annotation._make(fields(entry.split("|", last + 1) + padding)) for entry in entries]


def on_main_transcript(annotations: list[Annotation]) -> Annotation | None:
    """The annotation on the main transcript of the gene that the variant changes."""
    main: dict[str, Annotation] = {}
    for each in sorted(annotations, key=_rank, reverse=True) if len(annotations) > 1 else annotations:
        main.setdefault(each.symbol or each.gene_id, each)
    changed = [each for each in main.values() if CHANGES_PROTEIN.search(each.consequence)]
    return next(iter(changed or [main[gene] for gene in _NONCODING_DRIVERS if gene in main]), None)


def _rank(annotation: Annotation) -> tuple[bool, bool, bool, bool, float]:
    """MANE Select first, then the canonical transcript, a coding one, a changed protein, and the longest."""
    return (
        bool(annotation.mane) or mane.is_select(annotation.transcript),
        annotation.canonical in ("YES", "1"),
        annotation.biotype in ("protein_coding", "Coding", ""),
        bool(CHANGES_PROTEIN.search(annotation.consequence)),
        int(length) if (length := annotation.codon.partition("/")[2]).isdecimal() else 0,
    )


def _in_current_form(entry: str) -> str:
    """An entry of EFF, which SnpEff wrote before version 4.1, as one of ANN."""
    effect, _, rest = entry.partition("(")
    _, _, _, change, _, gene, biotype, _, transcript, *_ = rest.rstrip(")").split("|") + [""] * 9
    effect = "inframe_variant" if effect.startswith("CODON_") else _OLD_EFFECTS.get(effect, effect.lower())
    protein, _, dna = ("", "", change) if change.startswith("c.") else change.partition("/")
    return "|".join(["", effect, "", gene, "", "", transcript, biotype, "", dna, protein])
