"""Put the routes together, and listen."""

import contextlib
import logging
import socket
import sys
import webbrowser
from collections.abc import Sequence
from threading import Thread

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from evitier import __version__
from evitier.cases import NoSuchCaseError
from evitier.cases.signing import NoSuchVersionError
from evitier.errors import EvitierError, UsageError
from evitier.knowledge.registry import NoSuchSourceError
from evitier.library import Library
from evitier.library.adding.undoing import NoSuchAdditionError
from evitier.library.readers.collecting import NoSuchCollectionError
from evitier.library.readers.curating import NoSuchFindingError
from evitier.library.readers.deciding import ConflictError
from evitier.library.store import NoSuchPaperError
from evitier.web import (
    adding,
    additions,
    api,
    browsing,
    cases,
    cases_api,
    cases_input,
    cases_report,
    cases_sheet,
    cases_sheet_api,
    cases_sources,
    changes_api,
    collecting,
    correcting,
    curating,
    findings_api,
    full_texts,
    jobs_api,
    knowledge,
    knowledge_api,
    own_names,
    reviewing,
    signing_in,
    ticks,
)
from evitier.web.guard import Access, Guard
from evitier.web.jobs import Job, Jobs
from evitier.web.paging import Pager
from evitier.web.responses import UNFORESEEN, error_response

logger = logging.getLogger(__name__)

_STATUSES = {
    NoSuchCaseError: 404,
    NoSuchVersionError: 404,
    NoSuchPaperError: 404,
    NoSuchSourceError: 404,
    NoSuchFindingError: 404,
    NoSuchCollectionError: 404,
    NoSuchAdditionError: 404,
    ConflictError: 409,
}
_WORDING = {"extra_forbidden": "There is no such parameter; /openapi.json lists them"}


def create_app(library: Library, access: Access | None = None) -> FastAPI:
    app = FastAPI(
        title="evitier",
        version=__version__,
        description="Evidence levels for medical abstracts. If the server has a token, send it as "
        "`Authorization: Bearer TOKEN`. An error is an object whose `detail` says what to do.",
        generate_unique_id_function=lambda route: route.name,
        # FastAPI's own viewers load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        exception_handlers=dict.fromkeys(
            (EvitierError, HTTPException, RequestValidationError, 500), _explain
        ),
    )
    app.state.library, app.state.jobs, app.state.access = library, Jobs(), access or Access()
    app.state.pager = Pager()
    of_cases = cases, cases_input, cases_report, cases_sheet, cases_sources, cases_api, cases_sheet_api
    of_sources = knowledge, knowledge_api, jobs_api
    of_readers = reviewing, correcting, curating
    of_papers = browsing, *of_readers, collecting, adding, additions, full_texts, ticks, own_names
    for routes in (signing_in, *of_papers, api, changes_api, findings_api, *of_cases, *of_sources):
        app.include_router(routes.router)
    app.add_middleware(Guard, access=app.state.access)
    return app


def run(
    library: Library, access: Access, port: int, *, open_browser: bool = False, notices: Sequence[str] = ()
) -> None:
    """Serve until interrupted. The `notices` follow the address, and greet the browser that is opened."""
    library.labeler  # noqa: B018 - a model that cannot be loaded should stop the command, not a page
    family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
    try:
        listener = socket.create_server((access.host, port), family=family)
    except OSError as error:
        raise EvitierError(
            f"Cannot listen on {access.host}, port {port} ({error.strerror}). "
            "If evitier is not running there already, choose another with --port."
        ) from error
    name = socket.gethostname() if access.host in ("", "0.0.0.0", "::") else access.host
    address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
    logger.info("The library %s is at %s (Ctrl+C stops it).", library.path, address)
    app = create_app(library, access)
    for notice in notices:
        logger.info("%s", notice)
    if notices:
        address += f"?job={app.state.jobs.tell(Job('Opening the library', notes=list(notices))).id}"
    if open_browser and sys.stdout.isatty():
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    # No access log: addresses hold what people search for.
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
    with listener, contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        message = "Nothing is at this address." if error.detail == "Not Found" else error.detail
        return error_response(request, error.status_code, message)
    if isinstance(error, RequestValidationError):
        problems = (
            f"{'.'.join(map(str, each['loc'][1:] or each['loc']))}: "
            f"{_WORDING.get(each['type'], each['msg'])}."
            for each in error.errors()
        )
        return error_response(request, 422, " ".join(problems))
    if isinstance(error, UsageError):
        return error_response(request, _STATUSES.get(type(error), 400), str(error))
    if isinstance(error, EvitierError):
        return error_response(request, 503, str(error))
    return error_response(request, 500, UNFORESEEN)
