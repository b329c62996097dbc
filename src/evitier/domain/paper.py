"""A paper as it was read."""

import re
from dataclasses import dataclass, field
from typing import Any

from evitier.domain.full_text import FullText
from evitier.text.sentences import Span

# Nearly every record has these, so they tell a reader nothing.
_PLAIN_TYPE = re.compile(
    "(?:journal[ -]?|research-)?article(?:-journal)?|jour|english abstract|research support.*", re.IGNORECASE
)


@dataclass(slots=True)
class Paper:
    """One record of an export. A missing abstract or title is the empty string."""

    abstract: str = ""
    title: str = ""
    id: str = ""
    pmid: str | None = None
    doi: str | None = None
    year: int | None = None
    journal: str | None = None
    authors: list[str] = field(default_factory=list)
    publication_types: list[str] = field(default_factory=list)
    retracted: bool = False
    spans: list[Span] | None = None
    """The sentences of `abstract`, when the input gave them already split."""
    columns: dict[str, Any] | None = None
    """A table row's own cells or a JSON object's other keys; training reads its labels here."""
    tags: list[tuple[str, str]] | None = None
    """A RIS record's own fields, so that RIS output loses none of them."""
    origin: str = ""
    """The file and place that the record came from, for messages."""
    problem: str | None = None
    """Why the record could not be read. Such a paper is reported as failed, never labelled."""
    abstract_is_guess: bool = field(default=False, compare=False)
    """Whether it is from a column such as "Summary", which may as well hold a reader's remarks."""
    full_text: FullText | None = field(default=None, compare=False, repr=False)
    """The body, if the record is a PDF or a JATS article. No model reads it."""

    @property
    def heading(self) -> str:
        """The title, or else the abstract's opening."""
        if self.title or not self.abstract:
            return self.title or f"Record {self.id}".strip()
        return self.abstract if len(self.abstract) <= 90 else self.abstract[:90].rsplit(" ", 1)[0] + "…"

    @property
    def retraction_mark(self) -> str:
        """What goes before its heading, unless the publisher has put it there."""
        return "RETRACTED: " * (self.retracted and not self.heading.startswith("RETRACTED:"))

    @property
    def distinctive_types(self) -> list[str]:
        """The publication types that tell it from other papers."""
        return [name for name in self.publication_types if not _PLAIN_TYPE.fullmatch(name)]
