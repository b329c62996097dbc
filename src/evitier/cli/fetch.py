"""`evitier fetch`: download training data or a PubMed search."""

from pathlib import Path
from typing import Annotated

import typer

from evitier.cli.options import OutputFolder, Seed, output_option

app = typer.Typer(name="fetch", help="Download training data or a PubMed search.", no_args_is_help=True)


@app.command()
def civic(
    output: OutputFolder,
    accepted_only: Annotated[
        bool, typer.Option("--accepted-only", help="Leave out items that no editor has accepted yet.")
    ] = False,
    require_all_fields: Annotated[
        bool,
        typer.Option(
            "--require-all-fields",
            help="Drop items that lack any of disease, significance, profile and therapies, not all four.",
        ),
    ] = False,
    seed: Seed = 0,
    background: Annotated[
        bool | None,
        typer.Option(
            "--background/--no-background",
            help="Also get cancer papers of the same years from PubMed, for `train scope`."
            " Default: get them, but only warn if PubMed fails.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Build the training data from today's CIViC, ready for `train`."""
    from evitier.knowledge.civic.dataset import fetch_civic, summarise

    manifest = fetch_civic(
        output,
        accepted_only=accepted_only,
        require_all_fields=require_all_fields,
        seed=seed,
        background=background,
    )
    print(summarise(manifest))


@app.command()
def pubmed(
    query: Annotated[str, typer.Argument(metavar="QUERY", help="A search in PubMed's own syntax.")],
    output: Annotated[Path, output_option("FILE", "The .jsonl file to write.")],
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Published in or after: 2024, 2024-03 or 2024-03-31.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Published in or before.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep the newest N. Default: all.")
    ] = None,
) -> None:
    """Save every record that a PubMed search finds, ready for `label`."""
    from evitier.sources.pubmed import fetch_pubmed

    fetch_pubmed(query, output, since=since, until=until, limit=limit)


@app.command()
def piboso(output: OutputFolder) -> None:
    """Get the NICTA-PIBOSO corpus of sentence roles, ready for `train roles`."""
    from evitier.sources.piboso import fetch_piboso

    fetch_piboso(output)
