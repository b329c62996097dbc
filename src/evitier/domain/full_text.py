"""The body of a paper, and a passage that is quoted from it."""

import re
from dataclasses import dataclass, field
from typing import Literal

Part = Literal["introduction", "methods", "results", "discussion", "other"]

ONLY_NAMED = 100
"""The least rank of a passage that names neither a therapy nor an outcome."""

_PARTS: dict[Part, str] = {
    "results": r"results?(?: and \w+)?|findings|(?:case|clinical) (?:reports?|presentations?|descriptions?"
    r"|histor(?:y|ies)|series|summary)|(?:report|presentation|description) of (?:a |the )?cases?",
    "methods": r"(?:(?:online|star|experimental|supplement\w+|materials?|patients?|subjects|design)"
    r"(?:,| and| &)? ){0,3}(?:methods?|methodology|procedures)(?: and materials)?|study design",
    "introduction": r"introduction|background",
    "discussion": r"discussion(?: and \w+)?|conclusions?|concluding remarks|comment",
}
_NUMBERING = re.compile(r"^(?:\d+|[IVX]+)[.)]?\s+(?:\|\s*)?")


def part_named(heading: str) -> Part | None:
    """The main part of a paper that a heading opens, if it opens one."""
    words = _NUMBERING.sub("", heading).strip(" .:").lower()
    return next((part for part, pattern in _PARTS.items() if re.fullmatch(pattern, words)), None)


@dataclass
class TextBlock:
    """A paragraph, a caption or a table's row."""

    kind: Literal["paragraph", "caption", "row"]
    text: str
    section: str = ""
    """The heading of its main section; for a caption or a row, a label such as "Table 2"."""
    part: Part = "other"
    pages: list[tuple[int, int]] = field(default_factory=list)
    """Where in `text` each page begins, and its number in the file. JATS has no pages."""
    cells: list[str] = field(default_factory=list)
    """A row's, one for each column."""
    headings: list[str] = field(default_factory=list)
    """Those of a row's columns."""

    @classmethod
    def row(cls, cells: list[str], headings: list[str], label: str, page: int | None = None) -> "TextBlock":
        text = " | ".join(filter(None, cells))
        return cls("row", text, label, pages=[(0, page)] if page else [], cells=cells, headings=headings)

    def holds(self, quoted: str) -> bool:
        """A quoted row may open with the gene that an earlier row gives it."""
        return f" | {quoted}".endswith(f" | {self.text}") if self.cells else quoted in self.text

    def page_at(self, offset: int) -> int | None:
        return next((page for start, page in reversed(self.pages) if start <= offset), None)


@dataclass
class FullText:
    """What follows a paper's abstract, less its references."""

    format: Literal["PDF", "JATS"]
    blocks: list[TextBlock]
    pages: int | None = None
    title_in_doubt: bool = False


@dataclass(frozen=True)
class Quotation:
    """A sentence or a table's row of a full text, and its place."""

    text: str
    section: str
    page: int | None
    columns: str = ""
    """For a row, the headings of the cells that it has."""
    caption: str = ""
    """For a row, the opening of its table's caption."""

    @property
    def table(self) -> str:
        """What a reader needs to make sense of a row."""
        return " · ".join(
            filter(None, [self.caption.rstrip("."), self.columns and f"Columns: {self.columns}"])
        )

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.section, f"page {self.page}" * bool(self.page)])) or "Full text"


@dataclass(frozen=True)
class VariantPassage:
    """A quotation that names a variant. It carries no verdict."""

    id: int
    """By which a finding cites it."""
    library_id: int
    full_text: int
    variant: str
    words: str
    """Those that stand for the variant, such as "K652E" for FGFR3 K650E."""
    quotation: Quotation
    therapies: list[str]
    """Those that it names."""
    rank: int
    """Lowest for one that also names a therapy or an outcome, and stands among the results."""

    @property
    def says_more(self) -> bool:
        """Whether it also names a therapy or an outcome."""
        return self.rank < ONLY_NAMED

    @property
    def is_renamed(self) -> bool:
        """Whether the paper numbers the change otherwise than its name does."""
        own, written = (
            re.findall(r"(?<=[A-Za-z])\d{2,}", each) for each in (self.variant.split()[-1], self.words)
        )
        return bool(own and written) and own[0] not in written

    @property
    def around_words(self) -> tuple[str, str, str]:
        """The text before the variant's words, those, and the rest. Words after its gene are preferred."""
        text = self.quotation.text
        at = text.find(self.words, max(text.find(self.variant.split()[0]), 0))
        at = text.find(self.words) if at < 0 else at
        return (text[:at], self.words, text[at + len(self.words) :]) if at >= 0 else (text, "", "")
