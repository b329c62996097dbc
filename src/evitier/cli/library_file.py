"""The options that name a library, a paper and a reader, and opening the library."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from evitier.library import Library

logger = logging.getLogger(__name__)

DEFAULT_DB = Path("~/.evitier/library.sqlite")
Database = Annotated[
    Path, typer.Option("--db", envvar="EVITIER_DB", metavar="FILE", help="The library's file.")
]
PAPER_HELP = "A PMID, a DOI, or id:N with a paper's library_id."
PaperName = Annotated[str, typer.Argument(metavar="PAPER", help=PAPER_HELP)]
ReaderName = Annotated[
    str,
    typer.Option(
        "--reader",
        envvar="EVITIER_READER",
        metavar="NAME",
        show_default=False,
        help="Who decides. Another reader's decision is then kept beside yours.",
    ),
]


def open_library(
    db: Path,
    models: list[Path] | None = None,
    names: Path | None = None,
    *,
    create: bool = False,
    on_upgrade: Callable[[str], object] = logger.info,
) -> "Library":
    from evitier.labeler import Labeler
    from evitier.library import Library

    return Library(
        db,
        Labeler(models or (), names=names) if models or names else None,
        create=create,
        on_upgrade=on_upgrade,
    )
