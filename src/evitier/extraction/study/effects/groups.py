"""Whose number it is: a treatment arm's, a subgroup's or the whole study's."""

from functools import lru_cache
from typing import NamedTuple

from evitier.extraction.study.effects.group_words import (
    has_trait,
    names_no_group,
    names_treatment,
    telling_words,
)
from evitier.text.patterns import by_initial, lazy_regex

_COMPARED = "compared (?:with|to)"
VERSUS_WORDS = rf"vs?\.?|versus|{_COMPARED}|as {_COMPARED}|when {_COMPARED}|than|as opposed to|relative to"
VERSUS = f"(?:{VERSUS_WORDS})"
_ASIDE = lazy_regex(r"[(\[][^()\[\]]*+[)\]]")
_PREPOSITION = r"(?:in|for|with|among|amongst|on|without)"
_VERBS = (
    "was|were|had|has|have|showed|demonstrated|exhibited|experienced|achieved|did|is|are|resulted|reached"
)

# A phrase runs to punctuation, a verb, a result or the next side of a comparison.
_RESULT = (
    r"\d(?<![≥≤<>=] .)(?<!least .)(?<!than .)(?<!aged .)(?<!within .)[\d.]* ?(?:%(?! or |-)|months|weeks)"
)
_NEW_CLAUSE = (
    r"but|respectively|whereas|while|at(?! least)|by(?= \d)|the (?:hazard|median|response|objective)"
    r"|the(?<=patients the)(?:re)?|and that|after a|with an?(?: \w+)?$"
)
_STOP = by_initial(f"{VERSUS_WORDS}|{_VERBS}|{_NEW_CLAUSE}")
_WORD = rf"(?!(?:{_STOP})(?!\w)|{_RESULT})[^\s,;:()\[\]]++(?:,\d++)?"
_WHO = r"(?:who|that|which|whose \w+) (?:(?:was|were|had|did|have|has) )?"
_PHRASE = rf"{_WORD}(?: (?:{_WHO})?{_WORD}){{0,22}}"

_PERSONS = "patients|pts|those|women|men|children|participants|cases|tumors|tumours|carriers|subjects"
_PEOPLE = f"{_PERSONS}|{_PERSONS.title()}"
_SETS = "groups?|arms?|cohorts?|Cohorts?|sub(?:group|[Cc]ohort|set)s?|population|stratum"
_GROUP_NOUN = rf"(?:{by_initial(f'{_PEOPLE}|{_SETS}')})\b"
_SPACED_GROUP_NOUN = lazy_regex(rf"\W{_GROUP_NOUN}")
_OPENS_WITH_GROUP = lazy_regex(rf"(?:(?!(?:{_PREPOSITION}|of|that) )\S+ ){{0,7}}?{_GROUP_NOUN}")
_LINK = r"However|Overall|Notably|Moreover|Furthermore|Similarly|In (?:contrast|addition)"
_OPENING = lazy_regex(
    rf"(?:(?:{_LINK}|(?:At|After|With) [^,]{{5,70}}), )?(?i:in|among|amongst|for|of|within) ({_PHRASE})"
)
_AFTER = lazy_regex(rf" ?({_PREPOSITION}) ({_PHRASE})")
_SUBJECT = lazy_regex(
    r"[,;] (?:(?i:although|while|whereas|and|but) )?(?!(?i:in|among|for|of) )"
    rf"({_PHRASE}) (?:also )?(?:{_VERBS})\b"
)
_REPORTED = lazy_regex(r"^.{0,150}?(?:ed|found|shows?|suggests?|indicates?) that ")
_ASSOCIATED = lazy_regex(rf" ?({_PHRASE}) (?:was|were) (?:\w+ly )?associated with")
_NARROWED = lazy_regex(rf"{_GROUP_NOUN} (?=with|treated|who|receiving|harbo|carrying|bearing){_PHRASE}")
_CLOSING = lazy_regex(rf" (?:in|for) ((?:{_WORD} ){{0,2}}{_WORD})$")
_WITHIN = lazy_regex(rf" ({_PREPOSITION}|(?<!tion )(?<!tage )(?<!% )of)(?= ({_PHRASE}))")
_COMPARISON = lazy_regex(
    rf" {VERSUS} (?:(?:that|did|it was|for those) )?(?:({_PREPOSITION}|of) )?({_PHRASE})"
)
_LISTED = lazy_regex(rf" (?:in|for|with|among|of) ((?:{_PHRASE}, ){{0,4}}{_PHRASE})")
_LIST_SEPARATOR = lazy_regex(rf",? (?:and|{VERSUS}) (?:{_PREPOSITION} )?|, ")

