"""Residues that cancers often mutate, which tell a change's gene where the text does not."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

from evitier.lexicon.variants.exons import exon_changes
from evitier.lexicon.variants.normalising import normalised
from evitier.lexicon.variants.notation import change_named
from evitier.lexicon.variants.tables import listed, table
from evitier.lexicon.variants.variant import Variant

_HOTSPOTS = {row["gene"]: row for row in table("hotspots")}
FAMOUS = {label: gene for gene, row in _HOTSPOTS.items() for label in listed(row["famous"])}
"""So well known that papers, and people, leave the gene out."""
_USUAL_NAME = {
    (row["gene"], other): row["name"] for row in table("usual_names") for other in row["others"].split()
}

_GENES_AT: dict[str, list[str]] = defaultdict(list)
for _gene, _row in _HOTSPOTS.items():
    for _label in listed(_row["classes"]):
        _GENES_AT[_label].append(_gene)
    for _residue in _row["residues"].split():
        _GENES_AT[_residue].append(_gene)
        _GENES_AT[f"Codon {_residue[1:]}"].append(_gene)
for (_gene, _label), _name in _USUAL_NAME.items():
    if _label.startswith("c."):
        _GENES_AT[_label].append(_gene)


def usual_genes(change: Variant) -> list[str]:
    """The genes in which this change's place is a hotspot."""
    if change.codons is None or change.label in _GENES_AT:
        return _GENES_AT.get(change.label, [])
    reference = "Codon " if change.label.startswith("Codon") else change.label[0]
    return _GENES_AT.get(f"{reference}{change.codons[0]}", [])


@lru_cache(maxsize=20_000)
def in_gene(change: Variant, gene: str | None) -> Variant:
    """The change as a variant of `gene`, under its usual name there."""
    given = change.label
    if gene and (genes := usual_genes(change)) and gene not in genes:
        # A family stands for its one member with this hotspot: IDH R132H, histone H3 K27M.
        gene = genes[0] if len(genes) == 1 and genes[0].startswith(gene.split()[-1]) else gene
    if usual := _USUAL_NAME.get((gene or "", given)):
        change = replace(change_named(usual), dna=given if given.startswith("c.") else None)
    if given.startswith("Codon") and given.endswith("Mutation") and gene in usual_genes(change):
        residues = _HOTSPOTS[gene]["residues"].split()
        change = change_named(next(name for name in residues if name[1:] == given.split()[1]))
    elif gene == "MET" and given in ("Exon 14 Mutation", "Exon 14 Deletion"):
        change = exon_changes("14", "skipping")[0]
    if gene == "TERT" and change.label in ("C228T", "C250T"):
        return replace(change, gene=gene, codons=None, form=None, written=given if usual else None)
    change = normalised(change, gene)
    is_renamed = change.label != given and change.codons and not given.startswith("Codon")
    return replace(change, gene=gene, written=given if is_renamed else None)


def codon_change(codon: int) -> Variant:
    """Any mutation of a codon whose residue the text does not give."""
    return Variant(None, "mutation", f"Codon {codon} Mutation", codons=(codon, codon))


def contradicts_itself(variant: Variant) -> bool:
    """Whether a variant's DNA change is known to give another protein change than the one that it names."""
    return _USUAL_NAME.get((variant.gene or "", variant.dna or ""), variant.label) != variant.label
