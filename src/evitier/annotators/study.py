"""The `study` annotator."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evitier.annotators.base import Annotator, Explain
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.paper import Paper
from evitier.domain.schema import own_keys
from evitier.domain.study import FactSource, QuotedFact, StudyFacts
from evitier.domain.tasks import DESIGNS, RATING
from evitier.extraction.study.analysis import analysis_of
from evitier.extraction.study.arms import compared_arms, treatment_studied
from evitier.extraction.study.design import design_of
from evitier.extraction.study.effects import effects_in
from evitier.extraction.study.own_study import is_randomised
from evitier.extraction.study.participants import cases_in, participants_in
from evitier.extraction.study.phase import phase_of
from evitier.extraction.study.population import population_of
from evitier.extraction.study.registrations import registrations_in
from evitier.extraction.study.result import result_of
from evitier.extraction.study.text import StudyText, study_texts
from evitier.models.folder import load_bundled
from evitier.text.sentences import Span

_RULES_VERSION = 2
_FEWEST_STARS = 2
_TRIALS = ("randomised trial", "trial", "protocol")
_OF_PEOPLE = (*_TRIALS, "observational", "case report", "systematic review")
_WITHOUT_EFFECTS = ("case report", "preclinical", "review", "guideline", "protocol")
_PHRASES = ("population", "intervention", "comparator")


class _StudyDraft(NamedTuple):
    paper: Paper
    text: StudyText
    facts: StudyFacts
    spans: dict[QuotedFact, Span | None]
    """Where in the batch's plain text the facts stand."""


class StudyAnnotator(Annotator):
    adds = own_keys("study", "expected_rating")

    def __init__(self) -> None:
        self.designs = load_bundled(DESIGNS.name)
        self.ratings = load_bundled(RATING.name)
        self.fingerprint = f"{self.designs.fingerprint}.{self.ratings.fingerprint}.{_RULES_VERSION}"

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        logits = self.designs.decision.calibrate(self.designs.logits(batch)).tolist()
        drafts = [
            _StudyDraft(paper, text, StudyFacts(design_of(text, paper.publication_types, own_logits)), {})
            for paper, text, own_logits in zip(batch.papers, batch.shared(study_texts), logits, strict=True)
        ]
        for assessment, draft in zip(assessments, drafts, strict=True):
            assessment.study = draft.facts
        _read(drafts)
        _quote(batch, drafts)
        stars = _FEWEST_STARS + self.ratings.predict(batch).probabilities.sum(axis=1)
        for assessment, rating in zip(assessments, stars.round(2).tolist(), strict=True):
            assessment.expected_rating = rating


def _read(drafts: list[_StudyDraft]) -> None:
    """Add the facts that each design has."""
    measuring = [draft for draft in drafts if draft.facts.design not in _WITHOUT_EFFECTS]
    effects = effects_in([draft.paper for draft in measuring], [draft.text.segments for draft in measuring])
    for draft, own in zip(measuring, effects, strict=True):
        draft.facts.effects = own
    of_people = [draft for draft in drafts if draft.facts.design in _OF_PEOPLE]
    for step in (_add_size, _add_population, _add_trial_details, _add_arms, _add_result):
        for draft in of_people:
            step(draft)


def _add_size(draft: _StudyDraft) -> None:
    _, text, facts, spans = draft
    assert facts.design
    if count := cases_in(text) if facts.design == "case report" else participants_in(text, facts.design):
        facts.participants, facts.counted = count.value, "people" if count.of_people else "samples"
        spans["participants"] = count.start, count.end


def _add_population(draft: _StudyDraft) -> None:
    draft.spans["population"] = population_of(draft.text)


def _add_trial_details(draft: _StudyDraft) -> None:
    paper, text, facts, _ = draft
    facts.registrations = registrations_in(paper.title, paper.abstract)
    if facts.design in ("randomised trial", "trial"):
        facts.analysis = analysis_of(text)
    if facts.design in _TRIALS:
        facts.phase = phase_of(text, paper.publication_types, pooled=facts.analysis == "pooled")


def _add_arms(draft: _StudyDraft) -> None:
    _, text, facts, spans = draft
    if facts.design == "randomised trial" or (facts.design == "protocol" and is_randomised(text)):
        arms = compared_arms(text, is_own_report=not facts.analysis)
    else:
        arms = treatment_studied(text, is_trial=facts.design in _TRIALS and not facts.analysis)
    spans["intervention"], spans["comparator"] = arms


def _add_result(draft: _StudyDraft) -> None:
    _, text, facts, spans = draft
    if facts.design != "randomised trial" or facts.analysis:
        return
    if verdict := result_of(text, facts.phase, has_comparator=spans["comparator"] is not None):
        facts.result = "positive" if verdict.is_positive else "negative"
        spans["result"] = text.starts[verdict.piece], text.starts[verdict.piece + 1] - 1


def _quote(batch: Batch, drafts: list[_StudyDraft]) -> None:
    """Give each fact its place in the paper's own text, and each phrase the paper's own spelling."""
    found = [
        (paper, facts, fact, span)
        for paper, _, facts, spans in drafts
        for fact, span in spans.items()
        if span
    ]
    if not found:
        return
    starts, ends = np.array([span for *_, span in found]).T
    places = zip(*(column.tolist() for column in batch.prose.locate(starts, ends)), strict=True)
    for (paper, facts, fact, _), (in_title, start, end) in zip(found, places, strict=True):
        facts.sources.append(FactSource(fact, "title" if in_title else "abstract", start, end))
        if fact in _PHRASES:
            setattr(facts, fact, (paper.title if in_title else paper.abstract)[start:end])
