"""evitier knowledge"""

import logging
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from evitier.cli.library_file import DEFAULT_DB, Database, open_library
from evitier.cli.options import Insist, output_option
from evitier.errors import EvitierError, InputError
from evitier.text.display import for_terminal

if TYPE_CHECKING:
    from evitier.knowledge.states import SourceUpdate
    from evitier.library import Library

logger = logging.getLogger(__name__)
app = typer.Typer(
    name="knowledge", help="Get the knowledge bases that reports rest on.", no_args_is_help=True
)

_FEW_PROBLEMS = 10
_SOURCE = "Its key or name, as `list` shows them."


@app.command()
def update(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="SOURCE", help="Only these. Default: all.")
    ] = None,
    insist: Insist = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Download today's CIViC, TOPOGRAPH and Cancer Hotspots."""
    library = open_library(db, create=True)
    updates = library.knowledge.update(
        sources or (), insist=insist, on_start=lambda name: logger.info("Downloading %s.", name)
    )
    for each in updates:
        _tell(library, each)
    _check_cases(library)
    if failed := [each.source.name for each in updates if each.error]:
        raise EvitierError(f"Not updated: {', '.join(failed)}.")


@app.command()
def add(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE", help="A source's table or your own: TSV, CSV or Excel.")
    ],
    date: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="YYYY-MM-DD",
            help="For a table that holds no date. Default: the file's.",
        ),
    ] = None,
    insist: Insist = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Store tables from files. Each replaces the earlier one of its source."""
    from evitier.knowledge.states import SourceUpdate

    library, errors = open_library(db, create=True), []
    for result in library.knowledge.add_all(files, insist=insist, day=date and date.date()):
        if isinstance(result, InputError):
            errors.append(str(result))
        else:
            _tell(library, SourceUpdate(result))
    _check_cases(library)
    if errors:
        for error in errors[:-1]:
            print(f"Error: {for_terminal(error)}", file=sys.stderr)
        raise EvitierError(errors[-1])


@app.command("list")
def list_sources(
    source: Annotated[
        str | None, typer.Argument(metavar="SOURCE", help="List this one's rows that are not understood.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Show each source with its date, size and terms."""
    from evitier.knowledge.registry import SOURCES
    from evitier.knowledge.states import state_of

    if source:
        knowledge = open_library(db).knowledge
        logger.info("%s", knowledge.source(source).summary)
        for problem in knowledge.problems(source):
            print(orjson.dumps(problem._asdict()).decode() if as_json else for_terminal(str(problem)))
        return
    states = open_library(db).knowledge.sources() if db.expanduser().exists() else [*map(state_of, SOURCES)]
    for state in states:
        if as_json:
            print(orjson.dumps(asdict(state)).decode())
        else:
            print(f"{state.key:<18}{state.summary}")
            print(" " * 18 + " · ".join(filter(None, (state.link, state.credit))))
    if not as_json and any(state.missing or (state.old and state.downloads) for state in states):
        logger.info("`evitier knowledge update` gets those that are missing or old.")


@app.command()
def remove(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCE)], db: Database = DEFAULT_DB
) -> None:
    """Delete a source from the library."""
    library = open_library(db)
    logger.info("Removed %s.", library.knowledge.remove(source).name)
    _check_cases(library)


@app.command()
def template(output: Annotated[Path, output_option("FILE", "The CSV file to write.")] = Path("-")) -> None:
    """Write a fictional example of your own table, to fill in."""
    from evitier.files import output_file
    from evitier.knowledge.own_table import TEMPLATE

    if output.exists():
        raise InputError(output, "this file is there already", "Give another name")
    with output_file(None if str(output) == "-" else output) as file:
        file.write(TEMPLATE.read_bytes())


def _check_cases(library: "Library") -> None:
    from evitier.cases import Cases
    from evitier.cli.case_board import tell_of_changes

    tell_of_changes(Cases(library))


def _tell(library: "Library", update: "SourceUpdate") -> None:
    state = update.source
    logger.log(logging.WARNING if update.error else logging.INFO, "%s", update.summary)
    if update.error or not state.not_understood:
        return
    if state.not_understood <= _FEW_PROBLEMS:
        for problem in library.knowledge.problems(state.key):
            logger.warning("%s", problem)
    else:
        logger.info("`evitier knowledge list %s` lists those rows.", state.key)
