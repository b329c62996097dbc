"""The library's commands for full texts."""

import logging
from typing import Annotated

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, PaperName, open_library
from evitier.cli.options import Json, Models
from evitier.errors import UsageError

logger = logging.getLogger(__name__)
app = typer.Typer()


@app.command()
def title(
    paper: PaperName,
    title: Annotated[
        str, typer.Argument(help="Default: as it is, which confirms it.", show_default=False)
    ] = "",
    pmid: Annotated[str, typer.Option(metavar="N", help="Its PMID, which few PDFs print.")] = "",
    doi: Annotated[str, typer.Option("--doi", metavar="DOI", help="Its DOI.")] = "",
    model: Models = None,
    db: Database = DEFAULT_DB,
) -> None:
    """Correct or confirm the title that was read off a PDF. It joins the paper if the library has it."""
    library = open_library(db, model)
    id = library.find(paper).id
    entry = library.correct_title(id, title, pmid=pmid, doi=doi)
    told = "Saved as" if entry.id == id else "Joined to the paper that was there,"
    logger.info("%s id:%d, “%s”.", told, entry.id, entry.heading)


@app.command()
def passages(paper: PaperName, json: Json = False, db: Database = DEFAULT_DB) -> None:
    """Show where a paper's full text names each variant."""
    import msgspec

    from evitier.reports.terminal import Columns, inert

    library = open_library(db)
    entry, table = library.find(paper), Columns()
    if not library.full_texts(entry.id):
        raise UsageError("This paper has no full text. Add its PDF, or run `evitier library full-texts`.")
    found = library.passages(entry.id)
    if json:
        print(msgspec.json.encode(found).decode())
        return
    table.line(inert(entry.heading, "bold", entry.assessment.paper.retraction_mark))
    for each in found:
        table.line(inert(f"“{each.quotation.text}”", label=f"{each.variant}, passage {each.id}: "))
        table.line(inert(" · ".join(filter(None, [each.quotation.place, each.quotation.table])), "dim"))
    if not found:
        table.line(inert("Its full text names no variant."))


@app.command("full-texts")
def full_texts(
    collection: Annotated[str | None, typer.Option(metavar="NAME", help="For this collection.")] = None,
    case: Annotated[str | None, typer.Option(metavar="NAME", help="Or for this case's papers.")] = None,
    remove: Annotated[
        str | None, typer.Option(metavar="PAPER", help="Fetch nothing, and delete this paper's full texts.")
    ] = None,
    db: Database = DEFAULT_DB,
) -> None:
    """Ask PubMed Central for open-access full texts. It is sent only the papers' PMIDs."""
    from evitier.cases import Cases
    from evitier.library import Query
    from evitier.library.full_texts.fetching import fetch_full_texts
    from evitier.text.display import counted

    if sum(map(bool, (collection, case, remove))) != 1:
        raise UsageError("Give one of --collection, --case and --remove.")
    library = open_library(db)
    if remove:
        texts = library.full_texts(id := library.find(remove).id)
        for text in texts:
            library.remove_full_text(id, text.id)
        logger.info("Deleted %s.", counted(len(texts), "full text"))
        return
    if not (
        ids := library.ids(Query(collection=Cases(library).get(case).collection if case else collection))
    ):
        raise UsageError(f"{case or collection} has no papers. Add some first, or check the name.")
    receipt = fetch_full_texts(library, ids)
    logger.info("%s", receipt.summary)
    if receipt.error:
        raise receipt.error
