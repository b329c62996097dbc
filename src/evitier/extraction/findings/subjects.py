"""What a finding can be about: a profile, a disease or a therapy, with the traits that its name settles."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evitier import lexicon
from evitier.lexicon import Concept
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.classes import EXPRESSION, MUTATION

PROFILE, GENE, DISEASE, THERAPY = range(4)
"""A `GENE` stands for the paper's variants of that gene."""
CHANGED, FUSED, RAISED, EXPRESSED, LOWERED, WILD = range(6)
"""The states of a gene."""
_STATES = {
    "fusion": FUSED,
    "amplification": RAISED,
    "overexpression": RAISED,
    "expression": EXPRESSED,
    "phosphorylation": EXPRESSED,
    "loss": LOWERED,
    "underexpression": LOWERED,
    "methylation": LOWERED,
    "wild type": WILD,
}
ANY_CANCER = frozenset({"DOID:162", "DOID:14566", "DOID:4", "DOID:0050686", "DOID:0050687"})

TRAITS = np.dtype(
    {
        "names": [
            "key",
            "gene",
            "partner",
            "kind",
            "state",
            "is_precise",
            "is_region",
            "is_broad",
            "is_implied",
        ],
        "formats": [np.uint64] * 3 + [np.uint8] * 2 + [bool] * 4,
        "itemsize": 32,  # NumPy copies records of this size fastest
    }
)
"""Broad are a class of drugs, a family of genes and cancer at large. An implied profile is a bare gene's."""
_RECORD = struct.Struct("=3Q2B4?2x")
_IMPLIED = {kind.label: kind.alteration for kind in (MUTATION, EXPRESSION)}


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    name: str
    id: str | None
    traits: bytes
    """One record of `TRAITS`."""
    variant: Variant | None = None
    is_class: bool = False
    is_implied: bool = False
    above: frozenset[str] = frozenset()
    """The ids of the diseases that a disease is a kind of."""
    gene: str = ""
    state: int = EXPRESSED
    is_precise: bool = False
    """Whether it is one change or one pair of fused genes, and no class of them."""
    is_any_mutation: bool = False
    """Whether it is a gene's mutations or alterations at large."""


def traits_of(subjects: Iterable[Subject]) -> NDArray[np.void]:
    return np.frombuffer(b"".join([subject.traits for subject in subjects]), TRAITS)


def state_of(variant: Variant) -> int:
    return _STATES.get(variant.alteration, CHANGED)


@lru_cache(maxsize=20_000)
def key_of(name: str) -> int:
    """Saved models depend on these exact bits."""
    return int.from_bytes(blake2b(name.lower().encode(), digest_size=8).digest(), "little")


@lru_cache(maxsize=20_000)
def subject_of(kind: str, name: str, identifier: str | None = None) -> Subject:
    """`kind` is an entity's, or `implied` for a profile that the paper names only by its gene."""
    names = lexicon.load()
    if kind == "gene":
        return Subject(name, identifier, _traits(name, GENE, gene=name, state=EXPRESSED), gene=name)
    if kind == "therapy":
        is_class = names.is_class(Concept(identifier, "therapy", name))
        return Subject(name, identifier, _traits(name, THERAPY, is_broad=is_class), is_class=is_class)
    if kind == "disease":
        traits = _traits(identifier or name, DISEASE, is_broad=identifier in ANY_CANCER)
        return Subject(name, identifier, traits, above=frozenset(names.ancestors(identifier or "")))
    if kind == "implied":
        symbol, _, label = name.rpartition(" ")
        variant = Variant(symbol, _IMPLIED[label], label)
    else:
        variant = parse(name) or Variant(name.partition(" ")[0], "unspecified", name.partition(" ")[2])
    shared: dict[str, Any] = {
        "gene": variant.gene or name,
        "state": state_of(variant),
        "is_precise": bool(variant.change or variant.partner),
        "is_implied": kind == "implied",
    }
    traits = _traits(
        name,
        PROFILE,
        partner=key_of(variant.partner or ""),
        is_region=bool(not variant.change and (variant.codons or variant.exons)),
        is_broad=variant.gene is None or _is_family(variant.gene),
        **shared,
    )
    is_any_mutation = kind == "implied" or variant.label in ("Mutation", "Alteration")
    return Subject(name, None, traits, variant, is_any_mutation=is_any_mutation, **shared)


@lru_cache(maxsize=20_000)
def _is_family(gene: str) -> bool:
    concept = lexicon.load().find(gene, "gene")
    return concept is not None and concept.id is None


def _traits(name: str, kind: int, gene: str = "", state: int = CHANGED, **others: int) -> bytes:
    fields = {"key": key_of(name), "gene": key_of(gene), "kind": kind, "state": state, **others}
    return _RECORD.pack(*[fields.get(field, 0) for field in TRAITS.names or ()])
