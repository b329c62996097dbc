"""Walk through a sentence's groups from left to right, clause by clause."""

from evitier.extraction.study.effects.endpoints import EffectPart
from evitier.extraction.study.effects.groups import Group, groups_in
from evitier.extraction.study.rules import find, find_all, is_bracketed, without_asides

_OPENING_PREPOSITIONS = ("in", "among", "amongst", "for", "of", "within")
_RIVAL_WITHIN = 25


class ClauseReader:
    """Each number or ratio uses up the groups before it and just after it."""

    def __init__(self, lower: str, start: int, end: int, mentions: list[EffectPart]) -> None:
        self.lower, self.end, self.read_to = lower, end, start
        self.groups = groups_in(lower, start, end, mentions)
        self.is_compared = any(each.is_rival for each in self.groups)
        self._values = [each.start for each in mentions if each.kind in ("number", "ratio")]
        turns = find_all("new clause", lower, start, end)
        self._turns = [each for each in turns if not is_bracketed(lower[start : each.start()])]
        self.topic: list[Group] = []
        """The subgroups before a colon, which govern all that follows."""
        self.opening = self._opening_at(start)
        """The group that the clause limits itself to, as in "Among patients with X, ..."."""

    def advance(self, position: int) -> bool:
        """Enter the clause at `position`, and tell whether it ends the reach of earlier groups."""
        is_fresh = False
        while self._turns and self._turns[0].end() <= position:
            turn = self._turns.pop(0)
            if turn[0] == ": ":
                before = [each for each in self.between(self.read_to, turn.start()) if each.is_subgroup]
                if not any(each.is_rival for each in before):
                    self.topic = [each for each in before if each.preposition]
            opening = self._opening_at(turn.end())
            if opening or turn["contrast"]:
                self.opening, is_fresh = opening, True
            if opening or turn[0] != ": ":
                self.read_to = max(self.read_to, turn.end())
        return is_fresh

    def lead(self, position: int) -> list[Group]:
        """The clause's unread groups before `position`."""
        lead = [
            each for each in self.between(self.read_to, position) if each not in self.opening + self.topic
        ]
        if any(each.is_rival for each in lead):
            return lead
        # Outside a comparison or a list, a trait without people counts only as the subject or after "in".
        traits = [each for each in lead if each.is_subgroup and not each.is_people]
        return [
            each
            for each in lead
            if each not in traits or each.start == self.read_to or each.preposition == "in"
        ]

    def attached(self, number: EffectPart) -> list[Group]:
        """The groups that follow a number at once, as in "9 months in the placebo group among women"."""
        at, limit, found = max(number.end, number.quoted_end), self.limit(number), list[Group]()
        for group in (each for each in self.groups if at <= each.opens_at < limit):
            gap = without_asides(self.lower[at : group.opens_at])
            if not found:
                belongs = bool(group.preposition and not group.is_rival and find("attaches a group", gap))
            elif group.preposition and " and" not in gap:
                is_remark = gap.startswith(",") and group.preposition == "with"
                belongs = not gap.strip(" ,") and group.kind != "name" and not is_remark
            else:  # the next of a list, unless another number follows that may be its own
                is_listed = gap.strip(" ,") in ("", "and") and (
                    group.preposition or "," in self.lower[at : group.start]
                )
                belongs = bool(is_listed) and (limit == self.end or "respectively" in self.lower[at:limit])
            if not belongs:
                break
            found.append(group)
            at = group.end
        return found

    def between(self, start: int, end: int) -> list[Group]:
        return [each for each in self.groups if start <= each.start < end]

    def limit(self, number: EffectPart) -> int:
        """Where the next number or clause begins."""
        later = (*self._values, *(each.start() for each in self._turns), self.end)
        return min(each for each in later if each >= number.end)

    def is_respective(self, position: int) -> bool:
        return self.lower.find("respectively", position, self.end) >= 0

    def _opening_at(self, start: int) -> list[Group]:
        later = self.between(start, self.end)
        at = next((at for at, each in enumerate(later) if each.preposition), None)
        if at is None or (group := later[at]).preposition not in _OPENING_PREPOSITIONS:
            return []
        # Only a phrase such as "However," may come first.
        before = self.lower[start : group.opens_at]
        if before and before.find(",") != len(before) - len(", "):
            return []
        is_one_side = any(
            each.is_rival and each.start - group.end < _RIVAL_WITHIN for each in later[at + 1 :][:1]
        )
        return [] if is_one_side else [group]
