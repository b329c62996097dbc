"""The rows of a case's report, and what was decided of each. `cases` decides, and `reports` has the words."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Literal

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence, CitedPaper
from evitier.evidence.decisions import BoardDecision, BoardVerdict, RowStanding
from evitier.evidence.history import PriorMark
from evitier.evidence.matching import Closeness
from evitier.evidence.regimen import Regimen

Tier = Literal["standard", "clinical", "avoid", "other cancer", "early"]
TIERS: tuple[Tier, ...] = ("standard", "clinical", "avoid", "other cancer", "early")
"""In the order of the page."""
Section = Literal["for", "against", "elsewhere", "loose", "suggested"]
_SECTIONS: dict[Tier, Section] = {
    "standard": "for",
    "clinical": "for",
    "avoid": "against",
    "other cancer": "elsewhere",
    "early": "loose",
}


_FORMULATION = re.compile(r"^(?:nab-|(?:pegylated )?liposomal )")


class Ruling(Enum):
    """The way in which a rule of `cases.rules` decided a row."""

    CLASS_OF_DRIVER = auto()
    MOST_SPECIFIC = auto()
    COMBINATION = auto()
    SECOND_CHANGE = auto()
    RESISTANCE_IN_PATIENTS = auto()
    DRIVER_RESISTS = auto()
    RELIES_ON_DRUG = auto()
    CLASS_RESISTED = auto()
    LACKS_RECEPTOR = auto()
    DISPUTED = auto()
    WEAK_SIGN = auto()
    STANDARD_OF_CARE = auto()
    STANDARD_RESISTANCE = auto()
    NOT_PREDICTIVE = auto()
    ONLY_SUGGESTED = auto()


@dataclass(frozen=True)
class RowVerdict:
    tier: Tier
    effect: ClinicalEffect
    ruling: Ruling
    lead: CaseEvidence
    """The evidence that decided."""
    on: tuple[Alteration, ...]
    """The alterations that it was decided on."""
    opposed: CaseEvidence | None = None
    """The best evidence of benefit that was overruled or disputed."""


@dataclass(frozen=True)
class Withdrawal:
    drug: str
    year: int
    reason: str


@dataclass(eq=False)
class Row:
    """A regimen; or what an alteration says of prognosis, diagnosis or predisposition."""

    key: str
    """What names it to `Cases.drop` and `Cases.comment`, in every later report too."""
    title: str
    regimen: Regimen | None
    evidence: list[CaseEvidence]
    """What agrees with the verdict first, the strongest leading."""
    verdict: RowVerdict
    cautions: list[CaseEvidence] = field(default_factory=list)
    """Evidence against a benefit that did not move it."""
    offered_in: list[str] = field(default_factory=list)
    """Of a regimen to avoid, the titles of the options that hold it."""
    withdrawal: Withdrawal | None = None
    comment: str = ""
    dropped: bool = False
    raised_from: RowStanding | None = None
    """How it stood when it was dropped, if its evidence has grown stronger since."""
    decision: BoardDecision = field(default_factory=BoardDecision)
    prior: PriorMark | None = None

    @property
    def is_set_back(self) -> bool:
        """Whether it is an option that brings nothing which the patient has not had."""
        return self.is_option and self.prior is not None and not self.prior.new_drugs

    @property
    def is_overruled(self) -> bool:
        """Whether the board has turned down an option, or taken a row off what to avoid."""
        own = "option" if self.is_option else "avoid" if self.tier == "avoid" else None
        return own is not None and self.decision.verdict not in (None, own)

    @property
    def is_annotated(self) -> bool:
        """Whether people have said something of it, so that it is never folded away."""
        return bool(self.comment or self.raised_from or self.decision != BoardDecision())

    @property
    def standing(self) -> RowStanding:
        return RowStanding(self.tier, self.verdict.effect.value, self.lead.level, self.lead.is_suggested)

    @cached_property
    def names(self) -> list[str]:
        """The active substances: nab-paclitaxel has a row of its own, and is paclitaxel here."""
        return [_FORMULATION.sub("", drug) for drug in self.regimen.drugs] if self.regimen else []

    @property
    def tier(self) -> Tier:
        return self.verdict.tier

    @property
    def lead(self) -> CaseEvidence:
        return self.verdict.lead

    @property
    def section(self) -> Section:
        return "suggested" if self.verdict.ruling is Ruling.ONLY_SUGGESTED else _SECTIONS[self.tier]

    @property
    def is_option(self) -> bool:
        return self.section == "for"

    @property
    def deciding(self) -> list[CaseEvidence]:
        """The evidence that says what the lead says, in the same disease, and is as far trusted."""
        return [each for each in self.evidence if agrees(each, self.lead)]


@dataclass(frozen=True)
class Choice:
    """A row as people have treated it. It outlasts the row itself."""

    key: str
    title: str
    row: Row | None
    """None for a therapy that people added, and for a row that the report no longer has."""
    decision: BoardDecision
    comment: str = ""
    picked: bool = False
    dropped: bool = False

    @property
    def is_gone(self) -> bool:
        return self.row is None and not self.decision.added

    @property
    def proposed(self) -> BoardVerdict | None:
        """Where the rules put it; None for weaker evidence, which is on a sheet only if it is picked."""
        if self.row and self.row.is_option:
            return "option"
        return "avoid" if self.row and self.row.tier == "avoid" else None

    @property
    def verdict(self) -> BoardVerdict:
        """Where it stands on a sheet that has it."""
        if not self.row:
            return self.decision.verdict or "neither"
        against = ClinicalEffect.RESISTANCE, ClinicalEffect.ADVERSE_RESPONSE
        is_against = self.row.verdict.effect in against
        return self.decision.verdict or self.proposed or ("avoid" if is_against else "option")


@dataclass(frozen=True)
class Selection:
    """The rows of a case's sheet, in order."""

    options: list[Choice] = field(default_factory=list)
    avoid: list[Choice] = field(default_factory=list)
    neither: list[Choice] = field(default_factory=list)
    """Rows that people overruled as neither an option nor to be avoided, and picks that are gone."""
    is_picked: bool = False
    """False while the options are evitier's proposal."""

    @property
    def choices(self) -> list[Choice]:
        return [*self.options, *self.avoid, *self.neither]


class Novelty(Enum):
    """Why a paper is listed as new."""

    CONTRADICTS = auto()
    ONLY_EVIDENCE = auto()
    OUTRANKS = auto()


@dataclass(frozen=True)
class NewPaper:
    """A model's suggestion that a reader should confirm or reject."""

    evidence: CaseEvidence
    regimen: Regimen
    novelty: Novelty
    row: Row | None
    """What the sources say of its regimen, if anything."""


@dataclass(frozen=True)
class Mention:
    """A paper that names a patient's variant, its codon or its exon, with no finding on it."""

    paper: CitedPaper
    profile: str
    closeness: Closeness
    text: str
    """The sentence that does; empty if only the title does."""


@dataclass(frozen=True)
class PaperNote:
    paper: CitedPaper
    text: str
    is_own: bool = False
    """The paper's own, which belongs to no case."""


def agrees(evidence: CaseEvidence, lead: CaseEvidence) -> bool:
    return (evidence.effect, evidence.same_disease, evidence.is_suggested) == (
        lead.effect,
        lead.same_disease,
        lead.is_suggested,
    )
