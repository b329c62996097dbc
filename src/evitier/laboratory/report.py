"""What was read from a laboratory's text and files."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from evitier.evidence.alteration import Alteration
from evitier.evidence.typed import Typed


@dataclass(frozen=True)
class FileSummary:
    """What became of a file's rows. It holds neither the file's name nor a sample's, which may be a patient's."""

    kind: str
    """Such as `VCF` or `MAF`."""
    description: str
    """Such as `VCF annotated by VEP`."""
    rows: int
    rows_read: int
    left_aside: dict[str, int] = field(default_factory=dict)
    """How many rows, by the reason."""


@dataclass(frozen=True)
class LaboratoryReport:
    alterations: list[Alteration] = field(default_factory=list)
    """Every result, whatever its status."""
    lines: list[Typed] = field(default_factory=list)
    """What each typed piece was taken for."""
    files: list[FileSummary] = field(default_factory=list)

    @property
    def questions(self) -> list[Typed]:
        return [line for line in self.lines if line.status == "unknown"]


def joined(reports: Iterable[LaboratoryReport]) -> LaboratoryReport:
    """One report, in which one variant is one alteration."""
    reports = list(reports)
    alterations: dict[tuple[str, str], Alteration] = {}
    for each in (each for report in reports for each in report.alterations):
        first = alterations.setdefault((each.name, each.status), each)
        alterations[each.name, each.status] = replace(first, germline=first.germline or each.germline)
    return LaboratoryReport(
        list(alterations.values()),
        [line for report in reports for line in report.lines],
        [file for report in reports for file in report.files],
    )
