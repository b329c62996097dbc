"""The page of the knowledge bases, and the jobs that get them."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Form, Request, UploadFile
from fastapi.responses import RedirectResponse, Response

from evitier.cases import Cases
from evitier.errors import EvitierError, InputError, StoppedError
from evitier.knowledge.own_table import TEMPLATE
from evitier.knowledge.registry import source_named
from evitier.knowledge.source import Watch
from evitier.library import Library
from evitier.text.display import counted
from evitier.web.adding import save_uploads
from evitier.web.jobs import Job, Jobs
from evitier.web.parameters import TheJobs, TheLibrary
from evitier.web.responses import page

router = APIRouter(include_in_schema=False)
Ticked = Annotated[bool, Form()]


@router.get("/knowledge")
def knowledge_page(request: Request, library: TheLibrary, jobs: TheJobs, job: str = "") -> Response:
    finished = jobs.by_id.get(job)
    return page(
        "knowledge.html",
        sources=library.knowledge.sources(),
        finished=finished if finished and finished.finished and not finished.collection else None,
        megabytes=request.app.state.access.upload_megabytes,
    )


@router.post("/knowledge/update")
def update(
    library: TheLibrary, jobs: TheJobs, case: Annotated[int | None, Form()] = None, insist: Ticked = False
) -> Response:
    job = start_update(jobs, library, insist=insist)
    return RedirectResponse(f"/jobs/{job.id}{'' if case is None else f'?case={case}'}", 303)


@router.post("/knowledge/add")
def add(
    library: TheLibrary,
    jobs: TheJobs,
    files: list[UploadFile],
    day: Annotated[date | None, Form()] = None,
    insist: Ticked = False,
) -> Response:
    uploads = save_uploads(files)

    def work(job: Job) -> None:
        job.step, errors = "Reading the tables", []
        paths, names = [each.path for each in uploads], [each.name for each in uploads]
        for result in library.knowledge.add_all(paths, insist=insist, day=day, names=names):
            if isinstance(result, InputError):
                errors.append(str(result))
            else:
                job.notes.append(result.summary)
        job.error = "\n".join(errors)
        for each in uploads:
            each.folder.cleanup()
        _check_cases(job, library)

    job = jobs.start(Job("Adding knowledge", can_stop=False, adds_papers=False), work)
    return RedirectResponse(f"/jobs/{job.id}", 303)


@router.get("/knowledge/own-table.csv")
def own_template() -> Response:
    headers = {"Content-Disposition": 'attachment; filename="own-table.csv"'}
    return Response(TEMPLATE.read_bytes(), headers=headers, media_type="text/csv")


@router.get("/knowledge/{key}")
def source_page(key: str, library: TheLibrary) -> Response:
    knowledge = library.knowledge
    return page("knowledge_source.html", source=knowledge.source(key), problems=knowledge.problems(key))


@router.post("/knowledge/{key}/remove")
def remove(key: str, library: TheLibrary) -> Response:
    library.knowledge.remove(key)
    return RedirectResponse("/knowledge", 303)


def start_update(jobs: Jobs, library: Library, *keys: str, insist: bool = False) -> Job:
    """The download of these sources, or of all, that is under way; or else a new one."""
    title = f"Getting {', '.join(source_named(key).name for key in keys) or 'the knowledge bases'}"

    def download(job: Job) -> None:
        def begin(name: str) -> None:
            job.step, job.share = f"Downloading {name}", None

        def report(done: int, total: int) -> None:
            job.step, job.share = f"Fetched {done:,} of {total:,} from CIViC", done / (total or 1)
            if done == total:
                job.step, job.share = "Storing CIViC", None

        watch = Watch(job.stop, report, job.tell_wait)
        updates = library.knowledge.update(keys, insist=insist, watch=watch, on_start=begin)
        job.notes += [each.summary for each in updates if not each.error]
        _check_cases(job, library)
        if failed := [each for each in updates if each.error]:
            job.was_stopped = all(isinstance(each.error, StoppedError) for each in failed)
            raise EvitierError("\n".join(each.summary for each in failed))

    begun = (job for job in jobs.running() if job.title == title and not job.stop.is_set())
    return next(begun, None) or jobs.start(Job(title, is_remote=True, adds_papers=False), download)


def _check_cases(job: Job, library: Library) -> None:
    job.step, job.share, cases = "Comparing the signed cases with it", None, Cases(library)
    while cases.check(seconds=1) and not job.stop.is_set():
        pass
    if count := sum(bool(case["look_again"]) for case in cases.listing()):
        job.notes.append(f"Worth another look: {counted(count, 'case')}. The list of cases shows which.")
