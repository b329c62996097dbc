"""The routes by which a reader accepts, edits, rejects and adds findings on the page."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Header
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, field_validator

from evitier.cases import Cases
from evitier.domain.entities import prominent_names
from evitier.errors import UsageError
from evitier.evidence.finding_fields import fields_of
from evitier.library import Entry
from evitier.library.readers.curating import NoSuchFindingError, named_finding
from evitier.library.readers.reviewing import ConflictError
from evitier.web.parameters import Text, TheLibrary
from evitier.web.responses import page

router = APIRouter(prefix="/papers/{id}/findings", include_in_schema=False)

NEW = "new"
"""In place of a key, for a finding that is to be added."""


class FindingForm(BaseModel):
    profile: str = ""
    disease: str = ""
    therapies: str = ""
    interaction: str = ""
    type: str = ""
    direction: str = ""
    significance: str = ""
    level: str = ""
    sentence: int | None = None

    @field_validator("sentence", mode="before")
    @classmethod
    def _blank_is_none(cls, value: Any) -> Any:
        return None if value == "" else value


@dataclass
class Visit:
    """A paper, and the abstract that the reader's page showed."""

    id: int
    library: TheLibrary
    seen: str = ""
    collection: str = ""
    passage: int | None = None
    """The one that a new finding is to rest on."""
    x_fragment: Annotated[bool, Header()] = False

    def entry(self) -> Entry:
        if self.seen not in ("", (entry := self.library.get(self.id)).abstract_digest):
            raise ConflictError("The abstract has changed since this page was opened. Reload it.")
        return entry

    def findings(self) -> Response:
        if self.x_fragment:
            return page("findings_part.html", entry=self.library.get(self.id), collection=self.collection)
        if self.passage is not None and (case := Cases(self.library).holding(self.collection)):
            return RedirectResponse(f"/cases/{case.id}", 303)
        return RedirectResponse(self.paper_address, 303)

    @property
    def paper_address(self) -> str:
        within = f"?{urlencode({'collection': self.collection})}" if self.collection else ""
        return f"/papers/{self.id}{within}#findings"

    def form(self, entry: Entry, key: str, form: FindingForm, problem: str = "") -> Response:
        context = {"entry": entry, "key": key, "is_new": key == NEW, "form": form, "problem": problem}
        quoted = None if self.passage is None else self.library.passage(self.id, self.passage)
        return page("finding_form.html", 400 if problem else 200, visit=self, quoted=quoted, **context)


Visited = Annotated[Visit, Depends()]


@router.get("")
def show_findings(visit: Visited) -> Response:
    return visit.findings()


@router.get("/{key}")
def show_form(visit: Visited, key: str, profile: str = "") -> Response:
    entry = visit.entry()
    if key == NEW:
        level = entry.levels[0] if len(entry.levels) == 1 else ""
        form = FindingForm(type="predictive", level=level)
        if visit.passage is not None:
            # Which way it points is left for the reader to say.
            quoted = visit.library.passage(entry.id, visit.passage)
            form.profile, form.therapies = profile or quoted.variant, "; ".join(quoted.therapies)
            form.disease = next(iter(prominent_names(entry.assessment.entities or (), "disease")), "")
        return visit.form(entry, key, form)
    fields: dict[str, Any] = {**fields_of(named_finding(entry, key).finding)}
    fields["therapies"] = "; ".join(fields["therapies"])
    return visit.form(entry, key, FindingForm(**fields))


@router.post("/{key}")
def save_form(visit: Visited, key: str, form: Annotated[FindingForm, Form()]) -> Response:
    entry = visit.entry()
    try:
        if key == NEW:
            visit.library.add_finding(entry.id, passage=visit.passage, **form.model_dump())
        else:
            visit.library.edit_finding(entry.id, key, **form.model_dump())
    except NoSuchFindingError:
        raise
    except UsageError as error:
        return visit.form(entry, key, form, str(error))
    return visit.findings()


@router.post("/{key}/{action}")
def decide(
    visit: Visited, key: str, action: Literal["accept", "reject", "undo"], state: Text = "", claim: Text = ""
) -> Response:
    """`state` is what the page showed. `claim` is a direction and a significance, divided by a colon."""
    entry, library = visit.entry(), visit.library
    if action == "undo":
        library.undo_finding(entry.id, key, state or None)
    elif state not in ("", (now := named_finding(entry, key)).state):
        # A second click finds its own work done.
        if not (now.confirmed if action == "accept" else now.state == "rejected"):
            raise ConflictError("Somebody has changed this finding meanwhile. Look at it again.")
    elif action == "accept":
        library.accept_finding(entry.id, key, *claim.split(":", 1))
    else:
        library.reject_finding(entry.id, key)
    return visit.findings()
