"""Read the facts that each design has, and quote them from the papers' own text."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.study import FactSource, QuotedFact, StudyFacts
from evitier.extraction.drug_names import DrugNames
from evitier.extraction.study.arms import other_arms, randomised_arms
from evitier.extraction.study.controls import control_group
from evitier.extraction.study.design import design_of
from evitier.extraction.study.effects import OwnedEffect, effects_in
from evitier.extraction.study.participants import participants_in
from evitier.extraction.study.population import population_of
from evitier.extraction.study.primary_endpoint import primary_endpoint
from evitier.extraction.study.regimens import Pair, RegimenPhrases
from evitier.extraction.study.registrations import registrations_in
from evitier.extraction.study.result import result_of
from evitier.extraction.study.rules import find
from evitier.extraction.study.text import Quote, StudyText, study_texts
from evitier.extraction.study.trial_design import analysis_of, is_randomised, phase_of
from evitier.text.sentences import Span

_TRIALS = ("randomised trial", "trial", "protocol")
_OF_PEOPLE = (*_TRIALS, "observational", "case report", "systematic review")
_WITHOUT_EFFECTS = ("case report", "preclinical", "review", "guideline", "protocol")
_PHRASES = ("population", "intervention", "comparator")


@dataclass(slots=True)
class _PaperFacts:
    assessment: Assessment
    text: StudyText
    facts: StudyFacts
    quotes: dict[QuotedFact, Quote | None] = field(default_factory=dict)
    effects: list[OwnedEffect] = field(default_factory=list)


def study_facts(
    batch: Batch, assessments: Sequence[Assessment], logits: Sequence[Sequence[float]]
) -> list[StudyFacts]:
    """The facts of a batch's papers, from their entities and the design classifier's log-odds."""
    readings = [
        _PaperFacts(each, text, StudyFacts(design_of(text, each.paper.publication_types, own)))
        for each, text, own in zip(assessments, study_texts(batch), logits, strict=True)
    ]
    for reading in readings:
        if reading.facts.design not in _WITHOUT_EFFECTS:
            reading.effects = effects_in(reading.text)
    of_people = [reading for reading in readings if reading.facts.design in _OF_PEOPLE]
    for step in (_add_size, _add_population, _add_trial_details, _add_arms, _add_result):
        for reading in of_people:
            step(reading)
    _quote(batch, readings)
    return [reading.facts for reading in readings]


def _add_size(reading: _PaperFacts) -> None:
    facts = reading.facts
    assert facts.design
    if count := participants_in(reading.text, facts.design):
        facts.participants, facts.counted = count.value, "people" if count.of_people else "samples"
        reading.quotes["participants"] = Quote(count.start, count.end, count.rule)


def _add_population(reading: _PaperFacts) -> None:
    reading.quotes["population"] = population_of(reading.text)


def _add_trial_details(reading: _PaperFacts) -> None:
    paper, facts = reading.assessment.paper, reading.facts
    facts.registrations = registrations_in(paper.title, paper.abstract)
    if facts.design in ("randomised trial", "trial"):
        facts.analysis = analysis_of(reading.text)
    if facts.design in _TRIALS:
        facts.phase = phase_of(reading.text, paper.publication_types, pooled=facts.analysis == "pooled")


def _add_arms(reading: _PaperFacts) -> None:
    text, design = reading.text, reading.facts.design
    is_trial = design in _TRIALS
    is_main_report = is_trial and not reading.facts.analysis
    if not is_trial and not _may_name_treatment(reading):
        arms: Pair = None, control_group(text)
    else:
        paper = RegimenPhrases(text, DrugNames(reading.assessment))
        if design == "randomised trial" or (design == "protocol" and is_randomised(text)):
            arms = randomised_arms(paper, is_main_report=is_main_report)
        else:
            arms = other_arms(paper, is_trial=is_trial, is_main_report=is_main_report)
    reading.quotes["intervention"], reading.quotes["comparator"] = (each and each.quote for each in arms)


def _may_name_treatment(reading: _PaperFacts) -> bool:
    """Most papers other than trials do not, and are not worth reading for one."""
    fields = [each.field for each in reading.assessment.entities or () if each.kind == "therapy"]
    is_given = fields and reading.text.has("treated")
    return bool("title" in fields or is_given or find("treatment noun", reading.text.piece(0)))


def _add_result(reading: _PaperFacts) -> None:
    text, facts = reading.text, reading.facts
    has_result = facts.design == "randomised trial" and not facts.analysis
    endpoint = primary_endpoint(text) if has_result or reading.effects else None
    for each in reading.effects:
        each.effect.primary = endpoint is not None and each.effect.endpoint in endpoint.names
    if not has_result:
        return
    comparing = (text.in_context(at, cue) for at in range(len(text)) for cue in ("comparator", "placebo"))
    has_comparator = reading.quotes["comparator"] is not None or any(comparing)
    if verdict := result_of(text, endpoint, facts.phase, has_comparator=has_comparator):
        facts.result = "positive" if verdict.is_positive else "negative"
        start, end = text.span(verdict.piece)
        reading.quotes["result"] = Quote(start, end - 1, verdict.rule)


def _quote(batch: Batch, readings: list[_PaperFacts]) -> None:
    """Give each fact its place in the paper's own text, and each phrase the paper's own spelling."""
    spans: list[Span] = []
    for reading in readings:
        spans += (quote[:2] for quote in reading.quotes.values() if quote)
        for effect, owner, _ in reading.effects:
            spans += filter(None, ((effect.start, effect.end), owner.arm, *owner.subgroup))
    located = batch.prose.locate(*np.array(spans, np.intp).reshape(-1, 2).T)
    places = dict(zip(spans, zip(*(column.tolist() for column in located), strict=True), strict=True))
    for reading in readings:
        paper, facts = reading.assessment.paper, reading.facts
        for fact, quote in reading.quotes.items():
            if quote:
                in_title, start, end = places[quote[:2]]
                facts.sources.append(
                    FactSource(fact, "title" if in_title else "abstract", start, end, quote.rule)
                )
                if fact in _PHRASES:
                    setattr(facts, fact, (paper.title if in_title else paper.abstract)[start:end])
        for effect, owner, _ in reading.effects:
            _, effect.start, effect.end = places[effect.start, effect.end]
            effect.arm = paper.abstract[slice(*places[owner.arm][1:])] if owner.arm else None
            parts = (paper.abstract[slice(*places[each][1:])] for each in owner.subgroup)
            effect.subgroup = "; ".join(dict.fromkeys(parts)) or None
            facts.effects.append(effect)
