"""Context rules, as a TOML file declares them."""

import tomllib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from evitier.extraction.phrases import PhraseFinder

Direction = Literal["forward", "backward", "both", "self"]


@dataclass(frozen=True, eq=False)
class ContextRule:
    """A cue, and the words of its sentence that the cue applies to."""

    name: str
    category: str
    phrases: str
    """Between commas; `a|b c` stands for `a c` and `b c`. Case and punctuation are ignored."""
    example: str
    """A sentence in which the rule marks exactly the words in square brackets."""
    direction: Direction = "self"
    """Where the marked words lie from the cue; `self` marks the cue's own."""
    scope: int = 1000
    """The most words that are marked on each side."""
    skips: list[str] = field(default_factory=list)
    """Categories whose words do not count towards `scope`."""
    until: list[str] = field(default_factory=list)
    """Categories whose cues end the scope."""
    stops: str = ";"
    """Punctuation that ends the scope. So do the sentence's end and the brackets around the cue."""
    followed_by: str = ""
    """A regular expression that the text after the cue must match."""


class ContextRules:
    """The `[[rule]]` tables of one file, read when first used."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def rules(self) -> list[ContextRule]:
        return [ContextRule(**table) for table in tomllib.loads(self._path.read_text("utf-8"))["rule"]]

    @cached_property
    def finder(self) -> PhraseFinder:
        """Gives a bit for each rule, so a file holds at most 64."""
        return PhraseFinder({1 << number: rule.phrases for number, rule in enumerate(self.rules)})
