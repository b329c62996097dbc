"""A sentence without its asides, which still knows where its words stand."""

import re
from bisect import bisect_right
from itertools import accumulate

from evitier.extraction.study.rules import Rules
from evitier.extraction.study.text import StudyText
from evitier.text.sentences import Span


class Excerpt:
    """A piece of a paper, less whatever some rules match."""

    def __init__(self, text: StudyText, index: int, omitted: Rules) -> None:
        self.index, lower = index, text.piece(index)
        for rule in omitted.rules:
            lower = rule.regex.sub(lambda match: "\0" * len(match[0]), lower)
        kept = [match.span() for match in re.finditer("[^\0]+", lower)] or [(0, 0)]
        cased = text.cased(index)
        self.lower = lower.replace("\0", "")
        self.cased = "".join(cased[start:end] for start, end in kept)
        self._origins = [text.starts[index] + start for start, _ in kept]
        self._starts = [0, *accumulate(end - start for start, end in kept[:-1])]

    def locate(self, start: int, end: int) -> Span:
        """Where a stretch of the excerpt stands in the batch's prose."""
        return self.origin(start), self.origin(end - 1) + 1

    def origin(self, place: int) -> int:
        part = bisect_right(self._starts, place) - 1
        return self._origins[part] + place - self._starts[part]
