"""The library's commands that follow up an addition."""

import logging
from typing import Annotated

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, open_library
from evitier.errors import UsageError
from evitier.text.display import counted, for_terminal

logger = logging.getLogger(__name__)
app = typer.Typer()


@app.command()
def additions(db: Database = DEFAULT_DB) -> None:
    """List the latest additions, which can be undone."""
    listed = open_library(db).additions()
    for each in listed:
        papers = f"{counted(each.papers, 'paper')}, {each.new:,} new"
        names = map(for_terminal, [each.collection or "", ", ".join(each.sources)])
        print(each.id, each.time[:16].replace("T", " "), papers, *names, sep="\t")
    if not listed:
        logger.info("There is no addition to undo.")


@app.command()
def undo(
    addition: Annotated[
        int | None,
        typer.Argument(metavar="N", help="Its number in `library additions`. Default: the latest."),
    ] = None,
    db: Database = DEFAULT_DB,
) -> None:
    """Undo an addition: delete the papers that it brought, and put back those that it changed."""
    library = open_library(db)
    if addition is None and not (addition := next((each.id for each in library.additions()), None)):
        raise UsageError("There is no addition to undo.")
    logger.info("%s", library.undo_addition(addition))


@app.command()
def abstracts(
    collection: Annotated[str | None, typer.Option(metavar="NAME", help="Only for this collection.")] = None,
    db: Database = DEFAULT_DB,
) -> None:
    """Ask PubMed for the abstracts that stored papers lack. It is sent only their PMIDs."""
    from evitier.library import Query
    from evitier.library.adding.intake import Intake

    library = open_library(db)
    if not (pmids := library.gaps.abstracts(library.ids(Query(collection=collection)))):
        logger.info("No paper lacks an abstract that PubMed may have.")
        return
    receipt = Intake(library, None).abstracts(pmids)
    logger.info("%s", receipt.summary)
    if receipt.error:
        raise receipt.error
