"""Findings as draft evidence items: one row each, in CIViC's columns and then a few of our own."""

import codecs
import csv
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from evitier.domain import civic_values
from evitier.domain.appraisal import Appraisal
from evitier.domain.civic_values import civic_spelling
from evitier.domain.effects import describe_effect
from evitier.domain.finding_reviews import StandingFinding
from evitier.domain.paper import Paper
from evitier.domain.tasks import TENTATIVE_LEVELS
from evitier.formats.results import inert
from evitier.formats.sheets import write_sheets
from evitier.text.display import printable
from evitier.wording.disagreement_line import disagreement_line
from evitier.wording.finding_line import COVERAGE_NAMES, UNCLEAR
from evitier.wording.study_line import CORRECTED

FORMATS = ("tsv", "csv", "xlsx")
COLUMNS = (
    *civic_values.COLUMNS,
    *(civic_values.DRAFT_STATE, "in_civic", "confidence", "effect", "caution", "title", "doi"),
)
_STATES = {"suggested": "suggested by a model", "withdrawn": "withdrawn, since the abstract changed"}
_PRINTED = {
    civic_values.DRAFT_STATE: "State",
    "citation_id": "PMID",
    "molecular_profile": "Profile",
    "disease": "Disease",
    "therapies": "Therapies",
    "evidence_type": "Type",
    "evidence_direction": "Direction",
    "significance": "Significance",
    "evidence_level": "Level",
    "evidence_statement": "The paper’s sentence",
    "in_civic": "In CIViC",
    "caution": "Caution",
}
"""A workbook's second sheet, since all columns on one page could not be read."""
_WIDTHS = {"evidence_statement": 70, "title": 50, "the paper’s sentence": 46, "significance": 20, "level": 9}
_WIDTHS |= dict.fromkeys(("molecular_profile", "profile", "disease", "therapies", "caution"), 19)
_WIDTHS |= dict.fromkeys(("state", "type", "in civic"), 13)


def write(papers: Iterable[tuple[Appraisal, Iterable[StandingFinding]]], file: BinaryIO, format: str) -> int:
    """Write and count findings, each with its state.

    Args:
        papers: Each paper, with those of its findings that are wanted.
        file: A binary file, which is left open.
        format: One of `FORMATS`.
    """
    count = 0

    def rows() -> Iterator[list[str]]:
        nonlocal count
        yield list(COLUMNS)
        for card, findings in papers:
            for cells in (_cells(card, each) for each in findings):
                count += 1
                yield [" ".join(printable(cells.get(column, "")).split()) for column in COLUMNS]

    if format == "xlsx":
        whole = list(rows())
        printed = [list(_PRINTED.values()), *map(_printed, whole[1:])]
        sheets = {"Draft evidence": whole, "To print": printed}
        write_sheets(sheets, file, _WIDTHS, "Drafts, not curated evidence")
    else:
        # CIViC's own table has no byte-order mark, but Excel needs one to take a CSV file for UTF-8.
        text = codecs.getwriter("utf-8-sig" if format == "csv" else "utf-8")(file)
        writer = csv.writer(text, delimiter="," if format == "csv" else "\t", lineterminator="\n")
        writer.writerows(map(inert, row) for row in rows())
    return count


def _printed(row: list[str]) -> list[str]:
    cells = dict(zip(COLUMNS, row, strict=True))
    if interaction := cells["therapy_interaction_type"]:
        cells["therapies"] = f"{cells['therapies'].replace(',', ', ')} ({interaction.lower()})"
    return [cells[column] for column in _PRINTED]


def _cells(card: Appraisal, standing: StandingFinding) -> dict[str, str]:
    finding, paper, study = standing.finding, card.assessment.paper, card.study
    disease, is_suggested = finding.disease, standing.state == "suggested"
    cautions = {
        "retracted": paper.retracted,
        "out of scope": card.out_of_scope and is_suggested,
        f"effect {CORRECTED}": finding.effect and finding.effect == card.study_corrections.get("main_effect"),
        f"direction {UNCLEAR}": not finding.firm,
        f"possible {finding.level}": is_suggested and finding.level in TENTATIVE_LEVELS,
    }
    if disagreement := card.disagreement_on(standing.key):
        cautions[disagreement_line(card, disagreement)] = True
    return {
        "molecular_profile": finding.profile,
        "disease": disease.name if disease else "",
        "doid": (disease.id or "").removeprefix("DOID:") if disease else "",
        "therapies": ",".join(each.name for each in finding.therapies),
        "therapy_interaction_type": civic_spelling(finding.interaction or ""),
        "evidence_type": civic_spelling(finding.type),
        "evidence_direction": civic_spelling(finding.direction) if finding.firm else "",
        "evidence_level": finding.level,
        "significance": civic_spelling(finding.significance) if finding.firm else "",
        "evidence_statement": standing.cited,
        "citation_id": paper.pmid or "",
        "source_type": "PubMed" if paper.pmid else "",
        "citation": _citation(paper),
        "nct_ids": ",".join(
            each for each in (study.registrations if study else ()) if each.startswith("NCT")
        ),
        "evidence_status": civic_values.DRAFT,
        civic_values.DRAFT_STATE: _STATES.get(standing.state, f"{standing.state} by a reader"),
        "in_civic": COVERAGE_NAMES.get(standing.in_civic or "", ""),
        "confidence": f"{finding.confidence:.2f}" if is_suggested and finding.confidence is not None else "",
        "effect": describe_effect(finding.effect) if finding.effect else "",
        "caution": "; ".join(name for name, applies in cautions.items() if applies),
        "title": paper.title,
        "doi": paper.doi or "",
    }


def _citation(paper: Paper) -> str:
    first = paper.authors[0] + " et al." * (len(paper.authors) > 1) if paper.authors else ""
    return ", ".join(filter(None, [first, str(paper.year or "")]))
