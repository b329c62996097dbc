"""What a case's report holds. `cases` fills it in."""

from dataclasses import dataclass, field
from typing import Any

from evitier.domain.findings import Term
from evitier.evidence.alteration import Alteration
from evitier.evidence.case_evidence import CitedPaper
from evitier.evidence.claim import Claim
from evitier.evidence.decisions import Change, SignedVersion
from evitier.evidence.file_summary import FileSummary
from evitier.evidence.history import PriorResistance, PriorTherapy
from evitier.evidence.typed import Typed
from evitier.evidence.verdicts import Choice, Mention, NewPaper, PaperNote, Row, Selection
from evitier.knowledge.states import SourceState
from evitier.reports.case import board_words, records, words
from evitier.reports.case.input_words import file_line
from evitier.reports.case.passages import AlterationPassages, passage_records
from evitier.reports.case.sheet_model import Sheet


@dataclass(kw_only=True)
class CaseReport:
    name: str | None
    """None for a case that is not stored."""
    case_id: int | None = None
    date: str
    comment: str = ""
    disease: Term
    understood: list[Typed]
    """What the diagnosis, and then each typed piece, was taken for."""
    files: list[FileSummary] = field(default_factory=list)
    reading_notice: str = ""
    """A warning if the stored reading is unconfirmed, or this release would read the case otherwise."""
    alterations: list[Alteration]
    """Every result that was read, passengers too."""
    therapies: list[Row] = field(default_factory=list)
    """In the order of the page."""
    new_papers: list[NewPaper] = field(default_factory=list)
    other_evidence: list[Row] = field(default_factory=list)
    """Prognostic, diagnostic, predisposing, oncogenic and functional."""
    unmet: list[Claim] = field(default_factory=list)
    """Resistance that has one of the patient's changes, and needs another that the case lacks."""
    mentions: list[Mention] = field(default_factory=list)
    passages: list[AlterationPassages] = field(default_factory=list)
    """Quotations from full texts."""
    dropped_rows: list[Row] = field(default_factory=list)
    left_out: list[CitedPaper] = field(default_factory=list)
    """The papers that would have counted, and are retracted or dropped."""
    notes: list[PaperNote] = field(default_factory=list)
    own_notes: int = 0
    """How many of its papers have a note of their own, whether `notes` has those or not."""
    sources: list[SourceState] = field(default_factory=list)
    """Every source, whether the library has it or not."""
    notices: list[str] = field(default_factory=list)
    """Warnings other than of a missing or old source."""
    library_papers: int = 0
    reliability: str = ""
    """How often suggestions were right when that was measured, in a sentence."""
    priors: list[PriorTherapy] = field(default_factory=list)
    unknown_priors: dict[str, list[str]] = field(default_factory=dict)
    """The names in the history that mark no row, each with what may have been meant."""
    resistances: list[PriorResistance] = field(default_factory=list)
    """What may explain a progression."""
    selection: Selection = field(default_factory=Selection)
    recommendation: str = ""
    gone: list[Choice] = field(default_factory=list)
    """What people said of rows and papers that the report no longer has."""
    version: SignedVersion | None = None
    """The last signed version."""
    changes: list[Change] = field(default_factory=list)
    """What differs from that version."""
    signed_sheet: Sheet | None = None
    """That version's sheet, if nothing differs. Otherwise the case's sheet is a draft."""
    fingerprint: str = ""
    """Only a stored case has one. It changes with what the sheet says, and with each signing."""

    @property
    def rows(self) -> list[Row]:
        """The rows of every kind, and the dropped ones too."""
        return [*self.therapies, *self.other_evidence, *self.dropped_rows]

    @property
    def variants(self) -> list[str]:
        """The names of what evidence on a class may match: drivers, wild types and markers."""
        return [each.name for each in self.alterations if each.matches_classes]

    @property
    def file_lines(self) -> list[str]:
        return [file_line(each) for each in self.files]

    @property
    def options(self) -> list[Row]:
        return [row for row in self.therapies if row.is_option]

    @property
    def civic_date(self) -> str | None:
        return next((each.date for each in self.sources if each.key == "civic" and each.claims), None)

    @property
    def warnings(self) -> list[str]:
        asked = [board_words.unknown_prior(*each) for each in self.unknown_priors.items()]
        asked += [board_words.unknown_outcome(each) for each in self.priors if each.lacks_outcome]
        notices = [*filter(None, [self.reading_notice]), *self.notices]
        return notices + asked + words.source_warnings(self.sources)

    @property
    def open_questions(self) -> list[str]:
        """What was not understood, as the sheet says it and its signer is told."""
        return board_words.open_questions(self.understood, list(self.unknown_priors))

    def sheet_record(self) -> dict[str, Any]:
        said: dict[str, Any] = {"recommendation": self.recommendation, "draft": not self.signed_sheet}
        said["open_questions"] = self.open_questions
        return records.of_selection(self.selection) | said | {"fingerprint": self.fingerprint}

    def record(self) -> dict[str, Any]:
        """What `evitier case report --json` prints."""
        plain = "name comment date variants civic_date library_papers reliability warnings reading_notice"
        return {
            **{name: getattr(self, name) for name in plain.split()},
            "disease": vars(self.disease),
            "understood": [vars(each) for each in self.understood],
            "files": [vars(each) for each in self.files],
            "alterations": [records.of_alteration(each) for each in self.alterations],
            "therapies": [records.of_row(row) for row in self.therapies],
            "new_papers": [records.of_new_paper(each) for each in self.new_papers],
            "other_evidence": [records.of_row(row) for row in self.other_evidence],
            "unmet": [records.of_unmet(each) for each in self.unmet],
            "mentions": [vars(each) | {"paper": records.of_paper(each.paper)} for each in self.mentions],
            "passages": list(passage_records(self.passages)),
            "notes": [
                {"paper": each.paper.key, "text": each.text, "own": each.is_own} for each in self.notes
            ],
            "dropped_rows": [row.key for row in self.dropped_rows],
            "dropped_papers": [paper.key for paper in self.left_out if paper.dropped],
            "retracted_papers": [paper.key for paper in self.left_out if paper.retracted],
            "sources": [records.of_source(each) for each in self.sources if each.date],
            "priors": [records.of_prior(each) for each in self.priors],
            "prior_resistance": [records.of_resistance(each) for each in self.resistances],
            "sheet": self.sheet_record(),
            "gone": [records.of_choice(each) for each in self.gone],
            "signed": self.version and vars(self.version),
            "changes": [vars(each) for each in self.changes],
        }
