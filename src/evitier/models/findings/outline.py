"""A batch's sentences spelt in the symbols of `cues`, and the place of each entity in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.extraction.arrays import covered
from evitier.models.decision import Flags, Matrix
from evitier.models.findings import cues
from evitier.models.findings.subjects import DISEASE, GENE, PROFILE, THERAPY, Subject, subject_of, traits_of
from evitier.text.patterns import lazy_regex
from evitier.text.prose import Indices
from evitier.text.tokens import PERCENT, mix

_FIELD_BITS = 21
_GENE_REACH = 7
_COUNTS = ("one", "two", "three", "four", "five")
_SHARE = lazy_regex(rf"(?ai)(\d{{1,3}}|{'|'.join(_COUNTS)}) of (\d{{2,4}})\b")
_PUNCTUATION = np.zeros(256, np.uint8)
for _mark, _symbol in zip(",;:/+", (cues.COMMA, cues.TURN, cues.COMMA, cues.SLASH, cues.PLUS), strict=True):
    _PUNCTUATION[ord(_mark)] = ord(_symbol)
# By kind of subject. Where mentions end on one word, the last of these kinds gives the symbol.
_ENTITY_SYMBOLS = np.frombuffer((cues.VARIANT + cues.GENE + cues.SKIPPED + cues.DRUG).encode(), np.uint8)
_PRECEDENCE = (DISEASE, GENE, PROFILE, THERAPY)
_MUTATION, _EXPRESSION = (list(cues.TOPICS).index(topic) for topic in ("mutation", "expression"))


@dataclass
class Mentions:
    """In reading order."""

    subjects: list[Subject]
    traits: NDArray[np.void]
    papers: Indices
    pieces: Indices
    firsts: Indices
    lasts: Indices
    """The first and the last token."""
    offsets: Indices
    """Paper, field and start in one number; see `offset_of`."""
    in_therapy: Flags
    """Whether it is part of a therapy's name, as EGFR is of "EGFR inhibitor"."""


@dataclass
class Outline:
    text: str
    """A symbol for each word or mark that matters. Each sentence ends in `STOP`."""
    pieces: Indices
    """The piece of the prose that each symbol stands in."""
    mentions: Mentions
    places: Indices
    """Where each mention stands in `text`."""
    is_shown: Flags
    """Whether the symbol there is the mention's own, which a gene's inside a variant is not."""
    in_name: Flags
    """Which tokens are part of a name, and not its last word."""
    topics: Matrix


def offset_of(paper: Indices | int, in_abstract: Flags | bool, start: Indices | int) -> Indices:
    """One number that sorts places in a batch's papers."""
    return np.asarray((paper * 2 + in_abstract << _FIELD_BITS) + start)


def outline_of(batch: Batch, assessments: Sequence[Assessment]) -> Outline:
    symbols, topics = cues.read_cues(batch)
    mentions = _mentions(batch, assessments, topics)
    characters = np.frombuffer(f"{batch.prose.text}  ".encode(), np.uint8)
    _mark_numbers(symbols, batch, characters)
    marks = _marks(batch, characters)
    aside = _in_brackets(batch, characters)
    symbols[aside] = 0
    marks[aside & np.append(aside[1:], False)] = 0

    inside = covered(mentions.firsts, mentions.lasts, len(symbols))
    symbols[_spent(symbols, batch, mentions, inside)] = marks[inside] = 0
    kinds = np.where(mentions.traits["is_implied"], GENE, mentions.traits["kind"])
    stands_alone = ~mentions.in_therapy & ~_belongs_to_variant(mentions)
    symbols[mentions.lasts[~stands_alone]] = 0
    for kind in _PRECEDENCE:
        symbols[mentions.lasts[(kinds == kind) & stands_alone]] = _ENTITY_SYMBOLS[kind]
    is_shown = (
        (symbols.take(mentions.lasts) == _ENTITY_SYMBOLS.take(kinds)) & (kinds != DISEASE) & stands_alone
    )
    is_class = (mentions.traits["kind"] == THERAPY) & mentions.traits["is_broad"]
    symbols[mentions.lasts[is_class]] = ord(cues.DRUG_CLASS)
    # The sign in "HER2+" is no "plus".
    marks[(marks == ord(cues.PLUS)) & (symbols != ord(cues.DRUG)) & (symbols != ord(cues.DRUG_CLASS))] = 0
    # The hyphen in "carboplatin-paclitaxel" is a slash.
    drugs = np.flatnonzero(symbols[:-1] == ord(cues.DRUG))
    is_joined = (characters.take(batch.tokens.ends.take(drugs)) == ord("-")) & ~aside.take(drugs)
    marks[drugs[is_joined & (symbols.take(drugs + 1) == ord(cues.DRUG))]] = ord(cues.SLASH)
    marks[np.diff(batch.token_pieces, append=-1) != 0] = ord(cues.STOP)

    slots = np.column_stack([symbols, marks]).ravel()
    kept = np.flatnonzero(slots > 0)
    text = slots.take(kept).tobytes().decode()
    places = np.searchsorted(kept, 2 * mentions.lasts)
    return Outline(text, batch.token_pieces.take(kept >> 1), mentions, places, is_shown, inside, topics)


