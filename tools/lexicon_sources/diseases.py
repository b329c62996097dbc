"""Neoplasms and cancer syndromes from the Disease Ontology, with more synonyms from Mondo and MeSH."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from evitier.lexicon.concepts import Concept
from evitier.lexicon.index import NameTrust
from lexicon_sources.disease_groups import add_below, regroup
from lexicon_sources.draft import Draft
from lexicon_sources.oncotree import add_oncotree
from lexicon_sources.packages import Packages, listed

_NEOPLASM = "DOID:14566"
_NEOPLASTIC_NAME = re.compile(r"(?:cancer|carcinoma|sarcoma|blastoma|tumor|neoplas|leukemia|lymphoma\b)")
_SPELLINGS = [
    ("tumor", "tumour"),
    ("leukemi", "leukaemi"),
    ("hemato", "haemato"),
    ("hemangio", "haemangio"),
    ("emia", "aemia"),
    ("esophag", "oesophag"),
    ("estrogen", "oestrogen"),
    ("pediatric", "paediatric"),
    ("gynecolog", "gynaecolog"),
    ("pheochrom", "phaeochrom"),
    ("'s ", " "),
    ("malignancy", "malignancies"),
]
_INTERCHANGEABLE = listed("disease_words")
_CODING_NOISE = re.compile(r"[,(\[]| - |\bNOS\b|unspecified|^Ca ")
_SITE_AND_TYPE = re.compile(r"(.+?) ((?:squamous cell |adeno|small cell |clear cell )?carcinoma|cancer)")


def add_diseases(draft: Draft, packages: Packages) -> None:
    terms = {term["id"]: term for term in packages.json("doid.json")}
    for identifier, name, *_ in listed("newer_diseases"):
        term = terms.setdefault(identifier, {"name": name})
        term["synonyms"], term["name"] = [term["name"], *term.get("synonyms", [])], name
    by_name = {term["name"]: identifier for identifier, term in terms.items()}
    parents = {identifier: term.get("relations", {}).get("is_a", []) for identifier, term in terms.items()}
    for _, child, *others in listed("newer_diseases"):
        parents[by_name[child]] += [by_name[parent] for parent in others]
    roots = {_NEOPLASM, *(by_name[name] for (name,) in listed("syndromes"))}

    @cache
    def is_wanted(identifier: str) -> bool:
        return identifier in roots or any(map(is_wanted, parents.get(identifier, ())))

    diseases = {
        identifier: draft.concept(Concept(identifier, "disease", term["name"]))
        for identifier, term in terms.items()
        if (is_wanted(identifier) or _NEOPLASTIC_NAME.search(term["name"]))
        and not draft.find("disease", term["name"])
    }
    names = {disease: [disease.name] for disease in diseases.values()}
    for name, *others in listed("diseases"):
        draft.name(diseases[by_name[name]], others)
        draft.groups["well_known"].append(diseases[by_name[name]])
        names[diseases[by_name[name]]] += others
    for name, wider, *others in listed("added_diseases"):
        added = add_below(draft, name, [draft.get("disease", each) for each in wider.split("; ")])
        draft.name(added, others)
        draft.groups["well_known"].append(added)
        names[added] = [name, *others]
    for identifier, synonyms in _synonyms(packages, terms):
        if identifier in diseases:
            for name in (name for name in synonyms if _is_usable(name, diseases[identifier])):
                is_acronym = " " not in name and not name[1:].islower()
                draft.name(
                    diseases[identifier], [name], at_best=NameTrust.DOUBTFUL if is_acronym else NameTrust.NAME
                )
                names[diseases[identifier]] += [] if is_acronym else [name]
    _add_spellings(draft, names)
    for identifier, disease in diseases.items():
        draft.pairs["parents"] += [(disease, diseases[up]) for up in parents[identifier] if up in diseases]
    _add_spellings(draft, {disease: [disease.name] for disease in add_oncotree(draft)})
    regroup(draft)


def _add_spellings(draft: Draft, names: dict[Concept, list[str]]) -> None:
    for vary in (_respelt, _reworded):
        for disease, own in names.items():
            draft.name(disease, (each for name in own for each in vary(name)), shown=False)


def _is_usable(name: str, disease: Concept) -> bool:
    """The sources give `rectal tumor` to the benign kind, which authors seldom mean."""
    return not _CODING_NOISE.search(name) and ("benign" not in disease.name or "benign" in name.lower())


def _synonyms(packages: Packages, terms: dict[str, Any]) -> Iterator[tuple[str, list[str]]]:
    for identifier, term in terms.items():
        yield identifier, term.get("synonyms", [])
    for term in packages.json("mondo.json"):
        references = {each["namespace"]: each["id"] for each in term.get("xrefs", [])}
        if "DOID" in references:
            record = packages.descriptors.get(references.get("MESH", ""))
            names = [term["name"], *term.get("synonyms", []), *(record.names if record else [])]
            yield f"DOID:{references['DOID']}", names


def _respelt(name: str) -> set[str]:
    """A name in American and British spelling."""
    spellings = {name.lower()} if len(name) > 6 else set()
    for american, british in _SPELLINGS:
        spellings |= {
            each.replace(american, british) for each in spellings if british not in each or "'" in american
        }
    return spellings


def _reworded(name: str) -> list[str]:
    """`gastric adenocarcinoma` is also `stomach adenocarcinoma` and `adenocarcinoma of the stomach`."""
    words = name.lower().split()
    if not 1 < len(words) <= 5 or "of" in words or "malignant" in words:
        return []
    choices = [next((each for each in _INTERCHANGEABLE if word in each), [word]) for word in words]
    names = [" ".join(chosen) for chosen in product(*choices)]
    parted = [found for name in names if (found := _SITE_AND_TYPE.fullmatch(name)) and " " not in found[1]]
    names += [f"{found[2]}{s} of the {found[1]}" for found in parted for s in ("", "s")]
    return sorted({each for name in names for each in _respelt(name)})
