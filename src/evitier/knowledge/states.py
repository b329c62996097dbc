"""What a library has of a source, and what came of updating it."""

from dataclasses import dataclass
from datetime import date

from evitier.errors import EvitierError, StoppedError
from evitier.knowledge.source import KnowledgeSource
from evitier.text.display import counted


@dataclass(frozen=True)
class SourceState:
    key: str
    name: str
    link: str
    credit: str
    downloads: bool
    """Whether `update` gets it. The user's own table is not missed if there is none."""
    unit: str
    """What `claims` counts: `claims`, or `hotspots`."""
    date: str | None = None
    """As YYYY-MM-DD; None if the library does not have it."""
    claims: int = 0
    not_understood: int = 0
    """The rows that match nothing; see `library.knowledge.problems`."""
    old: bool = False

    @property
    def missing(self) -> bool:
        """A snapshot of CIViC from a library of format 1 has a date, but no claims."""
        return self.downloads and not self.claims

    @property
    def summary(self) -> str:
        if not self.claims:
            return f"{self.name}: {'missing' if self.missing else 'none'}."
        unread = f", and {counted(self.not_understood, 'row')} not understood" if self.not_understood else ""
        count = counted(self.claims, self.unit.removesuffix("s"))
        return f"{self.name} as of {self.date}{' (old)' if self.old else ''}: {count}{unread}."


@dataclass(frozen=True)
class SourceUpdate:
    source: SourceState
    """As it is now, which after an error is as it was."""
    error: EvitierError | None = None

    @property
    def summary(self) -> str:
        name, day = self.source.name, self.source.date
        if not self.error:
            return self.source.summary
        cause = "Stopped." if isinstance(self.error, StoppedError) else str(self.error)
        return f"{cause} The library {f'still has {name} as of {day}' if day else f'has no {name} yet'}."


def state_of(
    source: KnowledgeSource, day: str | None = None, claims: int = 0, problems: int = 0
) -> SourceState:
    age = (date.today() - date.fromisoformat(day)).days if day else 0
    about = source.key, source.name, source.link, source.credit, source.downloads, source.unit
    return SourceState(*about, day, claims, problems, old=age > source.days_fresh)
