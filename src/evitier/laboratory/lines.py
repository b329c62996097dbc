"""Join the physical lines of a pasted report into lines that each stand on their own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from evitier.laboratory.layout import header_in, heading_of
from evitier.laboratory.statements import statements_of
from evitier.laboratory.tokens import SUBJECTS, tokens_of

_BULLET = re.compile(r"^ *(?:[-*•·▪●◦–>]|#+|\(?\d{1,3}[.)]) +")
_RULE = re.compile(r"[\W_]*")
_OPEN_END = re.compile(
    r"(?:\b(?:of|for|in|and|or|nor|the|was|were|is|are|not|no|with|by|an?|following)|[a-zA-Z\d],) *$"
)
_DETAILS = frozenset(
    [
        "protein",
        "dna",
        "exon",
        "transcript",
        "genomic",
        "measure",
        "class",
        "tier",
        "origin",
        "score",
        "degree",
        "result",
        "kind",
    ]
)
_WRAPPED_FROM = 50
_LONGEST = 2_000


@dataclass
class Line:
    text: str
    first: int
    last: int
    """The numbers of its physical lines, from 0."""
    is_ambiguous: bool = False
    """Whether a lone `Not detected` beside it may be its result, or the heading of the lines below."""


def lines_of(text: str) -> Iterator[Line]:
    physical = [
        Line(_BULLET.sub("", line).replace("**", "").rstrip(" "), at, at)
        for at, line in enumerate(text.split("\n"))
        if not _RULE.fullmatch(line)
    ]
    current, in_table = None, False
    for at, line in enumerate(physical):
        following = [each.text for each in physical[at + 1 : at + 3]]
        is_adjacent = current is not None and current.last + 1 == line.first
        if (
            current
            and len(current.text) < _LONGEST
            and (joint := _joint(current, line.text, following, is_adjacent, in_table))
        ):
            current.text, current.last = f"{current.text}{joint}{line.text.strip()}", line.last
            continue
        if current:
            line.is_ambiguous = current.is_ambiguous and _is_verdict(line.text)
            yield current
        current = line
        in_table = bool(header_in(line.text)) or (in_table and not heading_of(line.text))
    if current:
        yield current


def _joint(current: Line, line: str, following: list[str], is_adjacent: bool, in_table: bool) -> str:
    """What joins a line to the one before it, if it goes on with it."""
    before = current.text
    if header_in(before) or header_in(line) or "[" in before[:1] + line[:1]:
        return ""
    is_prose = (
        len(before) > _WRAPPED_FROM
        and "\t" not in before
        and "  " not in before.strip()
        and before[-1] not in ".:"
    )
    is_open = _OPEN_END.search(before) and not in_table and (before.endswith(",") or len(before.split()) > 3)
    if (
        is_adjacent
        and "\t" not in before
        and (
            is_open
            or (
                is_prose
                and line[0].islower()
                and line.split()[0].isalpha()
                and not _subjects(line.split()[0])
            )
        )
    ):
        return " "
    subjects, kinds = _subjects(before), {token.kind for token in tokens_of(line)}
    if not subjects or not kinds & _DETAILS or (in_table and line.startswith("\t")):
        return ""
    last = statements_of(tokens_of(before))[-1]
    is_waiting = last.subject is not None and not last.of(
        "protein", "dna", "exon", "result", "negation", "score", "degree", "measure", "class", "word"
    )
    is_bare = (
        is_waiting
        and not last.of("kind")
        and last.subject is not None
        and last.subject.kind in ("gene", "marker")
    )
    if others := _subjects(line):
        is_same = len(subjects) == 1 and (
            others == subjects
            or others | subjects == {"MSI", "MMR"}
            or any(name in other.split("::") for name in subjects for other in others)
        )
        return "\t" if is_bare and is_same else ""
    if _is_verdict(line):
        if (
            is_bare
            or not following
            or not _subjects(following[0])
            or (following[1:] and _is_verdict(following[1]))
        ):
            return "\t" if not last.of("result") and (is_adjacent or is_bare) else ""
        current.is_ambiguous = (
            is_adjacent
            and not last.of("result", "measure")
            and not all(each.is_bare for each in statements_of(tokens_of(following[0])))
        )
        is_positive = not statements_of(tokens_of(line))[0].is_denied
        current.is_ambiguous &= not is_positive
        return "\t" if is_positive and not last.of("result") else ""
    is_labelled = ":" in line.rstrip(":")
    label = heading_of(line.partition(":")[0]) if is_labelled else None
    if label and label.mode in ("specimen", "methods"):
        return ""
    if not is_labelled and heading_of(line):
        # `Amplification` or `Pathogenic` alone is a cell where one is missing, and else the next heading.
        is_cell = len(line.split()) < 4 and not line.rstrip().lower().endswith((":", "s")) and is_adjacent
        is_missing = is_bare or (
            "\t" in before and current.last > current.first and not last.of(*kinds & _DETAILS - {"measure"})
        )
        return "\t" if is_cell and (is_missing or not following or kinds == {"measure"}) else ""
    repeats = last.of(*kinds & {"protein", "dna"}) or (
        "word" in kinds and not is_bare and not (label or kinds & {"protein", "dna"})
    )
    is_new_gene = tokens_of(line.strip())[0].kind == "word" and not label
    denies_others = (
        "negation" in kinds
        and "kind" in kinds
        and not is_waiting
        and "method" not in kinds
        and not is_labelled
    )
    return (
        ""
        if repeats or is_new_gene or denies_others or (label and label.mode == "comments" and "word" in kinds)
        else "\t"
    )


def _subjects(line: str) -> set[str]:
    return {token.value for token in tokens_of(line) if token.kind in SUBJECTS}


def _is_verdict(line: str) -> bool:
    kinds = {token.kind for token in tokens_of(line.strip())}
    return (
        "result" in kinds
        and kinds <= {"result", "negation"}
        and not line.lower().strip().endswith("negatives")
    )
