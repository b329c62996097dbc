"""The values that CIViC allows an evidence item, in lower case, and how CIViC spells them."""

from collections.abc import Sequence

from evitier.domain.significance import EFFECTS
from evitier.errors import UsageError

SIGNIFICANCES = {kind: tuple(significances) for kind, significances in EFFECTS.items()}
"""For each type of evidence."""
INTERACTIONS = ("combination", "substitutes", "sequential")
COLUMNS = (
    "molecular_profile",
    "molecular_profile_id",
    "disease",
    "doid",
    "phenotypes",
    "therapies",
    "therapy_interaction_type",
    "evidence_type",
    "evidence_direction",
    "evidence_level",
    "significance",
    "evidence_statement",
    "citation_id",
    "source_type",
    "asco_abstract_id",
    "citation",
    "nct_ids",
    "rating",
    "evidence_status",
    "evidence_id",
    "variant_origin",
    "last_review_date",
    "evidence_civic_url",
    "molecular_profile_civic_url",
    "is_flagged",
)
"""Those of its table of evidence items."""
DRAFT, DRAFT_STATE = "draft", "draft_state"
"""The status of a row that evitier drafted, and a column that only a table of drafts has."""

_SHORT_FORMS = {"sensitivity": "sensitivity/response", "response": "sensitivity/response", "na": "n/a"}


def checked_value(typed: str, choices: Sequence[str], what: str) -> str:
    """One of `choices`, typed in any letter case. `what` names the field in a refusal."""
    value = " ".join(typed.lower().replace("_", " ").replace("-", " ").split())
    if (value := _SHORT_FORMS.get(value, value)) not in choices:
        problem = f"{typed.strip()[:60]!r} is no {what}" if value else f"The finding has no {what}"
        raise UsageError(f"{problem}. Choose from: {', '.join(choices)}.")
    return value


def civic_spelling(value: str) -> str:
    """`does not support` as `Does Not Support`."""
    return value.title().replace(" Of ", " of ")
