"""What a line of a report is by its form: a heading, a table's header, a row of cells."""

import csv
import re
from dataclasses import dataclass
from functools import cache, lru_cache

from evitier.laboratory import vocabulary
from evitier.laboratory.columns import Header, header_of, names_in
from evitier.laboratory.tokens import SUBJECTS, Token, tokens_of

_DELIMITERS = ("\t", "|", "  ", ";", ",")
_OF_A_SECTION = ("fusion", "amplification", "deletion", "loss", "gain", "copy number", "splice")
_NO_HEADING = ("gene", "fusion", "variant", "protein", "dna", "exon", "score")
_LONGEST_HEADING = 160


@dataclass(frozen=True)
class Section:
    mode: str = "results"
    """Or a key of `[sections]` in `headings.toml`."""
    tokens: tuple[Token, ...] = ()
    """What the heading says of each result under it."""

    @property
    def verdict(self) -> tuple[Token, ...]:
        return tuple(
            token for token in self.tokens if token.kind in ("result", "class", "tier", "origin", "doubt")
        )


def cells_of(line: str, delimiter: str) -> list[str]:
    if delimiter.startswith(" "):
        return re.split(r" {2,}" if delimiter == "  " else " ", line.strip())
    if '"' not in line and delimiter != "|":
        return [cell.strip() for cell in line.split(delimiter)]
    line = line.strip().removeprefix("|").removesuffix("|") if delimiter == "|" else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


@lru_cache(maxsize=1 << 12)
def header_in(line: str) -> tuple[Header, str] | None:
    """The header that a line is, and what divides its columns."""
    for delimiter in _DELIMITERS:
        if delimiter in line.strip() and (header := header_of(cells_of(line, delimiter))):
            is_named = len(header.names) - len(header.places.get("", ())) > 1
            if is_named or (
                delimiter != ","
                and "gene" in header.places
                and header.names[0].lower() not in ("test", "assay")
            ):
                return header, delimiter
    is_header = ":" not in line and (header := header_of(names_in(line))) and len(header.places) > 1
    is_title = (
        is_header
        and header
        and len(header.names) == 2
        and heading_of(line)
        and not {"protein", "dna"} & header.places.keys()
    )
    return (
        (header, " ")
        if is_header
        and header
        and not is_title
        and not any(each.kind in (*SUBJECTS, "negation") for each in tokens_of(line))
        else None
    )


def is_heading(line: str) -> bool:
    return heading_of(line) is not None


@lru_cache(maxsize=1 << 12)
def heading_of(line: str) -> Section | None:
    """The section that a line opens, if all its words are those of a heading."""
    if len(line) > _LONGEST_HEADING:
        return None
    words = vocabulary.plain(re.sub(r"\(.*\)|^\W*\d+[.)]", "", line))
    for part in (words, *words.split(" and ")):
        if mode := _modes().get(part) or _modes().get(part.removesuffix("s")):
            return Section(mode)
    tokens = tokens_of(line)
    if re.fullmatch(r"\s*\[[^\]]+\]\s*", line) and {token.kind for token in tokens} <= {
        "marker",
        "label",
        "bracket",
        "column",
    }:
        return Section()
    unknown = [token.text.lower() for token in tokens if token.kind == "word"]
    if not words or any(token.kind in _NO_HEADING or token.kind == "marker" for token in tokens):
        return None
    if not all(word in _heading_words() or word.removesuffix("s") in _heading_words() for word in unknown):
        return None
    if any(token.kind == "measure" and not token.text.strip().isdigit() for token in tokens):
        return None
    return Section("results", tuple(token._replace(text="", start=0, end=0) for token in _said(tokens)))


def _said(tokens: tuple[Token, ...]) -> list[Token]:
    said = [token for token in tokens if token.kind in ("tier", "origin", "doubt")]
    results = [token.value for token in tokens if token.kind == "result" and token.value != "present"]
    classes = [token for token in tokens if token.kind == "class"]
    if results or any(token.kind == "negation" for token in tokens):
        # `Variants without approved therapies` denies no variant.
        denies_therapy = any(token.text.lower().startswith("therap") for token in tokens) and not results
        said += [] if denies_therapy else [Token("result", results[0] if results else "absent")]
    else:
        said += classes[-1:]
    kinds = {token.value for token in tokens if token.kind == "kind"} - {"variant"}
    if len(kinds) == 1 and (kind := kinds.pop()) in (*_OF_A_SECTION, "mutation"):
        said.append(Token("kind", kind))
    return said + [token for token in tokens if token.kind == "method"][:1]


@cache
def _modes() -> dict[str, str]:
    sections = vocabulary.table("headings")["sections"]
    return {phrase: mode for mode, listed in sections.items() for phrase in vocabulary.phrases(listed)}


@cache
def _heading_words() -> frozenset[str]:
    lists = [vocabulary.table("headings")["results"], *vocabulary.table("columns").values()]
    return frozenset(vocabulary.plain(" ".join(lists)).split())