def _mentions(batch: Batch, assessments: Sequence[Assessment], topics: Matrix) -> Mentions:
    entities = list(chain.from_iterable(assessment.entities or () for assessment in assessments))
    papers = np.repeat(
        np.arange(len(assessments)), [len(assessment.entities or ()) for assessment in assessments]
    )
    in_abstract = np.array([entity.field == "abstract" for entity in entities], bool)
    starts = offset_of(papers, in_abstract, np.array([entity.start for entity in entities], np.intp))
    ends = offset_of(papers, in_abstract, np.array([entity.end for entity in entities], np.intp))

    in_title, token_starts, _ = batch.prose.locate(batch.tokens.starts, batch.tokens.ends)
    tokens = offset_of(batch.prose.piece_papers.take(batch.token_pieces), ~in_title, token_starts)
    firsts, lasts = np.searchsorted(tokens, starts, side="right") - 1, np.searchsorted(tokens, ends) - 1
    # A name in a heading or a notice has no tokens.
    kept = np.flatnonzero(
        (firsts >= 0) & (np.append(tokens, -1).take(lasts) >> _FIELD_BITS == starts >> _FIELD_BITS)
    )
    kept = kept.take(np.argsort(lasts.take(kept), kind="stable"))
    papers, firsts, lasts, starts = (column.take(kept) for column in (papers, firsts, lasts, starts))

    subjects = [
        subject_of(each.kind, each.name, each.id) for each in map(entities.__getitem__, kept.tolist())
    ]
    pieces = batch.token_pieces.take(lasts)
    traits = _imply_profiles(subjects, papers, (topics[:, _MUTATION] - topics[:, _EXPRESSION]).take(pieces))
    is_therapy = traits["kind"] == THERAPY
    in_therapy = covered(firsts[is_therapy], lasts[is_therapy] + 1, len(tokens)).take(lasts) & ~is_therapy
    return Mentions(subjects, traits, papers, pieces, firsts, lasts, starts, in_therapy)


def _spent(symbols: NDArray[np.uint8], batch: Batch, mentions: Mentions, inside: Flags) -> Flags:
    """The tokens whose meaning a name has taken up.

    "Loss of" is spent on the variant "loss of PTEN", but "HER2-negative" still counts in a disease's name.
    """
    is_spent, afters = inside.copy(), np.minimum(mentions.lasts + 1, len(symbols) - 1)
    following = symbols.take(afters)
    is_of = (following == ord(cues.LESS)) & (batch.tokens.lengths.take(afters) == len("of"))
    is_spent[afters[is_of]] = True
    is_spent[afters[mentions.traits["is_implied"] & (following == ord(cues.SILENCED))]] = False
    return is_spent


def _imply_profiles(subjects: list[Subject], papers: Indices, leanings: Matrix) -> NDArray[np.void]:
    """Replace each gene whose paper names no variant of it by a profile; gives the subjects' traits.

    That is its mutation or its expression, as the words of the sentences that name it lean.
    """
    traits = traits_of(subjects).copy()
    genes, partners = (mix(traits[field], papers.astype(np.uint64)) for field in ("gene", "partner"))
    is_variant, bare = traits["kind"] == PROFILE, np.flatnonzero(traits["kind"] == GENE)
    bare = bare[~np.isin(genes.take(bare), np.append(genes[is_variant], partners[is_variant]))]
    _, firsts, groups = np.unique(genes.take(bare), return_index=True, return_inverse=True)
    leans = np.bincount(groups, leanings.take(bare)).tolist()
    implied = [
        subject_of("implied", f"{subjects[first].name} {'Mutation' if lean > 0 else 'Expression'}")
        for first, lean in zip(bare.take(firsts).tolist(), leans, strict=True)
    ]
    for place, group in zip(bare.tolist(), groups.tolist(), strict=True):
        subjects[place] = implied[group]
    traits[bare] = traits_of(implied).take(groups)
    return traits


