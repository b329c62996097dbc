"""Suggestions that are no finding."""

from evitier.extraction.findings.checks.base import CheckList
from evitier.extraction.findings.claims import BENEFIT, NO_BENEFIT, TREATMENT_CLAIMS
from evitier.extraction.findings.evidence import Relation
from evitier.extraction.findings.patterns import tags
from evitier.extraction.findings.results import BAD, GOOD
from evitier.extraction.findings.subjects import CHANGED, FUSED, WILD
from evitier.extraction.findings.suggestions import SuggestedClaim
from evitier.extraction.findings.support import OWN, TITLE, other_alterations, trial_sign

CHECKS = CheckList("no finding")
_MOSTLY = 0.5


@CHECKS.add(*TREATMENT_CLAIMS, example="A drug interaction study of X | Patients with V responded to X.")
def not_tested_as_a_treatment(suggestion: SuggestedClaim) -> bool:
    if suggestion.title_has("other purpose") and not suggestion.title_has("efficacy"):
        return True
    has_result = suggestion.is_trial_result or any(each.statement.is_own for each in suggestion.support)
    return not has_result and suggestion.reading.paper_has(suggestion.pair.paper.number, "kinetics")


@CHECKS.add(NO_BENEFIT, example="| W caused acquired resistance to X in V lung cancer.")
def driver_of_a_resistant_tumour(suggestion: SuggestedClaim) -> bool:
    pair, profile = suggestion.pair, suggestion.pair.profile
    if any(each.relation == Relation.BACKGROUND and not each.statement.number for each in pair.evidence):
        return True
    # Patients who "did not respond" or "were resistant" never had a benefit to lose.
    if trial_sign(pair) == BAD or any(
        not each.statement.is_of_resistance for each in suggestion.naming_support
    ):
        return False
    if profile.subject.state == FUSED:
        # A fusion is a tumour's driver, unless it arose beside that of another gene.
        others = (each for each in pair.paper.profiles if each.subject.gene not in profile.subject.name)
        if not any(
            each.setting_share > profile.setting_share and not each.subject.is_implied for each in others
        ):
            return True
    has_second_change = profile.subject.is_any_mutation and any(
        each.is_precise for each in other_alterations(pair)
    )
    if has_second_change and suggestion.title_has("resistance"):
        return True
    if profile.setting_share >= _MOSTLY and suggestion.title_has("resistance"):
        return not any(each.statement.is_own and each.is_direct for each in suggestion.naming_support)
    return not suggestion.naming_support and any(
        each.relation == Relation.BACKGROUND for each in pair.evidence
    )


@CHECKS.add(NO_BENEFIT, example="| We list KRAS mutations that are resistant to X.")
def only_the_mutations_that_resist(suggestion: SuggestedClaim) -> bool:
    starts = [each.statement.result.start for each in suggestion.naming_support]
    is_restrictive = (suggestion.reading.text.endswith(tags("who is"), 0, start) for start in starts)
    return suggestion.pair.profile.subject.is_any_mutation and bool(starts) and all(is_restrictive)


@CHECKS.add(NO_BENEFIT, example="| Cells with EML4-ALK G1202R were resistant to X.")
def fusion_with_a_second_change(suggestion: SuggestedClaim) -> bool:
    pair = suggestion.pair
    if pair.profile.subject.state != FUSED:
        return False
    changes = [each for each in other_alterations(pair) if each.state == CHANGED]
    named = (named.subject for each in suggestion.support for named in each.statement.profiles)
    return any(each in changes for each in named) or (
        suggestion.title_has("mutation") and not suggestion.title_has("fusion")
    )


@CHECKS.add(NO_BENEFIT, example="| With X, survival was longer with KRAS G13D than with V.")
def less_benefit_than_another_genotype(suggestion: SuggestedClaim) -> bool:
    is_lesser = any(each.relation == Relation.LESSER_BENEFIT for each in suggestion.pair.evidence)
    if is_lesser and all(each.statement.result.rule.compares for each in suggestion.naming_support):
        return True
    if not suggestion.naming_support:
        return False
    # Where all patients have some mutation of the gene, "shorter" can only mean than with the others.
    states = {each.state for each in other_alterations(suggestion.pair)}
    is_survival = all(each.statement.is_of_outcome for each in suggestion.naming_support)
    return is_survival and suggestion.pair.profile.is_eligible and WILD not in states


@CHECKS.add(BENEFIT, example="| We gave X. Survival was longer with V in the placebo arm.")
def seen_without_the_drug(suggestion: SuggestedClaim) -> bool:
    if any(each.is_direct and each.relation in OWN and each.statement.is_own for each in suggestion.support):
        return False
    return any(
        each.in_control_arm and each.sign == GOOD and named.subject is suggestion.pair.profile.subject
        for each in suggestion.pair.paper.statements
        for named in each.profiles
    )


@CHECKS.add(*TREATMENT_CLAIMS, example="| With V, survival was longer with Y than with X.")
def only_a_comparator(suggestion: SuggestedClaim) -> bool:
    therapy = suggestion.pair.therapy
    return bool(therapy and therapy.compared_share) and not any(
        each.is_direct for each in suggestion.pair.evidence
    )


@CHECKS.add(BENEFIT, example="| Y was active in patients with V who had progressed on X.")
def only_an_earlier_therapy(suggestion: SuggestedClaim) -> bool:
    therapy = suggestion.pair.therapy
    return bool(therapy and therapy.prior_share and therapy.rank) and not suggestion.support


@CHECKS.add(example="| In KRAS-negative cancer, X improved survival.")
def gene_that_patients_lack(suggestion: SuggestedClaim) -> bool:
    return suggestion.pair.profile.subject.is_implied and suggestion.pair.profile.absent_share > _MOSTLY


@CHECKS.add(
    *TREATMENT_CLAIMS,
    example="X in lung cancer | We treated 40 patients, and stained for KRAS. X was effective.",
)
def gene_named_in_passing(suggestion: SuggestedClaim) -> bool:
    profile = suggestion.pair.profile
    is_said = any(each.relation < Relation.UNNAMED for each in suggestion.pair.evidence)
    is_titled = profile.pieces & TITLE or (
        suggestion.pair.therapy and not suggestion.pair.therapy.pieces & TITLE
    )
    return profile.subject.is_implied and not (is_said or is_titled or profile.in_population)
