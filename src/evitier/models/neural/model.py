"""Fit, run, save and load a network on a pretrained encoder."""

import logging
from abc import abstractmethod
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from evitier.domain.batch import Batch
from evitier.models.base import Model, Run
from evitier.models.dataset import Dataset
from evitier.models.decision import Matrix
from evitier.models.neural.checkpoints import load_checkpoint, load_saved_encoder, quiet, window_of
from evitier.models.neural.finetuning import FineTuning, items_of
from evitier.models.neural.hardware import best_device, enough_memory, precision
from evitier.models.neural.loop import optimise, start_accelerator
from evitier.models.neural.network import Network
from evitier.models.neural.reader import Reader, ReadingSettings

logger = logging.getLogger(__name__)

_ENCODER, _HEAD = "encoder", "head.safetensors"


class NeuralModel(Model):
    parallel = False
    network: Network
    reader: Reader

    @abstractmethod
    def build(self, encoder: Any) -> Network:
        """This kind's layers on top of `encoder`."""

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        accelerator = start_accelerator()
        with enough_memory("Lower the setting max_tokens or batch_size, or choose a smaller checkpoint"):
            self._start_from_checkpoint(run.seed)
            self.network.to(accelerator.device)
            learnt, held_out = (
                items_of(data, self.reader, whole_papers=self.network.sees_paper) if data else []
                for data in (train, validation)
            )
            objective = FineTuning(self.network, self.reader, self.settings, learnt, held_out, run.seed)
            self.prepare(objective)
            history = optimise(objective, run, accelerator)
        self.provenance.training |= {
            "training_losses": history.training_losses,
            "validation_losses": history.validation_losses,
            "best_epoch": len(history.training_losses) - history.epochs_since_best,
            "learning_rate": objective.rates()[0][1],
            "processes": accelerator.num_processes,
        }

    def prepare(self, objective: FineTuning) -> None:
        """A last step before training."""

    def logits(self, batch: Batch) -> Matrix:
        with (
            enough_memory("Close other programs, or use `evitier export` for a smaller model"),
            precision(self.network.encoder, mixed=self.settings.mixed_precision == "always"),
            torch.no_grad(),
        ):
            return self.reader.logits(
                batch, self.task, lambda units, sizes: self.network(self.reader, units, sizes).cpu().numpy()
            )

    def save(self, folder: Path) -> None:
        with quiet():
            self.network.encoder.save_pretrained(folder / _ENCODER)
        head = {name: weight.detach().cpu().clone() for name, weight in self.network.head_weights().items()}
        save_file(head, folder / _HEAD)
        self.reader.save(folder)

    def load(self, folder: Path) -> None:
        self.reader = Reader.load(folder)
        self.network = self.build(load_saved_encoder(folder / _ENCODER))
        head = load_file(folder / _HEAD)
        if head.keys() != self.network.head_weights().keys():
            raise ValueError(f"{_HEAD} is another model's")
        self.network.load_state_dict(head, strict=False)
        self.network.to(best_device()).eval()

    def _start_from_checkpoint(self, seed: int) -> None:
        settings = self.settings
        torch.manual_seed(seed)
        encoder, tokenizer = load_checkpoint(
            settings.checkpoint, attention_dropout=settings.attention_dropout
        )
        window = window_of(encoder)
        if (settings.max_tokens or window) > window:
            message = "%s reads at most %d tokens at once; `evitier pretrain` can enlarge it."
            logger.warning(message, settings.checkpoint, window)
        window = min(settings.max_tokens or window, window)
        title = getattr(settings, "title", False) and self.task.unit == "paper"
        reading = ReadingSettings(window, settings.long_text == "cut", title, settings.sections)
        self.reader = Reader.of(tokenizer, reading)
        self.network = self.build(encoder)
