"""The therapies that a patient has had, and how they bear on a report's rows."""

from dataclasses import dataclass
from typing import Literal

from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.regimen import Regimen

Outcome = Literal["progressed", "not tolerated", "ongoing"]


@dataclass(frozen=True)
class PriorTherapy:
    text: str
    """As typed."""
    regimen: Regimen
    outcome: Outcome | None = None
    detail: str = ""
    """Dates, a dose or a line of therapy, which are shown and not used."""
    unknown: tuple[str, ...] = ()
    """Its names that the lexicon lacks. They match only a row of the very same name."""
    remark: str = ""
    """Further words, such as `stopped for pneumonitis`, which are shown and not understood."""

    @property
    def lacks_outcome(self) -> bool:
        """Whether its remark may tell an outcome, so that people are asked."""
        return bool(self.remark and not self.outcome)


@dataclass(frozen=True)
class PriorMark:
    prior: PriorTherapy
    relation: Literal["given", "combination", "class"]
    """Whether the patient has had all of the row's drugs, some of them, or another drug of their class."""
    new_drugs: tuple[str, ...] = ()
    """The row's targeted drugs that no prior therapy bears on; none if any drug was not tolerated."""


@dataclass(frozen=True)
class PriorResistance:
    """Evidence that the patient's alterations resist a drug on which the disease progressed."""

    regimen: Regimen
    evidence: CaseEvidence
