"""Pairs of a profile and a therapy, and the assertions that bear on each."""

from dataclasses import dataclass

import numpy as np

from evitier.extraction.arrays import is_any, join, ranks
from evitier.models.decision import Flags, Matrix
from evitier.models.findings import cues, roles
from evitier.models.findings.assertions import NOWHERE
from evitier.models.findings.reading import BatchReading
from evitier.models.findings.results import PLAIN
from evitier.models.findings.subjects import EXPRESSED, GENE, LOWERED, PROFILE, RAISED, THERAPY, WILD
from evitier.text.prose import Indices

NO_THERAPY, _NO_CANDIDATE = -1, -2
_MOST_PROFILES, _MOST_THERAPIES = 6, 5

ITSELF, AKIN, OPPOSITE, UNSAID, OTHER = range(5)
"""How the profile of an assertion stands to a pair's: `OPPOSITE` is its wild type, or patients without it."""
# By the state that is mentioned and the pair's: changed, fused, raised, expressed, lowered, wild type.
_RELATIONS = np.array(
    [
        [AKIN, OTHER, OTHER, OTHER, AKIN, OPPOSITE],
        [OTHER, AKIN, OTHER, OTHER, OTHER, OPPOSITE],
        [OTHER, OTHER, AKIN, AKIN, OPPOSITE, OTHER],
        [OTHER, OTHER, AKIN, AKIN, OPPOSITE, OTHER],
        [AKIN, OTHER, OPPOSITE, OPPOSITE, AKIN, OPPOSITE],
        [OPPOSITE, OPPOSITE, OPPOSITE, OPPOSITE, OPPOSITE, AKIN],
    ]
)
_IS_GRADED = np.isin(range(len(_RELATIONS)), (RAISED, EXPRESSED, LOWERED))
_IF_ABSENT = np.array([OPPOSITE, OPPOSITE, AKIN, UNSAID, OTHER])
_FAINT_WEIGHT = 0.35
_OUTCOMES = cues.SURVIVAL + cues.PROGRESSES


@dataclass
class Pairs:
    """In order of their papers. Each profile also stands once with `NO_THERAPY`."""

    papers: Indices
    profiles: Indices
    therapies: Indices

    def __len__(self) -> int:
        return len(self.papers)


@dataclass
class Evidence:
    """A row for each pair and each assertion that bears on it."""

    pairs: Indices
    assertions: Indices
    pieces: Indices
    relations: Indices
    is_direct: Flags
    """Whether it names the pair's therapy or, for a pair with none, speaks of the patients' outcome."""
    signs: Indices
    """As they bear on the pair, and so turned round for `OPPOSITE`."""
    is_plain: Flags
    weights: Matrix


def pairs_of(reading: BatchReading, profile_scores: Matrix, therapy_scores: Matrix) -> Pairs:
    """The likeliest profiles of each paper, each with its likeliest therapies."""
    profile_papers, therapy_papers = reading.candidates(PROFILE).papers, reading.candidates(THERAPY).papers
    profiles = np.flatnonzero(ranks(profile_papers, profile_scores) < _MOST_PROFILES)
    therapies = np.flatnonzero(ranks(therapy_papers, therapy_scores) < _MOST_THERAPIES)
    papers = np.concatenate([therapy_papers.take(therapies), np.arange(len(reading.batch))])
    therapies = np.append(therapies, np.full(len(reading.batch), NO_THERAPY))
    order = np.argsort(papers, kind="stable")
    left, right = join(profile_papers.take(profiles), papers.take(order))
    right = order.take(right)
    return Pairs(papers.take(right), profiles.take(left), therapies.take(right))


def evidence_for(reading: BatchReading, pairs: Pairs) -> Evidence:
    said = reading.assertions
    rows, named, therapies = _said_of(reading)
    # What holds of an assertion whatever the pair is worked out before the two are joined.
    places = said.places.take(rows)
    is_plain = (said.strengths.take(rows) == PLAIN) & ~_is_setting(reading, rows, named)
    pieces = reading.outline.pieces.take(places)
    left, own = _bearing(reading, pairs, pieces, therapies)
    rows, named, given, places, pieces = (
        each.take(left) for each in (rows, named, therapies, places, pieces)
    )
    wanted = pairs.therapies.take(own)
    relations, flips = _relations(reading, named, pairs.profiles.take(own))
    is_direct = np.where(wanted == NO_THERAPY, is_any(said.heads, _OUTCOMES).take(rows), wanted == given)
    is_of_class = (wanted != given) & (wanted >= 0) & (given >= 0)
    is_plain = is_plain.take(left) & ~is_of_class
    weights = reading.piece_weights.take(pieces) * np.where(is_plain, 1, _FAINT_WEIGHT)
    columns = own, rows, pieces, relations, is_direct, said.signs.take(rows) * flips, is_plain, weights

    # Of the profiles that one result is said of, the closest to the pair's is the one that counts.
    results = (own * len(reading.symbols) + places) * 3 + said.signs.take(rows) + 1
    order = np.argsort((results * 2 + ~is_direct) * 8 + relations, kind="stable")
    order = order[np.diff(results.take(order), prepend=-1) != 0]
    return Evidence(*(column.take(order) for column in columns))


