"""Evidence levels, whether they need review, and the words behind them."""

from collections.abc import Sequence

import numpy as np

from evitier.annotators.base import Explain
from evitier.annotators.labels import DIGITS, Classifier
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.schema import own_keys
from evitier.domain.tasks import LEVELS
from evitier.errors import UsageError
from evitier.models.decision import Flags
from evitier.models.reasons import strongest_reasons

REVIEW_ABOVE = 0.4
"""A paper needs review if the chance that some level is wrong is higher than this."""


class Levels(Classifier):
    task = "levels"
    adds = own_keys(
        *("levels", "probabilities", "doubt", "needs_review"),
        *("explanation", "explanation_error", "decided_by", "reasoning"),
    )

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        if explain and not self.model.explains:
            raise UsageError(
                "A language model has no weights to explain. Leave out --explain;"
                " one trained with --prompt chain-of-thought gives its reasoning."
            )
        prediction = self.model.predict(batch)
        answers, doubts = self.answers(prediction), prediction.doubt().round(DIGITS).tolist()
        for row, (assessment, answer, doubt) in enumerate(zip(assessments, answers, doubts, strict=True)):
            assessment.decided_by = prediction.decided_by.get(row)
            assessment.reasoning = prediction.reasoning.get(row)
            if row in prediction.failures:
                assessment.status, assessment.reason = "failed", prediction.failures[row]
                assessment.needs_review = True
            elif doubt != doubt:  # NaN: the model says only yes or no, so nothing vouches for its answer
                assessment.levels, assessment.needs_review = answer[0], True
            else:
                assessment.levels, assessment.probabilities = answer
                assessment.doubt = doubt
                assessment.needs_review = doubt > REVIEW_ABOVE or not assessment.levels
        if explain:
            self._explain(batch, assessments, prediction.chosen, explain)

    def _explain(self, batch: Batch, assessments: Sequence[Assessment], chosen: Flags, how: Explain) -> None:
        wanted = chosen | np.isin(LEVELS.labels, how.levels)
        attribution = self.model.explain(batch, wanted, how.baseline)
        errors = (attribution.errors().round(DIGITS) + 0.0).tolist()
        found = strongest_reasons(attribution, wanted, how.words)
        for assessment, reasons, gaps in zip(assessments, found, errors, strict=True):
            assessment.explanation = {LEVELS.labels[column]: words for column, words in reasons.items()}
            assessment.explanation_error = {LEVELS.labels[column]: gaps[column] for column in reasons}
