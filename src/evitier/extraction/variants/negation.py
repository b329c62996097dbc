"""Whether a text says that a variant is not there, from the marks of the context pass."""

from collections.abc import Sequence
from typing import Literal, cast

import numpy as np

from evitier.domain.batch import Batch
from evitier.extraction.context import ContextMark, context_of
from evitier.extraction.variants.passage import Passage
from evitier.text.patterns import lazy_regex

Negation = Literal["other than", "absence", "not found"]
"""An `absence` describes patients or tumours, and so may mean wild type; `not found` is an empty search."""

# "T790M- tumours", but not "T790M- and C797S-mutant".
_MINUS = lazy_regex(
    r"(?i)\)?(?: (?:mutations?|fusions?|gene))?"
    r"(?:-(?=[/)]|,? (?![a-z/]{2,6} \S{1,20}-|\S{1,20}-)(?-i:[a-z]))| ?\(-\))"
)


def add_negations(batch: Batch, passages: Sequence[Passage]) -> None:
    """Give each passage its marks, in its own offsets. `passages` are each paper's title and abstract."""
    marks = batch.shared(context_of).all_marks("other than", "absence", "not found")
    prose = batch.prose
    starts, ends, *cues = (
        np.array([(mark.start, mark.end, *mark.cue) for mark in marks], int).reshape(-1, 4).T
    )
    papers = prose.piece_papers.take(prose.piece_starts.searchsorted(starts, "right") - 1)
    in_title, starts, ends = prose.locate(starts, ends)
    places = np.column_stack([2 * papers + ~in_title, starts, ends, *prose.locate(*cues)[1:]]).tolist()
    for mark, (passage, start, end, cue_start, cue_end) in zip(marks, places, strict=True):
        passages[passage].negations.append(ContextMark(mark.rule, start, end, (cue_start, cue_end)))


def negation(passage: Passage, start: int, end: int) -> Negation | None:
    """How the words around a phrase deny it, if they do."""
    for rule, first, last, (cue_start, cue_end) in passage.negations:
        if first < end and start < last and (cue_end <= start or end < cue_end > last) and cue_start != start:
            return cast(Negation, rule.category)
    return "absence" if _MINUS.match(passage.even, end) else None
