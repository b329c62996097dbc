import inspect
import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evitier.cli import (
    library_additions,
    library_changes,
    library_findings,
    library_full_texts,
    library_names,
    library_study,
)
from evitier.cli.library_file import DEFAULT_DB, Database, open_library
from evitier.cli.options import (
    Format,
    Insist,
    Models,
    Names,
    output_option,
)
from evitier.domain.study_names import DESIGNS
from evitier.domain.tasks import TYPES
from evitier.errors import UsageError

if TYPE_CHECKING:
    from evitier.library import Entry, Library, Query

logger = logging.getLogger(__name__)
app = typer.Typer(name="library", help="Keep labelled papers in a searchable library.", no_args_is_help=True)
app.add_typer(library_additions.app)
app.add_typer(library_names.app)
app.add_typer(library_changes.app)
app.add_typer(library_study.app)
app.add_typer(library_findings.app)
app.add_typer(library_full_texts.app)

_SHOWN = 20
OwnNotes = Annotated[
    bool, typer.Option(help="With --collection, add the papers' own notes, which may be about any patient.")
]


def _open_for(query: "Query", db: Path, models: list[Path] | None, names: Path | None) -> "Library":
    library = open_library(db, models, names)
    for message in library.unknown_names(query):
        logger.warning("%s", message)
    if unchecked := library.count_unchecked(query):
        logger.info(f"Left out, for lack of a PMID to look for in CIViC: {unchecked:,} (--civic unchecked).")
    for fact, count in library.count_unknown(query).items():
        logger.info(f"Left out, since their {fact} is not known: {count:,}.")
    for gap in library.gaps.of(query.collection):
        source = "One of its files or searches" if gap.case_id and not query.collection else gap.source
        remedy = "`evitier library rest` gets the rest." if gap.search_limit else "Add the file again."
        logger.warning(
            "The collection %s is incomplete. %s: %s %s", gap.collection, source, gap.reason, remedy
        )
    for name in library.understood(query):
        logger.info("Understood %s.", name)
    return library


def _filter(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Filters", show_default=False)


def _query_options(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY",
            help='Words and names; also "literal words", OR, NOT, (brackets) and inhib*.',
        ),
    ] = None,
    level: Annotated[list[str] | None, _filter("A,B", "Any of these levels.")] = None,
    scope: Annotated[str | None, _filter("in|out", "Whether it is the kind of paper CIViC curates.")] = None,
    year_from: Annotated[int | None, _filter("YEAR", "The earliest year.", "--year-from", "--since")] = None,
    year_to: Annotated[int | None, _filter("YEAR", "The latest year.", "--year-to", "--until")] = None,
    publication_type: Annotated[str | None, _filter("NAME", "Such as 'Case Reports'.")] = None,
    review: Annotated[
        str | None, _filter("STATE", "unreviewed, needed, reviewed, confirmed, corrected or disputed.")
    ] = None,
    evidence_type: Annotated[str | None, _filter("TYPE", f"{', '.join(TYPES.labels)}.")] = None,
    collection: Annotated[str | None, _filter("NAME", "Only this collection.")] = None,
    civic: Annotated[str | None, _filter("STATE", "in CIViC, new to it, or unchecked: no PMID.")] = None,
    by: Annotated[
        str | None,
        _filter("paper|finding", "What names, levels, --civic and --review are about. Default: paper."),
    ] = None,
    effect: Annotated[
        list[str] | None, _filter("NAME", "A finding's: benefit, 'no benefit', unclear...")
    ] = None,
    state: Annotated[
        list[str] | None, _filter("STATE", "A finding's: suggested, accepted, rejected...")
    ] = None,
    gene: Annotated[list[str] | None, _filter("NAME", "By any synonym. Repeat it to ask for all.")] = None,
    variant: Annotated[list[str] | None, _filter("NAME", "In any spelling. Repeat it likewise.")] = None,
    disease: Annotated[list[str] | None, _filter("NAME", "With its subtypes. Repeat it likewise.")] = None,
    therapy: Annotated[list[str] | None, _filter("NAME", "Also a brand or code. Repeat it likewise.")] = None,
    design: Annotated[list[str] | None, _filter("NAME", f"Any of: {', '.join(DESIGNS)}.")] = None,
    phase: Annotated[list[str] | None, _filter("2,3", "Any of these phases.")] = None,
    min_participants: Annotated[int | None, _filter("N", "The smallest size of study.")] = None,
    result: Annotated[
        str | None, _filter("positive|negative", "Whether a randomised trial met its primary endpoint.")
    ] = None,
    order: Annotated[
        str,
        _filter("ORDER", "strength (default), title matches first, year, added, or doubt."),
    ] = "strength",
) -> None:
    """The options that `_takes_query` gives a command."""


