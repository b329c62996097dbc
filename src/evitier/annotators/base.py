"""What every annotator does, and how a list of them is put together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Protocol

from evitier.annotators import ANNOTATORS
from evitier.domain import schema
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.tasks import LEVELS
from evitier.errors import UsageError
from evitier.models.base import Model


@dataclass(frozen=True)
class Explain:
    """What to explain."""

    levels: tuple[str, ...] = ()
    """Levels to explain for every paper, besides those that it is given."""
    words: int = 15
    """How many of the strongest words to keep for each level."""
    baseline: str = "padding"
    """What an encoder's gradients are integrated from: `padding` or `zero`."""

    def __post_init__(self) -> None:
        if unknown := [level for level in self.levels if level not in LEVELS.labels]:
            raise UsageError(f"There is no level {unknown[0]}. Choose from: {', '.join(LEVELS.labels)}.")
        if self.baseline not in ("padding", "zero"):
            raise UsageError(f"There is no baseline {self.baseline}. Choose padding or zero.")


class Annotator(Protocol):
    """Says one thing of each paper. It is made with the user's model for its task, or with no argument."""

    needs: tuple[str, ...] = ()
    """The tasks whose results it reads. They run first, whether or not they were asked for."""
    adds: Mapping[str, Any]
    """Its keys of the result, with their types; see `schema.declare`."""
    fingerprint: str
    """Changes whenever its results may, so that stored ones are known to be outdated."""
    model: Model | None = None

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        """Fill in its keys. `assessments` are those of the batch's papers, in order."""


def assemble(models: Iterable[Model], tasks: Iterable[str]) -> dict[str, Annotator]:
    """The annotators of `tasks` and of the models' tasks, each after those that it needs."""
    given: dict[str, Model] = {}
    for model in models:
        if given.setdefault(model.task.name, model) is not model:
            raise UsageError(f"Two models are for {model.task.name}. Give one for each task.")
    wanted, choices = {*tasks, *given}, f"Choose from: {', '.join(ANNOTATORS)}."
    if unknown := wanted - ANNOTATORS.keys() - given.keys():
        raise UsageError(f"There is no task {min(unknown)}. {choices}")
    if not wanted:
        raise UsageError(f"No task is named. {choices}")
    annotators: dict[str, Annotator] = {}

    def add(task: str) -> None:
        if task not in annotators:
            make = resolve_name(ANNOTATORS.get(task, "evitier.annotators.labels:Labels"))
            annotator: Annotator = make(given[task]) if task in given else make()
            for needed in annotator.needs:
                add(needed)
            schema.declare(annotator.adds)
            annotators[task] = annotator

    for task in (*ANNOTATORS, *given):
        if task in wanted:
            add(task)
    return annotators
