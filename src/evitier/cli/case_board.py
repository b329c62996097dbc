"""What the board does with a case: its remarks, picks, verdicts and signatures, and the list of cases."""

import logging
import sys
from typing import TYPE_CHECKING, Annotated

import orjson
import typer

from evitier.cli.case_input import Name, Yes, ask_to_confirm, open_cases
from evitier.cli.library_file import DEFAULT_DB, Database
from evitier.cli.options import Json
from evitier.errors import UsageError
from evitier.text.display import counted, for_terminal

if TYPE_CHECKING:
    from evitier.cases import Cases

logger = logging.getLogger(__name__)
app = typer.Typer()

_SUBJECT = "A therapy as the report names it, a row's key, or a paper's PMID."
_GRADE = typer.Option(metavar="TEXT", help="The board's own, such as 'ESCAT I-A' or 'AMP II-C'.")
_REASON = typer.Option(metavar="TEXT", help="Why. The sheet prints it.")


@app.command("list")
def list_cases(
    check: Annotated[
        bool, typer.Option("--check", help="First compare signed cases with today's evidence.")
    ] = False,
    db: Database = DEFAULT_DB,
    json: Json = False,
) -> None:
    """List the cases, the newest first, and say which deserve another look."""
    from evitier.reports.case.board_words import listed_state, listed_variants, look_again

    cases = open_cases(db)
    if check:
        cases.check()
    listed = cases.listing()
    for case in listed:
        if json:
            sys.stdout.buffer.write(orjson.dumps(case, option=orjson.OPT_APPEND_NEWLINE))
            continue
        asked = (f"{each['text']}?" for each in case["understood"] if each["status"] == "unknown")
        variants = ", ".join(filter(None, [listed_variants(case), *asked]))
        cells = [case["name"], case["created"], case["disease"]["name"], variants, listed_state(case)]
        if reasons := case["look_again"]:
            cells.append(f"Look again: {look_again(reasons)}")
        print(for_terminal("\t".join(cells)))
    if not listed:
        logger.info("There are no cases yet. Start one with `evitier case add`.")
    elif waiting := sum(not case["checked"] for case in listed):
        logger.info("Not yet compared with today's evidence: %s. Add --check.", counted(waiting, "case"))