_LETTERED = lazy_regex(r"[Gg]roups? [A-D]")
_ARM_WITHIN = lazy_regex(r"(.*?) (?:for|in|among) (.*)")
_DISEASE = r"(?:[\w-]+ ){0,4}(?:cancers?|\w+omas?|\w+emia|tumou?rs|[a-z]?[A-Z]{2,6})"
_PATIENTS_WITH_DISEASE = lazy_regex(rf"(?:\w+ )?(?:{_PEOPLE}) with {_DISEASE}|{_DISEASE} (?:{_PEOPLE})")
_TREATED = lazy_regex(r" (?:who (?:were )?)?(?:treated with|given|receiv\w+|assigned to) .*")
_ARTICLE = lazy_regex(r"^(?:[Tt]he )?(?:\d+ (?!mg|Gy|or |to |years))?")


class Group(NamedTuple):
    """Both are None for the whole study, or where the abstract does not say."""

    arm: str | None = None
    subgroup: str | None = None

    def within(self, outer: "Group") -> "Group":
        """This group as a part of `outer`."""
        if outer == NOBODY:
            return self
        inner = self.subgroup
        if self.arm and outer.subgroup:
            outer = Group(None, _TREATED.sub("", outer.subgroup))
        if inner and outer.subgroup and inner not in outer.subgroup and outer.subgroup not in inner:
            inner = f"{outer.subgroup}; {inner}"
        return Group(self.arm or outer.arm, inner or outer.subgroup)


NOBODY = Group()


def without_asides(text: str) -> str:
    """`text` without what stands in brackets. A bracket that it only opens or closes stays."""
    for _depth in (1, 2):
        if not (("(" in text or "[" in text) and (")" in text or "]" in text)):
            break
        # A pattern that took the space before the bracket too would be tried at every space.
        text = _ASIDE.sub("\0", text).replace(" \0", "").replace("\0", "")
    return text


@lru_cache(maxsize=1024)
def group_named(phrase: str, preposition: str = "") -> Group:
    """The arm or subgroup that `phrase` names."""
    phrase = _ARTICLE.sub("", phrase.rstrip(". ").removesuffix(" and").removesuffix(" also"))
    if names_no_group(phrase):
        return NOBODY
    if preposition == "without":
        return Group(None, f"without {phrase}") if has_trait(phrase) else Group(f"without {phrase}")
    if (both := _ARM_WITHIN.fullmatch(phrase)) and _is_arm(both[1]) and _is_about_patients(both[2]):
        return Group(both[1], group_named(both[2], "among").subgroup)
    if has_trait(phrase):
        return Group(None, phrase)
    if names_treatment(phrase) and " with" not in phrase.replace("treated with", ""):
        return Group(phrase)
    if phrase.endswith(("group", "groups", "arm", "arms")) or _LETTERED.fullmatch(phrase):
        return Group(phrase)
    return Group(None, phrase) if preposition in ("in", "among") or _has_group_noun(phrase) else Group(phrase)


def group_after(text: str) -> Group:
    """The group that `text` opens with, as in " in the placebo group"."""
    match = _AFTER.match(text)
    return group_named(match[2], match[1]) if match else NOBODY


def past_group(text: str) -> str:
    """`text` without the group that it opens with, which is that of the number before it."""
    match = _AFTER.match(text)
    return text[match.end() :] if match and " and " not in match[2] else text


