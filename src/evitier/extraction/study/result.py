"""Whether a randomised trial met its primary endpoint.

The paper's own statement decides. Without one, the test of the primary endpoint is weighed with the
conclusion, since a conclusion often dwells on a secondary endpoint.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evitier.extraction.study.primary_endpoint import PrimaryEndpoint, usual_endpoints
from evitier.extraction.study.rules import Categories, find, find_all
from evitier.extraction.study.text import StudyText

_STATED = ("stated failure", "stated success")
_NON_INFERIOR = ("inferiority failure", "inferiority success")
_CONCLUDED = ("concluded failure", "concluded nothing", "concluded success")
_SEEKS_EQUALITY = ("noninferior", "non-inferior", "not inferior", "equivalence")
_BOOKKEEPING = ("nct0", "registered", "funded by")
_CONCEDES = ("although", "though", "while", "despite", "whereas", "in spite")
_ALPHA = 0.05
_PHASE_2_ALPHA = 0.2
"""A phase 2 trial may test at a level as high as this."""
_SAME_TEST_WITHIN = 30
_SENTENCE_LENGTHS = range(20, 1200)


class Verdict(NamedTuple):
    is_positive: bool
    piece: int
    """The sentence that it rests on."""
    rule: str


class Clause(NamedTuple):
    piece: int
    start: int
    end: int


def result_of(
    text: StudyText, endpoint: PrimaryEndpoint | None, phase: str | None, *, has_comparator: bool
) -> Verdict | None:
    results, conclusions = _reporting_pieces(text)
    stating = [
        each
        for each in results + conclusions
        if "primary" in text.piece(each) or "futility" in text.piece(each)
    ]
    if statements := list(_verdicts(text, _STATED, (Clause(each, *text.span(each)) for each in stating))):
        return statements[0] if len({each.is_positive for each in statements}) == 1 else None
    if any(text.lower.find(words, text.starts[0], text.starts[-1]) >= 0 for words in _SEEKS_EQUALITY):
        sentences = (Clause(each, *text.span(each)) for each in conclusions + results)
        return next(_verdicts(text, _NON_INFERIOR, sentences), None)
    if (endpoint is None and not has_comparator) or "feasibility" in text.piece(0):
        return None
    tested = _tested(text, results, endpoint, _PHASE_2_ALPHA if phase and "2" in phase else _ALPHA)
    return _weigh(text, tested, [clause for each in conclusions for clause in _clauses(text, each)], endpoint)


def _weigh(
    text: StudyText, tested: Verdict | None, clauses: list[Clause], endpoint: PrimaryEndpoint | None
) -> Verdict | None:
    on_endpoint = (
        each for each in clauses if endpoint and endpoint.find(text, each.start, each.end) is not None
    )
    if concluded := next(_verdicts(text, _CONCLUDED, on_endpoint), None):
        # A significant harm is a failure, and so is a gain that is not significant.
        return tested if tested and not tested.is_positive else concluded
    concluded = next(_verdicts(text, _CONCLUDED, clauses), None)
    if not concluded or (tested and tested.is_positive == concluded.is_positive):
        return tested if endpoint else concluded
    is_on_another = bool(usual_endpoints(text, *text.span(concluded.piece)))
    if not tested:
        return None if endpoint and is_on_another and concluded.is_positive else concluded
    return tested if endpoint and endpoint.names and (concluded.is_positive or is_on_another) else None


def _verdicts(text: StudyText, categories: Categories, clauses: Iterable[Clause]) -> Iterator[Verdict]:
    for piece, start, end in clauses:
        if (hit := find(categories, text.lower[start:end])) and not hit.rule.category.endswith("nothing"):
            yield Verdict(hit.rule.category.endswith("success"), piece, hit.rule.name)


def _clauses(text: StudyText, index: int) -> list[Clause]:
    """The main clause first, then those that qualify it."""
    (first, end), conceded = text.span(index), []
    if text.lower.startswith(_CONCEDES, first) and (comma := text.lower.find(",", first, end)) > 0:
        conceded, first = [Clause(index, first, comma)], comma + 1
    breaks = [edge for each in find_all("clause break", text.lower, first, end) for edge in each.span()]
    edges = [first, *breaks, end]
    return [Clause(index, *span) for span in zip(edges[::2], edges[1::2], strict=True)] + conceded


def _reporting_pieces(text: StudyText) -> tuple[list[int], list[int]]:
    """The results and the conclusions. Without headings, the last two sentences conclude."""
    pieces = [index for index in range(1, len(text)) if len(text.piece(index)) in _SENTENCE_LENGTHS]
    conclusions = [index for index in pieces if text.sections[index] == "conclusion"]
    results = [index for index in pieces if text.sections[index] in ("results", "none") and index > 2]
    if not conclusions:
        last = [index for index in results if not any(words in text.piece(index) for words in _BOOKKEEPING)]
        conclusions = [index for index in last[-2:-1] if not find("p value", text.piece(index))] + last[-1:]
    return [index for index in results if index not in conclusions], conclusions


def _tested(
    text: StudyText, results: list[int], endpoint: PrimaryEndpoint | None, alpha: float
) -> Verdict | None:
    """Whether the first test of the primary endpoint, or else the first test of all, is significant."""
    for index in results:
        start, end = text.span(index)
        is_named = endpoint is None or text.piece_has(index, "primary")
        place = endpoint.find(text, start, end) if endpoint and not is_named else start
        if place is None:
            continue
        if text.lower.endswith((") for ", ") for the "), start, place):  # "it was 0.8 (P = .2) for OS"
            place = max(start, text.lower.rfind(" was ", start, place))
        if test := _first_test(text.lower[place:end]):
            p_value, rule = test
            return None if _ALPHA <= p_value <= alpha else Verdict(p_value < _ALPHA, index, rule)
    return None


def _first_test(words: str) -> tuple[float, str] | None:
    """Its P value and rule. An interval or a denial stands for 0 or, if it shows no difference, for 1."""
    test = find("p value", words)
    before = words[: test.match.start()] if test else words
    interval = find("tested interval", before)
    if interval and (not test or len(before) - interval.match.end() > _SAME_TEST_WITHIN):
        return float(float(interval.match["low"]) <= 1 <= float(interval.match["high"])), interval.rule.name
    turn = test and find("clause break", before)
    denial = find("not significant", before[: turn.match.start()] if turn else before)
    if not test:
        return (1.0, denial.rule.name) if denial and "differ" in words else None
    sign = test.match["sign"]
    value = 0.0 if test.match["tiny"] else float(test.match["p"]) * (0.99 if sign == "<" else 1)
    return 1.0 if sign == ">" or (value < _ALPHA and denial) else value, test.rule.name
