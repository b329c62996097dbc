"""A case: what was typed for a patient, and how it is understood."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import msgspec

from evitier.cases.pubmed_query import pubmed_query
from evitier.cases.reading import CaseReading, read_case
from evitier.domain.findings import Term
from evitier.evidence.alteration import Alteration, Oncogenicity
from evitier.evidence.decisions import BoardDecision, RowStanding
from evitier.evidence.history import PriorTherapy
from evitier.evidence.typed import Typed
from evitier.laboratory import LaboratoryReport
from evitier.laboratory.history import read_history, tidy_history
from evitier.laboratory.inputs import check_length, is_file, read_pasted
from evitier.laboratory.oncogenicity import judge
from evitier.laboratory.text.reader import storable
from evitier.lexicon.own_names import OwnNames
from evitier.lexicon.variants import Variant
from evitier.library.cases.papers import CaseCollection
from evitier.reports.case import records
from evitier.text.display import printable

_MOST_UNCERTAIN = 3


@dataclass(frozen=True)
class Case:
    """`Case(disease, variants)` is a case that is not stored; `Cases` gives stored ones.

    Args:
        disease: As typed, such as `NSCLC`. Empty stands for any cancer.
        variants: As typed. Each may be a list or a table, as pasted from a laboratory's report.
            Names, dates and record numbers in it are taken out.
        files: What `laboratory.read_file` gave for each of the patient's files.
        priors: Prior therapies as typed, such as `osimertinib: progressed`.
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
    files: Sequence[LaboratoryReport] = ()
    overruled: dict[str, tuple[Oncogenicity, str]] = field(default_factory=dict)
    """The analyst's own judgement and its reason, by the name of an alteration."""
    confirmed: CaseReading | None = None
    """The reading that a stored case keeps. Change its input with `changed`, which lets go of this."""
    names: OwnNames = field(default=(), compare=False, repr=False)
    """The user's own names for genes, diseases and therapies: a library's `own_names.all()`."""
    priors: Sequence[str] = ()
    dropped_at: dict[str, RowStanding] = field(default_factory=dict)
    """How each row stood when it was dropped."""
    decisions: dict[str, BoardDecision] = field(default_factory=dict)
    picks: tuple[str, ...] | None = None
    """The keys of the rows on its sheet, in order; None while the sheet is evitier's proposal."""
    recommendation: str = ""

    def __post_init__(self) -> None:
        typed = [self.variants] if isinstance(self.variants, str) else self.variants
        check_length([self.disease, *typed])
        # A pasted file is kept as its results, like any other: its header may name the patient.
        object.__setattr__(
            self, "files", (*self.files, *(read_pasted(each) for each in typed if is_file(each)))
        )
        kept = (
            each if self.confirmed else storable(each) for each in typed if each.strip() and not is_file(each)
        )
        object.__setattr__(self, "variants", tuple(kept))
        object.__setattr__(self, "disease", " ".join(printable(self.disease).split()))
        object.__setattr__(self, "comment", printable(self.comment).strip())
        priors = [self.priors] if isinstance(self.priors, str) else self.priors
        object.__setattr__(self, "priors", tidy_history(priors))

    @property
    def collection(self) -> str:
        """The collection of the case's own papers. Exports show its name, so that is not the case's."""
        return CaseCollection.of(self.id)

    @property
    def typed_disease(self) -> Typed:
        return self.reading.diagnosis

    @property
    def understood_disease(self) -> Term:
        """Without an id if the lexicon does not know it."""
        return self.reading.disease

    @property
    def typed_variants(self) -> list[Typed]:
        """Every piece of `variants`, in order, with what it was taken for."""
        return self.reading.results.lines

    @property
    def alterations(self) -> list[Alteration]:
        """Every result that was read, not yet judged for oncogenicity."""
        return self.reading.results.alterations

    @property
    def understood_variants(self) -> list[Variant]:
        """Those that the patient has."""
        return [each.variant for each in self.alterations if each.status == "present"]

    @property
    def questions(self) -> list[Typed]:
        """What was not understood; each `note` asks about it."""
        return [each for each in (self.typed_disease, *self.typed_variants) if each.status == "unknown"]

    @property
    def can_be_reported(self) -> bool:
        """Whether it has a variant, or else negative results and no open question."""
        return bool(self.understood_variants or (self.alterations and not self.questions))

    @cached_property
    def history(self) -> list[PriorTherapy]:
        return read_history(self.priors, self.names)

    @property
    def revision(self) -> str:
        """It changes with all that `Cases.edit` can change, and is that method's `was`."""
        typed = self.name, self.disease, self.variants, self.comment, self.priors, self.files
        return hashlib.sha256(msgspec.json.encode(typed)).hexdigest()[:32]

    @property
    def pubmed_query(self) -> str:
        """A search for its disease and variants. It holds only the lexicon's names, and nothing typed."""
        judged = judge(self.alterations, overruled=self.overruled)
        drivers = [each.variant for each in judged if each.matches_classes]
        uncertain = [each.variant for each in judged if each.oncogenicity == "uncertain"]
        # With no known driver, papers are the only way to learn more of a few uncertain changes.
        sought = drivers or (uncertain if len(uncertain) <= _MOST_UNCERTAIN else [])
        return pubmed_query(self.understood_disease, sought)

    def record(self) -> dict[str, Any]:
        """What `evitier case list --json` prints of it."""
        return {
            **{name: getattr(self, name) for name in ("id", "name", "created", "comment", "revision")},
            "collection": str(self.collection),
            "disease": vars(self.understood_disease),
            "variants": [each.name for each in self.understood_variants],
            "typed": {"disease": self.disease, "variants": list(self.variants)},
            "priors": [records.of_prior(each) for each in self.history],
            "understood": [vars(each) for each in (self.typed_disease, *self.typed_variants)],
            "files": [asdict(each) for each in self.reading.results.files],
            "overruled": {
                name: {"oncogenicity": said, "reason": why} for name, (said, why) in self.overruled.items()
            },
            "pubmed_query": self.pubmed_query,
        }

    @cached_property
    def reading(self) -> CaseReading:
        """The confirmed one, or else today's."""
        return self.confirmed or read_case(self.disease, self.variants, self.files, self.names)

    def changed(
        self,
        disease: str | None = None,
        variants: Sequence[str] | None = None,
        files: Sequence[LaboratoryReport] | None = None,
    ) -> "Case":
        """The case with what is given in place of its own, as it is read today."""
        return replace(
            self,
            disease=self.disease if disease is None else disease,
            variants=self.variants if variants is None else variants,
            files=self.files if files is None else files,
            confirmed=None,
        )
