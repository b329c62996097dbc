"""The board's decisions and signatures in the JSON API."""

from fastapi import APIRouter
from pydantic import Field

from evitier.cases import Cases
from evitier.evidence.decisions import SignedVersion
from evitier.web.cases_api import Record, Remark
from evitier.web.parameters import Strict, TheCases

router = APIRouter(prefix="/api/v1/cases/{id}")

_GRADE = "The board's own, such as `ESCAT I-A` or `AMP II-C`."


class Picks(Strict):
    rows: list[str] | None = Field(
        max_length=1000, description="Therapies or rows' keys, in order. Null goes back to the proposal."
    )


class NamedRow(Strict):
    row: str = Field(description="A therapy, or a row's key.")


class RowDecision(NamedRow):
    """What is left out stays, and what is empty is removed."""

    verdict: str | None = Field(None, description="`option`, `avoid` or `neither`. It needs a reason.")
    reason: str | None = None
    grade: str | None = Field(None, description=_GRADE)


class OwnTherapy(Strict):
    therapy: str = Field(description="A drug, a regimen or a trial.")
    reason: str = ""
    grade: str = Field("", description=_GRADE)


class Signature(Strict):
    by: str = Field(description="Who signs.")
    seen: str | None = Field(None, description="The sheet's `fingerprint` as it was read. Another gives 409.")


@router.put("/picks")
def pick_options(id: int, picks: Picks, cases: TheCases) -> Record:
    """Choose and order the sheet's options. Like the next three routes, it gives the report's `sheet`."""
    cases.pick(id, picks.rows)
    return _sheet(cases, id)


@router.post("/decide")
def decide_on_row(id: int, decision: RowDecision, cases: TheCases) -> Record:
    """Give a row the board's own grade or verdict."""
    cases.decide(id, **decision.model_dump())
    return _sheet(cases, id)


@router.post("/therapies")
def add_own_therapy(id: int, own: OwnTherapy, cases: TheCases) -> Record:
    """Put a therapy that no source has on the sheet."""
    cases.add_therapy(id, **own.model_dump())
    return _sheet(cases, id)


@router.post("/forget")
def forget_row(id: int, named: NamedRow, cases: TheCases) -> Record:
    """Remove all that was said of a row, even one that is gone, or an added therapy."""
    cases.forget(id, named.row)
    return _sheet(cases, id)


@router.put("/recommendation")
def write_recommendation(id: int, remark: Remark, cases: TheCases) -> Record:
    """Replace the board's recommendation. Gives the `text` that is stored."""
    return {"text": cases.recommend(id, remark.text, was=remark.was).recommendation}


@router.post("/sign", status_code=201)
def sign_case(id: int, signature: Signature, cases: TheCases) -> SignedVersion:
    """Freeze the sheet as the case's next version, which `report?signed=N` gives again."""
    return cases.sign(id, signature.by, seen=signature.seen)


@router.get("/versions")
def list_versions(id: int, cases: TheCases) -> list[SignedVersion]:
    """The signed versions, the oldest first."""
    return cases.versions(id)


def _sheet(cases: Cases, id: int) -> Record:
    return cases.report(id).sheet_record()
