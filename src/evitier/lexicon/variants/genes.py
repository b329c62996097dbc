"""What is known of the usual panel genes: their roles, transcripts, exons and proteins."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, cast

from evitier.lexicon.variants.tables import table

GeneRole = Literal["oncogene", "suppressor", "both", "proofreading"]
Span = tuple[int, int]
"""The first and last of some codons or exons."""


class Numbering(NamedTuple):
    """Another numbering of a protein, which from its codon `first` on is `shift` ahead of ours."""

    first: int
    shift: int


@dataclass(frozen=True)
class Transcript:
    """A gene's MANE Select transcript. Its identifiers have no version."""

    refseq: str
    ensembl: str
    exon_ends: tuple[int, ...]
    """The last coding base of each exon, up to the one with the stop."""
    protein: str
    """Empty where the residues are not known."""
    numberings: tuple[Numbering, ...]

    @property
    def length(self) -> int:
        """In residues."""
        return self.exon_ends[-1] // 3 - 1

    def exon_of_base(self, base: int) -> int | None:
        return bisect_left(self.exon_ends, base) + 1 if 0 < base <= self.exon_ends[-1] else None

    def exon_of_codon(self, codon: int) -> int | None:
        """A codon that two exons share goes to the one with two of its bases."""
        return self.exon_of_base(3 * codon - 1)

    def bases_of(self, exon: int) -> Span:
        return (self.exon_ends[exon - 2] if exon > 1 else 0) + 1, self.exon_ends[exon - 1]

    def has(self, residue: str, codon: int) -> bool:
        return codon > 0 and self.protein[codon - 1 : codon] == residue


def transcript_of(gene: str | None) -> Transcript | None:
    return _transcripts().get(gene or "")


def role_of(gene: str | None) -> GeneRole | None:
    return cast(GeneRole, row["role"]) if (row := _genes().get(gene or "")) else None


def is_oncogene(gene: str | None) -> bool:
    return role_of(gene) in ("oncogene", "both")


def is_suppressor(gene: str | None) -> bool:
    return role_of(gene) in ("suppressor", "both")


def is_hereditary(gene: str | None) -> bool:
    """Whether a driver of this gene in a tumour is often enough inherited to call for a germline test."""
    return bool(_genes().get(gene or "", {}).get("hereditary"))


@cache
def _genes() -> dict[str, dict[str, str]]:
    return {row["gene"]: row for row in table("genes")}


@cache
def _transcripts() -> dict[str, Transcript]:
    numberings = defaultdict(list)
    for row in table("numberings"):
        numberings[row["gene"]].append(Numbering(int(row["first"]), int(row["shift"])))
    return {
        row["gene"]: Transcript(
            row["refseq"],
            row["ensembl"],
            tuple(map(int, row["exon_ends"].split())),
            row["protein"],
            tuple(numberings[row["gene"]]),
        )
        for row in table("transcripts")
    }
