"""Drafts whose direction is not shown, because the abstract does not bear it out."""

from evitier.evidence.regimen import regimen_of
from evitier.extraction.findings.checks.base import CheckList
from evitier.extraction.findings.claims import BENEFIT, TREATMENT_CLAIMS
from evitier.extraction.findings.drafts import Draft
from evitier.extraction.findings.evidence import Relation
from evitier.extraction.findings.results import GOOD, NO_DIFFERENCE
from evitier.extraction.findings.support import TITLE, is_other_drug, opposing, stated_sign, weight_of
from evitier.extraction.trial_arms import TrialArms

CHECKS = CheckList("not firm")
_MARGIN = 1.7


@CHECKS.add(example="| KRAS predicted a response to X.")
def only_the_gene_is_named(draft: Draft) -> bool:
    return draft.pair.profile.subject.is_implied


@CHECKS.add(
    BENEFIT,
    example="A randomised phase 3 trial of X | We randomly assigned 300 patients with V to X or placebo."
    " The primary endpoint was survival. X did not improve survival (hazard ratio 1.02).",
)
def trial_was_negative(draft: Draft) -> bool:
    study = draft.pair.paper.assessment.study
    return bool(study and study.result == "negative")


@CHECKS.add(BENEFIT, example="| Patients with V had progressed on X. Most responded.")
def earlier_therapy_or_control_arm(draft: Draft) -> bool:
    return is_other_drug(draft.pair) and not any(each.is_direct for each in draft.naming_support)


@CHECKS.add(example="| We gave X to patients with V.")
def not_stated(draft: Draft) -> bool:
    if draft.sign is None:
        return any(
            each.sign == NO_DIFFERENCE and each.relation <= Relation.RELATED for each in draft.pair.evidence
        )
    return not (draft.support or draft.is_trial_result)


@CHECKS.add(example="| Patients with V responded to X. Patients with V were resistant to X.")
def contrary_is_stated(draft: Draft) -> bool:
    pair, sign = draft.pair, draft.sign
    if (
        sign is None
        or not (contrary := opposing(pair, sign, draft.support))
        or stated_sign(pair) == sign != 0
    ):
        return False
    agreeing = sum(map(weight_of, draft.support)) + (draft.is_trial_result and sign == GOOD)
    return agreeing <= _MARGIN * sum(map(weight_of, contrary))


@CHECKS.add(BENEFIT, example="Resistance to X | An earlier trial found that patients with V responded to X.")
def background_of_a_paper_on_resistance(draft: Draft) -> bool:
    return draft.title_has("resistance") and not any(each.statement.is_own for each in draft.support)


@CHECKS.add(BENEFIT, example="| We randomised patients. X improved survival regardless of V.")
def not_predictive(draft: Draft) -> bool:
    profile = draft.pair.profile
    is_selected = profile.in_population or profile.is_eligible or profile.pieces & TITLE
    return bool(draft.reading.is_not_predictive[profile.row]) and not is_selected


@CHECKS.add(
    *TREATMENT_CLAIMS,
    example="A phase 2 trial | In this single-arm trial, 40 patients with V received X and Y."
    " Most responded to X.",
)
def part_of_the_tested_regimen(draft: Draft) -> bool:
    assessment, therapy = draft.pair.paper.assessment, draft.pair.therapy
    if not (therapy and assessment.study and assessment.study.design in ("trial", "randomised trial")):
        return False
    names = tuple(each.subject.name for each in next(iter(draft.combinations), (therapy,)))
    return TrialArms(assessment).misreads(regimen_of(names), draft.claim == BENEFIT)
