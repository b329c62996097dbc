"""A reader's words, operators and brackets. Any text can be read, so there are no syntax errors."""

import operator
import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeVar

from evitier.errors import UsageError
from evitier.library.search.identifiers import Identifiers, around_identifiers
from evitier.library.search.paper_sets import Papers

T = TypeVar("T")

_PART = re.compile(
    r"""
    "[^"]*" | [()]
    | (?i:AND|OR|NOT)(?=\()
    | (?<![^\s(])-(?=[^\W\d]|["(])  # before a digit, it belongs to a name such as -124C>T
    | (?P<dash>-)(?![^\s")])
    | [^\s"()]+ (?:\([^\s"()]*\)[^\s"()]*)*  # t(9;22) and p.(Val600Glu) are words
    """,
    re.VERBOSE,
)
_FIELD_TAG = re.compile(r"(?<=[\w\"*)])\[[A-Za-z /]{2,24}\]")
_OPERATORS = {"AND": "AND", "OR": "OR", "AND/OR": "OR", "NOT": "NOT"}
SIGNS = ("(", ")", "AND", "OR", "NOT")
"""The parts that are no words."""

_WORD = re.compile(r"[^\W_]+")
_SHORT_PREFIX = re.compile(r"(?<![^\W_])[^\W_]{1,2}[\W_]*\*[\")]*$")
_LONGEST_QUERY = 20_000
_MOST_WORDS = 300
_MOST_SHORT_PREFIXES = 4


def split(words: str) -> list[str]:
    """Words, phrases in their quotes, brackets, and operators in capitals. A costly query is refused."""
    if len(words) > _LONGEST_QUERY:
        raise UsageError(f"The query is longer than the limit of {_LONGEST_QUERY:,} characters. Shorten it.")
    parts = [part for each in around_identifiers(re.sub("[“”„]", '"', words)) for part in _parts(each)]
    for place, (before, part, after) in enumerate(zip(["(", *parts], parts, [*parts[1:], ")"], strict=False)):
        if part.isupper() or (before != "(" and after != ")"):
            parts[place] = _OPERATORS.get(part.upper(), part)
    if (
        sum(len(_WORD.findall(part)) for part in set(parts) if not isinstance(part, Identifiers))
        > _MOST_WORDS
    ):
        raise UsageError(f"The query has more than the limit of {_MOST_WORDS} words. Search in steps.")
    if sum(bool(_SHORT_PREFIX.search(part[-40:])) for part in parts) > _MOST_SHORT_PREFIXES:
        raise UsageError(
            f"The query has more than the limit of {_MOST_SHORT_PREFIXES} short prefixes such as a*. "
            "Write at least three letters before each star."
        )
    return parts


def _parts(words: str) -> list[str]:
    if isinstance(words, Identifiers):
        return [words]
    found = _PART.finditer(_FIELD_TAG.sub(" ", words))
    return ["NOT" if part[0] == "-" else part[0] for part in found if not part["dash"]]


class _Group:
    """What one pair of brackets holds so far."""

    def __init__(self) -> None:
        self.operators: set[str] = set()
        """Those that wait for their right side."""
        self._clauses: list[tuple[bool, Papers]] = []
        """The papers of each run of alternatives, with whether they are unwanted."""

    def add(self, papers: Papers | None) -> None:
        if papers is None:
            return
        is_unwanted = "NOT" in self.operators
        if "OR" in self.operators and self._clauses:
            are_unwanted, others = self._clauses.pop()
            self._clauses.append((are_unwanted, others | (~papers if is_unwanted > are_unwanted else papers)))
        else:
            self._clauses.append((is_unwanted, papers))
        self.operators.clear()

    def close(self) -> Papers | None:
        needed = (~papers if are_unwanted else papers for are_unwanted, papers in self._clauses)
        return reduce(operator.and_, needed) if self._clauses else None


def evaluate(parts: Sequence[str | T], find: Callable[[str | T], Papers | None]) -> Papers | None:
    """The papers that match; None if nothing is asked. `find` gives those of each part that is no sign.

    Every word or bracket is needed, unless OR joins it to its neighbour or NOT stands before it.
    A stray closing bracket is passed over, and an open one closes at the end.
    """
    groups = [_Group()]
    for part in [*parts, *")" * parts.count("(")]:
        if part == "(":
            groups.append(_Group())
        elif part == ")":
            if groups[1:]:
                inner = groups.pop()
                groups[-1].add(inner.close())
        elif part in SIGNS:
            groups[-1].operators.add(str(part))
        else:
            groups[-1].add(find(part))
    return groups[0].close()
