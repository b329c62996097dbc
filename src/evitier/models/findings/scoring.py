"""The regressions that rank a batch's candidates, applied one after another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evitier.extraction.arrays import ranks
from evitier.models.decision import Flags, Matrix, sigmoid
from evitier.models.findings import cues
from evitier.models.findings.grounds import Grounds
from evitier.models.findings.knowledge import CLAIMS, SIGNED_CLAIMS, TREATMENT_CLAIMS, TYPE_CLAIMS, Knowledge
from evitier.models.findings.pair_features import PairTable
from evitier.models.findings.prominence import disease_features, profile_features, therapy_features
from evitier.models.findings.reading import BatchReading
from evitier.models.findings.regression import Features, Regression
from evitier.models.findings.subjects import DISEASE, PROFILE
from evitier.text.prose import Indices

STAGES = (
    "profile",
    "therapy",
    "disease",
    "treated",
    "treatment",
    "untreated",
    "other",
    "confidence",
    "level",
)
_SETTINGS = ("models", "one patient", "cohort")
_LEAST_STATED, _LEAST_FAILED, _LEAST_TYPED = 0.45, 0.15, 0.3
_NO_DISEASE_RIGHT = 0.3


@dataclass
class Scoring:
    """Each step needs only the `stages` before it, so training fits them in turn."""

    reading: BatchReading
    knowledge: Knowledge
    stages: dict[str, Regression]

    @cached_property
    def profile_features(self) -> Features:
        return profile_features(self.reading, self.knowledge.priors)

    @cached_property
    def therapy_features(self) -> Features:
        return therapy_features(self.reading, self.knowledge.priors)

    @cached_property
    def profile_scores(self) -> Matrix:
        return self.stages["profile"].log_odds(self.profile_features)

    @cached_property
    def disease_features(self) -> Features:
        profiles = self.reading.candidates(PROFILE)
        best = ranks(profiles.papers, self.profile_scores) == 0
        genes = np.zeros(len(self.reading.batch), np.uint64)
        genes[profiles.papers[best]] = profiles.traits["gene"][best]
        return disease_features(self.reading, self.knowledge.priors, genes)

    @cached_property
    def diseases(self) -> tuple[Indices, Matrix]:
        """Each paper's likeliest disease, or -1, and the chance that it is right."""
        papers = self.reading.candidates(DISEASE).papers
        scores = self.stages["disease"].log_odds(self.disease_features)
        best = np.flatnonzero(ranks(papers, scores) == 0)
        chosen, chances = (
            np.full(len(self.reading.batch), -1),
            np.full(len(self.reading.batch), _NO_DISEASE_RIGHT),
        )
        chosen[papers.take(best)], chances[papers.take(best)] = best, sigmoid(scores.take(best))
        return chosen, chances

    @cached_property
    def table(self) -> PairTable:
        scores = self.profile_scores, self.stages["therapy"].log_odds(self.therapy_features)
        return PairTable(self.reading, self.knowledge, (self.profile_features, self.therapy_features), scores)

    @cached_property
    def links(self) -> Matrix:
        """For each pair, the chance that a curator would make an item of it."""
        table, links = self.table, np.zeros(len(self.table.pairs))
        links[table.treated] = self.stages["treated"].log_odds(table.treatment[0])
        links[table.untreated] = self.stages["untreated"].log_odds(table.other[0])
        return sigmoid(links) * ~self.grounds.is_incidental

    @cached_property
    def claims(self) -> tuple[Indices, Matrix]:
        """Each pair's likeliest of `CLAIMS`, and its chance. What the abstract plainly states comes first."""
        table, chances = self.table, np.zeros((len(self.table.pairs), len(CLAIMS)))
        first_other = len(TREATMENT_CLAIMS)
        chances[table.treated, :first_other] = self.stages["treatment"].probabilities(table.treatment[1])
        chances[table.untreated, first_other:] = self.stages["other"].probabilities(table.other[1])
        # Abstracts of the rarer types are too few to tell them apart, so the statements' word counts too.
        types = chances[table.untreated, len(SIGNED_CLAIMS) :]
        shares = np.sqrt(types) * np.exp(np.column_stack([table.other[1][name] for name in TYPE_CLAIMS]))
        shares *= (types.sum(axis=1) / shares.sum(axis=1))[:, None]
        chances[table.untreated, len(SIGNED_CLAIMS) :] = shares
        stated = self.grounds.stated
        is_settled = (stated != 0) & (table.pairs.therapies >= 0)
        claims = np.where(is_settled, stated < 0, chances.argmax(axis=1))
        return claims, chances[np.arange(len(claims)), claims]

    @cached_property
    def confidence_features(self) -> Features:
        papers = self.table.pairs.papers
        whole = self.links * self.claims[1] * self.diseases[1].take(papers)
        return {
            "whole": _logit(whole),
            "is treated": self.claims[0] < len(TREATMENT_CLAIMS),
        }

    @cached_property
    def confidences(self) -> Matrix:
        """For each pair, the chance that its finding is wholly right."""
        return sigmoid(self.stages["confidence"].log_odds(self.confidence_features))

    @cached_property
    def level_features(self) -> Features:
        """In what setting the sentences about each pair were found: cells, one patient or a cohort."""
        table, reading = self.table, self.reading
        pairs = table.pairs
        columns = [list(cues.TOPICS).index(setting) for setting in _SETTINGS]
        settings = reading.outline.topics[:, columns] > 0
        features = {"is_precise": table.profiles.traits["is_precise"].take(pairs.profiles)}
        features["is treated"] = pairs.therapies >= 0
        features["is outcome"] = (pairs.therapies < 0) & (self.claims[0] < len(SIGNED_CLAIMS))
        features["is resistance"] = self.claims[0] == 1
        features["prominence"] = self.profile_features["behind"].take(pairs.profiles)
        features["therapy prominence"] = np.append(self.therapy_features["behind"], 0).take(pairs.therapies)
        features["title"] = self.profile_features["title"].take(pairs.profiles)
        for name, setting in zip(_SETTINGS, settings.T, strict=True):
            for kind, own, rows in (
                ("profile", table.profiles, pairs.profiles),
                ("therapy", table.therapies, pairs.therapies),
            ):
                shares = own.total(setting.take(reading.mentions.pieces)) / own.total(reading.roles > 0)
                features[f"{kind} among {name}"] = np.append(shares, 0).take(rows)
        return features

    @cached_property
    def grounds(self) -> Grounds:
        return Grounds(self.table, self.profile_scores)

    @cached_property
    def certainties(self) -> Matrix:
        """For each pair, what decides whether it is firm: the chance that its claim is the right way round.

        It is 1 where the paper states the claim plainly, and 0 where the paper gives no grounds for it.
        """
        claims, chances = self.claims
        certainties = chances * ((claims < len(SIGNED_CLAIMS)) | (self.links >= _LEAST_TYPED))
        certainties[self.is_stated] = 1
        return certainties * self.grounds.support(claims)

    @cached_property
    def is_stated(self) -> Flags:
        is_stated: Flags = (self.grounds.stated != 0) & (
            self.claims[1] >= np.where(self.grounds.is_negative_study, _LEAST_FAILED, _LEAST_STATED)
        )
        return is_stated


def _logit(chances: Matrix) -> Matrix:
    bounded = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.log(bounded) - np.log1p(-bounded)
