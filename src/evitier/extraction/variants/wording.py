"""What the folded words before and after a list of genes mean. Wording repeats, so all of it is cached."""

import re
from dataclasses import dataclass
from functools import lru_cache

from evitier.extraction.variants.negation import Negation
from evitier.extraction.variants.passage import Found
from evitier.lexicon.variants import classes
from evitier.lexicon.variants.classes import (
    CLASS,
    STAR_ALLELE,
    class_in_gene,
    class_named,
    star_allele,
    with_degree,
)
from evitier.lexicon.variants.fusions import TRANSLOCATED
from evitier.lexicon.variants.spelling import endings
from evitier.lexicon.variants.symbols import gene_named
from evitier.text.patterns import by_initial, lazy_regex

_MODIFIERS = (
    "gene genes oncogene oncogenes proto protooncogene protein mrna receptor locus somatic germline germ line"
    " activating inactivating point missense nonsense hotspot driver oncogenic genomic genetic homozygous"
    " heterozygous focal sensitizing sensitising resistance secondary tumor tumour suppressor tyrosine kinase"
    " domain nuclear immunohistochemical ihc"
).split()
_MODIFIER = by_initial("|".join([*_MODIFIERS, "gain of function"]))
_SECOND = "(?:muta|amplifi|over ?express|express|delet|loss|gain|fusion|rearrange|transloc|methylat)[a-z]*"
# "EGFR deletions in exon 19" is no deletion of the gene.
_IN_EXON = r"deletions? (?:in |of |within |at )?\(?exon"
AFTER = lazy_regex(
    r"\)?(?:/(?P<sibling>[\db])\)?)?"
    r"(?: exon \d+(?= wild| wt))?"
    rf"(?: (?:{_MODIFIER})){{0,3}}?"
    r"(?:(?P<verb> (?:is|was|are|were)(?: [a-z]+ly| often| also)?)? (?:\((?!\w+ed in ))?|[(/]|(?=wt|mut|amp))"
    rf"(?P<words>(?!{_IN_EXON}){CLASS})\b"
    rf"(?:(?:,? (?:and|or|and/or) |/|, )(?P<second>{_SECOND})\b(?!(?: levels?)? (?:of|in)\b))?"
    rf"|(?P<plus>\+|\(\+\))(?!\d|/ )|(?P<mutant>m\b)|(?P<star>{STAR_ALLELE})"
)
"""The words of a class, from the end of a gene."""

_SKIPPED = frozenset([*_MODIFIERS, "the", "both", "either", "human"])
_PREPOSITIONS = frozenset("of in within involving affecting for".split())
_VERBS = frozenset("were was are is found detected identified observed occur occurred".split())
_CONJUNCTIONS = ("and", "or", "and/or")
_ADJECTIVES = ("ed", "ing", "mutant", "type", "wt", "express", "expresses")
_DEGREES = classes.MORE | classes.LESS
_VOCABULARY = frozenset([*_SKIPPED, *_PREPOSITIONS, *_VERBS, *_CONJUNCTIONS, *_DEGREES, *classes.CLASS_WORDS])
LEAD_ENDINGS = endings([*_SKIPPED, *_PREPOSITIONS, *_ADJECTIVES, *_DEGREES])

_REACH = 80
_PLUS_IS_STATUS = frozenset("ALK AR CD274 ERBB2 ESR1 PGR RET ROS1".split())
# In papers these are nearly always what was measured, not what a tumour has.
_NOT_A_STATE = (classes.COPY_NUMBER, classes.MOVEMENT, classes.PHOSPHORYLATION)
_WHEN_ABSENT = {classes.MUTATION: classes.WILD_TYPE, classes.EXPRESSION: classes.LOSS}


@dataclass(frozen=True, eq=False)
class Lead:
    """The meaning of the words before a gene. Hashed by identity, since each wording is read once."""

    kinds: tuple[Found, ...] = ()
    """The classes, with offsets from the gene's start."""
    degree: str = ""
    """A word such as "high"."""


NO_LEAD = Lead()


def lead_of(text: str, floor: int, start: int) -> Lead:
    """What the words from `floor` on say of the gene at `start`, which follows them after a space."""
    near = text[start - _REACH if start - _REACH > floor else floor : start - 1]
    rest, _, word = near.rpartition(" ")
    lead = ""
    while word in _VOCABULARY or _may_lead(word):
        lead = f"{word} {lead}"
        rest, _, word = rest.rpartition(" ")
    return _read_lead(lead) if lead else NO_LEAD


