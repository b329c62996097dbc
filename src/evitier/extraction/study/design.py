"""A study's design: what the paper states, or else a classifier's reading, checked against cues."""

from collections.abc import Sequence
from typing import cast

from evitier.domain.study import Design
from evitier.domain.tasks import DESIGNS
from evitier.extraction.study.rules import cue, find, table
from evitier.extraction.study.text import StudyText
from evitier.extraction.study.trial_design import is_own, is_randomised, phase_of

CLINICAL = "clinical, not randomised"
# What cues add to a design's log-odds, and what their absence takes away.
_EVIDENCE = (
    ("systematic review", ("meta-analysis",), 2.0, 0.0),
    ("systematic review", ("meta-analysis", "search"), 0.0, 3.0),
    ("systematic review", ("search",), 0.5, 0.0),
    ("protocol", ("planned",), 1.5, 3.0),
    ("review", ("review",), 1.5, 0.0),
    ("review", ("original",), -1.5, 0.0),
    ("case report", ("case",), 0.5, 0.5),
    ("case report", ("reports a case",), 1.5, 0.0),
    ("preclinical", ("laboratory",), 0.5, 0.5),
    (CLINICAL, ("observed", "trial", "cohort"), 0.5, 0.0),
)
_RANDOMISED = 2.5
_COUNTS_PEOPLE = 0.5
_OPENING_SENTENCES = 3
_LEAST_LOG_ODDS = -1.0
_TITLES = ("other", "protocol", "case report", "guideline", "systematic review", "review")


def design_of(text: StudyText, publication_types: Sequence[str], logits: Sequence[float]) -> Design | None:
    """`logits` are the classifier's calibrated log-odds, in the order of `DESIGNS.labels`."""
    titled, typed = design_in_title(text), design_in_types(publication_types)
    # "A review of..." is also what systematic reviews and case series call themselves.
    if titled and not (titled == "review" and (typed or text.has("meta-analysis", "observed"))):
        return titled
    if typed and typed not in ("trial", "review", "randomised trial"):
        return typed

    if not typed and text.piece_has(0, "random", "phase") and find("titled own trial", text.piece(0)):
        typed = "randomised trial" if is_randomised(text) else "trial"

    scores, found = dict(zip(DESIGNS.labels, logits, strict=True)), text.abstract_cues | text.piece_cues[0]
    for label, cues, gain, loss in _EVIDENCE:
        scores[label] += gain if found & cue(*cues) else -loss
    scores[CLINICAL] += _COUNTS_PEOPLE * bool(text.numbers)
    if typed == "randomised trial" or (
        is_randomised(text) and not find("titled observational", text.piece(0))
    ):
        # Whatever speaks for a clinical study speaks a little more for a randomised one.
        scores["randomised trial"] = max(scores["randomised trial"] + _RANDOMISED, scores[CLINICAL] + 0.5)
    else:
        scores[CLINICAL] = max(scores[CLINICAL], scores.pop("randomised trial"))
    best = max(scores, key=scores.__getitem__)

    if typed == "review" and best != "systematic review":
        best = "review"
    elif typed in ("trial", "randomised trial") and best not in ("randomised trial", "protocol"):
        return typed
    elif scores[best] < _LEAST_LOG_ODDS:
        return None
    if best in (CLINICAL, "randomised trial") and _has_no_results(text):
        return "protocol"
    if best == CLINICAL:
        return "trial" if _is_trial(text) else "observational"
    is_by_panel = best.endswith("review") and text.has("panel") and not text.has("review")
    return "guideline" if is_by_panel and len(text.having("guideline")) >= 2 else cast(Design, best)


def design_in_types(publication_types: Sequence[str]) -> Design | None:
    names = {name.strip().lower() for name in publication_types}
    designs = (design for name, design in table("publication_types").items() if name in names)
    return next(designs, None) if names else None


def design_in_title(text: StudyText) -> Design | None:
    if not text.piece_has(0, "kind of paper") or not (hit := find(_TITLES, text.piece(0))):
        return None
    is_about_one = hit.rule.category == "guideline" and find("about guidelines", text.piece(0))
    return None if is_about_one else cast(Design, hit.rule.category)


def _has_no_results(text: StudyText) -> bool:
    """Whether a study speaks of what it will do and, after its opening, of nothing that happened."""
    if not text.abstract_cues & cue("planned") or "results" in text.sections:
        return False
    reported = (index for index in text.having("reported") if index > _OPENING_SENTENCES)
    return all(text.sections[index] in ("background", "notice") for index in reported)


def _is_trial(text: StudyText) -> bool:
    """Whether the investigators of a clinical study chose the treatment, rather than observed it."""
    if text.piece_has(0, "observed"):
        return False
    if text.piece_has(0, "trial") or find("titled trial", text.piece(0)) or phase_of(text):
        return True
    if text.has("observed") or not text.has("trial", "primary"):
        return False
    is_named = any(is_own(text, index) for index in text.having("trial"))
    is_treated = text.has("primary") and text.has("treated") and text.has("entry")
    return (is_named or is_treated) and bool(find("intervened", text.lower, text.starts[0], text.starts[-1]))
