from typing import Annotated

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, open_library
from evitier.cli.options import Models, Names
from evitier.errors import require_extra

app = typer.Typer()


@app.command()
def serve(
    db: Database = DEFAULT_DB,
    model: Models = None,
    names: Names = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Any address but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(envvar="EVITIER_TOKEN", metavar="SECRET", help="What every visitor must know."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further name that visitors reach the page by.")
    ] = None,
    max_upload: Annotated[int, typer.Option(min=1, metavar="MB", help="The largest file to accept.")] = 200,
    browser: Annotated[bool, typer.Option(help="Open the page, if run from a terminal.")] = True,
) -> None:
    """Open the library as a web page, with a JSON API."""
    require_extra("web", "The page", "fastapi", "uvicorn", "python_multipart")
    from evitier.web.guard import Access
    from evitier.web.server import run

    access = Access(host, token, tuple(allow_host or ()), max_upload)
    notices: list[str] = []
    library = open_library(db, model, names, create=True, on_upgrade=notices.append)
    run(library, access, port, open_browser=browser, notices=notices)
