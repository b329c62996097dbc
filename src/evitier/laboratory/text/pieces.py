"""A part of a typed text, and how the user is told what it was taken for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from evitier.evidence.alteration import Alteration
from evitier.evidence.typed import Typed, TypedStatus
from evitier.laboratory.interpretation import PASSENGER_CLASSES, Interpretation, asking
from evitier.laboratory.layout.headings import DOUBT, Section
from evitier.laboratory.results.dispatch import read_statement
from evitier.laboratory.statements.lists import EITHER
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.text.lines import LogicalLine
from evitier.lexicon.variants.regions import exons_of, form_of, skipped_exon

NOT_READ = {
    "methods": "It describes the test, so it is no result.",
    "comments": "A comment, which reports no further result.",
    "specimen": "It describes the specimen.",
    "results": "It names no gene or marker.",
}
SHORT_SENTENCE = 6
"""In words."""
_NOT_MATCHED = {
    "absent": "Not detected, so not matched.",
    "not assessed": "Without a clear result, so not matched.",
    "filtered": "Filtered out by the laboratory, so not matched.",
}
_EDITS = {"deletion": "deletion", "insertion": "insertion", "splice": "splice change"}


@dataclass
class Piece:
    line: LogicalLine
    text: str
    status: TypedStatus | None = None
    """Set for one that holds no result."""
    reading: Interpretation = field(default_factory=Interpretation)
    span: tuple[int, int] | None = None
    """Its place in the line, unless it is all of it."""
    statement: Statement | None = None
    section: Section = field(default_factory=Section)
    opens: Section | None = None
    """The section in doubt below a line that may be a heading."""

    def typed(self) -> Typed:
        reading = self.reading
        if self.status:
            return Typed(self.text, self.status, note=reading.note)
        if reading.question:
            return Typed(self.text, "unknown", reading.about or None, reading.question, reading.suggestions)
        if not reading.alterations:
            return Typed(self.text, "absent", note=f"{reading.note.capitalize()}.")
        present = [each for each in reading.alterations if each.status == "present"]
        shown = present or reading.alterations
        first, name = shown[0], ", ".join(each.name for each in shown)
        measured = f"{first.value}; {first.cutoff}." if first.value and first.cutoff else ""
        status: TypedStatus = "understood"
        if not present:
            status, verdict = "absent", _NOT_MATCHED[first.status]
        elif first.reported_class in PASSENGER_CLASSES:
            status, verdict = "uncertain", f"The laboratory calls it {first.reported_class}."
        else:
            verdict = _place(first)
        flags = (f"{flag[0].upper()}{flag[1:]}." for flag in first.flags)
        return Typed(
            self.text, status, name, " ".join(filter(None, [verdict, measured, *flags, reading.note]))
        )


def pieces_in(
    line: LogicalLine,
    text: str,
    statements: list[Statement],
    section: Section,
    is_row: bool = False,
    is_labelled: bool = False,
) -> list[Piece]:
    """The pieces for a line's statements, in a section of results, comments or methods."""
    is_on_scope = any(each.of("scope") for each in statements) and not any(
        each.of("result", "negation") for each in statements
    )
    if is_on_scope or (
        section.mode == "methods" and (is_labelled or not _are_plain_results(line, statements))
    ):
        return [ignored(line, NOT_READ["methods"], text)]
    pieces: list[Piece] = []
    for statement, reading in _readings(line, statements, section):
        span = None if is_row or len(statements) == 1 else (statement.start, statement.end)
        if span and pieces and (last := pieces[-1]).span and span[0] < last.span[1]:
            # `NTRK1-3` is one piece, with three statements.
            pieces.pop()
            span = min(span[0], last.span[0]), max(span[1], last.span[1])
            if last.reading.question:
                statement, reading = last.statement or statement, last.reading
            elif not reading.question:
                reading.alterations[:0] = last.reading.alterations
        own = tidy(text[slice(*span)] if span else text)
        pieces.append(Piece(line, own, None, reading, span, statement, section))
    return pieces


def ignored(line: LogicalLine, note: str, text: str) -> Piece:
    return Piece(line, tidy(text), "ignored", Interpretation(note=note))


def tidy(text: str) -> str:
    return " ".join(text.split())


def _readings(
    line: LogicalLine, statements: list[Statement], section: Section
) -> Iterator[tuple[Statement, Interpretation]]:
    either = [each for each in statements if EITHER in each.tokens]
    for statement in statements:
        statement.tokens += [DOUBT] * line.is_ambiguous
        if EITHER not in statement.tokens:
            yield statement, read_statement(statement, section.tokens)
        elif statement is either[0]:
            choices = [name for each in either for name in read_statement(each).suggestions[:1]]
            yield (
                replace(statement, end=either[-1].end),
                asking("Which of these does the tumour have?", choices),
            )


def _are_plain_results(line: LogicalLine, statements: list[Statement]) -> bool:
    """Whether a line below a report's methods is a result that was added there."""
    is_stated = any(each.of("result", "measure", "score", "degree") for each in statements)
    is_one_change = len(statements) == 1 and bool(statements[0].of("protein"))
    is_titled = line.last > line.first  # a test's name, with its result below it
    is_legend = any(
        token.kind == "measure" for token in statements[0].tokens[:2] if token.start < _start(statements[0])
    )
    if is_legend or any(each.of("word", "doubt", *["test"] * (not is_titled)) for each in statements):
        return False
    statements[0].tokens += [DOUBT] * (is_one_change and not is_stated)
    return is_stated or is_one_change


def _start(statement: Statement) -> int:
    return statement.subject.start if statement.subject else statement.end


def _place(result: Alteration) -> str:
    exons, form = exons_of(result.variant), form_of(result.variant)
    if form == "synonymous":
        return "It changes no amino acid."
    if not (result.variant.change and exons):
        return ""
    if skipped := skipped_exon(result.variant):
        return f"An exon {skipped} skipping mutation."
    return f"An exon {exons[0]} {_EDITS[form]}." if form in _EDITS else f"In exon {exons[0]}."
