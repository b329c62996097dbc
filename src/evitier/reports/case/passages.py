"""The passages of full texts in a case's report: which are on the first page, and their words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from evitier.domain.full_text import VariantPassage
from evitier.evidence.case_evidence import CitedPaper
from evitier.reports.case import records, words

HEADING = "Passages from full texts"
CAUTION = "Quotations, with no verdict"
_ALTERATIONS_ON_FIRST_PAGE, _EACH_ON_FIRST_PAGE = 3, 2


@dataclass(frozen=True)
class CitedPassage:
    passage: VariantPassage
    paper: CitedPaper
    is_codon: bool
    """Whether it names only the codon of the patient's change."""

    @property
    def remark(self) -> str:
        """Why it is here, where its words do not show that."""
        if self.is_codon:
            return "names only the codon"
        return f"written as {self.passage.words}" if self.passage.is_renamed else ""

    @property
    def source(self) -> str:
        place = self.passage.quotation.place
        return " · ".join(filter(None, [words.citation(self.paper), self.paper.title, place, self.remark]))


@dataclass(frozen=True)
class AlterationPassages:
    name: str
    is_scarce: bool
    """Whether the sources say little of it in the patient's disease."""
    passages: list[CitedPassage]


Listed = list[tuple[str, CitedPassage]]
"""Passages, each after the name of its alteration."""


def first_and_further(groups: Sequence[AlterationPassages]) -> tuple[Listed, Listed]:
    """The first page has the best passages on the alterations of which the sources say little."""
    first: Listed = []
    further: Listed = []
    for at, group in enumerate(groups):
        room = _EACH_ON_FIRST_PAGE if group.is_scarce and at < _ALTERATIONS_ON_FIRST_PAGE else 0
        for number, each in enumerate(group.passages):
            (first if number < room else further).append((group.name, each))
    return first, further


def passage_records(groups: Sequence[AlterationPassages]) -> Iterator[dict[str, Any]]:
    for group in groups:
        for each in group.passages:
            paper = records.of_paper(each.paper)
            yield {
                "variant": group.name,
                "pmid": each.paper.pmid,
                **vars(each.passage.quotation),
                "words": each.passage.words,
                "match": "codon" if each.is_codon else "variant",
                "therapies": each.passage.therapies,
                "scarce": group.is_scarce,
                "passage_id": each.passage.id,
                "paper": paper["key"],
                **{name: paper[name] for name in ("library_id", "doi", "title", "url")},
            }


def passage_cells(groups: Sequence[AlterationPassages]) -> Iterator[dict[str, Any]]:
    for group in groups:
        for each in group.passages:
            yield {
                "Alteration": group.name,
                "Statement or sentence": each.passage.quotation.text,
                "Table": each.passage.quotation.table,
                "Remark": each.remark,
                "Paper": words.citation(each.paper),
                "Title": each.paper.title,
                "Section": each.passage.quotation.section,
                "Page": each.passage.quotation.page,
                "Link": words.link(each.paper),
            }
