"""A laboratory's text or file, whatever its format."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from os import PathLike, fspath
from pathlib import Path

from evitier.errors import InputError, UsageError
from evitier.formats import xlsx
from evitier.formats.source import Readable, Source, check_exists, open_source
from evitier.formats.table import CellRow
from evitier.laboratory.files import vcf
from evitier.laboratory.files.annovar import with_header
from evitier.laboratory.files.blocks import blocks_of, whole_rows
from evitier.laboratory.files.foundation import read_foundation
from evitier.laboratory.files.tables import read_blocks
from evitier.laboratory.joining import settled
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.text.reader import read_lines
from evitier.workers import collection_paused

MOST_ROWS = 250_000
MOST_BYTES = 2 << 30
MOST_CHARACTERS = 300_000
MOST_TEXT_LINES = 5_000
"""In a file, outside its tables."""
_PASTE = "Copy its results, and paste them as the case's variants"
_ASK = "Ask the laboratory for an annotated VCF or a table, or paste the results as text"
_REFUSED = (
    (rb'[\[{].*"resourceType"|<.{0,500}hl7\.org/fhir', "a FHIR resource", _ASK),
    (
        rb'[\[{].*"(?:phenopacketSchemaVersion|phenotypicFeatures|genomicInterpretations)"',
        "a Phenopacket",
        _ASK,
    ),
    (rb'\{\s*"|\[\s*\{', "JSON", _ASK),
    (rb"MSH\|\^~", "an HL7 message", _ASK),
    (rb"%PDF-", "a PDF", _PASTE),
    (rb"\{\\rtf", "an RTF document", _PASTE),
    (rb"\xd0\xcf\x11\xe0", "an .xls, .doc or password-protected Office file", "Save it as .xlsx or as text"),
    (rb"BCF\x02", "a BCF file", "Convert it with bcftools view"),
    (rb"BAM\x01|CRAM|@HD\t|@\S+[^\n]*\n[ACGTN]+\n\+", "a file of reads, not of variants", _ASK),
    (
        rb"chromosome\tstart\tend\tgene\t(?:depth\tlog2|log2\tdepth)\tweight",
        "CNVkit's table of bins",
        "Give the output of cnvkit.py genemetrics or call",
    ),
    (rb"\x89PNG|\xff\xd8\xff", "a picture", "Type the results as the case's variants"),
)
_XML = re.compile(r"\s*<(?:\?xml|[\w:-]+[\s/>])")
_BINARY = re.compile(r"[\x00-\x08]")


@collection_paused()
def read_text(texts: Sequence[str], files: Sequence[LaboratoryReport] = ()) -> LaboratoryReport:
    """The results in typed or pasted texts, and what each piece of them was taken for.

    Args:
        texts: Each one result, or a laboratory's list, table or report.
        files: What `read_file` gave for the same patient, to be joined with them.
    """
    check_length(texts)
    typed = [read_pasted(text) if is_file(text) else read_lines(text) for text in texts]
    return settled([*typed, *files])


def check_length(texts: Sequence[str]) -> None:
    if sum(len(text) for text in texts if not is_file(text)) > MOST_CHARACTERS:
        raise UsageError(
            f"Typed variants take up to {MOST_CHARACTERS:,} characters. Give a longer table as a file."
        )


def is_file(text: str) -> bool:
    """Whether a pasted text is the content of a VCF, XML or JSON file."""
    return vcf.recognises(text[:200]) or bool(_XML.match(text) or re.match(r'\s*(?:\{\s*"|\[\s*\{)', text))


def read_pasted(text: str) -> LaboratoryReport:
    try:
        return read_file(io.BytesIO(text.encode(errors="replace")), name="The pasted text")
    except InputError as error:
        raise UsageError(str(error)) from None


@collection_paused()
def read_file(file: Readable, sample: str | None = None, name: str | None = None) -> LaboratoryReport:
    """The results in a VCF, a table, a workbook, FoundationOne's XML or a report as text; any may be gzipped.

    Args:
        file: A path, or a binary stream that can seek.
        sample: Which to read, if it holds several.
        name: What errors call it. The result holds neither this nor a sample's name.
    """
    if isinstance(file, str | PathLike):
        check_exists(file)
        if fspath(file) == "-" or not Path(file).is_file():  # a pipe can be read only once
            with open_source(file, name) as source:
                file, name = io.BytesIO(b"".join(_within_limits(source))), source.name
    with open_source(file, name) as source:
        _refuse_other_formats(source)
        for _ in _within_limits(source):
            pass
    if not isinstance(file, str | PathLike):
        file.seek(0)
    with open_source(file, name) as source:
        if vcf.recognises(source.head):
            return vcf.read_vcf(source, sample)
        if _XML.match(source.head):
            return read_foundation(source)
        return _read_tables(source, sample)


def _refuse_other_formats(source: Source) -> None:
    if source.is_empty:
        raise source.error("this file is empty", "Export it again")
    start = source.start.removeprefix(b"\xef\xbb\xbf").lstrip()
    for pattern, kind, remedy in _REFUSED:
        if re.match(pattern, start, re.DOTALL):
            raise source.error(f"this is {kind}, which evitier does not read", remedy)
    if not xlsx.recognises(source) and _BINARY.search(source.head[:2000]):
        raise source.error("this is neither text nor an Excel workbook", _ASK)


def _within_limits(source: Source) -> Iterator[bytes]:
    """Counting lines takes a moment, so a file past the limits is refused before any is read."""
    size = lines = 0
    for chunk in source.byte_chunks():
        size, lines = size + len(chunk), lines + (chunk.count(b"\n") or chunk.count(b"\r"))
        if size > MOST_BYTES or lines > MOST_ROWS:
            raise _too_large(source)
        yield chunk


def _too_large(source: Source) -> Exception:
    problem = f"this is past the limit of {MOST_ROWS:,} lines or {MOST_BYTES >> 30} GB"
    return source.error(problem, "Keep one patient's calls that passed the filters and lie in coding regions")


def _read_tables(source: Source, sample: str | None) -> LaboratoryReport:
    if xlsx.recognises(source):
        with closing(xlsx.visible_sheets(source)) as sheets:
            blocks = [
                block
                for at, rows in enumerate(sheets, 1)
                for block in blocks_of(_sheet_lines(source, at, rows))
            ]
    else:
        numbered = ((f"line {at}", line) for at, line in enumerate(source.lines(), 1))
        blocks = list(blocks_of(with_header(whole_rows(numbered))))
    lines = [line for block in blocks for _, line in block.lines]
    remedy = "Give a table with a header that names its columns, such as Gene and Protein change"
    if len(lines) > MOST_TEXT_LINES or sum(map(len, lines)) > MOST_CHARACTERS:
        raise source.error("no column of genes was found, and it is too long to be read as a report", remedy)
    report = read_blocks(source.name, blocks, sample)
    if not (report.alterations or report.lines or any(block.header for block in blocks)):
        raise source.error("no result was found in it", remedy)
    return report


def _sheet_lines(source: Source, sheet: int, rows: Iterator[CellRow]) -> Iterator[tuple[str, str]]:
    for count, row in enumerate(rows):
        if count > MOST_ROWS:
            raise _too_large(source)
        cells = (" ".join(str(cell).replace('"', "").split()) for cell in row.cells)
        yield f"sheet {sheet}, {row.origin.rpartition(', ')[2]}", "\t".join(cells)
