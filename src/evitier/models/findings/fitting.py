"""Fit the stages in turn, each paper scored with what was learnt without it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evitier.extraction.findings.candidates import Candidates
from evitier.extraction.findings.claims import CLAIMS, OUTCOME_CLAIMS, TREATMENT_CLAIMS
from evitier.extraction.findings.subjects import Subject
from evitier.models.decision import Matrix
from evitier.models.findings.curated import CuratedItem, CuratedPaper
from evitier.models.findings.regression import Features, Regression, rows_of, stacked
from evitier.models.findings.scoring import Scoring
from evitier.text.prose import Indices

Examples = tuple[Features, Matrix]

_NEAR_DISEASE = 0.8
_LEAST_FIRM, _LEAST_FIRM_TREATMENT = 0.65, 0.73
"""A threshold that is fitted to a few dozen reversals varies a lot, so it has a floor."""
_TREATMENT, _OTHER = slice(len(TREATMENT_CLAIMS)), slice(len(TREATMENT_CLAIMS), None)


@dataclass
class HeldOut:
    """Some training papers, read with what the others taught. A method gives a stage its examples."""

    papers: Sequence[CuratedPaper]
    scoring: Scoring

    def profile(self) -> Examples:
        """Expression at large counts for less where the curators' item is about its loss."""
        truth = [
            max(item.has_profile(ours, paper.named) * (1 - item.mirrors(ours) / 2) for item in paper.items)
            for paper, ours in self._candidates(self.scoring.reading.profiles)
        ]
        return self.scoring.profile_features, np.array(truth, float)

    def therapy(self) -> Examples:
        truth = [
            any(item.stands_for(ours, paper.named) for item in paper.items)
            for paper, ours in self._candidates(self.scoring.reading.therapies)
        ]
        return self.scoring.therapy_features, np.array(truth, float)

    def disease(self) -> Examples:
        """The curators' own term counts for more than a near one."""
        truth = [
            max(
                (item.disease == ours.id) or _NEAR_DISEASE * item.has_disease(ours.id) for item in paper.items
            )
            for paper, ours in self._candidates(self.scoring.reading.diseases)
        ]
        return self.scoring.disease_features, np.array(truth, float)

    def treated(self) -> Examples:
        table = self.scoring.table
        return table.treatment[0], np.array([bool(self.items[row]) for row in table.treated], float)

    def untreated(self) -> Examples:
        table = self.scoring.table
        return table.other[0], self.claims[table.untreated, _OTHER].any(axis=1).astype(float)

    def treatment(self) -> Examples:
        table = self.scoring.table
        return self._labelled(table.treatment[1], table.treated, self.claims[:, _TREATMENT])

    def other(self) -> Examples:
        table = self.scoring.table
        return self._labelled(table.other[1], table.untreated, self.claims[:, _OTHER])

    def confidence(self) -> Examples:
        scoring = self.scoring
        ids = [*(subject.id for subject in scoring.reading.diseases.subjects), None]
        diseases = [ids[row] for row in scoring.diseases[0].take(scoring.table.papers)]
        truth = [
            any(
                item.claim == suggestion.claim and item.has_disease(diseases[row]) for item in self.items[row]
            )
            for row, suggestion in scoring.suggestions.items()
        ]
        return scoring.confidence_features, np.array(truth, float)

    @cached_property
    def items(self) -> list[list[CuratedItem]]:
        """For each pair, the curated items with its profile and its therapy."""
        found, named = [], [paper.named for paper in self.papers]
        for pair in self.scoring.table.pairs:
            profile, names = pair.profile.subject, named[pair.paper.number]
            found.append(
                [
                    item.as_for(profile)
                    for item in self.papers[pair.paper.number].items
                    if item.has_profile(profile, names)
                    and (item.stands_for(pair.therapy.subject, names) if pair.therapy else not item.therapies)
                ]
            )
        return found

    @cached_property
    def claims(self) -> Matrix:
        """For each pair, how its items are shared among the claims."""
        found = [[any(item.claim == claim for item in own) for claim in CLAIMS] for own in self.items]
        flags = np.array(found, float).reshape(len(found), len(CLAIMS))
        shares: Matrix = flags / np.maximum(flags.sum(axis=1, keepdims=True), 1)
        return shares

    def reversals(self, group: Sequence[str]) -> Iterator[tuple[float, bool]]:
        """For each firm suggestion whose items agree on one claim: its certainty, and if it is another."""
        for row, suggestion in self.scoring.suggestions.items():
            theirs = {item.claim for item in self.items[row]}
            if suggestion.is_firm and suggestion.claim in group and len(theirs) == 1 and theirs <= set(group):
                yield self.scoring.claims[2][row], suggestion.claim not in theirs

    def _candidates(self, own: Candidates) -> Iterator[tuple[CuratedPaper, Subject]]:
        return zip(map(self.papers.__getitem__, own.papers), own.subjects, strict=True)

    def _labelled(self, features: Features, pairs: Indices, shares: Matrix) -> Examples:
        """Those of the `pairs` that have items, weighted so that a paper with many does not prevail."""
        rows = np.flatnonzero(shares[pairs].any(axis=1))
        papers = self.scoring.table.papers[pairs[rows]]
        return rows_of(features, rows), shares[pairs[rows]] / np.sqrt(np.bincount(papers).take(papers))[
            :, None
        ]


# In order, each with the inverse of its regularisation.
_STAGES: dict[Callable[[HeldOut], Examples], float] = {
    HeldOut.profile: 0.1,
    HeldOut.therapy: 0.1,
    HeldOut.disease: 0.03,
    HeldOut.treated: 0.1,
    HeldOut.untreated: 0.1,
    HeldOut.treatment: 0.03,
    HeldOut.other: 0.1,
    HeldOut.confidence: 10,
}


def fit_stages(parts: list[HeldOut], stages: dict[str, Regression], reversals: float) -> dict[str, float]:
    """Fill `stages`, which the parts share, and give the least certainty of a firm claim, by claim."""
    for examples, strength in _STAGES.items():
        tables, truths = zip(*map(examples, parts), strict=True)
        stages[examples.__name__] = Regression.fit(stacked(tables), np.concatenate(truths), strength)
    thresholds = dict.fromkeys(CLAIMS, _LEAST_FIRM)
    for group, least in ((TREATMENT_CLAIMS, _LEAST_FIRM_TREATMENT), (OUTCOME_CLAIMS, _LEAST_FIRM)):
        thresholds |= dict.fromkeys(group, max(_threshold(parts, group, reversals), least))
    return thresholds


def _threshold(parts: list[HeldOut], group: Sequence[str], reversals: float) -> float:
    """The lowest at which the share of firm claims that are reversed stays within `reversals`."""
    rows = [row for part in parts for row in part.reversals(group)]
    certainties, is_reversed = np.array(rows, float).reshape(-1, 2).T
    order = np.argsort(-certainties)
    shares = (np.cumsum(is_reversed.take(order)) + 0.5) / np.arange(1, len(order) + 1)
    safe = np.flatnonzero(shares <= reversals)
    return float(certainties[order[safe[-1]]]) if len(safe) else 1.0
