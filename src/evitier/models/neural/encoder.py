"""Any Hugging Face encoder, fine-tuned under one linear layer."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from evitier.domain.batch import Batch
from evitier.models.base import Attribution, Run
from evitier.models.dataset import Dataset, identities
from evitier.models.decision import Flags
from evitier.models.neural.model import NeuralModel
from evitier.models.neural.network import Network
from evitier.models.neural.settings import NeuralSettings


@dataclass(frozen=True)
class EncoderSettings(NeuralSettings):
    pooling: Literal["mean", "first"] = "mean"
    title: bool = True
    statements: bool = False
    """Also learn from curators' statements, if the data has them."""


class FirstTokenNetwork(Network):
    def pool(self, states: Any, mask: Any) -> Any:
        return states[:, 0]


class EncoderModel(NeuralModel):
    kind = "encoder"
    Settings = EncoderSettings

    def build(self, encoder: Any) -> Network:
        network = FirstTokenNetwork if self.settings.pooling == "first" else Network
        return network(encoder, encoder.config.hidden_size, len(self.task.labels))

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        if self.settings.statements:
            self.provenance.learnt_from = sorted(identities(train.statements))
            train = replace(train, examples=train.examples + train.statements)
        super().fit(train, validation, run)

    def attribute(self, batch: Batch, wanted: Flags, baseline: str) -> Attribution:
        from evitier.models.neural.gradients import attribute_words

        return attribute_words(self, batch, wanted, baseline)
