"""The training data of the bundled design model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from evitier import formats
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.tasks import DESIGNS
from evitier.extraction.study import cues
from evitier.extraction.study.design import CLINICAL
from evitier.extraction.study.own_study import is_randomised
from evitier.extraction.study.phase import phase_of
from evitier.extraction.study.stated_design import design_in_title, design_in_types
from evitier.extraction.study.text import StudyText, study_texts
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
_OF_PATIENTS = cues.OBSERVED | cues.COHORT | cues.TRIAL
_OF_LITERATURE = cues.REVIEW | cues.META_ANALYSIS | cues.SEARCH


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
    found, levels = text.abstract_cues | text.title_cues, _column(paper, "levels")
    if found & _OF_LITERATURE:
        return (
            "review"
            if found & _OF_LITERATURE == cues.REVIEW and not found & (_OF_PATIENTS | cues.CASE)
            else None
        )
    if levels == ["D"] and found & cues.LABORATORY:
        return "preclinical"
    if found & cues.LABORATORY:
        is_bench_work = len(text.having(cues.LABORATORY)) > 1 and not found & (_OF_PATIENTS | cues.CASE)
        return "preclinical" if is_bench_work and not levels else None
    if found & cues.PLANNED:
        return None
    if is_randomised(text):
        return "randomised trial" if text.title_cues & cues.RANDOM or found & cues.PRIMARY else None
    if found & cues.CASE:
        return "case report" if levels == ["C"] and not found & _OF_PATIENTS else None
    is_clinical = levels == ["B"] or found & cues.OBSERVED or (found & _OF_PATIENTS and phase_of(text))
    return CLINICAL if is_clinical and not found & cues.RANDOM else None


def _column(paper: Paper, name: str) -> Any:
    return (paper.columns or {}).get(name)


def _example(paper: Paper, label: str) -> Example:
    return Example(paper, (frozenset([label]),), _column(paper, "fold"))
