"""Which training papers the language model is shown."""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from evitier.domain.batch import Batch
from evitier.domain.identity import identity
from evitier.domain.tasks import LEVELS
from evitier.models.dataset import Dataset
from evitier.text.normalise import to_plain

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Shot:
    paper: str
    """The paper's `identity`."""
    abstract: str
    levels: list[str]


S = TypeVar("S", bound=Shot)


def abstracts_of(batch: Batch) -> list[str]:
    """Without headings or notices and in ASCII, so that each export of a paper asks the same question."""
    return [
        batch.prose.document(row, title=False)[1] or to_plain(paper.abstract)[0]
        for row, paper in enumerate(batch.papers)
    ]


def candidates(train: Dataset, count: int) -> list[Shot]:
    """Every training paper as an example, with a warning for each level that has fewer than `count`."""
    pool = [
        Shot(identity(example.paper), abstract, sorted(example.labels[0]))
        for example, abstract in zip(train.examples, abstracts_of(train.batch), strict=True)
    ]
    for level, supply in zip(LEVELS.labels, train.truth.sum(axis=0).tolist(), strict=True):
        if 0 < supply < count:
            _log.warning("Only %d training papers have the level %s, fewer than %d.", supply, level, count)
    return pool


def draw(pool: Sequence[S], count: int, seed: int) -> list[S]:
    """`count` random examples of each level, in random order."""
    chance = random.Random(seed)
    drawn = _first_of_each_level(chance.sample(pool, len(pool)), count)
    return chance.sample(drawn, len(drawn))


def others(shots: Iterable[S], paper: str, abstract: str) -> list[S]:
    """A paper is never its own example, which would hand the model the answer."""
    return [shot for shot in shots if shot.paper != paper and shot.abstract != abstract]


class Neighbours(Generic[S]):
    """Finds the examples that are most like an abstract, by the cosine of their tf-idf vectors."""

    def __init__(self, pool: Sequence[S]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer

        self._pool = pool
        self._vectorizer = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+")
        self._vectors = self._vectorizer.fit_transform([shot.abstract for shot in pool])

    def nearest(self, paper: str, abstract: str, count: int) -> list[S]:
        """`count` of each level, with the most similar last, next to the question."""
        similarity = (self._vectors @ self._vectorizer.transform([abstract]).T).toarray().ravel()
        ranked = (self._pool[index] for index in (-similarity).argsort(kind="stable"))
        return _first_of_each_level(others(ranked, paper, abstract), count)[::-1]


def _first_of_each_level(ranked: Sequence[S], count: int) -> list[S]:
    """A paper with several levels stands for one of them; the rarest level chooses first."""
    holders = [[at for at, shot in enumerate(ranked) if level in shot.levels] for level in LEVELS.labels]
    taken: set[int] = set()
    for places in sorted(holders, key=len):
        taken.update([at for at in places if at not in taken][:count])
    return [ranked[at] for at in sorted(taken)]
