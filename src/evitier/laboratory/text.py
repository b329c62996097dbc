"""Results as people type them, or paste them from a laboratory's report. Every piece is accounted for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from evitier.evidence.alteration import Alteration
from evitier.evidence.typed import Typed, TypedStatus
from evitier.laboratory import mane
from evitier.laboratory.columns import Header
from evitier.laboratory.layout import Section, cells_of, header_in, heading_of
from evitier.laboratory.lines import Line, lines_of
from evitier.laboratory.personal import WITHHELD, without_personal
from evitier.laboratory.reading import Reading, asking
from evitier.laboratory.report import LaboratoryReport, joined
from evitier.laboratory.results import read_statement
from evitier.laboratory.rows import statements_in_row
from evitier.laboratory.statements import EITHER, Statement, statements_of
from evitier.laboratory.tokens import SUBJECTS, Token, tokens_of
from evitier.lexicon.variants.regions import exons_of, form_of
from evitier.text.display import printable

IGNORED = re.compile(r"\[ignore: ([^\]]*)\]")
"""How a piece that the user chose to ignore stands in the text."""
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_PAGE = re.compile(r"\b(?:page|seite) \d+(?: ?(?:of|von|/) ?\d+)?\b", re.IGNORECASE)
_DOUBT = Token("doubt", "section")
_NOT_READ = {
    "methods": "It describes the test, so it is no result.",
    "comments": "A comment, which names no further result.",
    "specimen": "It describes the specimen.",
}
_NOT_MATCHED = {
    "absent": "Not detected, so not matched.",
    "not assessed": "Without a clear result, so not matched.",
    "filtered": "Filtered out by the laboratory, so not matched.",
}
_SENTENCE = 6


@dataclass
class Piece:
    """A part of a text, with what it was taken for."""

    line: Line
    text: str
    status: TypedStatus | None = None
    """Set for one that holds no result."""
    reading: Reading = field(default_factory=Reading)
    span: tuple[int, int] | None = None
    """Its place in the line, unless it is all of it."""


def read_lines(text: str) -> LaboratoryReport:
    pieces = pieces_of(storable(text))
    alterations = [replace(each, line=piece.text) for piece in pieces for each in piece.reading.alterations]
    return joined([LaboratoryReport(alterations, [_typed(piece) for piece in pieces])], settle=False)


def storable(text: str) -> str:
    """A text as a case may keep it: with plain line breaks, and without names, dates and record numbers."""
    return without_personal(printable(_LINE_BREAK.sub("\n", text)))


def pieces_of(text: str) -> list[Piece]:
    reader = TextReader("\n" in text.strip())
    pieces = [piece for line in lines_of(text) for piece in reader.read(line)]
    # A comment that only repeats a result asks nothing.
    named = {each.name for piece in pieces for each in piece.reading.alterations}
    genes = {gene for piece in pieces for each in piece.reading.alterations for gene in each.variant.genes}
    for piece in reader.remarks:
        changes = [token for token in tokens_of(piece.text) if token.kind in (*SUBJECTS, "protein")]
        first = piece.reading.suggestions[0].removesuffix(" detected") if piece.reading.suggestions else ""
        is_known = all(token.kind == "gene" and token.value in genes for token in changes)
        if first in named or is_known or not first:
            piece.status, piece.reading = "ignored", Reading(note=_NOT_READ["comments"])
    return pieces


@dataclass
class TextReader:
    """Reads line after line, and remembers the heading and the table's header above them."""

    has_lines: bool
    in_file: bool = False
    section: Section = field(default_factory=Section)
    outer: tuple[Token, ...] = ()
    """What a heading said that had other headings directly below it."""
    is_section_empty: bool = False
    header: Header | None = None
    delimiter: str = ""
    gene_above: str = ""
    remarks: list[Piece] = field(default_factory=list)

    def read(self, line: Line) -> Iterator[Piece]:
        for found in IGNORED.finditer(line.text):
            yield Piece(line, found[1], "ignored", Reading(note="You chose to ignore it."))
        text = IGNORED.sub(lambda found: " " * len(found[0]), line.text)
        shown = " ".join(text.split())
        if not any(map(str.isalnum, text)):
            return
        if table := header_in(text):
            self.header, self.delimiter = table
            self.section = self.section_of_table(self.header)
            yield Piece(line, shown, "heading")
        elif (
            (section := heading_of(text))
            and (self.has_lines or text.strip().endswith(":"))
            and not self._says_none(text)
        ):
            self._open(replace(section, tokens=(_DOUBT,)) if line.is_ambiguous else section)
            yield Piece(line, shown, "heading")
        else:
            self.is_section_empty = False
            yield from self._results(line, text, shown)

    def section_of_table(self, header: Header) -> Section:
        """A table of results ends a section of general text, but one of the variants tested does not."""
        is_list = self.section.mode == "methods" and self.is_section_empty
        is_list = (
            is_list and not {"result", "detected", "frequency", "class", "copies"} & header.places.keys()
        )
        return self.section if self.section.mode == "results" or is_list else Section()

    def _says_none(self, text: str) -> bool:
        """`None detected` and `No fusions were found` are what a section holds, and open none."""
        tokens = [token for token in tokens_of(text.strip()) if token.kind != "stop"]
        is_sentence = tokens[0].text.lower().split()[0] in (
            "no",
            "none",
            "keine",
            "n/a",
            "nil",
        ) or text.strip().endswith(".")
        has_label = any(token.kind == "colon" for token in tokens[:-1])
        is_under_kind = self.is_section_empty and {token.kind for token in tokens} <= {"result", "negation"}
        return (
            not text.strip().endswith(":")
            and "following" not in text
            and (
                is_sentence
                or has_label
                or (is_under_kind and any(token.kind == "kind" for token in self.section.tokens))
            )
        )

    def _open(self, section: Section) -> None:
        is_subheading = (
            section.mode == "results"
            and not section.verdict
            and any(token.kind == "kind" for token in section.tokens)
        )
        self.outer = (self.section.verdict if self.is_section_empty else self.outer) if is_subheading else ()
        self.section = replace(section, tokens=section.tokens + self.outer)
        self.is_section_empty, self.gene_above = True, ""
        if self.header and self.delimiter == " ":
            self.header = None

    def _results(self, line: Line, text: str, shown: str) -> Iterator[Piece]:
        section, skipped = self.section, 0
        label, colon, rest = re.split(r"(:|\t|  +|$)", text, maxsplit=1)
        row = self._row(text)
        if colon and rest.strip() and not row and (own := heading_of(label)):
            if own.mode != "results" or (colon == ":" and (own.tokens or section.mode != "results")):
                section, skipped = own, len(label) + 1
                self.section = self.section if own.mode != "results" else Section()
        statements = row or statements_of(
            [
                token
                for token in self._tokens(text)
                if token.start >= skipped and not text.startswith(WITHHELD, token.start - 1)
            ]
        )
        if (
            not any(each.subject or each.of("protein", "dna") for each in statements)
            or section.mode == "specimen"
        ):
            if (note := self._why_no_result(text, section)) and not any(
                each.subject and not each.is_bare and section.mode == "specimen" and not skipped
                for each in statements
            ):
                yield Piece(line, shown, "ignored", Reading(note=note))
                return
            if section.mode == "specimen":
                self.section = section = Section()
            elif (
                self.has_lines
                and statements
                and statements[0].of("word")
                and (section.verdict or statements[0].is_denied or statements[0].of("class"))
                and not statements[0].of("measure")
            ):
                # It may be a heading, and so end or begin a list of what the tumour lacks.
                self.section = Section(tokens=(_DOUBT,))
        statements = _on_one_transcript(statements) or [Statement(tokens=[Token("word", shown, shown)])]
        if either := [each for each in statements if EITHER in each.tokens and not row]:
            choices = [name for each in either for name in read_statement(each).suggestions[:1]]
            span = either[0].start, either[-1].end
            asked = asking("Which of these does the tumour have?", choices)
            yield self._in_mode(
                Piece(line, " ".join(text[slice(*span)].split()), None, asked, span), either[0], section.mode
            )
        for statement in statements:
            if either and EITHER in statement.tokens:
                continue
            statement.tokens += [_DOUBT] * line.is_ambiguous
            is_whole = bool(row) or len(statements) == 1
            piece = Piece(
                line, shown, reading=read_statement(statement, section.tokens, self.in_file and bool(row))
            )
            if not is_whole:
                piece.span = statement.start, statement.end
                piece.text = " ".join(text[slice(*piece.span)].split())
            yield self._in_mode(
                piece, statement, section.mode if not skipped or section.mode != "methods" else "labelled"
            )

    def _tokens(self, text: str) -> list[Token]:
        """A line's tokens, with what a header tells of a row that cannot be cut into its cells."""
        tokens = list(tokens_of(text))
        roles = self.header.places.keys() if self.header else {"": 0}.keys()
        numbers = [at for at, token in enumerate(tokens) if token.kind == "measure" and not token.value]
        labels = roles & {"frequency", "copies", "fold"}
        if self.header and len(labels) == 1 and numbers and not any("%" in tokens[at].text for at in numbers):
            label, at = (
                min(labels),
                next((at for at in numbers if not tokens[at].text.strip().isdigit()), numbers[-1]),
            )
            percent = "%" * (self.header.places[label][0] in self.header.in_percent)
            if len(numbers) == 1 or not tokens[at].text.strip().isdigit():
                tokens[at] = tokens[at]._replace(value=label, text=tokens[at].text + percent)
        for at, token in enumerate(tokens) if roles & {"germline", "therapy"} else ():
            is_alone = not {each.kind for each in tokens[at + 1 : at + 2]} & {"result", "kind", *SUBJECTS}
            if token.text.lower() in ("yes", "no", "none") and is_alone:
                is_germline = token.text.lower() == "yes" and "germline" in roles
                tokens[at] = (
                    token._replace(kind="origin", value="germline")
                    if is_germline
                    else token._replace(kind="filler")
                )
        return tokens

    def _row(self, text: str) -> list[Statement]:
        """The statements of a line that fits the header above it."""
        if not (header := self.header):
            return []
        cells = cells_of(text, self.delimiter)
        is_short = self.delimiter == "\t" and 1 < len(cells) < len(header.names)
        if len(cells) != len(header.names) and not (is_short and _fits(header, cells)):
            return []
        if self.delimiter in (" ", "  ", ",") and not _fits(header, cells):
            return []
        if gene := header.cell(cells, "gene"):
            self.gene_above = gene
        elif "gene" in header.places and header.places["gene"][0] < len(cells):
            cells[header.places["gene"][0]] = self.gene_above  # a cell that spans several rows
        header.note_scale([cells])
        statements = statements_in_row(header, cells)
        return statements if any(each.subject for each in statements) else []

    def _why_no_result(self, text: str, section: Section) -> str:
        if WITHHELD in text:
            return "Names, dates and record numbers are not kept."
        if section.mode != "results":
            return _NOT_READ[section.mode]
        tokens = tokens_of(text)
        is_sentence = (
            len(text.split()) >= _SENTENCE and not text.strip().endswith(":") and "following" not in text
        )
        may_be_result = (
            any(token.kind in ("kind", "class", "score") for token in tokens)
            and len(text.split()) < 2 * _SENTENCE
        )
        return (
            "It names no gene or marker." if _PAGE.search(text) or (is_sentence and not may_be_result) else ""
        )

    def _in_mode(self, piece: Piece, statement: Statement, mode: str) -> Piece:
        reading = piece.reading
        is_stated = statement.of("result", "measure", "score", "degree") and not statement.of("word", "doubt")
        if (
            mode == "methods"
            and is_stated
            and reading.alterations
            and len(piece.line.text.split()) < 2 * _SENTENCE
        ):
            return piece
        if mode in ("methods", "labelled"):
            piece.status, piece.reading = "ignored", Reading(note=_NOT_READ["methods"])
        elif reading.question and (
            mode == "comments"
            or (not statement.subject and piece.span and len(piece.line.text.split()) > 2 * _SENTENCE)
        ):
            self.remarks.append(piece)
        return piece


