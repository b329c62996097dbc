"""The command line. Each module turns one command into one call, and has a Typer named `app`."""

import gc
import logging
import os
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from evitier import __version__
from evitier.drafts import discard_drafts, naming_full_disk
from evitier.errors import EvitierError, UsageError
from evitier.files import STANDARD_OUTPUT
from evitier.progress import show_bars
from evitier.text.display import for_terminal

COMMANDS = (
    "label",
    "serve",
    "case",
    "knowledge",
    "library",
    "fetch",
    "train",
    "evaluate",
    "export",
    "pretrain",
    "study",
    "corpus",
)
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> None:
    """Run one command and exit: 0 when done, 1 when it failed, 2 for wrong usage."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # A stream that was closed from the start is None.
        setattr(sys, name, getattr(sys, name) or Path(os.devnull).open(mode))  # noqa: SIM115
    logger = logging.getLogger("evitier")
    logger.handlers = [_Messages()]
    logger.setLevel(logging.INFO)
    show_bars()
    _tune_runtime()
    if arguments is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _stop_in_order)
    try:
        _run(arguments)
    except EvitierError as error:
        _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        _drop_unwritable_output()
        sys.exit(1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.", 1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except MemoryError:
        _fail("out of memory. Close other programs, or use fewer workers or a smaller batch size.", 1)


def _run(arguments: list[str] | None) -> None:
    command = typer.main.get_command(_application(sys.argv[1:] if arguments is None else arguments))
    _hide_types(command)
    try:
        try:
            # Given no arguments, Typer reads them itself, and expands `*.ris` as Windows' shells do not.
            command(args=arguments, prog_name="evitier")
        except SystemExit as stop:
            if not stop.code:
                sys.stdout.flush()
            raise
    except OSError as error:
        if error.filename or sys.stdout.isatty():
            raise
        # Every other output has been named by what wrote it.
        with naming_full_disk(STANDARD_OUTPUT):
            raise


def _application(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    # Importing only the command that was asked for keeps start-up short.
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        app.add_typer(import_module(f"evitier.cli.{name}").app)
    return app


def _hide_types(command: Any) -> None:
    """Typer's help shows `<bool>` after a flag, as if it took a value, and `<Path>` after an argument."""
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
        elif parameter.param_type_name == "argument":
            parameter.display_type_rich = lambda ctx: None
    for subcommand in getattr(command, "commands", {}).values():
        _hide_types(subcommand)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"evitier {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tell what medical abstracts found and how strong their evidence is, and sum it up for a patient."""


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + for_terminal(record.getMessage()), file=sys.stderr)


def _tune_runtime() -> None:
    # NumPy's matrices are small here: its threads would only slow start-up and crowd the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A batch makes many containers and no cycles, so frequent collection is wasted.
    gc.set_threshold(100_000)
    if threading.current_thread() is threading.main_thread():
        # Exiting in order removes the drafts of files that are being written.
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))


def _stop_in_order(number: int, frame: object) -> None:
    """The first Ctrl+C unwinds, which may wait for workers or answers. A second waits for nothing."""
    signal.signal(signal.SIGINT, _quit_at_once)
    raise KeyboardInterrupt


def _quit_at_once(number: int, frame: object) -> None:
    discard_drafts()
    os._exit(_INTERRUPTED)


def _drop_unwritable_output() -> None:
    """Python would try it once more on leaving, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> None:
    _drop_unwritable_output()
    print(f"Error: {for_terminal(message)}", file=sys.stderr)
    sys.exit(status)
