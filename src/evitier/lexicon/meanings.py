"""What a name that somebody typed stands for, and which names should find a paper's mention."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from evitier import lexicon
from evitier.domain.entities import Entity
from evitier.domain.findings import Term
from evitier.lexicon.diseases import concept_of, groups_of
from evitier.lexicon.index import NameTrust
from evitier.lexicon.keys import bare
from evitier.lexicon.own_names import respelt
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.description import described
from evitier.lexicon.variants.regions import exons_of, form_of

_EVERYDAY = """
    ace aid aim all an apex arc arm as at bad base best camp can car care case cast cat clock cope end fast
    fat fish flag gap gas hand has he her hip his in is it kit large lip man map mass max men met mice net
    nodal on pet ran rank rest see set she ship star step stop tap top trap up us was who"""
EVERYDAY_WORDS = frozenset(_EVERYDAY.split())
"""In capitals these are genes, diseases or methods, and only capitals mean those."""

_LONGEST_VARIANT = 200
_ANY_GENE = "GENE"
_GENE_SERIES = re.compile(r"(?P<stem>[A-Z]+)(?P<numbers>\d(?:(?:/(?P=stem)?\d)+|-\d))")
_PLURAL = re.compile(r"(?:[A-Z]{2,}|[a-z]{6,})s")
_SITE = re.compile(r"[A-Z]\d+")
_EXON_EDITS = {"deletion": "Deletion", "insertion": "Insertion", "splice": "Skipping Mutation"}


class Meaning(NamedTuple):
    """A gene, variant, disease or therapy under its preferred name."""

    kind: str
    name: str
    id: str | None = None

    @classmethod
    def of(cls, named: Entity | lexicon.Concept) -> "Meaning":
        return cls(named.kind, named.name, named.id)


def of_kind(text: str, kind: str, known: lexicon.Lexicon | None = None) -> Meaning | None:
    """What `text` stands for where it is known to name this kind, as in a filter. Default: bundled names."""
    if kind == "variant":
        variant = _variant(respelt(text, known.own_names, "gene") if known else text)
        return Meaning(kind, variant.name) if variant else None
    if concept := (known or lexicon.load()).find(text, kind):
        return Meaning.of(concept)
    return _whole_family(text) if kind == "gene" else None


def _whole_family(text: str) -> Meaning | None:
    """`BRCA1/2` and `NTRK1-3` list all of a family's genes."""
    if not (found := _GENE_SERIES.fullmatch(text.upper())) or not (family := of_kind(found["stem"], "gene")):
        return None
    numbers = re.findall(r"\d", found["numbers"])
    if "-" in found["numbers"]:
        numbers = list(map(str, range(int(numbers[0]), int(numbers[-1]) + 1)))
    return (
        family
        if {found["stem"] + each for each in numbers} == {each.name for each in members(family)}
        else None
    )


def among_words(text: str, known: lexicon.Lexicon) -> Meaning | None:
    """What `text` stands for in a query, where most words are no names: `OS` is not osteosarcoma there."""
    variant = _variant(respelt(text, known.own_names, "gene"))
    # `AEs` and `proteins` are plurals, not the genes AES and protein S.
    singular = text[:-1] if _PLURAL.fullmatch(text) else text
    for meaning in map(Meaning.of, known.meanings(text) + known.meanings(singular)):
        if variant and variant.change and bare(text) != bare(meaning.name):
            break
        spellings = {singular} if meaning.kind == "gene" else {text, text.removesuffix("s")}
        needs = {needs_capitals(each, meaning, known) for each in spellings}
        if False in needs or (True in needs and singular.isupper()) or text.upper() == meaning.id:
            return meaning
    if variant and (variant.gene or variant.change):
        return Meaning("variant", variant.name)
    return _whole_family(text)


