"""The routes that review a paper's levels and save its note."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form
from fastapi.responses import RedirectResponse, Response

from evitier.library.readers.deciding import ConflictError
from evitier.library.readers.notes import tidy_note
from evitier.web.browsing import paper_address, paper_page, show_row
from evitier.web.parameters import Fragment, Text, TheLibrary, TheReader, form_texts
from evitier.web.responses import stored_note

router = APIRouter(prefix="/papers/{id}", include_in_schema=False)


@dataclass
class Submission:
    """What any button of a review sends: what its page showed, and the note that was typed there."""

    id: int
    library: TheLibrary
    texts: Annotated[dict[str, str], Depends(form_texts)]
    reader: TheReader
    reviewed: str | None = None
    collection: str = ""
    x_fragment: Fragment = False

    def save(self, levels: list[str] | str | None) -> Response:
        """Store the note, and then any `levels`. A conflict in one does not hold up the other."""
        conflict, note, was = None, self.texts.get("note"), self.texts.get("was")
        try:
            if note is not None and self.collection:
                stored = self.library.notes.write(self.collection, self.id, note, was=was)
                if self.x_fragment and levels is None:
                    return stored_note(stored, note)
                if tidy_note(note) not in (stored, tidy_note(was or "")):
                    raise ConflictError(
                        "Someone else changed this note meanwhile. Theirs is kept with yours."
                    )
            elif note is not None:
                self.library.note(self.id, note, was=was)
        except ConflictError as error:
            conflict = error
        try:
            if levels is not None:
                self._review(levels)
        except ConflictError as error:
            conflict = error
        if conflict and self.x_fragment:
            raise conflict
        if conflict:
            return paper_page(self.id, self.library, self.collection, str(conflict))
        if self.x_fragment:
            return show_row(self.id, self.library, self.collection)
        return RedirectResponse(paper_address(self.id, self.collection), 303)

    def _review(self, levels: list[str] | str) -> None:
        if levels == "undo":
            self.library.step_back(self.id, was=self.reviewed, reader=self.reader)
        else:
            self.library.review(
                self.id, [] if levels == "none" else levels, was=self.reviewed, reader=self.reader
            )


Sent = Annotated[Submission, Depends()]


@router.post("/review")
def review_paper(sent: Sent, levels: Text) -> Response:
    """One click: `levels` is letters, `none`, or `undo`."""
    return sent.save(levels)


@router.post("")
def edit_paper(
    sent: Sent, level: Annotated[list[str], Form(default_factory=list)], save: Text = ""
) -> Response:
    return sent.save(level if save == "levels" else None)
