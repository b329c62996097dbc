"""Annotators that pass on a classifier's labels: scope, evidence types, roles, or any other task's."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from evitier.annotators.base import Annotator, Explain
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.key_sentences import Sentence
from evitier.domain.schema import own_keys
from evitier.models.base import Model, Prediction
from evitier.models.folder import load_bundled

DIGITS = 4


class Classifier(Annotator):
    """An annotator with one model: the user's, or else the bundled one for its task."""

    task: str
    model: Model

    def __init__(self, model: Model | None = None) -> None:
        self.model = model or load_bundled(self.task)
        self.fingerprint = self.model.fingerprint

    def answers(self, prediction: Prediction) -> Iterator[tuple[list[str], dict[str, float]]]:
        """Each row's chosen labels and its probabilities."""
        labels, rows = self.model.task.labels, prediction.probabilities.round(DIGITS).tolist()
        return zip(self.chosen(prediction), map(dict, map(zip, repeat(labels), rows)), strict=True)

    def chosen(self, prediction: Prediction) -> list[list[str]]:
        """Each row's chosen labels."""
        labels = self.model.task.labels
        codes = (prediction.chosen @ (1 << np.arange(len(labels)))).tolist()
        subsets = {code: [x for bit, x in enumerate(labels) if code >> bit & 1] for code in set(codes)}
        return [subsets[code].copy() for code in codes]


class Scope(Classifier):
    task = "scope"
    adds = own_keys("in_scope", "out_of_scope")

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        for assessment, (inside, chances) in zip(
            assessments, self.answers(self.model.predict(batch)), strict=True
        ):
            assessment.in_scope, assessment.out_of_scope = chances["in_scope"], not inside
            assessment.needs_review |= not inside


class Types(Classifier):
    task = "types"
    adds = own_keys("types", "type_probabilities")

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        for assessment, answer in zip(assessments, self.answers(self.model.predict(batch)), strict=True):
            assessment.types, assessment.type_probabilities = answer


class Roles(Classifier):
    task = "roles"
    adds = own_keys("sentences")

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        prediction = self.model.predict(batch)
        # A literal is built in half the time that `answers` takes, and there is one for every sentence.
        chances = [
            {"population": p, "intervention": i, "background": b, "outcome": o, "study design": s, "other": x}
            for p, i, b, o, s, x in prediction.probabilities.round(DIGITS).tolist()
        ]
        answers = zip(self.chosen(prediction), chances, strict=True)
        for assessment, segments in zip(assessments, batch.segments, strict=True):
            abstract = assessment.paper.abstract
            assessment.sentences = [
                Sentence(start, end, abstract[start:end], roles, probabilities)
                for (start, _, end, _), (roles, probabilities) in zip(segments, answers, strict=False)
            ]


class Labels(Classifier):
    """For a task with no annotator of its own: under its name, the labels of the paper or each sentence."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.adds = {model.task.name: list[str] if model.task.unit == "paper" else list[list[str]]}

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        task, labels = self.model.task, iter(self.chosen(self.model.predict(batch)))
        for assessment, segments in zip(assessments, batch.segments, strict=True):
            own = next(labels) if task.unit == "paper" else [next(labels) for _ in segments]
            assessment.extras[task.name] = own
