"""Give each number of a statement to its arm or subgroup."""

from evitier.extraction.study.effects import groups
from evitier.extraction.study.effects.group_words import names_treatment
from evitier.extraction.study.effects.groups import NOBODY, Group, without_asides
from evitier.extraction.study.effects.marks import Landmark
from evitier.extraction.study.effects.statements import Statement
from evitier.text.patterns import lazy_regex

Owners = list[Group | None]
"""None stands for a number that is better left out, since its patients are not known."""

_MORE = lazy_regex(r" (?:longer|higher|better|improved|superior|prolonged|greater|increased|more likely)\b")
_LESS = lazy_regex(r" (?:shorter|lower|worse|poorer|inferior|reduced|decreased|less likely)\b")
_CLAUSE = lazy_regex(r"[,;] (?:(?P<contrast>whereas|while) |and (?=in |among )|(?<=; ))")
_CLOSES = lazy_regex(r"[^()\[\]]*[)\]]")
_NEXT_NUMBER = lazy_regex(r",? (?:and|but)(?: in)?(?: \w+ of)?(?: \w+)?(?: patients)? [(\[]?$")
_RESPECTIVELY = lazy_regex(r"^,? respectively,?")
_COUNTED = lazy_regex(
    r"^(?:[^()\[\]]{0,40}[)\]](?= of | patients| in | on ))?"
    r"(?: of (?:the )?\d+)?((?: of)? patients)?(?= [A-Za-z])"
)
_MEASURED = lazy_regex(r" (?:months|weeks|days|years)\b|, \d\d% CI,? [\d.]+ ?(?:-|to) ?[\d.]+")
_MORE_ENDPOINTS = lazy_regex(r"(?:,? and(?: (?!in |for |among )[\w-]+){1,4})?")
_ANOTHER_RATIO = lazy_regex(
    r"(?: \([^()]*\))?(?:,? and|,| vs?\.?| versus|,? compared \w+) \d\.\d+(?![\d]| ?[-–]| to )"
)
_ANOTHER_NUMBER = lazy_regex(r",? ?(?:and|to|vs?\.?|versus) ?[\d.]+ ?(?:%|mo)")
_RIVAL_NUMBER = lazy_regex(
    r" (?:and|vs\.?|versus) (?:(?!had|with|median|the|rate)[^\s;]+ ){0,3}\(?[\d.]+ ?(?:%|mo)(?! ?CI| had)"
)
_COMPARES = lazy_regex(rf" (?:{groups.VERSUS_WORDS}|as did) ")


