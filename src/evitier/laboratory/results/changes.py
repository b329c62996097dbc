"""A gene's change of sequence, from the columns or words that describe it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from evitier.lexicon.variants import Form, Variant, parse, readings
from evitier.lexicon.variants.description import described
from evitier.lexicon.variants.hotspots import in_gene
from evitier.lexicon.variants.notation import substitution
from evitier.lexicon.variants.residues import THREE_LETTERS
from evitier.lexicon.variants.symbols import gene_named

_FORMS: dict[str, Form] = {
    "missense": "substitution",
    "nonsense": "nonsense",
    "frameshift": "frameshift",
    "splice": "splice",
    "silent": "synonymous",
}
_REPLACED = re.compile(r"(?<=\d)[ACGT]*>(?=[ACGT]+$)")
_SHIFTED = re.compile(r"(?<![A-Za-z])([A-Z])[A-Z]+(?=\d+fs)")
_SUBSTITUTION = re.compile(rf"p\.({THREE_LETTERS})(\d{{1,5}})({THREE_LETTERS})")
_BASE_CHANGE = re.compile(r"(?:c\.\d+[ACGT]>[ACGT])?")
_CODON = re.compile(r"\d+")
_PLACEHOLDER_GENE = "TTN"
"""The grammar needs a gene to read a class of changes. This one has no rules of its own."""
_LONGEST_LABEL = 60


def change_of(gene: str, protein: str, dna: str, exon: str = "", genomic: str = "") -> Variant | None:
    """The variant, from as many of its descriptions as the grammar can read together."""
    if not exon and (plain := plain_substitution(gene, protein, dna)):
        return plain
    for words in _descriptions(_SHIFTED.sub(r"\1", protein), _in_hgvs(dna), exon, genomic):
        if variant := of_gene(gene, words):
            return variant
    return None


def plain_substitution(gene: str, protein: str, dna: str) -> Variant | None:
    """Most changes in a file are such as `p.Gly12Cys`, and need little of the grammar."""
    if not ((found := _SUBSTITUTION.fullmatch(protein)) and _BASE_CHANGE.fullmatch(dna) and gene_named(gene)):
        return None
    plain = in_gene(substitution(found[1], int(found[2]), found[3]), gene)
    return replace(plain, dna=dna) if dna else plain


def of_gene(gene: str, words: str) -> Variant | None:
    """The variant that words describe. A gene that the lexicon lacks keeps its name, and is never cut up."""
    if gene_named(gene):
        return parse(f"{gene} {words}")
    found = described(words, None) or described(words, _PLACEHOLDER_GENE)
    return found and replace(found, gene=gene)


def meanings_of(name: str, words: str) -> list[str]:
    """The variants that a gene's name may stand for, if it has stood for more than one gene."""
    names = [each.name for each in readings(f"{name} {words}")]
    return names if len(names) > 1 else []


def as_written(gene: str, protein: str, dna: str, kinds: list[str]) -> Variant:
    """A file's change that the grammar cannot read. It matches only by its gene and its kind."""
    label = (protein.removeprefix("p.") or _in_hgvs(dna))[:_LONGEST_LABEL]
    form = next((_FORMS[kind] for kind in kinds if kind in _FORMS), None)
    codon = _CODON.search(protein)
    return Variant(gene, "mutation", label, label, form, (int(codon[0]), int(codon[0])) if codon else None)


def protein_from_columns(amino_acids: str, position: str) -> str:
    """VEP's `R/Q` at `325/782`, as HGVS has it."""
    old, _, new = amino_acids.partition("/")
    if not (old and (found := _CODON.match(position))):
        return ""
    codon = int(found[0])
    if new.endswith("X"):
        return f"p.{old[0].replace('-', 'X')}{codon}fs"
    if len(old) == 1 and len(new) < 2 and "-" not in amino_acids:
        return f"p.{old}{codon}{new or '='}"
    if old == "-":
        return f"p.{codon}_{codon + 1}ins{new}"
    new = new.strip("-")
    while len(old) > 1 and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    while len(old) > 1 and new and old[0] == new[0]:
        old, new, codon = old[1:], new[1:], codon + 1
    span = f"{old[0]}{codon}" + f"_{old[-1]}{codon + len(old) - 1}" * (len(old) > 1)
    return f"p.{span}delins{new}" if new else f"p.{span}del"


def _descriptions(protein: str, dna: str, exon: str, genomic: str) -> Iterator[str]:
    tried = [(exon, dna, protein), (dna, protein), (exon, protein), (protein,)] if protein else []
    tried += [(exon, dna), (dna,)] if dna else []
    tried += [(genomic,)] if genomic and not protein else []
    yield from dict.fromkeys(" ".join(filter(None, parts)) for parts in tried)


def _in_hgvs(dna: str) -> str:
    """Foundation Medicine leaves out the `c.`, and writes a replacement of several bases with `>`."""
    dna = dna.replace(" ", "")
    dna = _REPLACED.sub("delins", dna) if "_" in dna else dna
    return f"c.{dna}" if dna and not dna.lower().startswith(("c.", "n.")) else dna
