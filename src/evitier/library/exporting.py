"""Entries as files: a board report, a table, RIS, JSON Lines, or training data."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import orjson

from evitier import formats
from evitier.domain.assessment import Assessment
from evitier.domain.finding_reviews import CONFIRMED_KEY, REJECTED_KEY, StandingFinding
from evitier.domain.typed_study import fact_name
from evitier.formats import ris
from evitier.formats.cells import ENTITY_COLUMNS
from evitier.library.search.query import Query
from evitier.library.search.searching import Selection
from evitier.library.storage.records import Entry
from evitier.wording.disagreement_line import disagreement_lines
from evitier.wording.finding_line import finding_cells
from evitier.wording.study_line import fact_words, study_line

FORMATS = ("jsonl", "html", "xlsx", "csv", "tsv", "ris", "pubtator")
_OWN_NOTE = "the paper's own note"


def write(entries: Iterable[Entry], file: BinaryIO, format: str) -> None:
    if format == "jsonl":
        file.writelines(orjson.dumps(entry.record()) + b"\n" for entry in entries)
    elif format == "ris":
        for entry in entries:
            notes = {"Note": entry.collection_note, "Paper's own note": entry.note}
            notes |= {"Study": "\n".join(_corrections(entry)), "Review": "\n".join(disagreement_lines(entry))}
            ris.write_appraised(entry, notes | {"Left out": _OWN_NOTE * entry.note_left_out}, file)
    else:
        formats.write_stream(map(_as_row, entries), file, format)


class Drafts:
    """Which findings a table of drafts has, and how many suggestions it left out."""

    def __init__(self, selection: Selection, undecided: bool) -> None:
        self._states: Sequence[str] = ()
        if isinstance(selection, Query):
            if not selection.by and selection.civic != "unchecked":
                selection = replace(selection, by="finding")
            asks_for_suggestions = selection.review in ("unreviewed", "needed", "disputed")
            undecided |= selection.by == "finding" and asks_for_suggestions
            self._states = selection.state
        self.selection, self._undecided, self.left_out = selection, undecided, 0

    def of(self, entry: Entry) -> list[StandingFinding]:
        keys = entry.matching_findings
        found = [each for each in entry.findings if keys is None or each.key in keys]
        if self._states:
            return found
        if self._undecided:
            return [each for each in found if each.counts]
        self.left_out += sum(each.state == "suggested" for each in found)
        return [each for each in found if each.confirmed]


def write_corrections(entries: Iterable[Entry], file: BinaryIO) -> int:
    """A reader's levels and findings as `evitier train` reads them. No level means out of scope."""
    count = 0
    for entry in entries:
        paper = entry.assessment.paper
        if (answers := _answers(entry)) and paper.abstract:
            row = {name: getattr(paper, name) for name in ("pmid", "doi", "title", "abstract")}
            row |= answers | {"note": entry.note}
            if entry.study_corrections:
                row["corrected_study"] = entry.study_corrections
            file.write(orjson.dumps(row) + b"\n")
            count += 1
    return count


def _answers(entry: Entry) -> dict[str, Any]:
    """Only what a reader decided: no level of the model's, and no suggestion that awaits an answer."""
    answers: dict[str, Any] = {}
    if entry.confirmed is not None:
        answers |= {"levels": entry.confirmed, "in_scope": bool(entry.confirmed)}
    confirmed = [each.finding for each in entry.findings if each.confirmed]
    rejected = [each.finding for each in entry.findings if each.state == "rejected"]
    return answers | ({CONFIRMED_KEY: confirmed, REJECTED_KEY: rejected} if confirmed or rejected else {})


def _corrections(entry: Entry) -> list[str]:
    facts = [
        f"{fact_name(name)}: {fact_words(entry.study, name) or 'none'}" for name in entry.corrected_facts
    ]
    return [study_line(entry.study), *(f"a reader gave the {each}" for each in facts)] if facts else []


def _as_row(entry: Entry) -> Assessment:
    """The assessment as reviewed, with the library's columns."""
    assessment, paper = entry.as_reviewed(), entry.assessment.paper
    # A paper without an abstract has no entities, so its names are those of the library's index.
    tagged = [("collection", "collection"), *ENTITY_COLUMNS.items()]
    columns: dict[str, Any] = {"note": entry.note, "strength": entry.strength} | {
        column: entry.tags[kind] for kind, column in tagged if kind in entry.tags
    }
    if entry.note_left_out:
        columns["left_out"] = _OWN_NOTE
    if entry.collection_note:
        columns["collection_note"] = entry.collection_note
    if findings := finding_cells(entry.findings):
        columns["findings"] = findings
    if entry.corrected_facts:
        columns["corrected_facts"] = entry.corrected_facts
    if entry.disagreements:
        columns["disagreements"] = disagreement_lines(entry)
    if entry.curated:
        columns["civic_levels"] = entry.curated
    if entry.curated is not None:
        columns["in_civic"] = ", ".join(entry.curated) or "submitted"
    elif entry.civic_unchecked:
        columns["in_civic"] = "could not be checked"
    paper = replace(paper, id=str(entry.id), columns={"title": paper.heading})
    return replace(
        assessment,
        paper=paper,
        findings=None,
        out_of_scope=entry.out_of_scope,
        extras=columns | assessment.extras,
    )
