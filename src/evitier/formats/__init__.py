"""Reading papers from exports, and writing results. A module for each format, listed here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper
from evitier.files import output_file
from evitier.formats import (
    alta,
    bibtex,
    delimited,
    endnote_xml,
    jats,
    json_document,
    jsonl,
    medline,
    pdf,
    plain,
    pmids,
    pubmed_xml,
    pubtator,
    refused,
    ris,
    tagged,
    workbook,
    wos,
    xlsx,
)
from evitier.formats.choice import choose_format
from evitier.formats.errors import CivicTableError, ColumnError
from evitier.formats.source import Readable, Source, check_exists, open_source

__all__ = [
    "OUTPUT_FORMATS",
    "CivicTableError",
    "ColumnError",
    "jsonl",
    "pubmed_xml",
    "read",
    "read_all",
    "write",
    "write_stream",
]

_Reader = Callable[[Source], Iterator[Paper]]
_Writer = Callable[[Iterable[Assessment], BinaryIO], None]

# The first test that passes picks the reader. A test without a reader raises for files that it knows.
_READERS: tuple[tuple[Callable[[Source], bool | None], _Reader | None], ...] = (
    (pdf.recognises, pdf.read),
    (xlsx.recognises, xlsx.read),
    (refused.check_not_binary, None),
    (pubmed_xml.recognises, pubmed_xml.read),
    (jats.recognises, jats.read),
    (endnote_xml.recognises, endnote_xml.read),
    (json_document.recognises, json_document.read),
    (jsonl.recognises, jsonl.read),
    (pubtator.recognises, pubtator.read),
    (refused.check_not_document, None),
    (delimited.has_known_header, delimited.read),
    (medline.recognises, medline.read),
    (ris.recognises, ris.read),
    (wos.recognises, wos.read),
    (tagged.recognises, tagged.read),
    (bibtex.recognises, bibtex.read),
    (refused.check_not_other_export, None),
    (pmids.recognises, pmids.read),
    (delimited.recognises, delimited.read),
)
_WRITERS: dict[str, _Writer] = {
    "jsonl": jsonl.write,
    "csv": delimited.write_csv,
    "tsv": delimited.write_tsv,
    "xlsx": workbook.write,
    "ris": ris.write,
    "pubtator": pubtator.write,
    "alta": alta.write,
}
OUTPUT_FORMATS = tuple(_WRITERS)


def read(
    source: Readable,
    *,
    abstract_column: str | None = None,
    title_column: str | None = None,
    pmid_column: str | None = None,
    sheet: str | None = None,
    header: Sequence[str] = (),
    name: str | None = None,
    on_warning: Callable[[str], object] | None = None,
) -> Iterator[Paper]:
    """The papers in a file, a binary stream or "-" (standard input), whatever its format.

    A record that cannot be read comes as a paper with a `problem`; an unusable file raises InputError.

    Args:
        source: A path, a binary stream or "-".
        abstract_column: The column of a table that holds the abstracts. Default: found by its name.
        title_column: Likewise for titles.
        pmid_column: Likewise for PMIDs, by its exact name.
        sheet: The one sheet of a workbook to read. Default: each that has a column of abstracts.
        header: For a table that has none, the names of its columns, such as `["title", "", "abstract"]`.
        name: What messages call the input.
        on_warning: Takes each warning, such as that of a skipped sheet. Default: they are logged.
    """
    with open_source(source, name, abstract_column, title_column) as opened:
        opened.on_warning, opened.sheet, opened.header = on_warning, sheet, header
        opened.pmid_column = pmid_column
        if opened.is_empty:
            raise opened.error("this is empty", "Export or save it again")
        for number, paper in enumerate(reader_of(opened)(opened), 1):
            if paper.problem and ". " not in paper.problem:
                paper.problem += ". Mend the record, or export it again"
            paper.id = paper.id or paper.pmid or paper.doi or str(number)
            yield paper


def reader_of(source: Source) -> _Reader:
    return next((reader for test, reader in _READERS if test(source) and reader), plain.read)


def read_all(sources: Iterable[Readable], **options: Any) -> Iterator[Paper]:
    """The papers of several inputs, as `read` gives them. A missing file stops it before any is read."""
    sources = list(sources)
    for source in sources:
        check_exists(source)
    return (paper for source in sources for paper in read(source, **options))


def write(assessments: Iterable[Assessment], path: str | PathLike[str], *, format: str | None = None) -> None:
    """Write results to a file: all of them or nothing.

    Args:
        assessments: The results.
        path: The file to write.
        format: One of `OUTPUT_FORMATS`. Default: the one that the path's ending names.
    """
    format = choose_format(path, format, OUTPUT_FORMATS)
    with output_file(Path(path)) as file:
        write_stream(assessments, file, format)


def write_stream(assessments: Iterable[Assessment], file: BinaryIO, format: str) -> None:
    """Write results to an open file.

    Args:
        assessments: The results.
        file: A binary file, which need not be seekable and is left open.
        format: One of `OUTPUT_FORMATS`.
    """
    _WRITERS[choose_format(None, format, OUTPUT_FORMATS)](assessments, file)
