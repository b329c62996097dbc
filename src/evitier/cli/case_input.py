"""What goes into a case: its files, the answers to its questions, and the analyst's own judgement."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, open_library
from evitier.errors import UsageError
from evitier.text.display import for_terminal

if TYPE_CHECKING:
    from evitier.cases import Case, Cases
    from evitier.evidence.typed import Typed
    from evitier.laboratory import LaboratoryReport

logger = logging.getLogger(__name__)
app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="The case's name, such as its number.")]
Files = Annotated[
    list[Path] | None,
    typer.Option(
        "--from",
        metavar="FILE",
        help="An annotated VCF, a table, a workbook or FoundationOne XML. Repeat it for more.",
        show_default=False,
    ),
]
Sample = Annotated[
    str | None,
    typer.Option(metavar="ID", help="The sample to read from a file of several.", show_default=False),
]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask, even at a terminal.")]


def ask_to_confirm(question: str, otherwise: str, *, yes: bool) -> None:
    """Ask a person at a terminal. A script is not asked, and goes on."""
    if not yes and sys.stdin.isatty() and not typer.confirm(question, err=True):
        raise UsageError(otherwise)


def open_cases(db: Path, *, create: bool = False) -> "Cases":
    from evitier.cases import Cases

    return Cases(open_library(db, create=create))


def read_files(files: list[Path] | None, sample: str | None) -> list["LaboratoryReport"]:
    from evitier.laboratory import read_file

    if sample and not files:
        raise UsageError("--sample chooses among the samples of a file. Name the file with --from.")
    return [read_file(file, sample) for file in files or ()]


def show(case: "Case") -> None:
    from evitier.reports.case.board_words import prior_as_read
    from evitier.reports.case.terminal import print_understood

    print_understood(case.name, [case.typed_disease, *case.typed_variants], case.reading.results.files)
    for prior in case.history:
        print(for_terminal(f"Prior therapy: {prior.text} -> {prior_as_read(prior)}"))
    if case.questions:
        logger.info("Answer or ignore what is in question with `evitier case answer NAME`.")


@app.command()
def answer(
    name: Name,
    question: Annotated[
        str | None,
        typer.Argument(metavar="QUESTION", help="Its number or its text. Leave it out to see them all."),
    ] = None,
    text: Annotated[
        str | None,
        typer.Argument(metavar="ANSWER", help="The number of a suggestion, or the result as it should be."),
    ] = None,
    ignore: Annotated[
        bool, typer.Option("--ignore", help="Ignore the line that the question is on.")
    ] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """List a case's questions, and answer or ignore one. At a terminal, it asks each in turn."""
    cases = open_cases(db)
    questions = cases.get(name).questions
    if question is not None:
        if (text is None) != ignore:
            raise UsageError("Give either an ANSWER or --ignore.")
        asked = _numbered(question, [each.text for each in questions])
        suggestions = next((each.suggestions for each in questions if each.text == asked), [])
        show(cases.answer(name, asked, None if text is None else _numbered(text, suggestions)))
    elif not questions:
        logger.info("The case has no questions.")
    elif sys.stdin.isatty():
        _ask_each(cases, name)
    else:
        for number, each in enumerate(questions, 1):
            _print_question(f"{number}. ", each)


@app.command()
def overrule(
    name: Name,
    alteration: Annotated[str, typer.Argument(metavar="ALTERATION", help="Such as 'BRCA2 K3326*'.")],
    oncogenicity: Annotated[
        str | None,
        typer.Argument(
            metavar="CLASS", help="oncogenic, likely-oncogenic, uncertain, likely-benign or benign."
        ),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. The report prints it.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Go back to evitier's judgement.")] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Put your own judgement of an alteration's oncogenicity in place of evitier's."""
    if (oncogenicity is None) != undo:
        raise UsageError("Give either a CLASS with a --reason, or --undo.")
    open_cases(db).overrule(name, alteration, oncogenicity, reason)
    logger.info("%s is %s.", alteration, "judged by evitier again" if undo else f"now {oncogenicity}")


@app.command()
def confirm(name: Name, db: Database = DEFAULT_DB) -> None:
    """Read a case as this release does, show that reading, and keep it."""
    show(open_cases(db).confirm(name))


def _numbered(choice: str, choices: list[str]) -> str:
    if choice in choices or not choice.isdecimal():
        return choice
    if not 1 <= int(choice) <= len(choices):
        raise UsageError(f"There is no number {choice}. `evitier case answer NAME` lists the choices.")
    return choices[int(choice) - 1]


def _print_question(number: str, question: "Typed") -> None:

    print(for_terminal(f"{number}“{question.text}”: {question.note}"))
    for place, suggestion in enumerate(question.suggestions, 1):
        print(for_terminal(f"   {place}) {suggestion}"))


def _ask_each(cases: "Cases", name: str) -> None:
    skipped: set[str] = set()
    while asked := next((each for each in cases.get(name).questions if each.text not in skipped), None):
        _print_question("", asked)
        reply = typer.prompt(
            "A number, the result, i to ignore, or Enter to skip", "", show_default=False
        ).strip()
        try:
            if reply:
                cases.answer(name, asked.text, None if reply == "i" else _numbered(reply, asked.suggestions))
            else:
                skipped.add(asked.text)
        except UsageError as error:
            logger.warning("%s", error)
    show(cases.get(name))
