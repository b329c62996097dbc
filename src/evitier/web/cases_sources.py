"""The jobs that bring a case its papers from PubMed."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import RedirectResponse, Response

from evitier.cases import Case, Cases
from evitier.errors import UsageError
from evitier.library import Library
from evitier.web import work
from evitier.web.jobs import Job, Jobs
from evitier.web.parameters import Text, TheCases, TheJobs

router = APIRouter(include_in_schema=False)

USUAL_LIMIT = 1000


@router.post("/cases/{id}/pubmed")
def search_pubmed(
    id: int, cases: TheCases, jobs: TheJobs, shown: Text = "", limit: Annotated[int, Form(ge=1)] = USUAL_LIMIT
) -> Response:
    case = cases.get(id)
    if shown != case.pubmed_query:
        raise UsageError("The case has changed since its search was shown, so nothing was sent. Reload it.")
    return RedirectResponse(f"/jobs/{start_search(jobs, cases.library, case, limit).id}", 303)


@router.post("/cases/{id}/abstracts")
def fetch_cited(id: int, cases: TheCases, jobs: TheJobs) -> Response:
    return RedirectResponse(f"/jobs/{start_cited(jobs, cases, id).id}?case={id}", 303)


def start_cited(jobs: Jobs, cases: Cases, id: int) -> Job:
    if not (pmids := cases.missing_abstracts(id)):
        raise UsageError("The library has every abstract that the first page cites.")
    job = Job("Fetching the abstracts that the case cites", is_remote=True)
    return jobs.start(job, lambda job: work.add_abstracts(job, cases.library, pmids))


def start_search(jobs: Jobs, library: Library, case: Case, limit: int) -> Job:
    if not (query := case.pubmed_query):
        raise UsageError("The case has no variant to search for. Edit it, and give one.")
    job = Job("Searching PubMed for the case", is_remote=True, collection=case.collection)

    def search(job: Job) -> None:
        work.add_search(job, library, query, limit)
        job.receipts[-1].source = "PubMed"

    return jobs.start(job, search)
