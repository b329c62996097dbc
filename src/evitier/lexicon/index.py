"""All names as one sorted array of keys, which loads at once and is searched a batch at a time."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from evitier.lexicon.keys import bare, key_of
from evitier.text.normalise import plain
from evitier.text.prose import Indices
from evitier.text.tokens import Keys

Flags = NDArray[np.bool_]


class NameTrust(IntEnum):
    """What it takes for a name in a paper to stand for its concept."""

    OWN = 0
    """The user's own name, which comes before all others."""
    NAME = 1
    """Nothing: `osimertinib`, `tp53`."""
    SYMBOL = 2
    """A capital letter: `Akt`."""
    CAPITALS = 3
    """Capitals throughout, since it is also a word: `KIT`."""
    DOUBTFUL = 4
    """Telling words beside it, since it abbreviates other things too: `AR`."""
    DEFINED = 5
    """The paper's own definition: `PC`."""


# An entry is the upper bits of a name's key, then its trust, then the number of its concept.
_CONCEPT_BITS, _MEANING_BITS = 17, 20
MOST_CONCEPTS = 1 << _CONCEPT_BITS
_MEANING = np.uint64((1 << _MEANING_BITS) - 1)
_OPENING_BITS, _BUCKET_BITS = 21, 19
_PART = re.compile(r"[A-Za-z]+|\d+")


class NameIndex:
    """`entries` are sorted. `openings` marks, by the first bits of its key, each opening of a name."""

    def __init__(self, entries: Keys | None = None, openings: Flags | None = None) -> None:
        self.entries = np.empty(0, np.uint64) if entries is None else entries
        self.openings = np.zeros(1 << _OPENING_BITS, bool) if openings is None else openings
        # Entries that share their first bits are a bucket. Most hold one at most, so one look is enough.
        sizes = np.bincount(first_bits(self.entries, _BUCKET_BITS), minlength=1 << _BUCKET_BITS)
        self._buckets = (sizes.cumsum() - sizes).astype(np.int32)
        self._may_be_name = np.zeros(1 << _OPENING_BITS, bool)
        self._may_be_name[first_bits(self.entries, _OPENING_BITS)] = True
        self._guarded = np.append(self.entries, ~np.uint64(0))

    def extended(self, names: Iterable[tuple[str, NameTrust, int]]) -> "NameIndex":
        """An index that also has these names, each with its trust and the number of its concept."""
        entries, openings = [], set[str]()
        for name, trust, concept in names:
            key = key_of(bare(name)) >> _MEANING_BITS
            entries.append(key << _MEANING_BITS | trust << _CONCEPT_BITS | concept)
            openings.update(accumulate(_PART.findall(plain(name).lower())[:-1]))
        marked = self.openings.copy()
        marked[first_bits(np.array([key_of(opening) for opening in openings], np.uint64), _OPENING_BITS)] = (
            True
        )
        return NameIndex(np.union1d(self.entries, np.array(entries, np.uint64)), marked)

    def meanings(self, bare_name: str) -> Iterator[tuple[NameTrust, int]]:
        """The trust and concept of each entry for one name, the most trusted first."""
        key = key_of(bare_name) >> _MEANING_BITS
        at = self._buckets.item(key >> 64 - _MEANING_BITS - _BUCKET_BITS)
        while (entry := self._guarded.item(at)) >> _MEANING_BITS <= key and at < len(self.entries):
            if entry >> _MEANING_BITS == key:
                yield split_meaning(entry & (1 << _MEANING_BITS) - 1)
            at += 1

    def opens(self, keys: Keys) -> Flags:
        """Which phrases may begin a longer name."""
        return self.openings.take(first_bits(keys, _OPENING_BITS))

    def look_up(self, keys: Keys) -> tuple[Indices, Indices]:
        """Which of `keys` are names, and the most trusted meaning of each, for `split_meaning`."""
        likely = np.flatnonzero(self._may_be_name.take(first_bits(keys, _OPENING_BITS)))
        keys = keys.take(likely)
        wanted = keys & ~_MEANING
        places = self._buckets.take(first_bits(keys, _BUCKET_BITS))
        entries = self._guarded.take(places)
        behind = np.flatnonzero(entries < wanted)
        places = places.take(behind)
        while len(behind):
            places += 1
            entries[behind] = further = self._guarded.take(places)
            still = further < wanted.take(behind)
            behind, places = behind[still], places[still]
        entries -= wanted
        found = np.flatnonzero(entries <= _MEANING)
        return likely.take(found), entries.take(found).astype(np.intp)


_TRUSTS = tuple(NameTrust)


def split_meaning(meaning: int) -> tuple[NameTrust, int]:
    return _TRUSTS[meaning >> _CONCEPT_BITS], meaning & MOST_CONCEPTS - 1


def trusts_of(meanings: Indices) -> Indices:
    return meanings >> _CONCEPT_BITS


def first_bits(keys: Keys, count: int) -> NDArray[np.int64]:
    return (keys >> np.uint64(64 - count)).view(np.int64)
