"""NCBI's E-utilities: one ESearch or EFetch request, and what its answer means."""

import io
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from lxml import etree

from evitier import formats
from evitier.domain.paper import Paper
from evitier.sources.http import BadAnswerError, Client, Service, ServiceError, one_line

PUBMED = Service(
    "PubMed",
    "https://eutils.ncbi.nlm.nih.gov/entrez/eutils",
    "EVITIER_EUTILS_URL",
    "NCBI_API_KEY",
    key_field="api_key",
    passing_400="efetch.fcgi",
)
MOST_IDS = 9999
"""ESearch lists no more, however many match."""
BATCH = 200
_FAULT_OF_QUERY = re.compile(r"invalid|syntax|empty term|too long|cannot be larger", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Hits:
    total: int
    pmids: list[str]
    unknown: list[str]
    """The query's phrases and fields that PubMed did not find, and left out."""


def esearch(client: Client, query: str, dates: tuple[date, date] | None, most: int) -> Hits:
    """Count a query's records and list the first `most`, newest publication first."""
    form = {"term": query, "retmax": str(min(most, MOST_IDS)), "sort": "pub_date"}
    if dates:
        first, last = (day.isoformat().replace("-", "/") for day in dates)
        form |= {"datetype": "pdat", "mindate": first, "maxdate": last}
    return client.ask("esearch.fcgi", _parse_hits, form=signed(form))


def efetch(client: Client, pmids: Sequence[str]) -> dict[str, Paper]:
    """The records that PubMed has for up to `BATCH` PMIDs. Any that it leaves out are asked for again."""
    found: dict[str, Paper] = {}
    missing = list(dict.fromkeys(pmids))
    for _ in range(2):
        if missing:
            form = signed({"id": ",".join(missing), "retmode": "xml"})
            papers = client.ask("efetch.fcgi", _parse_records, form=form)
            found.update((paper.pmid, paper) for paper in papers if paper.pmid and not paper.problem)
            missing = [pmid for pmid in missing if pmid not in found]
    return found


def signed(form: Mapping[str, str]) -> dict[str, str]:
    email = os.environ.get("NCBI_EMAIL", "").strip()
    return {"db": "pubmed", "tool": "evitier", **({"email": email} if email else {}), **form}


def _parse_hits(body: bytes) -> Hits:
    root = root_of(body, "eSearchResult")
    count = root.findtext("Count", "")
    if not count.isdecimal():
        raise BadAnswerError("sent no count of results")
    unknown = [*root.iterfind("ErrorList/*"), *root.iterfind("WarningList/QuotedPhraseNotFound")]
    pmids = [element.text or "" for element in root.iterfind("IdList/Id")]
    return Hits(int(count), pmids, [one_line(element.text or "") for element in unknown])


def _parse_records(body: bytes) -> list[Paper]:
    root_of(body, "PubmedArticleSet")
    return [replace(paper, origin=PUBMED.name) for paper in formats.read(io.BytesIO(body), name=PUBMED.name)]


def root_of(body: bytes, expected: str) -> etree._Element:
    try:
        root = etree.fromstring(body, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise BadAnswerError("sent an answer that cannot be read") from error
    if (complaint := root.findtext("ERROR")) is not None:
        if _FAULT_OF_QUERY.search(complaint):
            raise ServiceError(f"PubMed refused the request ({one_line(complaint)}). Check the query.")
        raise BadAnswerError(f"reported an error ({complaint})")
    if root.tag != expected:
        raise BadAnswerError("sent an answer that cannot be read")
    return root
