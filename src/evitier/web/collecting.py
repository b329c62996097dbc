"""The routes that list, rename and delete collections."""

from urllib.parse import urlencode

from fastapi import APIRouter, Form
from fastapi.responses import RedirectResponse, Response

from evitier.errors import UsageError
from evitier.library import Library
from evitier.web.parameters import Text, TheJobs, TheLibrary
from evitier.web.responses import page

router = APIRouter(prefix="/collections", include_in_schema=False)


@router.get("")
def list_collections(library: TheLibrary) -> Response:
    return _listed(library)


@router.post("/rename")
def rename(library: TheLibrary, jobs: TheJobs, collection: Text, name: Text = "") -> Response:
    try:
        jobs.check_not_filling(collection)
        name = library.rename_collection(collection, name)
    except UsageError as error:
        return _listed(library, 400, opened=collection, typed=name, problem=str(error))
    return RedirectResponse(f"/?{urlencode({'collection': name})}", 303)


@router.post("/delete")
def delete(library: TheLibrary, jobs: TheJobs, collection: Text, papers: bool = Form(False)) -> Response:
    jobs.check_not_filling(collection)
    deleted = library.delete_collection(collection, papers=papers)
    return _listed(library, done=" ".join([str(deleted), *deleted.warnings]))


def _listed(library: Library, status: int = 200, **texts: str) -> Response:
    context = dict.fromkeys(("opened", "typed", "problem", "done"), "") | texts
    return page("collections.html", status, collections=library.collections(), **context)
