"""A case's report for Excel: every row, the evidence behind each, the alterations, and the case itself."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.verdicts import Row, agrees
from evitier.formats.sheets import write_sheets
from evitier.reports.case import board_words, outline, paragraphs, rulings, words
from evitier.reports.case.outline import ReportLine
from evitier.reports.case.passages import passage_cells
from evitier.reports.case.report import CaseReport

_WIDE = "Why|Best study|Comment|Title|Study|Statement or sentence|Value|Meaning|History|Board’s decision"
_MIDDLING = (
    "Section|Therapy or variant|Alteration|Grades|Profile|Disease|Link|Source’s item|Item|Paper|Cautions"
)
_WIDTHS = {
    name.lower(): width for names, width in ((_WIDE, 60), (_MIDDLING, 30)) for name in names.split("|")
}

Cells = dict[str, Any]


def write_workbook(report: CaseReport, file: BinaryIO) -> None:
    sections = [*outline.first_page(report), *outline.folded(report)]
    names = {
        row: each.name for each in sections for line in (*each.lines, *each.further) for row in line.rows
    }
    rows = [*report.therapies, *report.other_evidence]
    sheets = {
        "Summary": _table(_summary(row, names[row]) for row in rows),
        "Evidence": _table(_evidence(row, each) for row in rows for each in row.evidence),
        "Alterations": _table(map(_alteration, report.alterations)),
        "Case": [["Item", "Value"], *_about(report)],
    }
    if report.passages:
        sheets["Passages"] = _table(passage_cells(report.passages))
    write_sheets(sheets, file, _WIDTHS, outline.title(report))


def _table(records: Iterable[Cells]) -> list[list[Any]]:
    rows = list(records)
    return [list(rows[0]), *(list(row.values()) for row in rows)] if rows else [[words.NO_EVIDENCE]]


def _summary(row: Row, section: str) -> Cells:
    line = ReportLine([row])
    best = line.best_study
    return {
        "Section": section,
        "Therapy or variant": row.title,
        "Effect": str(row.verdict.effect),
        "Alteration": words.named(row.verdict.on),
        "Grades": ", ".join(map(words.grade, line.grades)),
        "Why": line.rule,
        "Cautions": "; ".join(rulings.cautions(row)),
        "Best study": best and " · ".join(filter(None, [words.citation(best.papers[0]), best.study])),
        "Link": best and words.link(best.papers[0]),
        "Comment": row.comment,
        "History": board_words.prior_mark(row),
        "Board’s decision": " ".join(
            filter(None, [board_words.decided(row.decision, row), board_words.raised(row)])
        ),
    }


def _evidence(row: Row, evidence: CaseEvidence) -> Cells:
    claim, paper = evidence.claim, next(iter(evidence.papers), None)
    return {
        "Therapy or variant": row.title,
        "Type": claim.type,
        "Claim": str(claim.effect),
        "Source": words.source_name(claim),
        "Grade": claim.grade,
        "Decides the row": "yes" if agrees(evidence, row.lead) else "no",
        "Profile": claim.profile,
        "Closeness": evidence.match.closeness,
        "Disease": words.disease(evidence),
        "Same disease": "yes" if evidence.same_disease else "no",
        "Paper": "; ".join(
            words.citation(each) + " (retracted)" * each.retracted for each in evidence.papers
        ),
        "PMID": paper and paper.pmid,
        "Title": paper and paper.title,
        "Study": evidence.study,
        "Statement or sentence": claim.statement or evidence.quotation,
        "Rating": claim.rating,
        "Confidence": claim.confidence,
        "Caveats": "; ".join(words.caveats(evidence)),
        "Link": paper and words.link(paper),
        "Source’s item": claim.url,
    }


def _alteration(alteration: Alteration) -> Cells:
    return {
        "Alteration": alteration.name,
        "Status": alteration.status,
        "Measured": words.measured(alteration),
        "Meaning": words.meaning(alteration),
        "Cautions": "; ".join(alteration.flags),
    }


def _about(report: CaseReport) -> Iterator[list[Any]]:
    yield from (["Case", report.name], ["Date", report.date], ["Comment", report.comment])
    yield ["State", board_words.state(report.version, is_signed=report.signed_sheet is not None)]
    yield from (["Changed since", each.text] for each in report.changes)
    yield from (["Prior therapy", board_words.prior(each)] for each in report.priors)
    yield from (["Resistance to prior therapy", line] for line in paragraphs.resistances(report))
    yield from map(list, paragraphs.decisions(report))
    yield from ([f"No longer in the report: {each.title}", board_words.said(each)] for each in report.gone)
    for typed in report.understood:
        taken = typed.name if typed.status == "understood" else words.STATUS_NAMES[typed.status]
        yield [f"Typed: {typed.text}", f"{taken}. {typed.note}".strip()]
    yield from (["File", each] for each in report.file_lines)
    yield from (["Warning", each] for each in filter(None, [*report.warnings, paragraphs.no_option(report)]))
    for new in report.new_papers:
        said = f"{words.citation(new.evidence.papers[0])}. {rulings.why_new(new)} “{new.evidence.quotation}”"
        yield [f"New, and only suggested: {new.regimen.title}, {new.evidence.effect}", said]
    yield from (["Needs a further change", each] for each in paragraphs.unmet(report))
    for found in report.mentions:
        yield [
            f"Mentions {found.profile}",
            f"{words.reference(found.paper)}. {found.paper.title} {found.text}",
        ]
    yield from ([f"Note on {paper}", text] for paper, text in paragraphs.notes(report))
    yield from (["Left out", each] for each in paragraphs.omissions(report))
    for source in (each for each in report.sources if each.date):
        yield [source.name, f"As of {source.date}. {source.credit} {source.link}"]
    yield from (["Suggestions", report.reliability], ["Note", words.NO_EVIDENCE])
