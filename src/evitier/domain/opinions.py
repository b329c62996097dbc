"""What each reader decided of a paper, where they do not agree."""

from dataclasses import dataclass
from typing import Literal

SubjectKind = Literal["levels", "fact", "finding"]


@dataclass(frozen=True)
class Reviewer:
    name: str = ""
    abstract_digest: str = ""
    """That of the abstract which the reader's page showed, if a page did."""


@dataclass
class Opinion:
    id: int
    reader: str
    """Empty for one who gave no name."""
    day: str
    words: str
    stands: bool
    """Whether it is the decision that searches, exports and cases use."""


@dataclass
class Disagreement:
    kind: SubjectKind
    subject: str
    """The fact's name, or the finding's key. Empty for the levels."""
    opinions: list[Opinion]
    """Any that stand come first."""
