"""What a drafted finding can claim, in CIViC's values."""

from evitier.domain.significance import takeaway

Values = tuple[str, str, str]
"""Type, direction and significance."""

_DRAFTED: tuple[Values, ...] = (
    ("predictive", "supports", "sensitivity/response"),
    ("predictive", "supports", "resistance"),
    ("prognostic", "supports", "better outcome"),
    ("prognostic", "supports", "poor outcome"),
    ("prognostic", "does not support", "n/a"),
    ("diagnostic", "supports", "positive"),
    ("predisposing", "supports", "predisposition"),
    ("oncogenic", "supports", "oncogenicity"),
    ("functional", "supports", "unknown"),
)
VALUES = {takeaway(*values): values for values in _DRAFTED}
CLAIMS = tuple(VALUES)
"""Saved models depend on this order."""
TREATMENT_CLAIMS, OUTCOME_CLAIMS, TYPE_CLAIMS = CLAIMS[:2], CLAIMS[2:5], CLAIMS[5:]
BENEFIT, NO_BENEFIT = TREATMENT_CLAIMS
SIGNS = dict(zip((*TREATMENT_CLAIMS, *OUTCOME_CLAIMS), (1, -1, 1, -1, 0), strict=True))
"""Whether a claim is good news, bad news or that of no difference. The other types are none of these."""
IF_DENIED: dict[str, Values] = {
    BENEFIT: ("predictive", "does not support", "resistance"),
    NO_BENEFIT: ("predictive", "does not support", "sensitivity/response"),
}
"""For a paper that only denies the contrary."""
