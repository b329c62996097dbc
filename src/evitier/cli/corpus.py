"""evitier corpus"""

from pathlib import Path
from typing import Annotated

import typer

from evitier.cli.options import ALL_TASKS, DryRun, Models, Names, OutputFolder, Tasks, Workers, listed
from evitier.errors import UsageError, require_extra
from evitier.text.display import for_terminal

app = typer.Typer()


@app.command()
def corpus(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT_DIR", help="A folder with PubMed's baseline and update files, in it or below it."
        ),
    ],
    output: OutputFolder,
    models: Models = None,
    names: Names = None,
    tasks: Tasks = ALL_TASKS,
    workers: Workers = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers, not on local cores."),
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Label PubMed's bulk files into Parquet. Run it again to resume, or to add updates."""
    if scheduler and workers:
        raise UsageError("--workers counts local processes, and --scheduler has its own. Give one of them.")
    require_extra("corpus", "evitier corpus", "pyarrow")
    from evitier.corpus import jobs, run

    loaded = jobs.Models.load(models or (), listed(tasks), names=names)
    if dry_run:
        print(for_terminal(run.preview(source, output, loaded)))
    else:
        run.label_corpus(source, output, loaded, workers=workers, scheduler=scheduler)
