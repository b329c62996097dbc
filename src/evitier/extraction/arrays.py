"""Grouping and joining rows that are sorted by their group, which is usually their paper."""

import numpy as np
from numpy.typing import NDArray

from evitier.text.prose import Indices

Matrix = NDArray[np.float64]
Flags = NDArray[np.bool_]


def join(wanted: NDArray[np.integer], groups: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """Every row of `wanted` with every row of `groups` that has its value. `groups` must be sorted."""
    starts = np.searchsorted(groups, wanted)
    counts = np.searchsorted(groups, wanted, side="right") - starts
    return spread(starts, counts)


def spread(starts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Every place of some stretches: the number of its stretch, and the place."""
    rows = np.repeat(np.arange(len(starts)), counts)
    return rows, np.arange(len(rows)) + (starts - np.cumsum(counts) + counts).take(rows)


def ranks(groups: Indices, scores: Matrix | Indices) -> Indices:
    """Each row's place in its group, from 0 for the highest score; ties go to the earlier row."""
    order = np.lexsort((-scores, groups))
    places = np.empty(len(order), np.intp)
    places[order] = np.arange(len(order)) - np.searchsorted(groups, groups)
    return places


def group_max(groups: Indices, values: Matrix | Indices, count: int, floor: float = 0.0) -> Matrix:
    """The highest value of each of `count` groups, whose rows may be in any order."""
    highest = np.full(count, floor)
    np.maximum.at(highest, groups, values)
    return highest


def below_best(groups: Indices, scores: Matrix) -> Matrix:
    """How far each score is from the highest of its group."""
    return scores - group_max(groups, scores, groups.max(initial=0) + 1, -np.inf).take(groups)


def covered(starts: Indices, ends: Indices, length: int) -> Flags:
    """Which of `length` places lie in any of the stretches."""
    inside = np.zeros(length, bool)
    inside[spread(starts, np.maximum(ends - starts, 0))[1]] = True
    return inside


def is_any(codes: NDArray[np.uint8], characters: str) -> Flags:
    """Which of the codes are those of any of the characters."""
    found = np.zeros(codes.shape, bool)
    for character in characters:
        found |= codes == ord(character)
    return found
