"""The training data of the bundled design model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evitier import formats
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import DESIGNS
from evitier.extraction.study.design import CLINICAL, design_in_title, design_in_types
from evitier.extraction.study.text import StudyText, study_texts
from evitier.extraction.study.trial_design import is_randomised, phase_of
from evitier.files import sha256
from evitier.models.dataset import Dataset, Example
from evitier.training.recipes import Recipe

RECIPE = Recipe(
    "linear",
    "linear",
    (DESIGNS.name,),
    "Words, word pairs and study cues",
    {"contrast": 0.5, "strength": 20.0, "statement_weight": 0.0},
    tuning="folds",
)
_LABELLED = "gold/designs.jsonl"
_ONCOLOGY = [f"civic/{name}.jsonl" for name in ("abstracts", "additional", "recent", "background")]
_LEARNT_AS = {"guideline": "review", "trial": CLINICAL, "observational": CLINICAL}
_OF_PATIENTS = ("observed", "cohort", "trial")


def design_dataset(data: Path) -> Dataset:
    """Papers whose design people labelled, and cancer papers whose design is plain from their own words."""
    examples = [_example(paper, _column(paper, "design")) for paper in formats.read(data / _LABELLED)]
    for name in _ONCOLOGY:
        examples += _plain_cases(list(formats.read(data / name)))
    hashes = {Path(name).name: sha256(data / name) for name in (_LABELLED, *_ONCOLOGY)}
    return Dataset(DESIGNS, examples, hashes=hashes)


def _plain_cases(papers: list[Paper]) -> Iterator[Example]:
    for paper, text in zip(papers, study_texts(Batch(papers)), strict=True):
        design = design_in_title(text) or design_in_types(paper.publication_types) or _by_cues(paper, text)
        if (label := _LEARNT_AS.get(design or "", design)) in DESIGNS.labels:
            yield _example(paper, label)


def _by_cues(paper: Paper, text: StudyText) -> str | None:
    """A design that some cues speak for and none against."""
    levels, has = _column(paper, "levels"), text.has
    if has("review", "meta-analysis", "search"):
        return None if has("meta-analysis", "search", "case", *_OF_PATIENTS) else "review"
    if levels == ["D"] and has("laboratory"):
        return "preclinical"
    if has("laboratory"):
        is_bench_work = len(text.having("laboratory")) > 1 and not has("case", *_OF_PATIENTS)
        return "preclinical" if is_bench_work and not levels else None
    if has("planned"):
        return None
    if is_randomised(text):
        return "randomised trial" if text.piece_has(0, "random") or has("primary") else None
    if has("case"):
        return "case report" if levels == ["C"] and not has(*_OF_PATIENTS) else None
    is_clinical = levels == ["B"] or has("observed") or (has(*_OF_PATIENTS) and phase_of(text))
    return CLINICAL if is_clinical and not has("random") else None


def _column(paper: Paper, name: str) -> Any:
    return (paper.columns or {}).get(name)


def _example(paper: Paper, label: str) -> Example:
    return Example(paper, (frozenset([label]),), _column(paper, "fold"))
