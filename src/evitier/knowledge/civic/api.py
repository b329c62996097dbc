"""CIViC's evidence items, with their sources' abstracts, from its GraphQL API."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import orjson

from evitier.domain.paper import Paper
from evitier.evidence.claim import Claim
from evitier.formats.fields import finish
from evitier.knowledge.civic.table import LINKS, item_claim
from evitier.progress import progress
from evitier.sources.http import BadAnswerError, Client, Service, ServiceError, one_line

_log = logging.getLogger(__name__)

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
_PAGE_SIZE = 100
# The API's constants that CIViC's table does not simply write in title case.
_SPELLINGS = {
    "NA": "N/A",
    "PUBMED": "PubMed",
    "ASCO": "ASCO",
    "ASH": "ASH",
    "SENSITIVITYRESPONSE": "Sensitivity/Response",
    "GAIN_OF_FUNCTION": "Gain of Function",
    "LOSS_OF_FUNCTION": "Loss of Function",
}


@dataclass(frozen=True, slots=True)
class CitedItem:
    item: Claim
    row: dict[str, str]
    """The item in the layout of CIViC's table."""
    paper: Paper


@dataclass(frozen=True, slots=True)
class _Page:
    evidence: list[CitedItem]
    total: int
    next_cursor: str | None


def download_evidence(
    client: Client, *, accepted_only: bool, on_progress: Callable[[int, int], None] | None = None
) -> list[CitedItem]:
    """Every item, in order of id. Items come sorted by level, so a part is never returned."""
    for last_try in (False, True):
        found: dict[str, CitedItem] = {}
        totals = set()
        for page in _pages(client, "ACCEPTED" if accepted_only else "NON_REJECTED"):
            found.update((evidence.item.id, evidence) for evidence in page.evidence)
            totals.add(page.total)
            if on_progress:
                on_progress(len(found), page.total)
        # Cursors are offsets: an item added or rejected meanwhile shifts others out of view.
        if totals == {len(found)}:
            return sorted(found.values(), key=lambda evidence: int(evidence.item.id))
        client.forget()
        if not last_try:
            _log.info("CIViC's items do not add up, perhaps because of an edit meanwhile; starting again.")
    raise ServiceError(
        f"CIViC sent {len(found):,} of {max(totals):,} evidence items, so nothing was written. "
        "Try again later."
    )


def retracted_pmids(evidence: list[CitedItem]) -> list[str]:
    return sorted({each.item.pmid for each in evidence if each.item.pmid and each.paper.retracted})


def _pages(client: Client, status: str) -> Iterator[_Page]:
    def page_after(cursor: str | None) -> _Page:
        variables = {"first": _PAGE_SIZE, "after": cursor, "status": status}
        return client.ask("", _parse_page, json={"query": QUERY, "variables": variables})

    page = page_after(None)
    followed = set()
    with progress("Evidence items", page.total) as advance:
        while True:
            yield page
            advance(len(page.evidence))
            if not page.evidence or page.next_cursor is None or page.next_cursor in followed:
                return
            followed.add(page.next_cursor)
            page = page_after(page.next_cursor)


def _parse_page(body: bytes) -> _Page:
    try:
        answer = orjson.loads(body)
        if errors := answer.get("errors"):
            raise ServiceError(
                f"CIViC refused the query ({one_line(errors[0]['message'])}). "
                "Try again later; if that fails too, its API has changed and evitier needs an upgrade."
            )
        items = answer["data"]["evidenceItems"]
        cursor = items["pageInfo"]["endCursor"] if items["pageInfo"]["hasNextPage"] else None
        return _Page([_evidence(node) for node in items["nodes"]], int(items["totalCount"]), cursor)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise BadAnswerError("sent something other than evidence items") from error


def _evidence(node: dict[str, Any]) -> CitedItem:
    row = _row(node)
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


def _row(node: dict[str, Any]) -> dict[str, str]:
    source, profile, disease = (node.get(key) or {} for key in ("source", "molecularProfile", "disease"))
    cells = {
        "molecular_profile": profile.get("name"),
        "molecular_profile_id": profile.get("id"),
        "disease": disease.get("name"),
        "doid": disease.get("doid"),
        "phenotypes": _joined(node.get("phenotypes"), "name"),
        "therapies": _joined(node.get("therapies"), "name"),
        "therapy_interaction_type": _spelled(node.get("therapyInteractionType")),
        "evidence_type": _spelled(node.get("evidenceType")),
        "evidence_direction": _spelled(node.get("evidenceDirection")),
        "evidence_level": node.get("evidenceLevel"),
        "significance": _spelled(node.get("significance")),
        "evidence_statement": node.get("description"),
        "citation_id": source.get("citationId"),
        "source_type": _spelled(source.get("sourceType")),
        "asco_abstract_id": source.get("ascoAbstractId"),
        "citation": source.get("citation"),
        "nct_ids": _joined(source.get("clinicalTrials"), "nctId"),
        "rating": node.get("evidenceRating"),
        "evidence_status": (node.get("status") or "").lower(),
        "evidence_id": int(node["id"]),
        "variant_origin": _spelled(node.get("variantOrigin")),
        "last_review_date": None,  # The API does not give it.
        "evidence_civic_url": f"{LINKS}/evidence_items/{node['id']}",
        "molecular_profile_civic_url": profile.get("id") and f"{LINKS}/molecular_profiles/{profile['id']}",
        "is_flagged": "true" if node.get("flagged") else "false",
    }
    return {column: "" if cell is None else str(cell).strip() for column, cell in cells.items()}


def _joined(entries: list[dict[str, str]] | None, key: str) -> str:
    return ",".join(entry[key] for entry in entries or ())


def _spelled(constant: str | None) -> str | None:
    return constant and _SPELLINGS.get(constant, constant.replace("_", " ").title())
