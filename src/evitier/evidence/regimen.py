"""Drugs that are given together, under one key however a source or a person spells them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from evitier import lexicon


@dataclass(frozen=True)
class Regimen:
    """Make one with `regimen_of`. Two are equal if they have the same drugs."""

    drugs: tuple[str, ...]
    """The lexicon's names; a named regimen such as FOLFOX gives its drugs. One may be a class."""
    sequential: bool = False
    names: tuple[str, ...] = field(default=(), compare=False)
    """As people name its parts, so FOLFOX stays whole."""

    @cached_property
    def key(self) -> str:
        return "therapy:" + (">" if self.sequential else "+").join(sorted(map(str.casefold, self.drugs)))

    @property
    def title(self) -> str:
        title = " and ".join(self.names) + " in sequence" if self.sequential else " + ".join(self.names)
        # `mTOR inhibitor` keeps its small letter.
        return title[0].upper() + title[1:] if title[:2].islower() else title

    @property
    def is_class(self) -> bool:
        """Whether it names only kinds of treatment, such as PARP inhibitors, and no drug."""
        return all(map(is_class, self.drugs))

    def is_within(self, other: "Regimen") -> bool:
        """Whether `other` gives each of these drugs, or for a class one of its members."""
        return all(any(stands_for(own, drug) for drug in other.drugs) for own in self.drugs)

    def covers(self, other: "Regimen") -> bool:
        """Whether evidence on this is on `other`: it has the same drugs, or members of these classes."""
        is_alike = (len(self.drugs), self.sequential) == (len(other.drugs), other.sequential)
        return is_alike and self.is_within(other)


@lru_cache(maxsize=1 << 14)
def regimen_of(therapies: tuple[str, ...], sequential: bool = False) -> Regimen:
    """The regimen of therapies under any of their names: `("Tagrisso",)`, `("cetuximab", "FOLFIRI")`."""
    names = _in_order(name for therapy in therapies for name in _names(therapy))
    drugs = _in_order(drug for name in names for drug in _drugs(name))
    return Regimen(drugs, sequential and len(drugs) > 1, names)


def typed_regimen(text: str) -> Regimen:
    """A regimen as a person types it, with `+` between the drugs of a combination."""
    return regimen_of(tuple(filter(None, map(str.strip, text.split("+")))))


def alternatives(therapies: Iterable[str], interaction: str | None) -> tuple[tuple[str, ...], ...]:
    """CIViC's therapies as the groups that are given together: substitutes are one each."""
    names = tuple(therapies)
    return tuple((name,) for name in names) if interaction == "substitutes" else (names,) if names else ()


def stands_for(name: str, drug: str) -> bool:
    """Whether `name` is this drug or one of its classes."""
    return name == drug or name in classes_of(drug)


@lru_cache(maxsize=1 << 12)
def classes_of(drug: str) -> tuple[str, ...]:
    """The narrowest first: olaparib is a PARP inhibitor."""
    known = lexicon.load()
    concept = known.find(drug, "therapy")
    return tuple(each.name for each in known.classes(concept)) if concept else ()


@lru_cache(maxsize=1 << 12)
def targets_of(drug: str) -> frozenset[str]:
    """The symbols of the genes that it acts on; none for a cytotoxic drug or a class as wide as TKIs."""
    known = lexicon.load()
    concept = known.find(drug, "therapy")
    return frozenset(gene.name for gene in known.targets(concept)) if concept else frozenset()


@lru_cache(maxsize=1 << 12)
def is_class(name: str) -> bool:
    """Whether it is a kind of treatment, such as chemotherapy, and no one drug."""
    known = lexicon.load()
    concept = known.find(name, "therapy")
    return name.endswith(" inhibitor") or (concept is not None and known.is_class(concept))


def _names(therapy: str) -> Iterator[str]:
    known = lexicon.load()
    if not (concept := known.find(therapy, "therapy")):
        words = [word.lower() if word.istitle() and word.isalpha() else word for word in therapy.split()]
        yield from [" ".join(words)] if words else []
    elif "/" in concept.name and (parts := known.parts(concept)):
        yield from (part.name for part in parts)
    else:
        yield concept.name


def _drugs(name: str) -> list[str]:
    known = lexicon.load()
    concept = known.find(name, "therapy")
    return [part.name for part in known.parts(concept)] or [name] if concept else [name]


def _in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Targeted drugs first, as clinicians name them."""
    return tuple(
        sorted(set(names), key=lambda name: (not name.endswith("ib"), not name.endswith("mab"), name))
    )
