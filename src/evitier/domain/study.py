"""What an abstract says of its study. What it does not settle is None."""

from dataclasses import dataclass, field
from typing import Literal

from evitier.domain.effects import Effect, main_effect

Design = Literal[
    "guideline",
    "systematic review",
    "randomised trial",
    "trial",
    "observational",
    "case report",
    "preclinical",
    "review",
    "protocol",
    "other",
]
QuotedFact = Literal["participants", "population", "intervention", "comparator", "result"]


@dataclass
class FactSource:
    """The words of the paper that a fact was read from."""

    fact: QuotedFact
    field: Literal["title", "abstract"]
    start: int
    end: int
    rule: str | None = None
    """The name of the rule that found them."""


@dataclass
class StudyFacts:
    """`population`, `intervention` and `comparator` are quoted from the paper."""

    design: Design | None = None
    phase: str | None = None
    """Such as `3` or `1/2`."""
    participants: int | None = None
    population: str | None = None
    intervention: str | None = None
    comparator: str | None = None
    result: Literal["positive", "negative"] | None = None
    """Whether a randomised trial met its primary endpoint."""
    registrations: list[str] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    analysis: Literal["secondary", "pooled"] | None = None
    """Set when a paper looks again at one trial's data, or at several trials' together."""
    counted: Literal["people", "samples"] | None = None
    """What `participants` counts: samples or tumours only where the abstract gives no number of people."""
    sources: list[FactSource] = field(default_factory=list)


def bears_on_result(effect: Effect, facts: StudyFacts) -> bool:
    """Whether an effect may stand beside the result: it is on that endpoint, or in the sentence behind it."""
    decisive = (each for each in facts.sources if each.fact == "result")
    return (
        not facts.result or effect.primary or any(each.start <= effect.start < each.end for each in decisive)
    )


def headline_effect(facts: StudyFacts) -> Effect | None:
    """The main effect among those that compare treatments and may stand beside the result."""
    return main_effect(
        [each for each in facts.effects if not each.prognostic and bears_on_result(each, facts)]
    )
