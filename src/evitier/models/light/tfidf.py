"""Hisch and Wang's baseline: logistic regression on bigram tf-idf of the raw abstract."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from evitier.domain.batch import Batch
from evitier.errors import EvitierError
from evitier.models.base import Attribution, Model, Run
from evitier.models.dataset import Dataset
from evitier.models.decision import Flags, Matrix
from evitier.models.light.linear import WEIGHTS
from evitier.models.light.scorer import CERTAIN
from evitier.models.settings import Positive
from evitier.text.prose import Indices

_WORD = re.compile(r"\b\w\w+\b")
_PAIRS = "pairs.json"


@dataclass(frozen=True)
class TfidfSettings:
    strength: Positive = 10.0


class TfidfModel(Model):
    kind = "tfidf"
    Settings = TfidfSettings
    settings: TfidfSettings

    def fit(self, train: Dataset, validation: Dataset | None, run: Run) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression

        vectorizer = TfidfVectorizer(ngram_range=(2, 2))
        try:
            matrix = vectorizer.fit_transform(paper.abstract for paper in train.batch.papers)
        except ValueError as error:
            raise EvitierError(
                "No abstract has two words. Check which column holds the abstracts."
            ) from error
        self._rows = {pair: row for row, pair in enumerate(vectorizer.get_feature_names_out())}
        self._idf: Matrix = vectorizer.idf_
        self._weights = np.zeros((len(self._rows), len(self.task.labels)))
        self._intercepts = np.where(train.truth.any(axis=0), CERTAIN, -CERTAIN)
        for label in np.flatnonzero(train.truth.any(axis=0) & ~train.truth.all(axis=0)):
            regression = LogisticRegression(
                C=self.settings.strength, class_weight="balanced", solver="liblinear"
            ).fit(matrix, train.truth[:, label])
            self._weights[:, label], self._intercepts[label] = regression.coef_[0], regression.intercept_[0]

    def logits(self, batch: Batch) -> Matrix:
        sums = [self._terms(_WORD.findall(paper.abstract))[1].sum(axis=0) for paper in batch.papers]
        logits: Matrix = np.array(sums) + self._intercepts
        return logits

    def attribute(self, batch: Batch, wanted: Flags, baseline: str) -> Attribution:
        spans: list[tuple[int, int, int]] = []
        weights = []
        for index, paper in enumerate(batch.papers):
            words = list(_WORD.finditer(paper.abstract))
            spans += [(index, *word.span()) for word in words]
            firsts, terms = self._terms([word[0] for word in words])
            weights.append(np.zeros((len(words), len(self._intercepts))))
            weights[-1][firsts] += terms / 2
            weights[-1][firsts + 1] += terms / 2
        papers, starts, ends = np.array(spans, np.intp).reshape(-1, 3).T
        in_title, baselines = np.zeros(len(spans), bool), np.tile(self._intercepts, (len(batch), 1))
        return Attribution(papers, in_title, starts, ends, np.vstack(weights), self.logits(batch), baselines)

    def save(self, folder: Path) -> None:
        (folder / _PAIRS).write_text(json.dumps(list(self._rows)), encoding="utf-8")
        np.savez_compressed(
            folder / WEIGHTS, idf=self._idf, weights=self._weights, intercepts=self._intercepts
        )

    def load(self, folder: Path) -> None:
        self._rows = {pair: row for row, pair in enumerate(json.loads((folder / _PAIRS).read_bytes()))}
        with np.load(folder / WEIGHTS, allow_pickle=False) as arrays:
            self._idf, self._weights, self._intercepts = (
                arrays["idf"],
                arrays["weights"],
                arrays["intercepts"],
            )

    def _terms(self, words: list[str]) -> tuple[Indices, Matrix]:
        """Where each known pair starts, and what it adds to each label's log-odds."""
        pairs = map(" ".join, pairwise(map(str.lower, words)))
        rows = np.array([self._rows.get(pair, -1) for pair in pairs], np.intp)
        firsts = np.flatnonzero(rows >= 0)
        counts = Counter(rows[firsts].tolist())
        length = np.linalg.norm(self._idf[list(counts)] * list(counts.values())) or 1.0
        return firsts, self._weights[rows[firsts]] * (self._idf[rows[firsts], None] / length)
