"""Molecular profiles: variants joined by AND, OR and NOT, with the one parser and printer of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from evitier.lexicon.variants import Variant, parse, parse_all
from evitier.lexicon.variants.symbols import cached_by_genes

_OPERATOR = r"\b(AND|OR|NOT)\b"
_DEEPEST = 20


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

    def renamed(self) -> "Profile":
        """The same profile with each variant under its usual name."""
        if self.variant:
            return replace(self, text=self.variant.name)
        return replace(self, parts=tuple(part.renamed() for part in self.parts))


class _MalformedError(Exception):
    pass


@cached_by_genes(1 << 14)
def read_profile(text: str) -> Profile:
    """A profile from its name, such as `BRAF Amplification AND (BRAF V600E OR BRAF V600K)`.

    A text whose operators or brackets do not fit is one part without a variant, which matches nobody.
    """
    profile = _read(text, re.NOFLAG)
    if unknown_parts(profile) and not unknown_parts(in_any_case := _read(text, re.IGNORECASE)):
        return in_any_case
    return profile


def has_operator(text: str) -> bool:
    """Whether a text is more than one name, well formed or not."""
    return re.search(_OPERATOR, text) is not None


def unknown_parts(profile: Profile) -> list[str]:
    """The names in it that the grammar of variants does not know."""
    return [leaf.text for leaf in profile.leaves() if not leaf.variant]


def _read(text: str, flags: re.RegexFlag) -> Profile:
    tokens: list[str] = []
    for at, piece in enumerate(re.split(_OPERATOR, text, flags=flags)):
        tokens += [piece.upper()] if at % 2 else _unbracketed(piece.strip())
    with suppress(_MalformedError):
        return _Parser(tokens[::-1]).whole()
    return Profile(text=text)


def _unbracketed(piece: str) -> list[str]:
    """A name between the brackets that group it. Those within, as in `VHL R167Q (c.500G>A)`, are its own."""
    name = piece.lstrip("( ")
    opening, inner = piece[: len(piece) - len(name)].count("("), name.rstrip(") ")
    own = max(inner.count("(") - inner.count(")"), 0)
    closing = name[len(inner) :].count(")")
    return ["("] * opening + [inner + ")" * min(own, closing)] * bool(inner) + [")"] * (closing - own)


@dataclass
class _Parser:
    """OR binds most loosely, then AND, then NOT."""

    tokens: list[str]
    """The next is the last."""
    gene: str | None = None
    """Of the last variant, for a change that leaves it out: `KRAS G12C OR G12D`."""

    def whole(self) -> Profile:
        profile = self._joined("OR", 0)
        if self.tokens:
            raise _MalformedError
        return profile

    def _takes(self, token: str) -> bool:
        return self.tokens[-1:] == [token] and bool(self.tokens.pop())

    def _joined(self, operator: Literal["AND", "OR"], depth: int) -> Profile:
        parts: list[Profile] = []
        while not parts or self._takes(operator):
            parts.append(self._joined("AND", depth) if operator == "OR" else self._operand(depth))
        return parts[0] if len(parts) == 1 else Profile(operator, tuple(parts))

    def _operand(self, depth: int) -> Profile:
        if depth > _DEEPEST or not self.tokens or self.tokens[-1] in ("AND", "OR", ")"):
            raise _MalformedError
        if self._takes("NOT"):
            return Profile("NOT", (self._operand(depth + 1),))
        if not self._takes("("):
            return self._named(self.tokens.pop())
        inner = self._joined("OR", depth + 1)
        if not self._takes(")"):
            raise _MalformedError
        return inner

    def _named(self, text: str) -> Profile:
        variants = parse_all(text)
        if not variants and self.gene and (change := parse(f"{self.gene} {text}")) and change.change:
            text, variants = change.name, (change,)
        self.gene = variants[-1].gene if variants else None
        if len(variants) > 1:
            return Profile("AND", tuple(Profile(text=each.name, variant=each) for each in variants))
        return Profile(text=text, variant=variants[0] if variants else None)
