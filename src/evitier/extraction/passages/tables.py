"""The gene of a change in a table, which stands in another cell, a column's heading or the caption."""

import re
from collections.abc import Iterator, Sequence

from evitier.domain.full_text import TextBlock
from evitier.domain.paper import Paper
from evitier.extraction.passages.names import TextUnit, entities_in
from evitier.lexicon.mentions import MentionFinder
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.hotspots import usual_genes

_LONGEST_CLASS = 30
"""Characters in a cell such as "Amplification", which is a variant only together with its gene."""


def give_cells_their_genes(
    blocks: Sequence[tuple[TextBlock, list[TextUnit]]], finder: MentionFinder
) -> list[TextUnit]:
    """Read each cell again after its gene. Returns those that had one."""
    owned = list(_owned_cells(blocks))
    texts = list(dict.fromkeys(f"{gene} {cell.text}" for cell, gene in owned))
    found = dict(zip(texts, entities_in([Paper(title=text) for text in texts], finder), strict=True))
    for cell, gene in owned:
        variants = [each for each in found[f"{gene} {cell.text}"] if each.kind == "variant"]
        cell.names = [each for each in cell.names if each.kind != "variant"] + variants
    return [cell for cell, _ in owned]


def _owned_cells(blocks: Sequence[tuple[TextBlock, list[TextUnit]]]) -> Iterator[tuple[TextUnit, str]]:
    label, of_caption, above, of_column = "", list[str](), dict[int, str](), dict[int, str]()
    for block, units in blocks:
        if block.section != label or block.kind == "paragraph":
            label, of_caption, above, of_column = block.section, [], {}, {}
        if block.kind == "caption":
            of_caption = list(dict.fromkeys(gene for unit in units for gene in unit.genes))
        elif block.kind == "row":
            named = {at: cell.genes[0] for at, cell in enumerate(units) if len(cell.genes) == 1}
            filled = [at for at, cell in enumerate(units) if cell.text]
            if not block.headings and len(filled) > 1:
                of_column |= named
            # A gene that is given once holds for the rows under it, until its column has another entry.
            inherited = {at: gene for at, gene in above.items() if at not in filled or at < 0}
            beside = {at: gene for at, gene in named.items() if at not in of_column}
            for at in filled:
                if not units[at].named("gene"):
                    owners = [of_column.get(at), _nearest(beside, at), _nearest(inherited, at)]
                    owner = next(filter(None, owners), of_caption[0] if len(of_caption) == 1 else None)
                    if owner and _may_belong(units[at], owner):
                        yield units[at], owner
            above = inherited | beside
            if any(units[at].named("gene") for at in filled[:1]) or len(filled) == 1:
                # One that heads a group, alone in its row, also holds for its own column.
                above.pop(-1, None)
                if len(filled) == 1 and named:
                    above = {-1: named[filled[0]]}


def _nearest(genes: dict[int, str], column: int) -> str | None:
    """The nearest to the left, or else to the right."""
    return genes[min(genes, key=lambda at: (at > column, abs(at - column)))] if genes else None


def _may_belong(cell: TextUnit, gene: str) -> bool:
    """A hotspot knows better than the layout, where a gene's name is centred beside its rows."""
    variants = [variant for name in cell.named("variant") if (variant := parse(name))]
    if not variants:
        return len(cell.text) < _LONGEST_CLASS and bool(re.search("[A-Za-z]{3}|[A-Z][0-9]", cell.text))
    usual = ((each.gene, usual_genes(each)) for each in variants)
    return not any(own in genes and gene not in genes for own, genes in usual)
