"""Claims, put into rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from evitier.cases.claims import Gathered
from evitier.cases.order import OTHER_TYPES, evidence_order
from evitier.cases.therapies import is_class, regimen_key, regimen_title
from evitier.cases.weighing import weigh
from evitier.domain.case_evidence import CaseEvidence
from evitier.domain.case_report import EvidenceRow

MOST_SUGGESTIONS = 10
"""How many a row lists of each effect in the patient's disease. All are weighed and counted."""
_MOST_OTHERS = 2


def rows_of(claims: list[Gathered]) -> list[EvidenceRow]:
    """A row for each regimen, and for each other type of evidence on each variant.

    A row has no `evidence` if all its papers are retracted or dropped.
    """
    rows: dict[str, EvidenceRow] = {}
    for claim in _without_repeats(claims):
        for place, (key, names, title) in enumerate(_places(claim)):
            evidence = replace(claim.evidence, also=[]) if place else claim.evidence
            row = rows.get(key) or rows.setdefault(key, EvidenceRow(key, names, title, evidence.type, []))
            (row.evidence if evidence.counts else row.left_out).append(evidence)
    standing = [row for row in rows.values() if row.evidence]
    for row in standing:
        row.is_class = all(map(is_class, row.names))
        weigh(row)
        row.evidence.sort(key=evidence_order(row))
        _merge_and_shorten(row)
    _caution(standing)
    return list(rows.values())


def _places(claim: Gathered) -> Iterator[tuple[str, list[str], str]]:
    """The key, therapies and title of each row that a claim belongs in."""
    evidence = claim.evidence
    if evidence.type in OTHER_TYPES:
        title = " + ".join(evidence.match.cited if evidence.match.loose else evidence.match.variants)
        # A diagnosis is another claim for each disease, and so is another cancer's prognosis.
        if evidence.disease and (
            evidence.type in ("diagnostic", "predisposing") or not evidence.same_disease
        ):
            title += f" in {evidence.disease.name}"
        yield f"{evidence.type}:{title.casefold()}", [], title
        return
    for drugs in claim.regimens:
        in_turn = claim.interaction == "sequential" and len(drugs) > 1
        yield regimen_key(drugs, in_turn), list(drugs), regimen_title(drugs, in_turn)


def _without_repeats(claims: list[Gathered]) -> Iterator[Gathered]:
    """A model's reading of a paper yields to CIViC's, and lends it the result in this variant's patients."""
    checked: dict[tuple[str, str], list[Gathered]] = {}
    for claim in claims:
        if claim.evidence.origin != "suggested":
            checked.setdefault((claim.evidence.paper.key, claim.evidence.type), []).append(claim)
    kept = []
    for claim in (claim for claim in claims if claim.evidence.origin == "suggested"):
        said = claim.evidence
        read = checked.get((said.paper.key, said.type), [])
        for same in (each.evidence for each in read if each.regimens == claim.regimens):
            agrees = (same.match.cited, same.side, same.same_disease) == (
                said.match.cited,
                said.side,
                said.same_disease,
            )
            if same.origin == "civic" and agrees and said.claim != "unclear":
                same.result = same.result or said.result
        is_repeat = any(
            each.evidence.origin == "civic" or not claim.regimens or set(each.regimens) & set(claim.regimens)
            for each in read
        )
        # A guess at the gene's mutations at large, with no effect, is noise outside the patient's therapies.
        is_noise = said.claim == "unclear" and said.match.loose and not (said.same_disease and claim.regimens)
        kept += [claim] * (not is_repeat and not is_noise)
    yield from (claim for group in checked.values() for claim in group)
    yield from kept


def _merge_and_shorten(row: EvidenceRow) -> None:
    first: dict[tuple[str, str], CaseEvidence] = {}
    for each in row.evidence:
        kept = first.setdefault((each.paper.key, each.side), each)
        if kept is not each:
            kept.also.append(each)
    # Each effect keeps its best suggestions, so that one that disagrees is never crowded out.
    seen: Counter[tuple[bool, bool, str]] = Counter()
    row.evidence = []
    for each in first.values():
        kind = each.same_disease, each.is_thin, each.side
        seen[kind] += each.origin == "suggested"
        is_telling = each.same_disease and not each.is_thin and each.claim != "unclear"
        if each.origin == "suggested" and seen[kind] > (MOST_SUGGESTIONS if is_telling else _MOST_OTHERS):
            row.unlisted += 1
        else:
            row.evidence.append(each)


def _caution(rows: list[EvidenceRow]) -> None:
    """A benefit in exon 19 deletion says nothing of a tumour that also has the resistance mutation T790M."""
    for section, cautioned in (("against", ("for", "suggested")), ("suggested", ("suggested",))):
        resisted = [row for row in rows if row.section == section and row.verdict == "resistance"]
        # Suggested resistance cautions only other suggestions, and only where nothing curated does.
        benefits = [row for row in rows if row.section in cautioned and row.effect == "benefit"]
        _caution_of([row for row in resisted if not row.lead.is_thin], benefits)
        if resisted:
            break


def _caution_of(resisted: list[EvidenceRow], benefits: list[EvidenceRow]) -> None:
    overturning = [row for row in resisted if row.effect == "conflicting" and not row.lead.match.loose]
    for row in benefits:
        covered = {name for each in row.evidence if each.decides for name in each.match.variants}
        silent = {
            name: None for other in overturning for name in other.lead.match.variants if name not in covered
        }
        for other in resisted:
            lacking = [name for name in other.lead.match.variants if name not in covered]
            if lacking and len(other.names) == 1 and other.names[0] in row.names:
                row.cautions.append(
                    f"resistance to {other.names[0]} with {other.stances[0].subject} ({other.level})"
                )
                silent = {name: None for name in silent if name not in lacking}
        if silent:
            row.cautions.append(f"no evidence with {' or '.join(silent)}")
