"""An experiment's data: its divisions, its subsets, and what each model is shown of it."""

import logging
import random
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from evitier.domain.identity import identity
from evitier.domain.paper import Paper
from evitier.errors import EvitierError, InputError
from evitier.evidence.claim import Claim
from evitier.experiments.definition import ALL, WORDS, Contender, Experiment, Subset
from evitier.experiments.lengths import count_tokens
from evitier.experiments.metadata import as_metadata, evidence_of
from evitier.models.dataset import Dataset, Example, identities
from evitier.splits import stratified_parts
from evitier.training.datasets import SPLITS, load_dataset
from evitier.training.fit import check_labels
from evitier.training.scoring import Scored
from evitier.training.splitting import check_size, each_fold, fold_numbers, parts

logger = logging.getLogger(__name__)

SPLIT = "split"
"""The name of the only division under the protocol `split`."""
_SHARES = (8, 1, 1)


@dataclass(frozen=True)
class Division:
    """What one run trains on, tunes on and is scored on."""

    name: str
    train: Dataset
    validation: Dataset | None
    test: Dataset


class ExperimentData:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.problems: list[str] = []
        for source in experiment.data:
            if not Path(source).exists():
                remedy = "Get the data with `evitier fetch`, or give the folder that holds it with --data DIR"
                raise InputError(source, "no such file or folder", remedy)
        self.whole = _sample(load_dataset(experiment.task, experiment.data), experiment.paper_limit)
        self.divisions = _folds(self.whole) if experiment.protocol == "folds" else [self._split()]
        for division in self.divisions:
            check_size(division.train)
        check_labels(self.whole)
        self.tested = among(
            self.whole, {paper for each in self.divisions for paper in identities(each.test.examples)}
        )
        self._subsets: dict[str, set[str]] = {}

    @cached_property
    def evidence(self) -> dict[str, list[Claim]]:
        return evidence_of(self.whole, self.experiment.data)

    @cached_property
    def lengths(self) -> dict[str, int]:
        """Each abstract's tokens; empty if the tokenizer cannot be had, which must not stop the runs."""
        papers = self.whole.batch.papers
        try:
            counts = count_tokens([paper.abstract for paper in papers], self.experiment.tokenizer)
        except EvitierError as error:
            problem = f"Lengths were not measured. {error} --set tokenizer={WORDS} needs no checkpoint."
            logger.warning("%s", problem)
            self.problems.append(problem)
            return {}
        return dict(zip(map(identity, papers), counts, strict=True))

    def subset(self, name: str) -> set[str]:
        """The scored papers that a subset holds."""
        if name not in self._subsets:
            self._subsets[name] = self._select(self._rules(name))
        return self._subsets[name]

    def rows_of(self, name: str, scored: Scored) -> Scored:
        inside = np.isin(scored.papers, list(self.subset(name)))
        return scored.rows(inside if self._rules(name).headings else inside & ~scored.headings)

    def shown_to(self, entry: Contender) -> list[Division]:
        """The divisions as one model sees them, less any that has none of its papers to score."""
        divisions = self.divisions
        if entry.subset != ALL:
            divisions = [
                replace(each, test=among(each.test, self.subset(entry.subset))) for each in divisions
            ]
        if "statements" in entry.without or entry.input == "metadata":
            divisions = [replace(each, train=replace(each.train, statements=[])) for each in divisions]
        if entry.input == "metadata":
            if not self.evidence:
                problem = "no evidence table here lists these papers, so there is no metadata"
                raise InputError(self.experiment.data[0], problem, "Add CIViC's evidence.tsv")
            divisions = _rewritten(divisions, lambda example: [as_metadata(example, self.evidence)])
        if "titles" in entry.without or "test-titles" in entry.without:
            divisions = _rewritten(divisions, _untitled, SPLITS if "titles" in entry.without else ["test"])
        if "context" in entry.without:
            divisions = _rewritten(divisions, _each_sentence_alone)
        return [division for division in divisions if division.test]

    def _rules(self, name: str) -> Subset:
        return self.experiment.subsets.get(name, Subset())

    def _select(self, rules: Subset) -> set[str]:
        labels = {
            identity(each.paper): frozenset().union(*each.labels)
            for each in self.tested.examples
            if rules.contains.casefold() in each.paper.abstract.casefold()
            and (not rules.longer_than or self.lengths.get(identity(each.paper), 0) > rules.longer_than)
        }
        if not rules.per_label:
            return set(labels)
        shuffled = random.Random(rules.seed).sample(sorted(labels), len(labels))
        holders = [
            [paper for paper in shuffled if label in labels[paper]] for label in self.whole.task.labels
        ]
        drawn: set[str] = set()
        # A paper with several labels stands for one of them, and the rarest label chooses first.
        for papers in sorted(holders, key=len):
            drawn.update([paper for paper in papers if paper not in drawn][: rules.per_label])
        return drawn

    def _split(self) -> Division:
        experiment, data = self.experiment, self.whole
        if experiment.test_fold is None and not any(each.split == "test" for each in data.examples):
            logger.info("%s: the data names no test part, so it is split 80/10/10.", experiment.name)
            drawn = stratified_parts(_strata(data), _SHARES, seed=0)
            named = [
                replace(each, split=SPLITS[part]) for each, part in zip(data.examples, drawn, strict=True)
            ]
            data = replace(data, examples=named)
        divided = parts(data, experiment.test_fold, experiment.validation_fold)
        if divided.test is None:
            raise InputError(experiment.data[0], "no paper is left to score", "Give more labelled papers")
        return Division(SPLIT, divided.train, divided.validation, divided.test)


