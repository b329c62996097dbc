"""The routes that list, show and export papers."""

from collections.abc import Mapping
from io import BytesIO
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

import fastapi
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response
from pydantic import Field

from evitier.cases import Cases
from evitier.domain.significance import EFFECT_NAMES
from evitier.errors import UsageError
from evitier.library import Entry, Library
from evitier.library.search.query import CHOICES, FINDING_STATES
from evitier.web.additions import lacking
from evitier.web.parameters import Filters, TheCases, TheJobs, TheLibrary
from evitier.web.responses import download, page, precision_for
from evitier.web.ticks import place, ticked_ids

router = APIRouter(include_in_schema=False)

_MOST_IN_REPORT = 5000


class Listing(Filters):
    page: int = Field(1, ge=1)
    walk: str = ""
    job: str = ""


class Export(Filters):
    format: Literal["html", "xlsx", "ris", "corrections", "findings.tsv", "findings.xlsx"]
    id: list[str] | None = None
    ticked: bool = False
    own_notes: bool = False
    all: bool = False


@router.get("/")
def list_papers(
    filters: Annotated[Listing, fastapi.Query()], library: TheLibrary, jobs: TheJobs, request: Request
) -> Response:
    if not len(library) and not jobs.running():
        return RedirectResponse("/add", 303)
    query = filters.query()
    if not (shown := request.app.state.pager.page(library, query, filters.page, filters.walk)):
        return RedirectResponse(f"/?{filters.address()}", 303)
    results, finished = shown.results, jobs.by_id.get(filters.job)
    return page(
        "papers.html",
        query=query,
        chosen=filters.chosen(),
        address_of=filters.address,
        results=results,
        page=filters.page,
        pages=shown.pages,
        walk=shown.walk,
        precision=precision_for(library, results.entries),
        outdated=library.labelling.are_outdated(results.entries),
        tags=library.tags(["publication_type"]),
        understood=library.understood(query),
        unknown=library.unknown_names(query),
        civic_date=library.civic_date,
        finding_states=FINDING_STATES,
        effects=EFFECT_NAMES,
        evidence_types=CHOICES["evidence_type"],
        finished=finished if finished and finished.is_shown_in(query.collection) else None,
        running=[job for job in jobs.running() if job.is_shown_in(query.collection)],
        **place(Cases(library), query.collection),
        **lacking(Cases(library), jobs, query.collection, results.ids.tolist()),
        unchecked=library.count_unchecked(query),
        unknown_facts=library.count_unknown(query),
        with_own_notes=list(library.notes.own(results.ids.tolist())) if query.collection else [],
    )


@router.get("/papers/{id}")
def show_paper(id: int, library: TheLibrary, collection: str = "") -> Response:
    return paper_page(id, library, collection)


def paper_address(id: int, collection: str, section: str = "") -> str:
    within = f"?{urlencode({'collection': collection})}" if collection else ""
    return f"/papers/{id}{within}" + f"#{section}" * bool(section)


def paper_page(
    id: int,
    library: Library,
    collection: str,
    conflict: str = "",
    *,
    refused_facts: Mapping[str, str] | None = None,
    study_problem: str = "",
) -> Response:
    """A paper's own page, as reached from `collection`, with any `conflict` that saving it met."""
    (entry,) = library.notes.within(collection, [library.get(id)])
    response = _explained(
        "entry.html",
        library,
        entry,
        collection=collection,
        case=Cases(library).holding(collection),
        noted_in=[] if collection else library.notes.collections_noting(id),
        merges=library.merges(id),
        texts=library.full_texts(id),
        passages=library.passages(id),
        lacking_abstracts=len(library.gaps.abstracts([id])),
        note=entry.collection_note if collection else library.note_to_edit(entry),
        rivals=[] if collection else library.rival_notes(id),
        conflict=conflict,
        refused_facts=refused_facts or {},
        study_problem=study_problem,
    )
    response.status_code = 409 if conflict else 400 if study_problem else 200
    return response


@router.get("/papers/{id}/reading")
def show_reading(id: int, library: TheLibrary) -> Response:
    return _explained("reading.html", library, library.get(id))


@router.get("/papers/{id}/row")
def show_row(id: int, library: TheLibrary, collection: str = "") -> Response:
    (entry,) = library.notes.within(collection, [library.get(id)])
    return page("row.html", entry=entry, collection=collection, precision=precision_for(library, [entry]))


@router.get("/export")
def export(asked: Annotated[Export, fastapi.Query()], cases: TheCases) -> Response:
    file, library = BytesIO(), cases.library
    if asked.format == "corrections":
        if not library.export_corrections(file):
            raise UsageError("No paper is reviewed yet. Confirm or correct some levels or findings first.")
        return download(file, "corrections.jsonl")
    selection = ticked_ids(library, asked.id or []) if asked.ticked else asked.query()
    if asked.format.startswith("findings."):
        ending = asked.format.split(".")[1]
        if not library.export_findings(file, selection, format=ending, undecided=asked.all):
            raise UsageError(
                "No finding matches. Accept or add some, or choose other papers or filters."
                if asked.all
                else "None of these findings is decided yet. Accept or add some, or export all of them."
            )
        return download(file, f"draft-evidence.{ending}")
    ids = library.ids(selection)
    if asked.format == "html" and len(ids) > _MOST_IN_REPORT:
        raise UsageError(
            f"A report holds up to {_MOST_IN_REPORT:,} papers. Narrow the search, or choose Excel."
        )
    case = cases.holding(asked.collection or "")
    title = (case.name if case else asked.collection) or "Board report"
    library.export_stream(
        file, asked.format, ids, title=title, collection=asked.collection, own_notes=asked.own_notes
    )
    if asked.format == "html":
        return HTMLResponse(file.getvalue())
    return download(file, f"evidence.{asked.format}")


def _explained(template: str, library: Library, entry: Entry, **context: Any) -> Response:
    library.explain(entry)
    return page(
        template,
        entry=entry,
        precision=precision_for(library, [entry]),
        outdated=library.labelling.are_outdated([entry]),
        **context,
    )
