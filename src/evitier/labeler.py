"""Papers in, assessments out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from os import PathLike
from pkgutil import resolve_name
from typing import Generic, TypeVar

import numpy as np

from evitier.annotators import ANNOTATORS
from evitier.annotators.base import Explain, assemble
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.errors import UsageError
from evitier.models.base import Model
from evitier.models.folder import load_model
from evitier.workers import available_cores, collection_paused, map_in_order

T = TypeVar("T")
ModelSource = Model | str | PathLike[str]

_BATCH_PAPERS = 256
_BATCH_CHARACTERS = 500_000
_LONGEST_TEXT = 500_000
# Starting workers takes about as long as labelling this many batches.
_BATCHES_WORTH_WORKERS = 8


class Labeler:
    """Runs annotators over papers.

    Args:
        models: Model folders or loaded models, each in place of the bundled one for its task.
        tasks: The annotators to run, besides those of `models` and those that they need.
        names: A table of your own names for genes, diseases and therapies.
    """

    def __init__(
        self,
        models: Iterable[ModelSource] = (),
        tasks: Iterable[str] = ANNOTATORS,
        *,
        names: str | PathLike[str] | None = None,
    ) -> None:
        loaded = (source if isinstance(source, Model) else load_model(source) for source in models)
        self.annotators = assemble(loaded, [tasks] if isinstance(tasks, str) else tasks)
        if names is not None:
            if "entities" not in self.annotators:
                raise UsageError("A table of names serves the task entities. Add entities to the tasks.")
            self.annotators["entities"] = resolve_name(ANNOTATORS["entities"])(names)
        self.models = {task: each.model for task, each in self.annotators.items() if each.model}

    @property
    def fingerprints(self) -> dict[str, str]:
        """For each task, a digest that changes when its annotator's results may."""
        return {task: self.annotators[task].fingerprint for task in sorted(self.annotators)}

    def label(
        self, papers: Iterable[Paper], *, explain: Explain | None = None, workers: int | None = 1
    ) -> Iterator[Assessment]:
        """One assessment for each paper, in order, in bounded memory.

        Args:
            papers: Such as those that `evitier.read` yields.
            explain: What to explain, if anything.
            workers: How many processes to use; None is one for each core.
        """
        return chain.from_iterable(self.map(papers, list, explain=explain, workers=workers))

    def map(
        self,
        papers: Iterable[Paper],
        finish: Callable[[list[Assessment]], T],
        *,
        explain: Explain | None = None,
        workers: int | None = 1,
    ) -> Iterator[T]:
        """Like `label`, but each batch goes through `finish` in the process that labelled it."""
        job, batches = _Job(self, finish, explain), _batches(papers)
        count = workers or available_cores()
        if count > 1 and all(model.parallel for model in self.models.values()):
            first = list(islice(batches, _BATCHES_WORTH_WORKERS))
            batches = chain(first, batches)
            if len(first) == _BATCHES_WORTH_WORKERS:
                return map_in_order(job, batches, count)
        return map(job, batches)

    def assess(self, papers: Sequence[Paper], explain: Explain | None = None) -> list[Assessment]:
        """Label one batch."""
        assessments = [_unlabelled(paper) for paper in papers]
        readable = [assessment for assessment in assessments if assessment.status == "ok"]
        if not readable:
            return assessments
        _keep_freed_memory()
        batch = Batch([assessment.paper for assessment in readable])
        is_quick = all(model.parallel for model in self.models.values())
        with collection_paused() if is_quick else nullcontext():
            for annotator in self.annotators.values():
                annotator.annotate(batch, readable, explain)
            batch.forget()
            del batch  # The next collection need not look through it.
        return assessments


@dataclass(frozen=True)
class _Job(Generic[T]):
    labeler: Labeler
    finish: Callable[[list[Assessment]], T]
    explain: Explain | None

    def __call__(self, papers: list[Paper]) -> T:
        return self.finish(self.labeler.assess(papers, self.explain))


@cache
def _keep_freed_memory() -> None:
    """Once glibc has freed one large block it reuses smaller ones, which saves a page fault every 4 KB."""
    np.empty(30 << 20, np.uint8)


def _batches(papers: Iterable[Paper]) -> Iterator[list[Paper]]:
    batch: list[Paper] = []
    characters = 0
    for paper in papers:
        batch.append(paper)
        characters += len(paper.abstract)
        if len(batch) == _BATCH_PAPERS or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _unlabelled(paper: Paper) -> Assessment:
    if paper.problem:
        return Assessment(paper, "failed", paper.problem)
    if len(paper.abstract) + len(paper.title) > _LONGEST_TEXT:
        reason = f"the text is longer than the limit of {_LONGEST_TEXT:,} characters; give the abstract alone"
        return Assessment(paper, "failed", reason)
    return Assessment(paper, "ok" if any(map(str.isalnum, paper.abstract)) else "no_abstract")
