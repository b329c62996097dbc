"""The part that each variant and therapy plays in its sentence: studied, compared with, or given before."""

import re
from dataclasses import dataclass
from functools import cached_property

from evitier.extraction.findings.patterns import code, expanded, read_rules, tags


@dataclass(frozen=True)
class RetaggingRule:
    """A table of `retagging.toml`."""

    name: str
    pattern: str
    retag: dict[str, str]
    example: str

    def apply(self, text: str) -> str:
        return self._regex.sub(self._retagged, text)

    def _retagged(self, found: re.Match[str]) -> str:
        kept = found.start("target") - found.start() if found.lastgroup else 0
        return found[0][:kept] + found[0][kept:].translate(self._table)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(expanded(self.pattern))

    @cached_property
    def _table(self) -> dict[int, int]:
        return {ord(old): code(new) for olds, new in self.retag.items() for old in tags(olds)}


RETAGGING_RULES = [RetaggingRule(**table) for table in read_rules("retagging.toml")["rule"]]


def retagged(text: str) -> str:
    """The same tags, but for those of the words that play one of the parts."""
    for rule in RETAGGING_RULES:
        text = rule.apply(text)
    return text