def _fits(header: Header, cells: list[str]) -> bool:
    """Whether no change stands in a column that is not read for one, as it would after a missing cell."""
    read = {
        place
        for role in (
            "gene",
            "protein",
            "dna",
            "variant",
            "result",
            "fusion",
            "first gene",
            "second gene",
            "partner",
        )
        for place in header.places.get(role, ())
    }
    graded = {
        place for role in ("kind", "class", "tier", "detected") for place in header.places.get(role, ())
    }
    for place, cell in enumerate(cells):
        kinds = {token.kind for token in tokens_of(cell)}
        is_stray = kinds & {"protein", "dna", "fusion"} or (
            place not in graded and kinds & {"kind", "class", "tier", "result"}
        )
        if place not in read and is_stray:
            return False
    return True


def _on_one_transcript(statements: list[Statement]) -> list[Statement]:
    """One change that a line lists on several transcripts counts once, on MANE's if that is among them."""
    transcripts = [each.values("transcript") for each in statements]
    genes = {each.subject.value if each.subject else "" for each in statements}
    if (
        len(statements) < 2
        or len(genes) > 1
        or not all(transcripts)
        or len({each[0] for each in transcripts}) < len(statements)
    ):
        return statements
    return [max(statements, key=lambda each: mane.is_select(each.values("transcript")[0]))]


