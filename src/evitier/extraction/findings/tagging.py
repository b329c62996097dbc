"""Give each word and punctuation mark of a batch its tag from `words.toml`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.extraction.arrays import Flags, Matrix, covered, is_any, spread
from evitier.extraction.context import context_of
from evitier.extraction.findings.mentions import Mentions, belongs_to_variant, mentions_in
from evitier.extraction.findings.patterns import WORDS, code, tags
from evitier.extraction.findings.subjects import DISEASE, GENE, PROFILE, THERAPY
from evitier.extraction.phrases import PhraseFinder
from evitier.text.patterns import lazy_regex
from evitier.text.prose import Indices
from evitier.text.tokens import PERCENT

Codes = NDArray[np.uint8]

_UNTAGGED, _SKIPPED = 0, code("skipped")
_COUNTS = ("one", "two", "three", "four", "five")
_SHARE = lazy_regex(rf"(?ai)(\d{{1,3}}|{'|'.join(_COUNTS)}) of (\d{{2,4}})\b")
_PUNCTUATION = np.full(256, _SKIPPED, np.uint8)
_PUNCTUATION[list(b",:;/+")] = [code(tag) for tag in ("comma", "comma", "turn", "slash", "plus")]
# Where mentions end on one word, the last of these kinds gives the tag.
_KIND_TAGS = {DISEASE: "skipped", GENE: "gene", PROFILE: "variant", THERAPY: "drug"}


@dataclass
class TaggedText:
    text: str
    """A character for the tag of each word or mark that is not skipped."""
    tokens: Indices
    """The token that each character stands for, or follows."""
    mentions: Mentions
    places: Indices
    """Where each mention stands in `text`."""
    is_tagged: Flags
    """Whether the tag there is the mention's own, which that of a gene inside a variant is not."""
    topics: dict[str, Matrix]
    """How often each piece of the prose has a word of each topic."""


def tagged_text(batch: Batch, assessments: Sequence[Assessment]) -> TaggedText:
    words, topics = _word_tags(batch)
    _tag_cues(words, batch)
    words[words == _UNTAGGED] = code("word")
    characters = np.frombuffer(f"{batch.prose.text}  ".encode(), np.uint8)
    _tag_numbers(words, batch, characters)
    # Past a bracket, a percent sign or a space.
    first, second = (_PUNCTUATION.take(characters.take(batch.tokens.ends + step)) for step in (0, 1))
    marks = np.where(first == _SKIPPED, second, first)
    in_brackets = batch.shared(context_of).bracketed_tokens()
    words[in_brackets] = marks[in_brackets & np.append(in_brackets[1:], False)] = _SKIPPED

    mentions = mentions_in(batch, assessments, topics["mutation"] - topics["expression"])
    is_tagged = _tag_names(words, marks, batch, mentions)
    # The sign in "HER2+" is no "plus", but the hyphen in "carboplatin-paclitaxel" is.
    is_therapy = is_any(words, tags("therapy"))
    marks[(marks == code("plus")) & ~is_therapy] = _SKIPPED
    hyphened = np.flatnonzero(is_therapy[:-1])
    hyphened = hyphened[characters.take(batch.tokens.ends.take(hyphened)) == ord("-")]
    marks[hyphened[is_therapy.take(hyphened + 1)]] = code("plus")
    words[hyphened[words.take(hyphened + 1) == code("works")] + 1] = code("drug_sensitive")
    marks[np.diff(batch.token_pieces, append=-1) != 0] = code("stop")

    slots = np.column_stack([words, marks]).ravel()
    kept = np.flatnonzero(slots != _SKIPPED)
    text = slots.take(kept).tobytes().decode("latin-1")
    return TaggedText(text, kept >> 1, mentions, kept.searchsorted(2 * mentions.lasts), is_tagged, topics)


@cache
def _finder() -> PhraseFinder:
    groups = [*WORDS["words"].values(), *WORDS["topics"].values()]
    return PhraseFinder({1 << bit: phrases for bit, phrases in enumerate(groups)})


