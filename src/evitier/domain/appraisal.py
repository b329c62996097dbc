"""Where a paper stands once a reader and CIViC have had their say, and counts of such papers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import IntFlag, auto

from evitier.domain.assessment import READER, Assessment
from evitier.domain.finding_reviews import (
    Coverage,
    CuratedFinding,
    FindingReview,
    StandingFinding,
    standing_findings,
)
from evitier.domain.full_text import VariantPassage
from evitier.domain.opinions import Disagreement
from evitier.domain.strength import DIGITS, is_out_of_scope, strength_of
from evitier.domain.study import StudyFacts
from evitier.domain.study_corrections import FactCorrections, following_correction, with_corrections


class Mark(IntFlag):
    """Libraries store these bits, so new ones go at the end."""

    OUT_OF_SCOPE = auto()
    RETRACTED = auto()
    NEEDS_REVIEW = auto()
    NO_ABSTRACT = auto()
    FAILED = auto()
    CONFIRMED = auto()
    CORRECTED = auto()
    IN_CIVIC = auto()
    NO_PMID = auto()
    DISPUTED = auto()


@dataclass
class Appraisal:
    """An assessment, with what a reader and CIViC say of the same paper."""

    assessment: Assessment
    confirmed: list[str] | None = None
    """The levels that a reader confirmed or gave; None until then."""
    note: str = ""
    """The paper's own, which belongs to no case or collection."""
    curated: list[str] | None = None
    """The levels that CIViC's curators gave; None if the paper is not known to be in CIViC."""
    civic_unchecked: bool = field(default=False, kw_only=True)
    """Whether others were compared with CIViC, and this paper has no PMID to be compared by."""
    collection_note: str = field(default="", kw_only=True)
    """The note of the case or collection in which the paper is being shown."""
    in_full_text: VariantPassage | None = field(default=None, kw_only=True)
    """Where the body names a variant that was searched for, if the title and abstract do not."""
    finding_reviews: list[FindingReview] = field(default_factory=list, kw_only=True)
    findings_in_civic: dict[str, Coverage] = field(default_factory=dict, kw_only=True)
    """By the keys of `findings`."""
    matching_findings: list[str] | None = field(default=None, kw_only=True)
    """After a search by finding, the keys of those that match."""
    study_corrections: FactCorrections = field(default_factory=FactCorrections, kw_only=True)
    disagreements: list[Disagreement] = field(default_factory=list, kw_only=True)

    @property
    def study(self) -> StudyFacts | None:
        """The study's facts, with a reader's corrections."""
        return with_corrections(self.assessment.study, self.study_corrections)

    @property
    def with_corrected_study(self) -> Assessment:
        return replace(self.assessment, study=self.study) if self.study_corrections else self.assessment

    def disagreement_on(self, finding: str) -> Disagreement | None:
        """By the finding's key."""
        return next((each for each in self.disagreements if each.subject == finding), None)

    @property
    def curated_findings(self) -> list[CuratedFinding]:
        """CIViC's items on the paper, which only a library knows."""
        return []

    @property
    def findings(self) -> list[StandingFinding]:
        """With a reader's decisions. A paper that a reader put out of scope has no suggestions."""
        suggestions = [] if self.confirmed == [] else self.assessment.findings or []
        findings = standing_findings(suggestions, self.assessment.sentences, self.finding_reviews)
        for each in findings:
            each.in_civic = self.findings_in_civic.get(each.key)
            effect = following_correction(each.finding.effect, self.assessment.study, self.study_corrections)
            if effect is not each.finding.effect:
                each.finding = replace(each.finding, effect=effect)
        return findings

    @property
    def levels(self) -> list[str]:
        """The reader's levels, or else the model's."""
        return self.assessment.levels if self.confirmed is None else self.confirmed

    @property
    def proposed(self) -> list[str] | None:
        """What confirming would record: CIViC's levels, or else the model's.

        That is no level for a paper out of scope, and None if nobody said anything.
        """
        if self.curated:
            return list(self.curated)
        return [] if self.assessment.out_of_scope else self.assessment.levels or None

    @property
    def is_confirmed(self) -> bool:
        """Whether a reader agreed with CIViC or with the model, rather than correct them."""
        return self.confirmed is not None and self.confirmed in (self.assessment.levels, self.proposed)

    @property
    def listed_levels(self) -> list[str]:
        """The levels under which filters find the paper and counts include it.

        Until a reader decides, those are CIViC's and the model's, and B for a study that is "possible A".
        """
        if self.confirmed is not None:
            return self.confirmed
        predicted, study = self.assessment.levels, self.study
        may_be_trial = "A" in predicted and not (study and study.design in ("guideline", "review"))
        return sorted({*predicted, *(self.curated or ()), *"B" * may_be_trial})

    @property
    def types(self) -> list[str]:
        """Types of evidence, which mean nothing for a paper that is out of scope."""
        return [] if self.out_of_scope else self.assessment.types

    @property
    def heading(self) -> str:
        return self.assessment.paper.heading

    @property
    def key_sentences(self) -> list[tuple[list[str], str]]:
        return self.assessment.key_sentences

    @property
    def strength(self) -> float | None:
        """The assessment's strength, with the reader's levels or else CIViC's in place of the model's."""
        return strength_of(self.with_corrected_study, self.confirmed, self.curated)

    @property
    def rank(self) -> int:
        """A whole number to sort by: lower for stronger evidence, and highest for a paper without labels."""
        return round((1 - (self.strength or 0.0)) * pow(10.0, DIGITS))

    @property
    def out_of_scope(self) -> bool:
        return is_out_of_scope(self.assessment, self.confirmed, self.curated)

    @property
    def needs_review(self) -> bool:
        return (self.assessment.needs_review and self.confirmed is None) or bool(self.disagreements)

    @property
    def marks(self) -> int:
        assessment = self.assessment
        agrees = self.is_confirmed
        applies = {
            Mark.OUT_OF_SCOPE: self.out_of_scope,
            Mark.RETRACTED: assessment.paper.retracted,
            Mark.NEEDS_REVIEW: self.needs_review and assessment.status == "ok",
            Mark.NO_ABSTRACT: assessment.status == "no_abstract",
            Mark.FAILED: assessment.status == "failed",
            Mark.CONFIRMED: agrees,
            Mark.CORRECTED: self.confirmed is not None and not agrees,
            Mark.IN_CIVIC: self.curated is not None,
            Mark.NO_PMID: not assessment.paper.pmid,
            Mark.DISPUTED: bool(self.disagreements),
        }
        return sum(mark for mark in applies if applies[mark])

    def as_reviewed(self) -> Assessment:
        """The assessment with the reader's levels and facts in place of the model's."""
        if self.confirmed is None:
            return self.with_corrected_study
        return replace(
            self.with_corrected_study,
            levels=self.confirmed,
            out_of_scope=self.out_of_scope,
            needs_review=bool(self.disagreements),
            decided_by=READER,
        )


@dataclass
class Tally:
    """How many papers have each level and each mark. A paper may have several levels."""

    papers: int = 0
    levels: Counter[str] = field(default_factory=Counter)
    out_of_scope_levels: Counter[str] = field(default_factory=Counter)
    """How many of each level's papers are out of scope."""
    no_level: int = 0
    out_of_scope: int = 0
    retracted: int = 0
    needs_review: int = 0
    no_abstract: int = 0
    failed: int = 0

    def add(self, levels: Iterable[str], marks: int, papers: int = 1) -> None:
        counts = dict.fromkeys(levels, papers)
        self.papers += papers
        self.levels.update(counts)
        self.out_of_scope_levels.update(counts if marks & Mark.OUT_OF_SCOPE else {})
        self.no_level += papers * (not counts and not marks & (Mark.NO_ABSTRACT | Mark.FAILED))
        for name in ("out_of_scope", "retracted", "needs_review", "no_abstract", "failed"):
            setattr(self, name, getattr(self, name) + papers * bool(marks & Mark[name.upper()]))

    def count(self, appraisal: Appraisal) -> Appraisal:
        self.add(appraisal.listed_levels, appraisal.marks)
        return appraisal
