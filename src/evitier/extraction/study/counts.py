"""The numbers of people in an abstract, each with the part that it plays in the study."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from evitier.extraction.study.rules import find
from evitier.extraction.study.text import StudyText


class CountRole(IntEnum):
    """From the least likely to be the study's size to the likeliest."""

    SUBSET = 0
    SCREENED = 1
    """Or only planned."""
    GROUP = 2
    MENTIONED = 3
    STUDIED = 4
    ENROLLED = 5
    RANDOMISED = 6


@dataclass(slots=True)
class Count:
    value: int
    role: CountRole
    of_people: bool
    piece: int
    start: int
    end: int
    rule: str


_ROLES = ("subset", "screened", "group", "studied", "enrolled", "randomised count")
_BEFORE_NOUN = ("subset before its noun", "screened before its noun", "enrolled before its noun")
_VALUES = dict(zip("one two three four five six seven eight nine ten".split(), itertools.count(1)))
_VALUES |= zip(
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(), itertools.count(11)
)
_VALUES |= zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), itertools.count(20, 10))
_NUMBER_WORD = re.compile("|".join(sorted([*_VALUES, "hundred", "thousand"], key=len, reverse=True)))
_FEWEST = 3
_REACH = 400
_MOST_UNEQUAL_ARMS = 3.3
_MOST_COUNTS = 60


def counts_in(text: StudyText) -> list[Count]:
    """In the order of the text, leaving out those that can only be parts of an earlier whole."""
    counts: list[Count] = []
    read_to, whole = 0, None
    for index, start in text.numbers[:_MOST_COUNTS]:
        if start < read_to or (whole and _is_part_of(text, whole, index, start)):
            continue
        if not (count := _count_at(text, index, start)):
            continue
        counts.append(count)
        read_to = count.end
        if count.role is not CountRole.SCREENED and (others := [*_other_arms(text, count)]):
            count.role, count.rule, read_to = CountRole.GROUP, others[0].rule, others[-1].end
            counts += others
        elif count.of_people and count.role >= CountRole.MENTIONED:
            whole = max(whole or count, count, key=lambda each: (each.role, each.value))
    return counts


def value_of(number: str) -> int:
    """The value of a whole number in digits or in words."""
    if number[0].isdigit():
        return int(number.replace(",", "").replace(" ", ""))
    thousands = rest = 0
    for word in _NUMBER_WORD.findall(number):
        if word == "thousand":
            thousands, rest = 1000 * max(rest, 1), 0
        else:
            rest = 100 * max(rest, 1) if word == "hundred" else rest + _VALUES.get(word, 0)
    return thousands + rest


def _is_part_of(text: StudyText, whole: Count, index: int, start: int) -> bool:
    """A smaller number in a later sentence is not read, unless that speaks of a later step of entry."""
    steps = ("random",) if whole.role >= CountRole.ENROLLED else ("random", "entry")
    if index == whole.piece or text.piece_has(index, *steps):
        return False
    digits = text.lower[start : start + 8].partition(" ")[0]
    return digits.isdigit() and int(digits) <= whole.value


def _count_at(text: StudyText, index: int, start: int) -> Count | None:
    first = max(text.starts[index], start - _REACH)
    words, at = text.lower[first : min(text.starts[index + 1], start + _REACH)], start - first
    if words[at] == "0" or not (count := find("count", words, at)):
        return None
    number = count.match["number"]
    if (value := value_of(number)) < _FEWEST or find("no count", words, at):
        return None
    hit = find(_ROLES, words, count.match.end(), mention=at)
    # As in "40 enrolled patients" and "12 (20%) patients", words before the noun may tell more.
    if (inside := find(_BEFORE_NOUN, words, count.match.end("number"), count.match.end())) and (
        not hit
        or hit.rule.category == "studied"
        or inside.rule.category.startswith("screened")
        or ("%" in inside.match[0] and "random" not in hit.rule.category)
    ):
        hit = inside
    role = CountRole[hit.rule.category.split()[0].upper()] if hit else CountRole.MENTIONED
    of_people = not count.match.groupdict().get("samples")
    return Count(value, role, of_people, index, start, start + len(number), (hit or count).rule.name)


def _other_arms(text: StudyText, count: Count) -> Iterator[Count]:
    """The later counts of "60 were assigned to A, 58 to B and 61 to C"."""
    end = min(text.starts[count.piece + 1], count.end + _REACH)
    hit = (
        find("one arm", text.lower, count.end, end)
        if text.piece_has(count.piece, "entry", "treated")
        else None
    )
    while hit and (hit := find("other arm", text.lower, hit.match.end(), end)):
        value = value_of(hit.match["number"])
        if not 1 / _MOST_UNEQUAL_ARMS < value / count.value < _MOST_UNEQUAL_ARMS:
            return
        yield Count(value, CountRole.GROUP, True, count.piece, *hit.match.span("number"), hit.rule.name)
