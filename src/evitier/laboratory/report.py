"""What was read from a laboratory's text and files."""

from dataclasses import dataclass, field

from evitier.evidence.alteration import Alteration
from evitier.evidence.file_summary import FileSummary
from evitier.evidence.typed import Typed
from evitier.laboratory.oncogenicity.judging import judge


@dataclass(frozen=True)
class LaboratoryReport:
    alterations: list[Alteration] = field(default_factory=list)
    """Every result, whatever its status."""
    lines: list[Typed] = field(default_factory=list)
    """What each typed piece was taken for, and the questions that files drew."""
    files: list[FileSummary] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        """The names of the results that are present, drivers and markers first."""
        present = [each for each in judge(self.alterations) if each.status == "present"]
        return [each.name for each in sorted(present, key=lambda each: not each.matches_classes)]

    @property
    def questions(self) -> list[Typed]:
        return [line for line in self.lines if line.status == "unknown"]
