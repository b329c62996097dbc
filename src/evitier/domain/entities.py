"""Mentions of genes, variants, diseases and therapies."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

EntityKind = Literal["gene", "variant", "disease", "therapy"]

_TITLE_WEIGHT = 3
_ANY_CANCER = {"cancer", "solid tumor"}


# Without slots, which orjson writes much more slowly.
@dataclass
class Entity:
    """One mention; `start` and `end` index the paper's `field`."""

    kind: EntityKind
    field: Literal["title", "abstract"]
    start: int
    end: int
    text: str
    id: str | None
    """In HGNC, the Disease Ontology or MeSH, such as `HGNC:3430`."""
    name: str
    """The preferred name; a variant's is spelt as in CIViC."""


def prominent_names(entities: Iterable[Entity], kind: EntityKind) -> list[str]:
    """The distinct names of one kind, the most mentioned first; a mention in the title counts as three.

    Plain "cancer" or "solid tumor" is given only where no other disease is named.
    """
    weights: dict[str, int] = {}
    for entity in entities:
        if entity.kind == kind:
            weight = _TITLE_WEIGHT if entity.field == "title" else 1
            weights[entity.name] = weights.get(entity.name, 0) - weight
    if kind == "disease" and weights.keys() - _ANY_CANCER:
        weights = {name: weight for name, weight in weights.items() if name not in _ANY_CANCER}
    return sorted(weights, key=weights.__getitem__)
