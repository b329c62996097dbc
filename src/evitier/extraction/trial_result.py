"""The part of a study's result that belongs to one regimen, for a patient with given variants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evitier.domain.assessment import Assessment
from evitier.domain.effects import Effect
from evitier.domain.study import StudyFacts, bears_on_result
from evitier.evidence.matching import CLOSENESS, match_variant
from evitier.evidence.regimen import Regimen, is_class
from evitier.extraction.drug_names import Drugs
from evitier.extraction.study.rules import find
from evitier.extraction.subgroups import subgroup_effect
from evitier.extraction.trial_arms import TrialArms
from evitier.lexicon.variants import Variant, parse

Patients = Literal["subgroup", "selected", "all"]

_SYMBOL = re.compile(r"[A-Z][A-Z\d]+")


@dataclass(frozen=True)
class TrialResult:
    """What may stand beside a regimen. The default says nothing."""

    effect: Effect | None = None
    patients: Patients | None = None
    """Whose effect it is: this variant's subgroup, patients all selected by its gene, or all patients."""
    subgroup_variant: str | None = None
    """The variant or class that defines the subgroup, such as `EGFR Exon 19 Deletion`."""
    one_arm: bool = False
    """Whether the effect is that of one arm among three or more."""
    comparator: str | None = None
    partners: tuple[str, ...] = ()
    """Drugs that the patients had beside the regimen."""
    endpoint_met: bool | None = None
    """None unless the regimen is the one tested, and the effect is on that endpoint."""
    is_comparator: bool = False
    """Whether the regimen was only the comparator."""


def trial_result(assessment: Assessment, regimen: Regimen, variants: Sequence[Variant]) -> TrialResult:
    """A study's result stands only beside the regimen whose result it is.

    Args:
        assessment: A labelled paper with its entities, study facts and sentences.
        regimen: The therapy that the result would stand beside.
        variants: The patient's variants that the evidence matched.
    """
    facts, arms = assessment.study or StudyFacts(), TrialArms(assessment)
    drugs = frozenset(drug for drug in regimen.drugs if not is_class(drug))
    is_tested = arms.tests(regimen)
    met = facts.result == "positive" if is_tested and facts.result else None
    patients: Patients = "selected" if _is_selected_by(assessment, variants) else "all"
    if arms.has_several_arms:
        effect = _effect_of_arm(assessment, arms, drugs) if arms.is_main_report else None
        if not effect:
            return TrialResult(endpoint_met=met)
        return TrialResult(
            effect, patients, one_arm=True, endpoint_met=met if bears_on_result(effect, facts) else None
        )
    if not is_tested:
        return TrialResult(is_comparator=arms.is_main_report and bool(drugs) and drugs == arms.comparator)
    partners = tuple(sorted(arms.intervention - drugs))
    result = TrialResult(comparator=arms.comparator_name(), partners=partners, endpoint_met=met)
    own = [each for each in facts.effects if not each.prognostic and _is_given(each, arms, drugs)]
    for name in _covering(assessment, variants):
        if effect := subgroup_effect(own, name, assessment):
            # The other number of a pair may be another subgroup's, and not the comparator's.
            rivals = (
                each for each in facts.effects if (each.value, each.versus) == (effect.versus, effect.value)
            )
            if any(each.subgroup != effect.subgroup for each in rivals):
                if facts.design == "randomised trial" and not effect.arm:
                    continue
                effect = replace(effect, versus=None)
            met = met if bears_on_result(effect, facts) else None
            return replace(
                result, effect=effect, patients="subgroup", subgroup_variant=name, endpoint_met=met
            )
    if arms.is_main_report and arms.main:
        return replace(result, effect=arms.main, patients=patients)
    return TrialResult(endpoint_met=met)


def _is_given(effect: Effect, arms: TrialArms, drugs: Drugs) -> bool:
    """Whether the effect has no arm, or one that names some of these drugs and nothing else."""
    return not effect.arm or (
        frozenset() < arms.drugs_of(effect.arm) <= drugs and "placebo" not in effect.arm.lower()
    )


def _covering(assessment: Assessment, variants: Sequence[Variant]) -> list[str]:
    """The paper's variants and classes that include one of the patient's, the narrowest first."""
    ranks = {}
    for name in {each.name for each in assessment.entities or () if each.kind == "variant"}:
        cited = parse(name)
        for match in (match_variant(own, cited) for own in variants if cited):
            if match and not match.narrower:
                ranks[name] = CLOSENESS.index(match.closeness), name
    return sorted(ranks, key=ranks.__getitem__)


def _effect_of_arm(assessment: Assessment, arms: TrialArms, drugs: Drugs) -> Effect | None:
    """One arm's ratio, which follows its number in a sentence that it leads; or else that number."""
    own = [each for each in arms.overall if each.arm and drugs and arms.drugs_of(each.arm) == drugs]
    if not own:
        return None
    number = next((each for each in own if arms.main and each.endpoint == arms.main.endpoint), own[0])
    alike = [each for each in arms.overall if each.endpoint == number.endpoint]
    sentence = next((each for each in assessment.sentences if each.start <= number.start < each.end), number)
    beside = [each for each in alike if sentence.start <= each.start < sentence.end]
    ratios = [each for each in beside if each.is_ratio]
    if len(ratios) == 1 and beside[0] is number and len(beside) <= 3:
        return ratios[0]
    alike = [each for each in alike if (each.unit, each.time) == (number.unit, number.time)]
    controls = [
        each for each in alike if find("control arm", (each.arm or "").lower()) and each is not number
    ]
    return replace(number, versus=controls[0].value if len(controls) == 1 else None)


def _is_selected_by(assessment: Assessment, variants: Sequence[Variant]) -> bool:
    """Unless the title or the population names the gene, the result is of patients without it too."""
    selecting = f"{assessment.paper.title} {assessment.study and assessment.study.population}"
    genes = {gene for variant in variants for gene in variant.genes}
    return any(
        each.text in selecting and not genes.isdisjoint(_SYMBOL.findall(each.name))
        for each in assessment.entities or ()
        if each.kind in ("gene", "variant")
    )
