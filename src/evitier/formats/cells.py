"""An assessment as the cells of a table's row."""

from collections.abc import Callable
from typing import Any

from evitier.domain import schema
from evitier.domain.assessment import Assessment
from evitier.domain.entities import EntityKind, prominent_names
from evitier.domain.finding_reviews import standing_findings
from evitier.domain.key_sentences import KEY_ROLES
from evitier.domain.study import StudyFacts
from evitier.domain.tasks import LEVELS
from evitier.wording.finding_line import finding_cells
from evitier.wording.study_line import fact_words, study_line

ENTITY_COLUMNS: dict[EntityKind, str] = {
    "gene": "genes",
    "variant": "variants",
    "disease": "diseases",
    "therapy": "therapies",
}
_WITHOUT_CELLS = {"out_of_scope", "doubt", "type_probabilities", "expected_rating", *schema.NOT_STORED}


def cells(assessment: Assessment) -> dict[str, Any]:
    """A cell for each key of the result that has a value, or the several cells that stand for it."""
    values, found = schema.values(assessment), dict(assessment.extras)
    for name in schema.RESULT:
        found.pop(name, None)
        value = values.get(name)
        if value is None and name not in schema.REQUIRED:
            continue
        # A library overrules a field's cell through `extras`.
        is_overruled = name in assessment.extras
        if name in _SPECIAL and not is_overruled:
            found |= _SPECIAL[name](assessment)
        elif (is_overruled or name not in _WITHOUT_CELLS) and (name in schema.REQUIRED or value != []):
            found[name] = value
    return found


def _level_cells(assessment: Assessment) -> dict[str, Any]:
    notes = [f"possible {level}" for level in assessment.tentative_levels]
    notes += ["retracted"] * assessment.paper.retracted + ["out of scope"] * assessment.out_of_scope
    return {"levels": assessment.levels, "caution": notes}


def _probability_cells(assessment: Assessment) -> dict[str, Any]:
    return {f"probability_{level}": (assessment.probabilities or {}).get(level) for level in LEVELS.labels}


def _review_cells(assessment: Assessment) -> dict[str, Any]:
    return {"needs_review": assessment.needs_review if assessment.status == "ok" else None}


def _sentence_cells(assessment: Assessment) -> dict[str, Any]:
    found = {role: text for roles, text in assessment.key_sentences for role in roles}
    return {role: found.get(role) for role in KEY_ROLES}


def _finding_cells(assessment: Assessment) -> dict[str, Any]:
    return {"findings": finding_cells(standing_findings(assessment.findings or [], assessment.sentences))}


def _entity_cells(assessment: Assessment) -> dict[str, Any]:
    entities = assessment.entities or []
    return {column: prominent_names(entities, kind) for kind, column in ENTITY_COLUMNS.items()}


def _study_cells(assessment: Assessment) -> dict[str, Any]:
    """The same columns for every study; the `_phrase` ones are quoted from the paper."""
    facts = assessment.study or StudyFacts()
    return {
        "study": study_line(facts),
        "design": facts.design,
        "phase": facts.phase,
        "participants": facts.participants,
        "result": "no results" if facts.design == "protocol" else facts.result,
        "main_effect": fact_words(facts, "main_effect") or None,
        "population_phrase": facts.population,
        "intervention_phrase": facts.intervention,
        "comparator_phrase": facts.comparator,
        "registrations": facts.registrations,
    }


_SPECIAL: dict[str, Callable[[Assessment], dict[str, Any]]] = {
    "levels": _level_cells,
    "probabilities": _probability_cells,
    "needs_review": _review_cells,
    "sentences": _sentence_cells,
    "entities": _entity_cells,
    "study": _study_cells,
    "findings": _finding_cells,
}
