"""One row of a table, pasted or in a file, read by its header."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from evitier.laboratory.layout.columns import Header
from evitier.laboratory.layout.details import details_of
from evitier.laboratory.results.changes import protein_from_columns
from evitier.laboratory.statements import mane
from evitier.laboratory.statements.genes import gene_in_column
from evitier.laboratory.statements.grouping import statements_of
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import SUBJECTS, Token, tokens_of, with_labels

_CELL = Token("column", "")
_FUSION = Token("kind", "fusion", "fusion")
_ANNOVAR = re.compile(r"(?:([^:,;\s]+):)?([^:,;\s]+):exon\d+:(c\.[^:,;]+)(?::(p\.[^:,;]+))?")
# TSO500 wraps a silent change in its DNA's: `c.2361G>A(p.(Gln787=))`.
_ONE_CHANGE = re.compile(r"\S+\((p\.\(\S+\))\)|(?:[\w.()-]+:)?([cnp]\.[^\s,;/]+)")
_SYMBOL = re.compile(r"[A-Za-z][\w.-]{1,24}(?:\^\S+)?")
_EXON = re.compile(r"(?:exon ?)?(\d+(?:-\d+)?)", re.IGNORECASE)
# Arriba names the nearest genes, with their distance, for a breakpoint between genes.
_NO_GENE = re.compile(r"\(\d+\)|^(?:none|intergenic)$", re.IGNORECASE)
# The junction of exon 3 and cryptic exon 3 in GRCh37 and GRCh38, counted from either side of each edge.
_AR_V7 = re.compile(r"6690596[89]\D+6691451[45]|6768612[67]\D+6769467[23]")
_OF_A_KIND = ("kind", "result", "class", "origin", "method", "degree", "protein", "exon")


def statements_in_row(header: Header, row: Sequence[str], in_file: bool = False) -> list[Statement]:
    """What a row says.

    Args:
        header: The table's.
        row: The cells.
        in_file: Whether a program wrote the table, so that a gene that the lexicon lacks is kept as written.
    """
    if fusion := _fusion(header, row):
        tokens = [*fusion, *_description(header, row, is_precise=True)]
    elif header.cell(row, "gene") == "AR" and _AR_V7.search(" ".join(row)):
        tokens = [Token("variant", "AR-V7", "AR-V7")]
    elif annotations := _ANNOVAR.findall(header.cell(row, "protein") or header.cell(row, "dna")):
        # Every transcript stands in one cell, and those of overlapping genes too.
        name, transcript, dna, protein = max(annotations, key=lambda each: mane.is_select(each[1]))
        name = name or mane.gene_of(transcript) or header.cell(row, "gene")
        gene = gene_in_column(name) or name
        changes = [Token(kind, each, each) for kind, each in (("dna", dna), ("protein", protein)) if each]
        tokens = [Token("gene", gene, gene), _CELL, *changes, *_description(header, row, is_precise=True)]
    else:
        changes = list(_changes(header, row))
        is_precise = any(token.kind in ("protein", "dna") for token in changes)
        tokens = [*_gene(header, row, in_file), _CELL, *changes, *_description(header, row, is_precise)]
        tokens += list(_place(header, row, tokens))
    tokens = with_labels(tokens)
    # Offsets in different cells cannot be compared, so the tokens are numbered afresh.
    statements = statements_of([token._replace(start=at, end=at + 1) for at, token in enumerate(tokens, 1)])
    details = details_of(header, row)
    for statement in statements:
        statement.tokens += details
    return statements


def _fusion(header: Header, row: Sequence[str]) -> list[Token]:
    """The fusion in a row with a column for each of its genes."""
    cells = [header.cell(row, "first gene"), header.cell(row, "second gene")]
    if not any(cells) and (partner := header.cell(row, "partner")):
        cells = [partner, header.cell(row, "gene")]
    names = [re.split(r"[\^(,]|(?:\.g)?@", cell)[0] for cell in cells if cell and not _NO_GENE.search(cell)]
    genes = [gene for name in names if (gene := gene_in_column(name) or name * _is_symbol(name))]
    if len(genes) == 2:
        return [Token("fusion", "::".join(genes))]
    return [Token("gene", genes[0], genes[0]), _FUSION] if genes else []


def _is_symbol(name: str) -> bool:
    """Whether it may be a gene that the lexicon lacks, and is no word such as `Total`."""
    return bool(_SYMBOL.fullmatch(name)) and not (name.isalpha() and not name.isupper())


def _gene(header: Header, row: Sequence[str], in_file: bool) -> Sequence[Token]:
    """A column of genes may also hold markers, fusions, and a gene with its change."""
    cells = header.cells(row, "gene")
    for cell in cells:
        gene = gene_in_column(cell) if _SYMBOL.fullmatch(cell) else None
        if gene == cell:
            return [Token("gene", gene, gene)]
        # In a file, one word is one name: `GBAP1` is no change of GBA.
        kinds = ("marker", "gene") if in_file and cell.isalnum() else SUBJECTS
        if any(token.kind in kinds for token in tokens_of(cell)) and "^" not in cell:
            return tokens_of(cell)
        if gene:
            return [Token("gene", gene, gene if cell.startswith("ENS") else cell)]
    if in_file and cells and _is_symbol(cells[0]):
        return [Token("gene", cells[0], cells[0])]
    return tokens_of(cells[0]) if cells else ()


def _changes(header: Header, row: Sequence[str]) -> Iterator[Token]:
    protein, dna = unquote(header.cell(row, "protein")), header.cell(row, "dna")
    protein = protein or protein_from_columns(header.cell(row, "amino acids"), header.cell(row, "codon"))
    for cell, kinds in ((dna, ("dna", "protein", "kind", "result", "negation")), (protein, None)):
        if found := _ONE_CHANGE.fullmatch(cell):
            change = found[1] or found[2]
            yield Token("protein" if change[0] == "p" else "dna", change, change)
        else:
            yield from (token for token in tokens_of(cell) if kinds is None or token.kind in kinds)


def _description(header: Header, row: Sequence[str], is_precise: bool) -> Iterator[Token]:
    """The cells in words. Beside a precise change they only repeat it, in a spelling of their own."""
    for role in ("fusion", "variant", "result"):
        repeated = (
            (*SUBJECTS, "protein", "dna", "joint", *["word"] * (role != "result")) if is_precise else ()
        )
        for cell in header.cells(row, role):
            tokens = [token for token in tokens_of(cell) if token.kind not in repeated]
            is_unsaid = (
                role == "fusion" and not is_precise and not any(each.kind == "kind" for each in tokens)
            )
            yield from (_CELL, *tokens, *[_FUSION] * is_unsaid)
    kinds = _OF_A_KIND[:-2] if is_precise else (*_OF_A_KIND, "negation")
    yield from (
        token for cell in header.cells(row, "kind") for token in tokens_of(cell) if token.kind in kinds
    )
    if not is_precise:
        yield from (token for token in tokens_of(header.cell(row, "driver")) if token.kind == "kind")


def _place(header: Header, row: Sequence[str], tokens: list[Token]) -> Iterator[Token]:
    if (exon := _EXON.match(header.cell(row, "exon"))) and not any(token.kind == "exon" for token in tokens):
        yield Token("exon", f"exon {exon[1]}", f"exon {exon[1]}")
    if ">" in (position := header.cell(row, "position")):
        yield Token("genomic", position)
    elif position and tokens[0].value == "TERT":  # its promoter's changes have only a place
        position = re.sub(r"[.,]0$|\D", "", position.rpartition(":")[2])
        yield Token("genomic", f"g.{position}{header.cell(row, 'reference')}>{header.cell(row, 'allele')}")
