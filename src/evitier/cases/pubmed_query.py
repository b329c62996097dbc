"""A PubMed search for a case. It is built from the lexicon's names, so nothing else typed can leave in it."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files

from evitier import lexicon
from evitier.domain.findings import Term
from evitier.lexicon import Concept
from evitier.lexicon.diseases import concept_of, groups_of, is_general
from evitier.lexicon.variants import Variant
from evitier.lexicon.variants.regions import exons_of

_SOLID = "solid tumor"
_UNSPECIFIC = "adult and benign cancer cell childhood disease gland malignant neoplasm the tumor type".split()
_MOST_WORDS = 3


def pubmed_query(disease: Term, variants: Sequence[Variant]) -> str:
    """Papers on any of the variants, in the disease or across solid tumours; empty without a variant."""
    if not (searches := _variants(variants)):
        return ""
    concept = concept_of(disease)
    # In a cancer of unknown primary, evidence from any organ may count.
    if not concept or is_general(concept) or concept.name.endswith("of unknown primary"):
        return _any(searches)
    return f"{_any(_disease(concept))} AND {_any(searches)}"


def _disease(disease: Concept) -> list[str]:
    table, groups = _words()["diseases"], {each.name for each in (disease, *groups_of(disease))}
    group = next((name for name in table if name in groups and name != _SOLID), "")
    words = table.get(group, [])
    is_covered = group == disease.name or any(each.rstrip("*").lower() in disease.name for each in words)
    own = [] if is_covered else [_all(map(_term, _own_words(disease)))]
    return [*map(_term, words), *own, *map(_term, table[_SOLID] if _SOLID in groups else ())]


def _own_words(disease: Concept) -> list[str]:
    """The words of its name that set it apart, the longer ones with any ending."""
    name = re.split(r",| with | ?/", disease.name.lower())[0]
    words = [word for word in re.findall("[a-z]{3,}", name) if word not in _UNSPECIFIC] or [name]
    words = [word for word in words if word not in ("carcinoma", "leukemia")] or words
    return [f"{word}*" if len(word) > 5 else word for word in words[:_MOST_WORDS]]


def _variants(variants: Sequence[Variant]) -> list[str]:
    """One search for each gene. Trials speak of a gene's mutations more often than of one change."""
    words, by_gene, searches = _words(), dict[str, list[str]](), list[str]()
    for variant in variants:
        if variant.gene in words["markers"]:
            searches += map(_term, words["markers"][variant.gene])
        elif variant.gene and variant.alteration == "chromosome":
            searches.append(_term(variant.gene))
        elif variant.gene and lexicon.load().find(variant.gene, "gene"):
            by_gene.setdefault(variant.gene, []).extend(_changes(variant))
            # PubMed indexes `BRAFV600E` and `EGFRvIII` as one word.
            if variant.label.isalnum() and (variant.change or variant.alteration == "transcript"):
                searches.append(_term(variant.gene + variant.label))
    names = {gene: _any(map(_term, [gene, *words["genes"].get(gene, ())])) for gene in by_gene}
    return [_all([names[gene], _any(map(_term, changes))]) for gene, changes in by_gene.items()] + searches


def _changes(variant: Variant) -> list[str]:
    own = [variant.label] if re.fullmatch(r"[A-Z]+|[A-Za-z]+\d+[A-Za-z]*", variant.label) else []
    if variant.alteration == "mutation" and (exons := exons_of(variant)) and exons[0] == exons[1] and not own:
        own.append(f"exon {exons[0]}")
    return own + _words()["alterations"].get(variant.alteration, []) or [variant.label]


@cache
def _words() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files("evitier.cases").joinpath("pubmed_words.toml").read_text(encoding="utf-8"))


def _term(name: str) -> str:
    """Several words are sought as neighbours, since PubMed finds a quoted phrase only if its index has it."""
    words = re.findall(r"[A-Za-z0-9]+\*?", name)
    return f'"{" ".join(words)}"[tiab:~0]' if len(words) > 1 else f"{words[0]}[tiab]"


def _any(searches: Iterable[str]) -> str:
    return _joined(searches, " OR ")


def _all(searches: Iterable[str]) -> str:
    return _joined(searches, " AND ")


def _joined(searches: Iterable[str], operator: str) -> str:
    distinct = list(dict.fromkeys(searches))
    return f"({operator.join(distinct)})" if len(distinct) > 1 else distinct[0]