def _typed(piece: Piece) -> Typed:
    reading = piece.reading
    if piece.status:
        return Typed(piece.text, piece.status, note=reading.note)
    if reading.question:
        return Typed(piece.text, "unknown", None, reading.question, reading.suggestions)
    if not reading.alterations:
        return Typed(piece.text, "absent", note=f"{reading.note.capitalize()}.")
    present = [each for each in reading.alterations if each.status == "present"]
    first, name = (
        (present or reading.alterations)[0],
        ", ".join(each.name for each in present or reading.alterations),
    )
    notes = " ".join(filter(None, [_measured(first), *first.flags, reading.note]))
    if not present:
        return Typed(piece.text, "absent", name, f"{_NOT_MATCHED[first.status]} {notes}".strip())
    if first.reported_class in ("uncertain", "likely benign", "benign"):
        return Typed(
            piece.text,
            "uncertain",
            name,
            f"The laboratory calls it {first.reported_class}. {reading.note}".strip(),
        )
    return Typed(piece.text, "understood", name, f"{_place(first)} {notes}".strip())


def _measured(result: Alteration) -> str:
    return f"{result.value}; {result.cutoff}." if result.value and result.cutoff else ""


def _place(result: Alteration) -> str:
    exons, form = exons_of(result.variant), form_of(result.variant)
    if not (result.variant.change and exons):
        return ""
    edit = {"deletion": "deletion", "insertion": "insertion", "splice": "splice change"}.get(form or "")
    return f"An exon {exons[0]} {edit}." if edit else f"In exon {exons[0]}."