@lru_cache(maxsize=20_000)
def _may_lead(word: str) -> bool:
    word = word.lstrip("(")
    return word in _VOCABULARY or any(map(class_named, (word, f"wild {word}", f"protein {word}")))


@lru_cache(maxsize=20_000)
def _read_lead(lead: str) -> Lead:
    """Read from the right: "mutant", "high", "mutations or loss of the"."""
    words, end = lead.split(), -1
    while words and words[-1] in _SKIPPED:
        end -= len(words.pop()) + 1
    degree = next((word for word in words[-2:] if word.lstrip("(") in _DEGREES), None)
    if degree and words[-1] in (degree, "in"):
        return Lead(degree=degree.lstrip("("))
    if words and words[-1] in _PREPOSITIONS:
        end -= len(words.pop()) + 1
        while words and words[-1] in _VERBS:
            end -= len(words.pop()) + 1
    elif not (words and words[-1].endswith(_ADJECTIVES)):
        return NO_LEAD
    kinds: list[Found] = []
    while True:
        phrases = (" ".join(words[-count:]).lstrip("(") for count in (4, 3, 2, 1))
        phrase = next((phrase for phrase in phrases if class_named(phrase)), "")
        if not (kind := class_named(phrase)) or kind is classes.POSITIVE:
            break
        kinds.insert(0, (end - len(phrase), end, kind))
        del words[-phrase.count(" ") - 1 :]
        if not (words and words[-1] in _CONJUNCTIONS):
            break
        end -= len(phrase) + len(words.pop()) + 2
    return Lead(tuple(kinds)) if kinds else NO_LEAD


@lru_cache(maxsize=50_000)
def variants_of(
    lead: Lead, genes: tuple[str, ...], words_after: str, denied: Negation | None
) -> tuple[Found, ...]:
    """The variants that some wording gives a list of genes.

    Args:
        lead: What stands before the first gene.
        genes: The genes' names.
        words_after: A match of `AFTER` at the last gene's end, or nothing.
        denied: How the text denies the whole phrase, if it does.

    Returns:
        Variants whose offsets are negative from the first gene's start, or else from the last one's end.
    """
    match = AFTER.match(words_after)
    before, after = list(lead.kinds), _after(match, genes[-1], lead.degree) if match else []
    if before and after:
        if after[0][2] is classes.EXPRESSION or before[-1][2] is classes.WILD_TYPE:
            after = []  # "Loss of PTEN expression" and "wild-type KRAS mutation status" say one thing.
        elif before[-1][1] < -1:
            before = []  # "Loss of EGFR mutations" is about the mutations.
    said = [found for found in before + after if found[2] not in _NOT_A_STATE]
    if denied:
        instead = _WHEN_ABSENT.get(said[0][2]) if said and denied != "not found" else None
        said = [(said[0][0], said[0][1], instead)] if instead else []
    if match and match["sibling"] and (sibling := gene_named(genes[-1][:-1] + match["sibling"])):
        genes += (sibling,)
    return tuple(
        (start, end, class_in_gene(kind, gene))
        for start, end, kind in said
        for gene in dict.fromkeys(genes)
        if _has_variants(gene) and (kind is not classes.TRANSLOCATION or gene in TRANSLOCATED)
    )


@lru_cache(maxsize=20_000)
def _has_variants(gene: str) -> bool:
    """False for a paper's own abbreviation, and for a family whose name is a word, such as histone."""
    return gene_named(gene) == gene and gene.replace("orf", "").isupper()


def _after(match: re.Match[str], gene: str, degree: str) -> list[Found]:
    if match["words"] is None:
        if match["plus"]:
            kind = classes.POSITIVE if gene in _PLUS_IS_STATUS else None
        else:
            kind = classes.MUTATION if match["mutant"] else star_allele(gene, match[0])
        return [(0, match.end(), kind)] if kind else []
    if match["verb"] and not match["words"].endswith(("ed", "type", "positive")):
        return []
    first, second = class_named(match["words"]), class_named(match["second"] or "")
    found = [(match.start("words"), match.end("words"), with_degree(first, degree))] if first else []
    if second and second is not first:
        found.append((match.start("second"), match.end("second"), second))
    return found
