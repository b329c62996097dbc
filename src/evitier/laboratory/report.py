"""What was read from a laboratory's text and files."""

from dataclasses import dataclass, field

from evitier.evidence.alteration import Alteration
from evitier.evidence.file_summary import FileSummary
from evitier.evidence.typed import Typed


@dataclass(frozen=True)
class LaboratoryReport:
    alterations: list[Alteration] = field(default_factory=list)
    """Every result, whatever its status."""
    lines: list[Typed] = field(default_factory=list)
    """What each typed piece was taken for, and the questions that files drew."""
    files: list[FileSummary] = field(default_factory=list)

    @property
    def questions(self) -> list[Typed]:
        return [line for line in self.lines if line.status == "unknown"]
