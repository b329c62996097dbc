"""What the abstract itself says of each pair, so that no prior makes a finding firm against its paper."""

from functools import cached_property

import numpy as np

from evitier.extraction.arrays import ranks
from evitier.models.decision import Flags, Matrix
from evitier.models.findings.assertions import NOWHERE
from evitier.models.findings.cues import ONLY, VARIANT
from evitier.models.findings.evidence import AKIN, ITSELF, OPPOSITE, OTHER, UNSAID
from evitier.models.findings.knowledge import SIGNED_CLAIMS, SIGNS
from evitier.models.findings.pair_features import PairTable
from evitier.models.findings.subjects import EXPRESSED, WILD
from evitier.text.prose import Indices

_CLOSENESS = np.array([1, 0.6, 0.6, 0.3, 0])
"""By relation: how far an assertion speaks of a pair's own patients."""
_MARGIN = 1.7
_OWN_SHARE = 0.5
_LACKING_SHARE = 0.6


class Grounds:
    def __init__(self, table: PairTable, profile_scores: Matrix) -> None:
        self._table, self._evidence = table, table.evidence
        pairs, profiles, therapies = table.pairs, table.profiles, table.therapies
        self._is_treated = pairs.therapies >= 0
        has_title = np.array([bool(paper.title) for paper in table.reading.batch.papers])
        named = np.bincount(profiles.papers, ~profiles.traits["is_implied"], len(table.reading.batch))
        is_chosen_by = table.profile_traits["title"] | table.profile_traits["population"]
        is_named_first = is_chosen_by | ~has_title.take(profiles.papers)
        self._is_everyones = (named.take(pairs.papers) == 1) & is_named_first.take(pairs.profiles)
        # Variants that are only ever listed with the main one share what is said of "these mutations".
        is_main = ranks(profiles.papers, profile_scores) == 0
        main_sentences = np.zeros(len(table.reading.batch), np.uint64)
        main_sentences[profiles.papers[is_main]] = profiles.sentences[is_main]
        is_listed = (profiles.sentences == main_sentences.take(profiles.papers)) & profiles.traits[
            "is_precise"
        ]
        self.is_main_profile = is_main.take(pairs.profiles)
        self.is_population = (is_main | is_chosen_by | is_listed).take(pairs.profiles)
        drugs = np.bincount(therapies.papers, ~therapies.traits["is_broad"], len(table.reading.batch))
        self._is_sole_drug = (drugs.take(pairs.papers) == 1) & ~self._of_therapy(therapies.traits["is_broad"])
        self._is_precise = profiles.traits["is_precise"].take(pairs.profiles)
        self._is_implied = profiles.traits["is_implied"].take(pairs.profiles)

    @cached_property
    def stated(self) -> Indices:
        """1 or -1 where the paper plainly states good or bad news of a treated pair, never the contrary."""
        evidence, reading = self._evidence, self._table.reading
        is_own = (evidence.relations == ITSELF) | (evidence.relations == OPPOSITE)
        is_own |= (evidence.relations == UNSAID) & self._is_everyones.take(evidence.pairs)
        is_own &= ~self._is_of_others
        is_own &= evidence.is_plain & (evidence.is_direct | self._is_sole_drug.take(evidence.pairs))
        is_result = is_own & ~reading.is_opening.take(evidence.pieces)
        good, bad, same = (self._total(is_result & (evidence.signs == sign)) > 0 for sign in (1, -1, 0))
        stated = np.where(same, 0, good.astype(np.intp) - bad)
        stated[self._has_failed & ~good & self.is_main_profile] = -1
        # An association with expression at large may run either way.
        is_directed = self._table.profiles.traits["state"].take(self._table.pairs.profiles) != EXPRESSED
        signs: Indices = stated * (
            is_directed & self._is_treated & ~self._is_implied & ~self._is_set_aside(stated > 0)
        )
        return signs

    @cached_property
    def is_negative_study(self) -> Flags:
        """Whether a study of just this therapy in just these patients reports that it failed."""
        is_negative: Flags = (self.stated < 0) & (
            self._has_failed | (self._is_everyones & self._is_sole_drug)
        )
        return is_negative

    @cached_property
    def is_incidental(self) -> Flags:
        """Whether a pair has a comparator of which nothing else is said, or a gene that patients lack."""
        therapies, profiles = self._table.therapy_traits, self._table.profile_traits
        is_lacking = self._is_implied & (profiles["contrasted"] > _LACKING_SHARE).take(
            self._table.pairs.profiles
        )
        is_incidental: Flags = is_lacking | self._of_therapy(
            (therapies["comparator"] > 0) & (therapies["asserted"] == 0)
        )
        return is_incidental

    def support(self, claims: Indices) -> Flags:
        """Whether the abstract says what each pair's claim does, and hardly the contrary."""
        evidence = self._evidence
        agrees = evidence.signs == SIGNS.take(claims).take(evidence.pairs)
        bears = np.where(evidence.is_direct, evidence.relations != OTHER, evidence.relations <= OPPOSITE)
        weights = evidence.weights * bears * _CLOSENESS.take(evidence.relations) / (2 - evidence.is_direct)
        # What is said of the patients at large does not vouch for a variant that few of them had.
        vouches = (evidence.relations != UNSAID) | self.is_population.take(evidence.pairs)
        vouches &= ~self._is_of_others
        vouches &= (evidence.relations != AKIN) | ~(self._is_apart & (claims == 0)).take(evidence.pairs)
        # Good news that names no drug is about the paper's own drug, and not about every other that it names.
        traits = self._table.therapy_traits
        is_own_drug = self._is_sole_drug | self._of_therapy(traits["title"] | (traits["share"] > _OWN_SHARE))
        vouches &= evidence.is_direct | (is_own_drug | (claims != 0)).take(evidence.pairs)
        # Longer survival with a drug says nothing of the variant's own prognosis.
        names_drug = self._table.reading.assertions.therapies.take(evidence.assertions) != NOWHERE
        vouches &= self._is_treated.take(evidence.pairs) | ~names_drug | (evidence.signs < 0)
        agreeing = self._total(weights * vouches * agrees) + self._has_succeeded * (claims == 0)
        # What is said of a variant itself outweighs what is said of its gene or of all patients.
        is_said = self._total(agrees & evidence.is_plain & (evidence.relations == ITSELF)) > 0
        counts = ~is_said.take(evidence.pairs) | np.isin(evidence.relations, (ITSELF, OPPOSITE))
        # A resistance mutation arises in tumours that had responded.
        counts &= ~(
            (evidence.relations == AKIN) & (evidence.signs > 0) & self._is_precise.take(evidence.pairs)
        )
        opposed = self._total(weights * (~agrees & evidence.is_plain & counts))
        is_denied = self._total((evidence.signs == 0) & (evidence.relations <= AKIN)) > 0
        has_sign = claims < len(SIGNED_CLAIMS)
        supported = np.where(has_sign, agreeing > _MARGIN * opposed, ~is_denied)
        grounded: Flags = (
            (supported | (self.stated != 0)) & ~self._is_implied & ~self._is_set_aside(claims == 0)
        )
        return grounded

    @cached_property
    def _is_apart(self) -> Flags:
        """Whether a change that few patients had is never named beside the pair's therapy."""
        table = self._table
        therapies = np.append(table.therapies.sentences, np.uint64(0)).take(table.pairs.therapies)
        together = table.profiles.sentences.take(table.pairs.profiles) & therapies
        is_apart: Flags = (together == 0) & self._is_precise & ~self.is_population
        return is_apart

    @cached_property
    def _is_of_others(self) -> Flags:
        """Which good news may be that of other patients than a pair's.

        It is background, holds "only" for some, or is said of wild-type tumours in the same breath.
        """
        table, evidence, reading = self._table, self._evidence, self._table.reading
        is_unsaid, is_narrow = evidence.relations == UNSAID, reading.has(ONLY).take(evidence.pieces)
        is_doubtful = is_unsaid & (is_narrow | reading.is_opening.take(evidence.pieces))
        is_doubtful |= is_narrow & (evidence.relations == AKIN)

        said = reading.assertions
        is_wild = (reading.mentions.traits["state"] == WILD) & (reading.roles == ord(VARIANT))
        rows, mentions = reading.mentions_at(said.profiles)
        is_shared = np.isin(said.places, said.places.take(rows[is_wild.take(mentions)]))
        has_wild = np.bincount(reading.mentions.papers, is_wild, len(reading.batch)) > 0
        is_changed = table.profiles.traits["state"].take(table.pairs.profiles) != WILD
        is_doubtful |= (is_changed & has_wild.take(table.pairs.papers)).take(evidence.pairs) & (
            is_unsaid | (is_shared.take(evidence.assertions) & (evidence.relations != OPPOSITE))
        )
        is_of_others: Flags = is_doubtful & (evidence.signs > 0)
        return is_of_others

    @cached_property
    def _has_failed(self) -> Flags:
        """Whether the therapy is the intervention of a trial that missed its primary endpoint."""
        traits = self._table.therapy_traits
        # Not beating another drug is no proof that a drug fails.
        rivals = traits["comparator arm"] & ~traits["intervention arm"]
        has_rival = np.bincount(self._table.therapies.papers, rivals, len(self._table.reading.batch)) > 0
        return (self._results < 0) & self._is_tested & ~has_rival.take(self._table.pairs.papers)

    @cached_property
    def _has_succeeded(self) -> Flags:
        has_failed: Flags = (self._results > 0) & self._is_tested & self.is_population
        return has_failed

    @cached_property
    def _is_tested(self) -> Flags:
        traits = self._table.therapy_traits
        return self._of_therapy(traits["intervention arm"] & ~traits["comparator arm"])

    @cached_property
    def _results(self) -> Indices:
        return self._table.trial_results.take(self._table.pairs.papers)

    def _is_set_aside(self, is_benefit: Flags) -> Flags:
        """A benefit is never firm in a negative trial, nor for a control arm or a drug that had failed."""
        traits, evidence = self._table.therapy_traits, self._evidence
        is_other = (traits["comparator arm"] & ~traits["intervention arm"]) | (traits["earlier"] > 0)
        is_said = self._total(
            evidence.is_direct & evidence.is_plain & (evidence.relations == ITSELF) & (evidence.signs > 0)
        )
        is_set_aside: Flags = is_benefit & (
            (self._results < 0) | (self._of_therapy(is_other) & (is_said == 0))
        )
        return is_set_aside

    def _of_therapy(self, flags: Flags) -> Flags:
        return np.append(flags, False).take(self._table.pairs.therapies)

    def _total(self, values: Matrix | Flags) -> Matrix:
        return np.bincount(self._evidence.pairs, values, len(self._table.pairs)).astype(np.float64)
