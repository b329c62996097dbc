"""A study in one line: "Randomised phase 3 · 419 patients · met its endpoint · PFS HR 0.30"."""

from evitier.domain.effects import describe_effect, main_effect
from evitier.domain.study import StudyFacts
from evitier.text.display import counted

DESIGN_NAMES = {
    "guideline": "Guideline",
    "systematic review": "Systematic review",
    "randomised trial": "Randomised trial",
    "trial": "Trial",
    "observational": "Observational study",
    "case report": "Case report",
    "preclinical": "Preclinical study",
    "review": "Narrative review",
    "protocol": "Protocol",
    "other": "Other kind of paper",
}
_RESULTS = {"positive": "met its endpoint", "negative": "negative: did not meet its endpoint"}


def study_line(facts: StudyFacts | None) -> str:
    """Design, size, result and main effect, as far as the abstract settles them; empty if none is.

    Args:
        facts: An assessment's `study`.
    """
    if facts is None:
        return ""
    result = "no results" if facts.design == "protocol" else _RESULTS.get(facts.result or "")
    return " · ".join(filter(None, [_design(facts), _size(facts), result, _effect(facts)]))


def _design(facts: StudyFacts) -> str:
    phase = f"phase {facts.phase} " if facts.phase else ""
    trial = f"{'randomised ' * (facts.design == 'randomised trial')}{phase}trial"
    if facts.analysis:
        return f"Pooled analysis of {trial}s" if facts.analysis == "pooled" else f"Analysis within a {trial}"
    if not phase:
        return DESIGN_NAMES.get(facts.design or "", "")
    if facts.design == "protocol":
        return f"Protocol of a {trial}"
    return f"Randomised phase {facts.phase}" if facts.design == "randomised trial" else trial.capitalize()


def _size(facts: StudyFacts) -> str:
    if not facts.participants:
        return ""
    size = counted(facts.participants, "sample" if facts.counted == "samples" else "patient")
    return f"{size} planned" if facts.design == "protocol" else size


def _effect(facts: StudyFacts) -> str:
    """A prognostic factor's ratio is left out: without the factor's name it would pass for a therapy's."""
    effect = main_effect(facts.effects)
    if not effect or effect.prognostic:
        return ""
    # Beside "met its endpoint", another endpoint's null result would pass for the success.
    is_null = effect.is_ratio and effect.low and effect.high and effect.low < 1 < effect.high
    is_misleading = is_null and facts.result == "positive" and not effect.primary
    return describe_effect(effect) + (" (not significant)" if is_misleading else "")
