"""Readers' different decisions in one line."""

from evitier.domain.appraisal import Appraisal
from evitier.domain.opinions import Disagreement, Opinion
from evitier.domain.typed_study import fact_name
from evitier.wording.finding_line import topic

DISAGREE = "Readers disagree"


def heading(card: Appraisal, disagreement: Disagreement) -> str:
    if disagreement.kind != "finding":
        return f"{DISAGREE} on the {fact_name(disagreement.subject) or 'level'}"
    found = (each.finding for each in card.findings if each.key == disagreement.subject)
    names = (" and ".join(filter(None, [each.profile, topic(each)])) for each in found)
    return f"{DISAGREE} on {next(names, 'a finding')}"


def source(opinion: Opinion) -> str:
    """Who decided it and when, and whether it is in use."""
    return ", ".join(filter(None, [opinion.reader or "a reader", opinion.day, "in use" * opinion.stands]))


def disagreement_line(card: Appraisal, disagreement: Disagreement) -> str:
    """Such as `Readers disagree on the level: B (Ada, 2026-01-05, in use) or C (Ben, 2026-01-05)`."""
    opinions = " or ".join(f"{each.words} ({source(each)})" for each in disagreement.opinions)
    return f"{heading(card, disagreement)}: {opinions}"


def disagreement_lines(card: Appraisal) -> list[str]:
    return [disagreement_line(card, each) for each in card.disagreements]
