"""The routes that review a paper's levels and save its note."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, Header, Request
from fastapi.responses import RedirectResponse, Response

from evitier.errors import UsageError
from evitier.library.readers.notes import tidy_note
from evitier.library.readers.reviewing import ConflictError
from evitier.web.browsing import paper_page, show_row
from evitier.web.parameters import Text, TheLibrary
from evitier.web.responses import stored_note

router = APIRouter(prefix="/papers/{id}", include_in_schema=False)


async def _texts(request: Request) -> dict[str, str]:
    """FastAPI's own fields do not tell an empty note from none."""
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


@dataclass
class Submission:
    """What any button of a review sends: what its page showed, and the note that was typed there."""

    id: int
    library: TheLibrary
    texts: Annotated[dict[str, str], Depends(_texts)]
    seen: str = ""
    reviewed: str | None = None
    collection: str = ""
    x_fragment: Annotated[bool, Header()] = False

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
        within = f"?{urlencode({'collection': self.collection})}" if self.collection else ""
        return RedirectResponse(f"/papers/{self.id}{within}", 303)

    def _review(self, levels: list[str] | str) -> None:
        if self.seen not in ("", self.library.get(self.id).abstract_digest):
            raise UsageError(
                "The abstract has changed since this page was opened. Reload it, and review again."
            )
        if levels == "undo":
            self.library.step_back(self.id, was=self.reviewed)
        else:
            self.library.review(self.id, [] if levels == "none" else levels, was=self.reviewed)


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