@app.command()
def drop(
    name: Name,
    subjects: Annotated[list[str], typer.Argument(metavar="ROW|PMID", help=_SUBJECT)],
    undo: Annotated[bool, typer.Option("--undo", help="Bring them back.")] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Leave rows or papers out of a case's report, which says so."""
    cases = open_cases(db)
    for key in cases.keys(name, subjects):
        cases.drop(name, key, not undo)
        logger.info("%s %s.", "Brought back" if undo else "Dropped", key)


@app.command()
def comment(
    name: Name,
    row: Annotated[
        str, typer.Argument(metavar="ROW", help="A therapy as the report names it, or a row's key.")
    ],
    text: Annotated[str, typer.Argument(metavar="TEXT", help="An empty one removes the comment.")],
    db: Database = DEFAULT_DB,
) -> None:
    """Comment on a row of a case's report."""
    cases = open_cases(db)
    cases.comment(name, cases.keys(name, [row], papers=False)[0], text)


@app.command()
def pick(
    name: Name,
    therapies: Annotated[
        list[str] | None, typer.Argument(metavar="THERAPY", help="The sheet's rows, in order.")
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Put them after the sheet's options.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take them off the sheet.")] = False,
    none: Annotated[bool, typer.Option("--none", help="Choose no option.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Go back to evitier's proposal.")] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Choose and order the options on a case's sheet."""
    if bool(therapies) + none + undo != 1 or add + remove > bool(therapies):
        raise UsageError("Give the therapies in order, perhaps with --add or --remove; or --none; or --undo.")
    cases = open_cases(db)
    if add or remove:
        cases.include(name, therapies or [], add)
    else:
        cases.pick(name, None if undo else therapies or [])
    _tell_sheet(cases, name)


@app.command()
def decide(
    name: Name,
    therapy: Annotated[str, typer.Argument(metavar="THERAPY", help="By any name, with + in a combination.")],
    verdict: Annotated[
        str | None, typer.Option(metavar="option|avoid|neither", help="Overrule evitier's, with a --reason.")
    ] = None,
    reason: Annotated[str | None, _REASON] = None,
    grade: Annotated[str | None, _GRADE] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Remove the verdict, reason and grade.")] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Give a row the board's own grade or verdict."""
    if undo != ((verdict, reason, grade) == (None,) * 3):
        raise UsageError("Give a --grade, or a --verdict with a --reason; or else --undo.")
    if undo:
        verdict = reason = grade = ""
    (cases := open_cases(db)).decide(name, therapy, verdict=verdict, reason=reason, grade=grade)
    _tell_sheet(cases, name)


@app.command("add-therapy")
def add_therapy(
    name: Name,
    therapy: Annotated[str, typer.Argument(metavar="THERAPY", help="A drug, a regimen or a trial.")],
    reason: Annotated[str, _REASON] = "",
    grade: Annotated[str, _GRADE] = "",
    db: Database = DEFAULT_DB,
) -> None:
    """Put a therapy that no source has on the sheet, as the board's own option."""
    (cases := open_cases(db)).add_therapy(name, therapy, reason, grade)
    _tell_sheet(cases, name)


@app.command()
def forget(
    name: Name,
    row: Annotated[str, typer.Argument(metavar="ROW|PMID", help=_SUBJECT)],
    db: Database = DEFAULT_DB,
) -> None:
    """Remove all that was said of a row, even one that is gone: its comment, drop, pick and decision."""
    open_cases(db).forget(name, row)


@app.command()
def recommend(
    name: Name,
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="- is standard input; an empty one removes it.")
    ],
    db: Database = DEFAULT_DB,
) -> None:
    """Write the board's recommendation."""
    open_cases(db).recommend(name, sys.stdin.read() if text == "-" else text)


@app.command()
def sign(
    name: Name,
    by: Annotated[str, typer.Option(metavar="TEXT", help="Who signs.", show_default=False)],
    yes: Yes = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Freeze a case's sheet as its next numbered version. At a terminal, it asks if a question is open."""
    report = (cases := open_cases(db)).report(name)
    for question in report.open_questions:
        logger.warning("%s", question)
    if report.open_questions:
        logger.warning("The signed sheet says so. `evitier case answer` or `edit` corrects the case.")
        ask_to_confirm("Sign it as it is?", "Nothing was signed.", yes=yes)
    number = cases.sign(name, by).number
    logger.info("Signed version %d. `evitier case report NAME --signed %d` gives it again.", number, number)


@app.command()
def versions(name: Name, db: Database = DEFAULT_DB) -> None:
    """List a case's signed versions, and what has changed since the last."""
    from evitier.reports.case.board_words import signature

    cases = open_cases(db)
    if not (signed := cases.versions(name)):
        logger.info("The case has not been signed.")
        return
    since = [f"Since then: {each.text}" for each in cases.report(name).changes]
    for line in (*map(signature, signed), *(since or ["Nothing has changed since."])):
        print(for_terminal(line))


def tell_of_changes(cases: "Cases") -> None:
    """Say how many cases deserve another look. It names no patient, since such logs are often kept."""
    cases.check()
    if count := sum(bool(case["look_again"]) for case in cases.listing()):
        logger.info("Worth another look: %s. `evitier case list` shows which.", counted(count, "case"))


def _tell_sheet(cases: "Cases", name: str) -> None:
    selection = cases.report(name).selection
    for label, choices in (("Options", selection.options), ("Avoid", selection.avoid)):
        print(for_terminal(f"{label}: {'; '.join(each.title for each in choices) or 'none'}"))
