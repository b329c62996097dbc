"""Following and stopping a job in the JSON API."""

from typing import Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from evitier.web.jobs import Job, Jobs
from evitier.web.parameters import TheJobs

router = APIRouter(prefix="/api/v1")


class JobState(BaseModel):
    id: str
    state: Literal["running", "done", "stopped", "failed"]
    step: str = Field(description="What it is doing, while it runs.")
    share: float | None = Field(description="How much is done, from 0 to 1, when that is known.")
    messages: list[str] = Field(description="What came of it.")


@router.get("/jobs/{id}")
def get_job(id: str, jobs: TheJobs) -> JobState:
    """How far a job is, or what came of it."""
    return job_state(_job(jobs, id))


@router.post("/jobs/{id}/stop")
def stop_job(id: str, jobs: TheJobs) -> JobState:
    """Ask a job to stop. Papers that have come stay; a part of a source does not."""
    (job := _job(jobs, id)).stop.set()
    return job_state(job)


def _job(jobs: Jobs, id: str) -> Job:
    if id not in jobs.by_id:
        raise HTTPException(404, "There is no such job. evitier may have been restarted since it began.")
    return jobs.by_id[id]


def job_state(job: Job) -> JobState:
    if not job.finished:
        return JobState(id=job.id, state="running", step=job.step, share=job.share, messages=[])
    said = [text for each in job.receipts for text in (each.summary, str(each.error or ""), *each.warnings)]
    is_cut_short = job.was_stopped or any(each.error for each in job.receipts)
    return JobState(
        id=job.id,
        state="failed" if job.has_failed else "stopped" if is_cut_short else "done",
        step="",
        share=None,
        messages=list(filter(None, [*job.error.splitlines(), *job.notes, *said])),
    )
