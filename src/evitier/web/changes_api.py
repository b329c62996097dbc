"""The JSON API: reviews, notes, collections and deleting papers."""

from typing import Annotated, Any, Self

import fastapi
from fastapi import APIRouter
from pydantic import BaseModel, Field, model_validator

from evitier.library.readers.collecting import Collection, DeletedPapers, Holder
from evitier.web.api import LibraryResult
from evitier.web.parameters import Strict, TheJobs, TheLibrary

router = APIRouter(prefix="/api/v1")


class ByReader(Strict):
    reader: str = Field("", description="Who decides. Another reader's decision stays among `disagreements`.")


class ReviewRequest(ByReader):
    """Give one of `levels`, `confirm` and `undo`."""

    levels: list[str] | None = Field(None, description="The right levels; none puts the paper out of scope.")
    confirm: bool = Field(False, description="CIViC's levels are right, or else what the model said.")
    undo: bool = Field(False, description="Go one step back.")
    was: str | None = Field(
        None, description="The review that you saw: `BD`, `none` or `unreviewed`. Any other is a conflict."
    )

    @model_validator(mode="after")
    def _asks_for_one(self) -> Self:
        if (self.levels is not None) + self.confirm + self.undo != 1:
            raise ValueError("give one of levels, confirm and undo")
        return self


class StudyRequest(ByReader):
    """Facts that are left out stay, and null empties one."""

    design: str | None = None
    phase: str | int | None = None
    analysis: str | None = Field(None, description="`secondary` or `pooled`.")
    participants: int | None = None
    population: str | None = None
    intervention: str | None = None
    comparator: str | None = None
    result: str | None = Field(None, description="`positive` or `negative`.")
    main_effect: str | None = Field(None, description="Such as `PFS HR 0.46 (95% CI 0.37 to 0.57)`.")
    was: dict[str, str] = Field({}, description="The facts that you saw, in the words of a table's cells.")


class NoteRequest(Strict):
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
        return library.confirm(library_id, was=asked.was, reader=asked.reader).record()
    if asked.undo:
        return library.step_back(library_id, was=asked.was, reader=asked.reader).record()
    return library.review(library_id, asked.levels, was=asked.was, reader=asked.reader).record()


@router.patch("/papers/{library_id}/study", response_model=LibraryResult, response_model_exclude_unset=True)
def correct_study(library_id: int, asked: StudyRequest, library: TheLibrary) -> Any:
    """Correct a study's facts and main effect. The status is 409 if someone else changed one first."""
    return library.correct_study(library_id, **asked.model_dump(exclude_unset=True)).record()


@router.delete("/papers/{library_id}/study", response_model=LibraryResult, response_model_exclude_unset=True)
def undo_study(
    library_id: int,
    library: TheLibrary,
    fact: Annotated[list[str], fastapi.Query(default_factory=list)],
    reader: str = "",
) -> Any:
    """Go back to what was read from the abstract, for each `fact` or else for all."""
    return library.undo_study(library_id, *fact, reader=reader).record()


@router.delete(
    "/papers/{library_id}/opinions/{opinion}", response_model=LibraryResult, response_model_exclude_unset=True
)
def dismiss_opinion(library_id: int, opinion: int, library: TheLibrary) -> Any:
    """End a disagreement by deleting an opinion that is not in use."""
    return library.dismiss_opinion(library_id, opinion).record()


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
