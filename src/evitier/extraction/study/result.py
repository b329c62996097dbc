"""Whether a randomised trial met its primary endpoint.

The paper's own statement decides. Without one, the test of the primary endpoint is weighed with the
conclusion, since a conclusion often dwells on a secondary endpoint.
"""

from collections.abc import Iterable
from typing import NamedTuple

from evitier.extraction.study import cues, verdicts
from evitier.extraction.study.primary_endpoint import PrimaryEndpoint, names_common_endpoint, primary_endpoint
from evitier.extraction.study.text import StudyText


class Verdict(NamedTuple):
    is_positive: bool
    piece: int
    """The sentence that it rests on."""


_SEEKS_EQUALITY = ("noninferior", "non-inferior", "not inferior", "equivalence")
_BOOKKEEPING = ("nct0", "registered", "funded by")
_PHASE_2_ALPHA = 0.2
"""A phase 2 trial may test at a level as high as this."""
_SENTENCE_LENGTHS = range(20, 1200)


def result_of(text: StudyText, phase: str | None, *, has_comparator: bool) -> Verdict | None:
    results, conclusions = _reporting_pieces(text)
    statements = [
        Verdict(said, index)
        for index in results + conclusions
        if (text.piece_cues[index] & cues.PRIMARY or "futility" in text.piece(index))
        and (said := verdicts.stated(text.piece(index))) is not None
    ]
    if statements:
        return statements[0] if len({each.is_positive for each in statements}) == 1 else None
    whole = text.lower[text.starts[0] : text.starts[-1]]
    if any(words in whole for words in _SEEKS_EQUALITY):
        return _first((verdicts.non_inferior(text.piece(index)), index) for index in conclusions + results)
    endpoint = primary_endpoint(text)
    if (endpoint is None and not has_comparator) or "feasibility" in text.piece(0):
        return None
    tested = _tested(text, results, endpoint, _PHASE_2_ALPHA if phase and "2" in phase else verdicts.ALPHA)
    clauses = [(clause, index) for index in conclusions for clause in verdicts.clauses(text.piece(index))]
    return _weigh(tested, clauses, endpoint)


def _weigh(
    tested: Verdict | None, clauses: list[tuple[str, int]], endpoint: PrimaryEndpoint | None
) -> Verdict | None:
    on_endpoint = [each for each in clauses if endpoint and endpoint.find(each[0]) is not None]
    if concluded := _first((verdicts.concluded(clause), index) for clause, index in on_endpoint):
        # A significant harm is a failure, and so is a gain that is not significant.
        return tested if tested and not tested.is_positive else concluded
    concluded = _first((verdicts.concluded(clause), index) for clause, index in clauses)
    if not concluded or (tested and tested.is_positive == concluded.is_positive):
        return tested if endpoint else concluded
    is_on_another = any(
        names_common_endpoint(clause) for clause, index in clauses if index == concluded.piece
    )
    if not tested:
        return None if endpoint and is_on_another and concluded.is_positive else concluded
    return tested if endpoint and endpoint.names and (concluded.is_positive or is_on_another) else None


def _first(readings: Iterable[tuple[bool | None, int]]) -> Verdict | None:
    return next((Verdict(said, index) for said, index in readings if said is not None), None)


def _reporting_pieces(text: StudyText) -> tuple[list[int], list[int]]:
    """The results and the conclusions. Without headings, the last two sentences conclude."""
    sections = {
        index: section
        for index, (_, body, end, section) in enumerate(text.segments, 1)
        if end - body in _SENTENCE_LENGTHS
    }
    conclusions = [index for index, section in sections.items() if section == "conclusion"]
    results = [index for index, section in sections.items() if section in ("results", "none") and index > 2]
    if not conclusions:
        last = [index for index in results if not any(words in text.piece(index) for words in _BOOKKEEPING)]
        conclusions = [index for index in last[-2:-1] if not verdicts.P_VALUE.search(text.piece(index))]
        conclusions += last[-1:]
    return [index for index in results if index not in conclusions], conclusions


def _tested(
    text: StudyText, results: list[int], endpoint: PrimaryEndpoint | None, alpha: float
) -> Verdict | None:
    """Whether the first test of the primary endpoint, or else the first test of all, is significant."""
    for index in results:
        piece = text.piece(index)
        place = 0 if endpoint is None or text.piece_cues[index] & cues.PRIMARY else endpoint.find(piece)
        if place is None:
            continue
        if piece.endswith((") for ", ") for the "), 0, place):  # "the ratio was 0.8 (P = .2) for OS"
            place = piece.rfind(" was ", 0, place) + 1
        if (p_value := verdicts.p_value(piece, place)) is not None:
            return None if verdicts.ALPHA <= p_value <= alpha else Verdict(p_value < verdicts.ALPHA, index)
    return None
