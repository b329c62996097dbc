"""Everything that is read from a batch without learnt weights: its candidates and what is said of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.extraction.arrays import is_any, join, ranks
from evitier.models.decision import Flags, Matrix
from evitier.models.findings import cues
from evitier.models.findings.assertions import Assertions, assertions_in
from evitier.models.findings.outline import outline_of
from evitier.models.findings.roles import therapy_lists, with_roles
from evitier.models.findings.subjects import PROFILE, THERAPY, Subject
from evitier.text.prose import Indices
from evitier.text.tokens import mix

_MOST_OF_A_KIND = 10
_TITLE_WEIGHT = 3
_OPENING_SHARE = 0.25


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
    sentences: NDArray[np.uint64]
    """A bit for each piece of its paper that names it; the last bit stands for all the later ones."""

    def __len__(self) -> int:
        return len(self.subjects)

    def total(self, values: Matrix | Flags) -> Matrix:
        """Add up a value of every mention of the batch by candidate."""
        return np.bincount(self.rows, values.take(self.mentions), len(self)).astype(np.float64)


class BatchReading:
    def __init__(self, batch: Batch, assessments: Sequence[Assessment]) -> None:
        self.batch, self.assessments = batch, assessments
        self.outline = outline = outline_of(batch, assessments)
        self.mentions = outline.mentions
        self.text = with_roles(outline.text)
        self.symbols = np.frombuffer(f"{self.text}{cues.STOP * 2}".encode(), np.uint8)
        self.roles = self.symbols.take(outline.places)
        """The symbol of each mention."""
        prose = batch.prose
        self.piece_numbers = np.arange(len(prose.is_title)) - prose.title_pieces.take(prose.piece_papers)
        """0 for a title, and then 1 for the first sentence."""
        self.is_opening, self.is_closing = self._parts()
        self.piece_weights = np.where(
            prose.is_title | self.is_closing, 1.5, np.where(self.is_opening, 0.4, 1)
        )
        """How far each piece speaks for the paper's own result."""
        self._candidates: dict[int, Candidates] = {}

    def candidates(self, kind: int) -> Candidates:
        if kind not in self._candidates:
            self._candidates[kind] = self._find_candidates(kind)
        return self._candidates[kind]

    def has(self, symbols: str) -> Flags:
        """Which pieces hold any of the symbols."""
        found = np.zeros(len(self.piece_numbers), bool)
        found[self.outline.pieces[is_any(self.symbols[:-2], symbols)]] = True
        return found

    def follows(self, places: Indices, symbols: str, reach: int) -> Flags:
        """Which places in the outline have any of the symbols shortly before them in their sentence."""
        found = np.zeros(len(places), bool)
        for step in range(reach, 0, -1):
            before = self.symbols.take(places - step)
            found = (found | is_any(before, symbols)) & (before != ord(cues.STOP))
        return found

    def mentions_at(self, places: Indices) -> tuple[Indices, Indices]:
        """Each of `places` in the outline with each mention that gave it its symbol."""
        rows, shown = join(places, self.outline.places.take(self._shown))
        return rows, self._shown.take(shown)

    @cached_property
    def assertions(self) -> Assertions:
        names = np.zeros(len(self.piece_numbers), bool)
        names[self.mentions.pieces.take(self._shown)] = True
        is_read = names | (self.has(cues.WORKS + cues.RESPONSE) & ~self.is_opening)
        is_read &= np.isin(self.batch.prose.piece_papers, self.candidates(PROFILE).papers, kind="table")
        return assertions_in(
            self.text, self.symbols, np.append(is_read.take(self.outline.pieces), [False] * 2)
        )

    @cached_property
    def therapy_lists(self) -> list[tuple[str, list[int]]]:
        """Mentions of therapies that papers with a profile name together, and the symbol that joins them."""
        shown = self._shown[self.mentions.traits["kind"].take(self._shown) == THERAPY]
        shown = shown[
            np.isin(self.mentions.papers.take(shown), self.candidates(PROFILE).papers, kind="table")
        ]
        _, places = join(
            np.flatnonzero(np.bincount(self.mentions.pieces.take(shown)) > 1), self.outline.pieces
        )
        mention_at = np.zeros(len(self.symbols), np.intp)
        mention_at[self.outline.places.take(shown)] = shown
        at, text = mention_at.take(places), self.symbols.take(places).tobytes().decode()
        return [(joiner, list(map(at.item, own))) for joiner, own in therapy_lists(text)]

    @cached_property
    def _shown(self) -> Indices:
        return np.flatnonzero(self.outline.is_shown)

    def _parts(self) -> tuple[Flags, Flags]:
        """Which pieces give the background, and which conclude. Without headings, their place tells."""
        prose = self.batch.prose
        sections = np.array([each[3] for own in self.batch.segments for each in own], object)
        opening, closing = np.zeros((2, len(prose.is_title)), bool)
        opening[~prose.is_title] = (sections == "background") | (sections == "aim")
        closing[~prose.is_title] = sections == "conclusion"
        has_words = np.diff(prose.piece_starts) > 0
        firsts = prose.title_pieces[:-1]
        headed = np.logical_or.reduceat(closing, firsts).take(prose.piece_papers)
        last = np.maximum.reduceat(self.piece_numbers * has_words, firsts).take(prose.piece_papers)
        numbers = self.piece_numbers
        early = (numbers <= last * _OPENING_SHARE + 0.25) & ~prose.is_title
        late = (numbers >= last - (last > 5)) & ~prose.is_title
        return np.where(headed, opening, early), np.where(headed, closing, late)

    def _find_candidates(self, kind: int) -> Candidates:
        mentions = self.mentions
        own = np.flatnonzero(mentions.traits["kind"] == kind)
        keys = mix(mentions.traits["key"].take(own), mentions.papers.take(own).astype(np.uint64))
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        numbers = self.piece_numbers.take(mentions.pieces.take(own))
        weights = np.bincount(groups, np.where(numbers, 1, _TITLE_WEIGHT), len(firsts))
        # In reading order, so that no paper's result depends on its place in the batch.
        order = np.argsort(firsts)
        order = order[
            ranks(mentions.papers.take(own.take(firsts.take(order))), weights.take(order)) < _MOST_OF_A_KIND
        ]
        row_of_group = np.full(len(firsts), -1)
        row_of_group[order] = np.arange(len(order))
        of_mention = np.full(len(mentions.papers), -1)
        of_mention[own] = rows = row_of_group.take(groups)
        kept, firsts = rows >= 0, own.take(firsts.take(order))
        sentences = np.zeros(len(order), np.uint64)
        np.bitwise_or.at(
            sentences, rows[kept], np.uint64(1) << np.minimum(numbers[kept], 63).astype(np.uint64)
        )
        subjects = [mentions.subjects[first] for first in firsts.tolist()]
        traits, papers = mentions.traits.take(firsts), mentions.papers.take(firsts)
        return Candidates(subjects, traits, papers, own[kept], rows[kept], of_mention, sentences)
