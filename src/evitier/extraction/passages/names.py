"""The genes, variants and therapies in a full text, found by the rules that read abstracts."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from evitier.domain.batch import Batch
from evitier.domain.entities import Entity
from evitier.domain.full_text import TextBlock
from evitier.domain.paper import Paper
from evitier.extraction.variants.mentions import with_variants
from evitier.lexicon.mentions import MentionFinder
from evitier.text.sentences import Span, segment

_CITATION_AFTER_STOP = re.compile(r"[.?!] ?[(\[][\d,–\- ]+[)\]](?= [A-Z])")
_READ_TOGETHER = 150_000
"""Characters. A paper's abbreviations and main genes hold within as much, which is nearly always all."""


@dataclass(eq=False)
class TextUnit:
    """A sentence or a cell, with the names in it. Their offsets are not its own."""

    text: str
    start: int = 0
    """Where a sentence begins in its block."""
    names: list[Entity] = field(default_factory=list)
    under: str = ""
    """For a cell, the words in an earlier row that give its gene."""

    def named(self, kind: str) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.names if each.kind == kind))

    @property
    def genes(self) -> list[str]:
        """Less families and unknown symbols."""
        return list(dict.fromkeys(each.name for each in self.names if each.kind == "gene" and each.id))


def units_of(block: TextBlock) -> list[TextUnit]:
    if block.kind == "row":
        return [TextUnit(cell) for cell in block.cells]
    # A reference's number belongs to the sentence whose full stop it follows.
    moved = _CITATION_AFTER_STOP.sub(lambda match: match[0][1:] + match[0][0], block.text)
    return [TextUnit(block.text[start:end], start) for start, _, end, _ in segment(moved)]


def find_names(units: Sequence[TextUnit], title: str, finder: MentionFinder) -> None:
    for group in _groups([unit for unit in units if re.search("[A-Za-z]", unit.text)]):
        text, spans = _joined(group)
        starts = [start for start, _ in spans]
        for entity in entities_in([Paper(text, title, spans=spans)], finder)[0]:
            if entity.field == "abstract":
                group[bisect_right(starts, entity.start) - 1].names.append(entity)


def entities_in(papers: Sequence[Paper], finder: MentionFinder) -> list[list[Entity]]:
    batch = Batch(papers)
    return with_variants(batch, finder.find(papers, batch.prose)) if papers else []


def _groups(units: list[TextUnit]) -> Iterator[list[TextUnit]]:
    group, length = [], 0
    for unit in units:
        group.append(unit)
        if (length := length + len(unit.text)) > _READ_TOGETHER:
            yield group
            group, length = [], 0
    if group:
        yield group


def _joined(units: list[TextUnit]) -> tuple[str, list[Span]]:
    """The sign after each keeps its gene from a change in the next, and a lone KRAS from being a heading."""
    spans, start = [], 0
    for unit in units:
        spans.append((start, start + len(unit.text) + 2))
        start += len(unit.text) + 3
    return "".join(f"{unit.text} | " for unit in units), spans
