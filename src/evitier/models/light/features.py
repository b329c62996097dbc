"""The features of the light models: words, word pairs and cues to a study's kind and size.

Saved models depend on each family's number and definition: add a family, and change none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evitier.domain.batch import Batch
from evitier.errors import EvitierError
from evitier.models.decision import Flags
from evitier.models.light import cues
from evitier.text.prose import Indices
from evitier.text.tokens import STEM_LETTERS, THOUSANDS, Keys, mix
from evitier.text.vocabulary import KEY_BITS, shorten

WORD, PAIR, TITLE_STEM, CUE_PAIR, COHORT, STEM, ENDING, AFTER_SYMBOL, OPENING, CUE = range(10)
SIGN, SIGN_PAIR = 10, 11
_FAMILY_MASK = np.uint64(15)
_MOST_UNITS = 1 << 64 - KEY_BITS
_CUE_REACH = 5
_COHORT_REACH = 4


@dataclass(frozen=True)
class Occurrences:
    """Features where they stand: each has a key, and the first and last token that it is made of."""

    keys: Keys
    firsts: Indices
    lasts: Indices

    @classmethod
    def of(cls, *families: tuple[int, Keys, Indices, Indices]) -> "Occurrences":
        keys = [_in_family(keys, family) for family, keys, _, _ in families]
        return cls(
            np.concatenate(keys), *(np.concatenate([family[at] for family in families]) for at in (2, 3))
        )

    @classmethod
    def joined(cls, parts: Sequence["Occurrences"]) -> "Occurrences":
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def where(self, wanted: Flags | Indices) -> "Occurrences":
        return Occurrences(self.keys[wanted], self.firsts[wanted], self.lasts[wanted])

    def by_paper(self, batch: Batch) -> "Counts":
        return Counts.of(len(batch), batch.shared(token_papers).take(self.firsts), self.keys)


@dataclass(frozen=True)
class Counts:
    """How often each unit (a paper or a sentence) has each of its features, in order of unit."""

    unit_count: int
    units: Indices
    keys: Keys
    counts: Indices

    @classmethod
    def of(cls, unit_count: int, units: Indices, keys: Keys) -> "Counts":
        if unit_count > _MOST_UNITS:
            raise EvitierError(
                f"A light model takes at most {_MOST_UNITS:,} papers or sentences. Give fewer."
            )
        packed = units.astype(np.uint64) << np.uint64(KEY_BITS) | keys
        packed.sort()
        starts, counts = runs(packed)
        distinct = packed.take(starts)
        units = (distinct >> np.uint64(KEY_BITS)).view(np.int64)
        return cls(unit_count, units, distinct & np.uint64((1 << KEY_BITS) - 1), counts)

    @cached_property
    def frequencies(self) -> NDArray[np.float32]:
        """The sublinear term frequencies."""
        return sublinear(self.counts)

    @cached_property
    def bounds(self) -> Indices:
        """Where each unit starts, and then where the last one ends."""
        return self.units.searchsorted(np.arange(self.unit_count + 1))


def sublinear(counts: Indices) -> NDArray[np.float32]:
    frequencies: NDArray[np.float32] = np.log(counts.astype(np.float32)) + 1
    return frequencies


def _in_family(keys: Keys, family: int) -> Keys:
    """The family stands in the lowest bits, and in the highest too, which choose the hash table's slot."""
    return shorten(keys) & ~_FAMILY_MASK ^ np.uint64(family << KEY_BITS - 4 | family)


def runs(ordered: Keys) -> tuple[Indices, Indices]:
    """Where each run of equal values starts, and its length."""
    is_edge = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    return edges[:-1], np.diff(edges)


def family_of(keys: Keys) -> Indices:
    return (keys & _FAMILY_MASK).astype(np.intp)


def paper_occurrences(batch: Batch) -> Occurrences:
    in_title = np.flatnonzero(batch.shared(are_in_title))
    words = batch.shared(_abstract_tokens)
    # Pairs cross sentences, so that where a sentence ends cannot change a paper's labels.
    return Occurrences.of(
        *_common_families(batch, words, batch.shared(token_papers).take(words)),
        (TITLE_STEM, batch.tokens.stems(in_title), in_title, in_title),
    )


def paper_counts(batch: Batch) -> Counts:
    return batch.shared(paper_occurrences).by_paper(batch)


