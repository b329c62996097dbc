"""The numbers of people in an abstract, each with the part that it plays in the study."""

import re
from dataclasses import dataclass
from enum import IntEnum

from evitier.extraction.study import cues
from evitier.extraction.study.numbers import NUMBER, value_of
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import by_initial, lazy_regex


class CountRole(IntEnum):
    """From the least likely to be the study's size to the likeliest."""

    SUBSET = 0
    SCREENED = 1
    """Or only planned."""
    GROUP = 2
    MENTIONED = 3
    ENTERED = 4
    RANDOMISED = 5


@dataclass(slots=True)
class Count:
    value: int
    part: CountRole
    of_people: bool
    piece: int
    start: int
    end: int


_PEOPLE = rf"(?:{cues.PEOPLE_WORDS})"
_MEASURE = r"(?:hour|day|week|month|year|cycle|time|fold|trial|arm|group|cohort|line)s?|mg|gy|ml|cm|mm|h"
# Only as plurals, since "40 mutation carriers" are people.
_THINGS = (
    r"(?:dose|gene|site|center|centre|hospital|institution|type|subtype|mutation|variant|lesion|course"
    r"|model|record|report|paper|article|rct|death|event|snp|clinic|plan|cluster|cell|level|fraction"
    r"|session|region|marker|protein|dataset)s|studies|countries|families"
)
_OTHER_THINGS = rf"(?:{_MEASURE}|{_THINGS})\b"
_LINK = (
    r"(?:of|in|to|for|with|from|on|at|by|were|was|had|the|among|than|vs|versus|who|that|is|are|per|as|out)"
)
_ASIDE = r"[(\[][^()\[\]]{1,100}[)\]]"
_MODIFIER = rf"(?:in situ|(?!(?:{_LINK}|{_OTHER_THINGS}),? |\d\d)[^\s()\[\];:]{{1,40}}+|{_ASIDE})[, ]{{0,2}}"
_SHARE = r" ?[(\[][\d.]+ ?%(?:[;,][^()\[\]]{0,30})?[)\]]"
_DENOMINATOR = rf"/\d| (?:out )?of (?:the |these |an? )?(?:planned |total of )?{NUMBER}"
_NAMES_ITS_OBJECT = rf"[\w,' -]{{0,50}}(?:{_PEOPLE}|trial|stud|rct)"
_AUXILIARY = r"(?:of whom |\w{2,4} (?=were))?(?:were (?:\w+ly |then )?|underwent )?"
# Unlike "12 were randomised trials", these can only be said of people.
_PERSONAL_ENTRY = r"underwent randomi[sz]ation|were random(?:ly assigned|ly allocated|i[sz]ed(?= to | in ))"
_ENTRY = rf"{_AUXILIARY}(?:{cues.ENTRY_WORDS})\b(?!{_NAMES_ITS_OBJECT})|{_PERSONAL_ENTRY}"
_SAMPLES = rf"(?P<samples>{cues.SAMPLE_WORDS})(?! {_PEOPLE})"
_NOUN = rf"(?:{_PEOPLE}|{_SAMPLES})\b(?![/-](?:year|month|day|deriv))"
_NUMBER = lazy_regex(rf"(?<![\w.+^<>-])(?<!\d,)(?!0){NUMBER}")
_COUNTED = lazy_regex(
    rf"(?P<share>{_SHARE})?(?:(?P<denominator>{_DENOMINATOR})| (?P<verb>{_ENTRY})"
    rf"| (?!and |or )(?:{_MODIFIER}){{0,11}}?{_NOUN})"
)

# What stands just before a number
_SYMBOL_N = lazy_regex(r"\bn ?[=:] ?$")
_MONTH = "january|february|march|april|may|june|july|august|september|october|november|december"
_NUMBERED = (
    r"phase|stage|grade|type|exon|codon|day|week|cycle|arm|group|cohort|level|receptor|ligand|chromosome|part"
    r"|status|factor|protein|kinase"
)
_BOUND = r"\b(?:per|every|aged?|under|least|top|1 in|one in)|[<>=]|\d:|\d (?:to|or)"
_LABEL = lazy_regex(rf"(?:\b(?:{_NUMBERED}|{_MONTH})s?|{_BOUND}) ?$")
_ACRONYM = lazy_regex(r"\b[A-Z]{3,} $")
_DATE = lazy_regex(r"\b(?:in|from|since|between|and|to|until|through|during|year|\d+,) $")
_PLANNED = lazy_regex(
    r"\b(?:planned|target(?:ed for)?|require[ds]?|needed|sample size|goal|safety population)\b[\w ]{0,18}$"
)
_AFTER_ANOTHER = lazy_regex(r"\b\d{1,3} and $")
_GROUP_NAME = lazy_regex(r"\b(?:group|arm)(?: \w)?(?: \(|[:,] | (?:included|comprised|had|consisted of) )$")
_PERCENT_AND_N = lazy_regex(r"%[,;]? ?\(?n ?= ?$")
_WHOLE = lazy_regex(rf"\b(?:{_PEOPLE}|cohort|population|sample|total|trials?|study)\b(?P<between>[^;]*)$")
_ARM = lazy_regex(
    r"\b(?:group|arm|to receive|to either|assigned|allocated|randomi[sz]ed to|or|versus|vs|into)\b"
)