def _word_tags(batch: Batch) -> tuple[Codes, dict[str, Matrix]]:
    """A phrase's tag goes to its last word, and the others are skipped."""
    words, first_topic = np.full(len(batch.tokens), _UNTAGGED, np.uint8), len(WORDS["words"])
    topics = {topic: np.zeros(len(batch.prose.is_title)) for topic in WORDS["topics"]}
    for length, (lasts, bits) in enumerate(_finder().by_length(batch), start=1):
        groups = bits & np.uint64((1 << first_topic) - 1)
        tagged = np.flatnonzero(groups)
        for back in range(1, length):
            words[lasts.take(tagged) - back] = _SKIPPED
        words[lasts.take(tagged)] = _SKIPPED + np.bitwise_count(groups.take(tagged) - np.uint64(1))
        counted = np.flatnonzero(bits != groups)
        pieces, bits = batch.token_pieces.take(lasts.take(counted)), bits.take(counted)
        for bit, counts in enumerate(topics.values(), first_topic):
            counts += np.bincount(pieces, bits >> bit & 1, len(counts))
    return words, topics


def _tag_cues(words: Codes, batch: Batch) -> None:
    """A cue's tag goes to the last of its words that has none."""
    is_free = words == _UNTAGGED
    for tag, categories in WORDS["context"].items():
        firsts, afters = batch.shared(context_of).cues(*categories)
        cues, tokens = spread(firsts, afters - firsts)
        cues, tokens = cues[is_free.take(tokens)], tokens[is_free.take(tokens)]
        words[tokens] = np.where(np.diff(cues, append=-1) != 0, code(tag), _SKIPPED)


def _tag_names(words: Codes, marks: Codes, batch: Batch, mentions: Mentions) -> Flags:
    """A name's tag goes to its last word. Gives which mentions got their own."""
    inside = covered(mentions.firsts, mentions.lasts, len(words))
    marks[inside] = _SKIPPED
    # "Loss of" is spent on the variant "loss of PTEN", but "HER2-negative" still counts in a disease's name.
    afters = np.minimum(mentions.lasts + 1, len(words) - 1)
    following = words.take(afters)
    inside[afters[(following == code("less")) & (batch.tokens.lengths.take(afters) == len("of"))]] = True
    inside[afters[mentions.traits["is_implied"] & (following == code("silenced"))]] = False
    stands_alone = ~mentions.in_therapy & ~belongs_to_variant(mentions)
    words[inside] = words[mentions.lasts[~stands_alone]] = _SKIPPED
    kinds = np.where(mentions.traits["is_implied"], GENE, mentions.traits["kind"])
    own = np.zeros(len(kinds), np.uint8)
    for kind, tag in _KIND_TAGS.items():
        chosen = (kinds == kind) & stands_alone
        words[mentions.lasts[chosen]] = own[chosen] = code(tag)
    is_tagged: Flags = (words.take(mentions.lasts) == own) & (kinds != DISEASE)
    words[mentions.lasts[(kinds == THERAPY) & mentions.traits["is_broad"]]] = code("drug_class")
    return is_tagged


def _tag_numbers(words: Codes, batch: Batch, characters: Codes) -> None:
    """Below 10% is few, from 30% many, and "0 of 14" none."""
    tokens = np.flatnonzero(batch.tokens.lengths == 1)
    digit, second, third = (characters.take(batch.tokens.starts.take(tokens) + step) for step in range(3))
    words[tokens[(digit == ord("0")) & ((second == ord("/")) | (third == ord("o")))]] = code("not")
    shares = np.fromiter(_small_shares(words, batch, characters), np.intp)
    words[shares[words.take(shares) == code("word")]] = code("few")
    tokens = np.flatnonzero(batch.tokens.number_kinds == PERCENT)
    first, second, third = (characters.take(batch.tokens.starts.take(tokens) + step) for step in range(3))
    has_two_digits, has_three = (digit - np.uint8(ord("0")) < 10 for digit in (second, third))
    words[tokens[~has_two_digits]] = code("few")
    words[tokens[has_two_digits & (has_three | (first >= ord("3")))]] = code("many")


def _small_shares(words: Codes, batch: Batch, characters: Codes) -> Iterator[int]:
    """The tokens that count under a tenth of a whole, as the first does in "two of 60"."""
    starts = batch.tokens.starts
    joins = np.flatnonzero(words[1:-1] == code("of"))
    counts = joins[characters.take(starts.take(joins + 2)) - np.uint8(ord("0")) < 10]
    for token, start in zip(counts.tolist(), starts.take(counts).tolist(), strict=True):
        if share := _SHARE.match(batch.prose.text, start):
            count = int(share[1]) if share[1].isdigit() else _COUNTS.index(share[1].lower()) + 1
            if 0 < count * 10 < int(share[2]):
                yield token
