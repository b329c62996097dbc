"""Give each number of a sentence to its arm and its subgroup, or to nobody where that is in doubt."""

from typing import NamedTuple

from evitier.extraction.study.effects.clauses import ClauseReader
from evitier.extraction.study.effects.endpoints import EffectPart
from evitier.extraction.study.effects.groups import Group, has_trait, listed, sides_of
from evitier.extraction.study.effects.statements import Measured
from evitier.extraction.study.rules import find
from evitier.text.sentences import Span


class Owner(NamedTuple):
    """With neither, the whole study. A subgroup of a subgroup has a span for each."""

    arm: Span | None = None
    subgroup: tuple[Span, ...] = ()


Owners = list[Owner | None]
"""None stands for a number that is better left out."""


class Ownership(ClauseReader):
    _last: Owners
    compares_subgroups = False
    """Whether the last numbers or ratio set one subgroup against others, and not two treatments."""

    def __init__(self, lower: str, start: int, end: int, mentions: list[EffectPart]) -> None:
        super().__init__(lower, start, end, mentions)
        self._last, self._words = [], ""
        self._has_arm = any(each.kind == "arm" for each in self.groups)

    def of_numbers(self, statement: Measured, size: int) -> Owners:
        """The owners of the `size` numbers that each of a statement's endpoints has."""
        numbers = statement.numbers
        lead, own = self._lead_to(numbers[0]), [self.attached(each) for each in numbers]
        self.read_to = max([numbers[-1].end, *(each.end for each in own[-1])])
        self.compares_subgroups = False
        if size == 1:
            self._last = [self._single(numbers[-1], lead, own[-1])]
        elif size == len(numbers) and own[0]:
            self._last = self._each_named(own, lead)
        else:
            # Each number may have a bracket of its own: "with A (60%) than with B (30%)".
            lead += self.between(numbers[0].end, numbers[-1].start)
            sides = self._named_sides(statement, size, lead, own[-1])
            self._last = (
                self._of_sides(sides, lead + own[-1])
                if sides
                else self._unnamed(statement, size, lead, own[-1])
            )
            if sides and statement.versus[1] and size == 2 and self._contradicts(*numbers[:2]):
                self._last = [None, None]
        return self._last

    def of_ratio(self, ratio: EffectPart, *, follows_numbers: bool) -> Owner | None:
        lead, own = self._lead_to(ratio), [each for each in self.attached(ratio) if each.is_subgroup]
        self.read_to = max([ratio.end, *(each.end for each in own)])
        if find("another ratio", self.lower, ratio.quoted_end, self.end):
            return None
        if follows_numbers and not own:
            shared = set.intersection(*(set(each.subgroup if each else ()) for each in self._last or [None]))
            is_known = any(self._last) or self.compares_subgroups
            return Owner(None, tuple(sorted(shared)) or self._owner([]).subgroup) if is_known else None
        sides = sides_of(lead)
        named = [each for each in lead if each.is_subgroup and (each.is_people or not each.preposition)]
        subgroups = own or [each for each in named if each not in sides]
        if sides or subgroups:
            # "Patients with X lived longer" compares them with the rest, unless a treatment did it.
            subjects = [each for each in subgroups if not each.preposition]
            is_treated = self._has_arm or not (self.is_compared or self._is_comparative())
            is_factor = bool(subjects) and not (is_treated and all(each.is_people for each in subjects))
            self.compares_subgroups = is_factor or self._are_subgroups(sides)
            subgroups = [each for each in subgroups if not (self.compares_subgroups and each in subjects)]
        if subgroups:
            self._last = [Owner(None, self._owner(subgroups).subgroup)]
        earlier = {each and each.subgroup for each in self._last}
        return Owner(None, (earlier.pop() if len(earlier) == 1 else None) or self._owner([]).subgroup)

    def _lead_to(self, value: EffectPart) -> list[Group]:
        if self.advance(value.start):
            self._last = []
        self._words = self.lower[self.read_to : value.start]
        return self.lead(value.start)

    def _owner(
        self, groups: list[Group], *, arm: Group | None = None, subgroup: Group | None = None
    ) -> Owner:
        """Those who are in all of these groups, and in the clause's opening."""
        arms = [each for each in (*self.opening, *groups) if each.kind == "arm"] + ([arm] if arm else [])
        subgroups = [each for each in self.topic + self.opening if each.kind != "arm"]
        subgroups += [each for each in groups if each.is_subgroup] + ([subgroup] if subgroup else [])
        return Owner(arms[-1].span if arms else None, tuple(each.span for each in subgroups))

    def _side(self, side: Group, groups: list[Group]) -> Owner:
        return (
            self._owner(groups, subgroup=side) if self.compares_subgroups else self._owner(groups, arm=side)
        )

    def _single(self, number: EffectPart, lead: list[Group], own: list[Group]) -> Owner | None:
        named = [each for each in lead if each.is_subgroup or (each.kind == "arm" and each.preposition)] + own
        if any(each.is_rival for each in lead) or sum(each.kind == "arm" for each in named) > 1:
            return None
        if named:
            if not own and not any(each.is_people for each in named) and self._is_comparative():
                return None
            bare = next((each for each in own if each.kind == "name"), None)
            return self._owner(named, arm=bare)
        # Words about some patients that could not be placed may be about these.
        unplaced = [
            each for each in self.between(self.read_to, self.limit(number))[:1] if each.kind != "name"
        ]
        if any(each.preposition == "in" for each in lead):
            return None
        owner = (self._last[0] if len(self._last) == 1 else None) if self._last else self._owner([])
        is_one_side = not self._last and not self.opening and (self.is_compared or self._is_comparative())
        return (
            None
            if is_one_side or (owner == Owner() and any(each.preposition for each in unplaced))
            else owner
        )

    def _each_named(self, own: list[list[Group]], lead: list[Group]) -> Owners:
        """As in "5 months in arm A and 4 in arm B"; "among women" after the last limits both."""
        named = [groups for groups in own if groups]
        self.compares_subgroups = self._are_subgroups([groups[0] for groups in named])
        outer = [each for each in lead if (each.preposition if self.compares_subgroups else each.is_subgroup)]
        outer = [] if self.compares_subgroups and any(each.is_rival for each in lead) else outer
        shared = named[-1][1:] if len(own[0]) == 1 else []
        return [self._side(groups[0], outer + (groups[1:] or shared)) if groups else None for groups in own]

    def _named_sides(
        self, statement: Measured, size: int, lead: list[Group], trailing: list[Group]
    ) -> list[Group]:
        """The groups of "for A and B, respectively" or "with A than with B", in the numbers' order."""
        is_versus = all(statement.versus[1:size])
        sides = listed(self.lower, trailing, size)
        if not sides and size == 2 and is_versus:
            sides = sides_of(lead)
            last = statement.numbers[-1]
            if not sides and trailing and ")" not in self.lower[last.quoted_end : trailing[0].start]:
                # "With A it was 10 vs 4 months with B."
                alike = [
                    each for each in lead if each.kind != "name" and trailing[0].kind in (each.kind, "name")
                ]
                sides = [*(alike[-1:] or self.opening), trailing[0]] if alike or self.opening else []
        if not sides and (not is_versus or self.is_respective(self.read_to)):
            return listed(self.lower, lead, size)
        return sides

    def _of_sides(self, sides: list[Group], groups: list[Group]) -> Owners:
        self.compares_subgroups = self._are_subgroups(sides)
        outer = [each for each in groups if not any(each.start <= side.start < each.end for side in sides)]
        outer = [each for each in outer if (each.is_people and each.is_subgroup) or each.kind == "arm"]
        outer = [
            each for each in outer if (each.preposition if self.compares_subgroups else each.is_subgroup)
        ]
        return [self._side(side, outer) for side in sides]

    def _unnamed(self, statement: Measured, size: int, lead: list[Group], trailing: list[Group]) -> Owners:
        """Numbers whose sides have no names: those of the numbers before, or a comparison of unnamed arms."""
        subgroups, nobody = (
            [each for each in lead + trailing if each.is_subgroup],
            list[Owner | None]([None] * size),
        )
        if len(self._last) == size and not subgroups and not trailing:
            self.compares_subgroups = len({each and each.subgroup for each in self._last}) > 1
            return self._last
        if (
            not all(statement.versus[1:size])
            or (trailing and not subgroups)
            or any(each.is_rival for each in subgroups)
        ):
            return nobody
        if not subgroups and len(self._last) == 1 and self._last[0]:
            return [Owner(None, self._last[0].subgroup)] * size
        if not subgroups or (
            any(each.kind == "arm" for each in lead) and all(each.preposition for each in subgroups)
        ):
            return [Owner(None, self._owner(subgroups).subgroup)] * size
        # The patients who are named may be one side of the comparison, or both.
        self.compares_subgroups = not self._has_arm
        is_subject = size == 2 and len(subgroups) == 1 and not subgroups[0].preposition and not self._has_arm
        is_first = is_subject and self._is_comparative() and not self._contradicts(*statement.numbers[:2])
        return [self._owner(subgroups), None] if is_first else nobody

    def _are_subgroups(self, sides: list[Group]) -> bool:
        """Groups that are set side by side are all arms or all subgroups."""
        kinds = {each.kind for each in sides}
        has_traits = any(has_trait(self.lower[each.start : each.end]) for each in sides)
        return "subgroup" in kinds and ("arm" not in kinds or has_traits)

    def _is_comparative(self) -> bool:
        return bool(find(("better", "worse"), self._words))

    def _contradicts(self, first: EffectPart, second: EffectPart) -> bool:
        """Whether the numbers' order is not that of the groups which the words compare."""
        if first.value is None or second.value is None or first.name not in ("", second.name):
            return False
        more, less = bool(find("better", self._words)), bool(find("worse", self._words))
        return more != less and more != (first.value > second.value)
