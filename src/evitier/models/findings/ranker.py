"""The bundled kind of findings model, which ranks candidates that are built from a paper's entities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, cast

import numpy as np

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.findings import LIKELY, Finding
from evitier.extraction.findings.claims import CLAIMS
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.suggestions import SuggestedClaim, findings_of
from evitier.models.base import Run
from evitier.models.dataset import Dataset
from evitier.models.findings.base import FindingsModel
from evitier.models.findings.curated import CuratedPaper
from evitier.models.findings.pretrained import Pretrained, Priors
from evitier.models.findings.regression import Regression
from evitier.models.findings.scoring import STAGES, Scoring
from evitier.models.light.linear import WEIGHTS
from evitier.models.light.scorer import Scorer
from evitier.models.settings import Amount

_INNER_FOLDS = 5
_DIGITS = 4
# A finding that failed a check stays below one half, and keeps its order among its like.
_CAP, _SLOPE = 0.45, 0.04


@dataclass(frozen=True)
class RankerSettings:
    reversals: Amount = 0.08
    """The share of firm claims that may be the wrong way round, on the training papers."""


class FindingsRanker(FindingsModel):
    kind = "ranker"
    Settings = RankerSettings
    uses_statements = True
    settings: RankerSettings

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        from evitier.models.findings.fitting import HeldOut, fit_stages

        self._stages: dict[str, Regression] = {}
        folds = np.random.default_rng(run.seed).permutation(len(train)) % _INNER_FOLDS
        parts = []
        for fold in range(_INNER_FOLDS):
            papers = cast(list[CuratedPaper], train.take(np.flatnonzero(folds == fold)).examples)
            reading = BatchReading(
                Batch([each.paper for each in papers]), [each.assessment for each in papers]
            )
            pretrained = _pretrained_of(train.take(np.flatnonzero(folds != fold)))
            parts.append(HeldOut(papers, Scoring(reading, pretrained, self._stages)))
        self._firm_above = fit_stages(parts, self._stages, self.settings.reversals)
        self._pretrained = _pretrained_of(train)
        self.provenance.training["firm_above"] = self._firm_above
        claims = Counter(
            claim
            for paper in train.examples
            for claim in {each.claim for each in cast(CuratedPaper, paper).items}
        )
        self.provenance.training["papers_by_claim"] = {claim: claims[claim] for claim in CLAIMS}

    def draft(self, batch: Batch, assessments: Sequence[Assessment]) -> list[list[Finding]]:
        scoring = Scoring(BatchReading(batch, assessments), self._pretrained, self._stages)
        by_paper: list[list[SuggestedClaim]] = [[] for _ in assessments]
        confidences, certainties = scoring.confidences.tolist(), scoring.claims[2].tolist()
        for (row, suggestion), confidence in zip(scoring.suggestions.items(), confidences, strict=True):
            is_pieced = suggestion.pair.therapy and not (suggestion.doubt or suggestion.is_stated_whole)
            if suggestion.is_firm and certainties[row] < self._firm_above[suggestion.claim]:
                suggestion.doubt, suggestion.is_firm = "direction is uncertain", False
            elif is_pieced and confidence < LIKELY:
                suggestion.doubt, suggestion.is_firm = "pieced together from several sentences", False
            ceiling = _CAP + confidence * _SLOPE if suggestion.doubt else 1
            suggestion.confidence = round(min(confidence, ceiling), _DIGITS)
            by_paper[suggestion.pair.paper.number].append(suggestion)
        diseases = [*scoring.reading.diseases.subjects, None]
        return [
            findings_of(sorted(suggestions, key=lambda suggestion: -suggestion.confidence), diseases[row])
            for suggestions, row in zip(by_paper, scoring.diseases[0].tolist(), strict=True)
        ]

    def save(self, folder: Path) -> None:
        parts = vars(self._pretrained) | self._stages
        arrays = {
            f"{part}.{name}": array for part, own in parts.items() for name, array in own.arrays().items()
        }
        np.savez(folder / WEIGHTS, firm_above=[self._firm_above[claim] for claim in CLAIMS], **arrays)

    def load(self, folder: Path) -> None:
        parts: dict[str, dict[str, Any]] = {}
        with np.load(folder / WEIGHTS, allow_pickle=False) as arrays:
            for key, array in arrays.items():
                part, _, name = key.partition(".")
                parts.setdefault(part, {})[name] = array
        self._firm_above = dict(zip(CLAIMS, parts["firm_above"][""].tolist(), strict=True))
        self._stages = {stage: Regression(parts[stage]) for stage in STAGES}
        scorers = (Scorer(parts[field.name]) for field in fields(Pretrained)[1:])
        self._pretrained = Pretrained(Priors(parts["priors"]), *scorers)


def _pretrained_of(data: Dataset) -> Pretrained:
    return Pretrained.fit(
        *cast(tuple[list[CuratedPaper], list[CuratedPaper]], (data.examples, data.statements))
    )
