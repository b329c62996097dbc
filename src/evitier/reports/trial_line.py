"""A study beside one regimen: "Randomised phase 3 · 419 patients · PFS HR 0.30 against placebo"."""

from dataclasses import replace

from evitier.domain.effects import describe_effect, main_effect
from evitier.domain.study import StudyFacts
from evitier.domain.study_corrections import corrected_facts
from evitier.extraction.trial_result import TrialResult
from evitier.wording.disagreement_line import DISAGREE
from evitier.wording.study_line import CORRECTED, study_line


def trial_line(facts: StudyFacts | None, result: TrialResult, *, disputed: bool = False) -> str:
    """Design and size, with as much of the result as belongs to the regimen."""
    caution = f"{DISAGREE.lower()} on this paper" * disputed
    if facts is None:
        return caution
    design = study_line(
        replace(facts, effects=[], result=None if result.endpoint_met is None else facts.result), marked=False
    )
    corrected, main = corrected_facts(facts), main_effect(facts.effects)
    # A reader's effect is shown even where no rule can tell that it is this regimen's.
    is_unshown = "main_effect" in corrected and main is not result.effect and not result.is_comparator
    whole = f"whole study: {describe_effect(main)}" if main and is_unshown else ""
    return " · ".join(filter(None, [design, _result(result), whole, CORRECTED * bool(corrected), caution]))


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
