"""The routes that fill the library: pasted text, files, PubMed, and relabelling."""

import shutil
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, HTTPException, Request, UploadFile
from fastapi.responses import RedirectResponse, Response

from evitier.cases import Cases
from evitier.domain.paper import Paper
from evitier.errors import UsageError
from evitier.formats.fields import finish
from evitier.library.adding.journal import Journal
from evitier.library.search.query import collection_name
from evitier.text.display import counted
from evitier.web import work
from evitier.web.additions import lacking
from evitier.web.choosing import ColumnChoice
from evitier.web.jobs import Job, Jobs, Upload
from evitier.web.parameters import Text, TheCases, TheJobs, TheLibrary
from evitier.web.responses import page

router = APIRouter(include_in_schema=False)
CaseId = Annotated[int | None, Form()]


@router.get("/add")
def add_page(request: Request, cases: TheCases, jobs: TheJobs, job: str = "") -> Response:
    library = cases.library
    return page(
        "add.html",
        collections=library.tags(["collection"])["collection"],
        megabytes=request.app.state.access.upload_megabytes,
        is_empty=not len(library),
        finished=jobs.by_id.get(job),
        additions=library.additions(),
        **lacking(cases, jobs, None, []),
    )


@router.post("/add/text")
def add_text(library: TheLibrary, abstract: Text = "", title: Text = "", collection: Text = "") -> Response:
    if not any(map(str.isalnum, abstract)):
        raise UsageError("The abstract is empty. Paste its text; nothing is guessed from a title.")
    paper = finish(Paper(abstract.strip().replace("\r\n", "\n"), title.strip(), origin="Pasted text"))
    added = library.add([paper], collection=collection.strip() or None, journal=Journal([paper.origin]))
    if added.last_id is None:
        raise UsageError("That text only says that there is no abstract. Paste the abstract itself.")
    return RedirectResponse(f"/papers/{added.last_id}", 303)


@router.post("/add/file")
def add_files(
    cases: TheCases,
    jobs: TheJobs,
    files: list[UploadFile],
    collection: Text = "",
    abstract_column: Text = "",
    title_column: Text = "",
    fetch_missing: Annotated[bool, Form()] = False,
    case: CaseId = None,
) -> Response:
    uploads, library = save_uploads(files), cases.library

    def add(job: Job) -> None:
        columns = {"abstract_column": abstract_column.strip(), "title_column": title_column.strip()}
        work.add_files(job, library, uploads, **{option: name for option, name in columns.items() if name})
        if fetch_missing and job.fetchable:
            work.add_abstracts(job, library, job.fetchable)

    job = Job(
        f"Adding {uploads[0].name if len(uploads) == 1 else f'{len(uploads)} files'}",
        is_remote=fetch_missing,
        collection=_target(cases, case, collection.strip() or Path(uploads[0].name).stem.strip() or "Upload"),
    )
    return _watch(jobs.start(job, add))


@router.post("/jobs/{id}/columns")
def choose_columns(
    id: str, library: TheLibrary, jobs: TheJobs, choice: Annotated[ColumnChoice, Form()]
) -> Response:
    job = _sequel(_job(jobs, id), f"Adding {choice.file}")
    if not (upload := job.tables.pop(choice.file, None)) or not upload.path.exists():
        raise UsageError("That file was added already. To read it with other columns, drop it again.")
    layout = choice.layout(upload.previews)
    job.receipts = [receipt for receipt in job.receipts if receipt.source != choice.file]
    return _watch(jobs.start(job, lambda job: work.add_files(job, library, [upload], **layout)))


@router.post("/add/pubmed")
def add_from_pubmed(
    cases: TheCases,
    jobs: TheJobs,
    query: Text = "",
    limit: Annotated[int, Form(ge=1)] = 1000,
    collection: Text = "",
    rest: Annotated[bool, Form()] = False,
    case: CaseId = None,
) -> Response:
    if not (query := query.strip()):
        raise UsageError("The search is empty. Type what you would type into PubMed.")
    name, library = _target(cases, case, collection.strip() or query), cases.library
    job = Job(f"Searching PubMed for {query}", is_remote=True, collection=name)
    return _watch(jobs.start(job, lambda job: work.add_search(job, library, query, limit, rest=rest)))


@router.post("/relabel")
def relabel(library: TheLibrary, jobs: TheJobs) -> Response:
    def redo(job: Job) -> None:
        total = len(library.outdated())

        def report(done: int) -> None:
            job.step, job.share = f"Relabelled {done:,} of {total:,}", done / (total or 1)

        count = library.relabel(on_progress=report)
        job.notes.append(f"Relabelled {counted(count, 'paper')}. Reviews and notes are as they were.")

    return _watch(jobs.start(Job("Relabelling", can_stop=False), redo))


@router.get("/jobs/{id}")
def job_page(id: str, cases: TheCases, jobs: TheJobs, case: int | None = None) -> Response:
    """`case` is the one to go back to after a job that serves the whole library."""
    job, library = _job(jobs, id), cases.library
    # Read once, since the job may finish while its page is made.
    finished = job.finished
    if holder := cases.holding(job.collection or ""):
        case = holder.id
    if finished and (case or not job.adds_papers):
        return RedirectResponse(f"{f'/cases/{case}' if case else '/knowledge'}?job={job.id}", 303)
    if not (finished and job.has_result and len(library)):
        return page("job.html", job=job, finished=finished, case=case)
    collections = map(str.lower, library.tags(["collection"])["collection"])
    shown = {"collection": job.collection} if (job.collection or "").lower() in collections else {}
    return RedirectResponse(f"/?{urlencode(shown | {'job': job.id})}", 303)


@router.post("/jobs/{id}/stop")
def stop_job(id: str, jobs: TheJobs, case: int | None = None) -> Response:
    _job(jobs, id).stop.set()
    return RedirectResponse(f"/jobs/{id}{f'?case={case}' if case else ''}", 303)


def _target(cases: Cases, case: int | None, name: str) -> str:
    """The collection that papers are to join: a case's, or else the one that the user named."""
    collection = collection_name(name) if case is None else cases.get(case).collection
    cases.library.check_fillable(collection)
    return collection


def save_uploads(files: list[UploadFile]) -> list[Upload]:
    if not any(file.filename for file in files):
        raise UsageError("No file was chosen. Choose one, or drop it on the page.")
    uploads: dict[str, Upload] = {}
    for number, file in enumerate(files, 1):
        name = file.filename or "file"
        upload = Upload(f"{name} ({number})" if name in uploads else name)
        with upload.path.open("wb") as saved:
            shutil.copyfileobj(file.file, saved)
        uploads[upload.name] = upload
    return list(uploads.values())


def _sequel(earlier: Job, title: str) -> Job:
    """A job that takes up an offer of `earlier`, and keeps its other offers open."""
    return Job(
        title,
        receipts=[replace(receipt, added=copy(receipt.added)) for receipt in earlier.receipts],
        tables=dict(earlier.tables),
        collection=earlier.collection,
    )


def _job(jobs: Jobs, id: str) -> Job:
    if id not in jobs.by_id:
        raise HTTPException(
            404, "evitier was restarted since this began. It is safe to add the papers again."
        )
    return jobs.by_id[id]


def _watch(job: Job) -> Response:
    return RedirectResponse(f"/jobs/{job.id}", 303)
