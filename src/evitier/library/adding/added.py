"""What became of the records that were added, in counts and in words."""

from dataclasses import dataclass, field

from evitier.library.adding.merges import Merge
from evitier.text.display import counted

MOST_NAMED = 20


@dataclass(frozen=True)
class Joined:
    """A merge, with the id and heading of the paper that took the record in."""

    id: int
    heading: str
    merge: Merge

    def __str__(self) -> str:
        origin = self.merge.origin or "A record"
        return f"{origin}: merged into id:{self.id}, “{self.heading}” ({self.merge})."


@dataclass
class Added:
    """What became of the records of one call."""

    new: int = 0
    updated: int = 0
    """Records that filled a gap in a paper that was there."""
    revised: int = 0
    """Papers whose abstract was replaced by another under the same PMID, or that a bulk run changed."""
    deleted: int = 0
    """Papers that were removed because a bulk run deleted them."""
    unchanged: int = 0
    failed: int = 0
    """Records that could not be read, and are not stored."""
    unlabelled: int = 0
    """How many of the stored records a model failed on."""
    no_abstract: int = 0
    """How many of the stored records still have no abstract."""
    fetchable: list[str] = field(default_factory=list)
    """The PMIDs of those, where they have one."""
    problems: list[str] = field(default_factory=list)
    """Where and why the first few failed."""
    merged: int = 0
    """Merges of records that were no exact repeats."""
    merges: list[Joined] = field(default_factory=list)
    """The first few of them."""
    withdrawn: dict[int, str] = field(default_factory=dict)
    """The ids and headings of papers that lost their review, since their abstract changed."""
    full_texts: int = 0
    """How many of the records brought a full text that was not there."""
    has_full_texts: bool = False
    """Whether any record had one, new or not."""
    titles_in_doubt: dict[int, str] = field(default_factory=dict)
    """By their papers' ids, the titles that could not be read off a PDF with certainty."""
    last_id: int | None = None
    addition: int | None = None
    """What `Library.undo_addition` takes."""

    @property
    def records(self) -> int:
        return self.stored + self.failed

    @property
    def stored(self) -> int:
        return self.new + self.updated + self.revised + self.unchanged

    @property
    def labelled(self) -> int:
        return self.stored - self.no_abstract - self.unlabelled

    @property
    def unnamed_problems(self) -> int:
        return self.failed + self.unlabelled - len(self.problems)

    def __str__(self) -> str:
        others = {
            "merged into papers already there": self.updated,
            "revised": self.revised,
            "removed, since PubMed deleted them": self.deleted,
            "already there": self.unchanged,
            "without an abstract, and so without levels": self.no_abstract,
            "stored without levels, since labelling failed": self.unlabelled,
            "could not be read": self.failed,
        }
        parts = [f"{count:,} {name}" for name, count in others.items() if count]
        return (
            "; ".join([f"Added {counted(self.new, 'new paper')}", *parts])
            + "."
            + f" Stored {counted(self.full_texts, 'full text')}." * bool(self.full_texts)
        )
