"""Curators' evidence items in the terms of findings, and whether a draft agrees with one."""

from dataclasses import dataclass, replace
from functools import cache

from evitier import lexicon
from evitier.domain.assessment import Assessment
from evitier.domain.significance import takeaway
from evitier.evidence.claim import Claim
from evitier.evidence.profile import read_profile
from evitier.extraction.findings.subjects import (
    ANY_CANCER,
    CHANGED,
    EXPRESSED,
    LOWERED,
    RAISED,
    Subject,
    state_of,
    subject_of,
)
from evitier.models.dataset import Example

_CONTRARIES = {"benefit": "no benefit", "better outcome": "poor outcome"}
_CONTRARIES |= {second: first for first, second in _CONTRARIES.items()}


@dataclass(frozen=True)
class CuratedItem:
    profiles: tuple[Subject, ...]
    """The variants of its molecular profile."""
    disease: str | None
    """None for cancer at large, which every disease agrees with."""
    therapies: frozenset[str]
    claim: str
    level: str

    @classmethod
    def of(cls, item: Claim) -> "CuratedItem":
        leaves = read_profile(item.profile).leaves()
        profiles = tuple(subject_of("variant", leaf.variant.name) for leaf in leaves if leaf.variant)
        therapies = frozenset(map(_therapy_name, item.therapy_names))
        disease = item.disease.id if item.disease and item.disease.id not in ANY_CANCER else None
        claim = takeaway(item.type, item.direction, item.significance)
        return cls(profiles, disease, therapies, claim, item.level)

    def has_profile(self, ours: Subject, named: set[str]) -> bool:
        """A curated change that the abstract does not name counts as its kind of alteration.

        Args:
            ours: A drafted profile.
            named: The names of the abstract's entities.
        """
        return any(_same_profile(ours, theirs, theirs.name in named) for theirs in self.profiles)

    def stands_for(self, ours: Subject, named: set[str]) -> bool:
        """Whether our therapy is the item's, or is a class in an abstract that names none of its drugs."""
        is_unnamed = bool(self.therapies) and self.therapies.isdisjoint(named)
        return ours.name in self.therapies or (is_unnamed and ours.is_class)

    def names(self, subject: Subject) -> bool:
        """Whether a therapy, a gene or a variant's gene is one of the item's."""
        genes = subject.variant.genes if subject.variant else (subject.name,)
        return subject.name in self.therapies or any(
            each.variant and each.variant.gene in genes for each in self.profiles
        )

    def mirrors(self, ours: Subject) -> bool:
        """Whether just one of the item and our profile is about the loss of a gene's expression."""
        variants = [each.variant for each in (ours, *self.profiles) if each.variant]
        return {state_of(each) for each in variants if each.gene == variants[0].gene} == {EXPRESSED, LOWERED}

    def as_for(self, ours: Subject) -> "CuratedItem":
        """The item with the claim that it makes of our profile, which is the contrary if that mirrors it."""
        return replace(self, claim=_CONTRARIES.get(self.claim, self.claim)) if self.mirrors(ours) else self

    def has_disease(self, ours: str | None) -> bool:
        """The same term, or one within two steps above or below it."""
        if self.disease is None or ours is None or ours in ANY_CANCER:
            return self.disease is None
        return ours in _near(self.disease) or self.disease in _near(ours)

    def has_therapy(self, ours: set[str]) -> bool:
        return bool(ours & self.therapies) or not (ours or self.therapies)


@dataclass(frozen=True, slots=True, kw_only=True)
class CuratedPaper(Example):
    """An abstract, or curators' statements, with its entities and its items."""

    evidence: tuple[Claim, ...] = ()
    """The items as the curators wrote them."""
    assessment: Assessment
    items: tuple[CuratedItem, ...]

    @property
    def named(self) -> set[str]:
        return {entity.name for entity in self.assessment.entities or ()}


def _same_profile(ours: Subject, theirs: Subject, is_named: bool) -> bool:
    mine, curated = ours.variant, theirs.variant
    if not (mine and curated and set(mine.genes) & set(curated.genes)):
        return False
    states = {state_of(mine), state_of(curated)}
    if is_named and states == {CHANGED} and (curated.change or curated.codons or curated.exons):
        if curated.change:
            return mine.change == curated.change
        return mine.codons == curated.codons if curated.codons else mine.exons == curated.exons
    return len(states) == 1 or states in ({EXPRESSED, RAISED}, {EXPRESSED, LOWERED})


@cache
def _therapy_name(curated: str) -> str:
    concept = lexicon.load().find(curated, "therapy")
    return concept.name if concept else curated.lower()


@cache
def _near(disease: str) -> set[str]:
    names = lexicon.load()
    parents = names.parents(disease)
    return {disease, *parents, *(each for parent in parents for each in names.parents(parent))}
