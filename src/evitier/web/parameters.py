"""What routes take: the library, the running jobs, and a query from an address."""

from typing import Annotated, Any
from urllib.parse import unquote, urlencode

from fastapi import Depends, Form, Header, Request
from pydantic import BaseModel, ConfigDict, Field, model_validator

from evitier.cases import Cases
from evitier.domain.opinions import Reviewer
from evitier.domain.study_names import DESIGNS
from evitier.library import Library, Query
from evitier.library.search.query import CHOICES, FINDING_STATES, NAME_KINDS
from evitier.web.jobs import Jobs

READER_COOKIE = "evitier_reader"


def _library(request: Request) -> Any:
    return request.app.state.library


def _cases(request: Request) -> Cases:
    return Cases(request.app.state.library)


def _jobs(request: Request) -> Any:
    return request.app.state.jobs


def _reader(request: Request, seen: str = "") -> Reviewer:
    """`review.js` keeps the name, and `seen` tells what abstract the page showed."""
    return Reviewer(unquote(request.cookies.get(READER_COOKIE, "")), seen)


async def form_texts(request: Request) -> dict[str, str]:
    """FastAPI's own fields do not tell an empty text from none."""
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


TheReader = Annotated[Reviewer, Depends(_reader)]
Text = Annotated[str, Form()]
Fragment = Annotated[bool, Header()]
"""The header by which the page's script asks for part of a page, in place of a redirect."""
TheLibrary = Annotated[Library, Depends(_library)]
TheCases = Annotated[Cases, Depends(_cases)]
TheJobs = Annotated[Jobs, Depends(_jobs)]


class Strict(BaseModel):
    # A misspelt key would otherwise be ignored, and the request would do something else than was meant.
    model_config = ConfigDict(extra="forbid")


def _one_of(name: str) -> str:
    return f"One of: {', '.join(CHOICES[name])}."


class Filters(BaseModel):
    q: str = Field(
        "",
        max_length=2000,
        description='Words and names to find; also "literal words", OR, NOT, (brackets) and inhib*.',
    )
    level: list[str] = Field([], description="Any of these levels, as A,B or repeated.")
    scope: str | None = Field(None, description=_one_of("scope"))
    year_from: int | None = None
    year_to: int | None = None
    publication_type: str | None = None
    review: str | None = Field(None, description=_one_of("review"))
    evidence_type: str | None = Field(None, description=_one_of("evidence_type"))
    collection: str | None = None
    civic: str | None = Field(None, description="`in` CIViC, `new` to it, or `unchecked`: no PMID.")
    by: str | None = Field(
        None, description="`finding` applies names, level, evidence_type, civic and review to findings."
    )
    effect: list[str] = Field([], description="Any of a finding's, such as benefit, no benefit or unclear.")
    state: list[str] = Field([], description=f"Any of a finding's: {', '.join(FINDING_STATES)}.")
    gene: list[str] = Field([], description="By any synonym. Repeat it to ask for all.")
    variant: list[str] = Field([], description="In any spelling. Repeat it to ask for all.")
    disease: list[str] = Field([], description="With its subtypes. Repeat it to ask for all.")
    therapy: list[str] = Field([], description="Also a brand or code name. Repeat it to ask for all.")
    design: list[str] = Field([], description=f"Any of: {', '.join(DESIGNS)}.")
    phase: list[str] = Field([], description="Any of these phases, as 2,3 or repeated.")
    min_participants: int | None = Field(None, description="The smallest size of study.")
    result: str | None = Field(None, description="Whether a randomised trial was `positive` or `negative`.")
    order: str = Field("strength", description=_one_of("order"))

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty fields too."""
        filled = {name: value for name, value in values.items() if value != ""}
        lists = (name for name in (*NAME_KINDS, "design", "phase", "effect", "state") if name in filled)
        return filled | {name: list(filter(str.strip, filled[name])) for name in lists}

    def chosen(self) -> dict[str, Any]:
        """The words and filters that were given."""
        return self.model_dump(include=set(Filters.model_fields), exclude_defaults=True)

    def address(self, *without: str, **changed: str) -> str:
        """The query string of this search, or of one with some filters left out or changed."""
        kept = {name: value for name, value in self.chosen().items() if name not in without}
        return urlencode(kept | changed, doseq=True)

    def query(self) -> Query:
        chosen = self.chosen()
        return Query(chosen.pop("q", ""), chosen.pop("level", ()), **chosen)
