"""How a paper's statements bear on one of its profiles."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple, cast

import numpy as np
from msgspec import Struct

from evitier.extraction.findings.patterns import tags
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.results import BAD, Result
from evitier.extraction.findings.subjects import EXPRESSED, LOWERED, RAISED, WILD, Subject


class Relation(IntEnum):
    """How the variant that a statement names stands to a profile, the closest first."""

    SAME = 0
    RELATED = 1
    """Its gene, or another name for a like alteration of it."""
    OPPOSITE = 2
    """Its wild type, or patients without it. The news is then the contrary for the profile."""
    UNNAMED = 3
    OTHER = 4
    BACKGROUND = 5
    """It only says in which tumours resistance arose."""
    LESSER_BENEFIT = 6
    """It did less well than another genotype, which is no resistance."""


_SAME, _RELATED, _OPPOSITE, _UNNAMED, _OTHER, _BACKGROUND, _LESSER_BENEFIT = Relation
# By the state that is named and the profile's: changed, fused, raised, expressed, lowered, wild type.
_BY_STATES = (
    (_RELATED, _OTHER, _OTHER, _OTHER, _RELATED, _OPPOSITE),
    (_OTHER, _RELATED, _OTHER, _OTHER, _OTHER, _OPPOSITE),
    (_OTHER, _OTHER, _RELATED, _RELATED, _OPPOSITE, _OTHER),
    (_OTHER, _OTHER, _RELATED, _RELATED, _OPPOSITE, _OTHER),
    (_RELATED, _OTHER, _OPPOSITE, _OPPOSITE, _RELATED, _OPPOSITE),
    (_OPPOSITE, _OPPOSITE, _OPPOSITE, _OPPOSITE, _OPPOSITE, _RELATED),
)
_IF_ABSENT = (_OPPOSITE, _OPPOSITE, _RELATED, _UNNAMED, _OTHER)
_VARIANT, _COMPARED, _ABSENT, _RESISTANCE, _RESISTS, _SHOWS = map(
    tags, "variant compared_variant absent_variant resistance resists shows".split()
)
_CONTRASTED, _STUDIED = tags("compared_variant excepted_variant"), tags("profile")
_OF_OUTCOME, _OF_FAILURE = tags("survival progression"), tags("any_resistance progression")
_IMPLICIT_WEIGHT = 0.35


class NamedProfile(NamedTuple):
    subject: Subject
    role: str
    is_background: bool

    @property
    def is_studied(self) -> bool:
        """False for one that is only compared with, excepted or absent."""
        return self.role in _STUDIED


class PaperStatement(Struct):
    """A statement in the terms of its paper's candidates."""

    paper: int
    piece: int
    """In the batch's prose."""
    number: int
    """0 for the title, and then 1 for the first sentence."""
    weight: float
    is_own: bool
    """False for the background and methods, and for what other studies found."""
    is_hedged: bool
    is_restricted: bool
    """Whether its sentence says "only" or the like."""
    result: Result
    sign: int
    is_plain: bool
    profiles: list[NamedProfile]
    therapies: list[int]
    """Rows of the batch's candidates."""
    is_of_class: bool
    is_of_outcome: bool
    in_control_arm: bool
    ranks_genotypes: bool

    @property
    def is_of_resistance(self) -> bool:
        """Whether it speaks of "resistance" or relapse, which may have come after a response."""
        return self.result.outcome in _OF_FAILURE and self.result.outcome != _RESISTS


class Evidence(Struct):
    """A statement as it bears on a pair of a profile and a therapy."""

    statement: PaperStatement
    relation: Relation
    sign: int
    is_direct: bool
    """Whether it names the pair's therapy or, for a pair with none, speaks of the patients' outcome."""
    is_plain: bool

    @property
    def weight(self) -> float:
        return self.statement.weight * (1 if self.is_plain else _IMPLICIT_WEIGHT)


