"""Files that evitier knows but does not read, each with what to give it instead."""

import re

from evitier.formats.source import Source

_EXPORT_RIS = "Export the references as RIS"
_SAVE_TEXT = "Export the references as RIS, or save the abstracts as plain text"
_FROM_PUBMED = 'In PubMed, choose Save and the format "PubMed"'
_UNPACK = "Unpack it and name the files in it"

_BINARY = (
    (rb"\xd0\xcf\x11\xe0", "an .xls, .doc or password-protected Office file", "Save it as .xlsx or CSV"),
    (rb"\{\\rtf", "an RTF document", _SAVE_TEXT),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", "an archive", _UNPACK),
    (rb"\x1f\x8b", "gzip inside several layers of gzip", _UNPACK),
    (rb"PAR1\x15", "a Parquet file", "Save it as CSV or JSON Lines"),
    (rb"SQLite format 3", "a database", _EXPORT_RIS),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", _SAVE_TEXT),
)
# A pasted abstract may start with its own markup.
_ROOT_ELEMENT = r"<(?![pbi]>|jats:|h\d>|Abstract|sec\b)[A-Za-z][\w:.-]*(?:\s[^<>]*)?>\s*<"
_DOCUMENTS = (
    (r"(?i)(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", "a web page", _EXPORT_RIS),
    (rf"<\?xml|<!DOCTYPE|{_ROOT_ELEMENT}", "XML, but not PubMed's, EndNote's or JATS", _EXPORT_RIS),
    (r'\[\s*[\["]', "a JSON array whose items are not objects", 'Write each paper as {"abstract": "..."}'),
)
_TEXTS = (
    (
        r"\A\s*(?:\d+\. |.{0,200}\. \d{4}[ ;])(?s:.*)\nPMID: \d+",
        'PubMed\'s "Abstract (text)"',
        _FROM_PUBMED,
    ),
    (r"\A\s*\d+: (?s:.*)\sPMID:\s\d+", 'PubMed\'s "Summary (text)"', _FROM_PUBMED),
    (r"^EXPORT DATE:|^RECORD 1\n+TITLE|^Record #\d+ of \d+|^<\d+>$", "a database's text export", _EXPORT_RIS),
    (r"^(?:TI|T1|AB|N2) {1,2}- ", "tagged text without RIS's ER or MEDLINE's PMID", _EXPORT_RIS),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def check_not_binary(source: Source) -> None:
    for pattern, kind, remedy in _BINARY:
        if re.match(pattern, source.start, re.DOTALL):
            raise source.error(f"this is {kind}", remedy)
    sample = source.head[:8000]
    if len(_CONTROL.findall(sample)) > 4 + len(sample) / 50 or sample.startswith("\0"):
        raise source.error("this is not a text file", _SAVE_TEXT)


def check_not_document(source: Source) -> None:
    head = source.head.lstrip()
    for pattern, kind, remedy in _DOCUMENTS:
        if re.match(pattern, head):
            raise source.error(f"this is {kind}", remedy)


def check_not_other_export(source: Source) -> None:
    head = source.head.lstrip()
    for pattern, kind, remedy in _TEXTS:
        if re.search(pattern, head, re.MULTILINE):
            raise source.error(f"this is {kind}", remedy)
