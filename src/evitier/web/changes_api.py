"""The JSON API: reviews, notes, collections and deleting papers."""

from typing import Annotated, Any, Self

import fastapi
from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, model_validator

from evitier.library.readers.collecting import Collection, DeletedPapers, Holder
from evitier.web.api import LibraryResult
from evitier.web.parameters import TheJobs, TheLibrary

router = APIRouter(prefix="/api/v1", generate_unique_id_function=lambda route: route.name)


class ReviewRequest(BaseModel):
    """Give one of `levels`, `confirm` and `undo`."""

    model_config = ConfigDict(extra="forbid")

    levels: list[str] | None = Field(None, description="The right levels; none puts the paper out of scope.")
    confirm: bool = Field(False, description="The model is right. A paper out of scope stays out.")
    undo: bool = Field(False, description="Go one step back.")
    was: str | None = Field(
        None, description="The review that you saw: `BD`, `none` or `unreviewed`. Any other is a conflict."
    )

    @model_validator(mode="after")
    def _asks_for_one(self) -> Self:
        if (self.levels is not None) + self.confirm + self.undo != 1:
            raise ValueError("give one of levels, confirm and undo")
        return self


class NoteRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    note: str
    was: str | None = Field(
        None, description="The note that you started from. After a conflict, its page shows both texts."
    )


class NewName(BaseModel):
    name: str


@router.post("/papers/{library_id}/review", response_model=LibraryResult, response_model_exclude_unset=True)
def review(library_id: int, asked: ReviewRequest, library: TheLibrary) -> Any:
    """Confirm or correct a paper's levels. The status is 409 if someone else changed them first."""
    if asked.confirm:
        return library.confirm(library_id, was=asked.was).record()
    if asked.undo:
        return library.step_back(library_id, was=asked.was).record()
    return library.review(library_id, asked.levels, was=asked.was).record()


@router.put("/papers/{library_id}/note", response_model=LibraryResult, response_model_exclude_unset=True)
def note(library_id: int, asked: NoteRequest, library: TheLibrary) -> Any:
    """Replace a paper's own note. The status is 409 if someone else changed it first."""
    return library.note(library_id, asked.note, was=asked.was).record()


@router.delete("/papers/{library_id}")
def delete_paper(
    library_id: int,
    library: TheLibrary,
    everywhere: Annotated[bool, fastapi.Query(description="Even if collections or cases hold it.")] = False,
) -> list[Holder]:
    """Delete a paper with its reviews and notes, and list what held it."""
    ids = [library.get(library_id).id]
    if not everywhere:
        library.check_unheld(ids, "Add everywhere=true to delete anyway.")
    holders = library.holders(ids).get(library_id, [])
    library.remove(ids)
    return holders


@router.get("/collections")
def list_collections(library: TheLibrary) -> list[Collection]:
    """Every collection but those of cases."""
    return library.collections()


@router.patch("/collections/{name:path}")
def rename_collection(name: str, asked: NewName, library: TheLibrary, jobs: TheJobs) -> NewName:
    """Give a collection a name that no other has."""
    jobs.check_not_filling(name)
    return NewName(name=library.rename_collection(name, asked.name))


@router.delete("/collections/{name:path}")
def delete_collection(
    name: str,
    library: TheLibrary,
    jobs: TheJobs,
    papers: Annotated[bool, fastapi.Query(description="Also its papers that nothing else holds.")] = False,
) -> DeletedPapers:
    """Delete a collection and its own notes."""
    jobs.check_not_filling(name)
    return library.delete_collection(name, papers=papers)
