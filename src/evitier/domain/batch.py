"""Papers that are labelled together, with the preparation that all models share."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from evitier.domain.paper import Paper
from evitier.domain.tasks import Task
from evitier.text.prose import Indices, Prose
from evitier.text.sentences import Segment, segment
from evitier.text.tokens import Tokens

T = TypeVar("T")


class Batch:
    """Each step is done once, when the first model asks for it."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self.papers = papers
        self._shared: dict[Any, Any] = {}

    def __len__(self) -> int:
        return len(self.papers)

    @cached_property
    def segments(self) -> list[list[Segment]]:
        return [segment(paper.abstract, paper.spans) for paper in self.papers]

    @cached_property
    def prose(self) -> Prose:
        return Prose([(paper.title, paper.abstract) for paper in self.papers], self.segments)

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.prose.text)

    @cached_property
    def token_pieces(self) -> Indices:
        """The piece of `prose` that each token stands in."""
        counts = np.diff(np.searchsorted(self.tokens.starts, self.prose.piece_starts))
        return np.repeat(np.arange(len(counts)), counts)

    def unit_papers(self, task: Task) -> Indices:
        """The paper of each unit (a paper or a sentence) that `task` labels."""
        if task.unit == "paper":
            return np.arange(len(self))
        return self.prose.piece_papers[~self.prose.is_title]

    def is_heading(self) -> NDArray[np.bool_]:
        """For each sentence, whether it is only a heading or a publisher's notice."""
        is_empty: NDArray[np.bool_] = np.diff(self.prose.piece_starts)[~self.prose.is_title] == 0
        return is_empty

    def shared(self, step: Callable[["Batch"], T]) -> T:
        """The result of `step` on this batch, computed once."""
        if step not in self._shared:
            self._shared[step] = step(self)
        return cast(T, self._shared[step])

    def forget(self) -> None:
        """Drop the shared results. Some refer back to the batch, and would keep all of it in memory."""
        self._shared.clear()
