"""The two jobs that bring a case its evidence: today's CIViC, and a search of PubMed."""

from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import RedirectResponse, Response

from evitier.cases import Case, Cases
from evitier.errors import EvitierError, StoppedError, UsageError
from evitier.knowledge.source import Watch
from evitier.library import Library
from evitier.reports.case.words import day
from evitier.web import work
from evitier.web.jobs import Job, Jobs
from evitier.web.parameters import Text, TheCases, TheJobs

router = APIRouter(include_in_schema=False)

USUAL_LIMIT = 1000
_GETTING_CIVIC = "Getting today’s CIViC"


@router.post("/civic/download")
def get_civic(cases: TheCases, jobs: TheJobs, case: Annotated[int | None, Form()] = None) -> Response:
    job = start_civic(jobs, cases.library)
    return RedirectResponse(f"/jobs/{job.id}{'' if case is None else f'?case={case}'}", 303)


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


def start_civic(jobs: Jobs, library: Library) -> Job:
    """The download that is under way, or else a new one."""

    def snapshot() -> str:
        return f"CIViC as of {day(library.civic_date or '')}"

    def download(job: Job) -> None:
        def report(done: int, total: int) -> None:
            job.step, job.share = f"Fetched {done:,} of {total:,} evidence items", done / (total or 1)
            if done == total:
                job.step, job.share = "Matching the library’s papers with CIViC", None

        job.step = "Asking CIViC"
        try:
            library.download_civic(Watch(job.stop, report, job.tell_wait))
        except EvitierError as error:
            job.was_stopped = isinstance(error, StoppedError)
            kept = f"still has {snapshot()}" if library.civic_date else "has no CIViC yet"
            raise EvitierError(f"{'Stopped.' if job.was_stopped else error} The library {kept}.") from error
        job.notes.append(f"The library now has {snapshot()}.")

    begun = (job for job in jobs.running() if job.title == _GETTING_CIVIC and not job.stop.is_set())
    return next(begun, None) or jobs.start(Job(_GETTING_CIVIC, is_remote=True, adds_papers=False), download)
