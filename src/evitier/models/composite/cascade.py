"""A light model labels everything, and a language model decides where that one is in doubt."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from evitier.domain.batch import Batch
from evitier.errors import UsageError
from evitier.models.base import Attribution, Model, Prediction, Run
from evitier.models.dataset import Dataset
from evitier.models.decision import Flags
from evitier.models.folder import load_model, write_model
from evitier.models.llm.model import LlmModel
from evitier.models.llm.settings import LlmSettings
from evitier.models.settings import Share

M = TypeVar("M", bound=Model)

_LIGHT = "light"


@dataclass(frozen=True)
class CascadeSettings(LlmSettings):
    members: tuple[str, ...] = ()
    """The folder of a trained light model. Without one, the default recipe is trained on the same data."""
    doubt_above: Share = 0.4

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.members) > 1:
            raise UsageError("A cascade has one light model. Give --member once.")


class Cascade(Model, Generic[M]):
    """How the two models of any task's cascade are fitted and stored."""

    has_logits = False
    parallel = False

    settings: CascadeSettings
    light: M

    @property
    @abstractmethod
    def llm(self) -> Model:
        """The language model, which is the same one every time."""

    @abstractmethod
    def _use_as_light(self, model: Model) -> None:
        """Refuses a model that cannot tell where it is in doubt."""

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        self._use_as_light(run.base or load_model(self.settings.members[0]))
        self.llm.fit(train, validation, run)
        self.provenance.learnt_from = self.light.provenance.learnt_from
        self.provenance.validated_on = self.light.provenance.validated_on

    def save(self, folder: Path) -> None:
        write_model(self.light, folder / _LIGHT)
        self.llm.save(folder)

    def load(self, folder: Path) -> None:
        self._use_as_light(load_model(folder / _LIGHT))
        self.llm.load(folder)

    def usage(self) -> str | None:
        return self.llm.usage()

    def _preview_of(self, batch: Batch, rows: list[int]) -> str:
        sent = self.llm.preview(Batch([batch.papers[row] for row in rows]))
        return f"The light model is in doubt about {len(rows):,} of {len(batch):,} papers. {sent}"


class CascadeModel(Cascade[Model]):
    kind = "cascade"
    Settings = CascadeSettings

    @cached_property
    def llm(self) -> LlmModel:
        return LlmModel(self.task, self.settings)

    def predict(self, batch: Batch) -> Prediction:
        prediction = self.light.predict(batch)
        prediction.decided_by = dict.fromkeys(range(len(batch)), self.light.kind)
        rows = self._doubtful_rows(prediction)
        if not rows:
            return prediction
        second = self.llm.predict(Batch([batch.papers[row] for row in rows]))
        for at, row in enumerate(rows):
            if at in second.failures:
                prediction.failures[row] = second.failures[at]
            elif not second.chosen[at].any():
                continue  # No level is of less use to a reader than a doubtful one.
            prediction.probabilities[row] = second.probabilities[at]
            prediction.chosen[row] = second.chosen[at]
            prediction.decided_by[row] = f"llm:{self.settings.llm_model}"
            if at in second.reasoning:
                prediction.reasoning[row] = second.reasoning[at]
        return prediction

    def explain(self, batch: Batch, wanted: Flags, baseline: str = "padding") -> Attribution:
        return self.light.explain(batch, wanted, baseline)

    @property
    def explainer(self) -> Model:
        return self.light

    def preview(self, batch: Batch) -> str:
        return self._preview_of(batch, self._doubtful_rows(self.light.predict(batch)))

    def _doubtful_rows(self, prediction: Prediction) -> list[int]:
        doubtful = (prediction.doubt() > self.settings.doubt_above) | ~prediction.chosen.any(axis=1)
        return [int(row) for row in np.flatnonzero(doubtful)]

    def _use_as_light(self, model: Model) -> None:
        if model.task != self.task or not model.has_logits:
            raise UsageError(
                f"{model.folder} cannot lead a cascade. Give --member a model that has probabilities "
                f"for {self.task.name}."
            )
        self.light = model
