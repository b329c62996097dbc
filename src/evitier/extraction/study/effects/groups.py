"""The arms and subgroups that a sentence names."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from evitier.extraction.study.effects.endpoints import EffectPart
from evitier.extraction.study.rules import find, find_all, pattern, word_list
from evitier.text.sentences import Span

GroupKind = Literal["arm", "subgroup", "name"]
"""A bare `name` may be either, or no group at all."""

_KINDS = ("no group", "subgroup", "arm", "people subgroup")

_WORD = re.compile(r"[a-z][a-z\d]*|\d(?:(?<=cohort .)|(?<=group .))")


@dataclass(slots=True)
class Group:
    """A phrase of the batch's prose that may name some of the patients."""

    kind: GroupKind
    start: int
    end: int
    opens_at: int
    """Where the words or signs that lead to it begin."""
    preposition: str
    is_rival: bool
    """Whether it follows a word such as "than"."""
    is_people: bool
    """Whether it has a noun such as "patients". A trait alone may be what a ratio is about."""

    @property
    def is_subgroup(self) -> bool:
        return self.kind == "subgroup"

    @property
    def span(self) -> Span:
        return self.start, self.end


def groups_in(lower: str, start: int, end: int, mentions: list[EffectPart]) -> list[Group]:
    """The phrases between mentions, verbs, prepositions and punctuation that may name a group."""
    # A space in front lets the first word open a phrase as any other does.
    words, start = " " + _masked(lower, start, end, mentions), start - 1
    groups: list[Group] = []
    people: Group | None = None
    opened, opens_at, preposition, is_rival = 1, 1, "", False
    for match in find_all("phrase break", words):
        last, people = people, None
        phrase = words[opened : match.start()].rstrip(" \1")
        first, after, kind, is_people = _read(phrase, preposition)
        if kind or is_people:
            first = opens_at if preposition == "without" else opened + first
            span = start + first, start + opened + after
            group = Group(kind or "name", *span, start + opens_at, preposition, is_rival, is_people)
            # "Patients in remission" and "patients with glioma with a fusion" are one phrase each.
            if last and kind and "arm" not in (kind, last.kind) and preposition in ("with", "in", "on"):
                groups = [each for each in groups if each is not last]
                group = replace(last, kind="subgroup", end=group.end)
            groups += [group] if kind else []
            people = group if group.is_people and not phrase.endswith("group") else None
        is_word = match[0][0] == " "
        is_rival = bool(match["versus"]) or (is_rival and is_word and phrase.strip() in ("", "that", "those"))
        opened, opens_at, preposition = match.end(), match.start() + is_word, match["preposition"] or ""
    return groups


@lru_cache(maxsize=1024)
def _read(phrase: str, preposition: str) -> tuple[int, int, GroupKind | None, bool]:
    """Where a phrase's own words begin and end, what they name, and whether they speak of people."""
    before, after = find("before a phrase", phrase), find("after a phrase", phrase)
    first, end = before.match.end() if before else 0, after.match.start() if after else len(phrase)
    core = phrase[first:end].rstrip(" \1")
    words = core.replace(" \1", "").replace("\1", "")
    return first, first + len(core), kind_of(words, preposition), bool(find("people subgroup", words))


def sides_of(groups: list[Group]) -> list[Group]:
    """The two groups of "with A than with B", or of "Patients with A lived longer than those with B"."""
    at = next((at for at, each in enumerate(groups) if each.is_rival), 0)
    if not (before := [each for each in reversed(groups[:at]) if each.preposition or each.kind != "name"]):
        return []
    rival = groups[at]
    first = max(before, key=lambda each: (each.kind == rival.kind, each.preposition == rival.preposition))
    return [first, rival]


def listed(lower: str, groups: list[Group], count: int) -> list[Group]:
    """The `count` groups of "for A, B and C", if `groups` have such a list."""
    for at, first in enumerate(groups):
        parts = _split(lower, first) if first.preposition else []
        for group in groups[at + 1 :] if parts else ():
            if len(parts) >= count or lower[parts[-1].end : group.opens_at].strip(" ,") not in ("", "and"):
                break
            if group.preposition in ("", first.preposition) or " and" in lower[parts[-1].end : group.start]:
                parts += _split(lower, group)
        if len(parts) == count and " and " in lower[parts[0].end : parts[-1].start + 1]:
            return parts
    return []


def kind_of(phrase: str, preposition: str = "") -> GroupKind | None:
    if not specific_words(phrase):
        return None
    if not (hit := find(_KINDS, phrase)):
        return "subgroup" if preposition == "among" else "name"
    if hit.rule.category == "no group":
        return None
    # "Patients with glioma who received it" are a subgroup, whatever they were given.
    has_disease = " with " in phrase.replace("treated with", "") and phrase.startswith(("patients", "those"))
    return "arm" if hit.rule.category == "arm" and not has_disease else "subgroup"


def has_trait(phrase: str) -> bool:
    """Whether it tells patients apart by what they are, and not by what they were given."""
    return bool(find("subgroup", phrase))


def specific_words(phrase: str) -> set[str]:
    """The words of `phrase` that could not be said of every study's patients."""
    return set(_WORD.findall(phrase)) - word_list("everyone")


def _split(lower: str, group: Group) -> list[Group]:
    one, joint, _ = lower[group.start : group.end].partition(" and ")
    if not joint:
        return [group]
    second = group.start + len(one + joint)
    second += len("the ") * lower.startswith("the ", second)
    return [replace(group, end=group.start + len(one)), replace(group, start=second)]


def _masked(lower: str, start: int, end: int, mentions: list[EffectPart]) -> str:
    """The sentence with its mentions as NUL characters, and its other asides as a filler inside phrases."""
    parts, at = list[str](), start
    for each in mentions:
        if each.start >= at:
            last = max(each.end, each.quoted_end)
            parts += lower[at : each.start], "\0" * (last - each.start)
            at = last
    # The sign of "ALK(+)" is part of a name.
    words = "".join([*parts, lower[at:end]]).replace("(+)", "{+}").replace("(-)", "{-}")
    for _depth in (1, 2) if "(" in words else ():
        words = pattern("plain aside").sub(lambda aside: "\1" * len(aside[0]), words)
    return words
