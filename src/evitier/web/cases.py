"""The routes that list, make, edit and delete cases. What is typed for a patient travels only in bodies."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel

from evitier.cases import Case
from evitier.cases.answers import answered
from evitier.errors import UsageError
from evitier.laboratory.text.reader import as_one_text
from evitier.lexicon.concepts import LONGEST_NAME
from evitier.lexicon.own_names import OwnNames
from evitier.library import ConflictError
from evitier.library.storage.database import is_read_only
from evitier.reports.case import board_words
from evitier.reports.case import words as case_words
from evitier.reports.case.input_words import file_line
from evitier.web.cases_input import packed, unpacked
from evitier.web.parameters import Text, TheCases, TheJobs, TheLibrary
from evitier.web.responses import page

router = APIRouter(prefix="/cases", include_in_schema=False)

_SUGGESTED_DISEASES = 8
_SECONDS_OF_CHECKING = 2
_WORDS = {"words": case_words, "file_line": file_line, "packed": packed, "board_words": board_words}
_CHANGED = (
    "Someone changed this case while you were editing it, so yours is not saved yet. "
    "Theirs is shown below; save again to replace it."
)


class CaseForm(BaseModel):
    name: str = ""
    disease: str = ""
    variants: str = ""
    priors: str = ""
    comment: str = ""
    seen: str = ""
    """The `revision` of the stored case that the form began with."""
    answer: str = ""
    """A question's text and the suggestion that was picked, on two lines."""
    ignore: str = ""
    """The text of a question whose piece is to be ignored."""
    files: list[str] = []
    """What was read from each file, `packed`."""
    _names: OwnNames = ()

    def case(self) -> Case:
        typed, files = (self.disease, [self.variants]), unpacked(self.files)
        case = Case(*typed, comment=self.comment, files=files, names=self._names, priors=[self.priors])
        return answered(case, *_reply(self.answer, self.ignore)) if self.answer or self.ignore else case

    def knowing(self, names: OwnNames) -> "CaseForm":
        self._names = names
        return self


def _filled(form: Annotated[CaseForm, Form()], cases: TheCases) -> CaseForm:
    return form.knowing(cases.library.own_names.all())


Filled = Annotated[CaseForm, Depends(_filled)]


@router.get("")
def list_cases(cases: TheCases, jobs: TheJobs, job: str = "") -> Response:
    if not (listed := cases.listing()) and not job:
        return RedirectResponse("/cases/new", 303)
    return page(
        "cases.html",
        cases=listed,
        words=case_words,
        board_words=board_words,
        can_check=not is_read_only(cases.library.path),
        missing=[source for source in cases.library.knowledge.sources() if source.missing],
        finished=jobs.by_id.get(job),
    )


@router.post("/check")
def check_cases(cases: TheCases) -> Response:
    """A part of the work at a time, so that the list fills in while it is read."""
    cases.check(_SECONDS_OF_CHECKING)
    return RedirectResponse("/cases", 303)


@router.get("/new")
def new_case() -> Response:
    return _form_page(CaseForm())


@router.post("/new")
def add_case(form: Filled, cases: TheCases) -> Response:
    try:
        if form.answer or form.ignore:
            return _answered_page(form)
        typed = _with_variants(form)
        return _saved(
            cases.add(
                form.name,
                typed.disease,
                typed.variants,
                typed.comment,
                files=typed.files,
                priors=typed.priors,
            )
        )
    except UsageError as error:
        return _form_page(form, status=400, problem=str(error))


@router.post("/understand")
def understand(form: Filled) -> Response:
    """How a form would be understood, as it is being typed. Nothing is stored."""
    return page("cases_understood.html", draft=form.case(), **_WORDS)


@router.post("/diseases")
def suggest_diseases(library: TheLibrary, typed: Text = "") -> list[str]:
    """From the whole lexicon, since a new library has no papers yet."""
    known = library.labelling.lexicon
    return [each.name for each in known.suggest(typed[:LONGEST_NAME], "disease", _SUGGESTED_DISEASES)]


@router.get("/{id}/edit")
def edit_page(id: int, cases: TheCases) -> Response:
    case = cases.get(id)
    form = CaseForm(
        name=case.name or "",
        comment=case.comment,
        seen=case.revision,
        priors="\n".join(case.priors),
        **_typed_fields(case),
    )
    return _form_page(form.knowing(case.names), stored=case)


@router.post("/{id}/edit")
def edit_case(id: int, form: Filled, cases: TheCases) -> Response:
    try:
        stored = cases.get(id)
    except UsageError:
        return _form_page(form, status=404, problem="This case was deleted. Saving makes it a new one.")
    try:
        if form.answer or form.ignore:
            return _answered_page(form, stored=stored)
        typed = _with_variants(form)
        return _saved(
            cases.edit(
                id,
                name=form.name,
                disease=typed.disease,
                variants=typed.variants,
                comment=typed.comment,
                files=typed.files,
                priors=typed.priors,
                was=form.seen,
            )
        )
    except ConflictError:
        form.seen = (stored := cases.get(id)).revision
        return _form_page(form, status=409, stored=stored, problem=_CHANGED, is_conflict=True)
    except UsageError as error:
        return _form_page(form, status=400, stored=stored, problem=str(error))


@router.post("/{id}/answer")
def answer_question(id: int, cases: TheCases, answer: Text = "", ignore: Text = "") -> Response:
    return _saved(cases.answer(id, *_reply(answer, ignore)))


@router.get("/{id}/delete")
def delete_page(id: int, cases: TheCases) -> Response:
    case = cases.get(id)
    notes, versions = len(cases.library.notes.of(case.collection)), len(cases.versions(id))
    return page("cases_delete.html", case=case, notes=notes, versions=versions)


@router.post("/{id}/delete")
def delete_case(id: int, cases: TheCases, jobs: TheJobs) -> Response:
    jobs.abandon(cases.get(id).collection)
    if warnings := cases.delete(id):
        return page("cases_deleted.html", warnings=warnings)
    return RedirectResponse("/cases", 303)


def _reply(answer: str, ignore: str) -> tuple[str, str | None]:
    question, _, text = answer.replace("\r\n", "\n").partition("\n")
    return (ignore, None) if ignore else (question, text)


def _with_variants(form: CaseForm) -> Case:
    if not (case := form.case()).variants and not case.files:
        raise UsageError(
            "The case has no variant. Type one, such as BRAF V600E, paste a list, or drop a file."
        )
    return case


def _saved(case: Case) -> Response:
    """Without a variant to match there is no report yet, only questions."""
    return RedirectResponse(f"/cases/{case.id}{'' if case.can_be_reported else '/edit'}", 303)


def _answered_page(form: CaseForm, **context: Any) -> Response:
    return _form_page(
        form.model_copy(update=_typed_fields(form.case()) | {"answer": "", "ignore": ""}), **context
    )


def _form_page(form: CaseForm, status: int = 200, **context: Any) -> Response:
    """The form with all that was typed in it, even if that is too much for a case."""
    try:
        draft = form.model_copy(update={"answer": "", "ignore": ""}).case()
    except UsageError:
        draft = Case("", [])
    defaults = {"stored": None, "problem": "", "is_conflict": False}
    return page("cases_form.html", status, form=form, draft=draft, **_WORDS | defaults | context)


def _typed_fields(case: Case) -> dict[str, Any]:
    return {
        "disease": case.disease,
        "variants": as_one_text(case.variants),
        "files": list(map(packed, case.files)),
    }
