"""The results that sentences report: good or bad news, and how plainly it is said."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from msgspec import Struct

from evitier.extraction.findings.patterns import pattern, read_rules, tags

GOOD, NO_DIFFERENCE, BAD = 1, 0, -1
_NEWS = {
    "good": (GOOD, True),
    "implicitly good": (GOOD, False),
    "no difference": (NO_DIFFERENCE, True),
    "implicitly bad": (BAD, False),
    "bad": (BAD, True),
}


@dataclass(frozen=True)
class ResultRule:
    """A table of `results.toml`."""

    name: str
    pattern: str
    example: str
    says: str
    if_denied: str = "nothing"
    compares: bool = False


RESULT_RULES = tuple(ResultRule(**table) for table in read_rules("results.toml")["rule"])

_OUTCOME = pattern("outcome")
# "Resistance of V to X", and "X resistance".
_DRUGS_AFTER = pattern(
    "(of [word any_profile]{1,3} | word)? to [word class_of_drug plus of with gene]{0,4}"
    " (drugs: any_therapies ([comma slash and or plus word to]{1,5} excepted_therapy){0,4}) (?!resistant)"
)
_DRUGS_BEFORE = pattern("(drugs: any_therapies) $")
_LONGEST_LIST = 8
_NO_DRUGS = range(0)
_NOT, _WITHOUT, _OVERCOMES, _WORKS = map(tags, ("not", "without", "overcomes", "works"))
_NAMING_DRUGS, _THERAPY = tags("any_resistance response works"), tags("any_therapy")


class Result(Struct):
    """Offsets index the tagged text."""

    rule: ResultRule
    start: int
    end: int
    sign: int
    is_plain: bool
    is_denied: bool
    is_overcome: bool
    outcome: str
    """The tag of what it is about, such as `survival`."""
    drugs: range
    """Where the therapies stand that its own words name, as in "resistance to X"."""


@cache
def _compiled(any_rule: str) -> re.Pattern[str]:
    """Looking first at the opening tag spares most words all the rules."""
    opening = "not without overcomes more less better worse same difference few at_first after"
    denial = "not [between is not difference]{0,9} | without word?"
    return pattern(f"(?=[{opening} outcome drug_sensitive]) ({denial})? ({any_rule}) further_outcomes")


def results_in(text: str, rules: tuple[ResultRule, ...] = RESULT_RULES) -> Iterator[Result]:
    # With its label at the end, `re` rules out an alternative by its first tag without entering it.
    any_rule = " | ".join(f"({rule.pattern}) (rule_{number}:)" for number, rule in enumerate(rules))
    for found in _compiled(any_rule).finditer(text):
        assert found.lastindex
        rule, words, (start, end) = rules[found.lastindex - 1], found[0], found.span()
        is_denied = _NOT in words or words[0] == _WITHOUT
        if not (news := _NEWS.get(rule.if_denied if is_denied else rule.says)):
            continue
        head = _OUTCOME.search(text, start, end)
        outcome, named = head[0] if head else _WORKS, None
        if head and outcome in _NAMING_DRUGS:
            named, at = _DRUGS_AFTER.match(text, head.end()) or _DRUGS_AFTER.match(text, end), head.start()
            if not named and outcome != _WORKS and text[at - 1] in _THERAPY:
                named = _DRUGS_BEFORE.search(text, max(at - _LONGEST_LIST, 0), at)
        drugs = range(*named.span("drugs")) if named else _NO_DRUGS
        yield Result(rule, start, max(end, drugs.stop), *news, is_denied, _OVERCOMES in words, outcome, drugs)
