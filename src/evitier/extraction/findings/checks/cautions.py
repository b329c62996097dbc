"""Suggestions that are likely true, but that the abstract does not state outright as its own result.

Their confidence stays below one half, and a case's report does not show them.
"""

from evitier.evidence.regimen import targets_of
from evitier.extraction.findings.checks.base import CheckList
from evitier.extraction.findings.claims import BENEFIT, NO_BENEFIT, TREATMENT_CLAIMS
from evitier.extraction.findings.evidence import Relation
from evitier.extraction.findings.results import BAD
from evitier.extraction.findings.subjects import CHANGED, EXPRESSED, WILD
from evitier.extraction.findings.suggestions import SuggestedClaim
from evitier.extraction.findings.support import (
    OWN,
    TITLE,
    is_only_profile,
    is_other_drug,
    is_own_drug,
    other_alterations,
)

CHECKS = CheckList("low confidence")


def _design(suggestion: SuggestedClaim) -> str | None:
    study = suggestion.pair.paper.assessment.study
    return study.design if study else None


@CHECKS.add(*TREATMENT_CLAIMS, example="| Patients with V may respond to X.")
def only_hedged_or_cited(suggestion: SuggestedClaim) -> bool:
    return not (suggestion.outright_support or suggestion.is_trial_result)


@CHECKS.add(
    *TREATMENT_CLAIMS, example="X in rare KRAS mutations | Tumours with KRAS mutations responded to X."
)
def only_some_of_the_mutations(suggestion: SuggestedClaim) -> bool:
    if not suggestion.pair.profile.subject.is_any_mutation:
        return False
    narrower = [each for each in other_alterations(suggestion.pair) if each.state == CHANGED]
    is_of_narrower = (
        suggestion.reading.topics["uncommon"][each.statement.piece]
        or (
            each.relation == Relation.RELATED
            and any(named.subject in narrower for named in each.statement.profiles)
        )
        for each in suggestion.outright_support
    )
    return suggestion.title_has("uncommon") or (not suggestion.is_trial_result and all(is_of_narrower))


@CHECKS.add(
    *TREATMENT_CLAIMS, example="X in lung cancer | We treated 80 patients. Nine had V. X was effective."
)
def said_of_all_patients(suggestion: SuggestedClaim) -> bool:
    profile = suggestion.pair.profile
    is_patients = _design(suggestion) == "case report" and is_only_profile(suggestion.pair)
    is_everyones = profile.pieces & TITLE or profile.is_eligible or profile.in_population or is_patients
    return not (
        suggestion.is_said_of_it
        or (is_everyones and not profile.absent_share and not _has_other_cohort(suggestion))
    )


def _has_other_cohort(suggestion: SuggestedClaim) -> bool:
    """Whether the profile is not in the title, and some patients had the gene's wild type."""
    return not suggestion.pair.profile.pieces & TITLE and any(
        each.state == WILD for each in other_alterations(suggestion.pair)
    )


@CHECKS.add(
    *TREATMENT_CLAIMS,
    example="A new compound | We compared it with Z. We also had X. V cells were sensitive.",
)
def not_said_of_this_therapy(suggestion: SuggestedClaim) -> bool:
    therapy = suggestion.pair.therapy
    assert therapy
    if suggestion.is_trial_result or (therapy.pieces & TITLE and is_own_drug(suggestion.pair)):
        return False
    return not any(
        each.is_direct and (each.relation in OWN or is_own_drug(suggestion.pair))
        for each in suggestion.outright_support
    )


@CHECKS.add(*TREATMENT_CLAIMS, example="| We studied 90 patients. KRAS expression predicted a response to X.")
def expression_without_a_level(suggestion: SuggestedClaim) -> bool:
    """Being "EGFR-positive" is as often a mutation, and a link to expression may run either way."""
    profile = suggestion.pair.profile
    is_selected = (
        profile.pieces & TITLE
        and suggestion.claim == BENEFIT
        and _design(suggestion) != "preclinical"
        and suggestion.reading.paper_has(profile.paper, "expression")
    )
    return profile.subject.state == EXPRESSED and not is_selected


