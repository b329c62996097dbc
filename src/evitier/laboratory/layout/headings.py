"""The headings of a report, and what each says of the results in its section."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.genes import is_well_known
from evitier.laboratory.statements.statement import ELSEWHERE, OF_OTHERS
from evitier.laboratory.statements.tokens import SUBJECTS, Token, tokens_of

DOUBT = Token("doubt", "section")
NOTED, HISTORY = Token("doubt", "notes"), Token("doubt", "history")
_PROSE = {"notes": (NOTED,), "history": (HISTORY, ELSEWHERE)}
_OF_A_SECTION = ("fusion", "amplification", "deletion", "loss", "gain", "copy number", "splice", "mutation")
_OF_A_RESULT = (*SUBJECTS, "protein", "dna", "exon", "score")
_NONE = re.compile(r"\W*(?:no|none|nil|keine?|n/a)\b", re.IGNORECASE)
_NOT_OF_GENERAL_TEXT = (*_OF_A_RESULT, "result", "negation", "class", "tier", "kind", "origin")
_LONGEST, _MOST_WORDS = 160, 5


@dataclass(frozen=True)
class Section:
    mode: str = "results"
    """`results`, or a key of `[sections]` in `headings.toml`."""
    tokens: tuple[Token, ...] = ()
    """What the heading says of each result under it."""

    @property
    def verdict(self) -> tuple[Token, ...]:
        return tuple(token for token in self.tokens if token.kind not in ("kind", "method"))

    @property
    def is_of_a_kind(self) -> bool:
        """Whether it only sorts results, as `Fusions` does."""
        return not self.verdict and any(token.kind == "kind" for token in self.tokens)


@dataclass
class Outline:
    """Where a reader stands in a report. A heading's section ends at the next heading."""

    section: Section = field(default_factory=Section)
    is_empty: bool = False
    """Whether nothing has followed the heading yet."""
    outer: tuple[Token, ...] = ()
    """What an outer heading says. It still holds under subheadings such as `Fusions`."""

    def open(self, section: Section) -> None:
        if not section.is_of_a_kind:
            self.outer = ()
        elif self.is_empty:
            self.outer = self.section.verdict
        self.section, self.is_empty = replace(section, tokens=section.tokens + self.outer), True

    def close(self) -> None:
        self.section, self.is_empty = Section(tokens=self.outer), False


@lru_cache(maxsize=1 << 12)
def heading_of(line: str) -> Section | None:
    """The section that a line opens, if it names no result and most of its words are those of headings."""
    words = vocabulary.plain(re.sub(r"\(.*\)|^\W*\d+[.)]", "", line)) if len(line) <= _LONGEST else ""
    if not words:
        return None
    for part in (words, *words.split(" and ")):
        if mode := _modes().get(part) or _modes().get(part.removesuffix("s")):
            return Section("comments", _PROSE[mode]) if mode in _PROSE else Section(mode)
    tokens = [token for token in tokens_of(line) if token.kind not in ("bracket", "column", "colon", "joint")]
    if modes := _modes_by_keyword(line, words.split(), tokens):
        doubts = _doubts(tokens) or [DOUBT] * ("options" in modes)
        doubts += [token for mode in sorted(modes) for token in _PROSE.get(mode, ())]
        return Section("methods") if modes == {"methods"} else Section("comments", tuple(doubts))
    if re.fullmatch(r"\s*\[[^\]]+\]\s*", line) and {token.kind for token in tokens} <= {"marker", "label"}:
        return Section()  # TSO500's `[TMB]`
    if any(
        token.kind in _OF_A_RESULT or (token.number is not None and not token.text.isdigit())
        for token in tokens
    ):
        return None
    unknown = [token for token in tokens if token.kind == "word" and not is_heading_word(token.text)]
    said = _said(tokens)
    looked_for = {*words.split()} & {*vocabulary.phrases(vocabulary.table("headings")["looked_for"])}
    is_found = (
        any(token.kind in ("result", "negation", "class", "tier") for token in tokens) or "result" in words
    )
    if looked_for and not is_found and len(unknown) < 3:
        return Section("methods")
    if not unknown:
        return Section("results", said)
    # With an unknown word, it is a heading only by its form. `Chromothripsis detected` is a result.
    is_formed = line.rstrip().endswith(":") or any(token.text.lower().endswith("s") for token in tokens[-1:])
    is_titled = line.isupper() or line.istitle() or line.rstrip().endswith(":")
    is_result = any(token.kind in ("result", "negation", "kind", "degree", "measure") for token in tokens)
    is_graded = any(token.kind in ("class", "tier") for token in tokens) and not line.rstrip().endswith(".")
    is_mostly_known = len(tokens) >= 2 * len(unknown) + is_result
    return (
        Section("results", said)
        if is_mostly_known and (is_graded or is_formed or (is_titled and not is_result))
        else None
    )


