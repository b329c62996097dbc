"""What a reader corrected of a study's facts, and the facts as they then stand."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from evitier.domain.effects import Effect, main_effect
from evitier.domain.study import Design, StudyFacts, headline_effect


class FactCorrections(TypedDict, total=False):
    """Only the facts that a reader gave. None says that the paper has no such fact."""

    design: Design | None
    phase: str | None
    analysis: Literal["secondary", "pooled"] | None
    participants: int | None
    population: str | None
    intervention: str | None
    comparator: str | None
    result: Literal["positive", "negative"] | None
    main_effect: Effect | None


FACTS = tuple(FactCorrections.__annotations__)
_TRIALS = ("randomised trial", "trial")
_ONLY_IN = {"phase": (*_TRIALS, "protocol"), "analysis": _TRIALS, "result": ("randomised trial",)}


@dataclass
class CorrectedStudy(StudyFacts):
    corrected: list[str] = field(default_factory=list)
    """Those of `FACTS` that are a reader's, and so are not quoted from the paper."""


def corrected_facts(facts: StudyFacts | None) -> list[str]:
    return facts.corrected if isinstance(facts, CorrectedStudy) else []


def fact_of(facts: StudyFacts | None, name: str) -> object:
    """One of `FACTS`."""
    facts = facts or StudyFacts()
    return main_effect(facts.effects) if name == "main_effect" else getattr(facts, name)


def with_corrections(read: StudyFacts | None, corrections: FactCorrections) -> StudyFacts | None:
    """The facts that were `read` from the abstract, with a reader's in their place."""
    if not corrections:
        return read
    values: dict[str, Any] = {**vars(read or StudyFacts()), **corrections}
    values.pop("main_effect", None)
    study = CorrectedStudy(**values, corrected=[name for name in FACTS if name in corrections])
    study.sources = [each for each in study.sources if each.fact not in corrections]
    if "main_effect" in corrections:
        # Any other result of the whole study could be chosen in the place of the reader's.
        given = corrections["main_effect"]
        study.effects = [*filter(None, [given]), *(each for each in study.effects if each.subgroup)]
    if "participants" in corrections:
        study.counted = "people" if study.participants else None
    # What was read only because of a mistaken design goes with it.
    for name, designs in _ONLY_IN.items():
        if "design" in corrections and name not in corrections and study.design not in designs:
            setattr(study, name, None)
    return study


def following_correction(
    effect: Effect | None, read: StudyFacts | None, corrections: FactCorrections
) -> Effect | None:
    """A finding's effect. Where that is the study's main effect, it changes with it."""
    if not effect or (effect.end and "main_effect" not in corrections):
        return effect
    read = read or StudyFacts()
    main = main_effect(read.effects)
    places = [(each.start, each.end) for each in (main, headline_effect(read)) if each]
    # A reader's effect has no place in the abstract.
    is_main = not effect.end or (effect.start, effect.end) in places
    return corrections.get("main_effect", main) if is_main else effect
