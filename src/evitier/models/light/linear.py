"""The light model of whole papers: linear in their features, so that explanations are exact."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evitier.domain.batch import Batch
from evitier.models.base import Attribution, Model, Run
from evitier.models.dataset import Dataset
from evitier.models.decision import Flags, Matrix
from evitier.models.light.features import (
    CUE,
    SIGN,
    SIGN_PAIR,
    Occurrences,
    paper_counts,
    paper_occurrences,
    runs,
    token_papers,
)
from evitier.models.light.filler import are_filler
from evitier.models.light.scorer import Fitting, Scorer, fit_scorer
from evitier.models.light.sign_features import sign_counts, sign_occurrences
from evitier.models.settings import Amount, Positive, Share

WEIGHTS = "weights.npz"


@dataclass(frozen=True)
class LinearSettings:
    strength: Positive = 10.0
    contrast: Amount = 0.75
    balance: Amount = 0.5
    statement_weight: Amount = 0.1
    """What a curator's statement counts for, against an abstract."""
    title: bool = True
    # A folder that lacks the next settings was trained without them, so their defaults must stay.
    blend: Share = 0.0
    signs: Amount = 0.0
    """What the signs of design, alterations and drugs count for, against a word."""
    filler: bool = True
    """Whether words such as "was" count alone, and so can be reasons."""


class LinearModel(Model):
    kind = "linear"
    Settings = LinearSettings
    uses_statements = True
    uses_supplement = True
    settings: LinearSettings

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        settings = self.settings
        papers = train.examples + train.supplement
        taught = Dataset(self.task, papers + train.statements)
        batch = Batch(
            [replace(each.paper, title=each.paper.title * settings.title) for each in taught.examples]
        )
        found = self._occurrences(batch)
        if not settings.filler:
            is_filler = are_filler(batch)
            found = found.where(~(is_filler.take(found.firsts) & is_filler.take(found.lasts)))
        is_statement = np.arange(len(taught)) >= len(papers)
        weights = np.where(is_statement, settings.statement_weight, [each.weight for each in taught.examples])
        emphasis = {SIGN: settings.signs, CUE: settings.signs, SIGN_PAIR: settings.signs / 2}
        fitting = Fitting(settings.strength, settings.contrast, settings.balance, settings.blend, emphasis)
        self._scorer = fit_scorer(found.by_paper(batch), taught.truth, weights, is_statement, fitting)

    def logits(self, batch: Batch) -> Matrix:
        steps = [paper_counts, sign_counts] if self.settings.signs else [paper_counts]
        return self._scorer.logits(*map(batch.shared, steps))

    def attribute(self, batch: Batch, wanted: Flags, baseline: str) -> Attribution:
        """A feature's term is shared equally by its occurrences, and each of those by its two ends."""
        scorer, found, papers = self._scorer, self._occurrences(batch), batch.shared(token_papers)
        known, rows = scorer.vocabulary.find(found.keys)
        # Sorting integers that carry their own index is several times faster than an argsort.
        index_bits = len(known).bit_length()
        cells = papers.take(found.firsts.take(known)) * len(scorer.vocabulary) + rows
        packed = np.sort(cells << index_bits | np.arange(len(known)))
        starts, counts = runs((packed >> index_bits).view(np.uint64))
        order = packed & ((1 << index_bits) - 1)
        rows, known = rows.take(order), known.take(order)
        firsts, lasts = found.firsts.take(known), found.lasts.take(known)
        if not self.settings.filler:
            is_filler = batch.shared(are_filler)
            firsts = np.where(is_filler.take(firsts), lasts, firsts)
            lasts = np.where(is_filler.take(lasts), firsts, lasts)

        values = scorer.values(counts, rows.take(starts)).astype(np.float64)
        owners = papers.take(firsts.take(starts))
        lengths = np.sqrt(np.bincount(owners, values**2, len(batch)))
        halves = np.repeat(values / (2 * counts * lengths.take(owners)), counts)
        weights = np.zeros((len(scorer.weights), len(papers)))
        for label in np.flatnonzero(wanted.any(axis=0)):
            terms = scorer.weights[label].take(rows) * halves
            weights[label] = np.bincount(firsts, terms, len(papers)) + np.bincount(lasts, terms, len(papers))
        place = batch.prose.locate(batch.tokens.starts, batch.tokens.ends)
        baselines = np.tile(scorer.intercepts, (len(batch), 1))
        return Attribution(papers, *place, weights.T, self.logits(batch), baselines)

    def _occurrences(self, batch: Batch) -> Occurrences:
        found = batch.shared(paper_occurrences)
        return Occurrences.joined([found, batch.shared(sign_occurrences)]) if self.settings.signs else found

    def save(self, folder: Path) -> None:
        np.savez(folder / WEIGHTS, **self._scorer.arrays())

    def load(self, folder: Path) -> None:
        with np.load(folder / WEIGHTS, allow_pickle=False) as arrays:
            self._scorer = Scorer(arrays)
