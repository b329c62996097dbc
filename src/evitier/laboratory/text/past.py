"""Which results of a line are dated, earlier or another person's, and so may not be the tumour's today."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from evitier.laboratory.layout.tables import header_in
from evitier.laboratory.statements.statement import ELSEWHERE, OF_OTHERS, Statement
from evitier.laboratory.statements.tokens import SUBJECTS, subjects_in, tokens_of
from evitier.laboratory.statements.vocabulary import past

_WORDS_OF_A_TITLE = 5


def doubt_past(line: str, statements: list[Statement]) -> None:
    """`line` includes what the user ignored, since a date there still speaks of the rest."""
    for start, end in _scopes(line):
        for each in statements:
            each.tokens += [ELSEWHERE] * (each.start < end and start < each.end)


def dated_titles(lines: Sequence[str]) -> set[str]:
    """`Baseline`, `Results of 2021:`, or each of several such as `Biopsy 2021`; one dates the report."""
    titles = [
        line
        for line, below in pairwise(lines)
        if len(line.split()) <= _WORDS_OF_A_TITLE
        and past().search(line)
        and not re.search(r"(?i):\s*\S|\bpage\b", line)
        and not subjects_in(line)
        and (subjects_in(below) or header_in(below))
    ]
    return {
        line for line in titles if len(titles) > 1 or line.endswith(":") or not re.search(r"\d|\[date", line)
    }


def _scopes(line: str) -> Iterator[tuple[int, int]]:
    """The spans that cues such as a date govern: to the sentence's end, or back to the clause's start."""
    tokens = tokens_of(line)
    cues = [found.start() for found in past().finditer(line)]
    for at in cues + [token.start for token in tokens if token.value in OF_OTHERS]:
        ends = (";", ".", *[","] * (line.count("(", 0, at + 1) > line.count(")", 0, at)))
        start = max((each.end for each in tokens if each.end <= at and each.text in ends), default=0)
        phrase = max((each.end for each in tokens if each.end <= at and each.text == ","), default=0)
        after = [each for each in tokens if each.start > at]
        if any(
            each.kind in (*SUBJECTS, "protein") for each in tokens if max(start, phrase) <= each.start < at
        ):
            yield start, next((each.start for each in after if each.text in (",", ";", ".")), len(line))
            continue
        following = next((each for each in after if each.kind in (*SUBJECTS, "colon", "stop")), None)
        if following is None:  # `EGFR T790M detected, in 2021`
            yield start, len(line)
        else:
            stops = (each.start for each in after if each.text == "." and following.kind != "colon")
            yield at, next(stops, len(line))
