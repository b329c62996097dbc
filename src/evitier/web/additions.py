"""The routes that follow up an addition: undoing it, and fetching or dismissing what is missing."""

from typing import Annotated, Any
from urllib.parse import urlencode

import fastapi
from fastapi import APIRouter, Form
from fastapi.responses import RedirectResponse, Response

from evitier.cases import Cases
from evitier.errors import UsageError
from evitier.library.adding.gaps import Gap
from evitier.library.adding.undoing import Addition, Undone
from evitier.web import work
from evitier.web.jobs import Job, Jobs
from evitier.web.jobs_api import JobState, job_state
from evitier.web.parameters import Filters, Text, TheCases, TheJobs, TheLibrary
from evitier.web.ticks import ticked_ids

router = APIRouter()


def lacking(cases: Cases, jobs: Jobs, collection: str | None, ids: list[int]) -> dict[str, Any]:
    """For a page that lists these papers: what is still to be got, unless a job is getting it."""
    gaps, busy = cases.library.gaps, {(job.collection or "").casefold() for job in jobs.running()}
    return {
        "gaps": [gap for gap in gaps.of(collection) if gap.collection.casefold() not in busy],
        "lacking_abstracts": 0 if busy else len(gaps.abstracts(ids)),
    }


@router.post("/gaps/close", include_in_schema=False)
def close_gap(
    cases: TheCases, collection: Text, source: Text, within: Annotated[bool, Form()] = False
) -> Response:
    """`within` is whether the gap was shown in its own collection or case."""
    cases.library.gaps.close(collection, source)
    if within and (case := cases.holding(collection)):
        return RedirectResponse(f"/cases/{case.id}", 303)
    has_papers = collection.casefold() in map(str.casefold, cases.library.tags(["collection"])["collection"])
    return RedirectResponse(
        f"/?{urlencode({'collection': collection})}" if within and has_papers else "/", 303
    )


@router.post("/abstracts", include_in_schema=False)
def fetch_abstracts(
    filters: Annotated[Filters, fastapi.Query()], library: TheLibrary, jobs: TheJobs, id: Text = ""
) -> Response:
    """For the papers of a search, or those with these ids."""
    ids = ticked_ids(library, [id]) if id else library.ids(filters.query())
    if not (pmids := library.gaps.abstracts(ids)):
        raise UsageError("PubMed has been asked for all of these abstracts already.")
    job = Job("Asking PubMed for abstracts", is_remote=True, collection=filters.collection)
    jobs.start(job, lambda job: work.add_abstracts(job, library, pmids))
    return RedirectResponse(f"/jobs/{job.id}", 303)


@router.post("/additions/{id}/undo", include_in_schema=False)
def undo_on_page(id: int, cases: TheCases, jobs: TheJobs) -> Response:
    collection = next((each.collection for each in cases.library.additions() if each.id == id), None)
    told = str(undo_addition(id, cases.library, jobs))
    job = jobs.tell(Job("Undone", notes=[told], collection=collection))
    case = cases.holding(collection or "")
    return RedirectResponse(f"{f'/cases/{case.id}' if case else '/add'}?job={job.id}", 303)


@router.get("/api/v1/additions")
def list_additions(library: TheLibrary) -> list[Addition]:
    """The additions that can be undone, the latest first."""
    return library.additions()


@router.post("/api/v1/additions/{id}/undo")
def undo_addition(id: int, library: TheLibrary, jobs: TheJobs) -> Undone:
    """Delete the papers that an addition brought, and put back those that it changed."""
    for each in library.additions():
        if each.id == id and each.collection:
            jobs.check_not_filling(each.collection)
    return library.undo_addition(id)


@router.get("/api/v1/gaps")
def list_gaps(library: TheLibrary, collection: str | None = None) -> list[Gap]:
    """The searches and files of which a collection has only a part."""
    return library.gaps.of(collection)


@router.post("/api/v1/gaps/rest", status_code=202)
def get_rest(collection: str, source: str, library: TheLibrary, jobs: TheJobs) -> JobState:
    """Start to fetch the rest of a PubMed search."""
    gap = next((each for each in library.gaps.of(collection) if each.source == source), None)
    if not (gap and (limit := gap.search_limit)):
        raise UsageError("That collection has no such incomplete search. /api/v1/gaps lists them.")
    job = Job("Getting the rest from PubMed", is_remote=True, collection=gap.target)
    return job_state(jobs.start(job, lambda job: work.add_search(job, library, source, limit, rest=True)))


@router.delete("/api/v1/gaps")
def dismiss_gap(collection: str, source: str, library: TheLibrary) -> list[Gap]:
    """No longer mark this search or file as incomplete, and list those that still are."""
    library.gaps.close(collection, source)
    return library.gaps.of(collection)
