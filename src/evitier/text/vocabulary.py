"""Find many feature keys at once in a fixed list."""

import numpy as np

from evitier.text.prose import Indices
from evitier.text.tokens import ODD, Keys

KEY_BITS = 44
"""Features keep this many bits of their key, which leaves the rest of an integer for their unit."""
_SHIFT = np.uint64(64 - KEY_BITS)
_CROWDED = -1
_DEEPEST = 40


def shorten(keys: Keys) -> Keys:
    return keys >> _SHIFT


class Vocabulary:
    """A hash table of distinct short keys. Keys that share a slot go to a second table, hashed anew."""

    def __init__(self, keys: Keys, depth: int = 0) -> None:
        if depth > _DEEPEST:
            raise ValueError("the vocabulary repeats a key")
        self.keys = keys
        bits = max(len(keys) * 8, 256).bit_length()
        self._shift = np.uint64(KEY_BITS - bits)
        slots, rows = self._slots(keys), np.arange(len(keys))
        # An empty slot points at row 0, whose key will not match.
        self._table = np.zeros(1 << bits, np.int32)
        self._table[slots] = rows
        self._table[slots[self._table[slots] != rows]] = _CROWDED
        self._crowded_rows = np.flatnonzero(self._table[slots] == _CROWDED)
        crowded = keys[self._crowded_rows]
        self._overflow = Vocabulary(_rehash(crowded), depth + 1) if len(crowded) else None

    def __len__(self) -> int:
        return len(self.keys)

    def find(self, keys: Keys) -> tuple[Indices, Indices]:
        """Which of `keys` are known, and their rows."""
        rows = self._rows_if_known(keys)
        known = np.flatnonzero(self.keys.take(rows) == keys)
        return known, rows.take(known)

    def _rows_if_known(self, keys: Keys) -> Indices:
        rows = self._table.take(self._slots(keys)).astype(np.intp)
        if self._overflow is not None:
            crowded = np.flatnonzero(rows == _CROWDED)
            rows[crowded] = self._crowded_rows.take(
                self._overflow._rows_if_known(_rehash(keys.take(crowded)))
            )
        return rows

    def _slots(self, keys: Keys) -> Indices:
        return (keys >> self._shift).view(np.int64)


def _rehash(keys: Keys) -> Keys:
    """Multiplying by an odd number keeps distinct keys distinct."""
    return keys * ODD & np.uint64((1 << KEY_BITS) - 1)
