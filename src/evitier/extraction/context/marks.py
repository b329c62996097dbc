"""The engine: finds the cues of all rules in a batch at once, and the words that each applies to."""

import re
from functools import cached_property
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evitier.domain.batch import Batch
from evitier.extraction.arrays import covered
from evitier.extraction.context.rules import ContextRule, ContextRules
from evitier.text.prose import Indices
from evitier.text.sentences import Span


class ContextMark(NamedTuple):
    """The words that a cue applies to. Offsets index the batch's `prose.text`."""

    rule: ContextRule
    start: int
    end: int
    cue: Span

    @property
    def category(self) -> str:
        return self.rule.category


class TokenRanges(NamedTuple):
    firsts: Indices
    afters: Indices


class Context:
    """The marks of a batch. A cue that lies inside a longer one, as "not" does in "not only", is dropped."""

    def __init__(self, batch: Batch, rules: ContextRules) -> None:
        self._batch, self._rules = batch, rules.rules
        self._cues = dict(zip(self._rules, _cues(batch, rules), strict=True))
        self._scopes: dict[ContextRule, TokenRanges] = {}
        self._openings = batch.tokens.starts.searchsorted(batch.prose.piece_starts)
        self._after: dict[str, Indices] = {}
        self._edges: dict[str, Indices] = {}
        self._marks: dict[tuple[str, ...], dict[int, list[ContextMark]]] = {}

    def marks(self, piece: int, *categories: str) -> list[ContextMark]:
        """The marks of these categories (or of all) in a piece of the batch's prose, in order of cue."""
        if categories not in self._marks:
            marks = self.all_marks(*categories)
            pieces = self._batch.prose.piece_starts.searchsorted([mark.start for mark in marks], "right") - 1
            by_piece = self._marks[categories] = {}
            for number, mark in zip(pieces.tolist(), marks, strict=True):
                by_piece.setdefault(number, []).append(mark)
        return self._marks[categories].get(piece, [])

    def all_marks(self, *categories: str) -> list[ContextMark]:
        """The whole batch's marks of these categories (or of all), in order of cue."""
        tokens, marks = self._batch.tokens, list[ContextMark]()
        for rule in self._rules_of(categories):
            ranges = np.array([*self._scope(rule), *self._cues[rule]])
            firsts, afters, cue_firsts, cue_afters = ranges[:, ranges[0] < ranges[1]]
            cues = zip(tokens.starts[cue_firsts].tolist(), tokens.ends[cue_afters - 1].tolist(), strict=True)
            marks += map(
                ContextMark,
                repeat(rule),
                tokens.starts[firsts].tolist(),
                tokens.ends[afters - 1].tolist(),
                cues,
            )
        return sorted(marks, key=attrgetter("cue"))

    def pieces_with(self, *categories: str) -> NDArray[np.bool_]:
        """For each piece of the prose, whether it holds a cue of these categories."""
        found = np.zeros(len(self._batch.prose.is_title), bool)
        found[self._batch.token_pieces.take(self.cues(*categories).firsts)] = True
        return found

    def cues(self, *categories: str) -> TokenRanges:
        """The tokens of the cues of these categories."""
        return _joined([self._cues[rule] for rule in self._rules_of(categories)])

    def marked_tokens(self, *categories: str) -> NDArray[np.bool_]:
        """For each token of the batch, whether a cue of these categories applies to it."""
        scopes = _joined([self._scope(rule) for rule in self._rules_of(categories)])
        return covered(*scopes, len(self._batch.tokens))

    def bracketed_tokens(self) -> NDArray[np.bool_]:
        """Which tokens stand in round brackets. One that is not closed ends with its sentence."""
        return covered(*self._brackets, len(self._batch.tokens))

    def _rules_of(self, categories: tuple[str, ...]) -> list[ContextRule]:
        if unknown := set(categories) - {rule.category for rule in self._rules}:
            raise ValueError(f"no context rule has the category {unknown.pop()!r}")
        return [rule for rule in self._rules if rule.category in categories or not categories]

    def _scope(self, rule: ContextRule) -> TokenRanges:
        if rule not in self._scopes:
            cues = self._cues[rule]
            self._scopes[rule] = self._reach(rule) if rule.direction != "self" and len(cues.firsts) else cues
        return self._scopes[rule]

    def _reach(self, rule: ContextRule) -> TokenRanges:
        firsts, afters = self._cues[rule]
        ending = self.cues(*rule.until) if rule.until else _joined([])
        edges = np.sort(np.concatenate([self._edges_at(rule.stops), *ending]), kind="stable")
        left, right = firsts - rule.scope, afters + rule.scope
        if rule.skips:
            counted = np.flatnonzero(~covered(*self.cues(*rule.skips), len(self._batch.tokens)))
            left = counted.take(counted.searchsorted(firsts) - rule.scope, mode="clip")
            right = counted.take(counted.searchsorted(afters) + rule.scope - 1, mode="clip") + 1
        left = np.maximum(left, edges.take(edges.searchsorted(firsts, "right") - 1))
        right = np.minimum(right, edges.take(edges.searchsorted(afters)))
        opening, closing = self._brackets
        around = opening.searchsorted(firsts, "right") - 1
        is_inside = closing.take(around) >= afters
        left = np.where(is_inside, np.maximum(left, opening.take(around)), left)
        right = np.where(is_inside, np.minimum(right, closing.take(around)), right)
        return TokenRanges(
            afters if rule.direction == "forward" else left, firsts if rule.direction == "backward" else right
        )

    def _edges_at(self, punctuation: str) -> Indices:
        """The tokens that open a sentence or follow this punctuation, and then the number of tokens."""
        if punctuation not in self._edges:
            edges = [self._openings, *map(self._tokens_after, punctuation)]
            self._edges[punctuation] = np.sort(np.concatenate(edges))
        return self._edges[punctuation]

    def _tokens_after(self, character: str) -> Indices:
        """Leaves out the commas and points inside numbers."""
        if character not in self._after:
            places, tokens = np.flatnonzero(self._characters == ord(character)), self._batch.tokens
            after = tokens.starts.searchsorted(places)
            self._after[character] = after[after == tokens.ends.searchsorted(places, "right")]
        return self._after[character]

    @cached_property
    def _characters(self) -> NDArray[np.uint8]:
        return np.frombuffer(self._batch.prose.text.encode(), np.uint8)

    @cached_property
    def _brackets(self) -> TokenRanges:
        """The tokens in each pair of round brackets, after an empty pair that precedes them all."""
        opening = self._tokens_after("(")
        edges = self._edges_at(")")
        closing = edges.take(edges.searchsorted(opening, "right"), mode="clip")
        return TokenRanges(np.append(0, opening), np.append(0, closing))


def _cues(batch: Batch, rules: ContextRules) -> list[TokenRanges]:
    """Each rule's cues."""
    firsts, afters, bits = rules.finder.longest(batch)
    found = []
    for number, rule in enumerate(rules.rules):
        own = np.flatnonzero(bits & np.uint64(1 << number))
        if rule.followed_by:
            follows, ends = re.compile(rule.followed_by).match, batch.tokens.ends.take(afters.take(own) - 1)
            own = own[[bool(follows(batch.prose.text, end)) for end in ends.tolist()]]
        found.append(TokenRanges(firsts.take(own), afters.take(own)))
    return found


def _joined(ranges: list[TokenRanges]) -> TokenRanges:
    return TokenRanges(*np.concatenate([np.empty((2, 0), np.intp), *ranges], axis=1))
