"""One paper's plain sentences, each with the groups of cues that it holds."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evitier.domain.batch import Batch
from evitier.extraction.study import cues
from evitier.text.sentences import Segment, Span
from evitier.text.tokens import DECIMAL, Keys

_COUNTED = cues.PEOPLE | cues.SAMPLES | cues.ENTRY
_REACH = 14
_VERB_REACH = 5


@dataclass(slots=True)
class StudyText:
    """Piece 0 is the title, which may be empty; the abstract's sentences follow."""

    prose: str
    """The whole batch's text, which `starts` index."""
    lower: str
    """The same in small letters."""
    starts: list[int]
    """Where each piece starts, and then where the last one ends."""
    piece_cues: list[int]
    title_cues: int
    abstract_cues: int
    segments: list[Segment]
    numbers: list[tuple[int, int]]
    """The piece and the offset of each whole number that may count people."""

    def __len__(self) -> int:
        return len(self.piece_cues)

    def span(self, index: int) -> Span:
        return self.starts[index], self.starts[index + 1]

    def piece(self, index: int) -> str:
        """A piece in small letters."""
        return self.lower[self.starts[index] : self.starts[index + 1]]

    def section(self, index: int) -> str:
        return self.segments[index - 1][3] if index else "title"

    def having(self, wanted: int) -> list[int]:
        """The pieces with any of the `wanted` cues."""
        if not (self.abstract_cues | self.title_cues) & wanted:
            return []
        return [index for index, found in enumerate(self.piece_cues) if found & wanted]


def study_texts(batch: Batch) -> list[StudyText]:
    prose, by_token = batch.prose, cues.finder().find(batch)
    cued = np.flatnonzero(by_token)
    found = np.zeros(len(prose.is_title), np.uint64)
    np.bitwise_or.at(found, batch.token_pieces.take(cued), by_token.take(cued))
    in_abstracts = np.bitwise_or.reduceat(found * ~prose.is_title, prose.title_pieces[:-1]).tolist()
    starts, bits, lower = prose.piece_starts.tolist(), found.tolist(), prose.text.lower()
    numbers = _possible_counts(batch, by_token)
    return [
        StudyText(
            prose.text,
            lower,
            starts[first : end + 1],
            bits[first:end],
            bits[first],
            in_abstracts[paper],
            batch.segments[paper],
            numbers[paper],
        )
        for paper, (first, end) in enumerate(pairwise(prose.title_pieces.tolist()))
    ]


def _possible_counts(batch: Batch, by_token: Keys) -> list[list[tuple[int, int]]]:
    """Each paper's whole numbers that follow `n` or stand shortly before people, samples or their entry."""
    kinds, pieces, prose = batch.tokens.number_kinds, batch.token_pieces, batch.prose
    is_whole = ((kinds > 0) & (kinds < DECIMAL)) | (by_token & np.uint64(cues.NUMBER_WORD) > 0)
    numbers = np.flatnonzero(is_whole)
    telling = np.flatnonzero(by_token & np.uint64(_COUNTED | cues.NOT_A_COUNT))
    following = np.append(telling, len(kinds) + _REACH).take(np.searchsorted(telling, numbers))
    is_counted = (following - numbers <= _REACH) & (
        pieces.take(following, mode="clip") == pieces.take(numbers)
    )
    # A verb counts only when it follows closely.
    wanted = np.where(following - numbers <= _VERB_REACH, _COUNTED, _COUNTED & ~cues.ENTRY).astype(np.uint64)
    is_counted &= by_token.take(following, mode="clip") & wanted > 0
    numbers = numbers[is_counted | (by_token.take(numbers - 1) & np.uint64(cues.LETTER_N) > 0)]
    own_pieces = pieces.take(numbers)
    indices = own_pieces - prose.title_pieces.take(prose.piece_papers.take(own_pieces))
    places = list(zip(indices.tolist(), batch.tokens.starts.take(numbers).tolist(), strict=True))
    bounds = np.searchsorted(own_pieces, prose.title_pieces).tolist()
    return [places[first:end] for first, end in pairwise(bounds)]
