"""What is learnt from curators' items and statements before any candidate is ranked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evitier.domain.batch import Batch
from evitier.extraction.findings.claims import BENEFIT, CLAIMS, OUTCOME_CLAIMS, TREATMENT_CLAIMS, TYPE_CLAIMS
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.subjects import GENE, THERAPY, key_of, traits_of
from evitier.models.decision import Flags, Matrix
from evitier.models.findings.curated import CuratedItem, CuratedPaper
from evitier.models.findings.wording import wording_counts
from evitier.models.light.features import paper_counts
from evitier.models.light.scorer import Fitting, Scorer, fit_scorer
from evitier.text.tokens import Keys, mix
from evitier.text.vocabulary import Vocabulary, shorten

OTHER_CLAIMS = (*OUTCOME_CLAIMS, *TYPE_CLAIMS)
TOPICS = {"predictive": TREATMENT_CLAIMS, "prognostic": OUTCOME_CLAIMS} | {
    claim: (claim,) for claim in OTHER_CLAIMS
}

_STATEMENT_WEIGHT = 0.3
_TOPIC_FITTING = Fitting(strength=10, contrast=0.3, balance=0.5)
_WORDING_FITTING = Fitting(strength=6, contrast=0.5, balance=1)
_FEWEST_SENTENCES = 10
_MOST_FEATURES = 15_000


class Priors:
    """How many curated papers make each claim about a subject, or about two together."""

    def __init__(self, arrays: Any) -> None:
        self._vocabulary = Vocabulary(arrays["keys"])
        self._counts = arrays["counts"]

    def arrays(self) -> dict[str, Any]:
        return {"keys": self._vocabulary.keys, "counts": self._counts}

    def counts(self, first: Keys, second: Keys | int = 0) -> Matrix:
        """A row for each key, a column for each of `CLAIMS`."""
        known, rows = self._vocabulary.find(shorten(mix(first, second)))
        counts = np.zeros((len(first), len(CLAIMS)))
        counts[known] = self._counts.take(rows, axis=0)
        return counts

    @classmethod
    def fit(cls, papers: Sequence[CuratedPaper]) -> "Priors":
        cited = {
            (paper.paper.pmid, *keys, CLAIMS.index(item.claim))
            for paper in papers
            for item in paper.items
            if item.claim in CLAIMS
            for keys in _keys(item)
        }
        rows = np.array([(0, 0, 0), *(row[1:] for row in cited)], np.uint64)
        keys, places = np.unique(shorten(mix(rows[:, 0], rows[:, 1])), return_inverse=True)
        counts = np.zeros((len(keys), len(CLAIMS)), np.uint16)
        np.add.at(counts, (places[1:], rows[1:, 2]), 1)
        return cls({"keys": keys, "counts": counts})


def gene_state(traits: NDArray[np.void]) -> Keys:
    """A key for a kind of alteration of a gene."""
    return mix(traits["gene"], traits["state"].astype(np.uint64))


def _keys(item: CuratedItem) -> Iterator[tuple[int, int]]:
    traits = traits_of(item.profiles)
    firsts = [*traits["key"].tolist(), *traits["gene"].tolist(), *gene_state(traits).tolist()]
    seconds = [*map(key_of, item.therapies), *map(key_of, filter(None, [item.disease]))]
    yield from ((key, 0) for key in (*firsts, *seconds))
    yield from ((first, second) for first in firsts for second in seconds)


@dataclass
class Pretrained:
    priors: Priors
    topics: Scorer
    """From a paper's words to the log-odds of each of `TOPICS`."""
    treatment_wording: Scorer
    outcome_wording: Scorer
    """From a sentence's words, with names masked, to the log-odds of good news against bad."""

    @classmethod
    def fit(cls, papers: Sequence[CuratedPaper], statements: Sequence[CuratedPaper]) -> "Pretrained":
        both = [*papers, *statements]
        reading = BatchReading(Batch([each.paper for each in both]), [each.assessment for each in both])
        is_statement = np.arange(len(both)) >= len(papers)
        claims = [{item.claim for item in each.items} for each in both]
        truth = np.array([[not own.isdisjoint(group) for group in TOPICS.values()] for own in claims])
        weights = np.where(is_statement, _STATEMENT_WEIGHT, 1.0)
        topics = fit_scorer(paper_counts(reading.batch), truth, weights, is_statement, _TOPIC_FITTING)
        wordings = (
            _fit_wording(reading, both, is_statement, own) for own in (TREATMENT_CLAIMS, OUTCOME_CLAIMS[:2])
        )
        return cls(Priors.fit(both), _pruned(topics), *map(_pruned, wordings))


def _fit_wording(
    reading: BatchReading, papers: Sequence[CuratedPaper], is_statement: Flags, claims: tuple[str, ...]
) -> Scorer:
    """A sentence takes the claim of the items whose therapy or gene it names, if they agree."""
    mentions = reading.mentions
    is_wanted = mentions.traits["kind"] == THERAPY if BENEFIT in claims else mentions.traits["kind"] <= GENE
    said: dict[int, set[str]] = defaultdict(set)
    for mention in np.flatnonzero(is_wanted).tolist():
        for item in papers[mentions.papers[mention]].items:
            if item.claim in claims and item.names(mentions.subjects[mention]):
                said[mentions.pieces[mention]].add(item.claim)
    pieces = np.array(sorted(piece for piece, own in said.items() if len(own) == 1), np.intp)
    if len(pieces) < _FEWEST_SENTENCES:
        blank = {"keys": np.zeros(1, np.uint64), "scales": np.ones(1), "weights": np.zeros((1, 1))}
        return Scorer(blank | {"intercepts": np.zeros(1)})
    truth = np.array([[claims[0] in said[piece]] for piece in pieces.tolist()])
    owners = reading.batch.prose.piece_papers.take(pieces)
    weights = reading.piece_weights.take(pieces) / np.sqrt(np.bincount(owners).take(owners))
    counts = wording_counts(reading, pieces)
    return fit_scorer(counts, truth, weights, is_statement.take(owners), _WORDING_FITTING)


def _pruned(scorer: Scorer) -> Scorer:
    """The features that weigh most."""
    arrays = scorer.arrays()
    kept = np.sort(np.argsort(-np.abs(scorer.weights).max(axis=0), kind="stable")[:_MOST_FEATURES])
    return Scorer(arrays | {name: arrays[name][..., kept] for name in ("keys", "scales", "weights")})
