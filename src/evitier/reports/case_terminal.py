"""A case's report in the terminal."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from evitier.domain.case_evidence import CaseEvidence
from evitier.domain.case_report import CaseReport, EvidenceRow
from evitier.evidence.typed import Typed
from evitier.reports import case_summary
from evitier.reports import case_words as words
from evitier.reports.terminal import Columns, inert

_STYLES = {"benefit": "green", "no benefit": "red", "conflicting": "yellow", "unclear": ""}


def print_understood(name: str | None, pieces: Sequence[Typed]) -> None:
    """Print a case's name, and what each piece that was typed is taken for."""
    table = Columns()
    if name:
        table.line(inert(name, "bold"))
    for typed in pieces:
        taken = typed.name if typed.status == "understood" else words.STATUS_NAMES[typed.status]
        note = typed.note if typed.status != "unknown" else ""
        table.line(inert(f"{typed.text or '(none)'} -> {taken}. {note}"))


def print_case(report: CaseReport, *, everything: bool = False) -> None:
    """Print the rows of the printed summary; with `everything`, all rows and their papers."""
    print_understood(report.name, [report.typed_disease, *report.typed_variants])
    table = Columns()
    for warning in report.warnings:
        table.line(inert(warning, "yellow"))
    if report.comment:
        table.line(inert(report.comment, label="Comment: "))
    parts = case_summary.parts(report)
    checked = [part for part in parts if part.key in case_summary.CHECKED]
    for part in checked:
        _print_part(table, part, everything)
    if report.unmet:
        _print_heading(table, words.UNMET)
    for each in report.unmet:
        table.line(inert(f"{words.variant(each.subject)}: {each.claim}; {each.level}."))
    for part in parts[len(checked) :]:
        _print_part(table, part, everything)
    table.line(Text())
    for line in _closing(report):
        table.line(inert(line))


def _print_heading(table: Columns, name: str) -> None:
    table.line(Text())
    table.line(Text(name, "bold"))
    table.rule()


def _print_part(table: Columns, part: case_summary.Part, everything: bool) -> None:
    _print_heading(table, part.name)
    shown = [row for row in part.rows if everything or row.key in part.printed]
    for row in shown:
        label = Text(f"{row.level} {words.origin(row.lead)}", "dim" * (row.lead.origin == "suggested"))
        title, *lines = _lines(row, everything)
        likewise = [inert(part.likewise(row))] if part.likewise(row) and not everything else []
        table.row([label], [title, *likewise, *lines], spaced=row is not shown[0])
    if part.left_off and not everything:
        table.line(inert(f"{part.left_off} Add --all to see them.", "dim"))


def _lines(row: EvidenceRow, everything: bool) -> Iterator[Text]:
    verdict = Text(row.verdict, _STYLES["no benefit" if row.section == "against" else row.effect])
    title = inert(words.variant(row.title), "bold")
    yield Text.assemble(title, ": ", verdict, " ", inert(f"({words.fit(row)})", "dim"))
    for stance, label, text in words.stance_lines(row.stances):
        yield inert(f"{label}: {text}", "" if stance.decides else "dim")
    yield from (inert(f"Caution: {words.variant(caution)}", "yellow") for caution in row.cautions)
    for each in row.evidence if everything else words.best_studies(row):
        yield inert(_cited(each, everything), "dim")
        if each.text and (everything or each.origin == "suggested"):
            yield inert(each.text if each.origin == "civic" else f"“{each.text}”")
    if row.comment:
        yield inert(row.comment, label="Comment: ")


def _cited(evidence: CaseEvidence, in_full: bool) -> str:
    parts = [f"{evidence.paper.label} {words.reference(evidence.paper)}".strip(), evidence.study]
    if in_full:
        parts += [
            f"{evidence.claim}, {evidence.level}",
            words.ORIGIN_NAMES[evidence.origin],
            evidence.profile,
        ]
        parts += [words.disease(evidence), *evidence.caveats]
    return " · ".join(filter(None, parts))


def _closing(report: CaseReport) -> Iterator[str]:
    if lacking := words.without_evidence(report):
        yield f"Nothing was found for {', '.join(lacking)}."
    for found in report.mentions:
        yield f"Mentions {found.profile}: {words.reference(found.paper)}, {found.paper.title}"
    yield from (f"Note on {paper}: {text}" for paper, text in words.notes(report))
    yield from words.omissions(report)
    yield f"Levels: {words.LEVELS_IN_BRIEF}. {words.NO_EVIDENCE}"
    yield f"{words.sources(report)} {report.reliability}"
