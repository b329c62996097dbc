"""The one shape of evidence: a knowledge base's item, a reader's finding or a model's suggestion."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from evitier.domain.findings import Finding, Term
from evitier.domain.significance import ClinicalEffect, clinical_effect
from evitier.evidence.regimen import Regimen, alternatives, regimen_of


class Trust(IntEnum):
    """Who vouches for a claim. Code that weighs claims asks this, and never for their source."""

    SUGGESTED = 0
    """A model read it in an abstract."""
    SUBMITTED = 1
    """A curator wrote it, and no editor has accepted it yet."""
    CONFIRMED = 2
    """A reader of this library checked it against its paper."""
    CURATED = 3


@dataclass(frozen=True)
class Citation:
    key: str
    """A PMID if there is one; else such as `ASCO:1234`, `doi:10.1/x`, `NCT01234567` or `id:12`."""
    label: str = ""
    """Such as `Mok et al., 2017`."""

    @property
    def pmid(self) -> str | None:
        return self.key if self.key.isdecimal() else None


@dataclass(frozen=True, kw_only=True)
class Claim:
    """What a profile means in a disease. Every source speaks in CIViC's type, direction and significance."""

    source: str
    """Its source's key, such as `civic` or `topograph`; `reader` or `suggested` for a paper's finding."""
    trust: Trust
    profile: str
    """As `profile.read_profile` reads it."""
    diseases: tuple[Term, ...] = ()
    """It holds in each of these."""
    excepted_diseases: tuple[Term, ...] = ()
    therapies: tuple[tuple[str, ...], ...] = ()
    """Alternatives, each the therapies that are given together, as the source spells them."""
    sequential: bool = False
    type: str = "predictive"
    direction: str = "supports"
    significance: str
    level: str
    """On CIViC's scale, to compare sources by: A is a standard of care, and B a clinical study."""
    grade: str
    """The source's own, which is the one to show: `B`, `1B`, `R1`, `Tier I, level A`."""
    citations: tuple[Citation, ...] = ()
    statement: str = ""
    germline: bool = False
    """Whether it is about carriers of a germline variant."""
    somatic: bool = False
    """Whether it expressly leaves such carriers out."""
    id: str = ""
    """Within its source."""
    url: str | None = None
    rating: int | None = None
    """Curators' stars, from 1 to 5."""
    approval: str = ""
    guideline: str = ""
    flagged: bool = False
    """Whether somebody has asked the source's editors to look at it again."""
    confidence: float | None = None
    """A model's, that its suggestion is right."""
    sentences: tuple[int, ...] = ()
    """Those of the cited abstract that a finding rests on."""
    result: str = ""
    """The cited paper's result in the patients who have the profile, such as `ORR 61%`."""

    @property
    def pmid(self) -> str | None:
        """That of its first citation. An item of CIViC's, like a finding, has only one."""
        return self.citations[0].pmid if self.citations else None

    @property
    def disease(self) -> Term | None:
        """The first. An item of CIViC's, like a finding, has at most one."""
        return self.diseases[0] if self.diseases else None

    @property
    def therapy_names(self) -> tuple[str, ...]:
        return tuple(name for group in self.therapies for name in group)

    @property
    def interaction(self) -> str | None:
        """CIViC's word for how several therapies stand to each other."""
        if len(self.therapy_names) < 2:
            return None
        return (
            "substitutes" if len(self.therapies) > 1 else "sequential" if self.sequential else "combination"
        )

    @cached_property
    def effect(self) -> ClinicalEffect:
        return clinical_effect(self.type, self.direction, self.significance)

    @cached_property
    def regimens(self) -> tuple[Regimen, ...]:
        return tuple(dict.fromkeys(regimen_of(group, self.sequential) for group in self.therapies))


def claim_from(finding: Finding, citation: Citation, *, confirmed: bool, result: str = "") -> Claim:
    """A paper's finding as a claim. A suggestion that is not firm has no direction."""
    return Claim(
        source="reader" if confirmed else "suggested",
        trust=Trust.CONFIRMED if confirmed else Trust.SUGGESTED,
        profile=finding.profile,
        diseases=(finding.disease,) if finding.disease else (),
        therapies=alternatives((each.name for each in finding.therapies), finding.interaction),
        sequential=finding.interaction == "sequential",
        type=finding.type,
        direction=finding.direction if finding.firm or confirmed else "",
        significance=finding.significance,
        level=finding.level,
        grade=finding.level,
        citations=(citation,),
        confidence=None if confirmed else finding.confidence,
        sentences=tuple(finding.sentences),
        result=result,
    )
