"""Pages and errors as responses."""

from contextvars import ContextVar
from io import BytesIO
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from evitier.library import Entry, Library
from evitier.library.readers.notes import tidy_note
from evitier.reports.card import measured_precision
from evitier.reports.pages import environment

UNFORESEEN = "Something unforeseen went wrong. Try again; the window that runs evitier has the details."
signed_in = ContextVar("signed_in", default=False)
"""Whether the visitor who is being answered showed a token, and so can sign out."""


def page(template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    text = environment("evitier.web").get_template(template).render(context, signed_in=signed_in.get())
    return HTMLResponse(text, status)


def precision_for(library: Library, entries: list[Entry]) -> dict[str, str]:
    """How often each level is right, if the running model labelled these papers."""
    return measured_precision(library.labelling.levels_model_of(entries))


def download(file: BytesIO, name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(file.getvalue(), headers=headers, media_type="application/octet-stream")


def stored_note(stored: str, typed: str) -> Response:
    """Tells `notes.js` what a note now is: more than was typed, if someone else saved it too."""
    return page("stored.html", stored=stored, is_conflict=stored != tidy_note(typed))


def error_response(request: Request, status: int, message: str) -> Response:
    """JSON for a program, and a page that says what to do next for a person."""
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": message}, status)
    return page("error.html", status, status=status, message=message[:1].upper() + message[1:])
