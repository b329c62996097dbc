"""The library's commands that review and delete papers, and look after collections."""

import logging
from typing import Annotated

import typer

from evitier.cli.library_file import DEFAULT_DB, PAPER_HELP, Database, PaperName, ReaderName, open_library
from evitier.cli.options import listed
from evitier.errors import UsageError
from evitier.text.display import counted, for_terminal

logger = logging.getLogger(__name__)
app = typer.Typer()
collection = typer.Typer(name="collection", help="List, rename and delete collections.", no_args_is_help=True)
app.add_typer(collection)

Name = Annotated[str, typer.Argument(metavar="NAME", help="The collection, in any letter case.")]


@app.command()
def review(
    paper: PaperName,
    level: Annotated[
        str | None, typer.Option(metavar="B,D", help="The right levels; none puts the paper out of scope.")
    ] = None,
    confirm: Annotated[
        bool,
        typer.Option("--confirm", help="CIViC, or else the model, is right. A paper out of scope stays out."),
    ] = False,
    back: Annotated[bool, typer.Option("--back", help="Undo only the last change of levels.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the model's levels.")] = False,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Replace the paper's note.")] = None,
    dismiss: Annotated[
        int | None,
        typer.Option(metavar="N", help="Where readers disagree, delete the opinion with this number."),
    ] = None,
    reader: ReaderName = "",
    db: Database = DEFAULT_DB,
) -> None:
    """Confirm or correct a paper's levels, or give it a note."""
    from evitier.reports.terminal import print_cards

    choices = (level is not None) + confirm + back + undo + (dismiss is not None)
    if choices > 1 or (not choices and note is None):
        raise UsageError("Give one of --level, --confirm, --back, --undo and --dismiss, or a --note.")
    levels = None if level is None else listed(level)
    if levels == []:
        raise UsageError("--level is empty. Give levels such as B,D, or none to put the paper out of scope.")
    library = open_library(db)
    entry = library.find(paper)
    if confirm:
        entry = library.confirm(entry.id, reader=reader)
    elif back:
        entry = library.step_back(entry.id, reader=reader)
    elif dismiss is not None:
        entry = library.dismiss_opinion(entry.id, dismiss)
    elif choices:
        entry = library.review(
            entry.id, [] if " ".join(levels or ()).lower() == "none" else levels, reader=reader
        )
    if note is not None:
        entry = library.note(entry.id, note)
    print_cards([entry])


@app.command()
def delete(
    papers: Annotated[list[str], typer.Argument(metavar="PAPER...", help=PAPER_HELP)],
    out_of: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Only take them out of this collection.")
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help="Delete them even if collections or cases hold them.")
    ] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Delete papers with their reviews and notes, or take them out of one collection."""
    from evitier.library import Query

    if out_of and everywhere:
        raise UsageError("Give either --from or --everywhere.")
    library = open_library(db)
    ids = {library.find(paper).id for paper in papers}
    if out_of is not None:
        ids &= set(library.ids(Query(collection=out_of)))
        library.remove(ids, collection=out_of)
        logger.info("Took %s out of “%s”.", counted(len(ids), "paper"), out_of)
        return
    if not everywhere:
        library.check_unheld(
            ids, "Add --everywhere to delete anyway, or --from NAME for one collection alone."
        )
    library.remove(ids)
    logger.info("Deleted %s.", counted(len(ids), "paper"))


@collection.command("list")
def list_collections(db: Database = DEFAULT_DB) -> None:
    """Show each collection, with how many papers it has and how many of them nothing else holds."""
    collections = open_library(db).collections()
    for each in collections:
        print(f"{for_terminal(each.name)}\t{counted(each.papers, 'paper')}\t{each.only_here:,} only here")
    if not collections:
        logger.info("There are no collections yet. Start one with `evitier library add --collection NAME`.")


@collection.command()
def rename(
    name: Name,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME", help="A name that no other has.")],
    db: Database = DEFAULT_DB,
) -> None:
    """Give a collection another name."""
    logger.info("The collection is now “%s”.", open_library(db).rename_collection(name, new_name))


@collection.command("delete")
def delete_collection(
    name: Name,
    papers: Annotated[
        bool, typer.Option("--papers", help="Also delete the papers that no other collection or case holds.")
    ] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Delete a collection and its own notes. Its papers stay in the library."""
    logger.info("%s", open_library(db).delete_collection(name, papers=papers))
