"""The effect in the patients who have one variant."""

from collections.abc import Sequence
from dataclasses import replace

from evitier.domain.assessment import Assessment
from evitier.domain.effects import Effect, main_effect
from evitier.domain.entities import Entity
from evitier.extraction.study.rules import find


def subgroup_effect(effects: Sequence[Effect], variant: str | None, assessment: Assessment) -> Effect | None:
    """The main effect of the widest subgroup that is defined by having this variant."""
    profile = [entity for entity in assessment.entities or () if entity.name == variant]
    own = [effect for effect in effects if _is_subgroup_of(effect, profile, assessment.paper.abstract)]
    widest = min((effect.subgroup.count(";") for effect in own if effect.subgroup), default=0)
    own = [effect for effect in own if effect.subgroup and effect.subgroup.count(";") == widest]
    whole = [replace(effect, subgroup=None, compared=False) for effect in own]
    if not (chosen := main_effect(whole)):
        return None
    # Two arms' numbers tell a patient more than their ratio.
    pairs = (
        each for each in own if each.arm and each.versus is not None and each.endpoint == chosen.endpoint
    )
    return next(pairs, own[whole.index(chosen)])


def _is_subgroup_of(effect: Effect, profile: list[Entity], abstract: str) -> bool:
    parts = effect.subgroup.split("; ") if effect.subgroup else ()
    return any(
        entities_in(part, effect, profile, abstract) and not find("lacking", part.lower()) for part in parts
    )


def entities_in(words: str, effect: Effect, entities: list[Entity], abstract: str) -> list[Entity]:
    """The entities inside the copy of `words` that is nearest to the effect."""
    places = abstract.rfind(words, 0, effect.end), abstract.find(words, effect.start)
    start = min(places, key=lambda place: abs(place - effect.start) if place >= 0 else len(abstract))
    end = start + len(words) if start >= 0 else 0
    return [entity for entity in entities if entity.field == "abstract" and start <= entity.start < end]
