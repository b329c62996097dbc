"""The few suggestions that contradict or outrank the sources, or are all that there is on an alteration."""

from collections import Counter
from collections.abc import Sequence

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.verdicts import NewPaper, Novelty, Row

MOST_PAPERS = 5
_MOST_OF_A_KIND = 3
_TRIALS = ("randomised trial", "trial")
_FAILING = (ClinicalEffect.RESISTANCE, ClinicalEffect.NO_BENEFIT_FOUND)


def new_papers(rows: Sequence[Row]) -> list[NewPaper]:
    """One for each paper and regimen at most. The rows' papers must have been read."""
    curated = (each for row in rows for each in row.evidence if each.same_disease and not each.is_suggested)
    known = {alteration for each in curated if not each.match.loose for alteration in each.alterations}
    found = [
        NewPaper(each, row.regimen, novelty, None if row.section == "suggested" else row)
        for row in rows
        if row.regimen and not (row.regimen.is_class or row.withdrawal)
        for each in row.evidence
        if each.is_suggested and (novelty := _novelty(each, row, known))
    ]
    found.sort(key=lambda each: (each.evidence.match.distance[0], each.evidence.papers[0].rank or 0))
    taken: Counter[object] = Counter()
    listed = []
    for each in found:
        paper = each.evidence.papers[0]
        if not (taken[paper] or taken[each.regimen]) and taken[each.novelty] < _MOST_OF_A_KIND:
            taken.update([paper, each.regimen, each.novelty])
            listed.append(each)
    return sorted(listed, key=lambda each: each.novelty.value)[:MOST_PAPERS]


def _novelty(suggestion: CaseEvidence, row: Row, known: set[Alteration]) -> Novelty | None:
    is_trial = suggestion.papers[0].design in _TRIALS
    is_benefit = suggestion.effect == ClinicalEffect.BENEFIT
    is_on_verdict = set(row.verdict.on) <= set(suggestion.alterations) and not suggestion.match.loose
    if row.is_option:
        return Novelty.CONTRADICTS if is_trial and is_on_verdict and suggestion.effect in _FAILING else None
    if row.verdict.effect == ClinicalEffect.RESISTANCE and (row.tier == "avoid" or row.verdict.opposed):
        return Novelty.CONTRADICTS if is_trial and is_on_verdict and is_benefit else None
    if known.isdisjoint(suggestion.alterations) and not suggestion.match.loose and suggestion.is_in_patients:
        return Novelty.ONLY_EVIDENCE
    return Novelty.OUTRANKS if is_trial and is_benefit else None
