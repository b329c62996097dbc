"""The open library, and its papers one at a time. Each of the library's jobs builds on this."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from evitier.domain.tasks import LEVELS
from evitier.errors import InputError, UsageError
from evitier.labeler import Labeler
from evitier.library.adding.gaps import Gaps
from evitier.library.adding.merges import Merge, merges_of
from evitier.library.knowledge.knowledge import KnowledgeBases
from evitier.library.labelling import Labelling
from evitier.library.own_names import RememberedNames
from evitier.library.readers.notes import Notes
from evitier.library.storage import damage, database, records
from evitier.library.storage.records import Entry
from evitier.library.storage.upgrade import upgrade
from evitier.library.storage.writer import Writer


class NoSuchPaperError(UsageError):
    pass


class Store:
    def __init__(
        self,
        path: str | PathLike[str],
        labeler: Labeler | None = None,
        *,
        create: bool = True,
        on_upgrade: Callable[[str], object] | None = None,
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        if not create and not self.path.exists():
            raise InputError(path, "there is no library here", "Start one with `evitier library add`")
        self.labelling, self.gaps = Labelling(self.path, labeler), Gaps(self.path)
        self.knowledge, self.notes = KnowledgeBases(self.path), Notes(self.path)
        if not database.prepare(self.path):
            upgrade(self.path, self.labelling, on_upgrade)
        self.own_names.refresh()

    @property
    def labeler(self) -> Labeler:
        return self.labelling.labeler

    @property
    def own_names(self) -> RememberedNames:
        """Those of a labeler that added or relabelled papers here."""
        return self.labelling.own_names

    def __len__(self) -> int:
        with database.reading(self.path) as db:
            return int(db.execute("SELECT count(*) FROM listing").fetchone()[0])

    def get(self, id: int) -> Entry:
        with database.reading(self.path) as db:
            return self._shown([only(records.load(db, [id]), id)])[0]

    def find(self, reference: str) -> Entry:
        """The paper that has this PMID or DOI, or whose id is given as `id:12`."""
        if re.fullmatch("id:[0-9]+", reference):
            return self.get(int(reference[3:]))
        with database.reading(self.path) as db:
            aliases = [f"{kind}:{reference.strip().lower()}" for kind in ("pmid", "doi")]
            ids = [id for (id,) in db.execute("SELECT paper FROM aliases WHERE alias IN (?, ?)", aliases)]
            if len(ids) > 1:
                raise UsageError(
                    f"{len(ids):,} papers have the DOI {reference}. Search for it, "
                    f"and name one by its library_id, such as id:{ids[0]}."
                )
            return self._shown([only(records.load(db, ids), reference)])[0]

    def merges(self, id: int) -> list[Merge]:
        """The records that were merged into a paper, oldest first. Exact repeats are left out."""
        with database.reading(self.path) as db:
            return merges_of(db, id)

    def explain(self, entry: Entry, levels: Sequence[str] = LEVELS.labels) -> bool:
        """Add the reasons for these and the predicted levels to the entry, and say whether that worked."""
        return self.labelling.explain(entry, levels)

    def _shown(self, entries: list[Entry]) -> list[Entry]:
        damage.warn(self.path, entries)
        return self.labelling.add_sentences(entries)

    @contextmanager
    def _writer(self) -> Iterator[Writer]:
        with database.connect(self.path) as db, (writer := Writer(db)).transaction():
            yield writer


def only(entries: list[Entry], reference: int | str) -> Entry:
    if not entries:
        raise NoSuchPaperError(f"The library has no paper {reference}. Search for it by its title.")
    return entries[0]
