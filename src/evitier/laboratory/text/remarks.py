"""What in a report cannot be read and yet needs no question: letterheads, titles, prose and signatures.

Such a piece is shown as ignored. Nothing here makes a result, so a mistake cannot add one.
"""

from collections.abc import Iterator
from itertools import groupby, takewhile

from evitier.laboratory.interpretation import STANDS_ELSEWHERE, Interpretation
from evitier.laboratory.layout.headings import HISTORY, is_heading_word
from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.genes import is_well_known
from evitier.laboratory.statements.statement import CHANGES, NEUTRAL, OF_OTHERS, Statement
from evitier.laboratory.statements.tokens import subjects_in, tokens_of
from evitier.laboratory.text.pieces import NOT_READ, SHORT_SENTENCE, Piece, ignored
from evitier.lexicon.variants.symbols import family_members

_NO_RESULT = "It names a gene, and gives no result for it."
_VALUES = ("result", "measure", "score", "degree")
_LINES_OF_A_REPORT = 7
"""With fewer lines, and no heading or prose, a text is a typed list, where every line is a result."""
_GENES_OF_A_PANEL = 5


def without_needless_questions(pieces: list[Piece]) -> list[Piece]:
    lines = sum({piece.line.first: piece.line.last - piece.line.first + 1 for piece in pieces}.values())
    has_text = any(piece.status or len(piece.line.text.split()) > 3 * SHORT_SENTENCE for piece in pieces)
    is_report = lines >= _LINES_OF_A_REPORT or (lines > 3 and has_text)
    reported, doubted = _reported(pieces), set[int]()
    kept: list[Piece] = []
    for piece in (
        takewhile(lambda piece: not subjects_in(piece.text), pieces) if reported and is_report else ()
    ):
        if piece.statement and {token.kind for token in piece.statement.tokens} <= {"result", *NEUTRAL}:
            piece.status, piece.reading = "ignored", Interpretation(note="It sums up the results below.")
    # From the end, since a line that may be a heading is asked about only if a result below it is.
    for _, group in groupby(reversed(pieces), lambda piece: piece.line.first):
        line = list(group)
        notes = [
            "" if id(piece.opens) in doubted else _why_needless(piece, line, reported, is_report)
            for piece in line
        ]
        if all(notes):
            kept.append(ignored(line[0].line, notes[-1], line[0].line.text))
            continue
        for piece, note in zip(line, notes, strict=True):
            if note:
                piece.status, piece.reading = "ignored", Interpretation(note=note)
            elif piece.reading.question and piece.statement and piece.statement.subject:
                doubted.add(id(piece.section))
        kept += _once(line)
    return kept[::-1]


def _once(line: list[Piece]) -> Iterator[Piece]:
    """The statements of a row share its text, and so one question."""
    first = {piece.text: piece for piece in line if piece.reading.question}
    return (piece for piece in line if not piece.reading.question or first[piece.text] is piece)


def _reported(pieces: list[Piece]) -> set[str]:
    """The results that were read, their genes and their markers, and `no …` for each that is absent."""
    found = [each for piece in pieces for each in piece.reading.alterations]
    names = {name for each in found for name in (each.name, *each.variant.genes, each.name.split()[0])}
    names |= {f"{each.variant.gene} {each.variant.dna}" for each in found}
    names |= {f"no {each.name}" for each in found if each.status == "absent"}
    repair = {"MSI", *vocabulary.repair_proteins()}
    return names | ({"MMR"} if names & repair else set())


def _why_needless(piece: Piece, line: list[Piece], reported: set[str], is_report: bool) -> str:
    statement = piece.statement
    if not (statement and piece.reading.question):
        return ""
    is_comment, length = piece.section.mode == "comments", len(piece.line.text.split())
    is_prose = is_comment or (is_report and length > SHORT_SENTENCE and bool(statement.of("word")))
    is_supposed = any(token.kind == "doubt" and token.text for token in tokens_of(piece.line.text))
    is_elsewhere = any(token.value == "elsewhere" for token in (*statement.tokens, *piece.section.tokens))
    about, subject = piece.reading.about, statement.subject
    if about in reported and (is_elsewhere or (is_prose and not (statement.is_denied or is_supposed))):
        return STANDS_ELSEWHERE
    if f"no {about}" in reported and is_supposed and not statement.of("measure"):
        return STANDS_ELSEWHERE
    if not subject:
        is_sentence = is_comment or (length > 2 * SHORT_SENTENCE and not statement.of("protein", "dna"))
        is_aside = is_sentence or (is_report and not _may_be_result(piece, statement))
        return NOT_READ[piece.section.mode] if is_aside else ""
    is_claim = statement.of("result") if is_supposed else statement.of(*CHANGES, "kind", *_VALUES)
    if HISTORY in piece.section.tokens:
        is_claim = [subject] if about and not statement.of("test") else []
    if is_comment and (not is_claim or "relative" in statement.values("doubt")):
        return NOT_READ["comments"]
    if reported & {subject.value, *family_members(subject.value)} and _is_title(statement, is_prose):
        return STANDS_ELSEWHERE
    return _NO_RESULT if is_report and _is_passing_mention(piece, statement, line) else ""


def _may_be_result(piece: Piece, statement: Statement) -> bool:
    """Without a gene: a change, a misspelt gene, or a verdict on the test that a title above it names."""
    is_verdict = statement.of("result", "score", "degree") and not statement.of("word")
    words = statement.values("word")
    may_name_gene = not words or any(word[1:] != word[1:].lower() or not word.isalpha() for word in words)
    is_kind = {*statement.values("kind")} - {"expression"} and (may_name_gene or statement.of("result"))
    is_change = statement.of(*CHANGES, "class") or is_kind
    is_other = statement.is_denied or any(each in OF_OTHERS for each in statement.values("doubt"))
    return bool((piece.reading.suggestions and may_name_gene) or ((is_verdict or is_change) and not is_other))


def _is_title(statement: Statement, is_prose: bool) -> bool:
    """`EGFR mutation analysis`, or a sentence on a gene's mutations at large."""
    if is_prose:
        return not statement.of("result", "negation", "protein", "dna", "exon")
    is_marker = statement.subject is not None and statement.subject.kind == "marker"
    is_plain = all(is_heading_word(each.text) for each in statement.of("word"))
    is_test = statement.of("test", "method") or (is_marker and is_plain)
    return bool(is_test) and not statement.of(*_VALUES, "protein")


def _is_passing_mention(piece: Piece, statement: Statement, line: list[Piece]) -> bool:
    """In an address, a product's name or a panel's list. Many words are symbols too, as KIT is."""
    subject = statement.subject
    if not subject or subject.kind != "gene" or statement.of(*CHANGES, "kind", "class", "tier"):
        return False
    if not is_well_known(subject.value) and subject.value not in vocabulary.table("markers")["stains"]:
        return bool(statement.of("word")) or not statement.of("result")
    if statement.of("result", "score", "degree") or any("%" in each.text for each in statement.of("measure")):
        return False
    is_list = sum(bool(each.statement and each.statement.is_bare) for each in line) >= _GENES_OF_A_PANEL
    follows_word = any(each.end <= subject.start for each in statement.of("word"))
    return follows_word or (is_list and not piece.section.tokens)
