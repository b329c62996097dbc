"""The profiles, diseases and therapies that a paper's findings may be about."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evitier.extraction.arrays import Flags, Matrix, ranks
from evitier.extraction.findings.mentions import Mentions
from evitier.extraction.findings.subjects import Subject
from evitier.text.prose import Indices
from evitier.text.tokens import mix

_MOST_OF_A_KIND = 10
_TITLE_WEIGHT = 3


@dataclass
class Candidates:
    """The most mentioned subjects of one kind, in order of their papers."""

    subjects: list[Subject]
    traits: NDArray[np.void]
    papers: Indices
    mentions: Indices
    rows: Indices
    """The candidate that each of `mentions` names."""
    of_mention: Indices
    """For every mention of the batch its candidate, or -1."""
    pieces: NDArray[np.uint64]
    """A bit for each piece of its paper that names it, from the title; the last stands for all later ones."""

    def __len__(self) -> int:
        return len(self.subjects)

    def total(self, values: Matrix | Flags) -> Matrix:
        """Add up a value of every mention of the batch by candidate."""
        return np.bincount(self.rows, values.take(self.mentions), len(self)).astype(np.float64)

    def share(self, flags: Flags) -> Matrix:
        """The share of each candidate's mentions that have a flag."""
        return self.total(flags) / np.bincount(self.rows, minlength=len(self))


def candidates_of(kind: int, mentions: Mentions, piece_numbers: Indices) -> Candidates:
    own = np.flatnonzero(mentions.traits["kind"] == kind)
    keys = mix(mentions.traits["key"].take(own), mentions.papers.take(own).astype(np.uint64))
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    numbers = piece_numbers.take(mentions.pieces.take(own))
    weights = np.bincount(groups, np.where(numbers, 1, _TITLE_WEIGHT), len(firsts))
    # In reading order, so that no paper's result depends on its place in the batch.
    order = np.argsort(firsts)
    papers = mentions.papers.take(own.take(firsts.take(order)))
    order = order[ranks(papers, weights.take(order)) < _MOST_OF_A_KIND]
    row_of_group = np.full(len(firsts), -1)
    row_of_group[order] = np.arange(len(order))
    of_mention = np.full(len(mentions.papers), -1)
    of_mention[own] = rows = row_of_group.take(groups)
    kept, firsts = rows >= 0, own.take(firsts.take(order))
    pieces = np.zeros(len(order), np.uint64)
    np.bitwise_or.at(pieces, rows[kept], np.uint64(1) << np.minimum(numbers[kept], 63).astype(np.uint64))
    subjects = [mentions.subjects[first] for first in firsts.tolist()]
    traits, papers = mentions.traits.take(firsts), mentions.papers.take(firsts)
    return Candidates(subjects, traits, papers, own[kept], rows[kept], of_mention, pieces)
