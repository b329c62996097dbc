"""How the disease of a piece of evidence stands to a patient's."""

import re
from functools import lru_cache
from typing import Literal

from evitier import lexicon
from evitier.domain.findings import Term
from evitier.lexicon.keys import bare

Relation = Literal["same", "subtype", "parent", "general", "other"]

ANY_CANCER = "DOID:162"
_BLOOD_CANCER = "DOID:2531"
# Cancer, and the parents that say as little: of a cell type, of an organ system, carcinoma, adenocarcinoma.
_GENERAL = {ANY_CANCER, "DOID:14566", "DOID:0050687", "DOID:0050686", "DOID:305", "DOID:299"}
_SOLID = re.compile(r"solid (?:tumou?r|neoplasm)", re.IGNORECASE)


def disease_named(name: str, identifier: str | None = None) -> Term:
    """A disease as CIViC gives it, with an id that the lexicon knows if there is one."""
    known = lexicon.load()
    concept = (identifier and known.find(identifier, "disease")) or known.find(name, "disease")
    return Term(concept.id if concept else ANY_CANCER if _SOLID.search(name) else identifier or None, name)


def relation(own: Term, cited: Term | None) -> Relation:
    """What the `cited` disease is to a patient's `own`. `general` is cancer or solid tumours as a whole."""
    return _relation(own.id, own.name, cited.id, cited.name) if cited and cited.name else "other"


@lru_cache(maxsize=1 << 12)
def _relation(own: str | None, own_name: str, cited: str | None, cited_name: str) -> Relation:
    if bare(own_name) == bare(cited_name) or (own and cited and lexicon.load().same_disease(own, cited)):
        return "same"
    if own == ANY_CANCER or (own and cited and own in _wider(cited)):
        return "subtype"
    if cited == ANY_CANCER:
        return "other" if own and _SOLID.search(cited_name) and _BLOOD_CANCER in _wider(own) else "general"
    if own and cited in _wider(own):
        return "general" if cited in _GENERAL else "parent"
    return "other"


@lru_cache(maxsize=1 << 12)
def _wider(disease: str) -> frozenset[str]:
    """Itself and its ancestors, with the twins of each."""
    known, ids = lexicon.load(), [disease]
    for each in ids:
        ids += {*known.ancestors(each), *known.twins(each)}.difference(ids)
    return frozenset(ids)