def _modes_by_keyword(line: str, words: list[str], tokens: list[Token]) -> set[str]:
    """The modes of a short heading such as `Technical information`, unless it also speaks of results."""
    speaks_of_results = re.search("(?i)result|finding|marker", line) or any(
        is_well_known(token.value) if token.kind == "gene" else token.kind in _NOT_OF_GENERAL_TEXT
        for token in tokens
    )
    if speaks_of_results or len(words) > _MOST_WORDS or re.search(r"\.$|(?::|\t|  )\s*\S", line.strip()):
        return set()
    stems = {word.removesuffix("s") for word in words}
    keywords = vocabulary.table("headings")["keywords"]
    return {mode for mode, listed in keywords.items() if stems & {*vocabulary.phrases(listed)}}


def _doubts(tokens: Sequence[Token]) -> list[Token]:
    return [
        ELSEWHERE if each.value in OF_OTHERS else Token("doubt", each.value)
        for each in tokens
        if each.kind == "doubt"
    ]


def says_none(line: str) -> bool:
    """`None detected`, `Fusions: negative` and `No fusions found.` report on a section, and open none."""
    line = line.strip()
    if line.endswith(":") or re.search(r"following|below", line, re.IGNORECASE):
        return False
    value = re.split(r":|\t|  | - ", line, maxsplit=1)[1:]
    is_denied = any(token.kind in ("negation", "result") for each in value for token in tokens_of(each))
    return bool(_NONE.match(line)) or line.endswith(".") or is_denied


def is_heading_word(word: str) -> bool:
    return bool({word.lower(), word.lower().removesuffix("s")} & _heading_words())


def _said(tokens: Sequence[Token]) -> tuple[Token, ...]:
    said = [token for token in tokens if token.kind in ("tier", "origin")]
    results = [token.value for token in tokens if token.kind == "result" and token.value != "present"]
    # `Variants without approved therapies` denies no variant.
    is_on_therapy = any(token.text.lower().startswith(("therap", "treatment", "action")) for token in tokens)
    if results or (
        any(token.kind == "negation" and token.text.lower() != "non" for token in tokens)
        and not is_on_therapy
    ):
        said.append(Token("result", results[0] if results else "absent"))
    else:
        said += [token for token in tokens if token.kind == "class"][-1:]
    kinds = {
        "copy number" if token.value == "copies" else token.value
        for token in tokens
        if token.kind == "kind" or token.value == "copies"
    }
    if len(kinds := kinds - {"variant"}) == 1 and min(kinds) in _OF_A_SECTION:
        said.append(Token("kind", min(kinds)))
    said += [token for token in tokens if token.kind == "method"][:1]
    said += _doubts(tokens)
    return tuple(Token(token.kind, token.value) for token in said)


@cache
def _modes() -> dict[str, str]:
    sections = vocabulary.table("headings")["sections"]
    return {phrase: mode for mode, listed in sections.items() for phrase in vocabulary.phrases(listed)}


@cache
def _heading_words() -> frozenset[str]:
    lists = [vocabulary.table("headings")["results"], *vocabulary.table("columns")["names"].values()]
    return frozenset(vocabulary.plain(" ".join(lists)).split())
