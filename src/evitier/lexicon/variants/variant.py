"""One variant, however it was written."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

AlterationKind = Literal[
    "mutation",
    "fusion",
    "amplification",
    "gain",
    "loss",
    "expression",
    "overexpression",
    "underexpression",
    "methylation",
    "phosphorylation",
    "polymorphism",
    "transcript",
    "signature",
    "chromosome",
    "wild type",
    "unspecified",
]
Form = Literal[
    "substitution",
    "deletion",
    "insertion",
    "delins",
    "frameshift",
    "nonsense",
    "synonymous",
    "splice",
    "truncating",
    "activating",
    "inactivating",
]


@dataclass(frozen=True)
class Variant:
    """A variant as CIViC names one: a precise change, a region's changes or a class of alteration."""

    gene: str | None
    """The HGNC symbol, a marker (`MSI`) or an arm (`17p`); of a fusion, the gene that drives it."""
    alteration: AlterationKind
    label: str
    """What follows the gene in the name: `V600E`, `V600`, `Exon 19 Deletion`, `Amplification`."""
    change: str | None = None
    """Set only for one precise change: `V600E`, `E746_A750del`, `c.790+1G>A`, `rs1801133`."""
    form: Form | None = None
    """What a mutation does. A duplication counts as an insertion, and exon skipping as `splice`."""
    codons: tuple[int, int] | None = None
    """The first and last codon, which are the same for one codon."""
    exons: tuple[int, int] | None = None
    """The first and last exon, only where the text names them."""
    partner: str | None = None
    """A fusion's other gene."""
    upstream: bool = False
    """Whether `gene` is the 5' side of its fusion."""
    excludes: str | None = None
    """The codon or change that a class leaves out: `V600` in `BRAF Non-V600`."""
    dna: str | None = field(default=None, compare=False)
    """The DNA change behind a protein change, where both were given."""
    written: str | None = field(default=None, compare=False)
    """The label as it was typed, where that is another numbering or spelling of this change: `V640E`."""

    def __hash__(self) -> int:
        return hash((self.gene, self.label, self.partner))

    @cached_property
    def name(self) -> str:
        """CIViC's spelling, such as `BRAF V600E` or `EML4::ALK Fusion`."""
        if self.gene is None:
            return self.label
        if self.alteration != "fusion":
            return f"{self.gene} {self.label}"
        other = self.partner or ("v" if self.label == "Fusion" else "?")
        return f"{self.gene}::{other} {self.label}" if self.upstream else f"{other}::{self.gene} {self.label}"

    @property
    def genes(self) -> tuple[str, ...]:
        """The gene, and a fusion's partner."""
        return tuple(gene for gene in (self.gene, self.partner) if gene)
