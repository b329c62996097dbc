"""Tie each result to the variants and therapies that it is said of."""

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from evitier.extraction.findings.patterns import pattern, tags
from evitier.extraction.findings.results import BAD, GOOD, NO_DIFFERENCE, Result, results_in

_MOST_NAMES = 12
_REACH = 150
_OBJECT_REACH = 5
_NAME, _THERAPY, _PROFILE = pattern("name"), pattern("any_therapy"), pattern("any_profile")
# A comma parts two clauses more surely than an "and", which may join two names.
_NEW_CLAUSE = (
    pattern("comma (?=[^and comma]* name [^comma]* outcome)"),
    pattern("[and comma] (?=[^and comma]* name)"),
)
_OTHER_ARM = pattern("[comparator control]")
_IN_CONTROL_ARM = pattern("in word? control")
_IN_A_LIST = "[^outcome shows who on few many profile]*"
_IN_ONE_LIST = pattern(f".? | {_IN_A_LIST} [slash and or plus] {_IN_A_LIST}")
_STOP, _TURN, _QUESTION, _WEAK, _IN, _EXCEPTED = map(
    tags, "stop turn question weak in excepted_therapy".split()
)
_TAKES_OBJECT, _FAILURE = tags("with of"), tags("any_resistance progression")


class ClauseStatement(Struct):
    """A result, with what it is said of. Names are given by their places in the tagged text."""

    result: Result
    sign: int
    is_plain: bool
    profiles: list[int]
    therapies: list[int]
    in_control_arm: bool = False


def statements_in(text: str) -> Iterator[ClauseStatement]:
    """What a retagged text states. A question states nothing, and a weak result is no good news."""
    edges = text.replace(_TURN, _STOP) + _STOP
    for edge, own in groupby(results_in(text), lambda result: edges.find(_STOP, result.start)):
        results = list(own)
        first = max(edges.rfind(_STOP, 0, edge) + 1, results[0].start - _REACH)
        last = min(edge, results[0].start + _REACH)
        question, is_weak = text.find(_QUESTION, first, last), text.find(_WEAK, first, last) >= 0
        clause: list[Result] = []
        for result in results:
            is_asked = question >= 0 and (question < result.start or not result.is_plain)
            if is_asked or (is_weak and result.sign == GOOD) or result.start > last:
                continue
            # Results that disagree, and have names of their own, are two clauses.
            if clause and clause[-1].sign != result.sign:
                cuts = (each.search(text, clause[-1].end, last) for each in _NEW_CLAUSE)
                cut = next((each for each in cuts if each and each.start() < result.start), None)
                if cut and _NAME.search(text, first, cut.start()):
                    yield from _of_clause(text, first, cut.start(), clause)
                    first, clause = cut.end(), []
            clause.append(result)
        if clause:
            yield from _of_clause(text, first, last, clause)


def _of_clause(text: str, first: int, last: int, results: list[Result]) -> Iterator[ClauseStatement]:
    """A result has the therapies that its words name, or else those of its clause that no result names."""
    profiles, therapies = _names(_PROFILE, text, first, last), _names(_THERAPY, text, first, last)
    free = [at for at in therapies if at >= first]
    for result in results:
        if result.drugs:
            free = [at for at in free if at not in result.drugs]
    is_treated = bool(free) and any(result.sign == GOOD for result in results)
    for result in results:
        sign, is_plain = result.sign, result.is_plain
        own = [at for at in therapies if at in result.drugs] if result.drugs else []
        # In "X works in tumours resistant to Y" and "X overcomes resistance to Y", Y had failed before.
        if result.is_overcome or (is_treated and sign == BAD and result.outcome in _FAILURE):
            if own:
                yield ClauseStatement(result, BAD, False, profiles, own)
            if result.is_overcome:
                yield ClauseStatement(result, sign, is_plain, profiles, free)
            continue
        if sign == NO_DIFFERENCE and _OTHER_ARM.search(text, first, last):
            sign, is_plain = BAD, result.is_denied
        own = own or _nearest_list(text, result.start, free or therapies)
        if excepted := own and [at for at in own if text[at] == _EXCEPTED]:
            yield ClauseStatement(
                replace(result, is_denied=not result.is_denied), -sign, is_plain, profiles, excepted
            )
            own = [at for at in own if at not in excepted]
        if own or not excepted:
            in_control_arm = not own and bool(_IN_CONTROL_ARM.search(text, first, last))
            yield ClauseStatement(result, sign, is_plain, profiles, own, in_control_arm)


def _names(kind: re.Pattern[str], text: str, first: int, last: int) -> list[int]:
    """The names of a kind in a clause, or else in the sentence's last clause before it that has any."""
    while not (found := [name.start() for name in kind.finditer(text, first, last)]):
        if (
            not first
            or text[first - 1] == _STOP
            or text.rfind(_STOP, max(first - _REACH, 0), first) < 0 < first - _REACH
        ):
            break
        first, last = max(text.rfind(_TURN, 0, first - 1), text.rfind(_STOP, 0, first - 1)) + 1, first - 1
    return found[:_MOST_NAMES]


def _nearest_list(text: str, place: int, therapies: list[int]) -> list[int]:
    """The one list of therapies that the result at `place` is said of, and any that are excepted from it.

    That is the list straight after it, as in "longer with X", or else the last before it, or the first after.
    Whatever part the others play, such as Y in "X worked in Y-exposed patients", it was not understood.
    """
    if len(therapies) < 2:
        return therapies
    lists: list[list[int]] = []
    for at in therapies:
        if lists and _IN_ONE_LIST.fullmatch(text, lists[-1][-1] + 1, at):
            lists[-1].append(at)
        else:
            lists.append([at])

    def remoteness(at: int) -> tuple[bool, bool, bool, bool, int]:
        is_object = 0 < at - place <= _OBJECT_REACH and text[at - 1] in _TAKES_OBJECT
        return text[at] == _EXCEPTED, text[at - 1] == _IN, not is_object, at > place, abs(at - place)

    nearest = min(therapies, key=remoteness)
    own = next(each for each in lists if nearest in each)
    return [at for at in therapies if at in own or text[at] == _EXCEPTED]
