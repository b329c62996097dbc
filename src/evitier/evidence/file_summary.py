"""What became of the rows of a laboratory's file."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class FileSummary:
    """It names neither the file nor a sample, as either may name a patient."""

    kind: str
    """`VCF`, `MAF`, `table`, `XML` or `text`."""
    description: str
    """Such as `VCF annotated by VEP`."""
    rows: int
    rows_read: int
    left_aside: dict[str, int] = field(default_factory=dict)
    """How many rows, by the reason."""
