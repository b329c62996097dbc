"""Which passages are kept for each variant, and in what order they are worth reading."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import shorten

from evitier.domain.full_text import ONLY_NAMED, FullText, Quotation, TextBlock
from evitier.domain.paper import Paper
from evitier.extraction.passages.names import TextUnit, find_names, units_of
from evitier.extraction.passages.tables import give_cells_their_genes
from evitier.lexicon import Lexicon
from evitier.lexicon.mentions import MentionFinder
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.hotspots import usual_genes

RULES_VERSION = 1
"""Raised with any change to how passages are found, so that stored ones are found again."""
MOST_FOR_VARIANT = 3
_LONGEST = 900
"""Characters. A longer "sentence" is a list, or text whose layout was misread."""
_LONGEST_CAPTION = 140
_PART_ORDER = ("results", "other", "discussion", "introduction", "methods")
_OUTCOME = re.compile(
    r"(?i:\b(?:respon[ds]|resistan|insensitiv|sensiti[sz]|sensitiv\w+ to\b"
    r"|surviv|progressi|remission|regress|relapse|refractor"
    r"|prognos|shrink|stable disease|clinical benefit|outcome|ic ?50))|\b(?:PFS|OS|ORR|DFS|CR|PR|PD)\b"
)


@dataclass
class FoundPassage:
    quotation: Quotation
    variants: dict[str, str]
    """By their names, the words for them."""
    therapies: list[str]
    rank: int
    """Lowest for one that names a therapy or an outcome, among the results."""


def passages_in(text: FullText, paper: Paper, lexicon: Lexicon) -> list[FoundPassage]:
    """The best few for each variant, in the order of the text. `paper` gives the title and abstract."""
    finder = MentionFinder(lexicon)
    blocks = [(block, units_of(block)) for block in text.blocks]
    title, abstract = TextUnit(paper.title), units_of(TextBlock("paragraph", paper.abstract))
    find_names([title, *abstract, *(unit for _, units in blocks for unit in units)], paper.title, finder)
    sure = {name for cell in give_cells_their_genes(blocks, title, finder) for name in cell.named("variant")}
    sure.update(_with_their_genes([title, *abstract]))
    for block, units in blocks:
        sure.update(_with_their_genes(units if block.kind == "row" else [title, *units]))
    found, captions = list[FoundPassage](), dict[str, str]()
    for block, units in blocks:
        if block.kind == "caption":
            captions.setdefault(
                block.section,
                shorten(
                    block.text.removeprefix(block.section).lstrip(" .:|"), _LONGEST_CAPTION, placeholder=" …"
                ),
            )
        found += _passages(block, units, sure, captions.get(block.section, ""))
    counts: dict[str, int] = defaultdict(int)
    for passage in sorted(found, key=lambda passage: passage.rank):
        passage.variants = {
            name: words for name, words in passage.variants.items() if counts[name] < MOST_FOR_VARIANT
        }
        for name in passage.variants:
            counts[name] += 1
    return [passage for passage in found if passage.variants]


def _with_their_genes(units: list[TextUnit]) -> Iterator[str]:
    """A long text names many genes. So a change needs its own in its paragraph or in the title, once."""
    genes = {gene for unit in units for gene in unit.named("gene")}
    for name in (name for unit in units for name in unit.named("variant")):
        if (variant := parse(name)) and variant.gene:
            is_change = variant.change or variant.codons or variant.exons
            if not is_change or variant.gene in genes or variant.gene in usual_genes(variant):
                yield name


def _passages(
    block: TextBlock, units: list[TextUnit], sure: set[str], caption: str
) -> Iterator[FoundPassage]:
    above = list(dict.fromkeys(unit.under for unit in units if unit.under and unit.named("variant")))
    if block.kind == "row":
        units = [
            TextUnit(" | ".join([*above, block.text]), 0, [name for unit in units for name in unit.names])
        ]
    for unit in units:
        variants = {
            each.name: each.text for each in unit.names[::-1] if each.kind == "variant" and each.name in sure
        }
        if variants and len(unit.text) <= _LONGEST:
            headings = [heading for heading, cell in zip(block.headings, block.cells, strict=False) if cell]
            columns = (
                " | ".join(heading or "–" for heading in [*[""] * len(above), *headings])
                if any(headings)
                else ""
            )
            quotation = Quotation(
                unit.text,
                block.section,
                block.page_at(unit.start + 1),
                columns,
                caption * (block.kind == "row"),
            )
            therapies = unit.named("therapy")
            said = bool(therapies) + bool(_OUTCOME.search(f"{unit.text} {columns}"))
            place = 0 if block.kind != "paragraph" else _PART_ORDER.index(block.part)
            is_label = block.kind == "row" and not block.headings
            rank = (
                ONLY_NAMED * (is_label or not said) + 10 * place + 2 * (said < 2) + (block.kind == "caption")
            )
            yield FoundPassage(quotation, variants, therapies, rank + 5 * is_label)
