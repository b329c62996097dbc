"""Files of tables: MAF, ANNOVAR, copy numbers, fusions, TSO500's sections, a laboratory's own workbook."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from statistics import median

from evitier.errors import InputError
from evitier.laboratory.files.blocks import Block, Row
from evitier.laboratory.files.tally import OTHER_SAMPLE, OTHER_TRANSCRIPT, RowTally, chosen_sample
from evitier.laboratory.interpretation import NO_PROTEIN_CHANGE, ORDINARY_COPIES, Interpretation
from evitier.laboratory.layout.columns import Header
from evitier.laboratory.layout.details import gistic_call
from evitier.laboratory.layout.headings import Section
from evitier.laboratory.layout.rows import statements_in_row
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.results.dispatch import read_statement
from evitier.laboratory.statements import mane
from evitier.laboratory.statements.statement import ELSEWHERE, Statement
from evitier.laboratory.statements.tokens import SUBJECTS, Token, number_in, tokens_of
from evitier.laboratory.text.lines import lines_of
from evitier.laboratory.text.past import dated_titles
from evitier.laboratory.text.personal import DATE
from evitier.laboratory.text.reader import TextReader, storable
from evitier.laboratory.text.remarks import without_needless_questions
from evitier.lexicon.variants.symbols import gene_named

_MOST_PANEL_ROWS = 1_000
"""A table of copy numbers with more rows is taken to list every gene, whether altered or not."""
_QUOTED = (*SUBJECTS, "protein", "dna", "exon", "kind", "result", "negation", "degree", "score", "doubt")


def read_blocks(file: str, blocks: list[Block], sample: str | None) -> LaboratoryReport:
    tables = [(block.header, block.rows) for block in blocks if block.header and block.rows]
    samples = {header.cell(cells, "sample") for header, rows in tables for _, cells in rows} - {""}
    samples |= {
        header.names[place] for header, _ in tables if header.is_matrix for place in header.places[""]
    }
    sample = chosen_sample(file, samples, sample)
    for header, rows in tables:
        _check_calls(file, header.of_sample(sample), rows)
    tally, reader = RowTally(), TextReader(has_lines=True, is_long=True)
    kind, description = _kind([header for header, _ in tables], blocks)
    for block in blocks:
        _read_text(block.lines, reader, tally, description)
        if block.header and block.rows:
            reader.begin_table(block.header)
            section, reader.outline.is_empty = reader.outline.section, False
            _read_rows(
                block.header.of_sample(sample),
                _of_sample(block.header, block.rows, sample, tally),
                section,
                tally,
                description,
            )
    return tally.report(kind, description)


def _check_calls(file: str, header: Header, rows: list[Row]) -> None:
    """A matrix may also hold log ratios, changes in copies or expression, and does not say which."""
    values = (header.cell(cells, "") for _, cells in rows) if header.is_matrix else ()
    if any(number_in(value) is not None and gistic_call(value) is None for value in values):
        problem = "its values are not copy-number calls from -2 to 2, and it does not say what they measure"
        remedy = "Give GISTIC's all_thresholded.by_genes.txt, or name the column “Copy number” or “log2”"
        raise InputError(file, problem, remedy)


def _kind(headers: list[Header], blocks: list[Block]) -> tuple[str, str]:
    roles = {role for header in headers for role in header.places}
    names = {name.lower().partition(".")[0] for header in headers for name in header.names}
    if any(line.strip() == "[Small Variants]" for block in blocks for _, line in block.lines):
        return "table", "TSO500 combined output"
    if {"hugo_symbol", "variant_classification"} <= names:
        return "MAF", "MAF"
    if "aachange" in names:
        return "table", "ANNOVAR table"
    if roles & {"protein", "dna", "variant", "result", "amino acids"}:
        return "table", "Table of variants"
    if roles & {"fusion", "first gene"}:
        return "table", "Table of fusions"
    return ("table", "Table of copy numbers") if headers else ("text", "Text")


def _read_text(lines: list[tuple[str, str]], reader: TextReader, tally: RowTally, description: str) -> None:
    text = storable("\n".join(text for _, text in lines))
    logical = list(lines_of(text))
    reader.dated = dated_titles([line.text for line in logical])
    pieces = [piece for at, line in enumerate(logical, 1) for piece in reader.read(line, logical[at:])]
    read = without_needless_questions(pieces)
    for line, group in groupby(read, lambda piece: piece.line):
        pieces = list(group)
        if any(piece.status != "heading" for piece in pieces):
            readings = [piece.reading for piece in pieces if not piece.status]
            words = _quoted(tokens_of(line.text))
            # A line that names nothing may be a person's name, so it is counted and not quoted.
            tally.add(
                readings if words else [],
                f"{description}, {lines[min(line.first, len(lines) - 1)][0]}",
                words,
            )


def _of_sample(header: Header, rows: list[Row], sample: str | None, tally: RowTally) -> list[Row]:
    """The sample's rows, with each variant on one transcript."""
    own = [row for row in rows if header.cell(row[1], "sample") in (sample, "")]
    best: dict[object, Row] = {}
    for row in sorted(own, key=lambda row: _transcript_rank(header, row[1]), reverse=True):
        is_placed = header.cell(row[1], "transcript") and header.cell(row[1], "position")
        locus = tuple(header.cell(row[1], role) for role in ("gene", "chromosome", "position", "allele"))
        first = best.setdefault(locus if is_placed else row[0], row)
        if header.cell(first[1], "transcript") == header.cell(row[1], "transcript") and first is not row:
            best[row[0]] = row
    kept = {row[0] for row in best.values()}
    tally.left_aside += {OTHER_SAMPLE: len(rows) - len(own), OTHER_TRANSCRIPT: len(own) - len(kept)}
    return [row for row in own if row[0] in kept]