def _takes_query(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's first parameter, a Query, by the options that make one."""
    options = inspect.signature(_query_options).parameters

    @wraps(command)
    def with_options(**values: Any) -> None:
        from evitier.library import Query

        filters = {name: values.pop(name) for name in options}
        words, levels = " ".join(filters.pop("words") or ()), filters.pop("level") or ()
        command(Query(words, levels, **filters), **values)

    own = list(inspect.signature(command).parameters.values())[1:]
    parameters = [*options.values(), *own]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options


@app.command()
@_takes_query
def search(
    query: "Query",
    db: Database = DEFAULT_DB,
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"Papers to show. Default: {_SHOWN}; with --json, all."),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each paper.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show the words behind each level.")] = False,
    own_notes: OwnNotes = False,
    model: Models = None,
    names: Names = None,
) -> None:
    """Find papers, strongest evidence first."""
    from evitier.library import exporting
    from evitier.reports.terminal import print_cards

    library = _open_for(query, db, model, names)
    if query.civic and library.civic_date:
        logger.info("Compared with CIViC as of %s.", library.civic_date)
    if json:
        entries = library.entries(
            library.ids(query)[:limit], collection=query.collection, own_notes=own_notes
        )
        entries = library.with_matches(query, entries)
        exporting.write(_explained(library, entries) if explain else entries, sys.stdout.buffer, "jsonl")
    else:
        results = library.search(query, limit=_SHOWN if limit is None else limit, own_notes=own_notes)
        shown = list(_explained(library, results.entries)) if explain else results.entries
        print_cards(shown, results.tally, levels_model=library.labelling.levels_model_of(shown))
        if lacking := len(library.gaps.abstracts(results.ids.tolist())):
            logger.info(f"Papers that lack an abstract: {lacking:,}. `evitier library abstracts` gets them.")


def _explained(library: "Library", entries: Iterable["Entry"]) -> Iterator["Entry"]:
    missed = 0
    for entry in entries:
        missed += entry.assessment.status == "ok" and not library.explain(entry, entry.levels)
        yield entry
    if missed:
        logger.warning(
            "Papers without reasons: %s. Give the --model that labelled them, or relabel them.",
            f"{missed:,}",
        )


@app.command()
@_takes_query
def export(
    query: "Query",
    output: Annotated[
        Path | None,
        output_option(
            "FILE",
            ".html, .xlsx, .csv, .tsv, .ris, .pubtator or .jsonl. Default, or -: standard output, as JSONL.",
        ),
    ] = None,
    format: Format = None,
    corrections: Annotated[
        bool, typer.Option("--corrections", help="Only reviewed papers, as JSON Lines for `evitier train`.")
    ] = False,
    findings: Annotated[
        bool,
        typer.Option("--findings", help="Write the decided findings, in CIViC's columns: .tsv, .csv, .xlsx."),
    ] = False,
    undecided: Annotated[
        bool, typer.Option("--all", help="With --findings, also the suggestions that nobody has decided on.")
    ] = False,
    own_notes: OwnNotes = False,
    db: Database = DEFAULT_DB,
    model: Models = None,
    names: Names = None,
) -> None:
    """Write every paper, or those that match."""
    from evitier.formats import finding_table
    from evitier.formats.choice import choose_format
    from evitier.library.exporting import FORMATS

    endings = tuple(f".{name}" for name in FORMATS)
    if output is None and (files := [word for word in query.words.split() if word.lower().endswith(endings)]):
        raise UsageError(f"{files[0]} looks like a file, not a word to search for. Write: -o {files[0]}")
    output = None if str(output) == "-" else output
    if corrections and findings:
        raise UsageError("Give either --findings or --corrections, which holds readers' findings too.")
    if undecided and not findings:
        raise UsageError("--all goes with --findings. Every paper that matches is exported without it.")
    format = choose_format(output, format, finding_table.FORMATS if findings else FORMATS)
    if corrections and format != "jsonl":
        raise UsageError(
            "Corrections are JSON Lines. Give a name that ends in .jsonl, and no other --format."
        )

    library = _open_for(query, db, model, names)
    if findings:
        count = library.export_findings(
            output or sys.stdout.buffer, query, format=format, undecided=undecided
        )
    elif corrections:
        count = library.export_corrections(output or sys.stdout.buffer, query, own_notes=own_notes)
    elif output:
        count = library.export(output, query, format=format, own_notes=own_notes)
    else:
        count = library.export_stream(sys.stdout.buffer, format, query, own_notes=own_notes)
    logger.info("%s exported: %s.", "Draft findings" if findings else "Papers", f"{count:,}")


@app.command()
def relabel(db: Database = DEFAULT_DB, model: Models = None, names: Names = None) -> None:
    """Label again the papers that other models labelled. Reviews and notes stay."""
    logger.info("Papers relabelled: %s.", f"{open_library(db, model, names).relabel():,}")


@app.command()
def civic(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="SOURCE", help="A folder from `evitier fetch civic`, or CIViC's evidence TSV."
        ),
    ] = None,
    fetch: Annotated[bool, typer.Option("--fetch", help="Get today's items from CIViC instead.")] = False,
    insist: Insist = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Store CIViC's evidence items, and mark the papers that they cite."""
    from evitier.library import Query

    if fetch == (source is not None):
        raise UsageError("Give either a SOURCE, or --fetch for today's CIViC.")
    library = open_library(db, create=True)
    if source:
        library.use_civic(source, insist=insist)
    else:
        library.download_civic(insist=insist)
    if unknown := library.knowledge.source("civic").not_understood:
        logger.warning("Items with an unknown value: %d. `evitier knowledge list civic` lists them.", unknown)
    known = library.search(Query(civic="in"), limit=0).total
    logger.info("Papers in CIViC as of %s: %s of %s.", library.civic_date, f"{known:,}", f"{len(library):,}")
    if unchecked := library.search(Query(civic="unchecked"), limit=0).total:
        logger.info("Papers that could not be checked, since they have no PMID: %s.", f"{unchecked:,}")
