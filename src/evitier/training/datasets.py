"""Read labelled papers from files or from a folder that `evitier fetch` wrote."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from evitier import formats
from evitier.domain.identity import identity
from evitier.domain.paper import Paper
from evitier.domain.tasks import LEVELS, ROLES, SCOPE, TASKS, TYPES, Task, checked_levels
from evitier.errors import InputError, UsageError
from evitier.files import sha256
from evitier.knowledge.civic.table import is_evidence_table, read_evidence
from evitier.models.dataset import Dataset, Example

logger = logging.getLogger(__name__)

SPLITS = ("train", "validation", "test")
_SPLIT_NAMES = {"training": "train", "val": "validation", "valid": "validation", "dev": "validation"}
_ABSTRACTS, _BACKGROUND, EVIDENCE = "abstracts.jsonl", "background.jsonl", "evidence.tsv"
_YES, _NO = {"1", "1.0", "true", "yes"}, {"0", "0.0", "false", "no"}
_HOW_TO_LABEL = {
    "levels": 'Give each paper a column or key "levels", such as B or B,D',
    "types": 'Give each paper a column or key "types", such as predictive',
    "scope": 'Give each paper a column or key "in_scope" (yes or no), or give a file of curated papers'
    f" and a file named {_BACKGROUND} of other papers",
    "roles": 'Use one of ALTA\'s layouts with answers, or JSON Lines with "sentences" and "roles"',
}


def load_dataset(task: Task, sources: Sequence[str | PathLike[str]], **columns: Any) -> Dataset:
    """The labelled papers of files and folders; CIViC's evidence table adds its statements."""
    examples: dict[str, Example] = {}
    statements: list[Example] = []
    files = [file for source in sources for file in _files(task, Path(source))]
    for path, split in files:
        if path.is_file() and is_evidence_table(path):
            statements += _statements(task, path)
        else:
            # A later file corrects an earlier one, as a library's exported reviews do.
            for key, new in _merge_repeats(_examples(task, path, split, columns)).items():
                examples[key] = replace(examples.get(key, new), labels=new.labels, paper=new.paper)
    if not examples:
        problem = "no paper here has both an abstract and labels"
        raise InputError(sources[0], problem, _HOW_TO_LABEL[task.name])
    hashes = {path.name: sha256(path) for path, _ in files if path.is_file()}
    return Dataset(task, list(examples.values()), statements, hashes)


def tasks_in(source: str | PathLike[str], **columns: Any) -> list[Task]:
    """The tasks that a file or folder has labels for, judged by its first paper."""
    path = Path(source)
    if path.is_dir():
        has_abstracts = (path / _ABSTRACTS).exists()
        found = tasks_in(_files(LEVELS if has_abstracts else ROLES, path)[0][0], **columns)
        return [*found, SCOPE] if (path / _BACKGROUND).exists() and SCOPE not in found else found
    first = next((paper for paper in formats.read(path, **columns) if paper.abstract), Paper())
    return [task for task in TASKS.values() if _cell(first, _column_of(task)) is not None]


def _files(task: Task, source: Path) -> list[tuple[Path, str | None]]:
    """A source's files, each with the split that its name stands for."""
    if not source.is_dir():
        return [(source, None)]
    if task is ROLES:
        names: dict[str, str | None] = {"train.csv": None, "test.csv": "test"}
    else:
        names = {_ABSTRACTS: None, _BACKGROUND if task is SCOPE else EVIDENCE: None}
    if not (source / next(iter(names))).is_file():
        remedy = "Give the labelled files themselves, or a folder that `evitier fetch` wrote"
        if (source / "manifest.json").exists() and (source / "README.md").exists():
            remedy = "If it is a model, give labelled papers first: evitier evaluate DATA --model DIR"
        raise InputError(source, f"this folder has no {next(iter(names))}", remedy)
    return [(source / name, split) for name, split in names.items() if (source / name).is_file()]


def _statements(task: Task, path: Path) -> Iterator[Example]:
    """One example for each paper and label, so that a paper with fifty items does not count fifty times."""
    if task not in (LEVELS, TYPES):
        return
    texts: dict[tuple[str, str], dict[str, None]] = {}
    for item in read_evidence(path):
        label = item.level if task is LEVELS else item.type
        if item.pmid and item.statement and label in task.labels:
            texts.setdefault((item.pmid, label), {})[item.statement] = None
    for (pmid, label), distinct in texts.items():
        yield Example(Paper(" ".join(distinct), pmid=pmid), (frozenset([label]),))


