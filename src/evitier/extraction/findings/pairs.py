"""Pairs of a profile and a therapy, with what their paper tells of each."""

from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from evitier.domain.assessment import Assessment
from evitier.extraction.arrays import Matrix, ranks
from evitier.extraction.findings.evidence import (
    Evidence,
    PaperStatement,
    paper_statements,
    relation_to,
)
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.subjects import Subject

_MOST_PROFILES, _MOST_THERAPIES = 6, 5
_LEAST_LOG_ODDS = -2.4
"""Beside its paper's likeliest, a candidate that scores less would give no finding."""


class RankedSubject(Struct, eq=False):
    row: int
    """Among the batch's candidates."""
    paper: int
    subject: Subject
    pieces: int
    """A bit for each piece of the paper that names it; the lowest is the title."""
    score: float
    rank: int
    """0 for the paper's likeliest."""


class PaperProfile(RankedSubject):
    in_population: bool
    is_eligible: bool
    setting_share: float
    absent_share: float
    """Of its mentions, those that only say which patients are meant, and those that patients lack."""


class PaperTherapy(RankedSubject):
    is_intervention: bool
    is_comparator: bool
    """Of the study's arms."""
    compared_share: float
    prior_share: float
    """Of its mentions, those as what another was compared with, and those as an earlier treatment."""


class PaperSubjects(Struct, eq=False):
    number: int
    assessment: Assessment
    profiles: list[PaperProfile]
    therapies: list[PaperTherapy]
    statements: list[PaperStatement]


class Pair(Struct, eq=False):
    paper: PaperSubjects
    profile: PaperProfile
    therapy: PaperTherapy | None
    evidence: list[Evidence]


def pairs_of(reading: BatchReading, profile_scores: Matrix, therapy_scores: Matrix) -> list[Pair]:
    """The likeliest profiles of each paper, each with its likeliest therapies and with none."""
    by_paper = attrgetter("paper")
    therapies = {paper: list(own) for paper, own in groupby(_therapies(reading, therapy_scores), by_paper)}
    statements = {paper: list(own) for paper, own in groupby(paper_statements(reading), by_paper)}
    pairs = []
    for number, own in groupby(_profiles(reading, profile_scores), by_paper):
        paper = PaperSubjects(
            number,
            reading.assessments[number],
            list(own),
            therapies.get(number, []),
            statements.get(number, []),
        )
        likely = [each for each in paper.therapies if _is_likely(each.rank, each.score, _MOST_THERAPIES)]
        for profile in paper.profiles:
            if _is_likely(profile.rank, profile.score, _MOST_PROFILES):
                pairs += _with_evidence(paper, profile, likely)
    return pairs


def _is_likely(rank: int, score: float, most: int) -> bool:
    return not rank or (rank < most and score >= _LEAST_LOG_ODDS)


def _with_evidence(paper: PaperSubjects, profile: PaperProfile, therapies: list[PaperTherapy]) -> list[Pair]:
    """A statement bears on the pairs that have its therapy or none.

    One about a class of drugs bears implicitly on every drug, and one that names no therapy on all pairs.
    """
    treated: dict[PaperTherapy, list[Evidence]] = {each: [] for each in therapies}
    untreated = Pair(paper, profile, None, [])
    for statement in paper.statements:
        relation, sign = relation_to(statement, profile.subject)
        untreated.evidence.append(
            Evidence(statement, relation, sign, statement.is_of_outcome, statement.is_plain)
        )
        for therapy, evidence in treated.items():
            if therapy.row in statement.therapies:
                evidence.append(Evidence(statement, relation, sign, True, statement.is_plain))
            elif not statement.therapies and not statement.in_control_arm:
                evidence.append(Evidence(statement, relation, sign, False, statement.is_plain))
            elif statement.is_of_class and not therapy.subject.is_class:
                evidence.append(Evidence(statement, relation, sign, False, False))
    return [*(Pair(paper, profile, *each) for each in treated.items()), untreated]


def _profiles(reading: BatchReading, scores: Matrix) -> list[PaperProfile]:
    own = reading.profiles
    columns = (
        own.pieces,
        scores,
        ranks(own.papers, scores),
        own.total(reading.is_quoted("population")) > 0,
        reading.is_eligible,
        own.share(reading.is_setting),
        own.share(reading.plays("compared_variant excepted_variant absent_variant") | reading.is_not_found),
    )
    rows = range(len(own))
    return list(
        map(PaperProfile, rows, own.papers.tolist(), own.subjects, *(each.tolist() for each in columns))
    )


def _therapies(reading: BatchReading, scores: Matrix) -> list[PaperTherapy]:
    own = reading.therapies
    columns = (
        own.pieces,
        scores,
        ranks(own.papers, scores),
        own.total(reading.is_quoted("intervention")) > 0,
        own.total(reading.is_quoted("comparator")) > 0,
        own.share(reading.plays("comparator")),
        own.share(reading.plays("prior_therapy")),
    )
    rows = range(len(own))
    return list(
        map(PaperTherapy, rows, own.papers.tolist(), own.subjects, *(each.tolist() for each in columns))
    )
