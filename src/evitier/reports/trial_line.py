"""A study beside one regimen: "Randomised phase 3 · 419 patients · PFS HR 0.30 against placebo"."""

from dataclasses import replace

from evitier.domain.effects import describe_effect
from evitier.domain.study import StudyFacts
from evitier.extraction.trial_result import TrialResult
from evitier.wording.study_line import study_line


def trial_line(facts: StudyFacts | None, result: TrialResult) -> str:
    """Design and size, with as much of the result as belongs to the regimen."""
    if facts is None:
        return ""
    design = study_line(
        replace(facts, effects=[], result=None if result.endpoint_met is None else facts.result)
    )
    return " · ".join(filter(None, [design, _result(result)]))


def _result(result: TrialResult) -> str:
    if not (effect := result.effect):
        return "as its comparator" if result.is_comparator else ""
    words = describe_effect(effect)
    if result.one_arm:
        words += (
            " for this arm against control"
            if effect.is_ratio or effect.versus is not None
            else " in this arm"
        )
    elif result.partners:
        words += f", given with {' and '.join(result.partners)}"
    elif result.comparator and (effect.is_ratio or effect.versus is not None):
        words += f" against {result.comparator}"
    if result.patients == "subgroup":
        return f"{words}, in patients with {result.subgroup_variant}"
    return words + ", all patients" * (result.patients == "all")
