"""Suggestions whose direction is not shown, because the abstract does not bear it out."""

from evitier.evidence.regimen import regimen_of
from evitier.extraction.findings.checks.base import CheckList
from evitier.extraction.findings.claims import BENEFIT, TREATMENT_CLAIMS
from evitier.extraction.findings.evidence import Relation
from evitier.extraction.findings.reading import TRIALS
from evitier.extraction.findings.results import GOOD, NO_DIFFERENCE
from evitier.extraction.findings.subjects import EXPRESSED, FUSED, WILD
from evitier.extraction.findings.suggestions import SuggestedClaim
from evitier.extraction.findings.support import (
    OWN,
    TITLE,
    opposing,
    other_alterations,
    stated_sign,
    weight_of,
)
from evitier.extraction.trial_arms import TrialArms

CHECKS = CheckList("not firm")
_MARGIN = 1.7


@CHECKS.add(example="| KRAS predicted a response to X.")
def only_the_gene_is_named(suggestion: SuggestedClaim) -> bool:
    return suggestion.pair.profile.subject.is_implied


@CHECKS.add(
    BENEFIT,
    example="A randomised phase 3 trial of X | We randomly assigned 300 patients with V to X or placebo."
    " The primary endpoint was survival. X did not improve survival (hazard ratio 1.02).",
)
def trial_was_negative(suggestion: SuggestedClaim) -> bool:
    study = suggestion.pair.paper.assessment.study
    if study and study.result:
        return study.result == "negative"
    return (
        suggestion.reading.paper_has(suggestion.pair.paper.number, "missed") and not suggestion.naming_support
    )


@CHECKS.add(example="| We gave X to patients with V.")
def not_stated(suggestion: SuggestedClaim) -> bool:
    if suggestion.sign is None:
        return any(
            each.sign == NO_DIFFERENCE and each.relation <= Relation.RELATED
            for each in suggestion.pair.evidence
        )
    return not (suggestion.support or suggestion.is_trial_result)


@CHECKS.add(example="| Patients with V responded to X. Patients with V were resistant to X.")
def contrary_is_stated(suggestion: SuggestedClaim) -> bool:
    pair, sign = suggestion.pair, suggestion.sign
    if (
        sign is None
        or suggestion.is_in_title
        or not (contrary := opposing(pair, sign, suggestion.support))
        or stated_sign(pair) == sign != 0
    ):
        return False
    agreeing = sum(map(weight_of, suggestion.support)) + (suggestion.is_trial_result and sign == GOOD)
    return agreeing <= _MARGIN * sum(map(weight_of, contrary))


@CHECKS.add(BENEFIT, example="Resistance to X | An earlier trial found that patients with V responded to X.")
def background_of_a_paper_on_resistance(suggestion: SuggestedClaim) -> bool:
    return suggestion.title_has("resistance") and not any(
        each.statement.is_own for each in suggestion.support
    )


@CHECKS.add(BENEFIT, example="| We randomised patients. X improved survival regardless of V.")
def not_predictive(suggestion: SuggestedClaim) -> bool:
    profile = suggestion.pair.profile
    is_selected = (
        profile.in_population or profile.is_eligible or (profile.pieces & TITLE and profile.setting_share)
    )
    return bool(suggestion.reading.is_not_predictive[profile.row]) and not is_selected


@CHECKS.add(
    *TREATMENT_CLAIMS,
    example="A phase 2 trial | In this single-arm trial, 40 patients with V received X and Y."
    " Most responded to X.",
)
def part_of_the_tested_regimen(suggestion: SuggestedClaim) -> bool:
    assessment, therapy = suggestion.pair.paper.assessment, suggestion.pair.therapy
    if not (therapy and assessment.study and assessment.study.design in TRIALS):
        return False
    if len(suggestion.pair.paper.therapies) == 1 or assessment.study.analysis:
        return False
    names = tuple(each.subject.name for each in next(iter(suggestion.combinations), (therapy,)))
    return TrialArms(assessment).misreads(regimen_of(names), suggestion.claim == BENEFIT)


@CHECKS.add(
    *TREATMENT_CLAIMS, example="X in KRAS Q61H lung cancer | Some had V. KRAS mutations were sensitive to X."
)
def title_names_another_variant(suggestion: SuggestedClaim) -> bool:
    profile = suggestion.pair.profile
    titled = [
        each
        for each in other_alterations(suggestion.pair, TITLE)
        if each.state not in (WILD, FUSED, EXPRESSED)
    ]
    is_other = bool(titled) and not any(each.is_any_mutation for each in titled)
    return (
        is_other
        and not profile.pieces & TITLE
        and not (profile.subject.is_precise and suggestion.is_said_of_it)
    )


@CHECKS.add(
    *TREATMENT_CLAIMS, example="| We studied 90. Most with V responded to X. Some with V were resistant to X."
)
def results_are_mixed(suggestion: SuggestedClaim) -> bool:
    """A conclusion outweighs a contrary detail among the results."""
    stated = [
        each
        for each in suggestion.pair.evidence
        if each.relation in OWN and each.is_direct and each.statement.is_own and each.is_plain
    ]
    contrary, agreeing = (
        max((each.weight for each in stated if each.sign * (suggestion.sign or 0) == side), default=0)
        for side in (-1, 1)
    )
    return not suggestion.is_trial_result and contrary > 0 and contrary >= agreeing
