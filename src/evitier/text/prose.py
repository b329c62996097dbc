"""The words of many papers as one plain text, so that later steps work on arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from evitier.text.normalise import is_plain, to_plain
from evitier.text.sentences import Segment

Indices = NDArray[np.intp]


class Prose:
    """Each paper's title and sentences, its *pieces*, in ASCII and without headings or notices."""

    def __init__(self, papers: Sequence[tuple[str, str]], segments: Sequence[Sequence[Segment]]) -> None:
        """`papers` are titles and abstracts."""
        pieces: list[str] = []
        origins: list[int] = []
        edits: list[tuple[int, ...]] = []
        for (title, abstract), sentences in zip(papers, segments, strict=True):
            first = len(pieces)
            pieces.append(title)
            origins.append(0)
            for _, body, end, _ in sentences:
                pieces.append(abstract[body:end])
                origins.append(body)
            if not (is_plain(title) and is_plain(abstract)):
                for index, piece in enumerate(pieces[first:], first):
                    if not is_plain(piece):
                        pieces[index], own = to_plain(piece)
                        edits += ((index, *edit) for edit in own)

        self._origins, self._edits = np.array(origins, np.intp), np.array(edits, np.intp)
        self.text = " ".join(filter(None, pieces)).replace("\n", " ") + " "
        lengths = np.fromiter(map(len, pieces), np.intp, len(pieces))
        self.piece_starts: Indices = np.concatenate([[0], np.cumsum(lengths + (lengths > 0))])
        """Where each piece starts in `text`, and then where the last one's space ends."""
        counts = np.array([len(sentences) + 1 for sentences in segments], np.intp)
        self.title_pieces: Indices = np.concatenate([[0], np.cumsum(counts)])
        """Each paper's first piece, which is its title, and then the number of pieces."""
        self.piece_papers: Indices = np.repeat(np.arange(len(papers)), counts)
        self.is_title = np.zeros(len(pieces), bool)
        self.is_title[self.title_pieces[:-1]] = True

    def document(self, paper: int, *, title: bool) -> tuple[int, str]:
        """Where a paper starts in `text`, and its words."""
        start = int(self.piece_starts[self.title_pieces[paper] + (not title)])
        return start, self.text[start : self.piece_starts[self.title_pieces[paper + 1]]].rstrip()

    def sentences(self, paper: int) -> list[str]:
        """The words of each of a paper's sentences; empty for a heading or a notice."""
        starts = self.piece_starts[self.title_pieces[paper] + 1 : self.title_pieces[paper + 1] + 1]
        return [self.text[start:end].rstrip() for start, end in pairwise(starts)]

    def locate(self, starts: Indices, ends: Indices) -> tuple[NDArray[np.bool_], Indices, Indices]:
        """For stretches of `text`, each inside one piece: whether in a title, and the paper's own offsets."""
        pieces = np.searchsorted(self.piece_starts, starts, side="right") - 1
        base = self.piece_starts[pieces]
        moved = self._origins[pieces] - base
        own_starts, own_ends = starts + moved, ends + moved
        if len(self._edits):
            piece, plain_start, plain_end, own_start, own_end = self._edits.T
            piece_start, origin = self.piece_starts[piece], self._origins[piece]
            plain_start, plain_end = plain_start + piece_start, plain_end + piece_start
            own_start, own_end = own_start + origin, own_end + origin
            for own, first_character, inside in (
                (own_starts, starts, own_start),
                (own_ends, ends - 1, own_end),
            ):
                last = np.searchsorted(plain_start, first_character, side="right") - 1
                edited = np.flatnonzero((last >= 0) & (piece[last] == pieces))
                last, at = last[edited], first_character[edited]
                after = own_end[last] + at - plain_end[last] + (own is own_ends)
                own[edited] = np.where(at < plain_end[last], inside[last], after)
        return self.is_title[pieces], own_starts, own_ends
