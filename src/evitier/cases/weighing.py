"""A regimen's verdict, from applying `rules` in turn to its evidence."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from evitier.cases import rules
from evitier.cases.rules import Evidence
from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.regimen import Regimen, classes_of, targets_of
from evitier.evidence.verdicts import TIERS, Row, RowVerdict, Ruling, Tier

_DOUBTS = (
    ClinicalEffect.RESISTANCE,
    ClinicalEffect.ADVERSE_RESPONSE,
    ClinicalEffect.REDUCED_SENSITIVITY,
    ClinicalEffect.NO_BENEFIT_FOUND,
)
# These need not lie in the gene of the benefit: RAS defeats an antibody to EGFR.
_BYPASSES = (Ruling.STANDARD_RESISTANCE, Ruling.DRIVER_RESISTS)
_DEFEATS = (Ruling.SECOND_CHANGE, Ruling.RESISTANCE_IN_PATIENTS, *_BYPASSES)


def strongest_first(evidence: Iterable[CaseEvidence]) -> list[CaseEvidence]:
    def place(each: CaseEvidence) -> tuple[object, ...]:
        claim, match = each.claim, each.match
        setting = each.is_suggested, not each.same_disease, match.narrower and match.loose
        fit = match.distance, each.relation in ("general", "subtype")
        return *setting, each.level, *fit, not claim.approval, -claim.trust, -(claim.rating or 0)

    return sorted(evidence, key=place)


def weigh(regimen: Regimen, evidence: Evidence) -> RowVerdict:
    if not (vouched := strongest_first(rules.vouched_for(evidence))):
        return _only_suggested(evidence)
    offer = _offer(vouched)
    benefits = [each for each in _benefits(vouched) if offer and each.same_disease == offer.lead.same_disease]
    if against := _against(regimen, vouched, benefits, offer):
        return against
    if offer is None:
        return _without_benefit(vouched)
    disputing = (each for each in vouched if offer.tier != "standard" and _disputes(each, offer.lead))
    if doubt := next(disputing, None):
        return RowVerdict("early", doubt.effect, Ruling.DISPUTED, doubt, doubt.match.alterations, offer.lead)
    return offer


def beside_drivers(row: Row, treatable: Collection[Alteration]) -> RowVerdict:
    """An option's verdict, once it is known which drivers have a standard therapy."""
    resistances = rules.resistances_in(strongest_first(rules.vouched_for(row.evidence)))
    if row.is_option and (lead := rules.resisting_driver(resistances, row.deciding, treatable)):
        drivers = tuple(each for each in lead.match.alterations if each in treatable)
        return RowVerdict("early", lead.effect, Ruling.DRIVER_RESISTS, lead, drivers, row.lead)
    return row.verdict


def with_resisted_drugs(row: Row, defeated: Sequence[Row]) -> RowVerdict:
    """A regimen's verdict, once it is known which other drugs the tumour resists."""
    verdict, regimen = row.verdict, row.regimen
    if not regimen or verdict.effect != ClinicalEffect.BENEFIT:
        return verdict
    bearing = [other for other in defeated if _bears_on(other.verdict, row.deciding)]
    if part := next((each for each in bearing if each.regimen and each.regimen.is_within(regimen)), None):
        return _following(
            part.verdict, verdict, Ruling.RELIES_ON_DRUG, part.tier if row.is_option else "early"
        )
    for kind in (kind for drug in regimen.drugs if targets_of(drug) for kind in classes_of(drug)[:1]):
        alike = [each for each in bearing if [classes_of(drug)[:1] for drug in each.names] == [(kind,)]]
        if len(alike) > 1:
            return _following(alike[0].verdict, verdict, Ruling.CLASS_RESISTED, "early")
    return verdict


def with_receptors(row: Row, needed: Collection[str], alterations: Sequence[Alteration]) -> RowVerdict:
    """The verdict on a regimen that works only if the tumour has one of these receptors."""
    if row.verdict.effect == ClinicalEffect.BENEFIT and (
        lacked := rules.lacked_receptors(needed, alterations)
    ):
        return RowVerdict("early", ClinicalEffect.UNCLEAR, Ruling.LACKS_RECEPTOR, row.lead, lacked, row.lead)
    return row.verdict


def is_defeated(row: Row) -> bool:
    """Whether resistance decided a row that names drugs, so that it takes combinations with it."""
    return row.verdict.ruling in _DEFEATS and row.regimen is not None and not row.regimen.is_class


def cautions(row: Row) -> list[CaseEvidence]:
    """For each alteration, the best evidence against a benefit that stands."""
    if row.verdict.effect != ClinicalEffect.BENEFIT:
        return []
    doubts = defaultdict(list)
    for each in strongest_first(rules.vouched_for(row.evidence)):
        is_close = each.is_in_patients or not each.match.loose or len(each.match.alterations) > 1
        is_weighty = each.level <= row.lead.level or (each.effect == ClinicalEffect.RESISTANCE and is_close)
        if each.effect in _DOUBTS and each.same_disease and is_weighty and not each.match.narrower:
            doubts[each.match.alterations].append(each)
    return [found[0] for found in doubts.values() if not _is_answered(found, row)]


def _is_answered(doubts: Evidence, row: Row) -> bool:
    """Cell lines are no news where as many reports have patients who respond with that very change."""
    match = doubts[0].match
    is_own = row.is_option and set(match.alterations) <= set(row.verdict.on)
    close = (each for each in row.deciding if each.match.closeness != "gene" or match.closeness == "gene")
    responses = sum(each.is_in_patients for each in close)
    return is_own and responses >= len(doubts) and not any(each.is_in_patients for each in doubts)