def sentence_counts(batch: Batch) -> Counts:
    words = batch.shared(_abstract_tokens)
    pieces = batch.token_pieces.take(words)
    openings = words[np.diff(pieces, prepend=-1) != 0]
    groups = batch.shared(cue_groups).take(words)
    cued = words[groups > 0]
    found = Occurrences.of(
        *_common_families(batch, words, pieces),
        (OPENING, batch.tokens.keys.take(openings), openings, openings),
        (CUE, mix(groups[groups > 0].astype(np.uint64), 0), cued, cued),
    )
    sentence_of_piece = np.cumsum(~batch.prose.is_title) - 1
    sentences = sentence_of_piece.take(batch.token_pieces).take(found.firsts)
    return Counts.of(len(sentence_of_piece) - len(batch), sentences, found.keys)


def token_papers(batch: Batch) -> Indices:
    return batch.prose.piece_papers.take(batch.token_pieces)


def are_in_title(batch: Batch) -> Flags:
    return batch.prose.is_title.take(batch.token_pieces)


def are_symbols(batch: Batch) -> Flags:
    return batch.tokens.are_symbols()


def long_endings(batch: Batch) -> tuple[Indices, Keys]:
    """The tokens that are longer than a stem, and their endings."""
    long = np.flatnonzero(batch.tokens.lengths > STEM_LETTERS)
    return long, batch.tokens.endings(long)


def _abstract_tokens(batch: Batch) -> Indices:
    return np.flatnonzero(~batch.shared(are_in_title))


def _spelling_families(batch: Batch) -> list[tuple[int, Keys, Indices, Indices]]:
    """What a word's spelling tells even when the word is new."""
    tokens, in_abstract = batch.tokens, ~batch.shared(are_in_title)
    long, endings = batch.shared(long_endings)
    kept = np.flatnonzero(in_abstract.take(long))
    long = long.take(kept)
    papers = batch.shared(token_papers)
    symbols = np.flatnonzero((batch.shared(are_symbols) & in_abstract)[:-1] & (papers[:-1] == papers[1:]))
    return [
        (STEM, tokens.stems(long), long, long),
        (ENDING, endings.take(kept), long, long),
        (AFTER_SYMBOL, tokens.stems(symbols + 1), symbols + 1, symbols),
    ]


def cue_groups(batch: Batch) -> np.typing.NDArray[np.uint8]:
    return cues.cue_groups(batch.tokens)


def _common_families(
    batch: Batch, words: Indices, units: Indices
) -> list[tuple[int, Keys, Indices, Indices]]:
    """The families of both papers and sentences, for the tokens `words`; none reaches across `units`."""
    keys, groups = batch.tokens.keys.take(words), batch.shared(cue_groups).take(words)
    paired = np.flatnonzero(units[1:] == units[:-1])
    pairs = words.take(paired)
    cued = np.flatnonzero(groups > 0)
    near = np.flatnonzero((np.diff(cued) <= _CUE_REACH) & (np.diff(units.take(cued)) == 0))
    left, right = cued.take(near), cued.take(near + 1)
    # A number and the people or samples that it counts, as in "412 previously treated patients".
    numbers, nouns = _counted(groups, units, cued)

    def group_pairs(family: int, first: Indices, last: Indices) -> tuple[int, Keys, Indices, Indices]:
        joined = mix(groups.take(first).astype(np.uint64), groups.take(last).astype(np.uint64))
        return family, joined, words.take(first), words.take(last)

    return [
        (WORD, keys, words, words),
        *batch.shared(_spelling_families),
        (PAIR, mix(keys[:-1], keys[1:]).take(paired), pairs, pairs + 1),
        group_pairs(CUE_PAIR, left, right),
        group_pairs(COHORT, numbers, nouns),
    ]


def _counted(groups: np.typing.NDArray[np.uint8], units: Indices, cued: Indices) -> tuple[Indices, Indices]:
    kinds = groups.take(cued)
    telling = cued[
        (kinds <= THOUSANDS) | ((kinds >= cues.PEOPLE) & (kinds <= cues.PERSON)) | (kinds == cues.TIME)
    ]
    numbers, nouns = telling[:-1], telling[1:]
    counts = (groups.take(numbers) <= THOUSANDS) & (groups.take(nouns) >= cues.PEOPLE)
    counts &= (groups.take(nouns) != cues.TIME) & (nouns - numbers <= _COHORT_REACH)
    counts &= units.take(numbers) == units.take(nouns)
    return numbers[counts], nouns[counts]