def needs_capitals(name: str, meaning: Meaning, known: lexicon.Lexicon) -> bool | None:
    """Whether a name means this in a query only if it is in capitals; None if it is too unsure even then."""
    key, is_preferred = bare(name), bare(name) == bare(meaning.name)
    if is_preferred and " " in name:
        return False
    trusts = (trust for trust, number in known.index.meanings(key) if Meaning.of(known[number]) == meaning)
    trust = min(trusts, default=NameTrust.DEFINED)
    # A gene's doubtful aliases, such as FDG and PTC, nearly always abbreviate something else.
    if trust == NameTrust.DEFINED or (
        trust == NameTrust.DOUBTFUL and meaning.kind == "gene" and not is_preferred
    ):
        return None
    return key in EVERYDAY_WORDS or not (is_preferred or trust <= NameTrust.SYMBOL)


def synonyms(meaning: Meaning) -> list[str]:
    """Its other names. A variant has spellings, which only its grammar knows."""
    return lexicon.load().synonyms(concept)[1:] if (concept := _concept(meaning)) else []


@lru_cache(maxsize=1 << 16)
def implied(meaning: Meaning) -> list[Meaning]:
    """What a paper names by naming this: a variant's genes, or a regimen's drugs."""
    if meaning.kind == "variant":
        variant = _variant(meaning.name)
        return [gene for symbol in (variant.genes if variant else ()) if (gene := of_kind(symbol, "gene"))]
    return _parts(meaning) if meaning.kind == "therapy" else []


def members(meaning: Meaning) -> list[Meaning]:
    """The genes of a family such as RAS, or the drugs and the narrower classes of a kind of treatment."""
    if meaning.kind == "therapy" and (concept := _concept(meaning)):
        return list(map(Meaning.of, lexicon.load().members(concept)))
    return _parts(meaning) if meaning.kind == "gene" else []


def is_class(meaning: Meaning) -> bool:
    """Whether it is a kind of treatment, and no one drug."""
    return (concept := _concept(meaning)) is not None and lexicon.load().is_class(concept)


@lru_cache(maxsize=1 << 16)
def wider(meaning: Meaning) -> tuple[Meaning, ...]:
    """Itself and all that it is a case of: a disease's groups, a drug's classes, or a change's exon."""
    if meaning.kind == "variant" and (variant := _variant(meaning.name)):
        classes = _wider_variants(variant)
        names = dict.fromkeys(
            [meaning.name, *(each.name for each in classes), *(each.label for each in classes)]
        )
        return tuple(Meaning("variant", name) for name in names)
    if meaning.kind == "gene" or not (concept := _concept(meaning)):
        return (meaning,)
    groups = groups_of(concept) if meaning.kind == "disease" else lexicon.load().classes(concept)
    return tuple(dict.fromkeys([meaning, *map(Meaning.of, (concept, *groups))]))


def _concept(meaning: Meaning) -> lexicon.Concept | None:
    if meaning.kind == "disease":
        return concept_of(Term(meaning.id, meaning.name))
    return (
        None if meaning.kind == "variant" else lexicon.load().find(meaning.id or meaning.name, meaning.kind)
    )


def _parts(meaning: Meaning) -> list[Meaning]:
    return list(map(Meaning.of, lexicon.load().parts(concept))) if (concept := _concept(meaning)) else []


@lru_cache(maxsize=1 << 12)
def _variant(text: str) -> Variant | None:
    """Also one without its gene, such as `p.Gly12Asp` or `amplification`."""
    if len(text) > _LONGEST_VARIANT:
        return None
    if (change := described(text, None)) and change.change:
        famous = parse(change.label)
        return famous if famous and famous.label == change.label else change
    if variant := parse(text) or change:
        return variant
    in_any_gene = described(text, _ANY_GENE)
    return in_any_gene and replace(in_any_gene, gene=None)


def _wider_variants(variant: Variant) -> list[Variant]:
    if variant.alteration == "fusion":
        return [replace(variant, gene=gene, partner=None, upstream=False) for gene in variant.genes]
    if variant.alteration != "mutation":
        return [variant]
    labels = [variant.label, "Mutation"]
    if variant.change and variant.codons and (site := _SITE.match(variant.change)):
        labels += [site[0]] * (variant.codons[0] == variant.codons[1])
    if (exons := exons_of(variant)) and exons[0] == exons[1]:
        edits = {"Mutation", _EXON_EDITS.get(form_of(variant) or "", "Mutation")}
        labels += [f"Exon {exons[0]} {edit}" for edit in sorted(edits)]
    return [replace(variant, label=label) for label in labels]
