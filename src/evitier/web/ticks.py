"""The routes that list, collect and delete ticked papers. Ticks belong to one case or collection."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query
from fastapi.responses import RedirectResponse, Response

from evitier.cases import Cases
from evitier.errors import UsageError
from evitier.library import Entry, Library
from evitier.library.readers.collecting import Holder
from evitier.library.search.query import collection_name
from evitier.web.parameters import Text, TheCases, TheLibrary
from evitier.web.responses import page, precision_for

router = APIRouter(include_in_schema=False)
Ids = Annotated[list[str], Form(default_factory=list)]
IdsInAddress = Annotated[list[str], Query(default_factory=list)]


@router.get("/ticked")
def list_ticked(cases: TheCases, id: IdsInAddress, collection: str = "") -> Response:
    entries = _entries(cases.library, id, collection)
    precision = precision_for(cases.library, entries)
    lacking = len(cases.library.gaps.abstracts(entry.id for entry in entries))
    return page(
        "ticked.html",
        entries=entries,
        lacking_abstracts=lacking,
        precision=precision,
        **place(cases, collection),
    )


@router.post("/collect")
def collect(
    cases: TheCases, id: Ids, into: Text = "", case: Annotated[int | None, Form()] = None
) -> Response:
    name = collection_name(into) if case is None else cases.get(case).collection
    cases.library.collect(name, ticked_ids(cases.library, id))
    return _listing(cases.library, name)


@router.get("/remove")
def ask_before_deleting(cases: TheCases, id: IdsInAddress, collection: str = "") -> Response:
    ids = ticked_ids(cases.library, id)
    others = _other_holders(cases.library, ids, collection)
    held = [(entry, others[entry.id]) for entry in cases.library.entries(others)]
    return page("ticked_delete.html", ids=ids, held=held, **place(cases, collection))


@router.post("/remove")
def remove(
    library: TheLibrary,
    id: Ids,
    out_of: Text = "",
    collection: Text = "",
    spare: Annotated[bool | None, Form()] = None,
) -> Response:
    """Within a `collection`, the papers that others hold are spared unless the user says otherwise."""
    ids = ticked_ids(library, id)
    if not out_of:
        is_sparing = bool(collection) if spare is None else spare
        spared = _other_holders(library, ids, collection) if is_sparing else {}
        library.remove(each for each in ids if each not in spared)
    if name := out_of or collection:
        library.remove(ids, collection=name)
    return _listing(library, name)


def place(cases: Cases, collection: str | None) -> dict[str, object]:
    """What a page knows of where its reader works. Within a case or collection, it knows no other case."""
    name, every = " ".join((collection or "").split()), cases.listing()
    case, of_cases = cases.holding(name), {each["collection"] for each in every}
    others = [each for each in cases.library.tags(["collection"])["collection"] if each not in of_cases]
    return {
        "collection": name,
        "case": case,
        "cases": [] if name else every,
        "collections": [] if case else others,
    }


def ticked_ids(library: Library, values: list[str]) -> list[int]:
    """Ids, one a field or joined by commas, strongest evidence first."""
    if not (entries := _entries(library, values)):
        raise UsageError("No paper is ticked. Tick the box beside each paper that you want.")
    return [entry.id for entry in entries]


def _entries(library: Library, values: list[str], collection: str = "") -> list[Entry]:
    ids = {int(part) for value in values for part in value.split(",") if part.isdecimal() and len(part) < 19}
    return sorted(library.entries(sorted(ids), collection=collection), key=lambda entry: entry.rank)


def _other_holders(library: Library, ids: list[int], collection: str) -> dict[int, list[Holder]]:
    own = " ".join(collection.casefold().split())
    others = {
        id: [each for each in holders if each.name.casefold() != own]
        for id, holders in library.holders(ids).items()
    }
    return {id: holders for id, holders in others.items() if holders}


def _listing(library: Library, collection: str) -> Response:
    """A collection's papers; or, if it has none left, its case or the whole library."""
    if collection.casefold() in map(str.casefold, library.tags(["collection"])["collection"]):
        return RedirectResponse(f"/?{urlencode({'collection': collection})}", 303)
    case = Cases(library).holding(collection)
    return RedirectResponse(f"/cases/{case.id}" if case else "/", 303)
