import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evitier.cli import case_board, case_input
from evitier.cli.case_input import Files, Name, Sample, Yes, ask_to_confirm, open_cases, read_files, show
from evitier.cli.library_file import DEFAULT_DB, Database, PaperName
from evitier.cli.options import Json, output_option
from evitier.errors import UsageError
from evitier.text.display import counted

if TYPE_CHECKING:
    from evitier.cases import Case

logger = logging.getLogger(__name__)
app = typer.Typer(name="case", help="Sum up the evidence for a patient, by therapy.", no_args_is_help=True)
app.add_typer(case_input.app)
app.add_typer(case_board.app)

_DISEASE = typer.Option(metavar="TEXT", help="Such as NSCLC.", show_default=False)
_VARIANTS = typer.Option(
    metavar="TEXT",
    help="Such as 'EGFR ex19del', or a laboratory's list; - is standard input. Repeat it for more.",
    show_default=False,
)
_COMMENT = typer.Option(metavar="TEXT", help="A comment that heads the report.", show_default=False)
_PRIORS = typer.Option(
    metavar="THERAPY",
    help="A prior therapy, regimen or class, and its outcome if known: 'osimertinib: progressed', "
    "'FOLFOX: not tolerated', 'letrozole: ongoing'. Repeat it for more.",
    show_default=False,
)
# As in `--variant "EGFR ex19del" "EGFR T790M"`.
_MORE = typer.Argument(metavar="", hidden=True)


def _typed(variants: list[str] | None, more: list[str] | None) -> list[str]:
    if more and not variants:
        raise UsageError(f"{more[0]!r} is one argument too many. Put a name with spaces in quotes.")
    return [sys.stdin.read() if each == "-" else each for each in (*(variants or ()), *(more or ()))]


def _checked(case: "Case") -> "Case":
    """Ask about what was not understood, and go no further without any variant."""
    from evitier.reports.case.input_words import file_line
    from evitier.reports.case.words import question

    questions = [question(each) for each in case.questions]
    if not case.can_be_reported:
        none = "The case has no variant to match. Give one, such as --variant 'BRAF V600E'."
        raise UsageError(" ".join([*map(file_line, case.reading.results.files), *questions, none]))
    for each in questions:
        logger.warning("%s", each)
    return case


@app.command()
def add(
    name: Name,
    disease: Annotated[str, _DISEASE],
    variant: Annotated[list[str] | None, _VARIANTS] = None,
    more: Annotated[list[str] | None, _MORE] = None,
    files: Files = None,
    sample: Sample = None,
    prior: Annotated[list[str] | None, _PRIORS] = None,
    comment: Annotated[str, _COMMENT] = "",
    db: Database = DEFAULT_DB,
) -> None:
    """Store a case, and show how its disease and variants were understood."""
    from evitier.cases import Case

    names = open_cases(db).library.own_names.all() if db.expanduser().exists() else ()
    case = _checked(Case(disease, _typed(variant, more), files=read_files(files, sample), names=names))
    show(
        open_cases(db, create=True).add(
            name, case.disease, case.variants, comment, files=case.files, priors=prior or ()
        )
    )


@app.command()
def edit(
    name: Name,
    disease: Annotated[str | None, _DISEASE] = None,
    variant: Annotated[list[str] | None, _VARIANTS] = None,
    more: Annotated[list[str] | None, _MORE] = None,
    files: Files = None,
    sample: Sample = None,
    prior: Annotated[list[str] | None, _PRIORS] = None,
    no_files: Annotated[bool, typer.Option("--no-files", help="Remove what was read from files.")] = False,
    no_priors: Annotated[bool, typer.Option("--no-priors", help="Remove the prior therapies.")] = False,
    comment: Annotated[str | None, _COMMENT] = None,
    db: Database = DEFAULT_DB,
) -> None:
    """Replace a case's disease, all its typed variants, all its files, its history, or its comment."""
    typed = _typed(variant, more) or None
    read = read_files(files, sample) or ([] if no_files else None)
    priors = prior or ([] if no_priors else None)
    if (disease, typed, read, priors, comment) == (None,) * 5:
        raise UsageError("Give a --disease, a --variant, --from, --prior or a --comment to put in its place.")
    cases = open_cases(db)
    old = cases.get(name)
    if (disease, typed, read) != (None,) * 3:
        _checked(old.changed(disease, typed, read))
    show(new := cases.edit(old, disease=disease, variants=typed, files=read, priors=priors, comment=comment))
    _tell_removed(old, new)


def _tell_removed(old: "Case", new: "Case") -> None:
    from evitier.reports.case.words import some

    def parts(case: "Case") -> dict[str, dict[object, str]]:
        """Each entry as it can be typed again, by what it stands for."""
        results: dict[object, str] = {
            (each.name, each.status): each.name + f" ({each.status})" * (each.status != "present")
            for each in case.alterations
        }
        results |= {each.text: f"“{each.text}”" for each in case.typed_variants if each.status == "unknown"}
        return {"results": results, "history": {each.regimen.key: each.text for each in case.history}}

    now = parts(new)
    for part, entries in parts(old).items():
        if removed := [text for key, text in entries.items() if key not in now[part]]:
            logger.warning(
                "Removed from the %s, since an edit replaces the list: %s.", part, some(removed, "; ")
            )


