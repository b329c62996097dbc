"""The routes for full texts: reading and removing them, correcting a title, and fetching them."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Body
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, Field

from evitier.domain.full_text import VariantPassage
from evitier.library import Library, Query
from evitier.library.full_texts.fetching import fetch_full_texts
from evitier.library.full_texts.keeping import StoredText
from evitier.sources.pubmed import Retrieval
from evitier.web.jobs import Job, Jobs
from evitier.web.jobs_api import JobState, job_state
from evitier.web.parameters import Strict, Text, TheJobs, TheLibrary
from evitier.web.responses import page

router = APIRouter()
_PAPER = "/api/v1/papers/{library_id}"


class TitleRequest(Strict):
    title: str = Field("", description="Default: as it is, which confirms it.")
    pmid: str = ""
    doi: str = ""


class PaperTitle(BaseModel):
    library_id: int = Field(description="Another than before, if the library had this paper already.")
    title: str


@router.get("/papers/{id}/texts/{text}", include_in_schema=False)
def show_text(id: int, text: int, library: TheLibrary, collection: str = "") -> Response:
    return _text_page(library, id, text, collection)


@router.get("/papers/{id}/passages/{passage}", include_in_schema=False)
def show_passage(id: int, passage: int, library: TheLibrary, collection: str = "") -> Response:
    found = library.passage(id, passage)
    return _text_page(library, id, found.full_text, collection, found.quotation.text)


def _text_page(library: Library, id: int, text_id: int, collection: str, sentence: str = "") -> Response:
    entry, text = library.get(id), library.full_text(id, text_id)
    quoted = next((block for block in text.blocks if sentence and block.holds(sentence)), None)
    context = {"text": text, "quoted": quoted, "sentence": sentence, "headed": list[str]()}
    return page("full_text.html", entry=entry, collection=collection, **context)


@router.post("/papers/{id}/texts/{text}/remove", include_in_schema=False)
def remove_on_page(id: int, text: int, library: TheLibrary, collection: str = "") -> Response:
    library.remove_full_text(id, text)
    return _to_paper(id, collection)


@router.post("/papers/{id}/title", include_in_schema=False)
def correct_on_page(
    id: int, library: TheLibrary, title: Text = "", pmid: Text = "", doi: Text = "", collection: str = ""
) -> Response:
    return _to_paper(library.correct_title(id, title, pmid=pmid, doi=doi).id, collection)


def _to_paper(id: int, collection: str) -> Response:
    within = f"?{urlencode({'collection': collection})}" if collection else ""
    return RedirectResponse(f"/papers/{id}{within}", 303)


@router.post("/full-texts", include_in_schema=False)
def fetch_on_page(library: TheLibrary, jobs: TheJobs, collection: Text) -> Response:
    return RedirectResponse(f"/jobs/{_fetching(library, jobs, collection).id}", 303)


@router.post("/api/v1/full-texts", status_code=202)
def fetch_open_texts(
    collection: Annotated[str, Body(embed=True, description="A collection, or a case's `collection`.")],
    library: TheLibrary,
    jobs: TheJobs,
) -> JobState:
    """Ask PubMed Central for the open-access full texts that the papers lack. It is sent only their PMIDs."""
    return job_state(_fetching(library, jobs, collection))


def _fetching(library: Library, jobs: Jobs, collection: str) -> Job:
    ids = library.ids(Query(collection=collection))

    def fetch(job: Job) -> None:
        def report(done: int, total: int) -> None:
            job.step, job.share = f"Asked for {done:,} of {total:,}", done / total

        retrieval = Retrieval(job.stop, on_wait=job.tell_wait)
        job.receipts.append(fetch_full_texts(library, ids, retrieval, on_progress=report))

    job = Job("Asking PubMed Central for full texts", is_remote=True, collection=collection)
    return jobs.start(job, fetch)


@router.get(_PAPER + "/full-texts")
def list_full_texts(library_id: int, library: TheLibrary) -> list[StoredText]:
    """A paper's full texts, without their words."""
    return library.full_texts(library_id)


@router.delete(_PAPER + "/full-texts/{text}", status_code=204)
def remove_full_text(library_id: int, text: int, library: TheLibrary) -> None:
    """Delete a full text. The paper stays, and so do the findings that quote it."""
    library.remove_full_text(library_id, text)


@router.get(_PAPER + "/passages")
def list_passages(library_id: int, library: TheLibrary) -> list[VariantPassage]:
    """For each variant in a paper's full texts, its best few passages."""
    return library.passages(library_id)


@router.post(_PAPER + "/title")
def correct_title(library_id: int, request: TitleRequest, library: TheLibrary) -> PaperTitle:
    """Correct or confirm the title that was read off a PDF."""
    entry = library.correct_title(library_id, **request.model_dump())
    return PaperTitle(library_id=entry.id, title=entry.assessment.paper.title)
