"""One paper's plain sentences, each with the cues that it holds."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from evitier.domain.batch import Batch
from evitier.extraction.context import ContextMark, context_of
from evitier.extraction.study.rules import CUES, cue
from evitier.text.sentences import Span
from evitier.text.tokens import DECIMAL, Keys

_NOUN_REACH = 14
_VERB_REACH = 8


class Quote(NamedTuple):
    """Where in the batch's prose a fact stands, and the name of the rule that found it."""

    start: int
    end: int
    rule: str


@dataclass(slots=True)
class StudyText:
    """Piece 0 is the title, which may be empty; the abstract's sentences follow."""

    batch: Batch
    first_piece: int
    """The title's number among the pieces of the batch."""
    lower: str
    """The whole batch's prose in small letters, which `starts` index."""
    starts: list[int]
    """Where each piece starts, and then where the last one ends."""
    sections: list[str]
    piece_cues: list[int]
    abstract_cues: int
    numbers: list[tuple[int, int]]
    """The piece and the offset of each whole number that may count people."""

    def __len__(self) -> int:
        return len(self.piece_cues)

    def span(self, index: int) -> Span:
        return self.starts[index], self.starts[index + 1]

    @property
    def whole(self) -> Span:
        return self.starts[0], self.starts[-1]

    def start_of(self, place: int) -> int:
        """Where the piece begins that holds this offset."""
        return self.starts[bisect_right(self.starts, place) - 1]

    def piece(self, index: int) -> str:
        """A piece in small letters."""
        return self.lower[self.starts[index] : self.starts[index + 1]]

    def cased(self, index: int) -> str:
        return self.batch.prose.text[self.starts[index] : self.starts[index + 1]]

    def has(self, *categories: str) -> bool:
        """Whether the title or the abstract has a cue of these categories."""
        return bool((self.abstract_cues | self.piece_cues[0]) & cue(*categories))

    def piece_has(self, index: int, *categories: str) -> bool:
        return bool(self.piece_cues[index] & cue(*categories))

    def having(self, *categories: str) -> list[int]:
        """The pieces with a cue of these categories."""
        wanted = cue(*categories)
        if not (self.abstract_cues | self.piece_cues[0]) & wanted:
            return []
        return [index for index, found in enumerate(self.piece_cues) if found & wanted]

    def in_context(self, index: int, category: str) -> bool:
        """Whether the context pass found a cue of this category in a piece."""
        return self.batch.shared(_pieces_with(category))[self.first_piece + index]

    def marks(self, index: int, *categories: str) -> list[ContextMark]:
        """What the context pass marked in a piece."""
        return self.batch.shared(context_of).marks(self.first_piece + index, *categories)


@cache
def _pieces_with(category: str) -> Callable[[Batch], list[bool]]:
    return lambda batch: batch.shared(context_of).pieces_with(category).tolist()


def study_texts(batch: Batch) -> list[StudyText]:
    prose, by_token = batch.prose, CUES.finder.find(batch)
    cued = np.flatnonzero(by_token)
    found = np.zeros(len(prose.is_title), np.uint64)
    np.bitwise_or.at(found, batch.token_pieces.take(cued), by_token.take(cued))
    in_abstracts = np.bitwise_or.reduceat(found * ~prose.is_title, prose.title_pieces[:-1]).tolist()
    starts, bits, lower = prose.piece_starts.tolist(), found.tolist(), prose.text.lower()
    numbers = _possible_counts(batch, by_token)
    return [
        StudyText(
            batch,
            first,
            lower,
            starts[first : end + 1],
            ["title"] + [segment[3] for segment in batch.segments[paper]],
            bits[first:end],
            in_abstracts[paper],
            numbers[paper],
        )
        for paper, (first, end) in enumerate(pairwise(prose.title_pieces.tolist()))
    ]


def _possible_counts(batch: Batch, by_token: Keys) -> list[list[tuple[int, int]]]:
    """Each paper's whole numbers that follow `n` or stand shortly before people, samples or their entry."""

    def holds(bits: Keys, *categories: str) -> np.typing.NDArray[np.bool_]:
        return bits & np.uint64(cue(*categories)) > 0

    kinds, pieces, prose = batch.tokens.number_kinds, batch.token_pieces, batch.prose
    numbers = np.flatnonzero(((kinds > 0) & (kinds < DECIMAL)) | holds(by_token, "number word"))
    nouns = np.flatnonzero(holds(by_token, "people", "samples", "entry", "unit"))
    following = np.append(nouns, len(kinds) + _NOUN_REACH).take(np.searchsorted(nouns, numbers))
    next_cues, distances = by_token.take(following, mode="clip"), following - numbers
    is_counted = holds(next_cues, "people", "samples") & (distances <= _NOUN_REACH)
    is_counted |= holds(next_cues, "entry") & (distances <= _VERB_REACH)
    is_counted &= pieces.take(following, mode="clip") == pieces.take(numbers)
    numbers = numbers[is_counted | holds(by_token.take(numbers - 1), "symbol n")]
    own_pieces = pieces.take(numbers)
    indices = own_pieces - prose.title_pieces.take(prose.piece_papers.take(own_pieces))
    places = list(zip(indices.tolist(), batch.tokens.starts.take(numbers).tolist(), strict=True))
    bounds = np.searchsorted(own_pieces, prose.title_pieces).tolist()
    return [places[first:end] for first, end in pairwise(bounds)]