def paper_statements(reading: BatchReading) -> Iterator[PaperStatement]:
    places = np.array([each.result.start for each in reading.statements], np.intp)
    pieces = reading.pieces.take(places)
    is_early = (reading.is_opening | reading.is_method).take(pieces) & ~reading.is_marked(places, "own work")
    columns = (
        reading.batch.prose.piece_papers.take(pieces),
        pieces,
        reading.piece_numbers.take(pieces),
        reading.piece_weights.take(pieces),
        ~is_early & ~reading.is_marked(places, "earlier work"),
        reading.is_marked(places, "hedge"),
        reading.has("only").take(pieces),
    )
    text, at, subjects = reading.text, reading.mentions_at, reading.mentions.subjects
    rows, is_setting = reading.therapies.of_mention.tolist(), reading.is_setting.tolist()
    are_acquired = (reading.topics["acquired"].take(pieces) > 0).tolist()
    facts = zip(*(each.tolist() for each in columns), strict=True)
    for statement, is_acquired, sentence in zip(reading.statements, are_acquired, facts, strict=True):
        result = statement.result
        named = [(mention, text[place]) for place in statement.profiles for mention in at.get(place, ())]
        therapies = [mention for place in statement.therapies for mention in at.get(place, ())]
        has_other_cause = statement.sign == BAD and (
            any(role in _STUDIED and not is_setting[mention] for mention, role in named)
            or _may_be_acquired(result, text, is_acquired)
        )
        profiles = [
            NamedProfile(
                subjects[mention], role, has_other_cause and is_setting[mention] and role in _STUDIED
            )
            for mention, role in named
        ]
        yield PaperStatement(
            *cast("tuple[int, int, int, float, bool, bool, bool]", sentence),
            result,
            statement.sign,
            statement.is_plain,
            profiles,
            [rows[mention] for mention in therapies],
            bool(therapies) and any(subjects[mention].is_class for mention in therapies),
            result.outcome in _OF_OUTCOME,
            statement.in_control_arm,
            result.rule.compares and len(profiles) > 1 and _ranks_genotypes(profiles),
        )


def _may_be_acquired(result: Result, text: str, is_said_to_be: bool) -> bool:
    """Whether a failure may have followed a response, unlike that of tumours which "were resistant"."""
    is_from_the_start = result.outcome == _RESISTS or (
        result.outcome == _RESISTANCE and text[result.start - 1] == _SHOWS
    )
    return result.outcome in _OF_FAILURE and (is_said_to_be or not is_from_the_start)


def _ranks_genotypes(profiles: list[NamedProfile]) -> bool:
    """Whether a mutation or a fusion is compared with another, and not with the wild type."""
    altered = [each for each in profiles if each.subject.variant and each.subject.state < RAISED]
    return {_VARIANT, _COMPARED} <= {each.role for each in altered}


def relation_to(statement: PaperStatement, profile: Subject) -> tuple[Relation, int]:
    """How the closest of a statement's variants stands to a profile, and the news for that profile."""
    if not statement.profiles:
        return _UNNAMED, statement.sign
    relation, is_background, turn = min(map(_relation, statement.profiles, repeat(profile)))
    sign = statement.sign * turn
    if relation <= _RELATED and is_background:
        return _BACKGROUND, sign
    return (
        _LESSER_BENEFIT if relation <= _RELATED and sign == BAD and statement.ranks_genotypes else relation,
        sign,
    )


@lru_cache(maxsize=1 << 15)
def _relation(mention: NamedProfile, profile: Subject) -> tuple[Relation, bool, int]:
    named, role, is_background = mention
    # Patients "without" a variant are often already named as its wild type.
    is_absent = role == _ABSENT and named.state != WILD
    relation = _BY_STATES[named.state][profile.state]
    if named.gene != profile.gene or (relation == _RELATED and named.is_precise and profile.is_precise):
        relation = _OTHER
    elif not named.variant and profile.state not in (RAISED, EXPRESSED):
        # A bare gene stands for its variants, but knocking it down tells only of its expression.
        relation = (
            _UNNAMED if is_absent != (profile.state == LOWERED) else relation if is_absent else _RELATED
        )
    if named.name == profile.name:
        relation = _SAME
    if is_absent:
        relation = _IF_ABSENT[relation]
    is_contrasted = role in _CONTRASTED and relation <= _OPPOSITE
    return relation, is_background, -1 if is_contrasted != (relation == _OPPOSITE) else 1
