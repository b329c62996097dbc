"""evitier label"""

import atexit
import gc
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evitier.cli.options import (
    ALL_TASKS,
    AbstractColumn,
    DryRun,
    Format,
    Header,
    Inputs,
    Models,
    Names,
    Sheet,
    Tasks,
    TitleColumn,
    Workers,
    listed,
    output_option,
)
from evitier.domain.tasks import LEVELS, checked_levels
from evitier.errors import UsageError
from evitier.files import check_not_input

if TYPE_CHECKING:
    from evitier.domain.paper import Paper

logger = logging.getLogger(__name__)
app = typer.Typer()


@app.command()
def label(
    inputs: Inputs,
    output: Annotated[
        Path | None,
        output_option(
            "FILE",
            "A file ending in .html, .xlsx, .csv, .tsv, .ris, .pubtator or .jsonl. Default: the terminal.",
        ),
    ] = None,
    format: Format = None,
    findings: Annotated[
        bool,
        typer.Option(
            "--findings", help="Write a row for each finding, in CIViC's columns: .tsv, .csv, .xlsx."
        ),
    ] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the words behind each level.")] = False,
    explain_level: Annotated[
        str, typer.Option(metavar="A,B", help="Explain these levels too, where they were not given.")
    ] = "",
    baseline: Annotated[
        str, typer.Option(metavar="NAME", help="What an encoder's explanation starts from: padding or zero.")
    ] = "padding",
    fetch_missing: Annotated[
        bool, typer.Option("--fetch-missing", help="Get abstracts from PubMed for records with only a PMID.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Show only the N strongest papers in the terminal.")
    ] = None,
    models: Models = None,
    names: Names = None,
    tasks: Tasks = ALL_TASKS,
    workers: Workers = None,
    abstract_column: AbstractColumn = None,
    title_column: TitleColumn = None,
    sheet: Sheet = None,
    header: Header = "",
    dry_run: DryRun = False,
) -> None:
    """Give each paper its evidence levels, study facts and findings."""
    from evitier.annotators.base import Explain
    from evitier.formats import finding_table, read_all
    from evitier.formats.choice import choose_format
    from evitier.labeler import Labeler
    from evitier.labelling import label_to, preview
    from evitier.reports.output import EXPLAINING_FORMATS, FORMATS

    # On leaving, Python would look through every module for garbage, which takes a sixth of a short run.
    atexit.register(gc.freeze)
    if str(output) == "-":
        output, format = None, format or ("tsv" if findings else "jsonl")
    format = choose_format(output, format, finding_table.FORMATS if findings else FORMATS)
    check_not_input(output, [*inputs, names] if names else inputs)
    if limit is not None and format != "table":
        raise UsageError("--limit shortens the terminal's table; other formats hold every paper.")
    also = tuple(checked_levels(explain_level))
    # A report's reader chooses the level, so it needs them all.
    how = Explain(also or LEVELS.labels * (format == "html"), baseline=baseline) if explain or also else None

    papers = read_all(
        inputs,
        abstract_column=abstract_column,
        title_column=title_column,
        sheet=sheet,
        header=header and header.split(","),
    )
    papers = map(_with_doubt_told, papers)
    labeler = Labeler(models or (), listed(tasks), names=names)
    if format == "alta" and "roles" not in labeler.annotators:
        raise UsageError("ALTA's format holds sentence roles. Add roles to --tasks.")
    if format == "pubtator" and "entities" not in labeler.annotators:
        raise UsageError("PubTator's format holds entities. Add entities to --tasks.")
    if findings and "findings" not in labeler.annotators:
        raise UsageError("--findings needs the task of that name. Add findings to --tasks.")
    if how and format not in EXPLAINING_FORMATS:
        logging.getLogger(__name__).warning("Only the terminal, .html and .jsonl show explanations.")
        how = None
    if dry_run:
        print(preview(labeler, papers, fetching=fetch_missing))
        return
    if fetch_missing:
        from evitier.sources.pubmed import fill_missing

        papers = fill_missing(papers)
    label_to(labeler, papers, output, format, explain=how, workers=workers, limit=limit, findings=findings)


def _with_doubt_told(paper: "Paper") -> "Paper":
    if paper.full_text and paper.full_text.title_in_doubt:
        logger.warning("%s: the title is in doubt: “%s”.", paper.origin, paper.title)
    return paper
