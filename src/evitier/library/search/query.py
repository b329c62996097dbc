"""What to search for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from evitier.domain.finding_reviews import FindingState
from evitier.domain.significance import EFFECT_NAMES
from evitier.domain.study_names import (
    MOST_PARTICIPANTS,
    RESULTS,
    checked_choices,
    checked_designs,
    checked_phases,
)
from evitier.domain.tasks import TYPES, checked_levels
from evitier.errors import UsageError
from evitier.text.display import printable

NAME_KINDS = ("gene", "variant", "disease", "therapy")
TAG_KINDS = ("collection", "publication_type", *NAME_KINDS)
FINDING_STATES: tuple[str, ...] = get_args(FindingState)
_MOST_NAMES = 20
CHOICES = {
    "scope": ("in", "out"),
    "review": ("unreviewed", "needed", "reviewed", "confirmed", "corrected", "disputed"),
    "evidence_type": TYPES.labels,
    "civic": ("in", "new", "unchecked"),
    "result": RESULTS,
    "by": ("paper", "finding"),
    "order": ("strength", "title", "year", "doubt", "added"),
}


@dataclass(frozen=True)
class Query:
    """Words and filters, all of which a paper must match. An empty query matches every paper."""

    words: str = ""
    levels: Sequence[str] = ()
    """Any of these: the reader's levels where there are some, or else the model's."""
    scope: str | None = None
    year_from: int | None = None
    year_to: int | None = None
    publication_type: str | None = None
    review: str | None = None
    evidence_type: str | None = None
    collection: str | None = None
    civic: str | None = None
    """`in` for papers that CIViC has, `new` for those that it lacks, `unchecked` for those with no PMID."""
    gene: str | Sequence[str] | None = None
    """Any synonym. Of several names, here and in the next three, a paper must have all."""
    variant: str | Sequence[str] | None = None
    disease: str | Sequence[str] | None = None
    therapy: str | Sequence[str] | None = None
    order: str = "strength"
    """`title` puts papers with the words in their titles first; `doubt` is the review queue's order."""
    design: str | Sequence[str] = ()
    """Any of these, such as `randomised trial`."""
    phase: str | Sequence[str] = ()
    """Any of these. A phase 2/3 trial has both of its phases."""
    min_participants: int | None = None
    result: str | None = None
    """Whether a randomised trial met its primary endpoint: `positive` or `negative`."""
    by: str | None = None
    """`finding` applies names, levels, `evidence_type`, `civic`, `review` and `doubt` to findings."""
    effect: str | Sequence[str] = ()
    """Any of these, such as `benefit` or `resistance`. It makes the query one by finding."""
    state: str | Sequence[str] = ()
    """Any of these, such as `accepted` or `suggested`. It too makes the query one by finding."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "levels", tuple(checked_levels(self.levels)))
        object.__setattr__(self, "design", checked_designs(self.design))
        object.__setattr__(self, "phase", checked_phases(self.phase))
        object.__setattr__(self, "effect", checked_choices(self.effect, EFFECT_NAMES, "effect"))
        object.__setattr__(self, "state", checked_choices(self.state, FINDING_STATES, "state of a finding"))
        if self.effect or self.state:
            if self.by == "paper":
                raise UsageError(
                    "Only a finding has an effect and a state. Leave them out, or go by finding."
                )
            object.__setattr__(self, "by", self.by or "finding")
        if not 0 <= (self.min_participants or 0) <= MOST_PARTICIPANTS:
            raise UsageError(f"A study's size is a number from 0 to {MOST_PARTICIPANTS:,}.")
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                raise UsageError(
                    f"{value!r} is no {name.replace('_', ' ')}. Choose from: {', '.join(choices)}."
                )
        if self.by == "finding" and self.civic == "unchecked":
            raise UsageError("A finding needs no PMID to be compared with CIViC. Choose from: in, new.")
        for year in (self.year_from, self.year_to):
            if year is not None and not 1000 <= year <= 9999:
                raise UsageError(f"{year} is no year. Write it with four digits.")
        for kind in NAME_KINDS:
            if not isinstance(given := getattr(self, kind), str | None):
                object.__setattr__(self, kind, tuple(given))
            if len(self.names(kind)) > _MOST_NAMES:
                raise UsageError(f"A search takes up to {_MOST_NAMES} names of a kind. Give fewer.")

    def names(self, kind: str) -> list[str]:
        """What one of `TAG_KINDS` is filtered by."""
        given = getattr(self, kind) or ()
        names = (" ".join(printable(name).split()) for name in ([given] if isinstance(given, str) else given))
        return list(dict.fromkeys(filter(None, names)))


def collection_name(name: str) -> str:
    if not (words := printable(name).split()):
        raise UsageError("The collection has no name. Give it one, such as a case number.")
    # A name that is tidy already stays the same object, since a case's carries its id.
    return name if name == " ".join(words) else " ".join(words)
