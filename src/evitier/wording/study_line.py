"""A study in one line: "Randomised phase 3 · 419 patients · met its endpoint · PFS HR 0.30"."""

from evitier.domain.effects import Effect, describe_effect
from evitier.domain.study import StudyFacts, headline_effect
from evitier.domain.study_corrections import FactCorrections, corrected_facts, fact_of, with_corrections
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
CORRECTED = "corrected by a reader"
_RESULTS = {"positive": "met its endpoint", "negative": "negative: did not meet its endpoint"}


def study_line(facts: StudyFacts | None, *, marked: bool = True) -> str:
    """Design, size, result and main effect, as far as the abstract settles them; empty if none is.

    Args:
        facts: An assessment's `study`.
        marked: Whether the line ends by saying so if a reader corrected it.
    """
    if facts is None:
        return ""
    result = "no results" if facts.design == "protocol" else _RESULTS.get(facts.result or "")
    effect = headline_effect(facts)
    parts = [design_words(facts), _size(facts), result, describe_effect(effect) if effect else None]
    return " · ".join(filter(None, [*parts, CORRECTED if marked and corrected_facts(facts) else None]))


def fact_words(facts: StudyFacts | None, name: str) -> str:
    """One of `FACTS` in the words that a reader would type; empty if the study lacks it."""
    value = fact_of(facts, name)
    return with_interval(value) if isinstance(value, Effect) else str(value or "")


def fact_notes(read: StudyFacts | None, given: FactCorrections, withdrawn: FactCorrections) -> dict[str, str]:
    """For each fact that a reader has touched, what it is not: the one `read`, or one that is `withdrawn`."""
    earlier = with_corrections(read, withdrawn)
    corrected = with_corrections(read, given)
    return {
        name: "confirmed by a reader"
        if fact_words(read, name) == fact_words(corrected, name)
        else f"{CORRECTED} from {fact_words(read, name) or 'none'}"
        for name in given
    } | {
        name: f"a reader gave {fact_words(earlier, name) or 'none'} before the abstract changed"
        for name in withdrawn
    }


def with_interval(effect: Effect) -> str:
    words = describe_effect(effect)
    # Beside two groups' numbers, one group's interval would pass for that of their difference.
    if effect.low is not None and effect.high is not None and effect.versus is None:
        level = f"{effect.confidence_level:g}% " if effect.confidence_level else ""
        words += f" ({level}CI {effect.low:g} to {effect.high:g})"
    return f"{words}, for a prognostic factor" if effect.prognostic else words


def design_words(facts: StudyFacts) -> str:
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
