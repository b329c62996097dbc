"""The one table from CIViC's type, direction and significance to what a claim means for a patient."""

from enum import StrEnum


class ClinicalEffect(StrEnum):
    BENEFIT = "benefit"
    NO_BENEFIT_FOUND = "no benefit found"
    """The marker does not select those who benefit, which is no proof that the therapy fails."""
    RESISTANCE = "resistance"
    REDUCED_SENSITIVITY = "reduced sensitivity"
    NO_RESISTANCE_FOUND = "no resistance found"
    """No proof of benefit."""
    ADVERSE_RESPONSE = "adverse response"
    NO_ADVERSE_RESPONSE_FOUND = "no adverse response found"
    BETTER_OUTCOME = "better outcome"
    POOR_OUTCOME = "poor outcome"
    NO_LINK_TO_OUTCOME = "no link to outcome found"
    SUPPORTS_DIAGNOSIS = "supports the diagnosis"
    DOES_NOT_SUPPORT_DIAGNOSIS = "does not support the diagnosis"
    EXCLUDES_DIAGNOSIS = "speaks against the diagnosis"
    DOES_NOT_EXCLUDE_DIAGNOSIS = "does not exclude the diagnosis"
    PREDISPOSES = "predisposes"
    NO_PREDISPOSITION_FOUND = "no predisposition found"
    PROTECTS = "protects"
    NO_PROTECTION_FOUND = "no protection found"
    ONCOGENIC = "oncogenic"
    NOT_FOUND_ONCOGENIC = "not found oncogenic"
    GAIN_OF_FUNCTION = "gain of function"
    LOSS_OF_FUNCTION = "loss of function"
    UNALTERED_FUNCTION = "unaltered function"
    NEOMORPHIC = "neomorphic"
    DOMINANT_NEGATIVE = "dominant negative"
    FUNCTION_NOT_FOUND = "no such change of function found"
    UNCLEAR = "unclear"


_E = ClinicalEffect
DIRECTIONS = ("supports", "does not support")

# For each type and significance: what supporting it means, and what not supporting it means.
EFFECTS: dict[str, dict[str, tuple[ClinicalEffect, ClinicalEffect]]] = {
    "predictive": {
        "sensitivity/response": (_E.BENEFIT, _E.NO_BENEFIT_FOUND),
        "resistance": (_E.RESISTANCE, _E.NO_RESISTANCE_FOUND),
        "reduced sensitivity": (_E.REDUCED_SENSITIVITY, _E.NO_RESISTANCE_FOUND),
        "adverse response": (_E.ADVERSE_RESPONSE, _E.NO_ADVERSE_RESPONSE_FOUND),
        "n/a": (_E.UNCLEAR, _E.UNCLEAR),
    },
    "prognostic": {
        "better outcome": (_E.BETTER_OUTCOME, _E.NO_LINK_TO_OUTCOME),
        "poor outcome": (_E.POOR_OUTCOME, _E.NO_LINK_TO_OUTCOME),
        "n/a": (_E.UNCLEAR, _E.NO_LINK_TO_OUTCOME),
    },
    "diagnostic": {
        "positive": (_E.SUPPORTS_DIAGNOSIS, _E.DOES_NOT_SUPPORT_DIAGNOSIS),
        "negative": (_E.EXCLUDES_DIAGNOSIS, _E.DOES_NOT_EXCLUDE_DIAGNOSIS),
    },
    "predisposing": {
        "predisposition": (_E.PREDISPOSES, _E.NO_PREDISPOSITION_FOUND),
        "protectiveness": (_E.PROTECTS, _E.NO_PROTECTION_FOUND),
    },
    "oncogenic": {
        "oncogenicity": (_E.ONCOGENIC, _E.NOT_FOUND_ONCOGENIC),
        "protectiveness": (_E.PROTECTS, _E.NO_PROTECTION_FOUND),
    },
    "functional": {
        "gain of function": (_E.GAIN_OF_FUNCTION, _E.FUNCTION_NOT_FOUND),
        "loss of function": (_E.LOSS_OF_FUNCTION, _E.FUNCTION_NOT_FOUND),
        "unaltered function": (_E.UNALTERED_FUNCTION, _E.UNCLEAR),
        "neomorphic": (_E.NEOMORPHIC, _E.FUNCTION_NOT_FOUND),
        "dominant negative": (_E.DOMINANT_NEGATIVE, _E.FUNCTION_NOT_FOUND),
        "unknown": (_E.UNCLEAR, _E.UNCLEAR),
    },
}


def clinical_effect(evidence_type: str, direction: str, significance: str) -> ClinicalEffect:
    """What CIViC's three values mean, in any letter case. Values that CIViC does not allow are `UNCLEAR`."""
    effects = EFFECTS.get(evidence_type.lower(), {}).get(significance.lower() or "n/a")
    direction = direction.lower()
    return effects[DIRECTIONS.index(direction)] if effects and direction in DIRECTIONS else _E.UNCLEAR


# A paper's words seldom settle the finer differences, so findings are learnt and compared in these terms.
_TAKEAWAYS = {
    _E.NO_BENEFIT_FOUND: "no benefit",
    _E.RESISTANCE: "no benefit",
    _E.REDUCED_SENSITIVITY: "no benefit",
    _E.NO_LINK_TO_OUTCOME: "no effect on outcome",
}


EFFECT_NAMES = (*(each.value for each in ClinicalEffect), "no benefit")


def effects_named(name: str) -> list[ClinicalEffect]:
    """For one of `EFFECT_NAMES`. `no benefit` stands for resistance and its like."""
    return [each for each in ClinicalEffect if name in (each.value, _TAKEAWAYS.get(each))]


def takeaway(evidence_type: str, direction: str, significance: str) -> str:
    """The `clinical_effect` in broader words. Other types than these two stand for themselves."""
    if evidence_type.lower() not in ("predictive", "prognostic"):
        return evidence_type.lower()
    effect = clinical_effect(evidence_type, direction, significance)
    return _TAKEAWAYS.get(effect, effect.value)
