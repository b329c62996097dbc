"""What differs between a case's report and its last signed version."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from evitier.cases.case import Case
from evitier.domain.appraisal import Mark
from evitier.evidence.decisions import Change, RowStanding
from evitier.evidence.verdicts import Row
from evitier.library import Library
from evitier.library.literature import literature_of
from evitier.reports.case import board_words, rulings, words
from evitier.reports.case.report import CaseReport
from evitier.reports.case.sheet import draft_of
from evitier.reports.case.sheet_model import Sheet

_FIRST_PAGE = ("standard", "clinical", "avoid")


@dataclass
class SignedReport:
    """What a version keeps to be compared by. Later releases read it, so a new field needs a default."""

    titles: dict[str, str]
    rows: dict[str, RowStanding]
    on_sheet: list[str]
    cautions: dict[str, list[str]]
    """For each row on the sheet, what `_cautions` gave."""
    papers: list[str]
    """The keys of all that it knew."""
    cited: dict[str, str]
    """By key, how it named each paper behind its first page and its sheet."""
    parts: dict[str, str]
    """A digest of each part that people edit."""
    content: str
    """The sheet's `digest`."""
    sheet: dict[str, object] = field(default_factory=dict)
    """Read only while `content` still holds, and so by a release that draws the same sheet."""


def snapshot(case: Case, report: CaseReport, sheet: Sheet) -> bytes:
    shown = [each.row for each in report.selection.choices if each.row]
    weighty = [*shown, *(row for row in report.therapies if row.tier in _FIRST_PAGE)]
    evidence = [each for row in weighty for each in (*row.deciding, *row.cautions)]
    evidence += [each.evidence for each in report.new_papers] + [each.evidence for each in report.resistances]
    rows = [row for row in report.rows if row.regimen or row in shown]
    signed = SignedReport(
        titles={row.key: row.title for row in rows},
        rows={row.key: row.standing for row in rows},
        on_sheet=[row.key for row in shown],
        cautions={row.key: list(_cautions(row)) for row in shown},
        papers=sorted({paper.key for row in report.rows for each in row.evidence for paper in each.papers}),
        cited={
            paper.key: words.citation(paper) for each in evidence for paper in each.papers if paper.counts
        },
        parts=_parts(case),
        content=sheet.digest,
        sheet=msgspec.to_builtins(sheet),
    )
    return msgspec.json.encode(signed)


def compare(case: Case, report: CaseReport, stored: bytes, library: Library, *, is_edited: bool) -> None:
    """Fill in the report's `changes`, or else its `signed_sheet`."""
    signed = msgspec.json.decode(stored, type=SignedReport)
    found = [
        *_retractions(signed, library),
        *_of_rows(report, signed),
        *_of_papers(report, signed),
        *raised(report),
    ]
    edited = [name for name, digest in _parts(case).items() if signed.parts.get(name, digest) != digest]
    found += [Change("edit", board_words.edited(edited))] * is_edited
    if not found and draft_of(report).digest != signed.content:
        found.append(Change("detail", board_words.DETAIL_DIFFERS))
    report.changes = found
    report.signed_sheet = None if found else msgspec.convert(signed.sheet, Sheet)


def raised(report: CaseReport) -> list[Change]:
    rows = (row for row in report.rows if row.raised_from)
    return [Change("raised", f"{row.title}. {board_words.raised(row)}", row.key) for row in rows]


def _retractions(signed: SignedReport, library: Library) -> Iterator[Change]:
    """The library is asked, since a source may have removed the claim that cited the paper."""
    with literature_of(library) as literature:
        listed = literature.listed(signed.cited)
    marked = {key for key, paper in listed.items() if Mark.RETRACTED in paper.marks}
    for key in sorted(signed.cited.keys() & (marked | library.knowledge.retracted)):
        yield Change("retraction", board_words.retracted(signed.cited[key]), key)


def _of_rows(report: CaseReport, signed: SignedReport) -> Iterator[Change]:
    present = {row.key for row in report.rows}
    for row in (row for row in report.therapies if not row.raised_from):
        was, now = signed.rows.get(row.key), row.standing
        is_on_sheet = row.key in signed.on_sheet
        if not (is_on_sheet or now.tier in _FIRST_PAGE or (was and was.tier in _FIRST_PAGE)):
            continue
        if row.is_option and (was is None or was.tier not in _FIRST_PAGE):
            yield Change("option", board_words.new_option(row, was), row.key)
        elif was is None or was.effect != now.effect or (was.tier == "avoid") != (now.tier == "avoid"):
            yield Change("verdict", board_words.moved(row.title, was, now), row.key)
        elif was.tier != now.tier:
            yield Change("tier", board_words.moved(row.title, was, now), row.key)
        elif is_on_sheet:
            new = (text for key, text in _cautions(row).items() if key not in signed.cautions[row.key])
            yield from (Change("evidence", board_words.new_caution(row, text), row.key) for text in new)
    for key, was in signed.rows.items():
        if key not in present and (was.tier in _FIRST_PAGE or key in signed.on_sheet):
            yield Change("verdict", board_words.moved(signed.titles[key], was, None), key)


def _of_papers(report: CaseReport, signed: SignedReport) -> Iterator[Change]:
    known = set(signed.papers)
    for new in report.new_papers:
        if (paper := new.evidence.papers[0]).key not in known:
            yield Change("paper", board_words.new_paper(new, rulings.why_new(new)), paper.key)


def _cautions(row: Row) -> dict[str, str]:
    """Each caution's words, by a key that does not depend on them."""
    return {
        f"{each.effect.value}:{'+'.join(own.name for own in each.match.alterations)}": rulings.caution(each)
        for each in row.cautions
    }


def _parts(case: Case) -> dict[str, str]:
    parts = {
        "name": case.name,
        "diagnosis": case.disease,
        "alterations": [case.variants, [each.name for each in case.alterations], case.overruled],
        "history": case.priors,
        "decisions": [case.picks, case.decisions, case.dropped],
        "comments": [case.comment, case.row_comments],
        "recommendation": case.recommendation,
    }
    encoded = {name: msgspec.json.encode(part, order="sorted") for name, part in parts.items()}
    return {name: hashlib.sha256(part).hexdigest() for name, part in encoded.items()}
