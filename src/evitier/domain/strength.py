"""How strong a paper's evidence is, from 0 to 1: the one order of the terminal, reports and the library.

The level chooses a band of the scale, and the study's merit a place within the band.
"""

from collections.abc import Collection
from math import log10
from typing import Protocol

from evitier.domain.paper import Paper
from evitier.domain.study import StudyFacts

Band = tuple[float, float]
Given = Collection[str] | None

DIGITS = 4
BANDS: dict[str, Band] = {
    "A": (0.91, 1.0),
    "B": (0.5, 0.9),
    "C": (0.45, 0.49),
    "D": (0.4, 0.44),
    "E": (0.37, 0.39),
    "no level": (0.34, 0.36),
    "review": (0.31, 0.33),
    "out of scope": (0.1, 0.3),
    "protocol": (0.06, 0.09),
    "retracted": (0.01, 0.05),
}

# Merit, from 0 to 1, adds up design, size, rating and certainty. Phase 3 starts above where a series ends.
_DESIGN_MERIT = {
    "guideline": 0.5,
    "randomised trial": 0.07,
    "systematic review": 0.03,
    "trial": 0.02,
    "observational": 0.0,
}
_PHASE_MERIT = {"1/2": 0.01, "2": 0.02, "2/3": 0.48, "3": 0.48, "3/4": 0.48, "4": 0.02}
_REANALYSIS_MERIT = 0.03
_SIZE_MERIT, _SIZES, _USUAL_SIZE = 0.1, (log10(10), log10(3000)), 60
_RATING_MERIT, _RATINGS, _USUAL_RATING = 0.25, (2.5, 4.5), 3.3
_CERTAINTY_OF_READER, _CERTAINTY_OF_CIVIC, _CERTAINTY_OF_MODEL = 0.1, 0.07, 0.03

_LEVEL_OF_DESIGN = dict.fromkeys(_DESIGN_MERIT, "B") | {"case report": "C", "preclinical": "D"}
_MOST_CASES = 3
_ALWAYS_CLINICAL = ("guideline", "systematic review", "randomised trial")
_UNKNOWN = StudyFacts()


class Graded(Protocol):
    """The part of an assessment that its strength rests on."""

    paper: Paper
    levels: list[str]
    probabilities: dict[str, float] | None
    out_of_scope: bool
    needs_review: bool
    study: StudyFacts | None
    expected_rating: float | None

    @property
    def status(self) -> str: ...


def strength_of(assessment: Graded, confirmed: Given = None, curated: Given = None) -> float | None:
    """Higher for stronger evidence; None for a paper with neither levels nor study facts.

    Args:
        assessment: What the annotators say of the paper.
        confirmed: The levels that a reader gave, which overrule all others.
        curated: The levels that CIViC's curators gave, which overrule the model's.
    """
    given = (curated or None) if confirmed is None else confirmed
    if not given and not _is_labelled(assessment):
        return None
    facts = assessment.study or _UNKNOWN
    if given:
        band, certainty = min(given), _CERTAINTY_OF_READER if confirmed else _CERTAINTY_OF_CIVIC
    else:
        band = _predicted_band(assessment, facts)
        certainty = _CERTAINTY_OF_MODEL * _chance(assessment, band)
    value = _within(band, _study_merit(facts) + _rating_merit(assessment, band) + certainty)
    if assessment.paper.retracted:
        value = _within("retracted", value)
    elif band != "protocol" and is_out_of_scope(assessment, confirmed, curated):
        value = _within("out of scope", value)
    return round(value, DIGITS)


def is_out_of_scope(assessment: Graded, confirmed: Given = None, curated: Given = None) -> bool:
    """A level from a reader or from CIViC puts a paper in scope, and a reader who gives none puts it out."""
    return assessment.out_of_scope and not curated if confirmed is None else not confirmed


def _is_labelled(assessment: Graded) -> bool:
    return assessment.status == "ok" and bool(
        assessment.levels or assessment.probabilities or assessment.study or assessment.needs_review
    )


def _predicted_band(assessment: Graded, facts: StudyFacts) -> str:
    """The best predicted level, unless the design plainly says otherwise."""
    design = facts.design
    if design in ("review", "protocol"):
        return design
    is_series = design in ("trial", "observational") and (facts.participants or 0) > _MOST_CASES
    if design in _ALWAYS_CLINICAL or facts.phase or (is_series and facts.counted == "people"):
        return "B"
    if not assessment.levels:
        return _LEVEL_OF_DESIGN.get(design or "", "no level")
    # A predicted A is often wrong, so it only competes with B.
    return max(min(assessment.levels), "C" if design == "case report" else "B")


def _study_merit(facts: StudyFacts) -> float:
    design = _DESIGN_MERIT.get(facts.design or "", 0.0) + _PHASE_MERIT.get(facts.phase or "", 0.0)
    size = _SIZE_MERIT * _share(log10(facts.participants or _USUAL_SIZE), _SIZES)
    return size + (min(design, _REANALYSIS_MERIT) if facts.analysis else design)


def _rating_merit(assessment: Graded, band: str) -> float:
    if band not in ("A", "B"):  # ratings were learnt from clinical papers alone
        return 0.0
    rating = assessment.expected_rating or _USUAL_RATING + (assessment.probabilities or {}).get("A", 0.0)
    return _RATING_MERIT * _share(rating, _RATINGS)


def _chance(assessment: Graded, band: str) -> float:
    chances = assessment.probabilities or dict.fromkeys(assessment.levels, 0.5)
    # A pivotal trial's probability is split between A and B.
    return min(chances.get(band, 0.0) + (chances.get("A", 0.0) if band == "B" else 0.0), 1.0)


def _share(value: float, limits: Band) -> float:
    low, high = limits
    return 0.0 if value < low else 1.0 if value > high else (value - low) / (high - low)


def _within(band: str, share: float) -> float:
    low, high = BANDS[band]
    return low + (high - low) * share
