"""Results as people type them, or paste them from a laboratory's report. Every piece is accounted for."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from unicodedata import normalize

from evitier.evidence.matching import match_variant
from evitier.laboratory.interpretation import asking
from evitier.laboratory.layout.columns import Header
from evitier.laboratory.layout.headings import (
    DOUBT,
    HISTORY,
    NOTED,
    Outline,
    Section,
    heading_of,
    is_heading_word,
    says_none,
)
from evitier.laboratory.layout.tables import PastedTable, header_in
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.results.dispatch import read_statement
from evitier.laboratory.statements import mane
from evitier.laboratory.statements.grouping import statements_of
from evitier.laboratory.statements.statement import CHANGES, ELSEWHERE, NEUTRAL, Statement
from evitier.laboratory.statements.tokens import Token, kinds_in, tokens_of
from evitier.laboratory.text.lines import LogicalLine, lines_of
from evitier.laboratory.text.past import dated_titles, doubt_past
from evitier.laboratory.text.personal import WITHHELD, without_personal
from evitier.laboratory.text.pieces import NOT_READ, SHORT_SENTENCE, Piece, ignored, pieces_in, tidy
from evitier.laboratory.text.remarks import without_needless_questions
from evitier.text.display import printable

_IGNORED = re.compile(r"\[ignore: ([^\]]*)\]")
_LINE_BREAK = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_LABEL = re.compile(r"(.{1,160}?)(:|\t|  )\s*\S")
_PAGE = re.compile(r"\b(?:page|seite) \d+", re.IGNORECASE)
_LONGEST_LINE, _LINES_OF_A_HISTORY = 20_000, 12


def read_lines(text: str) -> LaboratoryReport:
    pieces = pieces_of(storable(text))
    alterations = [replace(each, line=piece.text) for piece in pieces for each in piece.reading.alterations]
    return LaboratoryReport(alterations, [piece.typed() for piece in pieces])


def storable(text: str) -> str:
    """A text as a case may keep it: with plain line breaks, and without names, dates and record numbers."""
    return without_personal(printable(_LINE_BREAK.sub("\n", normalize("NFKC", text))))


def as_one_text(texts: Sequence[str]) -> str:
    """Several texts for one field of a form, where a heading of one must not govern the next."""
    text = "\n".join(texts)
    apart, together = (
        {
            (each.name, each.status, each.reported_class)
            for part in parts
            for each in read_lines(part).alterations
        }
        for parts in (texts, [text])
    )
    return text if apart == together else "\nResults:\n".join(texts)


def pieces_of(text: str) -> list[Piece]:
    lines = list(lines_of(text))
    reader = TextReader(
        has_lines=len(lines) > 1, is_long=len(lines) > 2, dated=dated_titles([each.text for each in lines])
    )
    pieces = [
        piece for at, line in enumerate(lines, 1) for piece in reader.read(line, islice(lines, at, None))
    ]
    for result, comment in pairwise(pieces):
        _take_detail(result, comment)
    return without_needless_questions(pieces)


def _take_detail(result: Piece, comment: Piece) -> None:
    """A bare comment directly below `CALR exon 9: detected` names the change that was detected."""
    if comment.statement and comment.section.tokens == (NOTED,) and not comment.statement.of("result"):
        general = [each.variant for each in result.reading.alterations if each.status == "present"]
        reading = read_statement(comment.statement) if len(general) == 1 and not general[0].change else None
        if reading and any(
            each.variant.change and match_variant(each.variant, general[0]) for each in reading.alterations
        ):
            comment.reading = reading


@dataclass
class TextReader:
    """Reads line after line, and remembers the heading and the table's header above them."""

    has_lines: bool
    is_long: bool
    """Whether this may be a whole report."""
    dated: Collection[str] = ()
    """The lines that head the results of one date."""
    has_results: bool = False
    outline: Outline = field(default_factory=Outline)
    table: PastedTable | None = None
    tested: Token | None = None
    """The gene of a test of one gene, whose rows may name only their change."""

    def read(self, line: LogicalLine, following: Iterable[LogicalLine] = ()) -> Iterator[Piece]:
        for found in _IGNORED.finditer(line.text):
            yield ignored(line, "You chose to ignore it.", found[1])
        text = _IGNORED.sub(lambda found: " " * len(found[0]), line.text)
        if not any(map(str.isalnum, text)):
            return
        if len(text) > _LONGEST_LINE:
            yield Piece(
                line, tidy(text), reading=asking("This line is too long. Put each result on its own.")
            )
        elif header := header_in(text):
            self.table = PastedTable.above(*header, (each.text for each in following))
            self.begin_table(self.table.header)
            yield Piece(line, tidy(text), "heading")
        elif line.text in self.dated:
            self.outline.open(Section(tokens=(ELSEWHERE,)))
            yield Piece(line, tidy(text), "heading")
        elif row := self.table.statements_in(text) if self.table else []:
            self.outline.is_empty, self.has_results = False, True
            yield from pieces_in(line, text, row, self.outline.section, is_row=True)
        elif (section := heading_of(text)) and self._opens_section(text):
            self.outline.open(replace(section, tokens=(DOUBT,)) if line.is_ambiguous else section)
            self.table = self.table if self.table and self.table.delimiter != " " else None
            yield Piece(line, tidy(text), "heading")
        else:
            if (label := _LABEL.match(text)) and (own := heading_of(label[1])) and HISTORY in own.tokens:
                # A history goes on below its label, if the results have a heading of their own.
                headings = (
                    each.text for each in islice(following, _LINES_OF_A_HISTORY) if heading_of(each.text)
                )
                if re.search("(?i)result|finding", next(headings, "")):
                    self.outline.open(own)
            yield from self._free_line(line, text)

    def begin_table(self, header: Header) -> None:
        """A table of results ends a section of general text, but one of the variants tested does not."""
        has_values = {"result", "detected", "frequency", "class", "copies"} & header.places.keys()
        is_list = self.outline.section.mode == "methods" and self.outline.is_empty and not has_values
        is_history = HISTORY in self.outline.section.tokens and self.outline.is_empty
        if self.outline.section.mode != "results" and not (is_list or is_history):
            self.outline.close()

    def _opens_section(self, text: str) -> bool:
        is_verdict = kinds_in(text.strip()) <= {"result", "negation"}
        is_of_section = is_verdict and self.outline.is_empty and self.outline.section.is_of_a_kind
        return (self.has_lines or text.rstrip().endswith(":")) and not says_none(text) and not is_of_section

    def _free_line(self, line: LogicalLine, text: str) -> Iterator[Piece]:
        section, start = self._labelled(text)
        tokens = [each for each in tokens_of(text) if each.start >= start and f"[{each.text}]" != WITHHELD]
        tokens = _without_field_names(tokens)
        statements = statements_of(self.table.hinted(tokens) if self.table else tokens)
        self._name_tested_gene(statements)
        is_named = any(each.subject or each.of("protein", "dna") for each in statements)
        was_empty, self.outline.is_empty = self.outline.is_empty, False
        if (
            section.mode == "specimen"
            and not start
            and any(each.subject and not each.is_bare for each in statements)
        ):
            self.outline.close()
            section = self.outline.section
        if is_named and section.mode != "specimen":
            self.has_results = True
            doubt_past(line.text, statements)
            for each in statements if self.is_long and not section.tokens else ():
                each.tokens += [DOUBT] * _is_only_a_region(each)
            yield from pieces_in(line, text, _on_one_transcript(statements), section, is_labelled=bool(start))
        elif note := self._why_no_result(text, tokens, section):
            yield ignored(line, note, text)
        else:
            whole = Statement(tokens=tokens or [Token("word", text, text)])
            reading = read_statement(whole)
            piece = Piece(line, tidy(text), None, reading, None, whole, section)
            if not reading.question and was_empty and not reading.alterations:
                self.outline.close()  # `None detected`
            elif reading.question and self.has_lines and _may_be_heading(whole, section):
                # It may be a heading, and so end or begin a list of what the tumour lacks.
                self.outline.open(Section(tokens=(DOUBT,)))
                piece.opens = self.outline.section
            yield piece

    def _name_tested_gene(self, statements: list[Statement]) -> None:
        subjects = [each.subject for each in statements if each.subject]
        if len(subjects) == 1 and subjects[0].kind == "gene" and statements[0].of("test"):
            self.tested = Token("gene", subjects[0].value)
        elif any(not self.tested or each.value != self.tested.value for each in subjects):
            self.tested = None
        for each in statements if self.tested and not subjects else ():
            if (
                each.of(*CHANGES)
                and each.of("result")
                and not each.of("word")
                and read_statement(each).question
            ):
                each.subject = self.tested

    def _labelled(self, text: str) -> tuple[Section, int]:
        """A line's section, which a heading before a colon may change, and where the rest starts."""
        found = _LABEL.match(text)
        if found and (own := heading_of(found[1])):
            if own.mode != "results":
                return own, found.end(2)
            # `Gene:` and `Variant:` only name a field.
            is_field = not own.tokens or own.tokens == (Token("kind", "mutation"),)
            if found[2] == ":" and (
                not is_field
                or (
                    re.search("result|finding", found[1], re.IGNORECASE)
                    and self.outline.section.mode != "results"
                )
            ):
                self.outline.open(own)
                section = self.outline.section
                self.outline.close()
                return section, found.end(2)
            if found[2] == ":" and not own.tokens:
                return self.outline.section, found.end(2)
        return self.outline.section, 0

    def _why_no_result(self, text: str, tokens: list[Token], section: Section) -> str:
        """Empty for a line without a gene that may still be a result, or a heading."""
        if "withheld]" in text:
            return "Names, dates and record numbers are not kept."
        kinds, length = {token.kind for token in tokens}, len(text.split())
        may_be_result = bool(kinds & {"kind", "class", "score", "result", "negation", "degree", "exon"})
        may_be_result &= "test" not in kinds or bool(kinds & {"result", "negation"})
        is_sentence = (text.rstrip().endswith(".") and length > 2) or length >= 2 * SHORT_SENTENCE
        is_remark = not (may_be_result or "doubt" in kinds) and (
            length > 3 or "colon" in kinds or (self.is_long and not self.has_results and length > 1)
        )
        is_plain = "colon" in kinds and (
            "doubt" in kinds or kinds.isdisjoint({"word", "kind", "exon", "score"})
        )
        opens_list = text.rstrip().endswith(":") or "following" in text
        is_aside = (is_sentence or ((is_remark or is_plain) and not section.verdict)) and not opens_list
        return NOT_READ[section.mode] if section.mode != "results" or is_aside or _PAGE.search(text) else ""