def _bears_on(resisted: RowVerdict, benefits: Evidence) -> bool:
    is_bypass = resisted.ruling in _BYPASSES and not any(
        each in benefit.alterations for each in resisted.on for benefit in benefits
    )
    return is_bypass or any(rules.relies_on(each, benefits) for each in resisted.on)


def _following(resisted: RowVerdict, offer: RowVerdict, ruling: Ruling, tier: Tier) -> RowVerdict:
    # The evidence is copied, since its paper's result is that of another regimen.
    return RowVerdict(tier, resisted.effect, ruling, replace(resisted.lead), resisted.on, offer.lead)


def _benefits(evidence: Evidence) -> list[CaseEvidence]:
    return [each for each in evidence if each.effect == ClinicalEffect.BENEFIT]


def _offer(vouched: Evidence) -> RowVerdict | None:
    """The best tier that the evidence of benefit reaches."""
    if not (benefits := _benefits(vouched)):
        return None
    lead = min(benefits, key=lambda each: TIERS.index(_tier(each, benefits)))
    tier, match = _tier(lead, benefits), lead.match
    if tier == "standard":
        ruling = Ruling.STANDARD_OF_CARE
    elif len(match.alterations) > 1:
        ruling = Ruling.COMBINATION
    else:
        is_class = match.closeness != "variant" and not match.narrower and match.alterations[0].is_driver
        ruling = Ruling.CLASS_OF_DRIVER if is_class else Ruling.MOST_SPECIFIC
    return RowVerdict(tier, ClinicalEffect.BENEFIT, ruling, lead, match.alterations)


def _tier(benefit: CaseEvidence, benefits: Evidence) -> Tier:
    if rules.is_standard(benefit):
        return "standard"
    # That an alteration is absent selects a therapy only where that is the standard of care.
    if benefit.level > "B" or not benefit.match.parts or (benefit.match.narrower and benefit.match.loose):
        return "early"
    clinical = (each for each in benefits if each.level <= "B" and each.same_disease == benefit.same_disease)
    has_second_source = len({each.claim.source for each in clinical}) > 1
    if benefit.level == "B" and _is_on_any_mutation(benefit) and not has_second_source:
        return "early"
    is_elsewhere = benefit.relation == "other" or (benefit.relation == "general" and not has_second_source)
    return "other cancer" if is_elsewhere else "clinical"


def _is_on_any_mutation(evidence: CaseEvidence) -> bool:
    """Whether it is on one gene's mutations in general, drivers or not."""
    return [part.cited.label for part in evidence.match.parts] in (["Mutation"], ["Alteration"])


def _against(
    regimen: Regimen, vouched: Evidence, benefits: Evidence, offer: RowVerdict | None
) -> RowVerdict | None:
    """The verdict if resistance decides. It is `avoid` where a board might otherwise have chosen the drug."""
    opposed, resistances = offer.lead if offer else None, rules.resistances_in(vouched)
    if lead := rules.standard_resistance(vouched, benefits):
        return RowVerdict(
            "avoid", lead.effect, Ruling.STANDARD_RESISTANCE, lead, lead.match.alterations, opposed
        )
    was_option = offer is not None and offer.tier in ("standard", "clinical")
    targets = {gene for drug in regimen.drugs for gene in targets_of(drug)}
    if second := rules.resisting_second_change(resistances, benefits, targets):
        lead, change = second
        tier: Tier = "avoid" if was_option or (lead.is_in_patients and lead.same_disease) else "early"
        return RowVerdict(tier, lead.effect, Ruling.SECOND_CHANGE, lead, (change,), opposed)
    own = [each for each in benefits if each.same_disease]
    overruling = [each for each in resistances if rules.resists_in_patients(each, own)]
    if not overruling or rules.standard_stands(overruling, own):
        return None
    of_target = [
        each for each in overruling if any(a.variant.gene in targets for a in each.match.alterations)
    ]
    if not (was_option or of_target):
        return None
    lead = (of_target or overruling)[0]
    return RowVerdict(
        "avoid", lead.effect, Ruling.RESISTANCE_IN_PATIENTS, lead, lead.match.alterations, opposed
    )


def _disputes(doubt: CaseEvidence, benefit: CaseEvidence) -> bool:
    """A result on the same alteration, in the patient's disease, that is no weaker than the benefit's."""
    is_negative = doubt.effect in (ClinicalEffect.RESISTANCE, ClinicalEffect.NO_BENEFIT_FOUND)
    if not (is_negative and doubt.same_disease and set(doubt.alterations) & set(benefit.alterations)):
        return False
    if benefit.relation in ("other", "general") and doubt.relation != "general":
        return doubt.level <= max(benefit.level, "B") and not doubt.match.narrower
    return doubt.level <= benefit.level and not rules.outranks(benefit, doubt) and not doubt.match.narrower


def _without_benefit(vouched: Evidence) -> RowVerdict:
    own = [each for each in vouched if each.same_disease] or vouched
    lead = next((each for each in own if each.effect != ClinicalEffect.UNCLEAR), own[0])
    is_sign = lead.effect in (ClinicalEffect.RESISTANCE, ClinicalEffect.ADVERSE_RESPONSE)
    ruling = Ruling.WEAK_SIGN if is_sign else Ruling.NOT_PREDICTIVE
    return RowVerdict("early", lead.effect, ruling, lead, lead.match.alterations)


def _only_suggested(evidence: Evidence) -> RowVerdict:
    """A model may point to a benefit, and never says "avoid"."""
    ordered = strongest_first(evidence)
    is_benefit = len(_benefits(ordered)) == len(ordered)
    effect = ClinicalEffect.BENEFIT if is_benefit else ClinicalEffect.UNCLEAR
    return RowVerdict("early", effect, Ruling.ONLY_SUGGESTED, ordered[0], ordered[0].match.alterations)
