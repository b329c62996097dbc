"""A part of a typed text, and how the user is told what it was taken for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from evitier.evidence.alteration import Alteration
from evitier.evidence.typed import Typed, TypedStatus
from evitier.laboratory.interpretation import Interpretation, asking
from evitier.laboratory.layout.headings import DOUBT, Section, is_heading_word
from evitier.laboratory.results.dispatch import read_statement
from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.lists import EITHER
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import tokens_of
from evitier.laboratory.text.lines import LogicalLine
from evitier.lexicon.variants.regions import exons_of, form_of
from evitier.lexicon.variants.symbols import family_members

NOT_READ = {
    "methods": "It describes the test, so it is no result.",
    "comments": "A comment, which reports no further result.",
    "specimen": "It describes the specimen.",
    "results": "It names no gene or marker.",
}
SENTENCE = 6
"""The words of a short one."""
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
    names_only: str = ""
    """The gene or marker of a piece that gives no result for it, and so may be the title of one."""

    def typed(self) -> Typed:
        reading = self.reading
        if self.status:
            return Typed(self.text, self.status, note=reading.note)
        if reading.question:
            return Typed(self.text, "unknown", None, reading.question, reading.suggestions)
        if not reading.alterations:
            return Typed(self.text, "absent", note=f"{reading.note.capitalize()}.")
        present = [each for each in reading.alterations if each.status == "present"]
        shown = present or reading.alterations
        first, name = shown[0], ", ".join(each.name for each in shown)
        measured = f"{first.value}; {first.cutoff}." if first.value and first.cutoff else ""
        status: TypedStatus = "understood"
        if not present:
            status, verdict = "absent", _NOT_MATCHED[first.status]
        elif first.reported_class in ("uncertain", "likely benign", "benign"):
            status, verdict = "uncertain", f"The laboratory calls it {first.reported_class}."
        else:
            verdict = _place(first)
        return Typed(
            self.text,
            status,
            name,
            " ".join(
                filter(
                    None,
                    [
                        verdict,
                        measured,
                        *(f"{flag[0].upper()}{flag[1:]}." for flag in first.flags),
                        reading.note,
                    ],
                )
            ),
        )


def pieces_in(
    line: LogicalLine,
    text: str,
    statements: list[Statement],
    section: Section,
    is_row: bool = False,
    is_labelled: bool = False,
) -> list[Piece]:
    """What the statements of a line come to, in a section of results, comments or methods."""
    is_on_scope = any(each.of("scope") for each in statements) and not any(
        each.of("result", "negation") for each in statements
    )
    if is_on_scope or (section.mode == "methods" and (is_labelled or not _are_plain_results(statements))):
        return [ignored(line, NOT_READ["methods"], text)]
    pieces, remarks = [], []
    for statement, reading in _readings(line, statements, section):
        span = None if is_row or len(statements) == 1 else (statement.start, statement.end)
        piece = Piece(line, tidy(text[slice(*span)] if span else text), None, reading, span)
        if reading.question and _is_remark(statement, text, section):
            piece.status, piece.reading = "ignored", Interpretation(note=NOT_READ["comments"])
            remarks.append(piece)
        elif reading.question and statement.subject and _may_be_title(statement, section):
            piece.names_only = statement.subject.value
        pieces.append(piece)
    return [ignored(line, NOT_READ["comments"], text)] if len(remarks) == len(pieces) else pieces


def without_titles(pieces: list[Piece]) -> list[Piece]:
    """`EGFR mutation analysis` asks nothing where another line has the result, nor does a comment."""
    found = [each for piece in pieces for each in piece.reading.alterations]
    reported = {name for each in found for name in (each.name, *each.variant.genes)}
    repair = {"MSI", *vocabulary.table("markers")["mismatch_repair"]["proteins"]}
    reported |= {"MMR"} if reported & repair else set()
    for piece in pieces:
        if piece.names_only and reported & {piece.names_only, *family_members(piece.names_only)}:
            piece.status, piece.reading = "ignored", Interpretation(note="Its result stands on another line.")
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


def _is_remark(statement: Statement, text: str, section: Section) -> bool:
    """Whether a part of a sentence that could not be read gives no reason to ask."""
    names_change = statement.subject is not None and bool(
        statement.of("protein", "dna", "exon", "kind", "result")
    )
    if section.mode == "comments":
        is_supposed = any(token.kind == "doubt" and token.text for token in tokens_of(text))
        return not names_change or (is_supposed and not statement.of("result"))
    return len(text.split()) > 2 * SENTENCE and not statement.subject and not statement.of("protein", "dna")


def _may_be_title(statement: Statement, section: Section) -> bool:
    if section.mode == "comments":
        return not statement.of("result")
    if statement.of("result", "measure", "score", "degree", "protein"):
        return False
    is_marker = statement.subject is not None and statement.subject.kind == "marker"
    is_plain = all(is_heading_word(each.text) for each in statement.of("word"))
    return bool(statement.of("test", "method")) or (is_marker and is_plain)


def _are_plain_results(statements: list[Statement]) -> bool:
    """Whether a line below a report's methods is a result that was added there."""
    is_stated = any(each.of("result", "measure", "score", "degree") for each in statements)
    is_one_change = len(statements) == 1 and bool(statements[0].of("protein"))
    if any(each.of("word", "doubt", "test") for each in statements):
        return False
    statements[0].tokens += [DOUBT] * (is_one_change and not is_stated)
    return is_stated or is_one_change


def _place(result: Alteration) -> str:
    exons, form = exons_of(result.variant), form_of(result.variant)
    if form == "synonymous":
        return "It changes no amino acid."
    if not (result.variant.change and exons):
        return ""
    return f"An exon {exons[0]} {_EDITS[form]}." if form in _EDITS else f"In exon {exons[0]}."
