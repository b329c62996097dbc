"""Tell a change from a cell line, a gene or a code that is spelt like one."""

import re
from bisect import bisect_right
from operator import attrgetter

from evitier.domain.entities import Entity
from evitier.extraction.variants.passage import Passage, VariantMention
from evitier.lexicon.variants.hotspots import FAMOUS, usual_genes
from evitier.lexicon.variants.symbols import gene_named
from evitier.text.patterns import lazy_regex

_CELL_LINES = (
    "A375M A375P A375R A375S A2780S A2780R A549R A549T C33A C57L F344N H295R H460M H460R H1299R H3122R H69V"
    " K562R K562S K1735M L5178Y M14K P388D R26R T24T T47D T84N T98G"
)
_NAMES = frozenset(f"{_CELL_LINES} S100A S100P P450C P450S".split())
_PLAIN = lazy_regex(r"[A-Z*](\d+)(?:[A-Z*]| (?:del|ins|dup)\w*)")
_MUTATED = r"\)? (?:missense |point )?(?:muta|substitution)"
_CALLED_A_MUTATION = lazy_regex(_MUTATED)
_CALLED_A_CHANGE = lazy_regex(rf"{_MUTATED}|\)? (?:variant|polymorphism|allele)")
_CODE_FOLLOWS = lazy_regex(
    r"\b(?:cat(?:alog(?:ue)?)?|lot|model|product|ref|tables?|fig(?:ure)?s?)\.?(?: nos?\.?| numbers?)?[: #]+"
    r"(?:\w*\d\w*(?:,|,? and) )*$"
)
_START = attrgetter("start")


def real_changes(passage: Passage, shapes: list[VariantMention]) -> list[VariantMention]:
    """The shapes that are changes. One that is joined to its gene, as in `BRAFV600E`, gets that gene."""
    real: list[VariantMention] = []
    for mention in shapes:
        start, change = mention.start, mention.changes[0]
        if change.exons or mention.gene:
            real.append(mention)
            continue
        at = bisect_right(passage.others, start, key=_START)
        before = passage.others[at - 1] if at else None
        is_hotspot = bool(usual_genes(change))
        if before and before.end > start:
            if not (before.start == start and is_hotspot):
                continue
            before = passage.others[at - 2] if at > 1 else None
        if passage.even[start - 1 : start].isalnum():
            if not is_hotspot and (change.change is None or mention.end - start < 5):
                continue
            mention.gene = _joined_gene(passage.even, before, start)
            after_small_letter = passage.even[start - 1].islower() and mention.end - start == 5
            if mention.gene or after_small_letter or (change.change and change.label in FAMOUS):
                real.append(mention)
            continue
        beside_gene = bool(before and before.kind == "gene" and 0 <= start - before.end < 3)
        in_list = bool(real) and start - real[-1].end < 7
        if _is_change(passage, mention, is_hotspot, beside_gene, in_list):
            real.append(mention)
    return real


def _joined_gene(text: str, before: Entity | None, start: int) -> str | None:
    if before and before.kind == "gene" and before.end == start:
        return before.name
    word = re.split(r"[^\w-]", text[max(start - 16, 0) : start])[-1]
    return gene_named(word) or gene_named(word.rpartition("-")[2])


def _is_change(
    passage: Passage, mention: VariantMention, is_hotspot: bool, beside_gene: bool, in_list: bool
) -> bool:
    text, change, written = passage.folded, mention.changes[0], passage.even[mention.start : mention.end]
    if change.change is None and not change.label.startswith("Codon"):
        # A residue alone, such as V600, is spelt like a thousand other things.
        called = bool(_CALLED_A_MUTATION.match(text, mention.end))
        if is_hotspot:
            return beside_gene or called or in_list or len(written) > 3
        return beside_gene and called and len(written) > 3 and not re.fullmatch(r"H\d{4}", written)
    plain = _PLAIN.fullmatch(written)
    if is_hotspot or not plain:
        return True
    called = bool(_CALLED_A_CHANGE.match(text, mention.end))
    if written in _NAMES or (written[0] in "*X" and not (called or beside_gene)):
        return False
    if not (called or beside_gene) and _CODE_FOLLOWS.search(text, max(mention.start - 50, 0), mention.start):
        return False
    if len(plain[1]) == 1:
        # So is a change in the first nine codons: E2F, P2X, T2D, "E1 deletion".
        is_marked = called or in_list or text.endswith("mutations (", 0, mention.start)
        return is_marked and not gene_named(written)
    return beside_gene or not (
        text.endswith("nci ", 0, mention.start) or text.startswith(" cell line", mention.end)
    )
