"""Tie each change to its own gene."""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import chain, pairwise
from operator import attrgetter

from evitier.domain.entities import Entity
from evitier.extraction.variants.passage import Passage, VariantMention
from evitier.lexicon.variants.hotspots import FAMOUS, usual_genes
from evitier.lexicon.variants.symbols import family_members
from evitier.text.patterns import lazy_regex

# These patterns read folded text.
_NOUN = (
    r"(?:genes?|protein|kinase|domain|promoter|muta(?:tions?|nts?|ted)|variants?|polymorphisms?|snps?"
    r"|alleles?|substitutions?|deletions?|insertions?|missense|point|nonsense|somatic|germline|activating"
    r"|resistance|gatekeeper|hotspot|secondary|genotypes?|transition|transversion|non|exon \d+|codon \d+)"
)
_TOUCHING = lazy_regex(r"\)?[ :_*^]?[(\[]?")
_AFTER_GENE = lazy_regex(rf"\)?(?: {_NOUN}){{0,4}}(?: (?:at|in|with))?[,:]? ?[(\[]?")
_BEFORE_GENE = lazy_regex(
    rf"[)\]]?(?: {_NOUN}){{0,3}}"
    r"(?P<link>,? (?:of|in|within|at)(?: (?:exon|intron) \d+ of)?(?: the)?(?: human)?)? "
)
_LISTED = lazy_regex(r"[)\]]?(?: \([^()]{1,20}\))?(?:[,;/+]| ?\+|,? (?:and|or|and/or|nor))? ?(?:the )?[(\[]?")
_SENTENCE_END = lazy_regex(r"\. [A-Z]")
_RESPECTIVELY = lazy_regex(r"\)?,? respectively")
_NEAR = 60
_OF_SEQUENCE = ("mutation", "polymorphism", "wild type")
_START = attrgetter("start")


def tie_by_wording(passage: Passage) -> None:
    """Give a gene to each list of changes that the wording itself ties to one."""
    mentions, first = passage.mentions, 0
    for following, last in enumerate(mentions, 1):
        if following < len(mentions):
            other = mentions[following]
            if not other.gene and _LISTED.fullmatch(passage.folded, last.end, other.start):
                continue
        listed, first = mentions[first:following], following
        if _tie_respectively(passage, listed):
            continue
        gene, touching = _gene_of_list(passage, listed[0], last)
        name = listed[0].gene or (gene.name if gene else None)
        start = min(gene.start, listed[0].start) if gene else listed[0].start
        for member in listed:
            if (start, last.end) != (member.start, member.end):
                member.phrase = start, last.end
            # In "MET amplification, T790M" the hotspot knows better than the wording.
            change = member.changes[0]
            if (
                change.label not in FAMOUS
                or (touching and member is listed[0])
                or name in usual_genes(change)
            ):
                member.gene = member.gene or name


def _tie_respectively(passage: Passage, listed: list[VariantMention]) -> bool:
    """As in "SMO and PTCH1 (R130W and T77I, respectively)"."""
    if len(listed) < 2 or listed[0].gene or not _RESPECTIVELY.match(passage.folded, listed[-1].end):
        return False
    genes = passage.genes[: bisect_left(passage.genes, listed[0].start, key=_START)][-len(listed) :]
    is_list = all(_LISTED.fullmatch(passage.folded, a.end, b.start) for a, b in pairwise(genes))
    if len(genes) < len(listed) or not is_list or listed[0].start - genes[-1].end > _NEAR:
        return False
    for member, gene in zip(listed, genes, strict=True):
        member.gene = gene.name
    return True


def _gene_of_list(
    passage: Passage, first: VariantMention, last: VariantMention
) -> tuple[Entity | None, bool]:
    """The gene before or after a list of changes, and whether it touches the first of them."""
    text, genes = passage.folded, passage.genes
    at = bisect_left(genes, first.start, key=_START)
    if first.changes[0].exons and at < len(genes) and genes[at].start < first.end:
        return genes[at], True  # "exon 11 KIT mutations"
    before = genes[at - 1] if at and 0 <= first.start - genes[at - 1].end < _NEAR else None
    if before and _TOUCHING.fullmatch(text, before.end, first.start):
        return before, True
    at = bisect_left(genes, last.end, at, key=_START)
    after = None
    if at < len(genes) and genes[at].start - last.end < _NEAR:
        after = _BEFORE_GENE.fullmatch(text, last.end, genes[at].start)
    if before and not (after and after["link"]) and _AFTER_GENE.fullmatch(text, before.end, first.start):
        return before, False
    return (genes[at] if after else None), False


