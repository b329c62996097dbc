"""Why a row says what it says, in plain words."""

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.verdicts import NewPaper, Novelty, Row, Ruling, Withdrawal
from evitier.reports.case import words

_RULES = {
    Ruling.CLASS_OF_DRIVER: "{on} is a driver, so evidence on {cited} applies{where}.",
    Ruling.MOST_SPECIFIC: "The most specific evidence on {on} shows benefit{where}.",
    Ruling.COMBINATION: "Evidence on the combination {on} shows benefit{where}.",
    Ruling.SECOND_CHANGE: "Resistance of a second change, {on}, overrules the benefit with {opposed}.",
    Ruling.RESISTANCE_IN_PATIENTS: "The most specific evidence on {on} is resistance in patients.",
    Ruling.DRIVER_RESISTS: "Resistance of the driver {on} overrules the benefit with {opposed}.",
    Ruling.RELIES_ON_DRUG: "It relies on a drug that {on} resists, and has no evidence with that change.",
    Ruling.CLASS_RESISTED: "{on} resists other drugs of its class, and it has no evidence with that change.",
    Ruling.LACKS_RECEPTOR: "Despite {opposed}, it needs a receptor that the tumour lacks: {on}.",
    Ruling.DISPUTED: "Evidence on {on} disagrees: benefit ({opposed_grade}), {effect} ({grade}).",
    Ruling.WEAK_SIGN: "A sign of {effect} with {on}{where}, too weak to rule it out.",
    Ruling.STANDARD_OF_CARE: "Standard tier: with {on}{where}, it is {approval}.",
    Ruling.STANDARD_RESISTANCE: "{Effect} with {on} is established.",
    Ruling.NOT_PREDICTIVE: "{on} does not select for or against it{where}. It may still be an option.",
    Ruling.ONLY_SUGGESTED: "Only a model suggests this for {on}. Read the sentence first.",
}
_NOVELTIES = {
    Novelty.CONTRADICTS: "This trial suggests {effect} with {on}, and the sources say {known}.",
    Novelty.ONLY_EVIDENCE: "No source has evidence on {on} in this disease.",
    Novelty.OUTRANKS: "A trial in this disease, where the sources have {known}.",
}
_KNOWN = {"other cancer": "evidence only in other cancers", "early": "only early evidence"}


def rule(row: Row) -> str:
    """Which rule decided a row, and on which alteration."""
    verdict, lead, opposed = row.verdict, row.lead, row.verdict.opposed
    rested_on = [each for each in opposed.alterations if each not in verdict.on] if opposed else []
    approvals = (each.claim.approval for each in row.deciding if each.relation == lead.relation)
    exception = f" This does not rule out {words.some(row.offered_in, '; ', 2)}." * bool(row.offered_in)
    said = _RULES[verdict.ruling].format(
        on=words.named(verdict.on),
        cited=words.cited_profile(lead),
        where=_where(lead),
        effect=verdict.effect,
        approval=next(filter(None, approvals), "graded as proven by its source"),
        Effect=words.capitalised(verdict.effect),
        grade=words.grade(lead.claim),
        opposed=words.named(rested_on) or "its gene",
        opposed_grade=words.grade(opposed.claim) if opposed else "",
    )
    return said + exception


def cautions(row: Row) -> list[str]:
    """What a reader should know before relying on a row."""
    found = list(map(caution, row.cautions))
    if row.withdrawal:
        found.insert(0, withdrawn(row.withdrawal))
    if row.verdict.effect != ClinicalEffect.BENEFIT:
        return found
    alike = [each for each in row.deciding if each.level == row.lead.level]
    if all(each.claim.germline for each in alike) and not any(each.germline for each in row.verdict.on):
        found.append("shown only for germline variants")
    if all(each.claim.somatic for each in alike) and any(each.germline for each in row.verdict.on):
        found.append("shown only for somatic variants")
    if all(each.match.narrower for each in alike):
        found.append(f"shown for {words.cited_profile(row.lead)}, which the patient may not have")
    if all(each.match.untested for each in alike):
        found.append(f"depends on {' and '.join(row.lead.match.untested)}, for which no result is given")
    return found


def withdrawn(withdrawal: Withdrawal) -> str:
    return f"{withdrawal.drug} was withdrawn in {withdrawal.year}, since {withdrawal.reason}"


def caution(evidence: CaseEvidence) -> str:
    return f"{evidence.effect} with {words.named(evidence.match.alterations)} ({words.grade(evidence.claim)})"


def why_new(new: NewPaper) -> str:
    if new.novelty is Novelty.CONTRADICTS and new.row:
        known = str(new.row.verdict.effect)
    else:
        known = _KNOWN[new.row.tier] if new.row else "nothing on this therapy"
    on = words.named(new.evidence.match.alterations)
    return _NOVELTIES[new.novelty].format(effect=new.evidence.effect, on=on, known=known)


def _where(evidence: CaseEvidence) -> str:
    return "" if evidence.relation in ("same", "parent") else f", in {words.disease(evidence)}"
