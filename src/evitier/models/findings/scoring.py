"""The regressions that rank a batch's candidates, applied one after another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evitier.extraction.arrays import ranks
from evitier.extraction.findings.checks import failed_check
from evitier.extraction.findings.claims import CLAIMS, SIGNS, TREATMENT_CLAIMS, TYPE_CLAIMS
from evitier.extraction.findings.reading import BatchReading
from evitier.extraction.findings.regimens import regimens_of
from evitier.extraction.findings.results import BAD
from evitier.extraction.findings.suggestions import SuggestedClaim, suggestion_of
from evitier.extraction.findings.support import (
    is_sole_drug,
    is_sole_profile,
    stated_sign,
    trial_sign,
)
from evitier.models.decision import Matrix, sigmoid
from evitier.models.findings.pair_features import PairTable
from evitier.models.findings.pretrained import Pretrained
from evitier.models.findings.prominence import disease_features, profile_features, therapy_features
from evitier.models.findings.regression import Features, Regression
from evitier.text.prose import Indices

STAGES = ("profile", "therapy", "disease", "treated", "treatment", "untreated", "other", "confidence")

# The least chance of being curated at which a pair is drafted.
_LEAST_FIRST, _LEAST_TREATED, _LEAST_UNTREATED, _LEAST_TYPED = 0.02, 0.24, 0.10, 0.18
_LEAST_STATED, _LEAST_CLASS, _LEAST_UNSTATED_GENE = 0.15, 0.65, 0.5
# The least chance of its claim at which a plain statement, or a negative study, is taken at its word.
_BELIEVED, _BELIEVED_FAILURE = 0.45, 0.15
_LEAST_FIRM_TYPED = 0.3
_NO_DISEASE_RIGHT = 0.3


@dataclass
class Scoring:
    """Each step needs only the `stages` before it, so training fits them in turn."""

    reading: BatchReading
    pretrained: Pretrained
    stages: dict[str, Regression]

    @cached_property
    def profile_features(self) -> Features:
        return profile_features(self.reading, self.pretrained.priors)

    @cached_property
    def therapy_features(self) -> Features:
        return therapy_features(self.reading, self.pretrained.priors)

    @cached_property
    def profile_scores(self) -> Matrix:
        return self.stages["profile"].log_odds(self.profile_features)

    @cached_property
    def disease_features(self) -> Features:
        profiles = self.reading.profiles
        best = ranks(profiles.papers, self.profile_scores) == 0
        genes = np.zeros(len(self.reading.batch), np.uint64)
        genes[profiles.papers[best]] = profiles.traits["gene"][best]
        return disease_features(self.reading, self.pretrained.priors, genes)

    @cached_property
    def diseases(self) -> tuple[Indices, Matrix]:
        """Each paper's likeliest disease, or -1, and the chance that it is right."""
        papers, count = self.reading.diseases.papers, len(self.reading.batch)
        scores = self.stages["disease"].log_odds(self.disease_features)
        best = np.flatnonzero(ranks(papers, scores) == 0)
        chosen, chances = np.full(count, -1), np.full(count, _NO_DISEASE_RIGHT)
        chosen[papers.take(best)], chances[papers.take(best)] = best, sigmoid(scores.take(best))
        return chosen, chances

    @cached_property
    def table(self) -> PairTable:
        therapy_scores = self.stages["therapy"].log_odds(self.therapy_features)
        return PairTable(
            self.reading, self.pretrained, self.therapy_features, self.profile_scores, therapy_scores
        )

    @cached_property
    def links(self) -> Matrix:
        """For each pair, the chance that a curator would make an item of it."""
        table, links = self.table, np.zeros(len(self.table.pairs))
        links[table.treated] = self.stages["treated"].log_odds(table.treatment[0])
        links[table.untreated] = self.stages["untreated"].log_odds(table.other[0])
        return sigmoid(links)

    @cached_property
    def claims(self) -> tuple[Indices, Matrix, Matrix]:
        """Each pair's likeliest of `CLAIMS`, its chance, and its certainty: 1 if the paper states it."""
        table, chances = self.table, np.zeros((len(self.table.pairs), len(CLAIMS)))
        first_other, first_typed = len(TREATMENT_CLAIMS), len(SIGNS)
        chances[table.treated, :first_other] = self.stages["treatment"].probabilities(table.treatment[1])
        chances[table.untreated, first_other:] = self.stages["other"].probabilities(table.other[1])
        # Abstracts of the rarer types are too few to tell them apart, so the statements' word counts too.
        types = chances[table.untreated, first_typed:]
        shares = np.sqrt(types) * np.exp(np.column_stack([table.other[1][name] for name in TYPE_CLAIMS]))
        chances[table.untreated, first_typed:] = shares * (types.sum(axis=1) / shares.sum(axis=1))[:, None]
        claims, believed = chances.argmax(axis=1), np.full(len(chances), np.inf)
        for row in table.treated[self.links[table.treated] >= _LEAST_STATED / 2].tolist():
            if sign := stated_sign(pair := table.pairs[row]):
                has_failed = sign == BAD and (
                    trial_sign(pair) or (is_sole_profile(pair) and is_sole_drug(pair))
                )
                claims[row], believed[row] = sign == BAD, _BELIEVED_FAILURE if has_failed else _BELIEVED
        own = chances[np.arange(len(claims)), claims]
        certainties = own * ((claims < first_typed) | (self.links >= _LEAST_FIRM_TYPED))
        return claims, own, np.where(own >= believed, 1, certainties)

    @cached_property
    def suggestions(self) -> dict[int, SuggestedClaim]:
        """The pairs that are worth showing and that no check rules out, by their rows."""
        table, (claims, chances, certainties) = self.table, self.claims
        least = np.where(table.therapies < 0, _LEAST_UNTREATED, _LEAST_TREATED)
        least[claims >= len(SIGNS)] = _LEAST_TYPED
        least[certainties == 1] = _LEAST_STATED
        least[np.append(self.reading.therapies.traits["is_broad"], False).take(table.therapies)] = (
            _LEAST_CLASS
        )
        likely = np.flatnonzero(self.links >= _LEAST_FIRST)
        likely = likely.take(np.lexsort((-(self.links * chances).take(likely), table.papers.take(likely))))
        suggestions, last_paper = {}, None
        for row, claim, link, wanted in zip(
            *(each.tolist() for each in (likely, claims[likely], self.links[likely], least[likely])),
            strict=True,
        ):
            pair = table.pairs[row]
            # A gene that is only named, with nothing said of it or of a therapy, is no finding.
            is_unstated = (
                pair.profile.subject.is_implied and not pair.evidence and link < _LEAST_UNSTATED_GENE
            )
            if is_unstated or (link < wanted and pair.paper is last_paper):
                continue
            suggestion = suggestion_of(self.reading, pair, CLAIMS[claim])
            check = failed_check(suggestion)
            if check:
                suggestion.doubt, suggestion.is_firm = check.name, check.consequence == "low confidence"
            if not check or check.consequence != "no finding":
                suggestions[row], last_paper = suggestion, pair.paper
        regimens_of.cache_clear()  # It would hold this batch in memory until the next.
        return suggestions

    @cached_property
    def confidence_features(self) -> Features:
        rows, suggestions = np.array(list(self.suggestions), np.intp), self.suggestions.values()
        whole = (self.links * self.claims[1] * self.diseases[1].take(self.table.papers)).take(rows)
        whole = np.clip(whole, 1e-4, 1 - 1e-4)
        is_treated = self.table.therapies.take(rows) >= 0
        return {
            "whole": np.log(whole) - np.log1p(-whole),
            "is treated": is_treated,
            "is firm": np.array([each.is_firm for each in suggestions], bool),
            "is named": np.array([bool(each.naming_support) for each in suggestions], bool),
            "is combined": np.array([bool(each.combinations) for each in suggestions], bool),
            "is class": np.array(
                [bool(each.pair.therapy and each.pair.therapy.subject.is_class) for each in suggestions], bool
            ),
            "is first profile": np.array([not each.pair.profile.rank for each in suggestions], bool),
            "is doubted": np.array([bool(each.doubt) for each in suggestions], bool),
        }

    @cached_property
    def confidences(self) -> Matrix:
        """For each suggestion, the chance that its finding is wholly right."""
        return sigmoid(self.stages["confidence"].log_odds(self.confidence_features))
