"""The command for the user's own names in a library."""

import logging
from typing import Annotated

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, open_library
from evitier.text.display import counted, for_terminal

logger = logging.getLogger(__name__)
app = typer.Typer()


@app.command()
def names(
    forget: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Forget this name.")] = None,
    forget_all: Annotated[bool, typer.Option("--forget-all", help="Forget all of them.")] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """List or forget the names that the library remembers from --names."""
    remembered = open_library(db).own_names
    if forget or forget_all:
        count = remembered.forget(*(() if forget_all else forget or ()))
        logger.info(
            "Forgot %s. To read the papers again, run: evitier library relabel", counted(count, "name")
        )
    elif listed := remembered.all():
        for name, concept in listed:
            print(*map(for_terminal, [name, concept.kind, concept.name, concept.id or ""]), sep="\t")
    else:
        logger.info(
            "The library has none of your own names. Give a table with: evitier library relabel --names"
        )
