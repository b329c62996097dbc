"""The board's sheet on the page: choosing its rows, deciding on them, and signing it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import RedirectResponse, Response

from evitier.evidence.decisions import BOARD_GRADES, BoardDecision, BoardVerdict
from evitier.reports.case import outline
from evitier.reports.case.html import case_context
from evitier.reports.case.sheet import sheet_of
from evitier.web.parameters import Fragment, Text, TheCases
from evitier.web.responses import page, stored_note

router = APIRouter(prefix="/cases/{id}/sheet", include_in_schema=False)


@router.get("")
def show_sheet(id: int, cases: TheCases) -> Response:
    report = cases.report(id)
    chosen = {each.key for each in report.selection.choices}
    others = {
        section.name: rows
        for section in (*outline.first_page(report), *outline.folded(report))
        if (rows := [row for row in section.rows if row.regimen and row.key not in chosen])
    }
    return page(
        "cases_sheet.html",
        **case_context(report),
        case=cases.get(id),
        sheet=sheet_of(report),
        others=others,
        versions=cases.versions(id),
        grades=BOARD_GRADES,
    )


@router.post("/pick")
def pick(
    id: int,
    cases: TheCases,
    include: Text = "",
    remove: Text = "",
    up: Text = "",
    down: Text = "",
    forget: Text = "",
    propose: Text = "",
    x_fragment: Fragment = False,
) -> Response:
    """Each button is one step from the sheet as it then is, so two people's steps both count."""
    if include or remove:
        cases.include(id, [include or remove], bool(include))
    elif up or down:
        cases.move(id, up or down, -1 if up else 1)
    elif forget:
        cases.forget(id, forget)
    elif propose:
        cases.pick(id, None)
    return _done(id, x_fragment)


@router.post("/decide")
def decide(
    id: int,
    cases: TheCases,
    key: Text,
    verdict: Text = "",
    reason: Text = "",
    grade: Text = "",
    was_verdict: Annotated[BoardVerdict | Literal[""], Form()] = "",
    was_reason: Text = "",
    was_grade: Text = "",
    x_fragment: Fragment = False,
) -> Response:
    was = BoardDecision(was_verdict or None, was_reason, was_grade)
    cases.decide(id, key, verdict=verdict, reason=reason, grade=grade, was=was)
    return _done(id, x_fragment)


@router.post("/add")
def add_therapy(
    id: int,
    cases: TheCases,
    therapy: Text = "",
    reason: Text = "",
    grade: Text = "",
    x_fragment: Fragment = False,
) -> Response:
    cases.add_therapy(id, therapy, reason, grade)
    return _done(id, x_fragment)


@router.post("/recommendation")
def recommend(
    id: int, cases: TheCases, note: Text = "", was: Text = "", x_fragment: Fragment = False
) -> Response:
    stored = cases.recommend(id, note, was=was).recommendation
    return stored_note(stored, note) if x_fragment else _done(id, x_fragment)


@router.post("/sign")
def sign(id: int, cases: TheCases, by: Text = "", seen: Text = "", x_fragment: Fragment = False) -> Response:
    cases.sign(id, by, seen=seen)
    return _done(id, x_fragment)


def _done(id: int, is_fragment: bool) -> Response:
    return Response() if is_fragment else RedirectResponse(f"/cases/{id}/sheet", 303)
