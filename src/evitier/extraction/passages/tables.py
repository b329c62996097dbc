"""The gene of a change in a table, which stands in another cell, a column's heading or the caption."""

import re
from collections.abc import Iterator, Sequence

from evitier.domain.full_text import TextBlock
from evitier.domain.paper import Paper
from evitier.extraction.passages.names import TextUnit, entities_in
from evitier.lexicon.mentions import MentionFinder
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.genes import role_of
from evitier.lexicon.variants.hotspots import FAMOUS, usual_genes
from evitier.lexicon.variants.symbols import gene_named
from evitier.lexicon.variants.variant import Variant

_LONGEST_CLASS = 30
"""Characters in a cell such as "Amplification", which is a variant only together with its gene."""
_GENE_COLUMN = re.compile(r"(?i)\b(?:genes?|symbol)\b")


def give_cells_their_genes(
    blocks: Sequence[tuple[TextBlock, list[TextUnit]]], title: TextUnit, finder: MentionFinder
) -> list[TextUnit]:
    """Read each cell again after its gene. Returns those that had one."""
    owned: list[tuple[TextUnit, str]] = []
    table = _TableGenes("", title)
    for block, units in blocks:
        if block.section != table.label or block.kind == "paragraph":
            table = _TableGenes(block.section, title)
        if block.kind == "caption":
            table.read_caption(units)
        elif block.kind == "row":
            owned += table.owners(units, block.headings, block.page_at(0))
    texts = list(dict.fromkeys(f"{gene} {cell.text}" for cell, gene in owned))
    found = dict(zip(texts, entities_in([Paper(title=text) for text in texts], finder), strict=True))
    for cell, gene in owned:
        variants = [
            x for x in found[f"{gene} {cell.text}"] if x.kind == "variant" and not _may_be_code(x.name)
        ]
        cell.names = [each for each in cell.names if each.kind != "variant"] + variants
    return [cell for cell, _ in owned]


class _TableGenes:
    """The genes that hold at a row, as one table is read from the top."""

    def __init__(self, label: str, title: TextUnit) -> None:
        self.label = label
        self._page: int | None = None
        self._of_caption = title.genes[0] if len(title.genes) == 1 else None
        """Or of the paper's title. It holds until the table itself names a gene."""
        self._of_group: str | None = None
        """From a row that has nothing but a gene's name."""
        self._of_column: dict[int, str] = {}
        self._words: dict[str, str] = {}
        """The cell in which each gene was last named."""
        self._above: dict[int, str] = {}
        """By column, a gene that was given once for several rows."""

    def read_caption(self, sentences: list[TextUnit]) -> None:
        if genes := {gene for sentence in sentences for gene in sentence.genes}:
            self._of_caption = genes.pop() if len(genes) == 1 else None

    def owners(
        self, cells: list[TextUnit], headings: list[str], page: int | None
    ) -> Iterator[tuple[TextUnit, str]]:
        if page != self._page:  # a cell for several rows may be printed on either page
            self._page, self._above = page, {}
        filled = [at for at, cell in enumerate(cells) if cell.text]
        columns = {at for at, heading in enumerate(headings) if _GENE_COLUMN.search(heading)}
        named = {at: gene for at in filled if (gene := _gene_in(cells[at], is_expected=at in columns))}
        if named or columns:
            self._of_caption = None
        if not headings and len(filled) > 1 and not _is_data(cells, named):
            self._of_column = named
            return
        beside = {at: gene for at, gene in named.items() if at in columns or not columns}
        beside = {at: gene for at, gene in beside.items() if at not in self._of_column}
        self._words |= {gene: cells[at].text for at, gene in named.items()}
        self._above = {at: gene for at, gene in self._above.items() if at not in filled} | beside
        if len(filled) == 1 and not cells[filled[0]].named("variant"):
            self._of_group = named.get(filled[0])
        for at in filled:
            if at not in named and not cells[at].named("gene"):
                of_caption = self._of_caption if cells[at].named("variant") else None
                owners = self._of_column.get(at), _nearest(self._above, at), self._of_group, of_caption
                if (owner := next(filter(None, owners), None)) and _may_belong(cells[at], owner):
                    if owner not in (*named.values(), self._of_column.get(at)):
                        cells[at].under = self._words.get(owner, "")
                    yield cells[at], owner


def _gene_in(cell: TextUnit, *, is_expected: bool) -> str | None:
    """Alone in a cell, MET and KIT are genes, while PR and PD are responses."""
    gene = gene_named(cell.text) if len(cell.text) < _LONGEST_CLASS else None
    if gene and (is_expected or (gene == cell.text and role_of(gene))):
        return gene
    drivers = [variant.gene for variant in _variants_in(cell) if variant.partner]
    genes = drivers or cell.genes
    return genes[0] if len(genes) == 1 and len(cell.text) > 2 else None


def _variants_in(cell: TextUnit) -> list[Variant]:
    return [variant for name in cell.named("variant") if (variant := parse(name))]


def _may_be_code(name: str) -> bool:
    """In a cell, T878 is more often a sample than a residue."""
    variant = parse(name)
    return bool(
        variant and variant.codons and not variant.change and variant.gene not in usual_genes(variant)
    )


def _is_data(cells: list[TextUnit], genes: dict[int, str]) -> bool:
    """A first row that gives one gene and a change: the table has no headings, or goes on from a page."""
    others = (cell for at, cell in enumerate(cells) if at not in genes)
    return len(genes) == 1 and any(variant.change for cell in others for variant in _variants_in(cell))


def _nearest(genes: dict[int, str], column: int) -> str | None:
    """The nearest to the left, or else to the right."""
    return genes[min(genes, key=lambda at: (at > column, abs(at - column)))] if genes else None


def _may_belong(cell: TextUnit, gene: str) -> bool:
    """The layout decides, except for a change that is so well known that tables leave its gene out."""
    if not (variants := _variants_in(cell)):
        return len(cell.text) < _LONGEST_CLASS and bool(re.search("[A-Za-z]{3}|[A-Z][0-9]", cell.text))
    return all(each.label not in FAMOUS or gene in usual_genes(each) for each in variants)
