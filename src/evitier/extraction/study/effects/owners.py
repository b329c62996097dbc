"""Give each number of a sentence to its arm and its subgroup, or to nobody where that is in doubt."""

import re
from typing import NamedTuple

from evitier.extraction.study.effects.endpoints import Mention
from evitier.extraction.study.effects.groups import Group, groups_in, has_trait, listed
from evitier.extraction.study.effects.statements import Statement
from evitier.extraction.study.rules import Rules
from evitier.text.sentences import Span

_BETTER, _WORSE, _ASIDE = Rules("better"), Rules("worse"), Rules("aside")
_CLAUSE = re.compile(r"; |: |, (?:whereas|while|but|and(?= in | among )) |,? but (?=not )")
_ATTACHED = re.compile(r"(?:[^()\[\]]{0,45}?[)\]])?(?: months| years| weeks| patients| of (?:the )?\d+(?: patients)?|,? respectively,?)* ?")


class Owner(NamedTuple):
    """With neither, the whole study. A subgroup of a subgroup has a span for each."""

    arm: Span | None = None
    subgroup: tuple[Span, ...] = ()


Owners = list[Owner | None]
"""None stands for a number that is better left out."""


class Ownership:
    """Reads a sentence from left to right. Each number or ratio uses up the groups before and just after it."""

    def __init__(self, lower: str, start: int, end: int, mentions: list[Mention]) -> None:
        self._lower, self._end, self._read_to = lower, end, start
        self._groups = groups_in(lower, start, end, mentions)
        self._values = [each.start for each in mentions if each.kind in ("number", "ratio")]
        self._clauses = [
            each for each in _CLAUSE.finditer(lower, start, end) if not _is_bracketed(lower[start : each.start()])
        ]
        self._topic: list[Group] = []
        """The subgroups before a colon, which govern all that follows."""
        self._opening = self._opening_at(start)
        self._last: Owners = []
        self.is_compared = any(each.is_rival for each in self._groups)
        self.compares_subgroups = False
        """Whether the last numbers or ratio set one subgroup against others, and not two treatments."""

    def of_numbers(self, statement: Statement, size: int) -> Owners:
        """The owners of the `size` numbers that each of a statement's endpoints has."""
        numbers = statement.numbers
        lead, words = self._lead(numbers[0].start)
        own = [self._attached(each) for each in numbers]
        inner = [each for each in self._groups if numbers[0].end <= each.start < numbers[-1].start]
        self._read_to = max([numbers[-1].end, *(each.end for each in own[-1])])
        self.compares_subgroups = False
        if size == 1:
            owners = [self._single(lead, own[-1], words)]
            following = next((each for each in self._groups if each.start > self._read_to), None)
            if following and not any(owners[0] or ()) and following.preposition and following.kind != "name" and following.start < self._limit(numbers[-1]):
                owners = [None]
        elif size == len(numbers) and own[0]:
            owners = self._each_named(own, lead)
        else:
            # Each number may have a bracket of its own: "with A (60%) than with B (30%)".
            owners = self._named_together(statement, size, [*lead, *inner], own[-1], words)
        self._last = owners
        return owners

    def of_ratio(self, ratio: Mention, *, follows_numbers: bool) -> Owner | None:
        lead, words = self._lead(ratio.start)
        own = [each for each in self._attached(ratio) if each.kind == "subgroup"]
        self._read_to = max([ratio.end, *(each.end for each in own)])
        if re.match(r"(?: \([^()]*\))?(?:,? and|,| vs?\.?| versus) \d\.\d+(?!\d| ?-| to )", self._lower[ratio.quoted_end : self._end]):
            return None
        if follows_numbers and not own:
            if not any(self._last) and not self.compares_subgroups:
                return None
            shared = set.intersection(*(set(each.subgroup) if each else set() for each in self._last))
            return Owner(None, tuple(sorted(shared)) or self._owner([]).subgroup)
        sides = _sides(lead)
        subgroups = own or [each for each in lead if each.kind == "subgroup" and each not in sides and (each.is_people or not each.preposition)]
        # "Patients with X lived longer" compares them with the rest, unless a treatment did it.
        subjects = [each for each in subgroups if not each.preposition]
        is_treated = any(each.kind == "arm" for each in self._groups) or not (self.is_compared or _is_comparative(words))
        is_treated = is_treated and all(each.is_people for each in subjects)
        if sides or subgroups:
            self.compares_subgroups = self._kind_of(sides) == "subgroup" or bool(subjects and not is_treated)
        if self.compares_subgroups:
            subgroups = [each for each in subgroups if each not in subjects]
        if not subgroups and self._last and self._last[0] and len({each and each.subgroup for each in self._last}) == 1:
            return Owner(None, self._last[0].subgroup)
        owner = self._owner(subgroups)._replace(arm=None)
        self._last = [owner] if subgroups else self._last
        return owner

    def _lead(self, position: int) -> tuple[list[Group], str]:
        """The unread groups of the clause before `position`, and its words."""
        while self._clauses and self._clauses[0].end() <= position:
            clause = self._clauses.pop(0)
            if clause[0] == ": ":
                before = [each for each in self._groups if self._read_to <= each.start < clause.start()]
                if not any(each.is_rival and each.kind == "subgroup" for each in before):
                    self._topic = [each for each in before if each.kind == "subgroup" and each.preposition]
            opening = self._opening_at(clause.end())
            if opening or "wh" in clause[0]:
                self._opening, self._last = opening, []
            if opening or clause[0] != ": ":
                self._read_to = max(self._read_to, clause.end())
        start, used = self._read_to, [*self._opening, *self._topic]
        lead = [each for each in self._groups if start <= each.start < position and each not in used]
        # A trait without people counts only as the subject, or as one side of a comparison.
        if not any(each.is_rival for each in lead) and "respectively" not in self._lower[position : self._end]:
            lead = [each for each in lead if each.kind != "subgroup" or each.is_people or each.start == start or each.preposition == "in"]
        return lead, self._lower[start:position]

    def _opening_at(self, start: int) -> list[Group]:
        """The group that a clause limits itself to, as in "Among patients with X, ..."."""
        at = next((at for at, each in enumerate(self._groups) if each.start >= start and each.preposition), None)
        if at is None or (group := self._groups[at]).preposition not in ("in", "among", "amongst", "for", "of", "within"):
            return []
        before = self._lower[start : group.opens_at]
        is_first = not before or (before.endswith(", ") and not any(start <= each < group.start for each in self._values) and before.count(",") == 1 and " was " not in before)
        following = self._groups[at + 1 : at + 2]
        if not is_first or (following and following[0].is_rival and following[0].start - group.end < 25):
            return []
        return [group]

    def _limit(self, number: Mention) -> int:
        """Where the next number or clause begins."""
        later = [*self._values, *(each.start() for each in self._clauses), self._end]
        return min(each for each in later if each >= number.end)

    def _attached(self, number: Mention) -> list[Group]:
        """The groups that follow a number at once, as in "9 months in the placebo group among women"."""
        at, limit, found = max(number.end, number.quoted_end), self._limit(number), list[Group]()
        for group in (each for each in self._groups if at <= each.opens_at < limit):
            gap = _ASIDE.rules[0].regex.sub("", f" {self._lower[at : group.opens_at]}")[1:]
            is_first = not found and group.preposition and not group.is_rival and _ATTACHED.fullmatch(gap)
            if not (is_first or (found and gap.strip(" ,") in ("", "and") and (group.preposition or "," in self._lower[at : group.start]) and (group.kind != "name" or not group.preposition))):
                break
            if found and gap.startswith(",") and group.preposition == "with":
                break
            if found and (" and" in gap or not group.preposition) and limit < self._end and "respectively" not in self._lower[at:limit]:
                break
            found.append(group)
            at = group.end
        return found

    def _owner(self, groups: list[Group], side: Group | None = None, kind: str = "") -> Owner:
        """Those who are in all of `groups`, within the clause's opening, and on one `side` of a comparison."""
        arms = [each for each in (*self._opening, *groups) if each.kind == "arm"]
        subgroups = [each for each in (*self._topic, *self._opening) if each.kind != "arm"]
        subgroups += [each for each in groups if each.kind == "subgroup"]
        if side:
            (arms if kind == "arm" else subgroups).append(side)
        spans = tuple((each.start, each.end) for each in subgroups)
        return Owner((arms[-1].start, arms[-1].end) if arms else None, spans)

    def _kind_of(self, sides: list[Group]) -> str:
        """Groups that are set side by side are all arms or all subgroups."""
        kinds, phrases = {each.kind for each in sides}, (self._lower[each.start : each.end] for each in sides)
        return "subgroup" if "subgroup" in kinds and ("arm" not in kinds or any(map(has_trait, phrases))) else "arm"

    def _single(self, lead: list[Group], own: list[Group], words: str) -> Owner | None:
        named = [each for each in lead if each.kind == "subgroup" or (each.kind == "arm" and each.preposition)] + own
        is_comparative = _is_comparative(words)
        if any(each.is_rival for each in lead) or sum(each.kind == "arm" for each in named) > 1:
            return None
        if is_comparative and named and not own and not any(each.is_people for each in named):
            return None
        if not named:
            if any(each.preposition == "in" for each in lead):
                return None
            if self._last:
                return self._last[0] if len(self._last) == 1 else None
            if not self._opening and (self.is_compared or is_comparative):
                return None
        bare = next((each for each in named if each.kind == "name"), None)
        return self._owner(named, bare, "subgroup" if bare and bare.preposition == "in" else "arm")

    def _each_named(self, own: list[list[Group]], lead: list[Group]) -> Owners:
        sides = [groups[0] for groups in own if groups]
        kind = self._kind_of(sides)
        self.compares_subgroups = kind == "subgroup"
        compared = _sides(lead)
        outer = [each for each in lead if each not in compared and each.kind != (kind if compared or kind == "arm" else "")]
        outer = [] if kind == "subgroup" and any(each.is_rival for each in lead) else outer
        outer = [each for each in outer if kind == "arm" or each.preposition]
        # "5 months in arm A and 4 in arm B among women" limits both.
        shared = [groups for groups in own if groups][-1][1:] if len(own[0]) == 1 else []
        return [self._owner([*outer, *(groups[1:] or shared)], groups[0], kind) if groups else None for groups in own]

    def _named_together(
        self, statement: Statement, size: int, lead: list[Group], trailing: list[Group], words: str
    ) -> Owners:
        is_versus = all(statement.versus[1:size])
        sides = listed(self._lower, trailing, size) or (_sides(trailing) if size == 2 else [])
        if not sides and size == 2 and is_versus:
            sides = _sides(lead)
            if not sides and trailing and ")" not in self._lower[statement.numbers[-1].quoted_end : trailing[0].start]:
                first = [each for each in lead if each.kind != "name" and trailing[0].kind in (each.kind, "name")][-1:]
                first = first or self._opening
                sides = [*first, trailing[0]] if first else []
            if sides and _contradicts(words, *statement.numbers[:2]):
                return [None, None]
        if not sides and (not is_versus or "respectively" in self._lower[self._read_to : self._end]):
            sides = listed(self._lower, lead, size)
        others = [each for each in (*lead, *trailing) if each.kind != "name"]
        if sides:
            kind = self._kind_of(sides)
            self.compares_subgroups = kind == "subgroup"
            others = [each for each in others if not any(each.start <= side.start < each.end for side in sides)]
            others = [each for each in others if (each.is_people if each.kind == "subgroup" else kind == "subgroup")]
            return [self._owner([each for each in others if each.preposition or kind == "arm"], side, kind) for side in sides]
        subgroups = [each for each in others if each.kind == "subgroup"]
        if len(self._last) == size and not subgroups and not trailing:
            self.compares_subgroups = len({each and each.subgroup for each in self._last}) > 1
            return self._last
        if not is_versus or (trailing and not subgroups) or any(each.is_rival for each in subgroups):
            return [None] * size
        if not subgroups and len(self._last) == 1 and self._last[0]:
            return [self._last[0]._replace(arm=None)] * size
        if not subgroups or (any(each.kind == "arm" for each in lead) and all(each.preposition for each in subgroups)):
            return [self._owner(subgroups)._replace(arm=None)] * size
        # The patients who are named may be one side of the comparison, or both.
        self.compares_subgroups = not any(each.kind == "arm" for each in self._groups)
        is_first = size == 2 and self.compares_subgroups and len(subgroups) == 1 and not subgroups[0].preposition
        is_first = is_first and _is_comparative(words) and not _contradicts(words, *statement.numbers[:2])
        return [self._owner(subgroups) if is_first else None, *[None] * (size - 1)]


def _sides(groups: list[Group]) -> list[Group]:
    """The two groups of "with A than with B", or of "Patients with A lived longer than those with B"."""
    at = next((at for at, each in enumerate(groups) if each.is_rival), 0)
    before = [each for each in groups[:at] if each.preposition or each.kind != "name"]
    if not before:
        return []
    rival = groups[at]
    return [max(reversed(before), key=lambda each: (each.kind == rival.kind, each.preposition == rival.preposition)), rival]


def _is_comparative(words: str) -> bool:
    return bool(_BETTER.find(words) or _WORSE.find(words))


def _is_bracketed(before: str) -> bool:
    return before.count("(") + before.count("[") > before.count(")") + before.count("]")


def _contradicts(words: str, first: Mention, second: Mention) -> bool:
    """Whether the numbers' order is not that of the groups which the words compare."""
    if first.value is None or second.value is None or first.name not in ("", second.name):
        return False
    more, less = bool(_BETTER.find(words)), bool(_WORSE.find(words))
    return more != less and more != (first.value > second.value)
