"""What every knowledge base has in common."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from threading import Event
from typing import NamedTuple, Protocol, TypeVar

from evitier.errors import UsageError
from evitier.evidence.claim import Claim, Trust
from evitier.evidence.hotspot import Hotspot
from evitier.formats.named_rows import NamedRows

_T = TypeVar("_T")


class RowProblem(NamedTuple):
    """A row that is not understood. It matches nothing, and is listed."""

    place: str
    row: str
    """Its main cells."""
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason} ({self.row})"

    @classmethod
    def of(cls, place: str, row: Mapping[str, str], shown: Sequence[str], reason: str) -> "RowProblem":
        return cls(place, " | ".join(filter(None, map(row.get, shown))), reason)


class NotUnderstoodError(ValueError):
    """Raised while reading a row, with the reason."""


@dataclass
class Snapshot:
    """All that a source held on one day."""

    claims: list[Claim] = field(default_factory=list)
    hotspots: list[Hotspot] = field(default_factory=list)
    problems: list[RowProblem] = field(default_factory=list)
    retracted: list[str] = field(default_factory=list)
    """The PMIDs whose claims the source left out as retracted."""
    date: str = ""
    """As YYYY-MM-DD. Where a table holds none, it is that of the download or of the file."""
    cut_short: str = ""
    """If the table lacks its end, what shows that."""

    @property
    def size(self) -> int:
        """Its usable rows, less those that await an editor, which CIViC's API has and its table lacks."""
        usable = (claim for claim in self.claims if claim.profile and claim.level)
        return sum(claim.trust != Trust.SUBMITTED for claim in usable) + len(self.hotspots)


@dataclass(frozen=True)
class Watch:
    """How a download is followed."""

    stop: Event | None = None
    """Once set, the download ends with `StoppedError`, and the source stays as it was."""
    on_progress: Callable[[int, int], None] | None = None
    """Is told how many items have come, and of how many."""
    on_wait: Callable[[str], object] = logging.getLogger(__name__).info
    """Is told why, and for how long, a request waits before its next try."""


class KnowledgeSource(Protocol):
    """A knowledge base. To add one, subclass this in a module, and list it in `registry.SOURCES`."""

    key: str
    name: str
    columns: tuple[str, ...]
    """Those by which its table is known, as `named_rows.column_name` spells them."""
    link: str = ""
    credit: str = ""
    """Its authors and its terms, as a report states them."""
    unit: str = "claims"
    downloads: bool = False
    """Whether `download` works. A report says so if such a source is missing."""
    days_fresh: int = 90
    """After which a report calls it old."""

    def read(self, table: NamedRows, path: Path | None) -> Snapshot:
        """Its table's content. `path` is the user's file, and None for a download."""

    def download(self, watch: Watch) -> Snapshot:
        raise UsageError(f"{self.name} cannot be downloaded. Give its file to `evitier knowledge add`.")

    def required(self, header: list[str]) -> tuple[str, ...] | None:
        """The columns that no row may lack, if this is its table's header."""
        return self.columns if set(self.columns) <= set(header) else None


def read_rows(
    table: NamedRows, shown: Sequence[str], read: Callable[[dict[str, str]], _T]
) -> tuple[list[_T], list[RowProblem]]:
    """What `read` makes of each row, and the rows that it does not understand, with their `shown` cells."""
    understood, problems = [], []
    for place, row in table.rows:
        try:
            understood.append(read(row))
        except NotUnderstoodError as error:
            problems.append(RowProblem.of(place, row, shown, str(error)))
    return understood, problems


def day_in(text: str) -> str:
    """The date that a text holds as YYYY-MM-DD, or ''."""
    with suppress(ValueError):
        if found := re.search(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(found[0]).isoformat()
    return ""


def today() -> str:
    return date.today().isoformat()
