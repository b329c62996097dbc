"""The library's commands that add papers, and follow that up."""

import logging
from typing import Annotated

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, open_library
from evitier.cli.options import AbstractColumn, Header, Inputs, Models, Names, Sheet, TitleColumn
from evitier.errors import EvitierError, UsageError
from evitier.text.display import counted, for_terminal

logger = logging.getLogger(__name__)
app = typer.Typer()
OnlyCollection = Annotated[str | None, typer.Option(metavar="NAME", help="Only for this collection.")]


@app.command()
def add(
    inputs: Inputs,
    db: Database = DEFAULT_DB,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put the papers into this collection too.")
    ] = None,
    case: Annotated[str | None, typer.Option(metavar="NAME", help="Or add them to this case.")] = None,
    model: Models = None,
    names: Names = None,
    fetch_missing: Annotated[
        bool, typer.Option("--fetch-missing", help="Ask PubMed for abstracts that are missing, by PMID.")
    ] = False,
    abstract_column: AbstractColumn = None,
    title_column: TitleColumn = None,
    sheet: Sheet = None,
    header: Header = "",
    level: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="From a bulk run's folder, only these levels.")
    ] = None,
    scope: Annotated[
        str | None, typer.Option(metavar="in", help="From a bulk run's folder, only papers in scope.")
    ] = None,
) -> None:
    """Label and store papers, merging duplicates. A folder from `evitier corpus` keeps its labels."""
    from evitier.library.adding.inputs import InputFiles

    checked = InputFiles(inputs, levels=level or (), scope=scope)
    columns = {"abstract_column": abstract_column, "title_column": title_column, "sheet": sheet}
    if case and collection:
        raise UsageError("Give either --collection or --case.")
    library = open_library(db, model, names, create=not case)
    if case:
        from evitier.cases import Cases

        collection = Cases(library).get(case).collection
    try:
        checked.add_to(
            library, collection, fetch_missing=fetch_missing, header=header and header.split(","), **columns
        )
    except KeyboardInterrupt:
        logger.info("Stopped. The papers stored so far are kept; run the same command to go on.")
        raise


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
def rest(
    collection: OnlyCollection = None,
    dismiss: Annotated[
        bool, typer.Option("--dismiss", help="Fetch nothing, and no longer mark them as incomplete.")
    ] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Get the rest of the PubMed searches that failed or were cut short."""
    from evitier.library import get_rest

    library = open_library(db)
    if not (gaps := library.gaps.of(collection)):
        logger.info("No search or file is marked as incomplete%s.", " in that collection" * bool(collection))
    for gap in gaps:
        name = for_terminal(gap.collection)
        if dismiss:
            library.gaps.close(gap.collection, gap.source)
            logger.info("%s is no longer marked as incomplete.", name)
        elif not gap.search_limit:
            logger.warning("%s: add %s again for the rest.", name, for_terminal(gap.source))
        else:
            receipt = get_rest(library, gap)
            for text in filter(None, [receipt.summary, receipt.error, *receipt.warnings]):
                logger.info("%s: %s", name, text)
    if unfinished := len(library.gaps.of(collection)):
        raise EvitierError(f"Searches or files that are still incomplete: {unfinished:,}. Try again later.")


@app.command()
def abstracts(collection: OnlyCollection = None, db: Database = DEFAULT_DB) -> None:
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
