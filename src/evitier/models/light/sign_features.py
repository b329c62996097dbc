"""The signs as features: where in a paper each stands, and which of them stand together."""

import numpy as np

from evitier.domain.batch import Batch
from evitier.models.light.features import (
    CUE,
    SIGN,
    SIGN_PAIR,
    Counts,
    Occurrences,
    are_in_title,
    cue_groups,
    token_papers,
)
from evitier.models.light.signs import token_signs
from evitier.text.prose import Indices
from evitier.text.tokens import Keys, mix

_ABSTRACT, _TITLE, _CLOSING = range(3)
_CLOSING_WORDS = 70
_PAIR_REACH = 2
_MOST_SIGNS = 32


def sign_occurrences(batch: Batch) -> Occurrences:
    signs, firsts, lasts = _each_sign(batch)
    token_owners, in_title = batch.shared(token_papers), batch.shared(are_in_title)
    papers, places = token_owners.take(lasts), np.where(in_title.take(lasts), _TITLE, _ABSTRACT)
    paper_ends = token_owners.searchsorted(np.arange(len(batch)), side="right")
    is_late = paper_ends.take(papers) - lasts <= _CLOSING_WORDS
    closing = np.flatnonzero(is_late & (places == _ABSTRACT))
    groups = batch.shared(cue_groups)
    cued = np.flatnonzero((groups > 0) & ~in_title)

    def pairs(step: int) -> tuple[int, Keys, Indices, Indices]:
        """Two different signs, in either order, that stand `step` signs apart in a title or an abstract."""
        is_pair = (papers[step:] == papers[:-step]) & (places[step:] == places[:-step])
        left = np.flatnonzero(is_pair & (signs[step:] != signs[:-step]))
        both = 1 << signs.take(left) | 1 << signs.take(left + step)
        return SIGN_PAIR, _keys(both, places.take(left)), firsts.take(left), lasts.take(left + step)

    return Occurrences.of(
        (SIGN, _keys(signs, places), firsts, lasts),
        (SIGN, _keys(signs.take(closing), _CLOSING), firsts.take(closing), lasts.take(closing)),
        (CUE, mix(groups.take(cued).astype(np.uint64), 0), cued, cued),
        *map(pairs, range(1, _PAIR_REACH + 1)),
    )


def sign_counts(batch: Batch) -> Counts:
    return batch.shared(sign_occurrences).by_paper(batch)


def _each_sign(batch: Batch) -> tuple[Indices, Indices, Indices]:
    """In reading order: each sign's number, its first token and its last."""
    by_token, reaches = token_signs(batch)
    signed = np.flatnonzero(by_token > 0)
    bits = np.unpackbits(by_token.take(signed).astype("<u4").view(np.uint8), bitorder="little")
    rows, signs = np.divmod(np.flatnonzero(bits.view(bool)), _MOST_SIGNS)
    lasts = signed.take(rows)
    return signs, lasts - reaches.take(lasts), lasts


def _keys(signs: Indices, places: Indices | int) -> Keys:
    return mix(signs.astype(np.uint64), np.asarray(places, np.uint64))
