"""The light model of sentences: a linear reading of each, then a small network over its neighbours."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evitier.domain.batch import Batch
from evitier.models.base import Model, Run
from evitier.models.dataset import Dataset
from evitier.models.decision import Flags, Matrix
from evitier.models.light.features import sentence_counts
from evitier.models.light.linear import WEIGHTS
from evitier.models.light.neighbours import in_context
from evitier.models.light.scorer import Fitting, Scorer, fit_scorer
from evitier.models.role_rules import apply_role_rules
from evitier.models.settings import Amount, Count, Positive

_STACKING_FOLDS = 5
_LAYERS = ("hidden_weights", "hidden_biases", "output_weights", "output_biases")


@dataclass(frozen=True)
class SequenceSettings:
    strength: Positive = 3.0
    contrast: Amount = 0.5
    networks: Count = 4
    """How many networks are averaged."""
    width: Count = 32
    epochs: Count = 40
    decay: Amount = 0.1
    rules: bool = True
    """Whether to apply `models.role_rules`."""


class SequenceModel(Model):
    kind = "sequence"
    Settings = SequenceSettings
    settings: SequenceSettings

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        batch, truth = train.batch, train.truth
        counts, worded = batch.shared(sentence_counts), ~batch.is_heading()
        fitting = Fitting(self.settings.strength, self.settings.contrast, balance=0)

        def scorer_of(used: Flags) -> Scorer:
            return fit_scorer(counts, truth, used.astype(float), np.zeros_like(used), fitting)

        # The network must see scores as uncertain as those of new abstracts.
        folds = batch.unit_papers(self.task) % _STACKING_FOLDS
        unseen = np.zeros(truth.shape)
        for fold in np.unique(folds):
            unseen[folds == fold] = scorer_of(worded & (folds != fold)).logits(counts)[folds == fold]
        self._scorer = scorer_of(worded)
        self._layers = self._fit_networks(self._context(unseen, batch), truth[worded], run.seed)

    def logits(self, batch: Batch) -> Matrix:
        logits = self._scorer.logits(batch.shared(sentence_counts))
        worded = ~batch.is_heading()
        if worded.any():
            hidden_weights, hidden_biases, output_weights, output_biases = self._layers
            hidden = self._context(logits, batch) @ hidden_weights
            hidden += hidden_biases
            logits[worded] = np.maximum(hidden, 0, out=hidden) @ output_weights + output_biases
        rules = self.settings.rules
        return apply_role_rules(logits, batch, sections=rules, molecular=rules)

    def save(self, folder: Path) -> None:
        arrays = self._scorer.arrays()
        arrays.update(zip(_LAYERS, self._layers, strict=True))
        np.savez(folder / WEIGHTS, **arrays)

    def load(self, folder: Path) -> None:
        with np.load(folder / WEIGHTS, allow_pickle=False) as arrays:
            self._scorer, self._layers = Scorer(arrays), [arrays[name] for name in _LAYERS]

    def _context(self, logits: Matrix, batch: Batch) -> Matrix:
        """Headings are stepped over, so that an abstract reads the same with them and without."""
        worded, prose = ~batch.is_heading(), batch.prose
        word_counts = np.bincount(batch.token_pieces, minlength=len(prose.is_title))[~prose.is_title]
        return in_context(logits[worded], batch.unit_papers(self.task)[worded], word_counts[worded])

    def _fit_networks(self, context: Matrix, truth: Flags, seed: int) -> list[Matrix]:
        """Several networks side by side as one, whose output is the mean of their log-odds."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        settings = self.settings
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            networks = [
                MLPClassifier(
                    (settings.width,),
                    alpha=settings.decay,
                    batch_size=min(200, max(len(truth) // 30, 1)),
                    learning_rate_init=0.002,
                    max_iter=settings.epochs,
                    random_state=seed * settings.networks + index,
                ).fit(context, truth)
                for index in range(settings.networks)
            ]
        return [
            np.hstack([network.coefs_[0] for network in networks]),
            np.hstack([network.intercepts_[0] for network in networks]),
            np.vstack([network.coefs_[1] for network in networks]) / len(networks),
            np.mean([network.intercepts_[1] for network in networks], axis=0),
        ]
