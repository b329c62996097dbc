"""Whether a paper reports a trial, or looks again at the data of one trial or of several."""

from typing import Literal

from evitier.extraction.study import cues
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex

_OF_A_MARKER = lazy_regex(r"(?:prognostic|predictive) (?:\w*marker|value|role|significance|impact|factor)")
_SIDE_QUESTION = lazy_regex(
    r"marker|\bpredict|prognos|molecular|genomic|polymorphism|correlat|associat|risk factors|subgroup|subset"
    r"|characteristics|patient-reported|cost-effective|analys[ie]s (?:of|from) (?:the|an?) |significance of"
    r"|mutations (?:and|in) |^(?:health-related )?quality of life|^importance of|according to"
)
_USES_A_TRIAL = lazy_regex(
    r"(?:data|samples|specimens|tissue|tumou?rs) [^.;]{0,60}from [^.;]{0,80}\btrial"
    r"|(?:enrolled|treated|participating|included) (?:in|on|onto|into) (?:the|an?|our) [^.;]{0,60}trial"
)
_AIM_WITHIN = 4


def analysis_of(text: StudyText) -> Literal["secondary", "pooled"] | None:
    """None for a trial's own report. Exploratory results that follow the main ones do not count."""
    if any(_tells_the_aim(text, index) for index in text.having(cues.POOLED)):
        return "pooled"
    if any(_tells_the_aim(text, index) and index <= _AIM_WITHIN for index in text.having(cues.REANALYSIS)):
        return "secondary"
    if _OF_A_MARKER.search(text.piece(0)):
        return "secondary"
    if text.abstract_cues & cues.PRIMARY:
        return None
    opening = text.lower[text.starts[1] : text.starts[min(_AIM_WITHIN + 1, len(text))]]
    is_secondary = _SIDE_QUESTION.search(text.piece(0)) or (
        "trial" in opening and _USES_A_TRIAL.search(opening)
    )
    return "secondary" if is_secondary else None


def _tells_the_aim(text: StudyText, index: int) -> bool:
    return text.section(index) not in ("results", "conclusion") and "%" not in text.piece(index)
