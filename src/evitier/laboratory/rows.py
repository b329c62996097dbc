"""One row of a table, pasted or in a file, read by its header."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from evitier.laboratory import mane
from evitier.laboratory.changes import protein_from_columns
from evitier.laboratory.columns import Header, detail_tokens
from evitier.laboratory.genes import gene_in_column
from evitier.laboratory.statements import Statement, statements_of
from evitier.laboratory.tokens import SUBJECTS, Token, tokens_of

_CELL = Token("column", "")
_ANNOTATION = re.compile(r"([^:,;\s]+):([^:,;\s]+):(exon\d+):(c\.[^:,;]+)(?::(p\.[^:,;]+))?")
_ONE_CHANGE = re.compile(r"(?:[\w.()-]+:)?([cp]\.[^\s,;/]+)")
_SYMBOL = re.compile(r"[A-Za-z][\w.-]{1,24}")
MOST_COLUMNS_TO_GUESS = 12
_GISTIC = {"2": "amplification", "1": "gain", "-1": "shallow deletion", "-2": "deep deletion"}


def statements_in_row(header: Header, row: Sequence[str], in_file: bool = False) -> list[Statement]:
    """Args:
    header: The table's.
    row: The cells.
    in_file: Whether a program wrote the table, so that a gene that the lexicon lacks is kept as written.
    """
    tokens = [*_subject(header, row, in_file), _CELL, *_description(header, row)]
    details = [*detail_tokens(header, row), *_unnamed_results(header, row)]
    # Places in different cells say nothing about each other.
    placed = [token._replace(start=at, end=at + 1) for at, token in enumerate(tokens, 1)]
    statements = statements_of(placed)
    for statement in statements:
        statement.tokens += details
    return statements


def _subject(header: Header, row: Sequence[str], in_file: bool) -> Iterator[Token]:
    first, second = header.cell(row, "first gene"), header.cell(row, "second gene")
    if not first and (partner := header.cell(row, "partner")):
        first, second = partner, header.cell(row, "gene")
    # Arriba names the nearest genes, with their distance, for a breakpoint between genes.
    first, second = ("intergenic" if re.search(r"\(\d+\)", cell) else cell for cell in (first, second))
    if first and second and not {first, second} & {"None", "intergenic"} and "::" not in first:
        first, second = (gene_in_column(cell) or re.split(r"[\^(,]", cell)[0] for cell in (first, second))
        yield Token("fusion", f"{first}::{second}")
        return
    cells = header.cells(row, "gene") or [cell for cell in (first, second) if cell not in ("", "intergenic")]
    if first and not header.cell(row, "gene"):
        yield Token("kind", "fusion", "fusion")
    for cell in cells[:1]:
        tokens = () if in_file and cell.isupper() and cell.isalnum() and len(cell) > 3 else tokens_of(cell)
        gene = next(filter(None, map(gene_in_column, cells)), None)
        is_name = _SYMBOL.fullmatch(cell) or "^" in cell
        if any(token.kind in SUBJECTS for token in tokens) and not (
            gene and is_name and len(tokens) > 1 and in_file
        ):
            yield from tokens
        elif gene and is_name:
            yield Token("gene", gene, cell if not cell.startswith("ENS") else gene)
        elif in_file and is_name:
            yield Token("gene", cell, cell)
        elif len(cells) > 1:
            yield from (token for other in cells for token in tokens_of(other))
        else:
            yield from tokens


def _description(header: Header, row: Sequence[str]) -> Iterator[Token]:
    is_pair = bool(header.cell(row, "first gene") and header.cell(row, "second gene"))
    changes = [] if is_pair else list(_changes(header, row))
    yield from changes
    is_precise = is_pair or any(token.kind in ("protein", "dna") for token in changes)
    for role in ("fusion", "variant", "result"):
        for cell in header.cells(row, role):
            tokens = tokens_of(cell)
            if is_precise:  # the cell repeats the change, in a spelling of its own
                is_repeated = role != "result"
                tokens = tuple(
                    each
                    for each in tokens
                    if each.kind not in (*SUBJECTS, "protein", "dna", "joint", *["word"] * is_repeated)
                )
            if role == "fusion" and not is_precise and not any(each.kind == "kind" for each in tokens):
                tokens += (Token("kind", "fusion", "fusion"),)
            yield from (_CELL, *tokens)
    for cell in header.cells(row, "kind"):
        kinds = ("kind", "result", "negation", "class", "origin", "method", "degree")
        yield from (
            each
            for each in tokens_of(cell)
            if each.kind in kinds and not (is_precise and each.kind == "negation")
        )
    if not is_pair and (
        exon := re.match(r"(?:exon ?)?(\d+(?:-\d+)?)", header.cell(row, "exon"), re.IGNORECASE)
    ):
        if not any(
            token.kind == "exon"
            for role in ("variant", "protein")
            for token in tokens_of(header.cell(row, role))
        ):
            yield Token("exon", f"exon {exon[1]}", f"exon {exon[1]}")
    if (position := header.cell(row, "position")) and ">" in position:
        yield Token("genomic", position)


def _changes(header: Header, row: Sequence[str]) -> Iterator[Token]:
    protein, dna = unquote(header.cell(row, "protein")), header.cell(row, "dna")
    if annotations := _ANNOTATION.findall(protein):
        # ANNOVAR lists every transcript in one cell.
        *_, dna, protein = max(annotations, key=lambda each: mane.is_select(each[1]))
    protein = protein or protein_from_columns(header.cell(row, "amino acids"), header.cell(row, "codon"))
    for kind, cell in (("dna", dna), ("protein", protein)):
        if found := _ONE_CHANGE.fullmatch(cell):
            yield Token("dna" if found[1][0] == "c" else "protein", found[1], found[1])
        elif kind == "dna":
            yield from (
                token for token in tokens_of(cell) if token.kind in ("dna", "kind", "result", "negation")
            )
        else:
            yield from tokens_of(cell)


def _unnamed_results(header: Header, row: Sequence[str]) -> Iterator[Token]:
    """A column may be named for a specimen or a date, and hold its results."""
    if header.is_matrix and {*(calls := header.cells(row, ""))} <= {"0", *_GISTIC}:
        yield from (
            Token("kind", _GISTIC[call]) if call != "0" else Token("measure", "copies", number=2)
            for call in calls[:1]
        )
        yield from [Token("doubt", "samples")] * (len(calls) > 1)
        return
    if len(header.names) > MOST_COLUMNS_TO_GUESS:
        return
    for cell in header.cells(row, ""):
        tokens = [token for token in tokens_of(cell) if token.kind not in ("filler", "bracket")]
        kinds = {token.kind for token in tokens}
        is_value = kinds <= {"measure", "score", "degree", "label"} and (
            "%" in cell or not header.cell(row, "result")
        )
        if kinds <= {"result", "negation", "kind", "class", "tier", "measure"} and kinds - {
            "negation",
            "measure",
        }:
            yield from (token for token in tokens if token.kind != "measure")
        elif (is_value and not header.cell(row, "protein")) or (is_value and "%" in cell):
            yield from tokens