# What follows it
_ASSIGNED = r"(?:assigned|allocated|randomi[sz]ed)"
_SCREENED = lazy_regex(
    r" (?:screened|underwent screening|(?:assessed|evaluated) for eligibility|approached|invited|contacted)\b"
)
_NO_TRIAL_FOLLOWS = r"(?! (?:[\w-]+,? ){0,3}(?:trial|stud))"
_DREW_LOTS = (
    rf"randomly (?!select)|randomi[sz]ed(?<!not randomi.ed){_NO_TRIAL_FOLLOWS}|underwent (?:\w+ )?random"
)
_TOOK_PART = (
    r"enrol|recruit|accru|inclu(?:ded|des|sion of)|entered|registered|participated|assigned|allocated"
    r"|analy[sz]ed|reviewed|studied|total|overall|comprised|involv|cohort of|series of|consecutive|identified"
)
_VERB = lazy_regex(rf" (?:(?=[ru])({_DREW_LOTS})|{by_initial(_TOOK_PART)})")
_NEXT_COUNT = lazy_regex(
    rf" (?:(?<=; )|(?:(?<=, )|(?:and|whom|which|these) )(?:only )?{NUMBER}(?![-.%]| {_OTHER_THINGS}))"
)
_ASIDES = lazy_regex(_ASIDE)
_A_GROUP = r"the (?:[\w/+-]+ ){1,5}(?:group|arm|cohort|set)\b(?! stud)|(?:group|arm) \w\b|each"
_IN_A_GROUP = lazy_regex(
    rf"(?: (?:were |was )?(?:\w+ly )?(?:{_ASSIGNED}|included|enrolled))?"
    rf" (?:per (?:group|arm)|each\b|(?:in|to|into|on) (?:{_A_GROUP}))"
)
_TO_ONE_ARM = lazy_regex(rf"(?: who were| who had been)?(?: randomly)? {_ASSIGNED} to\b")
_SEVERAL_ARMS = lazy_regex(r"\b(?:or|either|groups|arms|versus|vs|treatment)\b")
_ARMS_FOLLOW = r" or |\(\d+ (?:[a-z]+ )?(?:to|in)\b"
_GIVEN_AN_ARM = (
    rf"(?:{_ASSIGNED} (?:to|into)|received|to receive|to undergo)\b(?:(?!{_ARMS_FOLLOW})[^:;]){{1,150}}?"
)
_ARM_THEN_ARM = lazy_regex(
    rf"(?:{_SHARE})?[a-z ]{{0,40}}?{_GIVEN_AN_ARM}(?:,| and| while| whereas)"
    rf" (?P<number>{NUMBER})(?:{_SHARE})? (?:[a-z]+ ){{0,4}}?(?:to|into|received)\b"
)
_SHARE_AFTER = lazy_regex(_SHARE)
_N_OF_A_SUBSET = lazy_regex(rf"[,;] ?[\d.]+ ?%|{_SHARE}| {_OTHER_THINGS}")
_ANOTHER_N = lazy_regex(r"\bn ?=")
_FEWEST = 3
_FEWEST_UNNAMED = 10
"""In `three were randomised`, so few are as likely to be clinics."""
# How many characters beside a number are read for each kind of cue.
_ADJACENT, _CLOSE, _CLAUSE, _NEAR = 14, 32, 60, 170
_YEARS = range(1950, 2041)
_MOST_UNEQUAL_ARMS = 3.3


def counts_in(text: StudyText) -> list[Count]:
    """In the order of the text, leaving out those that can only be parts of an earlier whole."""
    counts: list[Count] = []
    read_to, whole = 0, None
    for index, start in text.numbers:
        if start < read_to or not (number := _NUMBER.match(text.lower, start, text.starts[index + 1])):
            continue
        read_to, value = number.end(), value_of(number[0])
        if value < _FEWEST or (whole and _is_part_of(text, whole, index, value)):
            continue
        if count := _read(text, index, number, value):
            counts.append(count)
            if other := count.part >= CountRole.GROUP and _other_arm(text, count):
                count.part, read_to = CountRole.GROUP, other.end
                counts.append(other)
            elif count.of_people and count.part >= (whole.part if whole else CountRole.MENTIONED):
                whole = count if not whole or count.part > whole.part or value > whole.value else whole
    return counts