def _said_of(reading: BatchReading) -> tuple[Indices, Indices, Indices]:
    """Rows of an assertion, the mention of its profile or -1, and its therapy."""
    said, therapies = reading.assertions, reading.candidates(THERAPY)
    rows, named = reading.mentions_at(said.therapies)
    candidates = therapies.of_mention.take(named)
    said_therapies = np.full(len(said.places), NO_THERAPY)
    said_therapies[rows] = np.where(candidates < 0, _NO_CANDIDATE, candidates)

    rows, named = reading.mentions_at(said.profiles)
    unsaid = np.flatnonzero(said.profiles == NOWHERE)
    rows, named = np.append(rows, unsaid), np.append(named, np.full(len(unsaid), -1))
    return rows, named, said_therapies.take(rows)


def _bearing(
    reading: BatchReading, pairs: Pairs, pieces: Indices, therapies: Indices
) -> tuple[Indices, Indices]:
    """Each assertion, given by its piece and its therapy, with each pair that it bears on.

    An assertion bears on the pairs that have its therapy or none. One about a class of drugs bears on every
    drug, and one that names no therapy on all of its paper's pairs.
    """
    left, own = join(reading.batch.prose.piece_papers.take(pieces), pairs.papers)
    wanted, given = pairs.therapies.take(own), therapies.take(left)
    is_class = np.append(reading.candidates(THERAPY).traits["is_broad"], [False, False])
    kept = (wanted == given) | (wanted == NO_THERAPY) | (given == NO_THERAPY)
    kept |= is_class.take(given) & ~is_class.take(wanted)
    found = np.flatnonzero(kept)
    return left.take(found), own.take(found)


def _relations(reading: BatchReading, named: Indices, profiles: Indices) -> tuple[Indices, Indices]:
    """How each mention stands to a candidate profile, and -1 where its news is the contrary for that one."""
    theirs, ours = reading.mentions.traits.take(named), reading.candidates(PROFILE).traits.take(profiles)
    parts = reading.roles.take(named)
    # Patients "without" a variant are often already named as its wild type.
    is_absent = (parts == ord(roles.ABSENT)) & (theirs["state"] != WILD)
    relations = _RELATIONS[theirs["state"], ours["state"]]
    # A bare gene stands for its variants, but knocking it down tells only of its expression.
    is_gene = theirs["kind"] == GENE
    is_ungraded = is_gene & ~_IS_GRADED.take(ours["state"])
    relations[is_ungraded] = np.where(is_absent[is_ungraded], UNSAID, AKIN)
    relations[is_gene & (ours["state"] == LOWERED) & ~is_absent] = UNSAID
    relations[(relations == AKIN) & theirs["is_precise"] & ours["is_precise"]] = OTHER
    relations[theirs["gene"] != ours["gene"]] = OTHER
    relations[theirs["key"] == ours["key"]] = ITSELF
    relations = np.where(named < 0, UNSAID, np.where(is_absent, _IF_ABSENT.take(relations), relations))
    is_contrasted = (parts == ord(roles.CONTRASTED)) & (relations <= OPPOSITE)
    return relations, np.where(is_contrasted != (relations == OPPOSITE), -1, 1)


def _is_setting(reading: BatchReading, rows: Indices, named: Indices) -> Flags:
    """In "resistance to X in ALK-rearranged cancer", the cause is often another of the paper's variants."""
    said, profiles = reading.assertions, reading.candidates(PROFILE)
    is_cause = ~profiles.traits["is_implied"] & (profiles.traits["state"] != WILD)
    has_others = np.bincount(profiles.papers, is_cause, len(reading.batch)) > 1
    places = said.profiles.take(rows)
    is_within = reading.follows(places, cues.IN, 3)
    is_resistance = (said.heads.take(rows) == ord(cues.RESISTS)) & (said.places.take(rows) < places)
    is_setting: Flags = is_resistance & is_within & has_others.take(reading.mentions.papers.take(named))
    return is_setting


def tally(evidence: Evidence, pair_count: int) -> Matrix:
    """The weight of evidence by relation, directness, plainness, sign (bad, none, good) and pair."""
    shape = (OTHER + 1, 2, 2, 3, pair_count)
    places = (evidence.relations, evidence.is_direct, evidence.is_plain, evidence.signs + 1, evidence.pairs)
    cells = np.ravel_multi_index(places, shape)
    return np.bincount(cells, evidence.weights, np.prod(shape)).reshape(shape).astype(np.float64)
