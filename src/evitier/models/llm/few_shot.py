"""What the language models of all tasks share. Fitting only chooses the examples that they will be shown."""

import logging
from abc import abstractmethod
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Generic, get_type_hints

import msgspec
import orjson

from evitier.domain.batch import Batch
from evitier.domain.identity import identity
from evitier.domain.tasks import LEVELS
from evitier.models.base import Model, Run
from evitier.models.dataset import Dataset
from evitier.models.llm.asking import Asker
from evitier.models.llm.examples import Neighbours, S, abstracts_of, draw, others
from evitier.models.llm.question import Question, T
from evitier.models.llm.settings import LlmSettings
from evitier.models.settings import convert

_log = logging.getLogger(__name__)

_EXAMPLES = "examples.jsonl"


class FewShotModel(Model, Generic[S, T]):
    has_logits = False
    parallel = False
    explains = False

    shot_type: type[S]
    answer_type: type[T]
    settings: LlmSettings
    shots: list[S]
    """The examples or, when they are chosen by similarity, all that they are chosen from."""

    @abstractmethod
    def _candidates(self, train: Dataset) -> list[S]:
        """The training papers that can serve as examples."""

    @abstractmethod
    def _question(self, shots: list[S], abstract: str) -> Question[T]:
        """What to ask about `abstract`, after the examples in `shots`."""

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        count = self.settings.shots
        pool = self._candidates(train) if count else []
        self.shots = pool if self.settings.examples == "similar" else draw(pool, count, run.seed)

    def save(self, folder: Path) -> None:
        (folder / _EXAMPLES).write_bytes(b"".join(orjson.dumps(asdict(shot)) + b"\n" for shot in self.shots))
        if self.shots:
            _log.info("The folder holds %d training abstracts; mind their copyright.", len(self.shots))

    def load(self, folder: Path) -> None:
        # These settings spend money, and people edit them in the manifest.
        for name, hint in get_type_hints(LlmSettings, include_extras=True).items():
            convert(f"{name} in {folder}", getattr(self.settings, name), hint)
        self.shots = msgspec.json.Decoder(self.shot_type).decode_lines((folder / _EXAMPLES).read_bytes())
        if not all({*shot.levels} <= {*LEVELS.labels} for shot in self.shots):
            raise ValueError(f"{_EXAMPLES} holds something other than abstracts with levels")

    def preview(self, batch: Batch) -> str:
        return self._asker.preview(self._questions(batch))

    def usage(self) -> str:
        return self._asker.usage()

    @cached_property
    def _asker(self) -> Asker[T]:
        return Asker(self.settings, self.answer_type)

    @cached_property
    def _neighbours(self) -> Neighbours[S]:
        return Neighbours(self.shots)

    def _questions(self, batch: Batch) -> list[Question[T]]:
        return [
            self._question(self._shots_for(identity(paper), abstract), abstract)
            for paper, abstract in zip(batch.papers, abstracts_of(batch), strict=True)
        ]

    def _shots_for(self, paper: str, abstract: str) -> list[S]:
        if self.shots and self.settings.examples == "similar":
            return self._neighbours.nearest(paper, abstract, self.settings.shots)
        return others(self.shots, paper, abstract)