class Ownership:
    """Reads the groups of one sentence, statement by statement."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.opening = groups.opening_group(text)
        self.is_compared = bool(_COMPARES.search(text))
        self._clauses = [each for each in _CLAUSE.finditer(text) if not _is_bracketed(text, each.start())]
        self._clause_start = 0
        self._last: Owners = []
        self._last_ratio: Landmark | None = None
        self._last_subgroup: str | None = None

    def of_numbers(self, statement: Statement, size: int, end: int) -> Owners:
        """The groups of the `size` numbers that each of a statement's endpoints has; it ends at `end`."""
        numbers = statement.numbers
        self._advance(numbers[0].start)
        ends = [number.start for number in numbers[1:]] + [end]
        tails = [without_asides(self.text[each.end : stop]) for each, stop in zip(numbers, ends, strict=True)]
        own = [_group_after(_NEXT_NUMBER.sub("", tail)) if _has_phrase(tail) else NOBODY for tail in tails]
        # Each number may stand in a bracket of its own: "with A (60%) than with B (30%)".
        apart = size == 2 and ")" in tails[0] and own[0] == NOBODY
        lead = self._lead(self._clause_start, numbers[apart].start)
        if self._clause_start:
            lead = groups.past_group(lead)
        if size == 1:
            owners = self._single(lead, tails[-1], own[-1])
            rest = self.text[numbers[-1].end : end] if tails[-1].startswith(")") else tails[-1]
            if owners == [NOBODY] and _RIVAL_NUMBER.search(rest.partition(";")[0]):
                owners = [None]
        elif size == len(numbers) and own[0] != NOBODY:
            outer = groups.group_within(lead)
            is_one_side = outer.arm and _COMPARES.search(lead)
            owners = self._each_named(own, Group(None, outer.subgroup) if is_one_side else outer)
        elif size == 2 == len(numbers) and statement.versus[1] and self._names_one(tails[1], own[1]):
            first = _mentioned(lead)
            if first != NOBODY:
                owners = self._each_named([first, own[1]], NOBODY)
            else:
                owners = [self.opening, own[1].within(self.opening)] if own[1].arm else [None, None]
        else:
            owners = self._named_together(statement, size, lead, tails[-1])
        if treated := self.opening.arm:
            # "Among those given X, ... in group A": the opening limits the arms that follow it.
            owners = [each and _limited(each, treated) for each in owners]
        self._clause_start, self._last = numbers[-1].end, owners
        return owners

    def of_ratio(self, ratio: Landmark, *, repeats: bool) -> Group | None:
        """The subgroup of the sentence's next ratio. One that `repeats` an endpoint must name its own."""
        self._advance(ratio.start)
        lead = self._lead(self._last_ratio.end if self._last_ratio else 0, ratio.start)
        tail = without_asides(self.text[ratio.quoted_end :])
        own = self.text[ratio.start : ratio.end]
        subgroup = _group_after(tail).subgroup or (
            groups.group_within(own).subgroup if ratio.of and not _COMPARES.search(own) else None
        )
        if not subgroup and not self._compares_subgroups(lead):
            subgroup = groups.group_within(lead).subgroup
            # "Patients with X lived longer" compares them with the rest, unless a treatment did it.
            if not subgroup and (subject := groups.subject_group(lead).subgroup):
                subgroup = None if self._fares_differently(lead) else subject
            if not subgroup and (closes := _CLOSES.match(tail)):
                outside = _MORE_ENDPOINTS.sub("", tail[closes.end() :], count=1)
                if (trailing := _group_after(outside).subgroup) and not _COMPARES.search(tail):
                    subgroup = trailing
        self._last_ratio = ratio
        if (repeats and not subgroup) or _ANOTHER_RATIO.match(self.text, ratio.quoted_end):
            return None
        self._last_subgroup = subgroup or self._last_subgroup
        return Group(None, self._last_subgroup).within(Group(None, self.opening.subgroup or self.opening.arm))

    def _advance(self, position: int) -> None:
        """A clause that has its own opening, or that contrasts, ends the reach of earlier groups."""
        while self._clauses and self._clauses[0].end() <= position:
            clause = self._clauses.pop(0)
            opening = groups.opening_group(self.text[clause.end() :])
            if opening != NOBODY or clause["contrast"]:
                self.opening, self._last, self._last_subgroup = opening, [], None

    def _fares_differently(self, lead: str) -> bool:
        """Whether the sentence's subject did better or worse than other patients, with no treatment named."""
        if not _is_comparative(lead) or any(each and each.arm for each in self._last):
            return False
        return not names_treatment(self.text.replace(self.opening.arm or "", ""))

    def _compares_subgroups(self, lead: str) -> bool:
        if len(self._last) == 2 and len({each and each.subgroup for each in self._last}) == 2:
            return True
        if not (compares := self.is_compared and _COMPARES.search(lead)):
            return False
        if sides := groups.compared_groups(lead):
            return bool(sides[0].subgroup)
        # "Patients with X lived 17 months, compared with 30 for those without".
        rest = lead[compares.start() :]
        return bool(groups.group_within(rest).subgroup and groups.subject_group(lead).subgroup)

    def _lead(self, start: int, end: int) -> str:
        """The words from `start` to `end`, without asides and without a bracket that either stands in."""
        text = without_asides(self.text[start:end])
        text = text[max(text.rfind(")"), text.rfind("]")) + 1 :]
        return text.partition("(")[0].partition("[")[0].rstrip(" ;").rpartition("; ")[2]

    def _single(self, lead: str, tail: str, after: Group) -> Owners:
        if _ANOTHER_NUMBER.match(tail):
            return [None]
        if after == NOBODY and (closes := _CLOSES.match(tail)):
            after = _group_after(tail[closes.end() :])
        group = after.within(_mentioned(lead)).within(groups.associated_group(lead))
        if group == self.opening == NOBODY and (groups.hints_at_group(lead) or _is_comparative(lead)):
            return [None]
        if group == NOBODY and self._last:
            return self._last if len(self._last) == 1 else [None]
        if group == NOBODY and (self.is_compared or tail.endswith((" in ", " in the ", " with ", " for "))):
            return [None]
        return [group.within(self.opening)]

    def _names_one(self, tail: str, group: Group) -> bool:
        """Whether the words after "10 vs 4 months" name the second number's group alone."""
        is_outside = tail.startswith((")", "]"))
        return group != NOBODY and not is_outside and not _COMPARES.search(tail) and " and " not in tail[:80]

    def _each_named(self, own: list[Group], outer: Group) -> Owners:
        outer = outer.within(self.opening)
        own = groups.as_equals(own)
        if all(group.arm for group in own) and not own[0].subgroup:
            # "5 months in arm A and 4 in arm B among women" limits both.
            outer = Group(None, own[-1].subgroup).within(outer)
        elif not any(group.subgroup for group in own):
            outer = Group(None, outer.subgroup)
        return [None if group == NOBODY else group.within(outer) for group in own]

    def _named_together(self, statement: Statement, size: int, lead: str, tail: str) -> Owners:
        tail = _RESPECTIVELY.sub("", tail.removeprefix(" months"))
        closes = _CLOSES.match(tail)
        outside = tail[closes.end() :] if closes else tail
        is_versus = all(statement.versus[1:size])
        sides = None
        if outside.startswith((" in ", " for ", " with ")):
            sides = groups.listed_groups(outside, size)
            if not sides and size == 2 and is_versus and not closes:
                sides = groups.compared_groups(outside)
        trailing = NOBODY if sides else _group_after(outside)
        if not sides and size == 2 and is_versus:
            sides = groups.compared_groups(lead)
            if sides and _contradicts(lead, *statement.numbers[:2]):
                return [None, None]
        if not sides and (not is_versus or "respectively" in self.text):
            sides = groups.listed_groups(lead, size)
        if sides:
            outer = NOBODY if sides[0].subgroup else _mentioned(lead)
            if outer.arm or any(side.arm and side.arm in (outer.subgroup or "") for side in sides):
                outer = NOBODY
            outer = Group(None, trailing.subgroup).within(outer).within(self.opening)
            return [side.within(outer) for side in sides]
        mentioned = _mentioned(lead).subgroup
        if len(self._last) == size and not mentioned and trailing == NOBODY:
            return self._last
        if size == 2 and is_versus and groups.subject_group(lead).subgroup and self._fares_differently(lead):
            subject = groups.subject_group(lead).within(self.opening)
            return [None if _contradicts(lead, *statement.numbers[:2]) else subject, None]
        if not is_versus or trailing != NOBODY or (mentioned and mentioned != self.opening.subgroup):
            # The patients who are named may be one side of the comparison, or both.
            return [None] * size
        return [Group(None, self.opening.subgroup)] * size


