"""How the disease of a piece of evidence stands to a patient's."""

import re
from functools import lru_cache
from typing import Literal

from evitier import lexicon
from evitier.domain.findings import Term
from evitier.lexicon.concepts import Concept
from evitier.lexicon.keys import bare

Relation = Literal["same", "subtype", "parent", "general", "other"]

ANY_CANCER = "DOID:162"
_CANCER = Concept(ANY_CANCER, "disease", "cancer")
_SOLID = Concept(ANY_CANCER, "disease", "solid tumor")
_BLOOD = Concept("DOID:2531", "disease", "hematologic cancer")
_CARCINOMA = Concept("DOID:305", "disease", "carcinoma")
_NEOPLASM = Concept("DOID:14566", "disease", "disease of cellular proliferation")
# The last three are cancer of a cell type, cancer of an organ system, and adenocarcinoma.
_WIDE = {ANY_CANCER, _NEOPLASM.id, _BLOOD.id, _CARCINOMA.id, "DOID:0050687", "DOID:0050686", "DOID:299"}
_DEFINED_BY = re.compile(r"(.+?),? with .+", re.IGNORECASE)


def disease_named(name: str, identifier: str | None = None) -> Term:
    """A disease as a source gives it, with an id that the lexicon knows if there is one."""
    concept, _ = _placed(identifier, name)
    return Term(concept.id if concept else identifier or None, name)


def concept_of(disease: Term) -> Concept | None:
    """The lexicon's entry for it. Its id alone may be that of a wider disease."""
    return _placed(disease.id, disease.name)[0]


def is_general(disease: Concept) -> bool:
    """Whether it says as little as `cancer`, `solid tumour` or `adenocarcinoma`."""
    return disease == _SOLID or (disease.id in _WIDE and disease == lexicon.load().find(disease.id or ""))


def is_carcinoma(disease: Concept) -> bool:
    """An organ's cancer, such as `lung cancer`, is taken for one."""
    return _CARCINOMA in (disease, *groups_of(disease))


@lru_cache(maxsize=1 << 12)
def groups_of(disease: Concept) -> tuple[Concept, ...]:
    """Its twins, and all that it is a kind of, the nearest first."""
    wider = lexicon.load().wider(disease)
    is_solid = _NEOPLASM in wider and _BLOOD not in wider and disease not in (_CANCER, _SOLID, _BLOOD)
    return (*wider, _SOLID) if is_solid else tuple(wider)


def relation(own: Term, cited: Term | None) -> Relation:
    """What the `cited` disease is to a patient's `own`.

    `subtype` is one that the patient may have: a narrower disease, or one that overlaps. `general` is a
    group as wide as solid tumours.
    """
    return _relation(own.id, own.name, cited.id, cited.name) if cited and cited.name else "other"


@lru_cache(maxsize=1 << 14)
def _relation(own_id: str | None, own_name: str, cited_id: str | None, cited_name: str) -> Relation:
    (own, own_is_narrower), (cited, cited_is_narrower) = (
        _placed(own_id, own_name),
        _placed(cited_id, cited_name),
    )
    if bare(own_name) == bare(cited_name) or (own_id and own_id == cited_id and not own and not cited):
        return "same"
    if not (own and cited):
        return "subtype" if own == _CANCER else "general" if cited in (_CANCER, _SOLID) else "other"
    found = _between(own, cited)
    if cited_is_narrower:
        return "subtype" if found in ("same", "subtype") and not own_is_narrower else "other"
    return "parent" if found == "same" and own_is_narrower else found


def _between(own: Concept, cited: Concept) -> Relation:
    known, groups = lexicon.load(), groups_of(own)
    if own == cited or cited in known.alike(own):
        return "same"
    if cited in (_CANCER, _SOLID):
        return "other" if cited == _SOLID and _BLOOD in (own, *groups) else "general"
    if cited in groups:
        if _is_other_histology(own, cited):
            return "other"
        return "general" if is_general(cited) else "parent"
    if own == _CANCER or (own in groups_of(cited) and not _is_other_histology(cited, own)):
        return "subtype"
    overlapping = (other for each in (own, *known.alike(own)) for other in known.overlapping(each))
    return "subtype" if {cited, *known.alike(cited)} & set(overlapping) else "other"


def _is_other_histology(disease: Concept, group: Concept) -> bool:
    """Trials in an organ's cancer are of its carcinomas, and say nothing of a lymphoma or a sarcoma there."""
    return is_carcinoma(group) and not is_carcinoma(disease)


@lru_cache(maxsize=1 << 12)
def _placed(identifier: str | None, name: str) -> tuple[Concept | None, bool]:
    """The concept, and whether the name is of a subtype that the lexicon lacks, as `AML with FUS::ERG` is."""
    known = lexicon.load()
    named, identified = known.find(name, "disease"), known.find(identifier or "", "disease")
    if named and (not identified or named.id == identified.id):
        return named, False
    wider = known.find(found[1], "disease") if (found := _DEFINED_BY.fullmatch(name)) else None
    return (wider, True) if wider and (not identified or wider.id == identified.id) else (identified, False)
