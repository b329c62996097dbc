"""A claim as it bears on one patient."""

from dataclasses import dataclass, field
from functools import cached_property

from evitier.domain.findings import Term
from evitier.domain.significance import ClinicalEffect
from evitier.domain.study import Design
from evitier.evidence.alteration import Alteration
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.profile_matching import Match, MatchedPart
from evitier.lexicon.diseases import Relation


@dataclass(eq=False)
class CitedPaper:
    """One for each paper in a report. What only its abstract tells is empty unless the library has it."""

    key: str
    """Its `Citation.key`, which names it to `Cases.drop`."""
    pmid: str | None = None
    label: str = ""
    library_id: int | None = None
    has_abstract: bool = False
    doi: str | None = None
    title: str = ""
    design: Design | None = None
    conclusion: str = ""
    rank: int | None = None
    """Its place among search results, the strongest lowest."""
    retracted: bool = False
    disputed: bool = False
    """Whether readers disagree on its levels, its study or a finding."""
    dropped: bool = False

    @property
    def counts(self) -> bool:
        return not (self.retracted or self.dropped)


@dataclass(eq=False)
class CaseEvidence:
    claim: Claim
    matches: tuple[Match, ...]
    """Each way in which the patient has its profile, the most specific first."""
    disease: Term | None
    """Of the claim's diseases, the nearest to the patient's."""
    relation: Relation
    papers: list[CitedPaper] = field(default_factory=list)
    """The best one first."""
    quotation: str = ""
    """The sentence of its paper that a finding rests on."""
    study: str = ""
    """The first paper's design and size, with its result if that is the row's therapy's."""
    has_result: bool = False

    @property
    def match(self) -> Match:
        return self.matches[0]

    @property
    def effect(self) -> ClinicalEffect:
        return self.claim.effect

    @cached_property
    def level(self) -> str:
        """The level that it is weighed at: what no editor has accepted is no standard of care."""
        return self.claim.level if self.claim.trust > Trust.SUBMITTED else max(self.claim.level, "B")

    @property
    def is_suggested(self) -> bool:
        return self.claim.trust == Trust.SUGGESTED

    @property
    def is_in_patients(self) -> bool:
        return self.level <= "C"

    @property
    def same_disease(self) -> bool:
        """Also true of its subtypes and parents, and of cancer or solid tumours as a whole."""
        return self.relation != "other"

    @property
    def counts(self) -> bool:
        """False if all its papers are retracted or dropped."""
        return not self.papers or any(paper.counts for paper in self.papers)

    @cached_property
    def parts(self) -> list[MatchedPart]:
        """Of all its matches."""
        return list(dict.fromkeys(part for match in self.matches for part in match.parts))

    @cached_property
    def alterations(self) -> list[Alteration]:
        """Of all its matches."""
        return list(dict.fromkeys(each for match in self.matches for each in match.alterations))
