"""The JSON API for a reader's findings, and the table of drafts."""

from io import BytesIO
from typing import Annotated, Any, Literal

import fastapi
from fastapi import APIRouter
from fastapi.responses import Response
from pydantic import ConfigDict, Field

from evitier.domain.civic_values import INTERACTIONS, SIGNIFICANCES
from evitier.domain.finding_reviews import StandingFinding
from evitier.domain.significance import DIRECTIONS
from evitier.web.changes_api import ByReader
from evitier.web.parameters import Filters, TheLibrary

router = APIRouter(prefix="/api/v1")

_FINDINGS = "/papers/{library_id}/findings"
_MEDIA_TYPES = {"tsv": "text/tab-separated-values", "csv": "text/csv"}


class FindingDecision(ByReader):
    was: str | None = Field(
        None, description="The `version` that you saw. Any other is a conflict: status 409."
    )


class ClaimRequest(FindingDecision):
    direction: str = Field("", description=f"One of: {', '.join(DIRECTIONS)}.")
    significance: str = Field("", description="One that CIViC allows for the type, such as resistance.")


class FindingRequest(ClaimRequest):
    profile: str = Field("", description="A variant in any usual spelling, or several with AND, OR and NOT.")
    disease: str = Field("", description="By any synonym or its DOID.")
    therapies: list[str] = Field([], description="By any synonym. Only predictive evidence has some.")
    interaction: str = Field("", description=f"Of several therapies: {', '.join(INTERACTIONS)}.")
    type: str = Field("", description=f"One of: {', '.join(SIGNIFICANCES)}.")
    level: str = Field("", description="A to E.")
    sentence: int | None = Field(None, description="The index of the sentence that it rests on, from 0.")

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)


class NewFindingRequest(FindingRequest):
    was: None = Field(None, exclude=True)
    passage: int | None = Field(None, description="Or the id of the full text's passage that it rests on.")


class DraftsRequest(Filters):
    model_config = ConfigDict(extra="forbid")

    format: Literal["tsv", "csv", "xlsx"] = "tsv"
    all: bool = Field(False, description="Also the suggestions that nobody has decided on.")


@router.get("/findings", response_class=Response)
def export_findings(request: Annotated[DraftsRequest, fastapi.Query()], library: TheLibrary) -> Response:
    """The decided findings that match, as drafts in CIViC's evidence columns."""
    library.export_findings(file := BytesIO(), request.query(), format=request.format, undecided=request.all)
    headers = {"Content-Disposition": f'attachment; filename="draft-evidence.{request.format}"'}
    return Response(
        file.getvalue(), 200, headers, _MEDIA_TYPES.get(request.format, "application/octet-stream")
    )


@router.get("/findings/names")
def suggest_finding_names(
    kind: Literal["disease", "therapy"],
    library: TheLibrary,
    typed: Annotated[str, fastapi.Query(max_length=200, description="The beginning of any synonym.")] = "",
) -> list[str]:
    """Names for a finding from the lexicon, whether or not a paper of the library has them."""
    return [each.name for each in library.labelling.lexicon.suggest(typed, kind)]


@router.get(_FINDINGS)
def list_findings(library_id: int, library: TheLibrary) -> list[StandingFinding]:
    """A paper's findings as they stand. Each of the changes below answers with the same list."""
    return library.get(library_id).findings


@router.post(_FINDINGS)
def add_finding(library_id: int, request: NewFindingRequest, library: TheLibrary) -> list[StandingFinding]:
    """Record a finding that was not suggested."""
    return library.add_finding(library_id, **request.given()).findings


@router.post(_FINDINGS + "/{key}/accept")
def accept_finding(
    library_id: int, key: str, library: TheLibrary, request: ClaimRequest | None = None
) -> list[StandingFinding]:
    """Record that a finding is right. One that is not firm needs its direction and significance."""
    return library.accept_finding(library_id, key, **request.model_dump() if request else {}).findings


@router.post(_FINDINGS + "/{key}/edit")
def edit_finding(
    library_id: int, key: str, request: FindingRequest, library: TheLibrary
) -> list[StandingFinding]:
    """Correct a finding. Fields that are not given stay."""
    return library.edit_finding(library_id, key, **request.given()).findings


@router.post(_FINDINGS + "/{key}/reject")
def reject_finding(
    library_id: int, key: str, library: TheLibrary, request: FindingDecision | None = None
) -> list[StandingFinding]:
    """Record that the paper does not show this."""
    return library.reject_finding(library_id, key, **request.model_dump() if request else {}).findings


@router.post(_FINDINGS + "/{key}/undo")
def undo_finding(
    library_id: int, key: str, library: TheLibrary, request: FindingDecision | None = None
) -> list[StandingFinding]:
    """Take back a rejection, or else all that a reader said of a finding."""
    return library.undo_finding(library_id, key, **request.model_dump() if request else {}).findings
