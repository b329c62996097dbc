"""The words of sentences with their names masked, so that what is learnt holds for any drug or gene."""

import numpy as np

from evitier.extraction.arrays import covered, join
from evitier.extraction.findings.patterns import TAGS, code
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.subjects import key_of
from evitier.models.light.features import Counts
from evitier.text.prose import Indices
from evitier.text.tokens import mix
from evitier.text.vocabulary import shorten

_FAMILY_BITS = np.uint64(15)
# By name, so that a new tag leaves the weights of the others as they are.
_TAG_KEYS = np.zeros(256, np.uint64)
_TAG_KEYS[list(map(code, TAGS))] = np.array(list(map(key_of, TAGS)), np.uint64)


def wording_counts(reading: BatchReading, pieces: Indices) -> Counts:
    """The features of some pieces: words, pairs of words, and runs of two and three tags."""
    batch, mentions = reading.batch, reading.mentions
    words, is_tagged = batch.tokens.keys.copy(), reading.tagged.is_tagged
    words[mentions.lasts] = 1
    words[mentions.lasts[is_tagged]] = _TAG_KEYS.take(reading.mention_tags[is_tagged])
    word_units, tokens = join(pieces, batch.token_pieces)
    is_word = ~covered(mentions.firsts, mentions.lasts, len(words)).take(tokens)
    words, word_units = mix(words.take(tokens[is_word]), 1), word_units[is_word]
    pairs = np.flatnonzero(word_units[1:] == word_units[:-1])

    tag_units, places = join(pieces, reading.pieces)
    is_cue = reading.codes.take(places) != code("word")
    tags, tag_units = _TAG_KEYS.take(reading.codes.take(places[is_cue])), tag_units[is_cue]
    runs = np.flatnonzero(tag_units[2:] == tag_units[:-2])
    twos = mix(tags.take(runs), tags.take(runs + 1))

    families = (
        (word_units, words),
        (word_units.take(pairs), mix(words.take(pairs), words.take(pairs + 1))),
        (tag_units.take(runs), mix(twos, 2)),
        (tag_units.take(runs), mix(twos, tags.take(runs + 2))),
    )
    owners = np.concatenate([units for units, _ in families])
    keys = np.concatenate([keys for _, keys in families])
    return Counts.of(len(pieces), owners, shorten(keys) & ~_FAMILY_BITS)
