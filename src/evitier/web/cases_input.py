"""What goes into a case: laboratories' files, answers, and the analyst's own judgement."""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import JSONResponse, RedirectResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from evitier.errors import InputError, UsageError
from evitier.evidence.alteration import Oncogenicity
from evitier.laboratory import LaboratoryReport, read_file
from evitier.laboratory.files.tally import SampleNeededError
from evitier.reports.case import records
from evitier.web.parameters import Text, TheCases

router = APIRouter()

_MOST_UNPACKED = 1 << 28


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")
    question: str = Field(description="The `text` of a piece of `understood` whose `status` is `unknown`.")
    answer: str | None = Field(description="One of its `suggestions`, or any other result. Null ignores it.")


class Overruling(BaseModel):
    model_config = ConfigDict(extra="forbid")
    alteration: str = Field(description="Such as `BRCA2 K3326*`.")
    oncogenicity: Oncogenicity | None = Field(description="Null goes back to evitier's judgement.")
    reason: str = Field("", description="The report prints it.")


def packed(file: LaboratoryReport) -> str:
    """A file's results as one string, which a form or a program holds until the case is stored."""
    return base64.urlsafe_b64encode(zlib.compress(msgspec.json.encode(file))).decode()


def unpacked(readings: Sequence[str]) -> list[LaboratoryReport]:
    try:
        texts = (
            zlib.decompressobj().decompress(base64.urlsafe_b64decode(each), _MOST_UNPACKED)
            for each in readings
        )
        return [msgspec.json.decode(text, type=LaboratoryReport) for text in texts]
    except (ValueError, zlib.error, msgspec.DecodeError):
        raise UsageError(
            "Each of `files` is the `reading` that /api/v1/cases/files gave. Send the file again."
        ) from None


@router.post("/api/v1/cases/files", response_model=dict[str, Any])
def read_laboratory_file(file: UploadFile, sample: Annotated[str, Form()] = "") -> Response:
    """Read a laboratory's file, and store nothing. Give its `reading` among a case's or a report's `files`.

    For a file of several samples and no `sample`, the error lists them under `samples`.
    """
    try:
        found = read_file(file.file, sample or None, file.filename or "The file")
    except SampleNeededError as error:
        return JSONResponse({"detail": str(error), "samples": error.samples}, 400)
    except InputError as error:
        raise UsageError(str(error)) from None
    alterations = [records.of_alteration(each) for each in found.alterations]
    return JSONResponse({**asdict(found.files[0]), "alterations": alterations, "reading": packed(found)})


@router.post("/api/v1/cases/{id}/answer")
def answer_case_question(id: int, answer: Answer, cases: TheCases) -> dict[str, Any]:
    """Answer one of the case's questions, or ignore the piece that it is on."""
    return cases.answer(id, answer.question, answer.answer).record()


@router.post("/api/v1/cases/{id}/overrule")
def overrule_oncogenicity(id: int, overruling: Overruling, cases: TheCases) -> dict[str, Any]:
    """Put your own judgement of an alteration in place of evitier's."""
    return cases.overrule(id, overruling.alteration, overruling.oncogenicity, overruling.reason).record()


@router.post("/api/v1/cases/{id}/confirm")
def confirm_case_reading(id: int, cases: TheCases) -> dict[str, Any]:
    """Read the case as this release does, and keep that reading."""
    return cases.confirm(id).record()


@router.post("/cases/{id}/overrule", include_in_schema=False)
def overrule_on_page(
    id: int, cases: TheCases, alteration: Text, oncogenicity: Text = "", reason: Text = ""
) -> Response:
    cases.overrule(id, alteration, oncogenicity or None, reason)
    return RedirectResponse(f"/cases/{id}", 303)


@router.post("/cases/{id}/confirm", include_in_schema=False)
def confirm_on_page(id: int, cases: TheCases) -> Response:
    cases.confirm(id)
    return RedirectResponse(f"/cases/{id}", 303)
