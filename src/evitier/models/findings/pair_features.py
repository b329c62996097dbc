"""The features that tell whether a profile and a therapy make a finding, and what it claims."""

from functools import cached_property

import numpy as np

from evitier.extraction.arrays import below_best, group_max, join
from evitier.extraction.findings.candidates import Candidates
from evitier.extraction.findings.claims import TYPE_CLAIMS
from evitier.extraction.findings.evidence import Relation
from evitier.extraction.findings.pairs import Pair, pairs_of
from evitier.extraction.findings.reading import BatchReading
from evitier.models.decision import Matrix
from evitier.models.findings.pretrained import OTHER_CLAIMS, TOPICS, Pretrained, gene_state
from evitier.models.findings.prominence import STATES
from evitier.models.findings.regression import Features
from evitier.models.findings.wording import wording_counts
from evitier.models.light.features import paper_counts
from evitier.models.light.scorer import Scorer
from evitier.text.prose import Indices

# Saved models know the features by these names.
_RELATION_NAMES = ("itself", "akin", "opposite", "unsaid", "other", "background", "lesser")
_BAD, _NONE, _GOOD = range(3)
_RESULTS: dict[str | None, int] = {"positive": 1, "negative": -1}


class PairTable:
    """A batch's pairs. Those with a therapy are `treated`, the others `untreated`."""

    def __init__(
        self,
        reading: BatchReading,
        pretrained: Pretrained,
        therapy_features: Features,
        profile_scores: Matrix,
        therapy_scores: Matrix,
    ) -> None:
        self.reading, self._pretrained, self._therapy_features = reading, pretrained, therapy_features
        self._profile_scores, self._therapy_scores = profile_scores, therapy_scores
        self.pairs = pairs_of(reading, profile_scores, therapy_scores)
        self.profiles = np.array([pair.profile.row for pair in self.pairs], np.intp)
        self.therapies = np.array([pair.therapy.row if pair.therapy else -1 for pair in self.pairs], np.intp)
        """Each pair's rows among the candidates."""
        self.papers = reading.profiles.papers.take(self.profiles)
        self.treated, self.untreated = np.flatnonzero(self.therapies >= 0), np.flatnonzero(self.therapies < 0)
        self._tally = _tally(self.pairs)
        results = (each.study.result if each.study else None for each in reading.assessments)
        self.trial_results = np.array([_RESULTS.get(result, 0) for result in results])
        self._topics = pretrained.topics.logits(reading.batch.shared(paper_counts))

    @cached_property
    def treatment(self) -> tuple[Features, Features]:
        """For the treated pairs: the features of being a finding, and those of a benefit."""
        rows, priors = self.treated, self._pretrained.priors
        papers, profiles, therapies = (
            each.take(rows) for each in (self.papers, self.profiles, self.therapies)
        )
        traits, drugs = (
            self.reading.profiles.traits.take(profiles),
            self.reading.therapies.traits["key"].take(therapies),
        )
        link, claim = self._shared(rows)
        link["therapy"] = self._therapy_scores.take(therapies)
        link["therapy behind"] = below_best(papers, link["therapy"])
        link["therapy chance"] = -np.logaddexp(0, -link["therapy"])
        both = self.reading.profiles.pieces.take(profiles) & self.reading.therapies.pieces.take(therapies)
        link["together"] = np.log1p(np.bitwise_count(both).astype(float))
        link["together behind"] = below_best(therapies, link["together"])
        link["both in title"] = (
            self.reading.profiles.pieces.take(profiles) & np.uint64(1)
        ) * self._therapy_features["title"].take(therapies)
        link |= {
            name: self._therapy_features[name].take(therapies)
            for name in ("earlier", "comparator", "added to", "is_broad")
        }
        link["never together"], link["together in title"] = both == 0, both & np.uint64(1)
        for name, keys in {
            "profile": traits["key"],
            "state": gene_state(traits),
            "gene": traits["gene"],
        }.items():
            counts = priors.counts(keys, drugs)
            link[f"{name} curated with it"] = np.log1p(counts[:, :2].sum(axis=1))
            claim[f"{name} benefits from it"] = _log_ratio(counts)
        claim["profile benefits"] = _log_ratio(priors.counts(traits["key"]))
        claim["state benefits"] = _log_ratio(priors.counts(gene_state(traits)))
        claim["therapy benefits"] = _log_ratio(priors.counts(drugs))
        for name in (
            "comparator",
            "earlier",
            "resisted",
            "intervention arm",
            "comparator arm",
            "title",
            "added to",
        ):
            claim[name] = self._therapy_features[name].take(therapies)
        claim["trial result"] = self.trial_results.take(papers)
        wording = self._wording(self._pretrained.treatment_wording, self.reading.therapies, papers)
        claim["wording"] = self._mean(wording, papers, self.reading.therapies.pieces.take(therapies))
        claim["wording of profile"] = self._mean(wording, papers, self.reading.profiles.pieces.take(profiles))
        # What the paper says as a whole matters less where it speaks of this pair.
        for name in ("wording", "wording of profile"):
            claim[f"{name}, if unsaid"] = claim[name] * (claim["unopposed of it"] == 0)
        is_graded = claim["expressed"] | claim["lowered"]
        claim["graded balance"] = claim["balance"] * is_graded
        return link, claim

    @cached_property
    def other(self) -> tuple[Features, Features]:
        """For the untreated pairs: the features of being a finding, and those of its claim."""
        rows, priors = self.untreated, self._pretrained.priors
        papers, profiles = self.papers.take(rows), self.profiles.take(rows)
        link, claim = self._shared(rows)
        best = group_max(self.reading.therapies.papers, self._therapy_scores, len(self.reading.batch), -6)
        link["best therapy"], link["no therapy"] = best.take(papers), best.take(papers) == -6
        claim |= {topic: self._topic(topic, papers) for topic in ("prognostic", *OTHER_CLAIMS)}
        traits = self.reading.profiles.traits.take(profiles)
        counts = priors.counts(gene_state(traits))
        link["curated untreated"] = np.log1p(counts[:, 2:].sum(axis=1)) - np.log1p(counts[:, :2].sum(axis=1))
        claim |= {
            f"curated {name}": np.log1p(column)
            for name, column in zip(OTHER_CLAIMS, counts.T[2:], strict=True)
        }
        wording = self._wording(
            self._pretrained.outcome_wording, self.reading.profiles, papers, "survival progression"
        )
        claim["wording"] = self._mean(wording, papers, self.reading.profiles.pieces.take(profiles))
        claim["outcome said"] = link["said of itself"] + link["said of akin"]
        return link, claim

    def _shared(self, rows: Indices) -> tuple[Features, Features]:
        papers, profiles = self.papers.take(rows), self.profiles.take(rows)
        traits, scores = self.reading.profiles.traits.take(profiles), self._profile_scores.take(profiles)
        by_plainness = self._tally.take(rows, axis=-1)
        weights, plain = by_plainness.sum(axis=2), by_plainness[:, :, 1]
        link = {"profile": scores, "profile behind": below_best(papers, scores)}
        link["profile chance"] = -np.logaddexp(0, -scores)
        link |= {topic: self._topic(topic, papers) for topic in ("predictive", "prognostic", *TYPE_CLAIMS)}
        link["is_implied"] = traits["is_implied"]
        claim = {name: traits["state"] == state for name, state in STATES.items()}
        claim["is_precise"] = traits["is_precise"]
        logs = np.log1p(plain)
        for relation, name in enumerate(_RELATION_NAMES):
            link[f"said of {name}"] = np.log1p(weights[relation, 1].sum(axis=0))
            for is_direct, how in enumerate(("loosely", "directly")):
                claim[f"{name} {how}"] = logs[relation, is_direct, _GOOD] - logs[relation, is_direct, _BAD]
        implicit = np.log1p(by_plainness[: Relation.OTHER, :, 0].sum(axis=(0, 1)))
        claim["faintly good"], claim["faintly bad"] = implicit[_GOOD], implicit[_BAD]
        for name, direct in {
            "of itself": plain[Relation.SAME, 1],
            "of it": plain[: Relation.OPPOSITE + 1, 1].sum(axis=0),
            "at all": plain[: Relation.OTHER, 1].sum(axis=0),
        }.items():
            claim[f"unopposed {name}"] = np.sign(direct[_GOOD]) - np.sign(direct[_BAD])
        link["said loosely"] = np.log1p(weights[Relation.SAME, 0].sum(axis=0))
        claim["no difference"] = np.log1p(weights[: Relation.OTHER, :, _NONE].sum(axis=(0, 1)))
        own = weights[: Relation.RELATED + 1].sum(axis=(0, 1))
        claim["balance"] = (own[_GOOD] - own[_BAD]) / (own.sum(axis=0) + 0.5)
        claim["share of no difference"] = own[_NONE] / (own.sum(axis=0) + 0.5)
        claim["hazard"] = self._mean(self._hazards, papers, self.reading.profiles.pieces.take(profiles))
        claim["bad news"] = np.log1p(own[_BAD])
        return link, claim

    @cached_property
    def _hazards(self) -> tuple[Indices, Matrix]:
        """The piece of each hazard ratio, and whether it is above one (1) or below (-1)."""
        firsts, segments = self.reading.batch.prose.title_pieces.tolist(), self.reading.batch.segments
        found = [
            (firsts[paper] + sum(start <= effect.start for start, *_ in segments[paper]), effect.value)
            for paper, assessment in enumerate(self.reading.assessments)
            for effect in (assessment.study.effects if assessment.study else ())
            if effect.measure == "hazard ratio"
        ]
        pieces, ratios = np.array(found).reshape(-1, 2).T
        return pieces.astype(np.intp), np.sign(ratios - 1)

    def _topic(self, topic: str, papers: Indices) -> Matrix:
        return self._topics[:, list(TOPICS).index(topic)].take(papers)

    def _wording(
        self, scorer: Scorer, own: Candidates, papers: Indices, tags: str = ""
    ) -> tuple[Indices, Matrix]:
        """The papers' pieces with a candidate and any of the tags, and their log-odds of good news."""
        is_wanted = np.isin(self.reading.batch.prose.piece_papers, papers, kind="table")
        is_wanted &= (
            np.bincount(self.reading.mentions.pieces.take(own.mentions), minlength=len(is_wanted)) > 0
        )
        pieces = np.flatnonzero(is_wanted & self.reading.has(tags) if tags else is_wanted)
        return pieces, (scorer.logits(wording_counts(self.reading, pieces)) - scorer.intercepts)[:, 0]

    def _mean(self, wording: tuple[Indices, Matrix], papers: Indices, sentences: np.ndarray) -> Matrix:
        """For each row, the weighted mean score of those of its paper's pieces whose bits are set."""
        pieces, scores = wording
        rows, found = join(papers, self.reading.batch.prose.piece_papers.take(pieces))
        numbers = np.minimum(self.reading.piece_numbers.take(pieces), 63).astype(np.uint64).take(found)
        weights = (sentences.take(rows) >> numbers & np.uint64(1)) * self.reading.piece_weights.take(
            pieces
        ).take(found)
        return np.bincount(rows, weights * scores.take(found), len(papers)) / (
            np.bincount(rows, weights, len(papers)) + 1
        )


def _log_ratio(counts: Matrix) -> Matrix:
    """Of the papers that found a benefit to those that found none."""
    return np.log1p(counts[:, 0]) - np.log1p(counts[:, 1])


def _tally(pairs: list[Pair]) -> Matrix:
    """The weight of evidence by relation, directness, plainness, sign (bad, none, good) and pair."""
    shape, cells, weights = (len(Relation), 2, 2, 3, len(pairs)), [], []
    for row, pair in enumerate(pairs):
        for each in pair.evidence:
            cell = ((each.relation * 2 + each.is_direct) * 2 + each.is_plain) * 3 + each.sign + 1
            cells.append(cell * shape[-1] + row)
            weights.append(each.weight)
    return np.bincount(np.array(cells, np.intp), weights, np.prod(shape)).reshape(shape).astype(np.float64)
