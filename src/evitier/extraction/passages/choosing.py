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
MOST_FOR_VARIANT = 5
_LONGEST = 900
"""Characters. A longer "sentence" is a list, or text whose layout was misread."""
_LONGEST_CAPTION = 140
_PART_ORDER = ("results", "other", "discussion", "introduction", "methods")
_OUTCOME = re.compile(
    r"(?i:\b(?:respon[ds]|resistan|insensitiv|sensiti[sz]|sensitiv\w+ to\b"
    r"|surviv|progressi|remission|regress|relapse|refractor|(?:inhibit|block|abolish|abrogat|suppress)ed\b"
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
    for units in (abstract, *(units for block, units in blocks if block.kind != "row")):
        sure.update(_with_their_genes([title, *units]))
    for units in (units for block, units in blocks if block.kind == "row"):
        sure.update(_with_their_genes([_as_one(units)]))
    captions = {block.section: _opening(block) for block in text.blocks[::-1] if block.kind == "caption"}
    found = [each for block, units in blocks for each in _passages(block, units, sure, captions)]
    counts: dict[str, int] = defaultdict(int)
    for passage in sorted(found, key=lambda passage: passage.rank):
        passage.variants = {
            name: words for name, words in passage.variants.items() if counts[name] < MOST_FOR_VARIANT
        }
        for name in passage.variants:
            counts[name] += 1
    return [passage for passage in found if passage.variants]


def _with_their_genes(units: list[TextUnit]) -> Iterator[str]:
    """A long text names many genes. So a change must once stand with its own, or after no other."""
    last: list[str] = []
    for unit in units:
        own = unit.named("gene")
        for name in unit.named("variant"):
            if (variant := parse(name)) and variant.gene:
                is_change = variant.change or variant.codons or variant.exons
                if not is_change or variant.gene in (*own, *usual_genes(variant)) or last == [variant.gene]:
                    yield name
        last = unit.genes or last


def _as_one(cells: list[TextUnit], text: str = "") -> TextUnit:
    return TextUnit(text, 0, [name for cell in cells for name in cell.names])


def _opening(caption: TextBlock) -> str:
    text = caption.text.removeprefix(caption.section).lstrip(" .:|")
    return shorten(text[: 2 * _LONGEST_CAPTION], _LONGEST_CAPTION, placeholder=" …")


def _passages(
    block: TextBlock, units: list[TextUnit], sure: set[str], captions: dict[str, str]
) -> Iterator[FoundPassage]:
    columns = caption = ""
    if block.kind == "row":
        # A row is quoted after the gene that an earlier row gives it.
        above = list(dict.fromkeys(unit.under for unit in units if unit.under and unit.named("variant")))
        headings = [heading for heading, cell in zip(block.headings, block.cells, strict=False) if cell]
        if any(headings):
            columns = " | ".join(heading or "–" for heading in [""] * len(above) + headings)
        units, caption = [_as_one(units, " | ".join([*above, block.text]))], captions.get(block.section, "")
    for unit in units:
        variants = {x.name: x.text for x in unit.names[::-1] if x.kind == "variant" and x.name in sure}
        if variants and len(unit.text) <= _LONGEST:
            quotation = Quotation(unit.text, block.section, block.page_at(unit.start + 1), columns, caption)
            therapies = unit.named("therapy")
            yield FoundPassage(quotation, variants, therapies, _rank(block, quotation, therapies))


def _rank(block: TextBlock, quotation: Quotation, therapies: list[str]) -> int:
    """By whether it names a therapy or an outcome, then by its part, then by whether it names both."""
    said = bool(therapies) + bool(_OUTCOME.search(f"{quotation.text} {quotation.columns}"))
    part = _PART_ORDER.index(block.part) if block.kind == "paragraph" else 0
    is_heading = block.kind == "row" and not block.headings
    within_part = 5 * is_heading + 2 * (said < 2) + (block.kind == "caption")
    return ONLY_NAMED * (is_heading or not said) + 10 * part + within_part
