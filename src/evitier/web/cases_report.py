"""A case's report on the page, and what its analyst does to it."""

from io import BytesIO
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from fastapi.responses import RedirectResponse, Response

from evitier.cases import Cases
from evitier.cases.notes import papers_of
from evitier.evidence.decisions import BOARD_GRADES
from evitier.reports.case.html import case_context
from evitier.reports.case.report import CaseReport
from evitier.web.additions import lacking
from evitier.web.parameters import Fragment, Text, TheCases, TheJobs, TheReader
from evitier.web.responses import download, page, stored_note

router = APIRouter(include_in_schema=False)

ReportFormat = Literal["json", "html", "xlsx", "docx", "txt"]


@router.get("/cases/{id}")
def show_case(
    request: Request, id: int, cases: TheCases, jobs: TheJobs, job: str = "", own_notes: bool = False
) -> Response:
    case, library = cases.get(id), cases.library
    report, finished = cases.report(case, own_notes=own_notes), jobs.by_id.get(job)
    return page(
        "cases_report.html",
        **case_context(report),
        case=case,
        own_notes=own_notes,
        grades=BOARD_GRADES,
        case_notes=library.notes.of(case.collection),
        papers=len(papers := papers_of(library, case)),
        **lacking(cases, jobs, case.collection, papers),
        running=[each for each in jobs.running() if each.is_shown_in(case.collection)],
        finished=finished if finished and finished.is_shown_in(case.collection) else None,
        megabytes=request.app.state.access.upload_megabytes,
    )


@router.get("/cases/{id}/report")
def download_report(
    id: int,
    cases: TheCases,
    format: ReportFormat,
    own_notes: bool = False,
    sheet: bool = False,
    signed: int | None = None,
) -> Response:
    if signed is None:
        return report_file(cases, cases.report(id, own_notes=own_notes), format, sheet=sheet)
    cases.write(id, file := BytesIO(), format, signed=signed)
    return download(file, f"case-{id}-version-{signed}.{format}")


@router.post("/cases/{id}/drop")
def drop(
    id: int, cases: TheCases, drop: Text = "", restore: Text = "", x_fragment: Fragment = False
) -> Response:
    cases.drop(id, drop or restore, bool(drop))
    return Response() if x_fragment else RedirectResponse(f"/cases/{id}", 303)


@router.post("/cases/{id}/findings/{paper}/{key}")
def decide_finding(
    id: int,
    paper: int,
    key: str,
    cases: TheCases,
    reader: TheReader,
    decision: Annotated[Literal["confirm", "reject"], Form()],
) -> Response:
    decide = cases.library.accept_finding if decision == "confirm" else cases.library.reject_finding
    decide(paper, key, was="suggested", reader=reader)
    return RedirectResponse(f"/cases/{id}#new", 303)


@router.post("/cases/{id}/comment")
def comment(
    id: int, cases: TheCases, key: Text, note: Text = "", was: Text = "", x_fragment: Fragment = False
) -> Response:
    stored = cases.comment(id, key, note, was=was).row_comments.get(key, "")
    return stored_note(stored, note) if x_fragment else RedirectResponse(f"/cases/{id}", 303)


@router.post("/cases/{id}/notes/{paper}")
def note_paper(
    id: int, paper: int, cases: TheCases, note: Text = "", was: Text = "", x_fragment: Fragment = False
) -> Response:
    stored = cases.library.notes.write(cases.get(id).collection, paper, note, was=was)
    return stored_note(stored, note) if x_fragment else RedirectResponse(f"/cases/{id}", 303)


def report_file(cases: Cases, report: CaseReport, format: ReportFormat, *, sheet: bool = False) -> Response:
    """Browsers list the names of downloads, so this one has the case's number."""
    cases.write(report, file := BytesIO(), format, sheet=sheet)
    return download(file, f"case-{report.case_id or 'report'}{'-sheet' * sheet}.{format}")
