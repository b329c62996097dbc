"""A logistic regression a label over tf-idf features. Scoring needs NumPy alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evitier.errors import EvitierError
from evitier.models.decision import Flags, Matrix
from evitier.models.light.features import COHORT, TITLE_STEM, Counts, family_of, sublinear
from evitier.text.prose import Indices
from evitier.text.vocabulary import Vocabulary

CERTAIN = 8.0
"""The log-odds of a label that every training example has, or minus those of one that none has."""
_EMPHASIS = {TITLE_STEM: 1.5, COHORT: 1.5}
_FEWEST_UNITS = 2


@dataclass(frozen=True)
class Fitting:
    strength: float
    """The inverse of regularisation: scikit-learn's C."""
    contrast: float
    """NB weighting, as in NB-SVM: a feature is scaled by its absolute log-count ratio to this power."""
    balance: float
    """From 0 to 1: how far a rare label's examples are weighted up towards half of the total."""
    blend: float = 0
    """From 0 to 1: the share in the final weights of a second regression, without NB weighting."""
    emphasis: Mapping[int, float] = field(default_factory=dict)
    """Factors for families of features, beside those that every model has."""


class Scorer:
    def __init__(self, arrays: Any) -> None:
        """`arrays` maps `keys`, `scales`, `weights` (labels by features) and `intercepts` to arrays."""
        self.vocabulary = Vocabulary(arrays["keys"])
        self.scales: NDArray[np.float32] = arrays["scales"].astype(np.float32)
        self.weights: NDArray[np.float32] = arrays["weights"].astype(np.float32)
        self.intercepts: Matrix = arrays["intercepts"]
        if self.weights.shape != (len(self.intercepts), len(self.vocabulary)):
            raise ValueError("the weights do not match the vocabulary")

    def arrays(self) -> dict[str, Any]:
        halves = {"scales": self.scales.astype(np.float16), "weights": self.weights.astype(np.float16)}
        return {"keys": self.vocabulary.keys, "intercepts": self.intercepts, **halves}

    def values(self, counts: Indices, rows: Indices) -> NDArray[np.float32]:
        """Tf-idf before each unit is scaled to length one."""
        values: NDArray[np.float32] = sublinear(counts) * self.scales.take(rows)
        return values

    def logits(self, *parts: Counts) -> Matrix:
        """`parts` count different features of the same units."""
        sums = np.zeros((parts[0].unit_count, len(self.weights)), np.float32)
        squares = np.zeros(len(sums), np.float32)
        for counts in parts:
            known, rows = self.vocabulary.find(counts.keys)
            values = counts.frequencies.take(known) * self.scales.take(rows)
            bounds = known.searchsorted(counts.bounds)
            filled = np.flatnonzero(np.diff(bounds))
            if len(filled):
                terms = self.weights.take(rows, axis=1)
                terms *= values
                sums[filled] += np.add.reduceat(terms, bounds.take(filled), 1).T
                squares[filled] += np.add.reduceat(values**2, bounds.take(filled))
        squares[squares == 0] = 1
        logits: Matrix = sums / np.sqrt(squares)[:, None] + self.intercepts
        return logits


def fit_scorer(
    counts: Counts, truth: Flags, unit_weights: Matrix, is_extra: Flags, fitting: Fitting
) -> Scorer:
    """Units of weight zero are ignored. Those marked `is_extra` get intercepts of their own."""
    from scipy import sparse
    from sklearn.preprocessing import normalize

    used = np.flatnonzero(unit_weights > 0)
    keys, unit_counts = np.unique(counts.keys[unit_weights[counts.units] > 0], return_counts=True)
    keys, unit_counts = keys[unit_counts >= _FEWEST_UNITS], unit_counts[unit_counts >= _FEWEST_UNITS]
    if not len(keys):
        raise EvitierError("No two training texts share a word. Check which column holds the abstracts.")
    scales = np.log((1 + len(used)) / (1 + unit_counts)) + 1
    for family, factor in {**_EMPHASIS, **fitting.emphasis}.items():
        scales[family_of(keys) == family] *= factor
    weights, intercepts = np.zeros((truth.shape[1], len(keys)), np.float16), np.zeros(truth.shape[1])
    arrays = {"keys": keys, "scales": scales.astype(np.float16), "weights": weights, "intercepts": intercepts}

    blank = Scorer(arrays)
    known, rows = blank.vocabulary.find(counts.keys)
    cells = (counts.units[known].astype(np.int32), rows.astype(np.int32))
    matrix = sparse.csr_matrix(
        (blank.values(counts.counts[known], rows), cells), (counts.unit_count, len(keys))
    )
    matrix = sparse.hstack([normalize(matrix), is_extra[:, None] * 0.5], "csr", np.float64)[used]
    shares = [(fitting, 1 - fitting.blend), (replace(fitting, contrast=0), fitting.blend)]
    for label, answers in enumerate(truth[used].T):
        mean = np.sum(
            [share * _fit_label(matrix, answers, unit_weights[used], how) for how, share in shares if share],
            0,
        )
        weights[label], intercepts[label] = mean[:-1], mean[-1]
    return Scorer(arrays)


def _fit_label(matrix: Any, answers: Flags, weights: Matrix, fitting: Fitting) -> Matrix:
    """The features' weights, and then the intercept."""
    from sklearn.linear_model import LogisticRegression

    if answers.all() or not answers.any():
        return np.append(np.zeros(matrix.shape[1] - 1), CERTAIN if answers.all() else -CERTAIN)
    inside, outside = (matrix.sign().T @ (weights * side) + 1 for side in (answers, ~answers))
    nb_weights = np.abs(np.log(inside / inside.sum() * outside.sum() / outside)) ** fitting.contrast
    nb_weights[-1] = 1
    scaled = matrix.copy()
    scaled.data *= nb_weights[scaled.indices]
    boost = (weights[~answers].sum() / weights[answers].sum()) ** fitting.balance
    regression = LogisticRegression(
        C=fitting.strength, solver="liblinear", dual=True, tol=0.05, max_iter=2000, random_state=0
    )
    regression.fit(scaled, answers, weights * np.where(answers, boost, 1))
    return np.append((regression.coef_[0] * nb_weights)[:-1], regression.intercept_[0])
