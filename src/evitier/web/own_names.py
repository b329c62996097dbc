"""The routes for the user's own names, which a library remembers."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Query, UploadFile
from fastapi.responses import RedirectResponse, Response

from evitier.errors import InputError
from evitier.lexicon import Concept, load
from evitier.lexicon.own_names import read_names
from evitier.library import Library
from evitier.web.parameters import TheLibrary
from evitier.web.responses import page

router = APIRouter()
_API = "/api/v1/own-names"


@dataclass(frozen=True)
class OwnName:
    name: str
    concept: Concept


@router.get(_API)
def list_own_names(library: TheLibrary) -> list[OwnName]:
    """The names that the library remembers from `--names`, each with what it stands for."""
    return [OwnName(*each) for each in library.own_names.all()]


@router.delete(_API)
def forget_own_names(name: Annotated[list[str], Query(min_length=1)], library: TheLibrary) -> list[OwnName]:
    """Forget these names, and list those that are left."""
    library.own_names.forget(*name)
    return list_own_names(library)


@router.get("/own-names", include_in_schema=False)
def own_names_page(library: TheLibrary) -> Response:
    return _listed(library)


@router.post("/own-names", include_in_schema=False)
def add_own_names(library: TheLibrary, table: UploadFile) -> Response:
    try:
        library.own_names.remember(read_names(table.file, load(), table.filename or "The table"))
    except InputError as error:
        return _listed(library, str(error))
    return RedirectResponse("/own-names", 303)


@router.post("/own-names/forget", include_in_schema=False)
def forget_on_page(library: TheLibrary, name: Annotated[str, Form(min_length=1)]) -> Response:
    library.own_names.forget(name)
    return RedirectResponse("/own-names", 303)


def _listed(library: Library, problem: str = "") -> Response:
    concepts: dict[Concept, list[str]] = {}
    for name, concept in library.own_names.all():
        concepts.setdefault(concept, []).append(name)
    context = {"concepts": concepts, "problem": problem, "outdated": bool(library.outdated())}
    return page("own_names.html", 400 if problem else 200, **context)
