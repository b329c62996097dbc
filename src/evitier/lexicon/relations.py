"""How the lexicon's concepts stand to each other, by their numbers. Each table is read when first needed."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from evitier.lexicon.store import LexiconFile

Links = dict[int, list[int]]


class Relations:
    def __init__(self, store: LexiconFile) -> None:
        self._store = store

    @cached_property
    def parents(self) -> Links:
        """Of a disease its groups, and of a therapy its classes."""
        return _linked(self._pairs("parents"))

    @cached_property
    def children(self) -> Links:
        return _linked(pair[::-1] for pair in self._pairs("parents"))

    @cached_property
    def twins(self) -> Links:
        return _linked_both_ways(self._pairs("twins"))

    @cached_property
    def overlaps(self) -> Links:
        return _linked_both_ways(self._pairs("overlaps"))

    @cached_property
    def parts(self) -> Links:
        return _linked(self._pairs("parts"))

    @cached_property
    def targets(self) -> Links:
        return _linked(self._pairs("targets"))

    def wider(self, disease: int) -> list[int]:
        """Its twins and its groups. A group's twin counts if it has the disease's histology."""
        found = [disease, *walk(disease, self.twins)]
        lineages = set[int]().union(*map(self._lineages_of, found))
        for each in found:
            twins = (twin for twin in walk(each, self.twins) if lineages <= self._lineages_of(twin))
            found += sorted({*self.parents.get(each, ()), *twins}.difference(found))
        return found[1:]

    def _lineages_of(self, disease: int) -> set[int]:
        return {disease, *walk(disease, self.parents)} & self._lineages

    @cached_property
    def _lineages(self) -> set[int]:
        return set(self._store.array("lineages").tolist())

    def _pairs(self, name: str) -> list[list[int]]:
        pairs: list[list[int]] = self._store.array(name).tolist()
        return pairs


def walk(start: int | None, *steps: Mapping[int, list[int]]) -> list[int]:
    """All that these kinds of step reach, the nearest first."""
    queue = [] if start is None else [start]
    seen = set(queue)
    for number in queue:
        fresh = sorted({other for step in steps for other in step.get(number, ())} - seen)
        queue += fresh
        seen.update(fresh)
    return queue[1:]


def _linked(pairs: Iterable[Sequence[int]]) -> Links:
    links: Links = {}
    for first, second in pairs:
        links.setdefault(first, []).append(second)
    return links


def _linked_both_ways(pairs: Sequence[Sequence[int]]) -> Links:
    return _linked([*pairs, *(pair[::-1] for pair in pairs)])
