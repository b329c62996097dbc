"""A weighted mean of trained models' calibrated log-odds, so that their explanations add up too."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evitier.domain.batch import Batch
from evitier.domain.identity import identity
from evitier.domain.tasks import Task
from evitier.errors import EvitierError, UsageError
from evitier.models.base import Attribution, Model, Run
from evitier.models.dataset import Dataset
from evitier.models.decision import Flags, Matrix, sigmoid
from evitier.models.folder import load_model, write_model

logger = logging.getLogger(__name__)

_MEMBERS, _WEIGHTS = "members", "weights.json"
_FEWEST_PAPERS = 5
_PULL_TO_EQUAL = 10.0
"""A normal prior on each weight, in units of summed log-loss: few papers cannot tell members apart."""


@dataclass(frozen=True)
class EnsembleSettings:
    members: tuple[str, ...] = ()
    """Model folders, which are copied into the ensemble's own."""

    def __post_init__(self) -> None:
        if len(self.members) < 2:
            raise UsageError("An ensemble needs at least two trained models. Give each with --member DIR.")


class EnsembleModel(Model):
    kind = "ensemble"
    Settings = EnsembleSettings
    parallel = False

    members: list[Model]
    weights: list[float]

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        if validation is None:
            raise UsageError("An ensemble is weighted on a validation part. Leave out the setting tuning.")
        self.members = _load_members(self.settings, self.task)
        self.weights = _fit_weights(self._member_logits(validation.batch), validation.truth)
        origins = [member.provenance for member in self.members]
        self.provenance.learnt_from = sorted({paper for each in origins for paper in each.learnt_from})
        self.provenance.validated_on = sorted({paper for each in origins for paper in each.validated_on})
        self.provenance.training["weights"] = self.weights

    def logits(self, batch: Batch) -> Matrix:
        mean: Matrix = self._member_logits(batch) @ np.array(self.weights)
        return mean

    def attribute(self, batch: Batch, wanted: Flags, baseline: str) -> Attribution:
        parts = [member.explain(batch, wanted, baseline) for member in self.members]
        return _weighted_sum(parts, self.weights)

    def save(self, folder: Path) -> None:
        for number, member in enumerate(self.members, 1):
            write_model(member, folder / _MEMBERS / str(number))
        (folder / _WEIGHTS).write_text(json.dumps(self.weights), encoding="utf-8")

    def load(self, folder: Path) -> None:
        self.weights = [float(weight) for weight in json.loads((folder / _WEIGHTS).read_bytes())]
        if len(self.weights) != len(self.settings.members):
            raise ValueError(f"{_WEIGHTS} must have one weight for each member")
        self.members = [load_model(folder / _MEMBERS / str(at + 1)) for at in range(len(self.weights))]

    def _member_logits(self, batch: Batch) -> Matrix:
        """Units by labels by members."""
        return np.dstack([member.decision.calibrate(batch.shared(member.logits)) for member in self.members])


def divide_for_members(
    settings: EnsembleSettings, train: Dataset, validation: Dataset | None
) -> tuple[Dataset, Dataset]:
    """A training part, and the papers of `validation` (or else of `train`) that no member learnt from."""
    members = _load_members(settings, train.task)
    learnt = {paper for member in members for paper in member.provenance.learnt_from}
    data = validation or train
    fresh = data.take(at for at, each in enumerate(data.examples) if identity(each.paper) not in learnt)
    if len(fresh) < _FEWEST_PAPERS:
        raise EvitierError(
            f"The members learnt from {len(data) - len(fresh)} of the {len(data)} papers that could weight"
            " them. Train each member, and the ensemble, with the same --validation-fold, or give other"
            " labelled papers."
        )
    logger.info("Weighting the members on %d papers that none of them learnt from.", len(fresh))
    # The training part only tells which labels may be given, so it must keep them all.
    seen = train.take(at for at, each in enumerate(train.examples) if identity(each.paper) in learnt)
    has_every_label = np.array_equal(seen.truth.any(axis=0), train.truth.any(axis=0))
    return seen if has_every_label else train, fresh


def _load_members(settings: EnsembleSettings, task: Task) -> list[Model]:
    members = [load_model(folder) for folder in settings.members]
    for folder, member in zip(settings.members, members, strict=True):
        if member.task != task:
            raise UsageError(f"{folder} is a model of {member.task.name}. Give members for {task.name}.")
        if not member.has_logits:
            raise UsageError(f"{folder} gives labels but no scores to average. Leave it out.")
    return members


def _fit_weights(logits: Matrix, truth: Flags) -> list[float]:
    """Weights of zero or more that add up to one; the ensemble's own calibration sets the scale."""
    from scipy.optimize import minimize

    scores, answers = logits.reshape(truth.size, -1), truth.ravel()
    equal = np.full(scores.shape[1], 1 / scores.shape[1])

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        mixed, offsets = scores @ weights, weights - equal
        value = (np.logaddexp(0, mixed) - answers * mixed).sum() + _PULL_TO_EQUAL * offsets @ offsets
        return value, (sigmoid(mixed) - answers) @ scores + 2 * _PULL_TO_EQUAL * offsets

    found = minimize(loss, equal, jac=True, bounds=[(0, None)] * len(equal)).x
    weights: list[float] = (found / found.sum() if found.any() else equal).tolist()
    return weights


def _weighted_sum(parts: list[Attribution], shares: list[float]) -> Attribution:
    """Members' words that are the same stretch of the same paper become one."""
    places = np.vstack([np.column_stack([p.papers, ~p.in_title, p.starts, p.ends]) for p in parts])
    words, owners = np.unique(places, axis=0, return_inverse=True)
    weights = np.zeros((len(words), parts[0].weights.shape[1]))
    shared_out = np.vstack([part.weights * share for part, share in zip(parts, shares, strict=True)])
    np.add.at(weights, owners.ravel(), shared_out)
    scores = np.dstack([part.scores for part in parts]) @ np.array(shares)
    baselines = np.dstack([part.baselines for part in parts]) @ np.array(shares)
    return Attribution(words[:, 0], words[:, 1] == 0, words[:, 2], words[:, 3], weights, scores, baselines)
