"""The knowledge bases in a library: getting, listing and asking them."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from os import PathLike
from pathlib import Path

import orjson

from evitier.errors import EvitierError, StoppedError, UsageError
from evitier.evidence.claim import Claim
from evitier.evidence.hotspot import Hotspot
from evitier.knowledge import refusals, registry
from evitier.knowledge.source import RowProblem, Snapshot, Source, SourceState, Watch
from evitier.library.knowledge import civic_papers, snapshots
from evitier.library.storage import database
from evitier.library.storage.writer import Writer


@dataclass(frozen=True)
class SourceUpdate:
    source: SourceState
    """As it is now, which after an error is as it was."""
    error: EvitierError | None = None


class Knowledge:
    def __init__(self, path: Path) -> None:
        self._path = path

    def claims_on(self, genes: Iterable[str]) -> list[Claim]:
        """The claims whose profile names any of these HGNC symbols, families, or markers such as `MSI`."""
        with database.reading(self._path) as db:
            return snapshots.claims_on(db, genes)

    def hotspots(self, genes: Iterable[str]) -> list[Hotspot]:
        with database.reading(self._path) as db:
            return snapshots.hotspots(db, genes)

    @property
    def retracted(self) -> set[str]:
        """The PMIDs that a source marks as retracted. CIViC's API tells them; its table does not."""
        with database.reading(self._path) as db:
            return {
                pmid for (row,) in db.execute("SELECT retracted FROM sources") for pmid in orjson.loads(row)
            }

    @property
    def fingerprint(self) -> str:
        """It changes with the content or the date of any source."""
        with database.reading(self._path) as db:
            rows = db.execute("SELECT source, date, digest FROM sources ORDER BY source").fetchall()
        return hashlib.sha256(orjson.dumps(rows)).hexdigest()[:16]

    def sources(self) -> list[SourceState]:
        """Every source that evitier knows, whether the library has it or not."""
        with database.reading(self._path) as db:
            rows = db.execute("SELECT source, date, claims, json_array_length(problems) FROM sources")
            stored = {key: rest for key, *rest in rows}
        return [_state(source, *stored.get(source.key, ())) for source in registry.SOURCES]

    def source(self, key: str) -> SourceState:
        key = registry.source_named(key).key
        return next(each for each in self.sources() if each.key == key)

    def problems(self, key: str) -> list[RowProblem]:
        """A source's rows that are not understood, each with its place and the reason."""
        with database.reading(self._path) as db:
            return snapshots.problems(db, registry.source_named(key).key)

    def add(self, path: str | PathLike[str], *, insist: bool = False, key: str | None = None) -> SourceState:
        """Store a table in place of its source's earlier one.

        Args:
            path: A table of any source, which is told from its content, or a `fetch civic` folder.
            insist: Take it even if it is cut short, much smaller or older than the stored one.
            key: The source that it must be of.
        """
        source, snapshot = registry.read_file(Path(path), registry.source_named(key) if key else None)
        return self._store(str(path), source, snapshot, insist)

    def download(self, key: str, *, insist: bool = False, watch: Watch | None = None) -> SourceState:
        source = registry.source_named(key)
        return self._store(source.link, source, source.download(watch or Watch()), insist)

    def update(
        self,
        keys: Iterable[str] = (),
        *,
        insist: bool = False,
        watch: Watch | None = None,
        on_start: Callable[[str], object] | None = None,
    ) -> list[SourceUpdate]:
        """Download these sources, or all. One that fails stays as it was, and the others go on.

        `on_start` is told each source's name.
        """
        wanted = [*map(registry.source_named, keys)] or [each for each in registry.SOURCES if each.downloads]
        updates = []
        for source in wanted:
            try:
                if watch and watch.stop and watch.stop.is_set():
                    raise StoppedError("Stopped.")
                if on_start:
                    on_start(source.name)
                updates.append(SourceUpdate(self.download(source.key, insist=insist, watch=watch)))
            except EvitierError as error:
                updates.append(SourceUpdate(self.source(source.key), error))
        return updates

    def remove(self, key: str) -> None:
        state = self.source(key)
        if not state.date:
            raise UsageError(f"The library does not have {state.name}. See `evitier knowledge list`.")
        with database.connect(self._path) as db, (writer := Writer(db)).transaction():
            snapshots.delete(db, state.key)
            if state.key == snapshots.CIVIC:
                civic_papers.match_papers(writer, [])

    def _store(self, name: str, source: Source, snapshot: Snapshot, insist: bool) -> SourceState:
        with database.connect(self._path) as db, (writer := Writer(db)).transaction():
            stored = snapshots.read(db, source.key)
            refusals.check(name, source, snapshot, stored, insist=insist)
            snapshots.write(db, source.key, snapshot)
            if source.key == snapshots.CIVIC and not (stored and stored.claims == snapshot.claims):
                civic_papers.match_papers(writer, snapshot.claims)
        return self.source(source.key)


def _state(source: Source, day: str | None = None, claims: int = 0, problems: int = 0) -> SourceState:
    is_old = bool(
        day and source.days_fresh and (date.today() - date.fromisoformat(day)).days > source.days_fresh
    )
    about = source.key, source.name, source.link, source.credit, source.downloads, source.unit
    return SourceState(*about, day, claims, problems, is_old)
