"""A model's answers on labelled papers, beside the right ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evitier.domain.batch import Batch
from evitier.domain.identity import identity
from evitier.domain.tasks import Task
from evitier.models.base import Model, Prediction
from evitier.models.dataset import Dataset
from evitier.models.decision import Flags, Matrix
from evitier.progress import progress

_BATCH_PAPERS = 128
_ARRAYS = ("papers", "truth", "probabilities", "chosen", "failed", "headings")


@dataclass(frozen=True)
class Scored:
    """A row for each unit (paper or sentence), in the order of the data."""

    task: Task
    papers: np.typing.NDArray[np.str_]
    """The identity of each row's paper."""
    truth: Flags
    probabilities: Matrix
    chosen: Flags
    failed: Flags
    headings: Flags
    """Rows that are only a heading or a publisher's notice."""

    @classmethod
    def joined(cls, parts: Sequence["Scored"]) -> "Scored":
        return cls(
            parts[0].task, *(np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS)
        )

    def rows(self, selection: np.typing.NDArray[np.bool_ | np.intp]) -> "Scored":
        return Scored(self.task, *(getattr(self, name)[selection] for name in _ARRAYS))

    def exactly_right(self) -> Flags:
        right: Flags = (self.chosen == self.truth).all(axis=1) & ~self.failed
        return right

    def doubt(self) -> Matrix:
        return Prediction(self.probabilities, self.chosen).doubt()


def predict(model: Model, data: Dataset) -> Scored:
    parts = []
    with progress("Scoring", len(data)) as advance:
        for start in range(0, len(data), _BATCH_PAPERS):
            some = Dataset(data.task, data.examples[start : start + _BATCH_PAPERS])
            parts.append(_predict_batch(model, some.batch, some.truth))
            advance(len(some))
    return Scored.joined(parts)


def _predict_batch(model: Model, batch: Batch, truth: Flags) -> Scored:
    prediction = model.predict(batch)
    papers = np.array([identity(paper) for paper in batch.papers])[batch.unit_papers(model.task)]
    failed = np.isin(np.arange(len(truth)), list(prediction.failures))
    headings = batch.is_heading() if model.task.unit == "sentence" else np.zeros(len(truth), bool)
    chosen = prediction.chosen & ~failed[:, None]
    return Scored(model.task, papers, truth, prediction.probabilities, chosen, failed, headings)
