"""Find the variants that need no gene beside them: MSI, TMB, EGFRvIII."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from evitier.extraction.variants.negation import negation
from evitier.extraction.variants.passage import Found, Passage
from evitier.lexicon.keys import Characters
from evitier.lexicon.variants.markers import MARKER, MARKER_VARIANTS
from evitier.text.prose import Indices

# Every marker holds one of these clues.
_CLUES_AS_WRITTEN = (b"MSI", b"MSS", b"MMR", b"TMB", b"Ph+", b"Ph(", b"Ph-", b"Philad", b"Ph pos")
_CLUES_IN_ANY_CASE = (b"microsat", b"mismatch", b"burden", b"load", b"viii", b"v7")
_REACH = 45


def add_markers(passages: Sequence[Passage]) -> None:
    """Add to each passage the markers that it names and does not deny."""
    texts = [passage.even for passage in passages]
    written = np.frombuffer("\n".join([*texts, " " * _REACH]).encode("ascii", "replace"), np.uint8)
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    lower_case = written | np.uint8(ord("a") - ord("A"))
    clues = [*_places_of(_CLUES_AS_WRITTEN, written), *_places_of(_CLUES_IN_ANY_CASE, lower_case)]
    places = np.sort(np.concatenate(clues))
    numbers = starts.searchsorted(places, "right") - 1
    located = zip(numbers.tolist(), (places - starts.take(numbers)).tolist(), strict=True)
    for number, own in groupby(located, itemgetter(0)):
        passages[number].found += _markers_at(passages[number], [at for _, at in own])


def _places_of(clues: Sequence[bytes], characters: Characters) -> Iterator[Indices]:
    """Where each clue starts. Comparing a batch's characters at once beats searching each text."""
    for opening, alike in groupby(clues, lambda clue: clue[:2]):
        likely = np.flatnonzero((characters[:-1] == opening[0]) & (characters[1:] == opening[1]))
        for clue in alike:
            places = likely
            for offset, code in enumerate(clue[2:], 2):
                places = places[characters[offset:].take(places) == code]
            yield places


def _markers_at(passage: Passage, places: list[int]) -> list[Found]:
    text, markers = passage.folded, list[Found]()
    # MSS is also melanoma-specific survival.
    knows_mss = any(word in text for word in ("msi", "microsat", "mismatch", "colorectal", "crc"))
    end = 0
    for at in places:
        found = MARKER.search(text, max(at - _REACH, end), at + _REACH) if at >= end else None
        if found and found.lastindex and found.start() <= at:
            end = found.end()
            if not negation(passage, *found.span()) and (knows_mss or found[0] != "mss"):
                markers.append((found.start(), end, MARKER_VARIANTS[found.lastindex - 1]))
    return markers
