"""The sources that evitier knows, and which of them a file is."""

import logging
from datetime import date
from pathlib import Path

from evitier.errors import InputError, UsageError
from evitier.formats.named_rows import column_name, read_named_rows
from evitier.formats.source import open_source
from evitier.knowledge.civic.assertions import CivicAssertions
from evitier.knowledge.civic.source import Civic
from evitier.knowledge.hotspots import CancerHotspots
from evitier.knowledge.own_table import OwnTable
from evitier.knowledge.source import KnowledgeSource, Snapshot, day_in, today
from evitier.knowledge.topograph.source import Topograph

SOURCES: list[KnowledgeSource] = [
    Civic(),
    CivicAssertions(),
    Topograph(),
    CancerHotspots(),
    OwnTable(),
]
"""A file belongs to the first that knows its columns."""


class NoSuchSourceError(UsageError):
    pass


class UnknownTableError(InputError):
    """A file is no source's table."""


def source_named(name: str) -> KnowledgeSource:
    """By its key or its name, in any letter case."""
    for source in SOURCES:
        if column_name(name) in (column_name(source.key), column_name(source.name)):
            return source
    raise NoSuchSourceError(
        f"There is no source {name[:60]!r}. Choose from: {', '.join(s.key for s in SOURCES)}."
    )


def read_file(
    path: Path, only: KnowledgeSource | None = None, *, name: str | None = None, day: date | None = None
) -> tuple[KnowledgeSource, Snapshot]:
    """A table of any source, or `only` of one. A folder is one that `evitier fetch civic` wrote.

    A table that holds no date is of `day`, or of the one in its file's name, or else as old as its file.
    """
    if str(path) == "-":
        raise UsageError("A table cannot come from standard input. Give its file.")
    sources = [only] if only else SOURCES
    if path.is_dir() and (path / "evidence.tsv").exists():
        path /= "evidence.tsv"
    with open_source(path, name) as file:
        table = read_named_rows(file, lambda header: _first_required(sources, header))
    if not table:
        kinds = "; ".join(f"{each.name}: {', '.join(each.columns)}" for each in sources)
        problem = f"this is no table of {only.name if only else 'a knowledge base'}"
        raise UnknownTableError(
            file.name, problem, f"Give a TSV, CSV or Excel file that has these columns. {kinds}"
        )
    source = next(each for each in sources if each.required(table.columns))
    snapshot = source.read(table, path)
    given = day.isoformat() if day else day_in(Path(file.name).name)
    if not (snapshot.date or given) and source.downloads:
        said = "%s holds no date, so it gets its file's. If it is older, add it with --date and --insist."
        logging.getLogger(__name__).warning(said, file.name)
    snapshot.date = snapshot.date or given or date.fromtimestamp(path.stat().st_mtime).isoformat()
    # A date in the future would have every later table refused as older.
    snapshot.date = min(snapshot.date, today())
    if table.cut_at:
        snapshot.cut_short = f"{table.cut_at} breaks off"
    return source, snapshot


def _first_required(sources: list[KnowledgeSource], header: list[str]) -> tuple[str, ...] | None:
    return next(filter(None, (each.required(header) for each in sources)), None)
