"""CIViC's evidence items, with their sources' abstracts, from its GraphQL API."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import orjson

from evitier.domain.paper import Paper
from evitier.evidence.claim import Claim
from evitier.formats.fields import finish
from evitier.knowledge.civic.nodes import assertion_row, item_row
from evitier.knowledge.civic.table import item_claim
from evitier.progress import progress
from evitier.sources.http import BadAnswerError, Client, Service, ServiceError, one_line

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
OnProgress = Callable[[int, int], None] | None

CIVIC = Service("CIViC", "https://civicdb.org/api/graphql", "EVITIER_CIVIC_URL", "CIVIC_API_KEY")
QUERY = """
query Evidence($first: Int!, $after: String, $status: EvidenceStatusFilter!) {
  evidenceItems(first: $first, after: $after, status: $status) {
    totalCount
    pageInfo { hasNextPage endCursor }
    nodes {
      id status flagged description variantOrigin therapyInteractionType
      evidenceLevel evidenceType evidenceDirection evidenceRating significance
      molecularProfile { id name }
      disease { name doid }
      phenotypes { name }
      therapies { name }
      source {
        id sourceType citationId citation ascoAbstractId retracted retractionNature
        title abstract journal publicationYear
        clinicalTrials { nctId }
      }
    }
  }
}
"""
ASSERTIONS_QUERY = """
query Assertions($first: Int!, $after: String, $status: EvidenceStatusFilter!) {
  assertions(first: $first, after: $after, status: $status) {
    totalCount
    pageInfo { hasNextPage endCursor }
    nodes {
      id flagged summary variantOrigin therapyInteractionType
      assertionType assertionDirection significance ampLevel regulatoryApproval
      nccnGuideline { name } nccnGuidelineVersion
      molecularProfile { name }
      disease { name doid }
      therapies { name }
      evidenceItems { source { sourceType citationId } }
    }
  }
}
"""
_PAGE_SIZE = 100


@dataclass(frozen=True, slots=True)
class CitedItem:
    item: Claim
    row: dict[str, str]
    """The item in the layout of CIViC's table."""
    paper: Paper


@dataclass(frozen=True)
class _Listing(Generic[_T]):
    """One of the API's lists."""

    noun: str
    field: str
    query: str
    status: str
    read: Callable[[dict[str, Any]], _T]


@dataclass(frozen=True)
class _Page(Generic[_T]):
    by_id: dict[int, _T]
    total: int
    next_cursor: str | None


def download_evidence(
    client: Client, *, accepted_only: bool, on_progress: OnProgress = None
) -> list[CitedItem]:
    """Every item, in order of id. Items come sorted by level, so a part is never returned."""
    status = "ACCEPTED" if accepted_only else "NON_REJECTED"
    return _download(
        client, _Listing("evidence items", "evidenceItems", QUERY, status, _evidence), on_progress
    )


def download_assertions(client: Client, on_progress: OnProgress = None) -> list[dict[str, str]]:
    """The accepted ones, in the layout of CIViC's table."""
    listing = _Listing("assertions", "assertions", ASSERTIONS_QUERY, "ACCEPTED", assertion_row)
    return _download(client, listing, on_progress)


def retracted_pmids(evidence: list[CitedItem]) -> list[str]:
    return sorted({each.item.pmid for each in evidence if each.item.pmid and each.paper.retracted})


def _download(client: Client, listing: _Listing[_T], on_progress: OnProgress) -> list[_T]:
    for last_try in (False, True):
        found: dict[int, _T] = {}
        totals = set()
        for page in _pages(client, listing):
            found |= page.by_id
            totals.add(page.total)
            if on_progress:
                on_progress(len(found), page.total)
        # Cursors are offsets: an item added or rejected meanwhile shifts others out of view.
        if totals == {len(found)}:
            return [found[id] for id in sorted(found)]
        client.forget()
        if not last_try:
            _log.info("CIViC's items do not add up, perhaps because of an edit meanwhile; starting again.")
    raise ServiceError(
        f"CIViC sent {len(found):,} of {max(totals):,} {listing.noun}, so nothing was written. "
        "Try again later."
    )


def _pages(client: Client, listing: _Listing[_T]) -> Iterator[_Page[_T]]:
    def page_after(cursor: str | None) -> _Page[_T]:
        variables = {"first": _PAGE_SIZE, "after": cursor, "status": listing.status}
        return client.ask(
            "", partial(_parse_page, listing), json={"query": listing.query, "variables": variables}
        )

    page = page_after(None)
    followed = set()
    with progress(listing.noun.capitalize(), page.total) as advance:
        while True:
            yield page
            advance(len(page.by_id))
            if not page.by_id or page.next_cursor is None or page.next_cursor in followed:
                return
            followed.add(page.next_cursor)
            page = page_after(page.next_cursor)


def _parse_page(listing: _Listing[_T], body: bytes) -> _Page[_T]:
    try:
        answer = orjson.loads(body)
        if errors := answer.get("errors"):
            raise ServiceError(
                f"CIViC refused the query ({one_line(errors[0]['message'])}). "
                "Try again later; if that fails too, its API has changed and evitier needs an upgrade."
            )
        items = answer["data"][listing.field]
        cursor = items["pageInfo"]["endCursor"] if items["pageInfo"]["hasNextPage"] else None
        by_id = {int(node["id"]): listing.read(node) for node in items["nodes"]}
        return _Page(by_id, int(items["totalCount"]), cursor)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise BadAnswerError(f"sent something other than {listing.noun}") from error


def _evidence(node: dict[str, Any]) -> CitedItem:
    row = item_row(node)
    item = item_claim(row)
    source = node.get("source") or {}
    paper = Paper(
        id=item.citations[0].key,
        pmid=item.pmid,
        title=(source.get("title") or "").strip(),
        abstract=(source.get("abstract") or "").strip(),
        year=source.get("publicationYear"),
        journal=source.get("journal"),
        retracted=_is_retracted(source),
    )
    return CitedItem(item, row, finish(paper))


def _is_retracted(source: dict[str, Any]) -> bool:
    """CIViC sets `retracted` for any notice of Retraction Watch, a correction or a reinstatement too."""
    nature = source.get("retractionNature") or "Retraction"
    return bool(source.get("retracted")) and nature.strip().lower() == "retraction"