def _is_bracketed(text: str, position: int) -> bool:
    opened = text.count("(", 0, position) + text.count("[", 0, position)
    return opened > text.count(")", 0, position) + text.count("]", 0, position)


def _is_comparative(lead: str) -> bool:
    return bool(_MORE.search(lead) or _LESS.search(lead))


def _limited(group: Group, treated: str) -> Group:
    is_other_arm = group.arm and group.arm not in treated and treated not in group.arm
    return Group(group.arm, group.subgroup or treated) if is_other_arm else group


def _has_phrase(tail: str) -> bool:
    return " " in tail.strip()


def _group_after(tail: str) -> Group:
    if not _has_phrase(tail):
        return NOBODY
    if measured := _MEASURED.match(tail):
        tail = tail[measured.end() :]
    counted = _COUNTED.match(tail)
    if not counted:
        return groups.group_after(tail)
    rest = tail[counted.end() :]
    if not rest.startswith(" in ") and (counted[1] or " of " in counted[0]):
        rest = f" in{' patients' if counted[1] else ''}{rest}"
    return groups.group_after(rest)


def _mentioned(lead: str) -> Group:
    group = groups.group_within(lead)
    return groups.subject_group(lead) if group == NOBODY else group


def _contradicts(lead: str, first: Landmark, second: Landmark) -> bool:
    """Whether the numbers' order is not that of the groups which the words compare."""
    if first.value is None or second.value is None or first.name not in ("", second.name):
        return False
    more, less = bool(_MORE.search(lead)), bool(_LESS.search(lead))
    return more != less and more != (first.value > second.value)
