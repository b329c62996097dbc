"""What the bundled models of levels and scope learn from beside CIViC's papers.

Only `civic/additional.jsonl` has curators' labels. The other papers are labelled here, by rule.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from evitier import formats
from evitier.domain.batch import Batch
from evitier.domain.identity import identity, text_digest
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS, SCOPE, Task
from evitier.files import sha256
from evitier.models.dataset import Dataset, Example, identities
from evitier.models.light.features import are_in_title, token_papers
from evitier.models.light.signs import Sign, token_signs
from evitier.training.datasets import load_dataset

ADDITIONAL, RECENT = "civic/additional.jsonl", "civic/recent.jsonl"
TRIAL_RESULTS, BREAST_TRIALS, GENETICS = "gold/results.jsonl", "gold/trials.jsonl", "gold/mentions.jsonl"
_BIOMARKER = Sign.ALTERED_GENE | Sign.PROTEIN_CHANGE
_CANCER = re.compile(r"cancer|tumou?r|leuka?em|neoplas|malign|omas?\b", re.IGNORECASE)
_BARE_BIOMARKER = re.compile("HER-?2|BRCA|receptor")
_INSIDE, _OUTSIDE, _CLINICAL = frozenset(SCOPE.labels), frozenset[str](), frozenset("B")
# What a paper that a rule labelled counts for, against one of CIViC's.
_RULE_WEIGHT, _TRIAL_WEIGHT, _GENETICS_WEIGHT = 0.5, 0.3, 0.05


def bundled_dataset(task: Task, data: Path) -> Dataset:
    """The papers of `data / "civic"`, with the supplement that the task has in `data`."""
    scored = load_dataset(task, [data / "civic"])
    if task not in _SOURCES:
        return scored
    supplement, hashes = load_dataset(task, [data / ADDITIONAL]).examples, dict(scored.hashes)
    for name, label in _SOURCES[task].items():
        supplement += label(list(formats.read(data / name)))
    hashes |= {Path(name).name: sha256(data / name) for name in (ADDITIONAL, *_SOURCES[task])}
    # A paper that is also scored would be learnt from in its own fold.
    known, texts = identities(scored.examples), {text_digest(each.paper.abstract) for each in scored.examples}
    supplement = [
        each
        for each in supplement
        if identity(each.paper) not in known and text_digest(each.paper.abstract) not in texts
    ]
    return replace(scored, supplement=supplement, hashes=hashes)


def _trials_that_validate_nothing(papers: list[Paper]) -> list[Example]:
    """A trial that missed its endpoint, or names no biomarker, is clinical evidence but not level A."""
    negative = [paper for paper in papers if _column(paper, "result") == "negative"]
    unselected = _without_biomarker([paper for paper in papers if _column(paper, "result") != "negative"])
    return [_example(paper, _CLINICAL) for paper in negative] + [
        _example(paper, _CLINICAL, _RULE_WEIGHT) for paper in unselected
    ]


def _recent_papers(papers: list[Paper]) -> list[Example]:
    """Recent papers on both sides, so that a date tells nothing. The lung sample is never outside."""
    examples = []
    for paper, in_title, anywhere in zip(papers, *_signs_of(papers), strict=True):
        if _is_targeted(in_title):
            examples.append(_example(paper, _INSIDE, _RULE_WEIGHT))
        elif _column(paper, "sample") != "lung" and not in_title & _BIOMARKER and not _is_targeted(anywhere):
            examples.append(_example(paper, _OUTSIDE, _RULE_WEIGHT))
    return examples


def _trials_without_biomarker(papers: list[Paper]) -> list[Example]:
    """Older papers outside the scope, whose design is that of many inside it."""
    return [_example(paper, _OUTSIDE, _TRIAL_WEIGHT) for paper in _without_biomarker(papers)]


def _genetics_without_cancer(papers: list[Paper]) -> list[Example]:
    return [_example(paper, _OUTSIDE, _GENETICS_WEIGHT) for paper in papers if not names_cancer(paper)]


def names_cancer(paper: Paper) -> bool:
    return bool(_CANCER.search(paper.title + paper.abstract))


def _without_biomarker(papers: list[Paper]) -> list[Paper]:
    return [
        paper
        for paper, signs in zip(papers, _signs_of(papers)[1], strict=True)
        if not signs & (_BIOMARKER | Sign.ALTERATION) and not _BARE_BIOMARKER.search(paper.abstract)
    ]


def _is_targeted(signs: int) -> bool:
    return bool(signs & _BIOMARKER and signs & Sign.DRUG)


def _signs_of(papers: list[Paper]) -> tuple[list[int], list[int]]:
    """The signs in each paper's title, and those anywhere in it."""
    batch = Batch(papers)
    signs, owners = token_signs(batch)[0], token_papers(batch)
    in_title, anywhere = np.zeros((2, len(papers)), np.uint64)
    np.bitwise_or.at(in_title, owners, signs * are_in_title(batch))
    np.bitwise_or.at(anywhere, owners, signs)
    return in_title.tolist(), anywhere.tolist()


def _example(paper: Paper, labels: frozenset[str], weight: float = 1.0) -> Example:
    return Example(paper, (labels,), int(_column(paper, "fold")), weight=weight)


def _column(paper: Paper, name: str) -> str:
    return str((paper.columns or {})[name])


_SOURCES: dict[Task, dict[str, Callable[[list[Paper]], list[Example]]]] = {
    LEVELS: {TRIAL_RESULTS: _trials_that_validate_nothing},
    SCOPE: {
        RECENT: _recent_papers,
        BREAST_TRIALS: _trials_without_biomarker,
        GENETICS: _genetics_without_cancer,
    },
}