def _examples(task: Task, path: Path, split: str | None, columns: dict[str, Any]) -> list[Example]:
    examples, skipped = [], 0
    for paper in formats.read(path, **columns):
        if paper.problem:
            raise InputError(paper.origin, paper.problem.rstrip("."), "Mend or remove that record")
        labels = _labels(task, paper, path) if paper.abstract else None
        if labels is None:
            skipped += 1
            continue
        if task is ROLES and paper.pmid is None and re.fullmatch(r"\d{5,9}", paper.id):
            paper.pmid = paper.id
        examples.append(Example(paper, labels, _fold(paper), _split(paper) or split))
    if skipped and not examples:
        raise InputError(path, "no paper here has both an abstract and labels", _HOW_TO_LABEL[task.name])
    if skipped:
        logger.warning("%s: papers left out for lack of an abstract or labels: %d.", path, skipped)
    if examples and _cell(examples[0].paper, "needs_review") is not None:
        logger.warning("%s looks like evitier's own results: its labels may be predictions.", path)
    return examples


def _labels(task: Task, paper: Paper, path: Path) -> tuple[frozenset[str], ...] | None:
    cell = _cell(paper, _column_of(task))
    if task is SCOPE:
        return _scope(paper, cell, path)
    if cell is None or cell == []:
        return None
    if task.unit == "paper":
        return (_label_set(task, cell, paper),)
    if paper.spans is None or not isinstance(cell, list) or len(cell) != len(paper.spans):
        raise InputError(paper.origin, "roles do not match sentences", "Give one list of roles a sentence")
    return tuple(_label_set(task, roles, paper) for roles in cell)


def _scope(paper: Paper, cell: Any, path: Path) -> tuple[frozenset[str], ...] | None:
    if cell is None:
        if _cell(paper, "levels"):
            return (frozenset(SCOPE.labels),)
        return (frozenset(),) if path.name.lower().startswith("background") else None
    answer = str(cell).strip().lower()
    if answer not in _YES | _NO:
        raise InputError(paper.origin, f"in_scope is {cell!r}", "Write yes or no")
    return (frozenset(SCOPE.labels if answer in _YES else ()),)


def _label_set(task: Task, cell: Any, paper: Paper) -> frozenset[str]:
    known = {label.lower(): label for label in task.labels}
    listed = ",".join(map(str, cell)) if isinstance(cell, list) else str(cell)
    names = [name.strip(" '\"[]") for name in re.split("[,;|+/]", listed)]
    if task is LEVELS:
        with suppress(UsageError):  # reported below, with its place
            return frozenset(checked_levels(names))
    names = [name.lower() for name in names if name.strip()]
    for name in names:
        if name not in known:
            remedy = f"Use only {', '.join(task.labels)}"
            raise InputError(paper.origin, f"{name!r} is not one of the {task.name}", remedy)
    return frozenset(known[name] for name in names)


def _column_of(task: Task) -> str:
    return "in_scope" if task is SCOPE else task.name


def _cell(paper: Paper, name: str) -> Any:
    """A column's value, whatever its letter case and in the singular too; None if absent or blank."""
    cells = {key.strip().lower().replace(" ", "_"): value for key, value in (paper.columns or {}).items()}
    singular = name.removesuffix("s")
    spellings = [name, f"evidence_{name}", f"evidence_{singular}"] + [singular] * (name != "types")
    value = next((cells[spelling] for spelling in spellings if spelling in cells), None)
    return None if isinstance(value, str) and not value.strip() else value


def _fold(paper: Paper) -> int | None:
    cell = _cell(paper, "fold")
    if cell is None:
        return None
    if not re.fullmatch(r"\d{1,6}(\.0)?", str(cell).strip()):
        raise InputError(paper.origin, f"the fold is {cell!r}", "Write a whole number, such as 0")
    return int(float(cell))


def _split(paper: Paper) -> str | None:
    cell = _cell(paper, "split")
    if cell is None:
        return None
    name = str(cell).strip().lower()
    if _SPLIT_NAMES.get(name, name) not in SPLITS:
        raise InputError(paper.origin, f"the split is {cell!r}", "Write train, validation or test")
    return _SPLIT_NAMES.get(name, name)


def _merge_repeats(examples: list[Example]) -> dict[str, Example]:
    """One example a paper, with all its labels, so that no paper stands on both sides of a split."""
    merged: dict[str, Example] = {}
    for example in examples:
        first = merged.setdefault(identity(example.paper), example)
        if first is not example and len(first.labels) == len(example.labels):
            labels = tuple(old | new for old, new in zip(first.labels, example.labels, strict=True))
            merged[identity(example.paper)] = replace(first, labels=labels)
    if len(merged) < len(examples):
        logger.info("Merged %d records that repeat a paper.", len(examples) - len(merged))
    return merged
