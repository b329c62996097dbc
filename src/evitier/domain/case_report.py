"""A patient's evidence, summed up by therapy. `cases` decides all of it, and `reports` draws it."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from evitier.domain.case_evidence import Benefit, CaseEvidence, CitedPaper, Closeness, Origin, side_of
from evitier.domain.findings import Term
from evitier.evidence.typed import Typed

Section = Literal["for", "against", "unclear", "suggested", "loose", "elsewhere"]
"""`loose` has only weak evidence on the gene's changes at large, and `elsewhere` only other cancers."""
SECTIONS: tuple[Section, ...] = ("for", "against", "unclear", "suggested", "loose", "elsewhere")


@dataclass
class Stance:
    """What some of a row's papers say of one variant: `EGFR T790M`, `resistance`, at level A, 5 papers."""

    subject: str
    claim: str
    effect: Benefit
    level: str
    papers: int
    origin: Origin
    decides: bool = True
    """If not, it is shown because it disagrees or is stronger."""
    where: str = ""
    """What sets it apart, such as `in other cancers`."""
    variants: tuple[str, ...] = ()
    """The patient's variants that `subject` matches."""

    @property
    def side(self) -> str:
        return side_of(self.claim, self.effect)


@dataclass
class Mention:
    """A paper that names a patient's variant, its codon or its exon, with no finding on it."""

    paper: CitedPaper
    profile: str
    closeness: Closeness
    text: str
    """The sentence that does; empty if only the title does."""


@dataclass
class EvidenceRow:
    """A therapy or combination; or what one variant says of prognosis, diagnosis or predisposition."""

    key: str
    """What names it to `Cases.drop` and `Cases.comment`, in every later report too."""
    names: list[str]
    title: str
    type: str
    evidence: list[CaseEvidence]
    """A paper once for each effect that it claims; those that decide come first, the leading one at 0."""
    is_class: bool = False
    """Whether it names only kinds of treatment, such as MEK inhibitors, and no drug."""
    section: Section = "unclear"
    effect: Benefit = "unclear"
    verdict: str = "unclear"
    """The effect in the words to show, such as `resistance`."""
    level: str = ""
    stances: list[Stance] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    papers: int = 0
    """How many count, in the row's own disease unless it has only others."""
    unlisted: int = 0
    """Suggestions that were weighed, and that `evidence` is too long to hold."""
    left_out: list[CaseEvidence] = field(default_factory=list)
    """From papers that are retracted, or that the analyst dropped."""
    comment: str = ""
    dropped: bool = False

    @property
    def lead(self) -> CaseEvidence:
        return self.evidence[0]

    @property
    def closest(self) -> CaseEvidence:
        """The closest match among the evidence that gives the row its verdict and level."""
        lead = self.lead
        items = (each for first in self.evidence for each in (first, *first.also))
        alike = (
            each for each in items if each.decides and (each.side, each.level) == (lead.side, self.level)
        )
        return min((lead, *alike), key=lambda each: each.match.distance)

    def record(self) -> dict[str, Any]:
        names = "names effect level key title type section verdict papers cautions comment unlisted"
        return {
            **{name: getattr(self, name) for name in names.split()},
            "origin": self.lead.origin,
            "match": self.closest.match.closeness,
            "same_disease": self.lead.same_disease,
            "stances": [vars(each) for each in self.stances],
            "evidence": [each.record() for each in self.evidence],
        }


@dataclass
class PaperNote:
    paper: CitedPaper
    text: str
    is_own: bool = False
    """The paper's own, which belongs to no case."""


@dataclass
class CaseReport:
    name: str | None
    """None for a case that is not stored."""
    date: str
    disease: Term
    variants: list[str]
    typed_disease: Typed
    typed_variants: list[Typed]
    comment: str = ""
    therapies: list[EvidenceRow] = field(default_factory=list)
    """In the order of `SECTIONS`, and the best supported first in each."""
    other_evidence: list[EvidenceRow] = field(default_factory=list)
    """Prognostic, diagnostic, predisposing, oncogenic and functional."""
    unmet: list[Stance] = field(default_factory=list)
    """Curated profiles that have one of the patient's changes, and need another that the case lacks."""
    mentions: list[Mention] = field(default_factory=list)
    """For variants that have little evidence."""
    dropped_rows: list[EvidenceRow] = field(default_factory=list)
    left_out: list[CitedPaper] = field(default_factory=list)
    """The papers that would have counted, and are retracted or dropped."""
    notes: list[PaperNote] = field(default_factory=list)
    own_notes: int = 0
    """How many of its papers have a note of their own, whether `notes` has those or not."""
    civic_date: str | None = None
    library_papers: int = 0
    reliability: str = ""
    """How often suggestions were right when that was measured, in a sentence."""
    warnings: list[str] = field(default_factory=list)

    def record(self) -> dict[str, Any]:
        """What `evitier case report --json` prints."""
        return {
            "disease": vars(self.disease),
            "variants": self.variants,
            "therapies": [row.record() for row in self.therapies],
            "other_evidence": [row.record() for row in self.other_evidence],
            "unmet": [vars(each) for each in self.unmet],
            "mentions": [asdict(each) for each in self.mentions],
            "notes": [
                {"paper": each.paper.key, "text": each.text, "own": each.is_own} for each in self.notes
            ],
            "dropped_rows": [row.key for row in self.dropped_rows],
            "dropped_papers": [paper.key for paper in self.left_out if paper.dropped],
            "retracted_papers": [paper.key for paper in self.left_out if paper.retracted],
            "understood": [vars(each) for each in (self.typed_disease, *self.typed_variants)],
            **{
                name: getattr(self, name)
                for name in "name comment date civic_date library_papers reliability warnings".split()
            },
        }
