"""Words that tell a reader nothing. They count only in a pair with another word, which gets the credit."""

from functools import cache

import numpy as np

from evitier.domain.batch import Batch
from evitier.models.decision import Flags
from evitier.models.light.features import are_symbols
from evitier.text.tokens import Tokens
from evitier.text.vocabulary import Vocabulary, shorten

_GRAMMAR = (
    "a an the this that these those it its their our we they which who whom whose there here such"
    " is are was were be been being has have had having do does did can could may might will would should"
    " of to in on at by for from with as into than between among after before during within through via per"
    " against about over under up upon versus vs and or but also both either whereas while when whether if"
    " however although thus therefore respectively all any each some other more most only further"
    " already usually using used s"
)
# From doses ("mg per square meter of body-surface area"), statistics and the performance status's name.
_BOILERPLATE = "square meter metre m2 area surface sided total eastern cooperative"


def are_filler(batch: Batch) -> Flags:
    """For each token, whether it is such a word. "WHO" and "ALL" in capitals are not."""
    flags = np.zeros(len(batch.tokens), bool)
    flags[_vocabulary().find(shorten(batch.tokens.keys))[0]] = True
    return flags & ~(batch.shared(are_symbols) & (batch.tokens.lengths > 2))


@cache
def _vocabulary() -> Vocabulary:
    return Vocabulary(shorten(Tokens(f"{_GRAMMAR} {_BOILERPLATE}").keys))
