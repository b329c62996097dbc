"""The routes by which a reader accepts, edits, rejects and adds findings on the page."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Form
from fastapi.responses import RedirectResponse, Response
from pydantic import BaseModel, field_validator

from evitier.cases import Cases
from evitier.domain.entities import prominent_names
from evitier.errors import UsageError
from evitier.evidence.finding_fields import fields_of
from evitier.library import Entry
from evitier.library.readers.curating import NoSuchFindingError, named_finding
from evitier.library.readers.deciding import ConflictError
from evitier.web.browsing import paper_address, paper_page
from evitier.web.parameters import Fragment, Text, TheLibrary, TheReader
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
    was: str = ""
    """The finding's version when the form was opened."""

    @field_validator("sentence", mode="before")
    @classmethod
    def _blank_is_none(cls, value: Any) -> Any:
        return None if value == "" else value


@dataclass
class Visit:
    """A paper, and the abstract that the reader's page showed."""

    id: int
    library: TheLibrary
    reader: TheReader
    collection: str = ""
    passage: int | None = None
    """The one that a new finding is to rest on."""
    x_fragment: Fragment = False

    def entry(self) -> Entry:
        if self.reader.abstract_digest not in ("", (entry := self.library.get(self.id)).abstract_digest):
            raise ConflictError("The abstract has changed since this page was opened. Reload it.")
        return entry

    def findings(self) -> Response:
        if self.x_fragment:
            return page("findings_part.html", entry=self.library.get(self.id), collection=self.collection)
        if self.passage is not None and (case := Cases(self.library).holding(self.collection)):
            return RedirectResponse(f"/cases/{case.id}", 303)
        return RedirectResponse(self.paper_address, 303)

    def conflict(self, error: ConflictError) -> Response:
        """The script asks for the findings again. Without it, the paper's page shows both decisions."""
        if self.x_fragment:
            raise error
        return paper_page(self.id, self.library, self.collection, str(error))

    @property
    def paper_address(self) -> str:
        return paper_address(self.id, self.collection, "findings")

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
    standing = named_finding(entry, key)
    fields: dict[str, Any] = {**fields_of(standing.finding), "was": standing.version}
    fields["therapies"] = "; ".join(fields["therapies"])
    return visit.form(entry, key, FindingForm(**fields))


@router.post("/{key}")
def save_form(visit: Visited, key: str, form: Annotated[FindingForm, Form()]) -> Response:
    entry, fields = visit.entry(), form.model_dump(exclude={"was"})
    try:
        if key == NEW:
            visit.library.add_finding(entry.id, passage=visit.passage, reader=visit.reader, **fields)
        else:
            visit.library.edit_finding(entry.id, key, was=form.was or None, reader=visit.reader, **fields)
    except ConflictError as error:
        return visit.conflict(error)
    except NoSuchFindingError:
        raise
    except UsageError as error:
        return visit.form(entry, key, form, str(error))
    return visit.findings()


@router.post("/{key}/{action}")
def decide(
    visit: Visited, key: str, action: Literal["accept", "reject", "undo"], was: Text = "", claim: Text = ""
) -> Response:
    """`was` is the version that the page showed. `claim` is a direction and a significance, with a colon."""
    library, seen = visit.library, was or None
    try:
        if action == "undo":
            library.undo_finding(visit.id, key, seen, reader=visit.reader)
        elif action == "accept":
            direction, _, significance = claim.partition(":")
            library.accept_finding(visit.id, key, direction, significance, was=seen, reader=visit.reader)
        else:
            library.reject_finding(visit.id, key, was=seen, reader=visit.reader)
    except ConflictError as error:
        return visit.conflict(error)
    return visit.findings()
