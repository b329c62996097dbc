"""One paper's claim that bears on a patient, and how closely it does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from evitier.domain.findings import Term

Closeness = Literal["variant", "codon", "exon", "gene"]
CLOSENESS: tuple[Closeness, ...] = ("variant", "codon", "exon", "gene")
Relation = Literal["same", "subtype", "parent", "general", "other"]
Origin = Literal["civic", "reader", "suggested"]
ORIGINS: tuple[Origin, ...] = ("civic", "reader", "suggested")
Benefit = Literal["benefit", "no benefit", "conflicting", "unclear"]


@dataclass(frozen=True)
class Match:
    """How a patient has a profile."""

    closeness: Closeness
    variants: tuple[str, ...]
    """The names of the patient's variants that it rests on."""
    cited: tuple[str, ...] = ()
    """The parts of the profile that they match."""
    loose: bool = False
    """The profile is a class, such as a gene's mutations, whose changes are known to differ in effect."""
    narrower: bool = False
    """The profile is one of the changes that the patient's class of variant may be."""

    @property
    def distance(self) -> tuple[bool, bool, int]:
        return self.loose, self.narrower, CLOSENESS.index(self.closeness)


@dataclass
class CitedPaper:
    """A paper or a conference abstract. What only its abstract tells is empty unless the library has it."""

    key: str
    """What names it to `Cases.drop`: a PMID, `ASCO:1234`, or `id:12` for a library's paper without a PMID."""
    pmid: str | None = None
    library_id: int | None = None
    label: str = ""
    """Such as `Mok et al., 2017`."""
    title: str = ""
    url: str | None = None
    design: str = ""
    """Its design and size, in a line."""
    is_review: bool = False
    """A narrative one, which has no results of its own."""
    conclusion: str = ""
    rank: int | None = None
    """Its place among search results, the strongest lowest."""
    retracted: bool = False
    dropped: bool = False


@dataclass
class CaseEvidence:
    """One claim of one paper that bears on the patient."""

    origin: Origin
    paper: CitedPaper
    profile: str
    match: Match
    disease: Term | None
    relation: Relation
    type: str
    claim: str
    """In plain words: `benefit`, `resistance`, `no resistance found`, `poor outcome`, `unclear` and so on."""
    effect: Benefit
    level: str
    text: str = ""
    """CIViC's statement, or the paper's own sentence."""
    sentences: Sequence[int] = ()
    """Those of the abstract that a finding rests on, the most telling first."""
    study: str = ""
    """The paper's design and size, with its result if that is this row's therapy's."""
    result: str = ""
    """The effect in the patients who have the profile, such as `ORR 61%`."""
    item_id: str | None = None
    item_url: str | None = None
    rating: int | None = None
    caveats: list[str] = field(default_factory=list)
    accepted: bool = True
    """False for an item that CIViC's editors have yet to accept."""
    confidence: float | None = None
    is_thin: bool = False
    """A suggestion with too little behind it for the summary."""
    decides: bool = False
    """Whether its row's effect and level rest on it."""
    also: list["CaseEvidence"] = field(default_factory=list)
    """Further items in which the same paper says the same of this therapy."""

    @property
    def same_disease(self) -> bool:
        """Also true of its subtypes and parents."""
        return self.relation != "other"

    @property
    def side(self) -> str:
        return side_of(self.claim, self.effect)

    @property
    def counts(self) -> bool:
        return not (self.paper.retracted or self.paper.dropped)

    def record(self) -> dict[str, Any]:
        claim = "origin profile same_disease relation type claim effect level text study result"
        names = f"{claim} item_id item_url rating caveats confidence is_thin decides"
        return {
            **{name: getattr(self, name) for name in names.split()},
            **{
                name: value
                for name, value in vars(self.paper).items()
                if name not in ("key", "rank", "is_review")
            },
            "paper": self.paper.key,
            "match": self.match.closeness,
            "variants": list(self.match.variants),
            "narrower": self.match.narrower,
            "disease": self.disease and vars(self.disease),
            "also": [each.item_id for each in self.also if each.item_id],
        }


def side_of(claim: str, effect: Benefit) -> str:
    """Evidence agrees with that on the same side: resistance is no benefit too."""
    return claim if effect == "unclear" else effect
