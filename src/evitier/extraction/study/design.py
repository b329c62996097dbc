"""A study's design: what the paper states, or else a classifier's reading, checked against cues."""

from collections.abc import Sequence
from typing import cast

from evitier.domain.study import Design
from evitier.domain.tasks import DESIGNS
from evitier.extraction.study import cues
from evitier.extraction.study.own_study import is_own, is_randomised
from evitier.extraction.study.phase import phase_of
from evitier.extraction.study.stated_design import design_in_title, design_in_types, is_titled_observational
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex

CLINICAL = "clinical, not randomised"
# What a cue in the abstract adds to a design's log-odds, and what its absence takes away.
_EVIDENCE = (
    ("systematic review", cues.META_ANALYSIS, 2.0, 0.0),
    ("systematic review", cues.META_ANALYSIS | cues.SEARCH, 0.0, 3.0),
    ("systematic review", cues.SEARCH, 0.5, 0.0),
    ("protocol", cues.PLANNED, 1.5, 3.0),
    ("review", cues.REVIEW, 1.5, 0.0),
    ("review", cues.ORIGINAL, -1.5, 0.0),
    ("case report", cues.CASE, 0.5, 0.5),
    ("case report", cues.REPORTS_CASE, 1.5, 0.0),
    ("preclinical", cues.LABORATORY, 0.5, 0.5),
    (CLINICAL, cues.OBSERVED | cues.TRIAL | cues.COHORT, 0.5, 0.0),
)
_RANDOMISED = 2.5
_COUNTS_PEOPLE = 0.5
_OPENING_SENTENCES = 3
_LEAST_LOG_ODDS = -1.0
_NAMED_TRIAL = lazy_regex(r" trial\b(?! (?:particip|enrol|eligib|design|accru|recruit|end))")
_INTERVENED = lazy_regex(r"\b(?:dose|mg|toxicit|adverse|efficacy|safety|feasib|intervention|response)")


def design_of(text: StudyText, publication_types: Sequence[str], logits: Sequence[float]) -> Design | None:
    """`logits` are the classifier's calibrated log-odds, in the order of `DESIGNS.labels`."""
    titled, typed = design_in_title(text), design_in_types(publication_types)
    # "A review of..." is also what systematic reviews and case series call themselves.
    may_be_more = titled == "review" and (typed or text.abstract_cues & (cues.META_ANALYSIS | cues.OBSERVED))
    if titled and not may_be_more:
        return titled
    if typed and typed not in ("trial", "review", "randomised trial"):
        return typed

    scores = dict(zip(DESIGNS.labels, logits, strict=True))
    found = text.abstract_cues | text.title_cues
    for label, cue, gain, loss in _EVIDENCE:
        scores[label] += gain if found & cue else -loss
    scores[CLINICAL] += _COUNTS_PEOPLE * bool(text.numbers)
    if typed == "randomised trial" or (is_randomised(text) and not is_titled_observational(text)):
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
    if best in ("review", "systematic review") and _is_guideline(text):
        return "guideline"
    return cast(Design, best)


def _has_no_results(text: StudyText) -> bool:
    """Whether a study speaks of what it will do and, after its opening, of nothing that happened."""
    if not text.abstract_cues & cues.PLANNED or any(segment[3] == "results" for segment in text.segments):
        return False
    reported = (index for index in text.having(cues.REPORTED) if index > _OPENING_SENTENCES)
    return all(text.section(index) in ("background", "notice") for index in reported)


def _is_trial(text: StudyText) -> bool:
    """Whether the investigators of a clinical study chose the treatment, rather than observed it."""
    found = text.abstract_cues | text.title_cues
    if text.title_cues & cues.OBSERVED:
        return False
    if text.title_cues & cues.TRIAL or _NAMED_TRIAL.search(text.lower, *text.span(0)) or phase_of(text):
        return True
    if found & cues.OBSERVED or not found & (cues.TRIAL | cues.PRIMARY):
        return False
    named = any(is_own(text, index) for index in text.having(cues.TRIAL))
    treated = found & cues.PRIMARY and found & cues.TREATED and found & cues.ENTRY
    return bool((named or treated) and _INTERVENED.search(text.lower, text.starts[0], text.starts[-1]))


def _is_guideline(text: StudyText) -> bool:
    is_by_panel = text.abstract_cues & (cues.PANEL | cues.REVIEW) == cues.PANEL
    return is_by_panel and len(text.having(cues.GUIDELINE)) >= 2
