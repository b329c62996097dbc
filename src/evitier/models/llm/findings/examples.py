"""Curators' items as example answers."""

import logging
from dataclasses import replace
from typing import cast

from evitier.domain.findings import Finding
from evitier.domain.identity import identity
from evitier.evidence.claim import Claim
from evitier.extraction.findings.suggestions import MOST_FINDINGS
from evitier.models.dataset import Dataset
from evitier.models.findings.base import FindingsModel
from evitier.models.findings.curated import CuratedPaper
from evitier.models.llm.examples import abstracts_of
from evitier.models.llm.findings.checking import finding_of, share_a_subject
from evitier.models.llm.findings.prompt import FindingsAnswer, FindingsShot, WrittenFinding

_log = logging.getLogger(__name__)


def curated_shots(train: Dataset, reader: FindingsModel) -> list[FindingsShot]:
    """The training papers whose abstracts state some of their items.

    Curators read the full text and quote nothing, so an item takes the sentence in which `reader` firmly
    finds the same claim, and is left out if there is none.
    """
    shots, papers = [], cast(list[CuratedPaper], train.examples)
    drafts = reader.draft(train.batch, [paper.assessment for paper in papers])
    for row, (paper, abstract) in enumerate(zip(papers, abstracts_of(train.batch), strict=True)):
        sentences = train.batch.prose.sentences(row)
        # The first half of an abstract is background and methods, which an answer must not quote.
        quoted = [
            (each, sentences[at])
            for each in drafts[row]
            if each.firm
            for at in each.sentences
            if at >= len(sentences) // 2
        ]
        stated = filter(None, (_statement(item, paper, quoted) for item in paper.evidence))
        if distinct := list({repr(each): each for each in stated}.values())[:MOST_FINDINGS]:
            levels = sorted({each.level for each in distinct})
            shots.append(FindingsShot(identity(paper.paper), abstract, levels, FindingsAnswer(distinct)))
    _log.info(
        "%d of %d training papers state an item in the abstract, and can be examples.", len(shots), len(train)
    )
    return shots


def _statement(item: Claim, paper: CuratedPaper, quoted: list[tuple[Finding, str]]) -> WrittenFinding | None:
    names = item.profile, item.disease.name if item.disease else "", list(item.therapy_names)
    values = item.interaction or "", item.type, item.significance, item.direction, item.level
    statement = WrittenFinding("", *names, *values, clear=True)
    # An example must pass the checks that an answer does.
    if (curated := finding_of(statement, paper.assessment)) and curated.firm:
        for draft, quotation in quoted:
            if draft.claim == curated.claim and share_a_subject(draft, curated):
                return replace(statement, quotation=quotation)
    return None
