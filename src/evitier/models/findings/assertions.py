"""Tie each result to the profiles and therapies that it is said of."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evitier.extraction.arrays import covered, is_any, join
from evitier.models.decision import Flags
from evitier.models.findings import cues
from evitier.models.findings.results import FAINT, HEADS, PROFILES, THERAPIES, results_in
from evitier.models.findings.roles import EXCEPTED
from evitier.text.patterns import lazy_regex
from evitier.text.prose import Indices

NOWHERE = -1

_MOST_NAMES = 12
_LONGEST_CLAUSE = 300
_NAMED = cues.VARIANT + cues.GENE
_ENDS_LIST = HEADS + cues.STOP + cues.TURN + cues.SHOWS + cues.WHO + cues.ON + cues.FEW + cues.MANY + _NAMED
_JOINS_LIST = cues.SLASH + cues.AND + cues.OR + cues.PLUS
_TAKES = cues.WITH + cues.OF
_OBJECT_REACH = 5
_WITHIN = lazy_regex(
    f"{cues.IN}[{cues.WORD}{cues.WITH}{cues.OF}]{{0,4}}[{_NAMED}](?:[{cues.WORD}{cues.AND}{cues.OR}]?[{_NAMED}]){{0,3}}"
)


@dataclass
class Assertions:
    """Rows of a profile, a therapy and what is said of them. Both are places in the outline, or `NOWHERE`."""

    places: Indices
    profiles: Indices
    therapies: Indices
    signs: Indices
    """1 for good news, -1 for bad news and 0 for no difference."""
    strengths: Indices
    heads: Indices
    """The code of the symbol that it is about, such as `SURVIVAL`."""
    denied: Indices


class _Clauses:
    def __init__(self, symbols: NDArray[np.uint8], cuts: list[int]) -> None:
        is_edge = is_any(symbols, cues.TURN + cues.STOP)
        is_edge[cuts] = True
        self._edges, self._stops = np.flatnonzero(is_edge), np.flatnonzero(symbols == ord(cues.STOP))
        self.count = len(self._edges) + 1

    def of(self, places: Indices) -> Indices:
        return np.searchsorted(self._edges, places)

    def have(self, places: Indices) -> Flags:
        return np.bincount(self.of(places), minlength=self.count) > 0

    def names_for(
        self, places: Indices, names: Indices, carries: Flags | bool = True
    ) -> tuple[Indices, Indices]:
        """Each of `places` with each name in its clause, or else in the sentence's last clause that has any.

        A place without names stands once, with `NOWHERE`.
        """
        clauses, own = self.of(names), self.of(places)
        is_early = np.arange(len(names)) - np.searchsorted(clauses, clauses) < _MOST_NAMES
        names, clauses = np.append(NOWHERE, names[is_early]), np.append(NOWHERE, clauses[is_early])
        last = np.searchsorted(clauses, own, side="right") - 1
        is_near = np.searchsorted(self._stops, names.take(last)) == np.searchsorted(self._stops, places)
        is_near &= carries | (clauses.take(last) == own)
        rows, found = join(np.where(is_near, clauses.take(last), NOWHERE), clauses)
        return rows, names.take(found)


def assertions_in(text: str, symbols: NDArray[np.uint8], is_read: Flags) -> Assertions:
    """What an outline with roles asserts, in the clauses that have a head at a place that `is_read`."""
    edges = np.append(-1, np.flatnonzero(is_any(symbols, cues.TURN + cues.STOP)))
    heads = np.flatnonzero(is_read & is_any(symbols, HEADS + cues.DIFFERS + cues.BETTER + cues.WORSE))
    wanted = np.unique(np.searchsorted(edges, heads))
    firsts = edges.take(wanted - 1) + 1
    lasts = np.minimum(edges.take(wanted), firsts + _LONGEST_CLAUSE)
    results, cuts = results_in(text, zip(firsts.tolist(), lasts.tolist(), strict=True))
    table = np.array(results, np.intp).reshape(-1, 9).T
    places, _, signs, strengths, heads, denied, *_ = table
    clauses = _Clauses(symbols, cuts)

    rows, therapies, is_aside = _therapies(symbols, clauses, table)
    signs = np.where(is_aside, -1, signs.take(rows))
    signs[(therapies != NOWHERE) & (symbols.take(therapies) == ord(EXCEPTED))] *= -1
    strengths = np.where(is_aside, FAINT, strengths.take(rows))

    kept, profiles = clauses.names_for(places.take(rows), np.flatnonzero(is_any(symbols, PROFILES)))
    rows, signs = rows.take(kept), signs.take(kept)
    strengths = np.where(
        (signs < 0) & _settings(text, symbols, clauses).take(profiles), FAINT, strengths.take(kept)
    )
    return Assertions(
        places.take(rows),
        profiles,
        therapies.take(kept),
        signs,
        strengths,
        heads.take(rows),
        denied.take(rows),
    )


def _therapies(
    symbols: NDArray[np.uint8], clauses: _Clauses, table: Indices
) -> tuple[Indices, Indices, Flags]:
    """Each result with each of its therapies, and whether that is only a drug which had failed before.

    A result has the therapies that its own words name, or else those of its clause that no result names. In
    "X works in tumours resistant to Y" and in "X overcomes resistance to Y", Y is such an earlier drug.
    """
    places, _, signs, _, heads, _, overcome, starts, ends = table
    named = np.flatnonzero(is_any(symbols, THERAPIES))
    is_bound = covered(starts, ends, len(symbols)).take(named)
    has_free = clauses.have(named[~is_bound])
    treats = (has_free & clauses.have(places[signs > 0])).take(clauses.of(places))
    describes = treats & (signs < 0) & is_any(heads, cues.RESISTS + cues.PROGRESSES) & (overcome == 0)

    firsts = np.searchsorted(named, starts)
    counts = np.searchsorted(named, ends) - firsts
    own_rows = np.repeat(np.arange(len(places)), counts)
    own = named.take(np.arange(len(own_rows)) + (firsts - np.cumsum(counts) + counts).take(own_rows))

    unbound = np.flatnonzero((counts == 0) & ~describes & (overcome == 0))
    rows, others = clauses.names_for(
        places.take(unbound), named[~is_bound | ~has_free.take(clauses.of(named))]
    )
    is_meant = _is_meant(symbols, named, places.take(unbound).take(rows), others)
    rows, others = rows[is_meant], others[is_meant]
    winners = np.flatnonzero(overcome)
    winner_rows, winning = clauses.names_for(places.take(winners), named[~is_bound], carries=False)
    rows = np.concatenate([own_rows, unbound.take(rows), winners.take(winner_rows)])
    is_aside = np.zeros(len(rows), bool)
    is_aside[: len(own)] = (describes | (overcome > 0)).take(own_rows)
    return rows, np.concatenate([own, others, winning]), is_aside


def _is_meant(symbols: NDArray[np.uint8], named: Indices, places: Indices, therapies: Indices) -> Flags:
    """Which of the `therapies` beside the results at `places` are in the one list that each is said of.

    That is the list straight after it, as in "longer with X", or else the last before it, or the first after.
    Whatever part the others play, such as Y in "X worked in Y-exposed patients", it was not understood.
    """
    breaks, joiners = (np.cumsum(is_any(symbols, each)) for each in (_ENDS_LIST, _JOINS_LIST))
    is_listed = (np.diff(breaks.take(named)) == 0) & (
        (np.diff(joiners.take(named)) > 0) | (np.diff(named) <= 2)
    )
    lists = np.full(len(symbols), NOWHERE)
    lists[named] = np.cumsum(np.append(0, ~is_listed))
    distances = therapies - places
    is_object = (distances > 0) & (distances <= _OBJECT_REACH) & is_any(symbols.take(therapies - 1), _TAKES)
    costs = np.where(is_object, 0, np.where(distances < 0, -distances, distances + len(symbols)))
    costs[symbols.take(therapies - 1) == ord(cues.IN)] += 2 * len(symbols)
    is_excepted = symbols.take(therapies) == ord(EXCEPTED)
    order = np.lexsort((costs, is_excepted, places))
    best = therapies.take(order).take(np.searchsorted(places.take(order), places))
    is_meant: Flags = is_excepted | (lists.take(therapies) == lists.take(best))
    return is_meant


def _settings(text: str, symbols: NDArray[np.uint8], clauses: _Clauses) -> Flags:
    """The places of profiles that only say where, as B does in "A confers resistance in B-mutant cells"."""
    starts, ends = np.array([found.span() for found in _WITHIN.finditer(text)], np.intp).reshape(-1, 2).T
    named = np.flatnonzero(is_any(symbols, _NAMED))
    is_within = covered(starts, ends, len(symbols)).take(named)
    settings = np.zeros(len(symbols), bool)
    settings[named] = is_within & clauses.have(named[~is_within]).take(clauses.of(named))
    return settings
