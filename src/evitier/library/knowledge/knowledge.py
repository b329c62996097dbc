"""The knowledge bases in a library: getting, listing and asking them."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from os import PathLike
from pathlib import Path

import orjson

from evitier.errors import EvitierError, InputError, StoppedError
from evitier.evidence.claim import Claim
from evitier.evidence.hotspot import Hotspot
from evitier.knowledge import refusals, registry
from evitier.knowledge.source import KnowledgeSource, RowProblem, Snapshot, Watch
from evitier.knowledge.states import SourceState, SourceUpdate, state_of
from evitier.library.knowledge import civic_papers, snapshots
from evitier.library.storage import database
from evitier.library.storage.writer import Writer


class KnowledgeBases:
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
        return [state_of(source, *stored.get(source.key, ())) for source in registry.SOURCES]

    def source(self, key: str) -> SourceState:
        key = registry.source_named(key).key
        return next(each for each in self.sources() if each.key == key)

    def problems(self, key: str) -> list[RowProblem]:
        """A source's rows that are not understood, each with its place and the reason."""
        with database.reading(self._path) as db:
            return snapshots.problems(db, registry.source_named(key).key)

    def add(
        self,
        path: str | PathLike[str],
        *,
        insist: bool = False,
        day: date | None = None,
        key: str | None = None,
        name: str | None = None,
    ) -> SourceState:
        """Store a table in place of its source's earlier one.

        Args:
            path: A table of any source, which is told from its content, or a `fetch civic` folder.
            insist: Take it even if it is cut short, much smaller or older than the stored one.
            day: The date of a table that holds none. Default: the one in its file's name, or its file's.
            key: The source that it must be of.
            name: What messages call the file.
        """
        only = registry.source_named(key) if key else None
        return self._store(
            name or str(path), *registry.read_file(Path(path), only, name=name, day=day), insist
        )

    def add_all(
        self,
        paths: Sequence[Path],
        *,
        insist: bool = False,
        day: date | None = None,
        names: Sequence[str] = (),
    ) -> Iterator[SourceState | InputError]:
        """As `add` for each file. One that cannot be used does not stop the others."""
        given: dict[str, str] = {}
        for path, name in zip(paths, names or map(str, paths), strict=True):
            try:
                source, snapshot = registry.read_file(path, name=name, day=day)
                if earlier := given.get(source.key):
                    problem = f"this would replace {earlier}, since a library has one table of each source"
                    raise InputError(name, problem, "Put their rows into one table")
                state = self._store(name, source, snapshot, insist)
                given[source.key] = name
                yield state
            except InputError as error:
                yield error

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

    def remove(self, key: str) -> SourceState:
        """Delete a source, and give what it was."""
        state = self.source(key)
        if not state.date:
            raise registry.NoSuchSourceError(
                f"The library does not have {state.name}. See `evitier knowledge list`."
            )
        with database.connect(self._path) as db, (writer := Writer(db)).transaction():
            snapshots.delete(db, state.key)
            if state.key == snapshots.CIVIC:
                civic_papers.match_papers(writer, [])
        return state

    def _store(self, name: str, source: KnowledgeSource, snapshot: Snapshot, insist: bool) -> SourceState:
        with database.connect(self._path) as db, (writer := Writer(db)).transaction():
            stored = snapshots.read(db, source.key)
            refusals.check(name, source, snapshot, stored, insist=insist)
            snapshots.write(db, source.key, snapshot)
            if source.key == snapshots.CIVIC and not (stored and stored.claims == snapshot.claims):
                civic_papers.match_papers(writer, snapshot.claims)
        return self.source(source.key)
