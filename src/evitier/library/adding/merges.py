"""What was merged into each paper, so that a reader can check it and no text is lost."""

from dataclasses import dataclass
from sqlite3 import Connection

import orjson

from evitier.domain.paper import Paper
from evitier.library.storage.records import to_json


@dataclass(frozen=True)
class Merge:
    """A record that was found to be a paper of the library."""

    ground: str
    """What the two shared, such as "DOI and abstract"."""
    origin: str
    title: str
    pmid: str | None
    doi: str | None
    journal: str | None
    year: int | None
    set_aside: str
    """The abstract that does not stand, if the two had different words."""
    replaced: bool
    """Whether that is the library's earlier abstract, and not the record's."""

    @classmethod
    def of(cls, record: Paper, ground: str, set_aside: str = "", *, replaced: bool = False) -> "Merge":
        citation = record.title, record.pmid, record.doi, record.journal, record.year
        return cls(str(ground), record.origin, *citation, set_aside, replaced)

    def __str__(self) -> str:
        if self.replaced:
            return f"same {self.ground}; its abstract replaced the earlier one"
        return f"same {self.ground}" + "; its differing abstract was set aside" * bool(self.set_aside)


def remember(db: Connection, paper: int, merge: Merge) -> None:
    db.execute("INSERT INTO merges VALUES (?, ?)", (paper, to_json(merge)))


def merges_of(db: Connection, paper: int) -> list[Merge]:
    rows = db.execute("SELECT merge FROM merges WHERE paper = ? ORDER BY rowid", [paper])
    return [Merge(**orjson.loads(text)) for (text,) in rows]
