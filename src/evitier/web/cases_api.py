"""Cases in the JSON API. A case is addressed by its id, so that no name or variant stands in an address."""

from typing import Any
from urllib.parse import quote

import orjson
from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response
from pydantic import Field

from evitier.cases import Case, Cases
from evitier.cases.deciding import LONGEST_TEXT
from evitier.errors import UsageError
from evitier.reports.case.report import CaseReport
from evitier.reports.case.words import question
from evitier.web.cases_input import unpacked
from evitier.web.cases_report import ReportFormat, download_report, report_file
from evitier.web.cases_sources import USUAL_LIMIT, start_cited, start_search
from evitier.web.jobs_api import JobState, job_state
from evitier.web.parameters import Strict, TheCases, TheJobs

router = APIRouter(prefix="/api/v1")

Record = dict[str, Any]


class Patient(Strict):
    disease: str = Field("", description="As typed, such as `NSCLC`. Empty stands for any cancer.")
    variants: list[str] = Field(
        [], description="Each one variant, or a list pasted from a laboratory's report."
    )
    files: list[str] = Field([], description="The `reading` of each file, from `POST /api/v1/cases/files`.")
    priors: list[str] = Field([], description="Prior therapies, such as `osimertinib: progressed`.")

    def case(self, cases: Cases) -> Case:
        names = cases.library.own_names.all()
        return _matchable(
            Case(self.disease, self.variants, files=unpacked(self.files), names=names, priors=self.priors)
        )


class NewCase(Patient):
    name: str = Field(description="One that no other case has.")
    comment: str = Field("", max_length=LONGEST_TEXT, description="It heads the report.")


class CaseChanges(Strict):
    """What is given is replaced, and the rest is kept."""

    name: str | None = None
    disease: str | None = None
    variants: list[str] | None = None
    files: list[str] | None = None
    priors: list[str] | None = None
    was: str | None = Field(None, description="The `revision` that you began with. Another gives 409.")
    comment: str | None = Field(None, max_length=LONGEST_TEXT)


class Dropping(Strict):
    subjects: list[str] = Field(max_length=1000, description="Therapies, the keys of rows, or PMIDs.")
    undo: bool = Field(False, description="Bring them back.")


class Remark(Strict):
    text: str = Field(max_length=LONGEST_TEXT, description="An empty one removes it.")
    was: str | None = Field(None, description="The text that you began with. If it has changed, both stay.")


class RowRemark(Remark):
    row: str = Field(description="A therapy, or a row's key.")


class PubmedSearch(Strict):
    limit: int = Field(USUAL_LIMIT, ge=1, description="The most papers to fetch.")


@router.get("/cases", response_model=list[Record])
def list_cases(cases: TheCases) -> Response:
    """The cases, the newest first, each as a line of `evitier case list --json`."""
    return Response(orjson.dumps(cases.listing()), media_type="application/json")


@router.post("/cases/check", response_model=list[Record])
def check_cases(cases: TheCases) -> Response:
    """Compare the cases that are not `checked` with today's evidence, and list them all."""
    cases.check()
    return list_cases(cases)


@router.post("/cases", status_code=201)
def add_case(new: NewCase, cases: TheCases) -> Record:
    """Store a case. `understood` tells what each piece was taken for, and asks about the rest."""
    typed = new.case(cases)
    return cases.add(
        new.name, typed.disease, typed.variants, new.comment, files=typed.files, priors=typed.priors
    ).record()


@router.post("/cases/report", response_model=Record)
def report_without_storing(
    patient: Patient, cases: TheCases, format: ReportFormat = "json", sheet: bool = False
) -> Response:
    """The report for a disease and variants. Nothing is stored."""
    return _report(cases, cases.report(patient.case(cases)), format, sheet)


@router.get("/cases/{id}")
def get_case(id: int, cases: TheCases) -> Record:
    """One case, with the `pubmed_query` that a search would send."""
    return cases.get(id).record()


@router.patch("/cases/{id}")
def edit_case(id: int, changes: CaseChanges, cases: TheCases) -> Record:
    """Rename a case, or replace its disease, all its variants, all its files, its history or its comment."""
    files = None if changes.files is None else unpacked(changes.files)
    if changes.variants is not None or files is not None:
        _matchable(cases.get(id).changed(changes.disease, changes.variants, files))
    return cases.edit(id, files=files, **changes.model_dump(exclude={"files"})).record()


@router.delete("/cases/{id}", status_code=204)
def delete_case(id: int, cases: TheCases, jobs: TheJobs, response: Response) -> None:
    """Delete a case with its versions and notes. `X-Warning` names any file that still has it."""
    jobs.abandon(cases.get(id).collection)
    if warnings := cases.delete(id):
        response.headers["X-Warning"] = quote(" ".join(warnings), safe=" /:,")


@router.get("/cases/{id}/report", response_model=Record)
def report_case(
    id: int,
    cases: TheCases,
    format: ReportFormat = "json",
    own_notes: bool = False,
    sheet: bool = False,
    signed: int | None = None,
) -> Response:
    """The report, as `evitier case report` writes it with the options of these names."""
    if signed is None:
        return _report(cases, cases.report(id, own_notes=own_notes), format, sheet)
    response = download_report(id, cases, format, signed=signed)
    return Response(response.body, media_type="application/json") if format == "json" else response


@router.post("/cases/{id}/drop")
def drop_from_report(id: int, dropping: Dropping, cases: TheCases) -> Record:
    """Leave rows or papers out of the report, which says so. Gives the keys of all that are `dropped`."""
    for key in cases.keys(id, dropping.subjects):
        cases.drop(id, key, not dropping.undo)
    return {"dropped": sorted(cases.get(id).dropped)}


@router.post("/cases/{id}/comment")
def comment_on_row(id: int, remark: RowRemark, cases: TheCases) -> Record:
    """Replace the comment on a row. Gives its `key`, and the `text` that is stored."""
    (key,) = cases.keys(id, [remark.row], papers=False)
    case = cases.comment(id, key, remark.text, was=remark.was)
    return {"key": key, "text": case.row_comments.get(key, "")}


@router.put("/cases/{id}/notes/{library_id}")
def note_paper(id: int, library_id: int, remark: Remark, cases: TheCases) -> Record:
    """Replace the case's note on a paper. Gives the `text` that is stored."""
    collection, paper = cases.get(id).collection, cases.library.get(library_id)
    return {"text": cases.library.notes.write(collection, paper.id, remark.text, was=remark.was)}


@router.post("/cases/{id}/search", status_code=202)
def search_pubmed_for_case(
    id: int, cases: TheCases, jobs: TheJobs, search: PubmedSearch | None = None
) -> JobState:
    """Start a job that sends the case's `pubmed_query` to PubMed, and adds the papers to its collection."""
    return job_state(
        start_search(jobs, cases.library, cases.get(id), search.limit if search else USUAL_LIMIT)
    )


@router.post("/cases/{id}/abstracts", status_code=202)
def fetch_cited_abstracts(id: int, cases: TheCases, jobs: TheJobs) -> JobState:
    """Start a job that asks PubMed for the abstracts that the first page cites and the library lacks."""
    return job_state(start_cited(jobs, cases, id))


def _matchable(case: Case) -> Case:
    if not case.can_be_reported:
        none = "The case has no variant to match. Give one, such as 'BRAF V600E'."
        raise UsageError(" ".join([*map(question, case.questions), none]))
    return case


def _report(cases: Cases, report: CaseReport, format: ReportFormat, sheet: bool) -> Response:
    if format == "json":
        return JSONResponse(report.record())
    return report_file(cases, report, format, sheet=sheet)
