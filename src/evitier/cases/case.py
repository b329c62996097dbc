"""A case: what was typed for a patient, and how it is understood."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from evitier.cases.pubmed_query import pubmed_query
from evitier.domain.findings import Term
from evitier.errors import UsageError
from evitier.evidence.alteration import Alteration
from evitier.evidence.typed import Typed
from evitier.laboratory import LaboratoryReport, read_text
from evitier.laboratory.diagnosis import read_diagnosis
from evitier.laboratory.oncogenicity import judge
from evitier.lexicon.variants import Variant
from evitier.library.case_papers import CaseCollection
from evitier.text.display import printable

MOST_CHARACTERS = 20_000


@dataclass(frozen=True)
class Case:
    """`Case(disease, variants)` is a case that is not stored; `Cases` gives stored ones.

    Args:
        disease: As typed, such as `NSCLC`. Empty stands for any cancer.
        variants: As typed. Each may be a list or a table, as pasted from a laboratory's report.
    """

    disease: str
    variants: Sequence[str]
    name: str | None = None
    comment: str = ""
    id: int | None = None
    """It stays when the case is renamed, and no later case gets it."""
    created: str | None = None
    dropped: frozenset[str] = frozenset()
    """The keys of the rows and papers that the analyst left out of its report."""
    row_comments: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        typed = [self.variants] if isinstance(self.variants, str) else self.variants
        object.__setattr__(self, "variants", tuple(printable(each) for each in typed if each.strip()))
        object.__setattr__(self, "disease", " ".join(printable(self.disease).split()))
        object.__setattr__(self, "comment", printable(self.comment).strip())
        if len(self.disease) + sum(map(len, self.variants)) > MOST_CHARACTERS:
            raise UsageError(
                f"A disease and its variants take up to {MOST_CHARACTERS:,} characters. "
                "Paste only the report's list of variants."
            )

    @property
    def collection(self) -> str:
        """The collection of the case's own papers. Exports show its name, so that is not the case's."""
        return CaseCollection.of(self.id)

    @property
    def typed_disease(self) -> Typed:
        return self._disease[0]

    @property
    def understood_disease(self) -> Term:
        """Without an id if the lexicon does not know it."""
        return self._disease[1]

    @property
    def typed_variants(self) -> list[Typed]:
        """Every piece of `variants`, in order, with what it was taken for."""
        return self._reading.lines

    @property
    def alterations(self) -> list[Alteration]:
        """Every result that was read, not yet judged for oncogenicity."""
        return self._reading.alterations

    @property
    def understood_variants(self) -> list[Variant]:
        """Those that the patient has."""
        return [each.variant for each in self.alterations if each.status == "present"]

    @property
    def questions(self) -> list[Typed]:
        """What was not understood; each `note` asks about it."""
        return [each for each in (self.typed_disease, *self.typed_variants) if each.status == "unknown"]

    @property
    def pubmed_query(self) -> str:
        """A search for its disease and variants. It holds only the lexicon's names, and nothing typed."""
        drivers = [each.variant for each in judge(self.alterations, [], []) if each.matches_classes]
        return pubmed_query(self.understood_disease, drivers or self.understood_variants)

    def record(self) -> dict[str, Any]:
        """What `evitier case list --json` prints of it."""
        return {
            **{name: getattr(self, name) for name in ("id", "name", "created", "comment")},
            "collection": str(self.collection),
            "disease": vars(self.understood_disease),
            "variants": [each.name for each in self.understood_variants],
            "typed": {"disease": self.disease, "variants": list(self.variants)},
            "understood": [vars(each) for each in (self.typed_disease, *self.typed_variants)],
            "pubmed_query": self.pubmed_query,
        }

    @cached_property
    def _disease(self) -> tuple[Typed, Term]:
        read = read_diagnosis(self.disease)
        if read.question:
            return Typed(read.text, "unknown", None, read.question, list(read.suggestions)), read.disease
        return Typed(
            read.text, "understood", read.disease.name if read.text else "any cancer", read.note
        ), read.disease

    @cached_property
    def _reading(self) -> LaboratoryReport:
        return read_text([*self.variants, *read_diagnosis(self.disease).markers])
