"""A study in one line: "Randomised phase 3 · 419 patients · met its endpoint · PFS HR 0.30"."""

from evitier.domain.effects import describe_effect
from evitier.domain.study import StudyFacts, headline_effect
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
    effect = headline_effect(facts)
    return " · ".join(
        filter(None, [_design(facts), _size(facts), result, describe_effect(effect) if effect else None])
    )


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
