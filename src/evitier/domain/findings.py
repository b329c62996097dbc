"""A claim in the shape of a CIViC evidence item."""

from dataclasses import dataclass
from typing import Literal

from evitier.domain.effects import Effect
from evitier.domain.significance import ClinicalEffect, clinical_effect, takeaway

Verdict = Literal["benefit", "no benefit", "unclear"]
LIKELY = 0.5
"""The confidence from which a suggestion is likelier right than wrong."""


@dataclass(frozen=True)
class Term:
    """A disease or therapy; `id` is None for one that the lexicon lacks."""

    id: str | None
    name: str


@dataclass
class Finding:
    """`type`, `direction` and `significance` hold CIViC's values in lower case."""

    profile: str
    disease: Term | None
    therapies: list[Term]
    type: str
    direction: str
    significance: str
    firm: bool
    """Unless it is firm, people are shown "unclear" in place of the direction and significance."""
    level: str
    confidence: float | None
    """The calibrated chance that it is right; None from a language model, which has no such measure."""
    sentences: list[int]
    """Indices of the sentences that it rests on, the best first."""
    interaction: str | None = None
    """For several therapies: `combination`, `substitutes` or `sequential`."""
    effect: Effect | None = None
    """The result in the patients who have this profile, if the abstract gives one."""
    rule: str | None = None
    """The name of the rule that read its direction in the text, if one did."""
    doubt: str | None = None
    """The check, if any, that a suggestion failed. It keeps it out of a case's report."""

    @property
    def clinical_effect(self) -> ClinicalEffect:
        """What people are shown, which is unclear unless the finding is firm."""
        if not self.firm:
            return ClinicalEffect.UNCLEAR
        return clinical_effect(self.type, self.direction, self.significance)

    @property
    def claim(self) -> str:
        """The best guess at what a reader takes away, firm or not."""
        return takeaway(self.type, self.direction, self.significance)

    @property
    def verdict(self) -> Verdict:
        """Whether the therapies help. It is `unclear` unless the finding is firm, and says so."""
        claim = self.claim if self.firm else None
        return "benefit" if claim == "benefit" else "no benefit" if claim == "no benefit" else "unclear"
