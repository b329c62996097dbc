"""Find fixed phrases in a whole batch at once, which is far cheaper than a pattern for each sentence."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from evitier.domain.batch import Batch
from evitier.text.prose import Indices
from evitier.text.tokens import Keys, Tokens, mix
from evitier.text.vocabulary import Vocabulary, shorten


class PhraseFinder:
    """A trie of words, walked from every token of a batch in step."""

    def __init__(self, groups: Mapping[int, str]) -> None:
        """`groups` maps a bit to its phrases, between commas; `a|b c` stands for `a c` and `b c`."""
        phrases = [
            (bit, words)
            for bit, text in groups.items()
            for phrase in text.split(",")
            for words in product(*(choices.split("|") for choices in phrase.split()))
        ]
        lengths = np.array([len(words) for _, words in phrases])
        bits = np.array([bit for bit, _ in phrases], np.uint64)
        word_keys = Tokens(" ".join(word for _, words in phrases for word in words)).keys
        firsts = np.cumsum(lengths) - lengths
        keys = word_keys[firsts]
        self._levels: list[tuple[Vocabulary, Keys]] = []
        for length in range(1, lengths.max() + 1):
            distinct, rows = np.unique(shorten(keys), return_inverse=True)
            ending = np.zeros(len(distinct), np.uint64)
            np.bitwise_or.at(ending, rows[lengths == length], bits[lengths == length])
            self._levels.append((Vocabulary(distinct), ending))
            keys, firsts, bits, lengths = (each[lengths > length] for each in (keys, firsts, bits, lengths))
            keys = mix(keys, word_keys[firsts + length])

    def find(self, batch: Batch) -> Keys:
        """For each token, the bits of the groups that have a phrase which ends there."""
        found = np.zeros(len(batch.tokens), np.uint64)
        for lasts, bits in self.by_length(batch):
            found[lasts] |= bits
        return found

    def longest(self, batch: Batch) -> tuple[Indices, Indices, Keys]:
        """The phrases inside no longer one, in order: their first and next tokens, and bits."""
        lengths, bits = np.zeros(len(batch.tokens), np.intp), np.zeros(len(batch.tokens), np.uint64)
        for length, (lasts, found) in enumerate(self.by_length(batch), start=1):
            whole = np.flatnonzero(found)
            firsts = lasts.take(whole) - (length - 1)
            lengths[firsts], bits[firsts] = length, found.take(whole)
        firsts = np.flatnonzero(lengths)
        afters = firsts + lengths.take(firsts)
        is_kept = np.diff(np.maximum.accumulate(afters), prepend=0) > 0
        return firsts[is_kept], afters[is_kept], bits.take(firsts[is_kept])

    def by_length(self, batch: Batch) -> Iterator[tuple[Indices, Keys]]:
        """For phrases of one word, then two and so on: the tokens where one may end, and its groups' bits."""
        words, pieces = batch.tokens.keys, batch.token_pieces
        lasts, keys = np.arange(len(words)), words
        for vocabulary, ending in self._levels:
            known, rows = vocabulary.find(shorten(keys))
            lasts, keys = lasts.take(known), keys.take(known)
            yield lasts, ending.take(rows)
            goes_on = lasts + 1 < len(words)
            goes_on &= pieces.take(lasts + 1, mode="clip") == pieces.take(lasts)
            lasts = lasts[goes_on] + 1
            keys = mix(keys[goes_on], words.take(lasts))
