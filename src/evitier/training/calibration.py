"""Choose a model's calibration and thresholds from its log-odds on papers that it did not learn from."""

import numpy as np

from evitier.models.decision import NEVER, Decision, Flags, Matrix, sigmoid
from evitier.training.recipes import Recipe

_FEWEST_POSITIVES = 3
# For a label that a model cannot find, the best F1 comes from giving it to every other paper.
_LOWEST_THRESHOLD = 0.1


def fit_decision(recipe: Recipe, logits: Matrix, truth: Flags, training_truth: Flags) -> Decision:
    """A label that had no training example is never given."""
    slopes, intercepts, thresholds = [], [], []
    for scores, answers, taught in zip(logits.T, truth.T, training_truth.T, strict=True):
        slope, intercept = platt_line(scores, answers) if recipe.calibrate else (1.0, 0.0)
        slopes.append(slope)
        intercepts.append(intercept)
        threshold = _threshold(recipe.thresholds, sigmoid(slope * scores + intercept), answers)
        thresholds.append(threshold if taught.any() else NEVER)
    return Decision(slopes, intercepts, thresholds, recipe.at_least_one and truth.shape[1] > 1)


def log_loss(logits: Matrix, truth: Flags) -> float:
    """Mean binary cross-entropy."""
    return float(np.logaddexp(0, np.where(truth, -logits, logits)).mean())


def platt_line(scores: Matrix, answers: Flags) -> tuple[float, float]:
    """Platt scaling. The slope stays positive and, with few examples, near one."""
    from scipy.optimize import minimize

    positives, negatives = answers.sum(), (~answers).sum()
    targets = np.where(answers, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def loss(line: Matrix) -> tuple[float, Matrix]:
        logits = line[0] * scores + line[1]
        residuals = sigmoid(logits) - targets
        value = (np.logaddexp(0, logits) - targets * logits).sum() + np.log(line[0]) ** 2
        return value, np.array([residuals @ scores + 2 * np.log(line[0]) / line[0], residuals.sum()])

    slope, intercept = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.01, 100), (None, None)]).x
    return float(slope), float(intercept)


def _threshold(rule: str, probabilities: Matrix, answers: Flags) -> float:
    if rule == "half" or answers.sum() < (1 if rule == "best_f1" else _FEWEST_POSITIVES):
        return 0.5
    candidates = np.unique(probabilities)
    given = len(probabilities) - np.searchsorted(np.sort(probabilities), candidates)
    hits = answers.sum() - np.searchsorted(np.sort(probabilities[answers]), candidates)
    f1 = 2 * hits / (given + answers.sum())
    if rule == "best_f1":
        return float(candidates[f1.argmax()])
    # With calibrated probabilities the best threshold is half the best F1, which is far steadier
    # than the place where one sample's F1 happens to peak.
    threshold = max(f1.max() / 2, _LOWEST_THRESHOLD)
    if rule == "prevalence" and (probabilities >= threshold).sum() < answers.sum() / 2:
        # A rare label's probabilities all stay near its prevalence, below that threshold.
        threshold = np.sort(probabilities)[-answers.sum()]
    return float(threshold)
