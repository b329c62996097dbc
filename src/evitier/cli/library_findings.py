"""evitier library finding"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, PaperName, ReaderName, open_library
from evitier.cli.options import Names
from evitier.domain.civic_values import INTERACTIONS, SIGNIFICANCES
from evitier.errors import UsageError

if TYPE_CHECKING:
    from evitier.library import Entry

app = typer.Typer(
    name="finding", help="Accept, edit, reject and add a paper's findings.", no_args_is_help=True
)


def _field(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


FindingName = Annotated[
    str, typer.Argument(metavar="FINDING", help="Its number in `finding list`, or its key in JSON.")
]
Profile = Annotated[str | None, _field("NAME", "A variant, or several joined by AND, OR and NOT.")]
Disease = Annotated[str | None, _field("NAME", "By any synonym.")]
Therapies = Annotated[list[str] | None, _field("NAME", "By any synonym. Repeat it for several.", "--therapy")]
Interaction = Annotated[str | None, _field("KIND", f"Of several therapies: {', '.join(INTERACTIONS)}.")]
EvidenceType = Annotated[str | None, _field("TYPE", f"{', '.join(SIGNIFICANCES)}.", "--type")]
Direction = Annotated[str | None, _field("WORDS", "supports, or 'does not support'.")]
Significance = Annotated[str | None, _field("WORDS", "Such as sensitivity, resistance or 'poor outcome'.")]
Level = Annotated[str | None, _field("A-E", "The finding's own level.")]
SentenceNumber = Annotated[int | None, _field("N", "The sentence that it rests on; see `list --sentences`.")]


@app.command("list")
def list_findings(
    paper: PaperName,
    sentences: Annotated[
        bool, typer.Option("--sentences", help="Number the abstract's sentences too.")
    ] = False,
    db: Database = DEFAULT_DB,
) -> None:
    """Show a paper's findings with their numbers, and CIViC's items on it."""
    _show(open_library(db).find(paper), sentences=sentences)


@app.command()
def accept(
    paper: PaperName,
    finding: FindingName,
    direction: Direction = None,
    significance: Significance = None,
    reader: ReaderName = "",
    db: Database = DEFAULT_DB,
) -> None:
    """Record that a finding is right. An unclear one needs --direction and --significance."""
    library = open_library(db)
    _show(
        library.accept_finding(
            *_named(library.find(paper), finding), direction or "", significance or "", reader=reader
        )
    )


@app.command()
def reject(
    paper: PaperName, finding: FindingName, reader: ReaderName = "", db: Database = DEFAULT_DB
) -> None:
    """Record that the paper does not show this."""
    library = open_library(db)
    _show(library.reject_finding(*_named(library.find(paper), finding), reader=reader))


@app.command()
def undo(paper: PaperName, finding: FindingName, reader: ReaderName = "", db: Database = DEFAULT_DB) -> None:
    """Take back a rejection, or else all that a reader said of a finding."""
    library = open_library(db)
    _show(library.undo_finding(*_named(library.find(paper), finding), reader=reader))


@app.command()
def edit(
    paper: PaperName,
    finding: FindingName,
    profile: Profile = None,
    disease: Disease = None,
    therapies: Therapies = None,
    interaction: Interaction = None,
    type: EvidenceType = None,
    direction: Direction = None,
    significance: Significance = None,
    level: Level = None,
    sentence: SentenceNumber = None,
    names: Names = None,
    reader: ReaderName = "",
    db: Database = DEFAULT_DB,
) -> None:
    """Correct a finding. What is not given stays."""
    if not (changes := _given(locals())):
        raise UsageError("Give what to change, such as --level C or --therapy osimertinib.")
    library = open_library(db, names=names)
    _show(library.edit_finding(*_named(library.find(paper), finding), reader=reader, **changes))


@app.command()
def add(
    paper: PaperName,
    profile: Profile = None,
    disease: Disease = None,
    therapies: Therapies = None,
    interaction: Interaction = None,
    type: EvidenceType = "predictive",
    direction: Direction = "supports",
    significance: Significance = None,
    level: Level = None,
    sentence: SentenceNumber = None,
    passage: Annotated[
        int | None, typer.Option(metavar="N", help="Or the passage that it rests on; see `library passages`.")
    ] = None,
    names: Names = None,
    reader: ReaderName = "",
    db: Database = DEFAULT_DB,
) -> None:
    """Record a finding that was not suggested. It is predictive and supports, unless you say otherwise."""
    fields, library = _given(locals()), open_library(db, names=names)
    _show(library.add_finding(library.find(paper).id, passage=passage, reader=reader, **fields))


def _given(options: dict[str, Any]) -> dict[str, Any]:
    from evitier.evidence.finding_fields import FindingFields

    given = {name: options[name] for name in FindingFields.__annotations__ if options[name] is not None}
    return given | ({"sentence": given["sentence"] - 1} if "sentence" in given else {})


def _named(entry: "Entry", name: str) -> tuple[int, str]:
    """The paper's id and the finding's key."""
    keys = {str(number): each.key for number, each in enumerate(entry.findings, 1)}
    return entry.id, keys.get(name, name)


def _show(entry: "Entry", *, sentences: bool = False) -> None:
    from evitier.reports.terminal import Columns, inert
    from evitier.reports.terminal_findings import Line, finding_lines, opinion_lines

    lines = [Line(entry.heading, "bold", entry.assessment.paper.retraction_mark)]
    lines += list(finding_lines(entry, whole=True)) or [Line("It has no findings.")]
    lines += opinion_lines(entry)
    numbered = enumerate(entry.assessment.sentences if sentences else (), 1)
    lines += [Line(each.text, label=f"Sentence {number}: ") for number, each in numbered]
    table = Columns()
    for line in lines:
        table.line(inert(*line))
