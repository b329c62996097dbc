"""The routes by which a reader corrects a study's facts, and ends a disagreement, on the page."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form
from fastapi.responses import RedirectResponse, Response

from evitier.domain.study_corrections import FACTS
from evitier.errors import UsageError
from evitier.library import ConflictError
from evitier.web.browsing import paper_address, paper_page
from evitier.web.parameters import TheLibrary, TheReader, form_texts

router = APIRouter(prefix="/papers/{id}", include_in_schema=False)


@router.post("/study")
def correct_study(
    id: int,
    library: TheLibrary,
    reader: TheReader,
    texts: Annotated[dict[str, str], Depends(form_texts)],
    collection: str = "",
) -> Response:
    """Each field comes with what it showed, so only those that the reader changed become corrections."""
    was = {name: texts.get(f"was_{name}", "") for name in FACTS}
    typed = {name: texts[name] for name in FACTS if texts.get(name, was[name]).split() != was[name].split()}
    try:
        if undo := texts.get("undo"):
            library.undo_study(id, undo, reader=reader)
            typed.pop(undo, None)
        library.correct_study(id, was=was, reader=reader, **typed)
    except ConflictError as error:
        return paper_page(id, library, collection, str(error))
    except UsageError as error:
        return paper_page(id, library, collection, refused_facts=texts, study_problem=str(error))
    return RedirectResponse(paper_address(id, collection, "study"), 303)


@router.post("/opinions/dismiss")
def dismiss_opinion(
    id: int, library: TheLibrary, opinion: Annotated[int, Form()], collection: str = ""
) -> Response:
    library.dismiss_opinion(id, opinion)
    return RedirectResponse(paper_address(id, collection), 303)
