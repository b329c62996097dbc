"""Patterns over the tags of words.

A pattern is a regular expression whose letters are names from `words.toml`: `than word{0,4} [drug gene]`.
Round brackets only group, unless they open with a label, as in `(target: drug)`. Each tag is one character
underneath, so that `re` reads a whole batch in one call.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from evitier.text.patterns import lazy_regex

_FIRST_CODE = 128
_ELEMENT = re.compile(r"\[(?P<not>\^?)(?P<set>[^]]*)]|\((?!\?)(?:(?P<label>\w+):)?|(?P<name>[a-z_]+)|\s+")


def read_rules(name: str) -> dict[str, Any]:
    """One of this package's TOML files."""
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


WORDS = read_rules("words.toml")
TAGS = list(dict.fromkeys([*WORDS["words"], *WORDS["context"], *WORDS["others"]]))
"""The first is `skipped`."""


def code(tag: str) -> int:
    return _FIRST_CODE + TAGS.index(tag)


@cache
def tags(names: str) -> str:
    """The characters of some tags and sets, named between spaces."""
    sets = WORDS["sets"]
    return "".join(tags(sets[name]) if name in sets else chr(code(name)) for name in names.split())


def expanded(source: str) -> str:
    """A pattern as a regular expression."""
    return _ELEMENT.sub(_element, source)


def pattern(source: str) -> re.Pattern[str]:
    return lazy_regex(expanded(source))


def _element(found: re.Match[str]) -> str:
    if found["set"] is not None:
        return f"[{found['not']}{tags(found['set'])}]"
    if name := found["name"]:
        return f"(?:{expanded(WORDS['parts'][name])})" if name in WORDS["parts"] else f"[{tags(name)}]"
    if found["label"]:
        return f"(?P<{found['label']}>"
    return "(?:" if found[0] == "(" else ""
