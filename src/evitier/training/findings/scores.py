"""How far drafted findings agree with curators' items, with bootstrap intervals over papers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np

from evitier.domain.findings import Finding
from evitier.evidence.profile import read_profile
from evitier.extraction.findings.claims import TREATMENT_CLAIMS
from evitier.extraction.findings.subjects import Subject, subject_of
from evitier.labeler import Labeler
from evitier.models.base import Model, Run
from evitier.models.dataset import Dataset
from evitier.models.findings.curated import CuratedItem, CuratedPaper
from evitier.progress import progress
from evitier.training.fit import fit
from evitier.training.metrics import RESAMPLES, with_interval
from evitier.training.recipes import Recipe
from evitier.training.splitting import each_fold, fold_numbers

Drafted = list[tuple[CuratedPaper, list[Finding]]]

_PARTS = ("profile", "disease", "therapy", "claim")
# Each measure is one count over another.
_MEASURES = {
    "whole_finding_right": ("first", "papers"),
    "right_in_first_three": ("first three", "papers"),
    **{f"{part}_right": (part, "papers") for part in _PARTS},
    "gene_therapy_f1": ("shared pairs", "pairs"),
    "firm_share": ("firm", "decided"),
    "firm_and_reversed": ("reversed", "firm"),
}


def drafted_by(model: Model, data: Dataset) -> Drafted:
    """Each paper of `data` with the assessment and the findings that labelling gives it."""
    papers = cast(list[CuratedPaper], data.examples)
    assessments = Labeler([model], tasks=()).label(paper.paper for paper in papers)
    return [
        (replace(paper, assessment=assessment), assessment.findings or [])
        for paper, assessment in zip(papers, assessments, strict=True)
    ]


def cross_validate_findings(recipe: Recipe, data: Dataset, seed: int = 0) -> Drafted:
    """Each fold as drafted by a model that saw neither its abstracts nor their statements."""
    drafted: Drafted = []
    with progress("Cross-validating", len(set(fold_numbers(data)))) as advance:
        for rest, own in each_fold(data):
            drafted += drafted_by(fit(recipe, rest, run=Run(seed)), own)
            advance(1)
    return drafted


def summarise_findings(drafted: Drafted, method: str) -> dict[str, Any]:
    """The scores as JSON values, in the layout of `metrics.summarise`; an undefined one is left out."""
    counts = [_counts(paper, findings) for paper, findings in drafted]
    draws = np.random.default_rng(0).multinomial(
        len(counts), np.full(len(counts), 1 / len(counts)), RESAMPLES
    )
    measures = {}
    for name, keys in _MEASURES.items():
        above, below = (np.array([each[key] for each in counts], float) for key in keys)
        if below.any():
            totals = draws @ below
            estimate = with_interval(
                above.sum() / below.sum(), (draws @ above)[totals > 0] / totals[totals > 0]
            )
            measures[name] = {key: round(float(number), 4) for key, number in vars(estimate).items()}
    failed = sum(paper.assessment.status == "failed" for paper, _ in drafted)
    return {"method": method, "papers": len(drafted), "failed": failed, "support": {}, "measures": measures}


def agreement(finding: Finding, paper: CuratedPaper) -> list[tuple[CuratedItem, dict[str, bool]]]:
    """Each of the paper's items, with the parts in which the finding agrees with it."""
    profiles, named = _subjects(finding.profile), paper.named
    therapies, disease = (
        {therapy.name for therapy in finding.therapies},
        finding.disease.id if finding.disease else None,
    )
    return [
        (
            item,
            {
                "profile": any(item.has_profile(profile, named) for profile in profiles),
                "disease": item.has_disease(disease),
                "therapy": item.has_therapy(therapies),
                "claim": item.claim == finding.claim,
            },
        )
        for item in paper.items
    ]


def _counts(paper: CuratedPaper, findings: Sequence[Finding]) -> Counter[str]:
    counts = Counter(papers=1)
    for place, finding in enumerate(findings):
        agreed = agreement(finding, paper)
        is_right = any(all(parts.values()) for _, parts in agreed)
        if place == 0:
            counts.update({part: any(parts[part] for _, parts in agreed) for part in _PARTS}, first=is_right)
        counts["first three"] |= is_right and place < 3
        claims = {item.claim for item, parts in agreed if parts["profile"] and parts["therapy"]}
        if len(claims) == 1 and claims <= set(TREATMENT_CLAIMS) and finding.therapies:
            is_firm = finding.verdict != "unclear"
            counts.update(decided=1, firm=is_firm, reversed=is_firm and finding.verdict not in claims)
    ours = {
        (gene, therapy.name)
        for finding in findings
        for gene in _genes(finding.profile)
        for therapy in finding.therapies
    }
    theirs = {
        (gene, name)
        for item in paper.items
        for each in item.profiles
        for gene in _genes(each.name)
        for name in item.therapies
    }
    counts.update({"shared pairs": 2 * len(ours & theirs), "pairs": len(ours) + len(theirs)})
    return counts


def _subjects(profile: str) -> list[Subject]:
    return [subject_of("variant", leaf.text) for leaf in read_profile(profile).leaves()]


def _genes(profile: str) -> set[str]:
    return {gene for each in _subjects(profile) if each.variant for gene in each.variant.genes}
