"""The words of sentences with their names masked, so that what is learnt holds for any drug or gene."""

import numpy as np

from evitier.extraction.arrays import join
from evitier.models.findings import cues
from evitier.models.findings.reading import BatchReading
from evitier.models.light.features import Counts
from evitier.text.prose import Indices
from evitier.text.tokens import mix
from evitier.text.vocabulary import shorten

_FAMILY_BITS = np.uint64(15)


def wording_counts(reading: BatchReading, pieces: Indices) -> Counts:
    """The features of some pieces: words, pairs of words, and runs of two and three cues."""
    batch, outline = reading.batch, reading.outline
    words = batch.tokens.keys.copy()
    words[reading.mentions.lasts] = 1
    words[reading.mentions.lasts[outline.is_shown]] = reading.roles[outline.is_shown]
    word_units, tokens = join(pieces, batch.token_pieces)
    is_word = ~outline.in_name.take(tokens)
    words, word_units = mix(words.take(tokens[is_word]), 1), word_units[is_word]
    pairs = np.flatnonzero(word_units[1:] == word_units[:-1])

    cue_units, places = join(pieces, outline.pieces)
    is_cue = reading.symbols.take(places) != ord(cues.WORD)
    symbols, cue_units = reading.symbols.take(places[is_cue]).astype(np.uint64), cue_units[is_cue]
    runs = np.flatnonzero(cue_units[2:] == cue_units[:-2])
    twos = symbols.take(runs) << np.uint64(8) | symbols.take(runs + 1)

    families = (
        (word_units, words),
        (word_units.take(pairs), mix(words.take(pairs), words.take(pairs + 1))),
        (cue_units.take(runs), mix(twos, 2)),
        (cue_units.take(runs), mix(twos, symbols.take(runs + 2))),
    )
    owners = np.concatenate([units for units, _ in families])
    keys = np.concatenate([keys for _, keys in families])
    return Counts.of(len(pieces), owners, shorten(keys) & ~_FAMILY_BITS)
