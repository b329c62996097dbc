"""Entries as files: a board report, a table, RIS, JSON Lines, or training data."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, BinaryIO

import orjson

from evitier import formats
from evitier.domain.assessment import Assessment
from evitier.domain.finding_reviews import CONFIRMED_KEY, REJECTED_KEY
from evitier.formats import ris
from evitier.formats.cells import ENTITY_COLUMNS
from evitier.library.storage.records import Entry
from evitier.wording.finding_line import finding_cells

FORMATS = ("jsonl", "html", "xlsx", "csv", "tsv", "ris", "pubtator")
_OWN_NOTE = "the paper's own note"


def write(entries: Iterable[Entry], file: BinaryIO, format: str) -> None:
    if format == "jsonl":
        file.writelines(orjson.dumps(entry.record()) + b"\n" for entry in entries)
    elif format == "ris":
        for entry in entries:
            notes = {"Note": entry.collection_note, "Paper's own note": entry.note}
            ris.write_appraised(entry, notes | {"Left out": _OWN_NOTE * entry.note_left_out}, file)
    else:
        formats.write_stream(map(_as_row, entries), file, format)


def write_corrections(entries: Iterable[Entry], file: BinaryIO) -> int:
    """A reader's levels and findings as `evitier train` reads them. No level means out of scope."""
    count = 0
    for entry in entries:
        paper = entry.assessment.paper
        if (answers := _answers(entry)) and paper.abstract:
            row = {name: getattr(paper, name) for name in ("pmid", "doi", "title", "abstract")}
            row |= answers | {"note": entry.note}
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
