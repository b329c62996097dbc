"""FoundationOne's XML. Only the elements of results are read, so no personal data is."""

from collections.abc import Mapping

from evitier.formats.source import Source
from evitier.formats.xml_records import safe_parser
from evitier.laboratory.files.tally import RowTally
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.results.dispatch import read_statement
from evitier.laboratory.statements.genes import gene_in_column, unordered_pair
from evitier.laboratory.statements.grouping import statements_of
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import Token, number_in, tokens_of
from evitier.lexicon.variants.genes import role_of

_CLASSES = {
    "known": "oncogenic",
    "likely": "likely oncogenic",
    "unknown": "uncertain",
    "ambiguous": "uncertain",
}
_ALTERATIONS = ("short-variant", "copy-number-alteration", "rearrangement")
_MARKERS = {
    "microsatellite-instability": "MSI",
    "tumor-mutation-burden": "TMB",
    "homologous-recombination-deficiency": "HRD",
}
_MOST_BYTES = 100 << 20


def read_foundation(source: Source) -> LaboratoryReport:
    from lxml import etree

    parser, size = safe_parser(), 0
    try:
        for chunk in source.byte_chunks():
            if (size := size + len(chunk)) > _MOST_BYTES:
                raise source.error(
                    f"this XML is larger than {_MOST_BYTES >> 20} MB", "Give one patient's report"
                )
            parser.feed(chunk if size > len(chunk) else chunk.lstrip())
        root = parser.close()
    except etree.XMLSyntaxError as error:
        raise source.error("this XML is damaged or cut short", "Download it again", error.lineno) from None
    reports = list(root.iter("{*}variant-report"))
    if not reports:
        raise source.error("this is XML, but not FoundationOne's", "Paste the report's table of variants")
    if len(reports) > 1:
        raise source.error(f"this holds {len(reports)} reports", "Give one patient's report")
    tally = RowTally()
    for element in reports[0].iter(*(f"{{*}}{name}" for name in (*_ALTERATIONS, *_MARKERS))):
        statement = _statement(
            etree.QName(element).localname, {str(key): str(value) for key, value in element.items()}
        )
        words = statement.subject.value if statement.subject else ""
        tally.add(
            [read_statement(statement, in_file=True)], f"FoundationOne XML, line {element.sourceline}", words
        )
    return tally.report("XML", "FoundationOne XML")


def _statement(element: str, said: Mapping[str, str]) -> Statement:
    if marker := _MARKERS.get(element):
        marker = "bTMB" if marker == "TMB" and "blood" in said.get("unit", "") else marker
        return statements_of(tokens_of(f"{marker}\t{said.get('status', '')}\t{said.get('score', '')}"))[0]
    name = said.get("gene") or said.get("targeted-gene") or said.get("target-gene") or ""
    gene = gene_in_column(name) or name
    statement = Statement(Token("gene", gene, gene) if gene else None)
    kind = said.get("functional-effect") or said.get("type", "")
    kinds = [token for token in tokens_of(kind) if token.kind == "kind"]
    if element == "short-variant":
        protein = said.get("protein-effect", "")
        changes = {"dna": said.get("cds-effect", ""), "protein": "" if " " in protein else protein}
        statement.tokens += [
            *kinds,
            *(Token(key, change, change) for key, change in changes.items() if change),
        ]
        fraction, percent = (number_in(said.get(key, "")) for key in ("allele-fraction", "percent-reads"))
        if fraction is not None or percent is not None:
            statement.tokens.append(Token("measure", "frequency", number=fraction or (percent or 0) / 100))
    elif element == "copy-number-alteration":
        statement.tokens += [
            *kinds,
            Token("measure", "copies", number=number_in(said.get("copy-number", ""))),
        ]
    else:
        _describe_rearrangement(
            statement, gene, kind, gene_in_column(said.get("other-gene", "").replace("N/A", ""))
        )
    if said.get("status") in _CLASSES:
        statement.tokens.append(Token("class", _CLASSES[said["status"]]))
    for quality in ("equivocal", "subclonal"):
        if said.get(quality) == "true":
            statement.tokens.append(Token("flag", f"the laboratory calls it {quality}"))
    return statement


def _describe_rearrangement(statement: Statement, gene: str, kind: str, other: str | None) -> None:
    if kind == "fusion" and other and other != gene:
        statement.subject = Token("fusion", unordered_pair(gene, other))
    elif kind == "truncation":
        statement.tokens.append(Token("kind", "nonsense", kind))
    elif kind == "fusion" or (other != gene and kind == "rearrangement" and role_of(gene) == "oncogene"):
        statement.tokens.append(Token("kind", "fusion", kind))
    else:
        statement.subject = Token("variant", f"{gene} Intragenic Rearrangement")
