"""A language model as a model of levels."""

import numpy as np

from evitier.domain.batch import Batch
from evitier.models.base import Prediction
from evitier.models.dataset import Dataset
from evitier.models.llm.asking import Failure
from evitier.models.llm.examples import Shot, candidates
from evitier.models.llm.few_shot import FewShotModel
from evitier.models.llm.levels import LevelsAnswer, levels_question
from evitier.models.llm.question import Question
from evitier.models.llm.settings import LlmSettings


class LlmModel(FewShotModel[Shot, LevelsAnswer]):
    kind = "llm"
    Settings = LlmSettings
    shot_type, answer_type = Shot, LevelsAnswer

    def predict(self, batch: Batch) -> Prediction:
        shape = len(batch), len(self.task.labels)
        # A yes or a no is no probability.
        prediction = Prediction(np.full(shape, np.nan), np.zeros(shape, bool))
        for row, outcome in enumerate(self._asker.ask(self._questions(batch))):
            if isinstance(outcome, Failure):
                prediction.failures[row] = outcome.reason
                continue
            prediction.chosen[row] = [level in outcome.levels for level in self.task.labels]
            if outcome.reasoning:
                prediction.reasoning[row] = outcome.reasoning
        return prediction

    def _candidates(self, train: Dataset) -> list[Shot]:
        return candidates(train, self.settings.shots)

    def _question(self, shots: list[Shot], abstract: str) -> Question[LevelsAnswer]:
        return levels_question(self.settings, shots, abstract)