def _is_only_a_region(statement: Statement) -> bool:
    """Typed alone, `KIT exon 11` is a mutation. In a report it may be what was sequenced."""
    kinds = {token.kind for token in statement.tokens if token.kind not in NEUTRAL}
    return bool(kinds) and kinds <= {"exon", "codon"}


def _without_field_names(tokens: list[Token]) -> list[Token]:
    """`RefSeq:` and `Exon number:` only name what follows them."""
    for at, token in enumerate(tokens):
        is_label = token.kind == "word" and any(each.kind == "colon" for each in tokens[at + 1 : at + 5])
        if is_label and is_heading_word(token.text):
            tokens[at] = token._replace(kind="filler")
    return tokens


def _may_be_heading(line: Statement, section: Section) -> bool:
    if any(token.kind == "colon" for token in line.tokens[:-1]) and not section.verdict:
        return False  # a label with its value
    is_phrase = len(line.tokens) > 1 and not line.of("measure", "score", "exon", "result", "kind")
    return bool(section.verdict or line.is_denied or line.of("class", "doubt") or is_phrase)


def _on_one_transcript(statements: list[Statement]) -> list[Statement]:
    """One change that a line lists on several transcripts counts once, on MANE's if that is among them."""
    transcripts = {transcript for each in statements for transcript in each.values("transcript")[:1]}
    genes = {each.subject and each.subject.value for each in statements}
    if len(genes) > 1 or len(transcripts) < max(len(statements), 2):
        return statements
    return [max(statements, key=lambda each: mane.is_select(each.values("transcript")[0]))]
