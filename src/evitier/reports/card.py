"""The words that every view has for a paper, so that the terminal, the report and the page agree."""

from typing import NamedTuple

from evitier.domain.appraisal import Appraisal
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVEL_NAMES, LEVELS, TENTATIVE_LEVELS
from evitier.models.base import Model
from evitier.wording.study_line import DESIGN_NAMES

NEGATIVE = "Negative trial"
STUDY_FILTERS = {
    "design": ("Design", DESIGN_NAMES | {"trial": "Trial, not randomised"}),
    "phase": ("Phase", {phase: f"Phase {phase}" for phase in "1234"}),
    "min_participants": ("Size", {size: f"{size:,} or more" for size in (10, 30, 100, 300, 1000)}),
    "result": ("Result", {"positive": "Met its endpoint", "negative": "Negative trial"}),
}
"""The pages' filters by study facts, each with its label and the names of its choices."""
_WIDEST_TELLING_INTERVAL = 0.6


class Level(NamedTuple):
    letter: str
    possible: bool
    probability: float | None
    curated: bool = False


def shown_levels(card: Appraisal) -> list[Level]:
    """The reader's levels; or else CIViC's, and then the model's others, firm before possible."""
    if card.confirmed is not None:
        return [Level(letter, False, None) for letter in card.confirmed]
    probabilities = card.assessment.probabilities or {}
    curated = card.curated or []
    predicted = sorted(set(card.levels) - set(curated), key=lambda each: (each in TENTATIVE_LEVELS, each))
    return [
        *(Level(each, False, None, curated=True) for each in curated),
        *(Level(each, each in TENTATIVE_LEVELS, probabilities.get(each)) for each in predicted),
    ]


def result_mark(card: Appraisal) -> str | None:
    """What must catch the eye, since the level alone would suggest that a therapy worked."""
    if not (study := card.study):
        return None
    return NEGATIVE if study.result == "negative" else "No results" if study.design == "protocol" else None


def citation(paper: Paper) -> list[str]:
    """Year, journal and publication types, as far as the input has them."""
    return [
        part for part in (str(paper.year or ""), paper.journal, ", ".join(paper.distinctive_types)) if part
    ]


def measured_precision(levels_model: Model | None) -> dict[str, str]:
    """For each level that was measured, how often a prediction of it was right, in words."""
    measures = levels_model.provenance.scores.get("measures", {}) if levels_model else {}
    found = {level: measures.get(f"precision:{level}") for level in LEVELS.labels}
    return {level: _how_often(share) for level, share in found.items() if share}


def _how_often(share: dict[str, float]) -> str:
    if share["low"] == share["high"]:  # a bootstrap of a few like cases has no spread
        return "an unknown share of the time (too few cases)"
    interval = f"95% interval {share['low']:.0%} to {share['high']:.0%}"
    if share["high"] - share["low"] > _WIDEST_TELLING_INTERVAL:
        return f"an unknown share of the time (too few cases; {interval})"
    return f"{share['value']:.0%} of the time ({interval})"


def count_name(level: str) -> str:
    """What a level is called beside its count."""
    return f"Possibly {LEVEL_NAMES[level].lower()}" if level in TENTATIVE_LEVELS else LEVEL_NAMES[level]


def percent(probability: float) -> str:
    """No model is certain, so rounding stops short of 0% and 100%."""
    return f"{min(max(probability, 0.01), 0.99):.0%}"
