"""What people decided of a case's rows, the versions that they signed, and what has changed since."""

from dataclasses import dataclass
from typing import Literal

BoardVerdict = Literal["option", "avoid", "neither"]
BOARD_GRADES = (
    *(f"ESCAT {tier}" for tier in "I I-A I-B I-C II II-A II-B III III-A III-B IV IV-A IV-B V X".split()),
    *(f"AMP {tier}" for tier in "I I-A I-B II II-C II-D III IV".split()),
)


@dataclass(frozen=True)
class BoardDecision:
    verdict: BoardVerdict | None = None
    """None leaves the row where the rules put it."""
    reason: str = ""
    grade: str = ""
    """One of `BOARD_GRADES`."""
    added: str = ""
    """The name of a therapy that no source had, as it was typed."""


@dataclass(frozen=True)
class RowStanding:
    """As much of a row as is needed to tell later that it has changed."""

    tier: str
    effect: str
    level: str
    is_suggested: bool = False


@dataclass(frozen=True)
class SignedVersion:
    number: int
    by: str
    at: str
    """The local time, as ISO 8601 with its offset."""


ChangeKind = Literal[
    "retraction", "verdict", "tier", "option", "evidence", "paper", "raised", "edit", "detail"
]


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    text: str
    key: str | None = None
    """That of its row or paper."""

    @property
    def is_of_evidence(self) -> bool:
        """Whether it is a reason to look at the case again."""
        return self.kind not in ("edit", "detail")
