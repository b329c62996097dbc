"""The variants of a paper, each named with its own gene."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from evitier.domain.batch import Batch
from evitier.domain.entities import Entity
from evitier.domain.paper import Paper
from evitier.extraction.variants.beside import beside_genes
from evitier.extraction.variants.lookalikes import real_changes
from evitier.extraction.variants.markers import add_markers
from evitier.extraction.variants.negation import add_negations, negation
from evitier.extraction.variants.owners import move_to_driver, tie_by_context, tie_by_wording
from evitier.extraction.variants.passage import Passage, VariantMention
from evitier.extraction.variants.scanning import changes_in
from evitier.lexicon.variants.classes import other_than
from evitier.lexicon.variants.hotspots import in_gene

_START = attrgetter("start")


def with_variants(batch: Batch, others: Sequence[list[Entity]]) -> list[list[Entity]]:
    """Each paper's mentions with its variants: the title's first, then by start, the longest first.

    A variant's span holds its own words, such as "V600E" or "amplification", and its name adds the gene.

    Args:
        batch: The papers to read.
        others: The genes, diseases and therapies of each, in that order.
    """
    pairs = [_passages(paper, named) for paper, named in zip(batch.papers, others, strict=True)]
    passages = list(chain.from_iterable(pairs))
    add_negations(batch, passages)
    shapes = [(passage, found) for passage in passages if (found := changes_in(passage.even))]
    for passage, found in shapes:
        passage.mentions = real_changes(passage, found)
        passage.edges = {edge for mention in passage.mentions for edge in (mention.start, mention.end)}
    for passage, _ in shapes:
        tie_by_wording(passage)
    for passage in passages:
        if passage.genes:
            passage.found = beside_genes(passage)
    add_markers(passages)
    for pair in pairs:
        if pair[0].mentions or pair[1].mentions:
            tie_by_context(pair)
            move_to_driver(pair)
    for passage, _ in shapes:
        for mention in passage.mentions:
            _name(passage, mention)
    return [_entities(title) + _entities(abstract) for title, abstract in pairs]


def _passages(paper: Paper, others: list[Entity]) -> list[Passage]:
    in_title = bisect_left(others, True, key=lambda other: other.field == "abstract")
    return [
        Passage("title", paper.title, others[:in_title]),
        Passage("abstract", paper.abstract, others[in_title:]),
    ]


def _entities(passage: Passage) -> list[Entity]:
    """Placing the few variants among the others is quicker than sorting them all."""
    entities, text = passage.others.copy(), passage.text
    for start, end, variant in passage.found:
        at = bisect_right(entities, start, key=_START)
        while at and entities[at - 1].start == start and entities[at - 1].end < end:
            at -= 1
        entities.insert(at, Entity("variant", passage.field, start, end, text[start:end], None, variant.name))
    return entities


def _name(passage: Passage, mention: VariantMention) -> None:
    """Add a mention's variants to the passage, unless the text denies them."""
    start, end, gene = mention.start, mention.end, mention.gene
    denied = negation(passage, start, end)
    opening, closing = mention.phrase or (start, end)
    if not denied and mention.phrase:
        denied = negation(passage, opening, closing)
    # "Wild-type KRAS (codons 12 and 13)" says where no mutation is.
    if not mention.changes[0].change and passage.folded.endswith("wild type ", 0, opening):
        return
    for change in mention.changes:
        if gene is None and (change.change is None or denied):
            continue
        variant = in_gene(change, gene)
        if not denied:
            passage.found.append((start, end, variant))
        elif denied == "other than" and variant.codons:
            passage.found.append((start, end, other_than(variant)))
