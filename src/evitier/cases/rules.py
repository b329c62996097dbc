"""The five rules that turn claims into a verdict. None of them knows a gene or a drug."""

from collections.abc import Collection, Sequence

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.claim import Trust
from evitier.evidence.matching import VariantMatch
from evitier.evidence.profile_matching import MatchedPart

Evidence = Sequence[CaseEvidence]


# Rule 1


def only_a_driver_matches_a_class(alteration: Alteration, fit: VariantMatch) -> bool:
    """An uncertain change matches only evidence on that very change, and a benign one nothing."""
    is_uncertain = alteration.status == "present" and alteration.oncogenicity == "uncertain"
    return alteration.matches_classes or (is_uncertain and fit == VariantMatch("variant"))


# Rule 2


def outranks(first: CaseEvidence, second: CaseEvidence) -> bool:
    """The most specific evidence decides, and between equally specific claims the better grade."""
    return (first.match.distance, first.level) < (second.match.distance, second.level)


def resisting_second_change(
    resistances: Evidence, benefits: Evidence, targets: Collection[str]
) -> tuple[CaseEvidence, Alteration] | None:
    """A further mutation in the gene that a benefit rests on, or that the drug targets, which resists the
    therapy with no equal evidence of benefit to answer that."""
    resting = {each for benefit in benefits for each in benefit.alterations}
    resisting = [(each, part) for each in resistances for part in each.parts if _is_sure_change(each, part)]
    for resistance, part in resisting:
        change, gene = part.alteration, part.alteration.variant.gene
        if any(each != change and (each.variant.gene == gene or gene in targets) for each in resting):
            answers = [each for each in benefits if _answers(each, resistance, part)]
            reports = {each for each, other in resisting if other.alteration == change}
            # Where both sides have only cell lines, the benefit needs as many reports as the resistance.
            if not any(each.is_in_patients for each in answers) and len(answers) < len(reports):
                return resistance, change
    return None


def resists_in_patients(resistance: CaseEvidence, benefits: Evidence) -> bool:
    """Resistance of the change that the benefits rest on, if it was seen in patients and outranks them."""
    if not (resistance.is_in_patients and resistance.same_disease) or resistance.match.narrower:
        return False
    return all(_shares_alteration(resistance, each) and outranks(resistance, each) for each in benefits)


def resisting_driver(
    resistances: Evidence, benefits: Evidence, treatable: Collection[Alteration]
) -> CaseEvidence | None:
    """A driver with a standard therapy of its own is more specific than a protein's mere expression, so its
    resistance overrules a benefit that rests on that alone."""
    stains = {each for benefit in benefits for each in benefit.alterations}
    if any(each.variant.alteration != "expression" for each in stains):
        return None
    for each in (each for each in resistances if each.same_disease and not each.match.narrower):
        causes = [cause for cause in each.match.alterations if cause not in stains]
        if len(causes) == 1 and causes[0] in treatable:
            return each
    return None


def relies_on(change: Alteration, benefits: Evidence) -> bool:
    """Whether a combination falls with a drug that `change` defeats: it has no evidence of its own with the
    change, and was not chosen for a driver in another gene alone."""
    if any(part.alteration == change and part.is_alone for each in benefits for part in each.parts):
        return False
    resting = {each for benefit in benefits for each in benefit.alterations}
    drivers = {each.variant.gene for each in resting if each.is_driver}
    return change.variant.gene in (drivers or {each.variant.gene for each in resting})


def lacked_receptors(needed: Collection[str], alterations: Sequence[Alteration]) -> tuple[Alteration, ...]:
    """The negative results that leave a drug nothing to act on, whichever marker it was chosen for."""
    results = [each for each in alterations if each.name in needed]
    if any(each.status == "present" for each in results):
        return ()
    return tuple(each for each in results if each.status == "absent")


# Rule 3


def is_standard(evidence: CaseEvidence) -> bool:
    """Level A in the patient's disease, or in all solid tumours, for a change that the patient surely has."""
    match = evidence.match
    may_differ = match.narrower and (match.loose or evidence.effect != ClinicalEffect.BENEFIT)
    return evidence.level == "A" and evidence.same_disease and not may_differ


def standard_stands(resistances: Evidence, benefits: Evidence) -> bool:
    """Against a standard of care, a co-alteration or a single case report is a caution at most."""
    in_one_gene = [each for each in resistances if len({a.variant.gene for a in each.match.alterations}) == 1]
    is_established = any(each.level <= "B" for each in in_one_gene) or len(in_one_gene) > 1
    return any(map(is_standard, benefits)) and not is_established


def standard_resistance(evidence: Evidence, benefits: Evidence) -> CaseEvidence | None:
    """Resistance or harm that is itself standard, unless a standard of care is more specific to its cause."""
    standards = [each for each in benefits if is_standard(each)]
    for each in filter(is_standard, evidence):
        is_outranked = any(_singles_out(benefit, each) and outranks(benefit, each) for benefit in standards)
        if each.effect in (ClinicalEffect.RESISTANCE, ClinicalEffect.ADVERSE_RESPONSE) and not is_outranked:
            return each
    return None


# Rule 4


def resistances_in(evidence: Evidence) -> list[CaseEvidence]:
    """Not predictive is not no benefit, and less benefit than with another genotype is no resistance."""
    return [each for each in evidence if each.effect == ClinicalEffect.RESISTANCE]


# Rule 5


def vouched_for(evidence: Evidence) -> list[CaseEvidence]:
    """A model never overrules people. An item that awaits its editor counts only where no other does."""
    vouched = [each for each in evidence if each.claim.trust > Trust.SUBMITTED]
    is_settled = any(each.same_disease for each in vouched)
    return vouched + [each for each in evidence if each.claim.trust == Trust.SUBMITTED and not is_settled]


def ignores_resistance(suggestion: CaseEvidence, resisting: Collection[Alteration]) -> bool:
    """A model's benefit says nothing of a patient who has a resisting change that its paper leaves out."""
    is_benefit = suggestion.is_suggested and suggestion.effect == ClinicalEffect.BENEFIT
    return is_benefit and not set(resisting) <= set(suggestion.alterations)


def _is_sure_change(resistance: CaseEvidence, part: MatchedPart) -> bool:
    # What a change does to the protein holds in any disease, but a class may differ between diseases.
    applies = resistance.same_disease or part.fit.closeness == "variant"
    is_mutation = part.alteration.variant.alteration == "mutation"
    return applies and is_mutation and part.is_alone and not part.fit.narrower


def _answers(benefit: CaseEvidence, resistance: CaseEvidence, resisting: MatchedPart) -> bool:
    """Whether a benefit is on the resisting change itself, and is standard or else as close and as strong."""
    own = [part for part in benefit.parts if part.alteration == resisting.alteration and part.is_alone]
    is_as_close = any(
        part.distance <= resisting.distance or part.fit == VariantMatch("codon") for part in own
    )
    return bool(own) and benefit.level <= resistance.level and (is_as_close or is_standard(benefit))


def _shares_alteration(first: CaseEvidence, second: CaseEvidence) -> bool:
    return not set(first.alterations).isdisjoint(second.alterations)


def _singles_out(benefit: CaseEvidence, resistance: CaseEvidence) -> bool:
    named = {part.alteration for part in benefit.parts if part.is_alone}
    return named.issuperset(resistance.match.alterations)
