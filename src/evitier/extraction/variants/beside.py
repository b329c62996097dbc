"""What the words beside a gene say of it: "EML4-ALK", "KRAS or NRAS mutations", "loss of PTEN"."""

import re
from functools import lru_cache
from itertools import zip_longest

from evitier.domain.entities import Entity
from evitier.extraction.variants.negation import Negation, negation
from evitier.extraction.variants.passage import Found, Passage
from evitier.extraction.variants.wording import AFTER, LEAD_ENDINGS, NO_LEAD, Lead, lead_of, variants_of
from evitier.lexicon.variants.fusions import FUSING, fusion, is_known_fusion, may_fuse
from evitier.lexicon.variants.symbols import gene_named
from evitier.text.patterns import lazy_regex

_JOINTS = {"::": "::", "/": "/", "-": "-", "--": "-", ":": "-"}
_LINKS = (", ", " and ", " or ", ", and ", ", or ", " and/or ", " nor ", "/")
_LIST = frozenset(closing + link for closing in ("", "-", ")") for link in _LINKS)
_ALTERNATIVE = (" or ", " nor ")
_FUSED = lazy_regex(
    r"\)?(?: (?!nuclear)\w+)??(?: gene)? (?:fusions?|rearrange(?:ments?|d)|translocations?|chimer\w+)\b"
)
_FUSED_BEFORE = lazy_regex(r"(?:fusions?|chimeric|rearrangements?)(?: \w+){0,2}[,:]? \(?\Z")
_JOINED_NAMES = lazy_regex(r"(?<![\w-])([A-Z][A-Z\d]{1,9})-([A-Z][A-Z\d]{1,9})\b")
_PHOSPHORYLATED = (" p-", "(p-", "phospho-", "phosphorylated ")

_Phrase = tuple[int, Negation | None]
"""Where the words for a class end, and how they were denied."""


def beside_genes(passage: Passage) -> list[Found]:
    """The fusions and classes of alteration that a passage gives its genes."""
    found: list[Found] = []
    text, genes = passage.folded, _with_partners(passage)
    first, fused = 0, False
    last_phrase: _Phrase = (0, None)
    for following, (gene, other) in enumerate(zip_longest(genes, genes[1:]), 1):
        if other and other.start - gene.end < 10 and not fused:
            gap = passage.even[gene.end : other.start]
            if gap in _JOINTS and (pair := _fusion(passage, gene, _JOINTS[gap], other)):
                if not negation(passage, pair[0], pair[1]):
                    found.append(pair)
                first, fused = following, True
                continue
            if gap in _LIST or (gap == " (" and gene.name == other.name):
                continue
        start, after, lead = genes[first].start, AFTER.match(text, gene.end), NO_LEAD
        if text[start - 3 : start] in LEAD_ENDINGS:
            lead = lead_of(text, last_phrase[0], start)
        if after and other and other.start == after.end() + 1 and after["second"]:
            after = AFTER.match(text, gene.end, after.end("words"))  # "EGFR mutations and wild-type KRAS"
        if after or lead.kinds:
            variants, last_phrase = _classes(passage, genes[first:following], lead, after, last_phrase)
            # What follows a fusion is the fusion's own, except the mutations of its second gene.
            found += [each for each in variants if each[2].alteration == "mutation"] if fused else variants
        first, fused = following, False
    return found


def _classes(
    passage: Passage, genes: list[Entity], lead: Lead, after: re.Match[str] | None, last_phrase: _Phrase
) -> tuple[list[Found], _Phrase]:
    """The variants of a list of genes, from the words before its first and after its last."""
    start, end, edges = genes[0].start, genes[-1].end, passage.edges
    opening, words = start + lead.kinds[0][0] if lead.kinds else start, after[0] if after else ""
    # "Mutant BRAF V600E", "V600E mutation of BRAF" and "V600E BRAF mutation" are the change itself.
    if edges and (opening - 1 in edges or end in edges or end + 1 in edges):
        lead, words = NO_LEAD, "" if "mut" in words else words
    closing = end + len(words)
    denied = negation(passage, opening, closing)
    # A denial runs on in "without EGFR mutations or ALK fusions".
    last_end, last_denied = last_phrase
    if last_denied and opening - last_end < 6 and passage.folded[last_end:opening] in _ALTERNATIVE:
        denied = last_denied
    found = []
    if not passage.even.endswith(_PHOSPHORYLATED, 0, start):
        names = (genes[0].name,) if len(genes) == 1 else tuple(gene.name for gene in genes)
        for begin, stop, variant in variants_of(lead, names, words, denied):
            origin = start if begin < 0 else end
            found.append((origin + begin, origin + stop, variant))
    return found, (closing, denied)


def _with_partners(passage: Passage) -> list[Entity]:
    """The genes, with both sides of each well-known fusion that was found as one name or by one side only."""
    text = passage.even
    genes: list[Entity] = []
    for gene in passage.genes:
        if genes and gene.start < genes[-1].end:
            continue
        joined = gene.name in FUSING or gene.id is None
        if joined and "-" in text[max(gene.start - 1, 0) : gene.end + 1]:
            names = _JOINED_NAMES.search(text, max(gene.start - 11, 0), gene.end + 12)
            if names and names.start() <= gene.start < names.end() and (pair := _known_pair(*names.groups())):
                if genes and genes[-1].end > names.start():
                    genes.pop()
                for side, name in enumerate(pair, 1):
                    genes.append(Entity("gene", gene.field, *names.span(side), names[side], None, name))
                continue
        genes.append(gene)
    return genes


@lru_cache(maxsize=2_000)
def _known_pair(first_name: str, second_name: str) -> tuple[str, str] | None:
    first, second = gene_named(first_name), gene_named(second_name)
    return (first, second) if first and second and is_known_fusion(first, "-", second) else None


def _fusion(passage: Passage, first: Entity, joint: str, second: Entity) -> Found | None:
    said = _FUSED.match(passage.folded, second.end)
    if not is_known_fusion(first.name, joint, second.name):
        if not may_fuse(first.name, second.name):
            return None
        if not (said or _FUSED_BEFORE.search(passage.folded, max(first.start - 45, 0), first.start)):
            return None
    return first.start, said.end() if said else second.end, fusion(first.name, second.name)