def among(data: Dataset, papers: Collection[str]) -> Dataset:
    return data.take(at for at, example in enumerate(data.examples) if identity(example.paper) in papers)


def _folds(data: Dataset) -> list[Division]:
    if any(example.fold is None for example in data.examples):
        # A test file beside data without folds is kept for the final figure.
        data = data.take(at for at, example in enumerate(data.examples) if example.split != "test")
    folds = zip(sorted(set(fold_numbers(data))), each_fold(data), strict=True)
    return [Division(f"fold{number}", rest, None, own) for number, (rest, own) in folds]


def _sample(data: Dataset, limit: int | None) -> Dataset:
    if limit is None or limit >= len(data):
        return data
    drawn = stratified_parts(_strata(data), [limit, len(data) - limit], seed=0)
    sample = data.take(at for at, part in enumerate(drawn) if part == 0)
    kept = identities(sample.examples)
    return replace(sample, statements=[each for each in sample.statements if each.paper.pmid in kept])


def _strata(data: Dataset) -> list[set[str]]:
    """Each paper's labels within its part, so that a sample keeps the shares of both."""
    return [
        {f"{example.split} {label}" for unit in example.labels for label in unit or [""]}
        for example in data.examples
    ]


def _rewritten(
    divisions: list[Division], rewrite: Callable[[Example], list[Example]], names: Collection[str] = SPLITS
) -> list[Division]:
    def anew(part: Dataset | None) -> Any:
        return part and replace(part, examples=[new for each in part.examples for new in rewrite(each)])

    return [replace(each, **{name: anew(getattr(each, name)) for name in names}) for each in divisions]


def _untitled(example: Example) -> list[Example]:
    return [replace(example, paper=replace(example.paper, title=""))]


def _each_sentence_alone(example: Example) -> list[Example]:
    """They keep their paper's identity, so that their rows pair with other models'."""
    paper = example.paper
    pmid = identity(paper)
    return [
        replace(
            example,
            paper=Paper(paper.abstract[start:end], pmid=pmid, spans=[(0, end - start)]),
            labels=(roles,),
        )
        for (start, end), roles in zip(paper.spans or [], example.labels, strict=True)
    ]
