"""evitier library study"""

from typing import Annotated, Any

import typer

from evitier.cli.library_file import DEFAULT_DB, Database, PaperName, ReaderName, open_library
from evitier.domain.study_names import DESIGNS
from evitier.errors import UsageError

app = typer.Typer()


def _fact(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False, rich_help_panel="Facts")


@app.command()
def study(
    paper: PaperName,
    design: Annotated[str | None, _fact("NAME", f"{', '.join(DESIGNS)}.")] = None,
    phase: Annotated[str | None, _fact("N", "Such as 3 or 1/2.")] = None,
    analysis: Annotated[str | None, _fact("secondary|pooled", "If it is no trial's own report.")] = None,
    participants: Annotated[str | None, _fact("N", "How many people.")] = None,
    population: Annotated[str | None, _fact("TEXT", "Who was studied.")] = None,
    intervention: Annotated[str | None, _fact("TEXT", "What was tested.")] = None,
    comparator: Annotated[str | None, _fact("TEXT", "What it was compared with.")] = None,
    result: Annotated[str | None, _fact("positive|negative", "Whether it met its primary endpoint.")] = None,
    main_effect: Annotated[
        str | None,
        _fact(
            "TEXT", "Such as 'PFS HR 0.46 (95% CI 0.37 to 0.57)' or 'ORR 61%'.", "--main-effect", "--effect"
        ),
    ] = None,
    undo: Annotated[
        list[str] | None,
        typer.Option(metavar="FACT", help="Go back to what was read, for a fact or for all."),
    ] = None,
    reader: ReaderName = "",
    db: Database = DEFAULT_DB,
) -> None:
    """Show or correct a study's facts and main effect. The value none empties a fact."""
    options = locals()
    from evitier.domain.study_corrections import FACTS
    from evitier.reports.terminal import Columns, inert
    from evitier.reports.terminal_findings import opinion_lines
    from evitier.wording.study_line import fact_notes, fact_words

    given = {name: options[name] for name in FACTS if options[name] is not None}
    if given and undo:
        raise UsageError("Give either facts or --undo.")
    library = open_library(db)
    entry = library.find(paper)
    if undo:
        names = [] if undo == ["all"] else [name.replace("-", "_") for name in undo]
        entry = library.undo_study(entry.id, *names, reader=reader)
    elif given:
        entry = library.correct_study(entry.id, reader=reader, **given)
    table, notes = (
        Columns(),
        fact_notes(entry.assessment.study, entry.study_corrections, entry.withdrawn_facts),
    )
    table.line(inert(entry.heading, "bold", entry.assessment.paper.retraction_mark))
    for name in FACTS:
        note = f" ({notes[name]})" if name in notes else ""
        words = (fact_words(entry.study, name) or "none") + note
        table.row([inert(name.replace("_", "-"), "dim")], [inert(words, "green" * bool(note))])
    for line in opinion_lines(entry):
        table.line(inert(*line))
