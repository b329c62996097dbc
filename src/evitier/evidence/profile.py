"""Molecular profiles: variants joined by AND, OR and NOT, with the one parser and printer of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from evitier.lexicon.variants import Variant, parse

# CIViC spaces its brackets, which tells them from those in a name: `VHL R167Q (c.500G>A)`.
_OPERATOR = re.compile(r"(\b(?:AND|OR|NOT)\b|(?<!\S)\((?=\s)|(?<=\s)\)(?!\S))")
_MOST_NESTING = 100


@dataclass(frozen=True)
class Profile:
    """One variant, or an operator over its `parts`."""

    operator: Literal["AND", "OR", "NOT"] | None = None
    parts: tuple["Profile", ...] = ()
    text: str = ""
    variant: Variant | None = None
    """None for an operator, and for a name that the grammar of variants does not know."""

    def __str__(self) -> str:
        """CIViC's spelling, which `read_profile` reads back as the same profile."""
        if not self.operator:
            return self.text
        parts = [f"( {part} )" if part.operator in ("AND", "OR") else str(part) for part in self.parts]
        return f"NOT {parts[0]}" if self.operator == "NOT" else f" {self.operator} ".join(parts)

    def leaves(self, *, negated: bool = True) -> Iterator["Profile"]:
        """Its variants; without `negated`, not those under a NOT."""
        if not self.operator:
            yield self
        elif negated or self.operator != "NOT":
            for part in self.parts:
                yield from part.leaves(negated=negated)

    @property
    def genes(self) -> set[str]:
        return {gene for leaf in self.leaves() if leaf.variant for gene in leaf.variant.genes}


@lru_cache(maxsize=1 << 14)
def read_profile(text: str) -> Profile:
    """A profile from its name, such as `BRAF Amplification AND ( BRAF V600E OR BRAF V600K )`."""
    tokens = [token.strip() for token in reversed(_OPERATOR.split(text)) if token.strip()]
    profile = _joined(tokens, "OR") if tokens.count("(") + tokens.count("NOT") <= _MOST_NESTING else None
    return profile if profile and not tokens else Profile(text=text)


def _joined(tokens: list[str], operator: Literal["AND", "OR"]) -> Profile:
    parts = [_joined(tokens, "AND") if operator == "OR" else _operand(tokens)]
    while tokens and tokens[-1] == operator:
        tokens.pop()
        parts.append(_joined(tokens, "AND") if operator == "OR" else _operand(tokens))
    return parts[0] if len(parts) == 1 else Profile(operator, tuple(parts))


def _operand(tokens: list[str]) -> Profile:
    token = tokens.pop() if tokens else ""
    if token == "NOT":
        return Profile("NOT", (_operand(tokens),))
    if token == "(":
        inner = _joined(tokens, "OR")
        del tokens[-1:]
        return inner
    return Profile(text=token, variant=parse(token))
