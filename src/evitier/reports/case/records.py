"""The parts of a case's report as the plain values of its JSON."""

from collections import defaultdict
from typing import Any

from evitier.domain.significance import ClinicalEffect
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence, CitedPaper
from evitier.evidence.claim import Claim
from evitier.evidence.history import PriorResistance, PriorTherapy
from evitier.evidence.verdicts import Choice, NewPaper, Row, Selection, agrees
from evitier.knowledge.states import SourceState
from evitier.reports.case import board_words, rulings, words

Record = dict[str, Any]

_SIDES = {ClinicalEffect.BENEFIT: "benefit", ClinicalEffect.RESISTANCE: "no benefit"}


def of_alteration(alteration: Alteration) -> Record:
    own = {name: value for name, value in vars(alteration).items() if name != "variant"}
    return {
        "name": alteration.name,
        "genes": list(alteration.variant.genes),
        **own,
        "flags": list(alteration.flags),
    }


def of_row(row: Row) -> Record:
    verdict, lead = row.verdict, row.lead
    return {
        "key": row.key,
        "names": row.names,
        "title": row.title,
        "type": lead.claim.type,
        "effect": side(row),
        "verdict": verdict.effect.value,
        "tier": row.tier,
        "section": row.section,
        "rule": rulings.rule(row) if row.regimen else "",
        "variants": [each.name for each in verdict.on],
        "level": lead.claim.level,
        "origin": lead.claim.source,
        "match": lead.match.closeness,
        "same_disease": lead.same_disease,
        "withdrawn": row.withdrawal is not None,
        "cautions": rulings.cautions(row),
        "comment": row.comment,
        "prior": row.prior is not None,
        "prior_relation": row.prior and row.prior.relation,
        "prior_note": board_words.prior_mark(row),
        "raised": row.raised_from is not None,
        "decision": vars(row.decision),
        "papers": _count_papers([each for each in row.evidence if each.same_disease == lead.same_disease]),
        "stances": _stances(row),
        "evidence": [_of_evidence(each) | {"decides": agrees(each, lead)} for each in row.evidence],
    }


def side(row: Row) -> str:
    """`benefit`, `no benefit`, `conflicting` where a benefit was overruled or disputed, or `unclear`."""
    return "conflicting" if row.verdict.opposed else _SIDES.get(row.verdict.effect, "unclear")


def of_new_paper(new: NewPaper) -> Record:
    said = {"why": rulings.why_new(new), "names": list(new.regimen.drugs), "finding": new.evidence.claim.id}
    return _of_evidence(new.evidence) | said


def of_prior(prior: PriorTherapy) -> Record:
    said = {"outcome": prior.outcome, "remark": prior.remark, "unknown": list(prior.unknown)}
    return {"text": prior.text, "title": prior.regimen.title, "names": list(prior.regimen.drugs), **said}


def of_resistance(resistance: PriorResistance) -> Record:
    return _of_evidence(resistance.evidence) | {"names": list(resistance.regimen.drugs)}


def of_selection(selection: Selection) -> Record:
    parts = {name: list(map(of_choice, getattr(selection, name))) for name in ("options", "avoid", "neither")}
    return {"picked": selection.is_picked, **parts}


def of_choice(choice: Choice) -> Record:
    plain = {name: getattr(choice, name) for name in ("key", "title", "comment", "picked", "dropped")}
    return plain | {"decision": vars(choice.decision), "gone": choice.is_gone}


def of_unmet(claim: Claim) -> Record:
    said = {"subject": claim.profile, "claim": claim.effect.value, "effect": _SIDES[claim.effect]}
    return said | {
        "therapies": [each.title for each in claim.regimens],
        "level": claim.level,
        "origin": claim.source,
    }


def of_paper(paper: CitedPaper) -> Record:
    return {name: value for name, value in vars(paper).items() if name not in ("rank", "has_abstract")} | {
        "url": words.link(paper)
    }


def of_source(source: SourceState) -> Record:
    return {
        name: getattr(source, name) for name in ("name", "date", "claims", "key", "link", "credit", "old")
    }


def _of_evidence(evidence: CaseEvidence) -> Record:
    claim, match = evidence.claim, evidence.match
    first = of_paper(evidence.papers[0] if evidence.papers else CitedPaper(""))
    return {
        "origin": claim.source,
        "trust": claim.trust.name.lower(),
        **{
            name: getattr(claim, name) for name in "grade level profile type result rating confidence".split()
        },
        "match": match.closeness,
        "variants": [each.name for each in match.alterations],
        "narrower": match.narrower,
        "disease": evidence.disease and vars(evidence.disease),
        "relation": evidence.relation,
        "same_disease": evidence.same_disease,
        "claim": claim.effect.value,
        "effect": _SIDES.get(claim.effect, "unclear"),
        "text": claim.statement or evidence.quotation,
        "study": evidence.study,
        "caveats": words.caveats(evidence),
        "item_id": claim.id or None,
        "item_url": claim.url,
        "paper": first.pop("key") or None,
        **first,
        "citations": [paper.key for paper in evidence.papers],
    }


def _stances(row: Row) -> list[Record]:
    """What the evidence says of each alteration, in the row's disease."""
    groups: dict[tuple[str, ClinicalEffect, bool], list[CaseEvidence]] = defaultdict(list)
    for each in (each for each in row.evidence if each.same_disease == row.lead.same_disease):
        groups[" + ".join(own.name for own in each.match.alterations), each.effect, each.is_suggested].append(
            each
        )
    return [
        {
            "subject": subject,
            "claim": effect.value,
            "effect": _SIDES.get(effect, "unclear"),
            "level": min(each.claim.level for each in group),
            "papers": _count_papers(group),
            "origin": group[0].claim.source,
            "decides": agrees(group[0], row.lead),
        }
        for (subject, effect, _), group in groups.items()
    ]


def _count_papers(evidence: list[CaseEvidence]) -> int:
    return len({paper for each in evidence for paper in each.papers if paper.counts})