def compared_groups(text: str) -> list[Group] | None:
    """The two sides of "with A than with B", or of "Patients with A lived longer than those with B"."""
    comparison = _COMPARISON.search(text)
    if not comparison:
        return None
    before = text[: comparison.start()].removesuffix(",")
    preposition = comparison[1] or ""
    adjacent = [each for each in _WITHIN.finditer(before) if each.end(2) == len(before)]
    first = NOBODY
    if adjacent:
        match = next((each for each in adjacent if each[1] == preposition), adjacent[0])
        first = group_named(match[2], match[1])
    if first == NOBODY:
        first = subject_group(before)
    if first == NOBODY and not adjacent and " was " in before:
        first = group_within(before)
    second = group_named(comparison[2], preposition)
    if NOBODY in (first, second):
        return None
    # "In patients with X given A than with B" has a subgroup and two arms.
    if first.subgroup and second.arm and _is_about_patients(first.subgroup) and names_treatment(second.arm):
        return None
    return as_equals([first, second])


def listed_groups(text: str, count: int) -> list[Group] | None:
    """The `count` groups of "for A, B and C", if `text` has such a list."""
    for match in _LISTED.finditer(text):
        phrases = _LIST_SEPARATOR.split(match[1])
        if len(phrases) == count and " and " in match[1]:
            groups = [group_named(phrase) for phrase in phrases]
            if NOBODY not in groups:
                return as_equals(groups)
    return None


def opening_group(text: str) -> Group:
    """The group that a sentence limits itself to, as in "Among patients with X, ..."."""
    match = _OPENING.match(text)
    if match and (plain := without_asides(text)) != text:
        match = _OPENING.match(plain)
    # "In patients with X, compared with those without" names one side of a comparison.
    if not match or _COMPARISON.match(match.string[match.end() :].removeprefix(",")):
        return NOBODY
    return group_named(match[1], "among")


def group_within(text: str) -> Group:
    """The patients that `text` names after a preposition, as in "survival in patients with X was"."""
    found = NOBODY
    for match in _WITHIN.finditer(text) if _has_group_noun(text) else ():
        if (
            match[1] != "with"
            and _OPENS_WITH_GROUP.match(match[2])
            and not match[2].endswith(("groups", "arms"))
        ):
            found = found.within(group_named(match[2], "without" if match[1] == "without" else ""))
            if found.subgroup:
                break
    return found


def hints_at_group(text: str) -> bool:
    """Whether `text` narrows its patients anywhere, as in "those treated with X"."""
    return any(group_named(match[0]) != NOBODY for match in _NARROWED.finditer(text))


def associated_group(text: str) -> Group:
    """Those with the trait of "X mutations were associated with", or of a closing "in X-mutant"."""
    match = _ASSOCIATED.match(text) or _CLOSING.search(text[-60:])
    return Group(None, match[1]) if match and has_trait(match[1]) else NOBODY


def as_equals(sides: list[Group]) -> list[Group]:
    """Groups that are set side by side, all as arms or all as subgroups."""
    names = [side.subgroup or side.arm for side in sides]
    if all(side.arm for side in sides) or not any(side.subgroup for side in sides):
        return sides
    has_arm = any(side.arm and (side.arm.endswith("group") or names_treatment(side.arm)) for side in sides)
    if has_arm and not any(each and (has_trait(each) or " with" in each) for _, each in sides):
        return [Group(name) for name in names]
    return [Group(None, name) for name in names]


def _has_group_noun(text: str) -> bool:
    return bool(_SPACED_GROUP_NOUN.search(f" {text}"))


def _is_arm(phrase: str) -> bool:
    is_given = names_treatment(phrase) and not _has_group_noun(phrase)
    return not has_trait(phrase) and (is_given or phrase.endswith(("group", "arm")))


def _is_about_patients(phrase: str) -> bool:
    return has_trait(phrase) or _has_group_noun(phrase)


def is_everyone(subgroup: str, topic: str) -> bool:
    """Whether `subgroup` only repeats the disease that `topic`, the paper's opening, is about."""
    if not _PATIENTS_WITH_DISEASE.fullmatch(subgroup) or has_trait(subgroup):
        return False
    return telling_words(subgroup) <= telling_words(topic) - {"not", "without"}


def subject_group(text: str) -> Group:
    """The patients that are the subject of `text`."""
    text = _REPORTED.sub("", text) if " that " in text else text
    for match in _SUBJECT.finditer(f", {text}") if _has_group_noun(text) else ():
        if _OPENS_WITH_GROUP.match(match[1]):
            return group_named(match[1])
    return NOBODY