@app.command()
def rename(
    name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")], db: Database = DEFAULT_DB
) -> None:
    """Give a case another name. All else stays."""
    logger.info("The case is now %s.", open_cases(db).rename(name, new_name).name)


@app.command()
def delete(name: Name, yes: Yes = False, db: Database = DEFAULT_DB) -> None:
    """Delete a case, but not its papers. At a terminal, it asks before it erases signed versions."""
    cases = open_cases(db)
    count = len(cases.versions(case := cases.get(name)))
    signed = f" with its {counted(count, 'signed version')}" * bool(count)
    if signed:
        kept = "Nothing was deleted. `evitier case report NAME --signed N -o FILE` saves a version."
        ask_to_confirm(f"Erase the case{signed}? This cannot be undone.", kept, yes=yes)
    cases.delete(case)
    logger.info("Deleted the case %s%s.", name, signed)


@app.command()
def report(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="A stored case; or give --disease and --variant."),
    ] = None,
    disease: Annotated[str | None, _DISEASE] = None,
    variant: Annotated[list[str] | None, _VARIANTS] = None,
    files: Files = None,
    sample: Sample = None,
    prior: Annotated[list[str] | None, _PRIORS] = None,
    output: Annotated[
        Path | None, output_option("FILE", "The report as .html, .xlsx or .json; the sheet as .docx or .txt.")
    ] = None,
    format: Annotated[
        str, typer.Option(metavar="NAME", help="In place of the one that FILE's ending names.")
    ] = "",
    sheet: Annotated[
        bool, typer.Option("--sheet", help="The board's one-page sheet, in place of the full report.")
    ] = False,
    signed: Annotated[
        int | None, typer.Option(metavar="N", help="This version's sheet, exactly as it was signed.")
    ] = None,
    json: Json = False,
    everything: Annotated[
        bool, typer.Option("--all", help="In the terminal, show every row with its papers.")
    ] = False,
    own_notes: Annotated[
        bool, typer.Option("--own-notes", help="Add the papers' own notes, which belong to no case.")
    ] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Show the evidence for a case by therapy, or the board's sheet."""
    from evitier.cases import FORMATS, Case
    from evitier.formats.choice import choose_format
    from evitier.lexicon.variants import parse

    # After --variant, further variants may follow without it.
    more = [each for each in words or () if variant and parse(each)]
    names = [each for each in words or () if each not in more]
    if len(names) != (not variant and not files) or (names and (disease or sample)):
        raise UsageError(
            "Give either a stored case's NAME, or --disease with --from or a --variant for each variant."
        )
    if signed is not None and (prior or not names):
        raise UsageError("--signed gives a stored case as it was signed. Give its NAME, and no other input.")
    if names and prior:
        raise UsageError("A stored case has its own history. Set it with `evitier case edit NAME --prior`.")
    path, is_shown = output if str(output) != "-" else None, not (output or json or format)
    format = "txt" if is_shown else choose_format(path, format, FORMATS)
    if json and format != "json":
        raise UsageError(f"{path or format} is no JSON file. Give either -o or --json.")
    cases = open_cases(db)
    case = (
        cases.get(names[0])
        if names
        else Case(
            disease or "",
            _typed(variant, more),
            files=read_files(files, sample),
            names=cases.library.own_names.all(),
            priors=prior or (),
        )
    )
    target = path or sys.stdout.buffer
    if signed is not None:
        cases.write(case, target, format, signed=signed)
        return
    found = cases.report(_checked(case), own_notes=own_notes)
    if not is_shown:
        for warning in found.warnings:
            logger.warning("%s", warning)
    if sheet or not is_shown:
        cases.write(found, target, format, sheet=sheet)
    else:
        from evitier.reports.case.terminal import print_case

        print_case(found, everything=everything)


@app.command()
def note(
    name: Name,
    paper: PaperName,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="An empty one removes the note.")],
    db: Database = DEFAULT_DB,
) -> None:
    """Note a paper of the library for one case. No other case sees it."""
    cases = open_cases(db)
    cases.library.notes.write(cases.get(name).collection, cases.library.find(paper).id, text)


@app.command()
def search(
    name: Name,
    run: Annotated[bool, typer.Option("--run", help="Send it to PubMed, and add the papers.")] = False,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most papers to fetch.")] = 1000,
    cited: Annotated[
        bool, typer.Option("--cited", help="In place of a search, the abstracts that the first page cites.")
    ] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Show a case's PubMed query. Nothing is sent without --run."""
    cases = open_cases(db)
    case = _checked(cases.get(name))
    pmids = cases.missing_abstracts(case) if cited else []
    if cited and not pmids:
        logger.info("The library has every abstract that the first page cites.")
        return
    print(" ".join(pmids) or case.pubmed_query)
    if not run:
        logger.info("Nothing was sent. Add --run to fetch these papers into the library.")
        return
    from evitier.library.adding.intake import Intake

    intake = Intake(cases.library, case.collection)
    receipt = intake.abstracts(pmids) if cited else intake.search(case.pubmed_query, limit)
    for warning in receipt.warnings:
        logger.warning("%s", warning)
    if receipt.summary:
        logger.info("%s The case's papers are the collection '%s'.", receipt.summary, case.collection)
    if receipt.error:
        raise receipt.error
