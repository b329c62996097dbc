"""Options that several commands share, so that each has one name and one help text."""

from pathlib import Path
from typing import Annotated, Any

import typer

from evitier.annotators import ANNOTATORS


def output_option(metavar: str, help: str) -> Any:
    return typer.Option("--output", "-o", metavar=metavar, help=help)


Inputs = Annotated[
    list[Path],
    typer.Argument(
        metavar="INPUT",
        help="Exports from PubMed or a reference manager, tables or text; - is standard input.",
    ),
]
Insist = Annotated[
    bool,
    typer.Option(
        "--insist", help="Take a table that is cut short, much smaller or older than the stored one."
    ),
]
OutputFolder = Annotated[Path, output_option("DIR", "The folder to write.")]
Format = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="html, xlsx, csv, tsv, ris, pubtator or jsonl, whatever the ending."
        " `label` also has table and alta.",
    ),
]
Models = Annotated[
    list[Path] | None,
    typer.Option(
        "--model", metavar="DIR", help="A model folder to use in place of the bundled one for its task."
    ),
]
Names = Annotated[
    Path | None,
    typer.Option(
        "--names",
        metavar="FILE",
        help="A table of your own names for genes, diseases and therapies: kind, name, synonyms.",
    ),
]
Tasks = Annotated[str, typer.Option("--tasks", metavar="NAMES", help="What to find out about each paper.")]
ALL_TASKS = ",".join(ANNOTATORS)
Workers = Annotated[
    int | None, typer.Option("--workers", min=1, metavar="N", help="Processes to use. Default: every core.")
]
AbstractColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of a table that holds the abstracts.")
]
TitleColumn = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column of a table that holds the titles.")
]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The one sheet of a workbook to read.")]
Header = Annotated[
    str,
    typer.Option(
        metavar="NAMES", help="For a table that has none, its columns, such as title,pmid,abstract."
    ),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Seed for every random choice.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON for programs.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and do nothing.")]


def listed(names: str) -> list[str]:
    """The names in an option's value, such as `A,B`."""
    return names.replace(",", " ").split()
