"""Find, with array operations, every stretch of a batch's text that may be a name."""

from functools import cache
from typing import NamedTuple

import numpy as np

from evitier.lexicon.cues import CUE_KEYS, CUES_AFTER, CUES_BEFORE, STEM_ENDINGS
from evitier.lexicon.index import Flags, NameIndex, NameTrust, first_bits, trusts_of
from evitier.lexicon.keys import Characters, Words
from evitier.text.prose import Indices, Prose

UNKNOWN = -1
"""The meaning of a word that is in no lexicon, but is written like a symbol or ends like a drug."""
MOST_WORDS = 14
_SHORTEST_STEMMED = 7


@cache
def among(characters: str) -> Flags:
    """For each byte, whether it is one of these."""
    return np.isin(np.arange(256), list(characters.encode()))


def _is_capital(characters: Characters) -> Flags:
    return characters - np.uint8(ord("A")) < 26


def _is_digit(characters: Characters) -> Flags:
    return characters - np.uint8(ord("0")) < 10


_IS_JOINT = among(" -/',():+")
_ENDS_STEM = np.isin(np.arange(256), STEM_ENDINGS >> 16)
_CUE_BITS = 13
_MAY_BE_CUE = np.isin(np.arange(1 << _CUE_BITS), first_bits(CUE_KEYS, _CUE_BITS))


class Scanned(NamedTuple):
    """In order of start, the longest first. They may overlap."""

    starts: Indices
    ends: Indices
    meanings: Indices
    cues: Indices
    """What the words on either side suggest, as bits; see `cues`."""
    brackets: Indices
    """Where each bracket opens that may hold an abbreviation."""


def scan(prose: Prose, index: NameIndex) -> Scanned:
    words = Words(prose.text)
    characters, starts, ends = words.characters, words.starts, words.ends
    before, first, second = characters.take(starts - 1), characters.take(starts), characters[1:].take(starts)
    last, after = characters.take(ends - 1), characters.take(ends)
    is_symbol = _is_capital(second) | _is_capital(last)
    is_symbol |= (_is_digit(last) | _is_digit(second)) & ~_is_digit(first)
    is_marked = is_symbol | _is_capital(first) | (_is_digit(first) & (before == ord("-")))
    opens_bracket, is_hyphenated = before == ord("("), after == ord("-")

    is_joined = _joined(words, after, prose)
    is_aside = opens_bracket & is_symbol & (after == ord(")"))
    heads, tails, meanings = _phrases(words, index, is_joined, is_hyphenated, is_aside, last == ord("s"))
    fit = is_marked.take(heads) | is_marked.take(tails) | (trusts_of(meanings) <= NameTrust.NAME)
    heads, tails, meanings = heads.compress(fit), tails.compress(fit), meanings.compress(fit)

    is_unknown = is_symbol & (words.lengths > 2)
    long = np.flatnonzero((words.lengths >= _SHORTEST_STEMMED) & _ENDS_STEM.take(last))
    endings = np.ndarray(len(characters) - 3, "<u4", characters.data, 0, (1,))[ends.take(long) - 4] >> 8
    is_unknown[long[STEM_ENDINGS.take(STEM_ENDINGS.searchsorted(endings), mode="clip") == endings]] = True
    is_unknown[heads[heads == tails]] = False
    unknown = np.flatnonzero(is_unknown)
    is_code = is_symbol[:-1] & is_hyphenated[:-1] & _is_digit(first[1:])
    is_code[heads[tails == heads + 1]] = False
    codes = np.flatnonzero(is_code & (words.lengths[1:] > 2) & (starts[1:] - ends[:-1] == 1))
    heads, tails = np.concatenate([heads, unknown, codes]), np.concatenate([tails, unknown, codes + 1])
    meanings = np.concatenate([meanings, np.full(len(unknown) + len(codes), UNKNOWN)])

    order = np.argsort(heads * (2 * MOST_WORDS + 2) - (tails - heads), kind="stable")
    heads, tails = heads.take(order), tails.take(order)
    cues = _cues(words, heads - 1, CUES_BEFORE) * is_joined.take(heads - 1)
    cues |= _cues(words, tails + 1, CUES_AFTER) * is_joined.take(tails)
    may_abbreviate = is_symbol | _is_capital(first) | is_hyphenated
    brackets = starts[opens_bracket & may_abbreviate] - 1
    return Scanned(starts.take(heads), ends.take(tails), meanings.take(order), cues, brackets)


def _joined(words: Words, after: Characters, prose: Prose) -> Flags:
    """Which words may share a name with the next: little punctuation parts them, and no sentence ends."""
    is_joined = _IS_JOINT.take(after)
    is_joined[:-1] &= words.starts[1:] - words.ends[:-1] <= 3
    if len(is_joined):
        is_joined[words.starts.searchsorted(prose.piece_starts) - 1] = False
    return is_joined


def _phrases(
    words: Words, index: NameIndex, is_joined: Flags, is_hyphenated: Flags, is_aside: Flags, ends_in_s: Flags
) -> tuple[Indices, Indices, Indices]:
    """The first word, last word and meaning of each name. All phrases grow together, a word at a time."""
    heads = tails = np.arange(len(words.keys))
    keys, lengths = words.keys, words.lengths
    grown = [(heads, tails, keys, lengths)]
    goes_on = index.opens(keys) | is_hyphenated
    while len(grown) < MOST_WORDS and len(alive := np.flatnonzero(goes_on & is_joined.take(tails))):
        heads, tails, lengths = heads.take(alive), tails.take(alive) + 1, lengths.take(alive)
        # The abbreviation in "von Hippel-Lindau (VHL) disease" is stepped over.
        tails += is_aside.take(tails) & is_joined.take(tails)
        keys = words.joined(keys.take(alive), lengths, tails)
        lengths += words.lengths.take(tails)
        grown.append((heads, tails, keys, lengths))
        goes_on = index.opens(keys)
    heads, tails, keys, lengths = map(np.concatenate, zip(*grown, strict=True))

    names, meanings = index.look_up(keys)
    may_be_plural = ends_in_s.take(tails) & (lengths > 3)
    may_be_plural[names] = False
    plurals = np.flatnonzero(may_be_plural)
    singulars, more_meanings = index.look_up(words.singular(keys.take(plurals), lengths.take(plurals)))
    names = np.append(names, plurals.take(singulars))
    return heads.take(names), tails.take(names), np.append(meanings, more_meanings)


def _cues(words: Words, neighbours: Indices, cues: Indices) -> Indices:
    keys = words.keys.take(neighbours, mode="clip")
    likely = np.flatnonzero(_MAY_BE_CUE.take(first_bits(keys, _CUE_BITS)))
    keys, found = keys.take(likely), np.zeros(len(keys), np.intp)
    places = CUE_KEYS.searchsorted(keys)
    found[likely] = cues.take(places, mode="clip") * (CUE_KEYS.take(places, mode="clip") == keys)
    return found