def _transcript_rank(header: Header, cells: list[str]) -> tuple[bool, bool, bool]:
    transcript = header.cell(cells, "transcript")
    is_marked = header.cell(cells, "canonical").lower() not in ("", "no", "false", "0")
    return bool(transcript) and mane.is_select(transcript), is_marked, bool(header.cell(cells, "protein"))


def _read_rows(header: Header, rows: list[Row], section: Section, tally: RowTally, description: str) -> None:
    if section.mode in ("methods", "specimen"):
        tally.left_aside["describes the test"] += len(rows)
        return
    header.note_scale([cells for _, cells in rows])
    counts_copies = header.is_matrix or bool(header.places.keys() & {"copies", "fold", "log2"})
    has_changes = header.places.keys() & {"protein", "dna", "variant"}
    rows = list(_gene_by_gene(header, rows)) if counts_copies and not has_changes else rows
    is_genome = len(rows) > _MOST_PANEL_ROWS and not has_changes
    copies = [number_in(header.cell(cells, "copies")) or 0 for _, cells in rows] if is_genome else []
    ploidy = max(median(copies), 2) if any(copies) else None
    undescribed = NO_PROTEIN_CHANGE if "protein" in header.places else "without a value" * counts_copies
    # One date for all rows is the report's own.
    dates = {tuple(filter(DATE.match, header.cells(cells, ""))) for _, cells in rows} - {()}
    said = (*section.tokens, *[ELSEWHERE] * (len(dates) > 1 and not is_genome))
    for at, (place, cells) in enumerate(rows):
        if ploidy and abs(copies[at] - ploidy) < 0.5:
            tally.left_aside[ORDINARY_COPIES] += 1
            continue
        statements = statements_in_row(header, cells, in_file=True)
        if not any(each.subject or each.of("protein") for each in statements):
            tally.left_aside["names no gene"] += 1
            continue
        if undescribed and all(_is_undescribed(each) for each in statements):
            tally.left_aside[undescribed] += 1
            continue
        for statement in statements if ploidy else ():
            statement.tokens.append(Token("measure", "ploidy", number=ploidy))
        readings = [read_statement(statement, said, in_file=True) for statement in statements]
        words = (
            _quoted([token for each in statements for token in (each.subject, *each.tokens) if token])
            if any(each.question for each in readings)
            else ""
        )
        tally.add(
            [_in_genome(each) for each in readings] if is_genome else readings,
            f"{description}, {place}",
            words,
        )


def _gene_by_gene(header: Header, rows: list[Row]) -> Iterator[Row]:
    """A segment's row lists its genes in one cell."""
    at = header.places.get("gene", [0])[0]
    for place, cells in rows:
        for gene in dict.fromkeys(header.cell(cells, "gene").split(",")):
            yield place, [*cells[:at], gene.strip(), *cells[at + 1 :]] if gene else cells


def _is_undescribed(statement: Statement) -> bool:
    """A row with a gene and nothing on it, as one outside the coding sequence is."""
    said = statement.of("protein", "dna", "genomic", "kind", "result", "negation", "word", "degree", "score")
    return (
        statement.subject is not None
        and statement.subject.kind == "gene"
        and not said
        and not statement.measures("", "copies", "fold", "log2")
    )


def _in_genome(reading: Interpretation) -> Interpretation:
    """Of all genes' copy numbers, only amplifications and deep deletions are results."""
    variant = reading.alterations[0].variant if reading.alterations else None
    if not variant or variant.alteration not in ("amplification", "gain", "loss"):
        return reading
    if variant.label not in ("Amplification", "Deletion"):
        return Interpretation(note="low-level gain or shallow loss")
    if variant.gene in mane.y_chromosome():
        return Interpretation(note="on the Y chromosome")
    return reading if gene_named(variant.gene or "") else Interpretation(note="not a gene that evitier knows")


def _quoted(tokens: Iterable[Token]) -> str:
    """The words of a row that cannot identify anyone; empty if it names no gene, marker or change."""
    kept = [each for each in tokens if (each.kind in _QUOTED or each.value == "frequency") and each.text]
    is_named = any(token.kind in (*SUBJECTS, "protein", "dna") for token in kept)
    return " ".join(token.text.strip() for token in kept[:12]) if is_named else ""
