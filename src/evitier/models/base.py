"""What every kind of model does: fit, predict, explain, save and load."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evitier.domain.batch import Batch
from evitier.domain.tasks import Task
from evitier.errors import EvitierError
from evitier.models.dataset import Dataset
from evitier.models.decision import Decision, Flags, Matrix, sigmoid
from evitier.text.prose import Indices


@dataclass
class Prediction:
    """A row for each unit (paper or sentence) of a batch, a column for each label."""

    probabilities: Matrix
    """NaN in the rows where the model says only yes or no."""
    chosen: Flags
    failures: dict[int, str] = field(default_factory=dict)
    """Why a row has no answer; nothing is chosen there."""
    reasoning: dict[int, str] = field(default_factory=dict)
    decided_by: dict[int, str] = field(default_factory=dict)

    def doubt(self) -> Matrix:
        """For each row, the chance that some label is wrong, taking the labels as independent."""
        right = np.where(self.chosen, self.probabilities, 1 - self.probabilities)
        doubt: Matrix = 1 - right.prod(axis=1)
        return doubt


@dataclass
class Attribution:
    """The share of each word of a batch in each label's log-odds. Words are in order of their papers."""

    papers: Indices
    in_title: Flags
    starts: Indices
    ends: Indices
    """Offsets into the paper's own title or abstract."""
    weights: Matrix
    """Words by labels. A paper's weights add up to its `scores` less its `baselines`."""
    scores: Matrix
    baselines: Matrix
    """Papers by labels: the log-odds of the paper, and of a text that says nothing."""

    def errors(self) -> Matrix:
        """Papers by labels: how far the weights are from adding up."""
        totals = [np.bincount(self.papers, column, len(self.scores)) for column in self.weights.T]
        return np.column_stack(totals) - (self.scores - self.baselines)


@dataclass
class Provenance:
    """Where a model came from."""

    recipe: str = ""
    seed: int = 0
    data: dict[str, str] = field(default_factory=dict)
    learnt_from: list[str] = field(default_factory=list)
    """The papers (see `domain.identity`) whose text or statements the weights were fitted to."""
    validated_on: list[str] = field(default_factory=list)
    """Further papers that chose settings, the epoch or thresholds."""
    counts: dict[str, int] = field(default_factory=dict)
    """Training examples of each label."""
    training: dict[str, Any] = field(default_factory=dict)
    """What training found, such as `validation_loss`."""
    scores: dict[str, Any] = field(default_factory=dict)
    """Scores on papers that had no part in the model that was scored."""


@dataclass(frozen=True)
class Run:
    """What one fit needs besides data."""

    seed: int = 0
    workspace: Path | None = None
    """A folder for checkpoints, from which a killed fit resumes. It may not exist yet."""
    base: "Model | None" = None
    """A ready model of the same data, for a recipe that builds on another."""


class Model(ABC):
    """A constructor only stores settings; `fit` or `load` supplies the weights."""

    kind: ClassVar[str]
    Settings: ClassVar[type]
    """A frozen dataclass of JSON values, each with a default."""
    has_logits: ClassVar[bool] = True
    """False for a kind that overrides `predict`, and so needs no calibration or thresholds."""
    parallel: ClassVar[bool] = True
    """Whether to label in several processes; False for a kind with threads or a server of its own."""
    uses_statements: ClassVar[bool] = False
    uses_supplement: ClassVar[bool] = False
    explains: ClassVar[bool] = True
    """False for a kind without weights, so that asking it to explain fails before any paper is paid for."""

    def __init__(self, task: Task, settings: Any) -> None:
        self.task = task
        self.settings = settings
        self.decision = Decision.uncalibrated(len(task.labels))
        self.provenance = Provenance()
        self.folder: Path | None = None
        self.fingerprint = ""
        """Set on saving and loading; it changes whenever the model's files or the role rules do."""

    @abstractmethod
    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        """Learn the weights. `validation` is None only under a recipe that tunes on folds."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write the weights, never as a pickle. `models.folder` writes the manifest."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""

    def logits(self, batch: Batch) -> Matrix:
        """Raw log-odds: a row for each unit, a column for each label."""
        raise EvitierError(f"A model of the kind {self.kind} gives labels but no scores.")

    def attribute(self, batch: Batch, wanted: Flags, baseline: str) -> Attribution:
        """Share out the raw log-odds, at least where `wanted` (papers by labels) is set.

        `baseline` is `zero` or `padding`, for kinds that integrate gradients.
        """
        raise EvitierError(f"A model of the kind {self.kind} has no weights to explain. Leave out --explain.")

    def predict(self, batch: Batch) -> Prediction:
        probabilities = sigmoid(self.decision.calibrate(self.logits(batch)))
        return Prediction(probabilities, self.decision.choose(probabilities))

    def explain(self, batch: Batch, wanted: Flags, baseline: str = "padding") -> Attribution:
        """Share out the calibrated log-odds, which are those of `predict`'s probabilities."""
        attribution = self.attribute(batch, wanted, baseline)
        attribution.weights *= np.array(self.decision.slopes)
        attribution.scores = self.decision.calibrate(attribution.scores)
        attribution.baselines = self.decision.calibrate(attribution.baselines)
        return attribution

    @property
    def explainer(self) -> "Model":
        """The part whose weights explain this model's labels, and which can do so without asking a server."""
        return self

    def preview(self, batch: Batch) -> str | None:
        """For a dry run: what labelling `batch` would send or cost, if anything."""
        return None

    def usage(self) -> str | None:
        """What labelling has cost so far, if anything."""
        return None
