"""The words for a whole class of alteration: "amplification", "loss of", "wild-type"."""

import re
from dataclasses import replace
from functools import lru_cache

from evitier.lexicon.variants.fusions import POSITIVE_MEANS_FUSED, fusion
from evitier.lexicon.variants.variant import Variant
from evitier.text.patterns import by_initial, lazy_regex

MUTATION = Variant(None, "mutation", "Mutation")
WILD_TYPE = Variant(None, "wild type", "Wildtype")
FUSION = Variant(None, "fusion", "Fusion")
TRANSLOCATION = Variant(None, "fusion", "Translocation")
MOVEMENT = Variant(None, "unspecified", "Nuclear Translocation")
AMPLIFICATION = Variant(None, "amplification", "Amplification")
GAIN = Variant(None, "gain", "Gain")
EXPRESSION = Variant(None, "expression", "Expression")
OVEREXPRESSION = Variant(None, "overexpression", "Overexpression")
UNDEREXPRESSION = Variant(None, "underexpression", "Underexpression")
LOSS = Variant(None, "loss", "Loss")
DELETION = Variant(None, "loss", "Deletion")
COPY_NUMBER = Variant(None, "unspecified", "Copy Number Variation")
PHOSPHORYLATION = Variant(None, "phosphorylation", "Phosphorylation")
POSITIVE = Variant(None, "expression", "Positive")
_INACTIVATING = Variant(None, "mutation", "Loss-of-function", form="inactivating")
_TRUNCATING = Variant(None, "mutation", "Truncating Mutation", form="truncating")
_FRAMESHIFT = Variant(None, "mutation", "Frameshift", form="frameshift")
_METHYLATION = Variant(None, "methylation", "Methylation")
_PROMOTER_METHYLATION = Variant(None, "methylation", "Promoter Methylation")
_ITD = Variant(None, "mutation", "ITD", form="insertion")

POSITIVE_MEANS_MUTATED = frozenset("BRAF BRCA BRCA1 BRCA2 IDH IDH1 IDH2 JAK2 KRAS NRAS PIK3CA RAS".split())
MORE = frozenset("high higher elevated increased increase strong".split())
LESS = frozenset("low lower reduced decreased decrease".split())
STAR_ALLELE = r"\*\d{1,3}[a-z]?\b"
_PHARMACOGENES = ("CYP", "DPYD", "NAT", "NUDT15", "SLCO", "TPMT", "UGT")
_PRODUCT = "(?:protein |mrna |gene |nuclear ){0,2}"


def _after_any(words: frozenset[str], rest: str) -> str:
    # `re` passes quickly over a branch that starts with a wrong letter, so each starts with a letter.
    return "|".join(f"{word} {rest}" for word in sorted(words) if not word.endswith("crease"))


