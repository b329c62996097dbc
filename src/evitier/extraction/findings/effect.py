"""The effect that is about a finding's own patients and therapy."""

from evitier.domain.assessment import Assessment
from evitier.domain.effects import Effect, main_effect
from evitier.domain.entities import Entity
from evitier.domain.findings import Finding
from evitier.domain.study import StudyFacts
from evitier.extraction.subgroups import entities_in, subgroup_effect


def effect_of(finding: Finding, assessment: Assessment) -> Effect | None:
    """A subgroup's effect if it is the profile's, or else the whole study's if all had the profile."""
    study, entities = assessment.study, assessment.entities or []
    if not (study and study.effects and finding.type in ("predictive", "prognostic")):
        return None
    abstract = assessment.paper.abstract
    names = {therapy.name for therapy in finding.therapies}
    if not (names or any(effect.subgroup for effect in study.effects)):
        return None
    therapies = [entity for entity in entities if entity.kind == "therapy"]
    if names and (_is_lesser_arm(finding, assessment) or not _is_studied(names, therapies, study)):
        return None
    effects = [effect for effect in study.effects if _is_own_arm(effect, names, therapies, abstract)]
    # Of variants that are needed together, the last sets the patients apart.
    variant = finding.profile.rpartition(" AND ")[2]
    profile = [entity for entity in entities if entity.name == variant]
    if effect := subgroup_effect(effects, variant, assessment):
        return effect
    if names and _all_have(profile, assessment, study):
        return main_effect([effect for effect in effects if not effect.prognostic])
    return None


def _quoted(entities: list[Entity], study: StudyFacts, fact: str) -> list[Entity]:
    """Those of the entities that stand in the words of one of the study's facts."""
    return [
        entity
        for source in study.sources
        if source.fact == fact
        for entity in entities
        if entity.field == source.field and entity.start < source.end and source.start < entity.end
    ]


def _is_lesser_arm(finding: Finding, assessment: Assessment) -> bool:
    """A trial of three drugs that also gives two of them reports the three first."""
    names = {therapy.name for therapy in finding.therapies}
    return any(
        other.interaction == "combination" and names < {therapy.name for therapy in other.therapies}
        for other in assessment.findings or ()
    )


def _is_studied(names: set[str], therapies: list[Entity], study: StudyFacts) -> bool:
    """Whether the study's numbers can be these therapies': they are its intervention, or else its subject."""
    studied = _quoted(therapies, study, "intervention") or [
        each for each in therapies if each.field == "title"
    ]
    return not names.isdisjoint(entity.name for entity in studied or therapies)


def _is_own_arm(effect: Effect, names: set[str], therapies: list[Entity], abstract: str) -> bool:
    if not effect.arm:
        return True
    named = {entity.name for entity in entities_in(effect.arm, effect, therapies, abstract)}
    return bool(named) and named <= names


def _all_have(profile: list[Entity], assessment: Assessment, study: StudyFacts) -> bool:
    """Whether the study took only patients with the profile, and so compares them with no others."""
    is_chosen_by = _quoted(profile, study, "population")
    if not is_chosen_by and not study.population:
        is_chosen_by = [entity for entity in profile if entity.field == "title"]
    if not is_chosen_by:
        return False
    variants = [entity for entity in assessment.entities or () if entity.kind == "variant"]
    if (
        " or " in (study.population or "")
        and len({each.name for each in _quoted(variants, study, "population")}) > 1
    ):
        return False
    gene = profile[0].name.partition(" ")[0]
    has_wild_type = any(entity.name == f"{gene} Wildtype" != profile[0].name for entity in variants)
    return not has_wild_type
