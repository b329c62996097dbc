"""Labelled papers, as models learn from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evitier.domain.batch import Batch
from evitier.domain.identity import identity
from evitier.domain.paper import Paper
from evitier.domain.tasks import Task


@dataclass(frozen=True, slots=True)
class Example:
    paper: Paper
    labels: tuple[frozenset[str], ...]
    """One set for the paper, or one for each of its sentences."""
    fold: int | None = None
    split: str | None = None
    """`train`, `validation` or `test`, if the data says."""
    weight: float = field(default=1.0, kw_only=True)
    """What it counts for in the linear model: less than one for a label that a rule gave."""


@dataclass(frozen=True)
class Dataset:
    task: Task
    examples: list[Example]
    statements: list[Example] = field(default_factory=list)
    """Curators' statements: extra training text that is never scored."""
    hashes: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file that the data came from."""
    supplement: list[Example] = field(default_factory=list, kw_only=True)
    """Further papers for the linear model to learn from. They are not scored and set no threshold."""

    def __len__(self) -> int:
        return len(self.examples)

    @cached_property
    def batch(self) -> Batch:
        return Batch([example.paper for example in self.examples])

    @cached_property
    def truth(self) -> NDArray[np.bool_]:
        """A row for each unit, a column for each label."""
        labels = self.task.labels
        rows = [[label in unit for label in labels] for example in self.examples for unit in example.labels]
        return np.array(rows, bool).reshape(len(rows), len(labels))

    def take(self, indices: Iterable[int]) -> "Dataset":
        """Some of the papers. The others' statements go too, as they would give their labels away.

        A fold that goes whole takes its part of the supplement with it.
        """
        kept = [self.examples[index] for index in indices]
        dropped = identities(self.examples) - identities(kept)
        statements = [statement for statement in self.statements if statement.paper.pmid not in dropped]
        folds = {each.fold for each in self.examples} - {each.fold for each in kept}
        supplement = [each for each in self.supplement if each.fold not in folds]
        return replace(self, examples=kept, statements=statements, supplement=supplement)


def identities(examples: Iterable[Example]) -> set[str]:
    return {identity(example.paper) for example in examples}
