"""Evidence, put into rows and weighed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from evitier.cases import rules, weighing
from evitier.cases.drug_facts import receptors_for, withdrawal_of
from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.regimen import Regimen, classes_of, targets_of
from evitier.evidence.verdicts import Row, RowVerdict, Ruling, Tier, agrees

MOST_SUGGESTIONS = 8
"""How many a row lists."""


def therapy_rows(
    evidence: Iterable[CaseEvidence], alterations: Sequence[Alteration], excepted: set[Regimen]
) -> list[Row]:
    """A row for each regimen.

    Args:
        evidence: All that counts.
        alterations: The patient's results, the negative ones too.
        excepted: Regimens that a source approves for solid tumours except the patient's.
    """
    groups: dict[Regimen, list[CaseEvidence]] = defaultdict(list)
    for each in (each for each in evidence if each.claim.type == "predictive"):
        for regimen in each.claim.regimens:
            # Each row gets a copy, since a paper's result differs by regimen.
            groups[regimen].append(replace(each))
    for regimen in excepted & groups.keys():
        _set_solid_tumours_apart(groups[regimen])
    classes = {regimen: found for regimen, found in groups.items() if regimen.is_class}
    rows = [_row(regimen, found + _of_its_class(regimen, classes)) for regimen, found in groups.items()]
    standards = (row for row in rows if row.tier == "standard" and not row.withdrawal)
    treatable = {each for row in standards for each in row.verdict.on if each.is_driver}
    for row in rows:
        row.verdict = weighing.beside_drivers(row, treatable)
    _follow_resisted_drugs(rows)
    for row in rows:
        if row.regimen and (receptors := receptors_for(row.regimen)):
            row.verdict = weighing.with_receptors(row, receptors, alterations)
        if row.withdrawal and row.tier != "avoid":
            row.verdict = replace(row.verdict, tier="early")
        row.cautions = weighing.cautions(row)
        if row.verdict.effect == ClinicalEffect.RESISTANCE and row.verdict.ruling is not Ruling.WEAK_SIGN:
            row.evidence = [
                each for each in row.evidence if not rules.ignores_resistance(each, row.verdict.on)
            ]
        row.evidence = row.evidence and _listed(row)
    rows = [row for row in rows if row.evidence]
    _relate_to_options(rows)
    return rows


def other_rows(evidence: Iterable[CaseEvidence]) -> list[Row]:
    """A row for what each alteration says of prognosis, diagnosis, predisposition or its own function."""
    groups: dict[tuple[str, str], list[CaseEvidence]] = defaultdict(list)
    for each in evidence:
        if (kind := each.claim.type) != "predictive" and not each.is_suggested:
            title = " + ".join(
                (part.cited if each.match.loose else part.alteration).name for part in each.match.parts
            )
            # A diagnosis is another claim for each disease, and so is another cancer's prognosis.
            if each.disease and (kind in ("diagnostic", "predisposing") or not each.same_disease):
                title += f" in {each.disease.name}"
            groups[kind, title].append(each)
    rows = []
    for (kind, title), found in groups.items():
        found = weighing.strongest_first(found)
        lead = rules.vouched_for(found)[0]
        tier: Tier = "early" if lead.same_disease else "other cancer"
        verdict = RowVerdict(tier, lead.effect, Ruling.MOST_SPECIFIC, lead, lead.match.alterations)
        rows.append(Row(f"{kind}:{title.casefold()}", title, None, found, verdict))
    return rows


def _follow_resisted_drugs(rows: Sequence[Row]) -> None:
    """A regimen falls with a resisted drug, unless it only adds to an option that withstands that."""
    defeated = list(filter(weighing.is_defeated, rows))
    options: list[Row] = []
    for row in sorted(rows, key=lambda row: len(row.names)):
        parts = [each for each in options if _is_part(each, row)]
        unmet = [each for each in defeated if not any(_is_part(each, part) for part in parts)]
        row.verdict = weighing.with_resisted_drugs(row, unmet)
        options += [row] * row.is_option


def _relate_to_options(rows: Sequence[Row]) -> None:
    """A drug to avoid may serve in an option, and an option has the cautions of the options within it."""
    combinations = [row for row in rows if row.is_option and len(row.names) > 1]
    combinations.sort(key=lambda row: (row.lead.level, len(row.names)))
    for row in rows:
        if row.tier == "avoid":
            row.offered_in = [each.title for each in combinations if _is_part(row, each)]
        elif row.is_option:
            parts = (each for each in combinations if _is_part(each, row))
            inherited = [each for part in parts for each in part.cautions if not _is_met(each, part, row)]
            row.cautions = list({each.match.alterations: each for each in inherited + row.cautions}.values())


def _is_met(caution: CaseEvidence, part: Row, whole: Row) -> bool:
    """Whether an added drug is aimed at the cause of a caution."""
    targets = {gene for drug in whole.names if drug not in part.names for gene in targets_of(drug)}
    return any(each.variant.gene in targets for each in caution.match.alterations)


def _is_part(part: Row, whole: Row) -> bool:
    return set(part.names) < set(whole.names)


def _set_solid_tumours_apart(evidence: list[CaseEvidence]) -> None:
    """Where an approval leaves a disease out and curators have its own studies, those alone decide."""
    if any(each.relation in ("same", "parent") and not each.is_suggested for each in evidence):
        for each in evidence:
            each.relation = "other" if each.relation == "general" else each.relation


def _row(regimen: Regimen, evidence: Sequence[CaseEvidence]) -> Row:
    verdict = weighing.weigh(regimen, evidence)
    return Row(
        regimen.key, regimen.title, regimen, list(evidence), verdict, withdrawal=withdrawal_of(regimen)
    )


def _of_its_class(regimen: Regimen, classes: dict[Regimen, list[CaseEvidence]]) -> list[CaseEvidence]:
    """Evidence on PARP inhibitors is on olaparib. That on a wider class, such as TKIs, says too little."""
    narrowest = {name for drug in regimen.drugs for name in classes_of(drug)[:1]}
    own = (
        found for kind, found in classes.items() if kind.covers(regimen) and narrowest.issuperset(kind.drugs)
    )
    return (
        []
        if regimen.is_class
        else [replace(each) for found in own for each in found if not each.is_suggested]
    )


def _listed(row: Row) -> list[CaseEvidence]:
    lead, ordered = row.lead, weighing.strongest_first(row.evidence)
    vouched = [each for each in ordered if each is not lead and not each.is_suggested]
    suggested = [each for each in ordered if each is not lead and each.is_suggested]
    # A suggestion that disagrees is never crowded out.
    suggested.sort(key=lambda each: each.effect == lead.effect)
    return [lead, *sorted(vouched, key=lambda each: not agrees(each, lead)), *suggested[:MOST_SUGGESTIONS]]
