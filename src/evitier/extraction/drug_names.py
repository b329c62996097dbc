"""Which therapies a stretch of a paper names, under the lexicon's names."""

import re
from collections.abc import Iterator
from functools import cached_property

from evitier.domain.assessment import Assessment
from evitier.evidence.regimen import is_class, regimen_of

Drugs = frozenset[str]

_LONGEST_CASED = 4
_JOINED = re.compile(r"[ ,+/-]*(?:plus|and|with(?: or without)?|(?:in combination|combined) with)? *")


class DrugNames:
    """A paper's own words for its therapies, which include the abbreviations that it defines."""

    def __init__(self, assessment: Assessment) -> None:
        found = (each for each in assessment.entities or () if each.kind == "therapy")
        self._names = {_key(each.text): each.name for each in found}

    @cached_property
    def known(self) -> Drugs:
        """Every drug and kind of treatment that the paper names."""
        return frozenset(drug for name in self._names.values() for drug in regimen_of((name,)).drugs)

    def within(self, text: str | None, *, classes: bool = False) -> Drugs:
        """The drugs in a text; with `classes`, also kinds of treatment such as chemotherapy."""
        named = (drug for _, _, drugs in self.spans(text or "") for drug in drugs)
        return frozenset(drug for drug in named if classes or not is_class(drug))

    def combinations(self, text: str) -> Iterator[tuple[Drugs, int]]:
        """The drugs of each phrase such as "a, b and c", with the offset of its end."""
        lower, joined, last = text.lower(), set[str](), 0
        for start, end, drugs in self.spans(text):
            if joined and not _JOINED.fullmatch(lower, last, start):
                yield frozenset(joined), last
                joined = set()
            joined.update(drug for drug in drugs if not is_class(drug))
            last = end
        if joined:
            yield frozenset(joined), last

    def spans(self, text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """The longest name wins, so that trastuzumab emtansine is not trastuzumab."""
        lower, starts = text.lower(), []
        for name in self._names:
            searched = lower if name.islower() else text
            start = searched.find(name)
            while start >= 0:
                starts.append((start, -len(name), name))
                start = searched.find(name, start + len(name))
        taken = 0
        for start, _, name in sorted(starts):
            end = start + len(name)
            if start >= taken and not (lower[start - 1 : start].isalnum() or lower[end : end + 1].isalnum()):
                taken = end
                yield start, end, regimen_of((self._names[name],)).drugs


def _key(name: str) -> str:
    """A short abbreviation keeps its capitals, since "AT" and "CAP" are words too."""
    return name if len(name) <= _LONGEST_CASED and name.isupper() else name.lower()
