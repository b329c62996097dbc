"""The order of a report's rows."""

from collections.abc import Iterable

from evitier.cases.history import answers_another_driver
from evitier.domain.significance import ClinicalEffect
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.regimen import targets_of
from evitier.evidence.verdicts import TIERS, Row, Ruling

OTHER_TYPES = ("prognostic", "diagnostic", "predisposing", "oncogenic", "functional")

Place = tuple[object, ...]


def ordered_therapies(rows: Iterable[Row]) -> list[Row]:
    """By tier, and in each the best supported first.

    The first rows should show different drugs, so a variation follows: a combination whose targeted drugs
    all stand higher, or one drug of a targeted combination that stands as high.
    Options that bring nothing new, and then what the board overruled, follow what to avoid.
    """
    standing = {row: _standing(row) for row in rows}
    ranked = sorted(standing, key=lambda row: (standing[row], _support(row)))
    targeted = {row: {drug for drug in row.names if targets_of(drug)} or set(row.names) for row in ranked}
    combinations = (row for row in ranked if row.is_option and len(targeted[row]) > 1)
    combined = {(standing[row], drug) for row in combinations for drug in targeted[row]}
    seen: set[str] = set()
    is_variation = {}
    for row in ranked:
        is_single = len(row.names) == 1
        is_variation[row] = (standing[row], row.names[0]) in combined if is_single else targeted[row] <= seen
        seen |= targeted[row] if row.is_option and not is_variation[row] else set()
    return sorted(ranked, key=lambda row: (standing[row], is_variation[row]))


def ordered_others(rows: Iterable[Row]) -> list[Row]:
    def place(row: Row) -> Place:
        lead = row.lead
        kind = OTHER_TYPES.index(lead.claim.type) if lead.claim.type in OTHER_TYPES else len(OTHER_TYPES)
        return not lead.same_disease, kind, lead.match.loose, lead.level, -len(row.evidence), row.key

    return sorted(rows, key=place)


def _standing(row: Row) -> Place:
    """What sets a row above another whatever else supports them."""
    verdict = row.verdict
    kind = *_place_by_history(row), row.section == "suggested", bool(row.regimen and row.regimen.is_class)
    if row.tier == "avoid":
        # The drug that another alteration would have led to matters most.
        would_be_standard = verdict.opposed is not None and verdict.opposed.level == "A"
        return *kind, verdict.ruling is Ruling.RELIES_ON_DRUG, not would_be_standard, row.lead.level
    if not row.is_option:
        return *kind, verdict.effect != ClinicalEffect.BENEFIT, not row.withdrawal, row.lead.level
    alike = [each for each in row.deciding if each.level == row.lead.level]
    drivers = max(
        sum(each.is_driver for each in match.alterations) for each in alike for match in each.matches
    )
    agreeing = (each for each in row.deciding if set(each.alterations) & set(row.lead.alterations))
    sources = {each.claim.source for each in agreeing if each.level <= "B"}
    is_established = len(sources) > 1 or any(each.claim.approval for each in alike)
    return *kind, -max(drivers, 1), not is_established


def _place_by_history(row: Row) -> Place:
    tier = TIERS.index(row.tier)
    if row.is_overruled:
        return TIERS.index("avoid"), 3, tier
    if row.prior and row.is_set_back:
        return TIERS.index("avoid"), 1 + (row.prior.relation == "given"), tier
    if row.tier == "avoid":
        # A patient who is still on a drug to avoid needs the board first.
        is_taken = row.prior and row.prior.relation == "given" and row.prior.prior.outcome == "ongoing"
        return tier, 0, not is_taken
    return tier, 0, row.prior is not None and not answers_another_driver(row)


def _support(row: Row) -> Place:
    lead = row.lead
    in_patients = [each for each in row.deciding if each.is_in_patients]
    alike = [each for each in row.deciding if each.level == lead.level]
    is_on_absence = all(part.cited.alteration == "wild type" for each in alike for part in each.parts)
    # A stain that stands for an amplification, as HER2 3+ does, shows a driver too.
    parts = (part for each in alike for part in each.parts)
    is_on_driver = any(
        part.alteration.is_driver or part.cited.alteration == "amplification" for part in parts
    )
    fit = not is_on_driver, -_drivers_named(alike), is_on_absence, lead.relation in ("subtype", "general")
    sources = -len({each.claim.source for each in alike})
    return *fit, sources, lead.match.loose, -len(alike), -len(in_patients), len(row.names), row.key


def _drivers_named(evidence: Iterable[CaseEvidence]) -> int:
    named = {part.alteration for each in evidence for part in each.parts if part.is_alone}
    return sum(each.is_driver for each in named)