def _belongs_to_variant(mentions: Mentions) -> Flags:
    """Which mentions are genes close to one of their own variants, which then speaks for them."""
    order = np.argsort(mentions.traits["gene"], kind="stable")
    genes, kinds = mentions.traits["gene"].take(order), mentions.traits["kind"].take(order)
    is_close = (genes[1:] == genes[:-1]) & (np.diff(mentions.pieces.take(order)) == 0)
    is_close &= np.diff(mentions.lasts.take(order)) <= _GENE_REACH
    belongs = np.zeros(len(order), bool)
    belongs[order[:-1][is_close & (kinds[:-1] == GENE) & (kinds[1:] == PROFILE)]] = True
    belongs[order[1:][is_close & (kinds[1:] == GENE) & (kinds[:-1] == PROFILE)]] = True
    return belongs


def _marks(batch: Batch, characters: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The punctuation after each token, past a bracket, a percent sign or a space."""
    ends = batch.tokens.ends
    first, second = (_PUNCTUATION.take(characters.take(ends + step)) for step in (0, 1))
    marks: NDArray[np.uint8] = first + second * (first == 0)
    return marks


def _in_brackets(batch: Batch, characters: NDArray[np.uint8]) -> Flags:
    """A bracket that is not closed ends with its sentence."""
    brackets = np.flatnonzero(characters | 1 == ord(")"))
    opening = np.flatnonzero(characters.take(brackets) == ord("("))
    starts, piece_starts = brackets.take(opening), batch.prose.piece_starts
    ends = np.append(brackets, len(characters)).take(opening + 1)
    ends = np.minimum(ends, piece_starts.take(np.searchsorted(piece_starts, starts, side="right")))
    firsts, afters = (np.searchsorted(batch.tokens.starts, edge) for edge in (starts, ends))
    return covered(firsts, afters, len(batch.tokens))


def _small_shares(symbols: NDArray[np.uint8], batch: Batch, characters: NDArray[np.uint8]) -> Iterator[int]:
    """The tokens that count under a tenth of a whole, as the first does in "two of 60"."""
    starts = batch.tokens.starts
    joins = np.flatnonzero(symbols[1:-1] == ord(cues.OF))
    counts = joins[characters.take(starts.take(joins + 2)) - np.uint8(ord("0")) < 10]
    for token, start in zip(counts.tolist(), starts.take(counts).tolist(), strict=True):
        if share := _SHARE.match(batch.prose.text, start):
            count = int(share[1]) if share[1].isdigit() else _COUNTS.index(share[1].lower()) + 1
            if 0 < count * 10 < int(share[2]):
                yield token


def _mark_numbers(symbols: NDArray[np.uint8], batch: Batch, characters: NDArray[np.uint8]) -> None:
    """Below 10% is few, from 30% many, and "0 of 14" none."""
    tokens = np.flatnonzero(batch.tokens.lengths == 1)
    digit, second, third = (characters.take(batch.tokens.starts.take(tokens) + step) for step in range(3))
    symbols[tokens[(digit == ord("0")) & ((second == ord("/")) | (third == ord("o")))]] = ord(cues.NOT)
    shares = np.fromiter(_small_shares(symbols, batch, characters), np.intp)
    symbols[shares[symbols.take(shares) == ord(cues.WORD)]] = ord(cues.FEW)
    tokens = np.flatnonzero(batch.tokens.number_kinds == PERCENT)
    first, second, third = (characters.take(batch.tokens.starts.take(tokens) + step) for step in range(3))
    has_two_digits, has_three = (digit - np.uint8(ord("0")) < 10 for digit in (second, third))
    symbols[tokens[~has_two_digits]] = ord(cues.FEW)
    symbols[tokens[has_two_digits & (has_three | (first >= ord("3")))]] = ord(cues.MANY)
