"""A case's report in the terminal."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from evitier.evidence.case_evidence import CaseEvidence
from evitier.evidence.file_summary import FileSummary
from evitier.evidence.typed import Typed
from evitier.reports.case import board_words, outline, paragraphs, passages, records, rulings, words
from evitier.reports.case.input_words import file_line
from evitier.reports.case.outline import ReportLine, ReportSection
from evitier.reports.case.report import CaseReport
from evitier.reports.terminal import Columns, inert
from evitier.text.display import counted

_STYLES = {"benefit": "green", "no benefit": "red", "conflicting": "red", "unclear": ""}


def print_understood(name: str | None, pieces: Sequence[Typed], files: Sequence[FileSummary] = ()) -> None:
    """Print a case's name, and what each piece that was typed is taken for."""
    table = Columns()
    if name:
        table.line(inert(name, "bold"))
    for typed in pieces:
        taken = typed.name if typed.status == "understood" else words.STATUS_NAMES[typed.status]
        note = typed.note if typed.status != "unknown" else ""
        table.line(inert(f"{typed.text or '(none)'} -> {taken}. {note}"))
    for file in files:
        table.line(inert(file_line(file)))


def print_case(report: CaseReport, *, everything: bool = False) -> None:
    """Print the first page; with `everything`, all rows and their evidence."""
    table = Columns()
    table.line(inert(": ".join(filter(None, [report.name, words.capitalised(report.disease.name)])), "bold"))
    for warning in (*report.warnings, *words.questions(report.understood)):
        table.line(inert(warning, "yellow"))
    if report.comment:
        table.line(inert(report.comment, label="Comment: "))
    _print_board(table, report)
    _print_alterations(table, report)
    for line in report.file_lines:
        table.line(inert(line))
    _print_resistances(table, report)
    if none := paragraphs.no_option(report):
        _print_heading(table, "Options")
        table.line(inert(none))
    for section in outline.first_page(report):
        _print_section(table, section, everything)
    _print_new_papers(table, report)
    _print_passages(table, report, everything)
    for section in outline.folded(report):
        _print_section(table, section, everything)
    table.line(Text())
    for line in _closing(report, everything):
        table.line(inert(line))


def _print_heading(table: Columns, name: str) -> None:
    table.line(Text())
    table.line(Text(name, "bold"))
    table.rule()


def _print_board(table: Columns, report: CaseReport) -> None:
    if report.priors:
        table.line(inert(board_words.history(report.priors), label="Prior therapy: "))
    if report.name:
        table.line(inert(board_words.state(report.version, is_signed=report.signed_sheet is not None), "dim"))
    for change in report.changes:
        table.line(inert(change.text, "yellow", label="Changed: "))
    for label, text in paragraphs.decisions(report):
        table.line(inert(text, "blue", label=f"{label}: "))


def _print_resistances(table: Columns, report: CaseReport) -> None:
    lines = paragraphs.resistances(report)
    if lines:
        _print_heading(table, "Resistance to prior therapy")
    for line in lines:
        table.line(inert(line))


def _print_alterations(table: Columns, report: CaseReport) -> None:
    _print_heading(table, "Alterations")
    for each in outline.reported_alterations(report):
        said = " · ".join(filter(None, [words.measured(each), words.meaning(each), *each.flags]))
        table.line(Text.assemble(inert(words.variant(each.name), "bold"), " ", inert(said)))
    for label, text in outline.other_results(report):
        table.line(inert(f"{label}: {text}.", "dim"))


def _print_section(table: Columns, section: ReportSection, everything: bool) -> None:
    lines = section.lines + section.further * everything
    if not lines:
        table.line(
            inert(
                f"{section.name}: {counted(len(section.further_rows), 'row')}. Add --all to see them.", "dim"
            )
        )
        return
    _print_heading(table, section.name)
    for line in lines:
        if line is not lines[0]:
            table.line(Text())
        for text in _texts(line, everything):
            table.line(text)
    if section.further and not everything:
        table.line(inert(f"{section.left_off} Add --all to see them.", "dim"))


def _texts(line: ReportLine, everything: bool) -> Iterator[Text]:
    row, grades = line.row, ", ".join(map(words.grade, line.grades))
    effect = Text(row.verdict.effect, _STYLES[records.side(row)])
    yield Text.assemble(inert(line.title, "bold"), ": ", effect, " ", inert(f"({grades})", "dim"))
    if line.rule:
        yield inert(line.rule)
    yield from (
        inert(mark, "yellow") for mark in (board_words.prior_mark(row), board_words.raised(row)) if mark
    )
    if decided := board_words.decided(row.decision, row):
        yield inert(decided, "blue")
    yield from (inert(f"Caution: {caution}.", "yellow") for caution in rulings.cautions(row))
    if everything:
        for each in {each.claim: each for row in line.rows for each in row.evidence}.values():
            said = f"{each.effect} with {words.cited_profile(each)} in {words.disease(each)}"
            yield inert(" · ".join(filter(None, [words.grade(each.claim), said, _study(each)])), "dim")
            yield inert(each.claim.statement or f"“{each.quotation}”")
    elif line.best_study:
        yield inert(_study(line.best_study), "dim")
    if row.comment:
        yield inert(row.comment, label="Comment: ")


def _print_new_papers(table: Columns, report: CaseReport) -> None:
    if report.new_papers:
        _print_heading(table, "New in the literature: suggested by a model")
    for each in report.new_papers:
        table.line(
            Text.assemble(
                inert(each.regimen.title, "italic"),
                inert(f": {each.evidence.effect}. {rulings.why_new(each)}"),
            )
        )
        table.line(inert(_study(each.evidence), "dim"))
        table.line(inert(f"“{each.evidence.quotation}”"))
    table.line(Text())


def _print_passages(table: Columns, report: CaseReport, everything: bool) -> None:
    first, further = passages.first_and_further(report.passages)
    if shown := first + further * everything:
        _print_heading(table, f"{passages.HEADING}: {passages.CAUTION.lower()}")
    for name, each in shown:
        quotation = each.passage.quotation
        table.line(Text.assemble(inert(words.variant(name), "bold"), ": ", inert(f"“{quotation.text}”")))
        table.line(inert(" · ".join(filter(None, [quotation.table, each.source])), "dim"))
    if further and not everything:
        table.line(
            inert(f"{passages.HEADING}: {len(further)}{' more' * bool(first)}. Add --all to see them.", "dim")
        )


def _study(evidence: CaseEvidence) -> str:
    return " · ".join(filter(None, [*map(words.citation, evidence.papers[:1]), evidence.study]))


def _closing(report: CaseReport, everything: bool) -> Iterator[str]:
    yield from paragraphs.not_offered(report)
    yield from (f"With a further change: {each}" for each in paragraphs.unmet(report) if everything)
    for found in report.mentions:
        yield f"Mentions {found.profile}: {words.reference(found.paper)}, {found.paper.title}"
    yield from (f"Note on {paper}: {text}" for paper, text in paragraphs.notes(report))
    yield from paragraphs.omissions(report)
    yield from (f"No longer in the report: {each.title}. {board_words.said(each)}" for each in report.gone)
    yield from words.credits(report.sources)
    yield f"{counted(report.library_papers, 'paper')} in the library."
    if report.new_papers or everything:
        yield report.reliability
