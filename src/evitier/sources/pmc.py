"""Open-access full texts from PubMed Central, through the E-utilities."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from evitier import formats
from evitier.domain.paper import Paper
from evitier.errors import InputError
from evitier.sources import eutils
from evitier.sources.http import BadAnswerError
from evitier.sources.pubmed import Retrieval

NAME = "PubMed Central"
_BATCH = 20
"""An article may run to several megabytes."""


def full_texts(
    pmids: Sequence[str], retrieval: Retrieval, on_progress: Callable[[int, int], None] | None = None
) -> Iterator[Paper]:
    """Those of these papers whose publishers let PubMed Central hand out the text.

    `retrieval.received` counts them, and `retrieval.unsent` lists the PMIDs that were asked for in vain.
    """
    with retrieval.client(resume=False) as client:
        for start in range(0, len(pmids), _BATCH):
            if on_progress:
                on_progress(start, len(pmids))
            asked = pmids[start : start + _BATCH]
            link = {"dbfrom": "pubmed", "db": "pmc", "linkname": "pubmed_pmc", "id": ",".join(asked)}
            found: dict[str | None, Paper] = {}
            if ids := client.ask("elink.fcgi", _parse_links, form=eutils.signed(link)):
                form = eutils.signed({"db": "pmc", "id": ",".join(ids), "retmode": "xml"})
                found = {paper.pmid: paper for paper in client.ask("efetch.fcgi", _parse_articles, form=form)}
            retrieval.unsent += (pmid for pmid in asked if pmid not in found)
            for paper in (found[pmid] for pmid in asked if pmid in found):
                retrieval.received += 1
                yield paper


def _parse_links(body: bytes) -> list[str]:
    root = eutils.root_of(body, "eLinkResult")
    if (complaint := root.findtext("LinkSet/ERROR")) is not None:
        raise BadAnswerError(f"reported an error ({complaint})")
    # Other links lead to the articles that cite these.
    return [each.text or "" for each in root.iterfind("LinkSet/LinkSetDb[LinkName='pubmed_pmc']/Link/Id")]


def _parse_articles(body: bytes) -> list[Paper]:
    """An article that is not open comes without its body, or as an error element."""
    eutils.root_of(body, "pmc-articleset")
    try:
        papers = list(formats.read(io.BytesIO(body), name=NAME, on_warning=lambda _: None))
    except InputError as error:
        raise BadAnswerError("sent an answer that cannot be read") from error
    return [replace(paper, origin=NAME) for paper in papers if paper.full_text]
