"""The API of the knowledge bases."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, UploadFile

from evitier.cases import Cases
from evitier.errors import InputError
from evitier.knowledge.refusals import RefusedTableError
from evitier.knowledge.states import SourceState
from evitier.web.adding import save_uploads
from evitier.web.jobs_api import JobState, job_state
from evitier.web.knowledge import start_update
from evitier.web.parameters import TheJobs, TheLibrary

router = APIRouter(prefix="/api/v1")
Insist = Annotated[
    bool,
    Query(description="Take a table even if it is cut short, much smaller or older than the stored one."),
]


@router.get("/knowledge")
def list_sources(library: TheLibrary) -> list[SourceState]:
    """Every source, whether the library has it or not."""
    return library.knowledge.sources()


@router.post("/knowledge")
def add_table(
    library: TheLibrary,
    file: UploadFile,
    insist: Insist = False,
    day: Annotated[date | None, Query(alias="date", description="For a table that holds no date.")] = None,
) -> SourceState:
    """Store a table in place of its source's earlier one. 409 is a refusal that `insist` overrides."""
    (upload,) = save_uploads([file])
    try:
        with upload.folder:
            state = library.knowledge.add(upload.path, insist=insist, day=day, name=upload.name)
    except InputError as error:
        raise HTTPException(409 if isinstance(error, RefusedTableError) else 400, str(error)) from error
    Cases(library).check()
    return state


@router.post("/knowledge/update", status_code=202)
def update_sources(
    library: TheLibrary,
    jobs: TheJobs,
    source: Annotated[list[str] | None, Query(description="Only these. Default: all.")] = None,
    insist: Insist = False,
) -> JobState:
    """Start a job that downloads today's sources. One that fails stays as it was."""
    return job_state(start_update(jobs, library, *source or (), insist=insist))


@router.post("/civic", status_code=202)
def download_civic(library: TheLibrary, jobs: TheJobs) -> JobState:
    """Start a job that replaces the library's snapshot of CIViC's evidence items with today's."""
    return job_state(start_update(jobs, library, "civic"))


@router.get("/knowledge/{key}/problems")
def list_problems(key: str, library: TheLibrary) -> list[dict[str, str]]:
    """The rows that are not understood, each with its `place`, `row` and `reason`."""
    return [problem._asdict() for problem in library.knowledge.problems(key)]


@router.delete("/knowledge/{key}", status_code=204)
def remove_source(key: str, library: TheLibrary) -> None:
    """Delete a source from the library."""
    library.knowledge.remove(key)
