"""A title or an abstract, while its variants are being found."""

from dataclasses import dataclass
from typing import Literal

from evitier.domain.entities import Entity
from evitier.extraction.context import ContextMark
from evitier.lexicon.variants.spelling import evened, folded
from evitier.lexicon.variants.variant import Variant

Found = tuple[int, int, Variant]
"""A variant, after the start and end of its words."""


@dataclass(slots=True)
class VariantMention:
    """The words for one or more changes, such as `V600E/K`, and their gene once it is known."""

    start: int
    end: int
    changes: tuple[Variant, ...]
    gene: str | None = None
    phrase: tuple[int, int] | None = None
    """The whole list that it stands in, with the list's gene; a negation applies to all of it."""


class Passage:
    __slots__ = (
        "edges",
        "even",
        "field",
        "folded",
        "found",
        "genes",
        "mentions",
        "negations",
        "others",
        "text",
    )

    def __init__(self, field: Literal["title", "abstract"], text: str, others: list[Entity]) -> None:
        self.field = field
        self.text = text
        self.even = evened(text)
        self.folded = folded(self.even)
        self.others = others
        self.genes = [other for other in others if other.kind == "gene"]
        self.mentions: list[VariantMention] = []
        self.edges: set[int] = set()
        """Where each of `mentions` starts and ends."""
        self.negations: list[ContextMark] = []
        self.found: list[Found] = []
