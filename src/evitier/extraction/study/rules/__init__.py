"""The rules of study facts, which are data in the TOML files beside this one.

`cues.toml` lists fixed phrases, which the context engine finds in a whole batch at once. The other files hold
target rules: patterns that read the few sentences which the cues point to.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any, Literal, NamedTuple

from evitier.extraction import context
from evitier.text.patterns import by_initial

FOLDER = Path(__file__).parent
CUES = context.ContextRules(FOLDER / "cues.toml")
_TERM = re.compile(r"\{([a-z][a-z -]+)\}")
_END = 1 << 30

Categories = str | tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TargetRule:
    """A regular expression over plain text, in small letters unless the rule is `cased`.

    In a pattern, `{people}` stands for a term of that name, or else for the phrases of a category of cues or
    context rules. Line breaks are dropped, with the indent after them.
    """

    name: str
    category: str
    scope: Literal["anywhere", "start", "whole", "beside"]
    """Where `pattern` must match: in the text, at its start, all of it, or just after a mention."""
    example: str
    """Square brackets hold what the rule matches, or its named groups; for `beside`, the mention."""
    pattern: str = ""
    preceded_by: str = ""
    """For `start` and `beside`: what must end just before the start or the mention."""
    reach: int = 70
    """How many characters before it are read for `preceded_by`."""
    needs: str = ""
    """Letters without which the rule cannot match. Looking for them first only saves time."""
    cased: bool = False

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(expanded(self.pattern))


class Hit(NamedTuple):
    rule: TargetRule
    match: re.Match[str]


def find(categories: Categories, text: str, start: int = 0, end: int = _END, mention: int = -1) -> Hit | None:
    """The first rule of these categories, in the order of their file, that matches from `start` to `end`.

    For the scope `beside`, `mention` is where the mention begins, and `start` where it ends.
    """
    for rule, needs, test, before in _tests(categories):
        if (not needs or needs in text) and (match := test(text, start, end)):
            at = start if mention < 0 else mention
            if not before or before(text, max(at - rule.reach, 0), at):
                return Hit(rule, match)
    return None


def find_all(category: str, text: str, start: int = 0, end: int = _END) -> Iterator[re.Match[str]]:
    """Every match of a category's one rule."""
    return pattern(category).finditer(text, start, end)


@cache
def pattern(category: str) -> re.Pattern[str]:
    """That of a category's one rule."""
    [rule] = rules_of(category)
    return rule.regex


@cache
def rules_of(categories: Categories) -> list[TargetRule]:
    wanted = {categories} if isinstance(categories, str) else set(categories)
    if unknown := wanted - {rule.category for rule in target_rules()}:
        raise ValueError(f"no target rule has the category {unknown.pop()!r}")
    return [rule for rule in target_rules() if rule.category in wanted]


@cache
def _tests(categories: Categories) -> list[tuple[TargetRule, str, Any, Any]]:
    methods = {"anywhere": "search", "whole": "fullmatch", "start": "match", "beside": "match"}
    return [
        (
            rule,
            rule.needs,
            getattr(rule.regex, methods[rule.scope]),
            rule.preceded_by and re.compile(f"(?:{expanded(rule.preceded_by)})$").search,
        )
        for rule in rules_of(categories)
    ]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(table("words")[name].split())


def without_asides(text: str) -> str:
    """A bracket that only opens or only closes in `text` stays."""
    return pattern("aside").sub("", f" {text}")[1:] if ")" in text or "]" in text else text


def is_bracketed(before: str) -> bool:
    """Whether a bracket is still open after these words."""
    return before.count("(") + before.count("[") > before.count(")") + before.count("]")


@cache
def cue(*categories: str) -> int:
    """The bits that stand for these categories of cues."""
    if unknown := set(categories) - {rule.category for rule in CUES.rules}:
        raise ValueError(f"no cue has the category {unknown.pop()!r}")
    return sum(1 << number for number, rule in enumerate(CUES.rules) if rule.category in categories)


@cache
def target_rules() -> list[TargetRule]:
    return [TargetRule(**rule) for rule in table("rule")]


@cache
def table(key: str) -> Any:
    """What the files of target rules hold under one key, joined."""
    found = [each[key] for each in _files() if key in each]
    is_list = isinstance(found[0], list)
    return (
        [row for each in found for row in each]
        if is_list
        else {k: v for each in found for k, v in each.items()}
    )


@cache
def expanded(pattern: str) -> str:
    """A rule's pattern as `re` reads it."""
    return _TERM.sub(lambda term: f"(?:{_term(term[1])})", re.sub(r"\n *", "", pattern))


@cache
def _files() -> list[dict[str, Any]]:
    paths = (path for path in sorted(FOLDER.glob("*.toml")) if path.stem != "cues")
    return [tomllib.loads(path.read_text("utf-8")) for path in paths]


@cache
def _term(name: str) -> str:
    if name in table("terms"):
        return expanded(table("terms")[name])
    listed = [rule.phrases for rule in (*CUES.rules, *context.RULES.rules) if rule.category == name]
    if not listed:
        raise ValueError(f"no term or category is named {name!r}")
    choices = (
        product(*(word.split("|") for word in phrase.split())) for phrase in ",".join(listed).split(",")
    )
    phrases = sorted(("[ '-]".join(words) for each in choices for words in each), key=len, reverse=True)
    return rf"(?:{by_initial('|'.join(phrases))})\b"