# For folded text. Where one phrase begins another, the longer comes first.
_PHRASES = {
    "wild ?types?|wt|non ?muta(?:ted|nt)|unmutated": WILD_TYPE,
    "loss of function(?: mutations?| variants?)?|inactivating mutations?|lof": _INACTIVATING,
    "biallelic (?:inactivation|loss)": Variant(None, "loss", "Biallelic Inactivation"),
    "loss of heterozygosity|loh": Variant(None, "loss", "LOH"),
    "truncating (?:mutations?|variants?)|truncations?": _TRUNCATING,
    "frame ?shift(?: mutations?| truncation)?": _FRAMESHIFT,
    "promoter muta(?:tions?|nt|ted)": Variant(None, "mutation", "Promoter Mutation"),
    "tkd(?: (?:point )?mutations?)?": Variant(None, "mutation", "TKD Mutation"),
    "itds?(?: mutations?)?|internal (?:tandem )?duplications?": _ITD,
    "muta(?:tions?|tional|nts?|ted)|mut|mt|co ?muta(?:tions?|ted)": MUTATION,
    "pathogenic variants?|deleterious variants?|germline variants?": MUTATION,
    "fusions?|rearrange(?:ments?|d)|translocations|chromosomal translocation": FUSION,
    "nuclear translocation": MOVEMENT,
    "translocat(?:ion|ed)": TRANSLOCATION,
    "amplifi(?:cations?|ed)|co ?amplifi(?:cations?|ed)|amp": AMPLIFICATION,
    _after_any(MORE, "(?:gene )?copy numbers?"): AMPLIFICATION,
    # Authors and curators say "gain" for an amplification too. In a typed result it is `GAIN`.
    "gains?(?! of function)|copy (?:number )?gains?": AMPLIFICATION,
    "delet(?:ions?|ed)|del|co ?deletions?|copy (?:number )?loss": DELETION,
    "copy numbers?(?: variations?| alterations?)?|gcn": COPY_NUMBER,
    f"loss of {_PRODUCT}expression|expression loss|loss(?:es)?|deficien(?:t|cy)|null|inactivation": LOSS,
    "over ?express(?:ion|ing|ed|es)?|up ?regulation": OVEREXPRESSION,
    _after_any(MORE, f"{_PRODUCT}(?:expression|levels?)"): OVEREXPRESSION,
    "under ?express(?:ion|ing|ed)|down ?regulation": UNDEREXPRESSION,
    _after_any(LESS, f"{_PRODUCT}(?:expression|levels?)"): UNDEREXPRESSION,
    "express(?:ions?|ing)?|immuno(?:reactivity|staining|expression)|staining": EXPRESSION,
    "mrna levels?|protein levels?|serum levels?|plasma levels?": EXPRESSION,
    "promoter (?:hyper)?methylat(?:ion|ed)": _PROMOTER_METHYLATION,
    "methylat(?:ion|ed)|hypermethylat(?:ion|ed)": _METHYLATION,
    "phosphorylation": PHOSPHORYLATION,
    "polymorphisms?|snps?": Variant(None, "polymorphism", "Polymorphism"),
    "alterations?|altered|aberrations?": Variant(None, "unspecified", "Alteration"),
    "positive|positivity": POSITIVE,
}
CLASS_WORDS = frozenset(re.findall("[a-z]{2,}", " ".join(_PHRASES)))
CLASS = f"(?:{by_initial('|'.join(_PHRASES))})"
_WHICH = lazy_regex("|".join(f"({phrase})" for phrase in _PHRASES))
_CLASSES = list(_PHRASES.values())


@lru_cache(maxsize=20_000)
def class_named(words: str) -> Variant | None:
    """The class, still without a gene, that folded words name."""
    found = _WHICH.fullmatch(words)
    return _CLASSES[found.lastindex - 1] if found and found.lastindex else None


def with_degree(kind: Variant, word: str) -> Variant:
    """The class after a word before the gene: "high MET expression" is overexpression."""
    if kind is EXPRESSION:
        return OVEREXPRESSION if word in MORE else UNDEREXPRESSION if word in LESS else kind
    return AMPLIFICATION if kind is COPY_NUMBER and word in MORE else kind


@lru_cache(maxsize=20_000)
def class_in_gene(kind: Variant, gene: str) -> Variant:
    """A class as a variant of `gene`; what "positive" means depends on the gene."""
    if kind.alteration == "fusion" or (kind is POSITIVE and gene in POSITIVE_MEANS_FUSED):
        return fusion(gene)
    if kind is POSITIVE:
        kind = (
            AMPLIFICATION if gene == "ERBB2" else MUTATION if gene in POSITIVE_MEANS_MUTATED else EXPRESSION
        )
    elif kind is _METHYLATION and gene == "MGMT":
        kind = _PROMOTER_METHYLATION
    return replace(kind, gene=gene)


def other_than(variant: Variant) -> Variant:
    """The gene's mutations that are not `variant`, as in "non-V600"."""
    return replace(MUTATION, gene=variant.gene, label=f"Non-{variant.label}", excludes=variant.label)


def star_allele(gene: str, words: str) -> Variant | None:
    """A pharmacogene's allele, such as `*28`."""
    if gene.startswith(_PHARMACOGENES) and re.fullmatch(STAR_ALLELE, words):
        return Variant(gene, "polymorphism", gene + words.upper(), gene + words.upper())
    return None
