"""The JSON API: labelling and search."""

from collections.abc import Mapping
from typing import Annotated, Any

import fastapi
from fastapi import APIRouter
from msgspec import Meta
from pydantic import BaseModel, ConfigDict, Field, create_model

from evitier.annotators.base import Explain
from evitier.domain import schema
from evitier.domain.entities import EntityKind
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS
from evitier.formats import jsonl
from evitier.formats.fields import finish
from evitier.library.search.names import Suggestion
from evitier.library.search.understanding import Understood
from evitier.library.storage.records import LIBRARY_KEYS
from evitier.web.parameters import Filters, TheLibrary

router = APIRouter(prefix="/api/v1")

_MOST_PAPERS = 1000
_LONGEST_TEXT = 1_000_000


class PaperToLabel(BaseModel):
    abstract: str = Field(max_length=_LONGEST_TEXT)
    title: str = Field("", max_length=_LONGEST_TEXT)
    id: str = Field(
        "", max_length=1000, description="Comes back with the result. Default: the position, from 1."
    )


class LabelRequest(BaseModel):
    papers: list[PaperToLabel] = Field(max_length=_MOST_PAPERS)
    explain: bool = Field(False, description="Give the words for and against each level that is given.")


def _description(hint: Any) -> str | None:
    notes = getattr(hint, "__metadata__", ())
    return next((note.description for note in notes if isinstance(note, Meta)), None)


def _model(name: str, about: str, own: Mapping[str, Any]) -> Any:
    """A result's keys, and `own`, which are always there."""
    required = {*schema.REQUIRED, *own}
    fields: dict[str, Any] = {
        key: (hint, Field(... if key in required else None, description=_description(hint)))
        for key, hint in {**schema.PAPER, **schema.RESULT, **own}.items()
    }
    return create_model(name, __doc__=about, __config__=ConfigDict(extra="allow"), **fields)


Result = _model("Result", "A line of `evitier label`'s JSON Lines. Only the status `ok` has levels.", {})
LibraryResult = _model(
    "LibraryResult", "A paper of the library.", {name: hint for name, (_, hint) in LIBRARY_KEYS.items()}
)


class LabelResponse(BaseModel):
    results: list[Result]  # type: ignore[valid-type]


class SearchRequest(Filters):
    # A misspelt filter would otherwise return papers that it was meant to leave out.
    model_config = ConfigDict(extra="forbid")

    limit: int = Field(25, ge=0, le=_MOST_PAPERS)
    offset: int = Field(0, ge=0)
    own_notes: bool = Field(False, description="With `collection`, add the papers' own notes.")


class SearchResponse(BaseModel):
    total: int
    by_level: dict[str, int] = Field(description="Matches of each level, whatever `level` asks for.")
    out_of_scope_by_level: dict[str, int] = Field(description="How many of `by_level` are out of scope.")
    civic_date: str | None = Field(description="The day of the library's snapshot of CIViC.")
    understood: list[Understood] = Field(description="The names in `q` and the filters, as they were taken.")
    unknown_names: list[str] = Field(description="A message for each filter's value that is not known.")
    unknown_facts: dict[str, int] = Field(description="Papers left out for an unknown year, size or result.")
    results: list[LibraryResult]  # type: ignore[valid-type]


@router.post("/label", response_model=LabelResponse, response_model_exclude_unset=True)
def label(request: LabelRequest, library: TheLibrary) -> Any:
    """Label abstracts, in order. Nothing is stored."""
    papers = (
        finish(Paper(paper.abstract, paper.title, paper.id or str(number)))
        for number, paper in enumerate(request.papers, 1)
    )
    assessments = library.labelling.label(papers, Explain() if request.explain else None)
    return {"results": [jsonl.record(assessment) for assessment in assessments]}


@router.get("/search", response_model=SearchResponse, response_model_exclude_unset=True)
def search(request: Annotated[SearchRequest, fastapi.Query()], library: TheLibrary) -> Any:
    """Find papers in the library, strongest evidence first."""
    query = request.query()
    results = library.search(query, limit=request.limit, offset=request.offset, own_notes=request.own_notes)
    return {
        "total": results.total,
        "by_level": {level: results.by_level[level] for level in LEVELS.labels},
        "out_of_scope_by_level": {level: results.out_of_scope_by_level[level] for level in LEVELS.labels},
        "civic_date": library.civic_date,
        "understood": library.understood(query),
        "unknown_names": library.unknown_names(query),
        "unknown_facts": library.count_unknown(query),
        "results": [entry.record() for entry in results.entries],
    }


@router.get("/names")
def suggest_names(
    kind: EntityKind,
    library: TheLibrary,
    typed: Annotated[str, fastapi.Query(max_length=200, description="The beginning of any synonym.")] = "",
    limit: Annotated[int, fastapi.Query(ge=1, le=20)] = 10,
) -> list[Suggestion]:
    """Values for a filter that find papers in the library, each with how many."""
    return library.suggest(kind, typed, limit)


@router.get("/papers/{library_id}", response_model=LibraryResult, response_model_exclude_unset=True)
def paper(library_id: int, library: TheLibrary) -> Any:
    """One paper, with the reasons for every level if the server's model labelled it."""
    entry = library.get(library_id)
    library.explain(entry)
    return entry.record()