def tie_by_context(passages: list[Passage]) -> None:
    """Give the other changes the gene that the whole paper makes likeliest."""
    vague = context = None
    for passage in passages:
        for mention in passage.mentions:
            if vague is None:
                vague = {gene.name for each in passages for gene in each.genes if gene.id is None}
            if mention.gene is None or mention.gene in vague:
                context = context or _Context(passages, vague)
                mention.gene = context.gene_of(mention, passage)


def move_to_driver(passages: list[Passage]) -> None:
    """Give a fusion's driver the changes of a partner that is never named alone: F317L BCR-ABL is in ABL1."""
    drivers = {found.partner: found.gene for each in passages for *_, found in each.found if found.partner}
    for passage in passages if drivers else ():
        for gene in passage.genes:
            sides = passage.even[gene.start - 1 : gene.start] + passage.even[gene.end : gene.end + 1]
            if set(sides).isdisjoint("-/:"):
                drivers.pop(gene.name, None)
    for mention in chain.from_iterable(each.mentions for each in passages):
        if mention.gene in drivers and not mention.changes[0].partner:
            mention.gene = drivers[mention.gene]


class _Context:
    """What a paper says of its genes. `vague` ones are families, and names that HGNC lacks."""

    def __init__(self, passages: list[Passage], vague: set[str]) -> None:
        self._vague = vague
        self._salience: Counter[str] = Counter()
        self._tied: dict[str, list[str]] = {}
        mutated = []
        for passage in passages:
            self._salience.update(
                [gene.name for gene in passage.genes] * (1 + 2 * (passage.field == "title"))
            )
            mutated += [v.gene for _, _, v in passage.found if v.gene and v.alteration in _OF_SEQUENCE]
            for mention in passage.mentions:
                if mention.gene and mention.gene not in vague:
                    mutated.append(mention.gene)
                    tied = self._tied.setdefault(mention.changes[0].label, [])
                    if mention.gene not in tied and len(tied) < 8:
                        tied.append(mention.gene)
        self._mutated = set(mutated)
        self._salience.update(mutated * 4)
        self._main = self._likeliest([gene for gene in self._salience if gene not in vague] or list(vague))

    def _likeliest(self, genes: list[str]) -> str | None:
        return max(sorted(genes), key=self._salience.__getitem__, default=None)

    def gene_of(self, mention: VariantMention, passage: Passage) -> str | None:
        change = mention.changes[0]
        usual = usual_genes(change)
        if mention.gene and (members := family_members(mention.gene)):
            fitting = [gene for gene in members if gene in usual]
            named = [gene for gene in fitting or members if gene in self._salience]
            return fitting[0] if len(fitting) == 1 else self._likeliest(named) or mention.gene
        candidates = self._tied.get(change.label) or [gene for gene in usual if gene in self._salience]
        if len(candidates) == 1:
            return candidates[0]
        if not candidates and change.label in FAMOUS:
            return FAMOUS[change.label]
        if not candidates and change.change is None and not change.exons and change.label[1:].isdigit():
            return None  # A residue alone is too easily something else.
        return self._in_sentence(mention, passage, candidates) or self._likeliest(candidates) or self._main

    def _in_sentence(self, mention: VariantMention, passage: Passage, candidates: list[str]) -> str | None:
        """The nearest gene before the change in its sentence that may be its own."""
        at = bisect_right(passage.genes, mention.start, key=_START)
        for gene in reversed(passage.genes[max(at - 8, 0) : at]):
            if mention.start - gene.end > 400 or _SENTENCE_END.search(
                passage.even, gene.end, mention.start + 1
            ):
                break
            if gene.name in candidates or (not candidates and self._is_contender(gene.name)):
                return gene.name
        return None

    def _is_contender(self, gene: str) -> bool:
        if gene in self._vague or self._main is None:
            return False
        return gene in self._mutated or 2 * self._salience[gene] > self._salience[self._main]