@CHECKS.add(
    BENEFIT, example="X in V cancer | We treated 90. Some responded to X. The activity of X was modest."
)
def conclusion_is_not_favourable(suggestion: SuggestedClaim) -> bool:
    is_closing = suggestion.reading.is_closing
    if (
        suggestion.is_trial_result
        or any(is_closing[each.statement.piece] for each in suggestion.support)
        or suggestion.is_in_title
    ):
        return False
    is_contrary = any(
        each.sign == BAD and each.is_plain and is_closing[each.statement.piece]
        for each in suggestion.pair.evidence
    )
    return is_contrary or bool(suggestion.reading.concludes_weakly[suggestion.pair.paper.number])


@CHECKS.add(
    NO_BENEFIT, example="| We studied 90 patients. V causes resistance, so we encourage the use of X."
)
def resisted_drug_is_not_named(suggestion: SuggestedClaim) -> bool:
    results = [each.statement for each in suggestion.outright_support]
    is_vague = (each.is_of_resistance and not each.result.drugs for each in results)
    return bool(results) and all(is_vague)


@CHECKS.add(
    BENEFIT, example="Y after progression on X | We treated 90 patients with V. Some had responded to X."
)
def earlier_therapy_or_control_arm(suggestion: SuggestedClaim) -> bool:
    return is_other_drug(suggestion.pair) and not suggestion.combinations


@CHECKS.add(
    BENEFIT, example="A new agonist cooperates with X | We studied 90 mice. Those with V responded to X."
)
def partner_is_missing(suggestion: SuggestedClaim) -> bool:
    """The result is a combination's, and its other drugs were not recognised."""
    if suggestion.combinations or any(each.compared_share for each in suggestion.pair.paper.therapies):
        return False
    is_combined = [
        suggestion.reading.topics["combination"][each.statement.piece] for each in suggestion.outright_support
    ]
    return suggestion.title_has("combination") or bool(is_combined and all(is_combined))


@CHECKS.add(NO_BENEFIT, example="| We studied 90 patients. V was not predictive of a response to X.")
def marker_selects_nobody(suggestion: SuggestedClaim) -> bool:
    return bool(suggestion.reading.is_not_predictive[suggestion.pair.profile.row])


@CHECKS.add(BENEFIT, example="| We treated 90 patients. Those with V responded to chemotherapy.")
def only_a_kind_of_treatment(suggestion: SuggestedClaim) -> bool:
    """Such as chemotherapy or immunotherapy, which names neither a drug nor a target."""
    therapy = suggestion.pair.therapy
    return bool(
        therapy
        and therapy.subject.is_class
        and not (suggestion.combinations or targets_of(therapy.subject.name))
    )


@CHECKS.add(
    BENEFIT, example="Y overcomes resistance to X | We studied 90 mice. Tumours with V responded to X."
)
def title_says_that_it_failed(suggestion: SuggestedClaim) -> bool:
    titled = (each for each in suggestion.pair.evidence if each.is_direct and not each.statement.number)
    is_resisted = suggestion.title_has("resistance") and any(each.sign == BAD for each in titled)
    return is_resisted and not suggestion.combinations


@CHECKS.add(NO_BENEFIT, example="| We studied 90 patients. V predicted shorter survival on X.")
def only_shorter_survival(suggestion: SuggestedClaim) -> bool:
    """That may be the variant's prognosis, on any treatment."""
    own = [
        each
        for each in suggestion.outright_support
        if each.relation in OWN or each.statement.result.is_denied
    ]
    return not suggestion.is_trial_result and all(
        each.statement.is_of_outcome and not each.statement.result.is_denied for each in own
    )