def _is_part_of(text: StudyText, whole: Count, index: int, value: int) -> bool:
    could_outrank = cues.RANDOM if whole.part >= CountRole.ENTERED else cues.RANDOM | cues.ENTRY
    return index > whole.piece and value <= whole.value and not text.piece_cues[index] & could_outrank


def _read(text: StudyText, index: int, number: re.Match[str], value: int) -> Count | None:
    lower, (first, last), (start, end) = text.lower, text.span(index), number.span()
    before = lower[max(first, start - _NEAR) : start]
    if before.endswith(("=", "= ", ":", ": ")) and _SYMBOL_N.search(before[-_ADJACENT:]):
        part = _part_after_n(before, lower[end : min(last, end + _NEAR)])
        return Count(value, part, True, index, start, end)
    counted = _COUNTED.match(lower, end, last)
    if not counted or (counted["verb"] and value < _FEWEST_UNNAMED) or _LABEL.search(before[-_ADJACENT:]):
        return None
    if _ACRONYM.search(text.prose[max(first, start - _ADJACENT) : start]):  # a trial's name, as in SWOG 9906
        return None
    if value in _YEARS and len(number[0]) == 4 and _DATE.search(before[-_ADJACENT:]):
        return None
    part = _part_of(counted, before, lower[counted.end() : min(last, counted.end() + _NEAR)])
    return Count(value, part, not counted["samples"], index, start, end)


def _other_arm(text: StudyText, count: Count) -> Count | None:
    """The second count of `60 patients were assigned to surgery and 58 to radiotherapy`."""
    if not text.piece_cues[count.piece] & (cues.ENTRY | cues.TREATED):
        return None
    if other := _ARM_THEN_ARM.match(text.lower, count.end, text.starts[count.piece + 1]):
        value = value_of(other["number"])
        if 1 / _MOST_UNEQUAL_ARMS < value / count.value < _MOST_UNEQUAL_ARMS:
            return Count(value, CountRole.GROUP, True, count.piece, *other.span("number"))
    return None


def _part_of(match: re.Match[str], before: str, after: str) -> CountRole:
    if match["denominator"]:
        return CountRole.ENTERED if "planned" in match[0] + after[:_ADJACENT] else CountRole.SUBSET
    if _PLANNED.search(before[-_CLOSE:]) or "planned" in match[0]:
        return CountRole.SCREENED
    if (
        _IN_A_GROUP.match(after)
        or _GROUP_NAME.search(before[-_CLOSE:])
        or before.count("(") > before.count(")")
    ):
        return CountRole.GROUP
    clause = _clause(match[0] + after)
    if _TO_ONE_ARM.match(after) and not _SEVERAL_ARMS.search(clause):
        return CountRole.GROUP
    lead = before[-_CLAUSE:].rpartition(",")[2].rpartition(" and ")[2]
    part = max(_part_by_verb(clause), _part_by_verb(lead))
    if part is not CountRole.RANDOMISED:
        if match["share"] or _SHARE_AFTER.match(after):
            return CountRole.SUBSET
        if _SCREENED.search(clause[:_CLAUSE]) or _SCREENED.search(lead[-_ADJACENT:]):
            return CountRole.SCREENED
    return CountRole.SUBSET if _AFTER_ANOTHER.search(before[-_ADJACENT:]) else part


def _part_after_n(before: str, after: str) -> CountRole:
    """`Women (n = 90) were assigned to yoga (n = 45)` has a whole and a group."""
    if _N_OF_A_SUBSET.match(after) or _PERCENT_AND_N.search(before[-_ADJACENT:]):
        return CountRole.SUBSET
    before, part = before.rpartition("n")[0], _part_by_verb(_clause(after))
    if _ANOTHER_N.search(before):
        return CountRole.GROUP
    if part > CountRole.MENTIONED and after.startswith(") were"):
        return part
    whole = _WHOLE.search(before)
    if _ARM.search(whole["between"] if whole else before[-_CLOSE:]):
        return CountRole.GROUP
    if part is CountRole.MENTIONED and _ANOTHER_N.search(after):
        return CountRole.GROUP
    return max(part, _part_by_verb(before[-_CLAUSE:]))


def _clause(words: str) -> str:
    """Up to the next count, without what stands in brackets."""
    words = _ASIDES.sub("", words) if "(" in words else words
    end = _NEXT_COUNT.search(words)
    return words[: end.start()] if end else words


def _part_by_verb(words: str) -> CountRole:
    verbs = _VERB.findall(f" {words}")
    return CountRole.RANDOMISED if any(verbs) else CountRole.ENTERED if verbs else CountRole.MENTIONED
