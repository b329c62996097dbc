"""Results as a table in the terminal."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from operator import attrgetter

from rich.console import Console
from rich.text import Text

from evitier.domain.appraisal import Appraisal, Tally
from evitier.domain.assessment import Assessment
from evitier.domain.tasks import LEVELS, TENTATIVE_LEVELS
from evitier.models.base import Model
from evitier.reports import highlights
from evitier.reports.card import (
    NEGATIVE,
    citation,
    count_name,
    measured_precision,
    percent,
    result_mark,
    shown_levels,
)
from evitier.reports.terminal_findings import finding_lines, opinion_lines
from evitier.text.display import counted
from evitier.wording.study_line import study_line

_GUTTER = len("possible A 99%  ")
_WIDEST = 120
# Characters that a terminal obeys or that reorder text, and halves of surrogate pairs.
_CONTROLS = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_LEVEL_STYLES = {"A": "magenta", "B": "blue", "C": "cyan", "D": "default", "E": "default"}


def print_results(
    assessments: Iterable[Assessment], *, limit: int | None = None, levels_model: Model | None = None
) -> None:
    """Print the `limit` strongest papers, then counts of all. `levels_model` gives measured precision."""
    tally, by_rank = Tally(), attrgetter("rank")
    cards = (tally.count(Appraisal(assessment)) for assessment in assessments)
    shown = sorted(cards, key=by_rank) if limit is None else heapq.nsmallest(limit + 1, cards, by_rank)
    print_cards(shown[:limit], tally, levels_model=levels_model)


def print_cards(
    cards: Sequence[Appraisal], tally: Tally | None = None, *, levels_model: Model | None = None
) -> None:
    """Print papers in the order given, then the tally, which may count more than are shown."""
    table = Columns()
    if cards:
        table.row([Text("Level", "bold")], [Text("Paper", "bold")])
        table.rule()
        for position, card in enumerate(cards):
            table.row(list(_levels(card)), list(_description(card)), spaced=position > 0)
        table.rule()
    for line in _summary(tally, len(cards), measured_precision(levels_model)) if tally else ():
        table.line(line)


class Columns:
    """Two columns. Rich's own table pads lines with spaces and draws nothing until it has every row."""

    def __init__(self) -> None:
        self.console = Console(highlight=False)
        self.width = max(min(self.console.width, _WIDEST), 2 * _GUTTER)

    def row(self, left: list[Text], right: list[Text], *, spaced: bool = False) -> None:
        wrapped = [line for text in right for line in self._wrap(text, self.width - _GUTTER)]
        lines = [Text()] * spaced
        for label, line in zip_longest(left, wrapped, fillvalue=Text()):
            lines.append(Text.assemble(label, " " * (_GUTTER - len(label)), line))
        self._print(lines)

    def line(self, text: Text) -> None:
        self._print(self._wrap(text, self.width))

    def rule(self) -> None:
        self._print([Text(("-" if self.console.options.ascii_only else "─") * self.width, "dim")])

    def _wrap(self, text: Text, width: int) -> list[Text]:
        try:
            text.plain.encode(self.console.encoding)
        except UnicodeEncodeError:
            from evitier.text.normalise import to_plain

            text = Text(to_plain(text.plain.replace("·", "|"))[0], text.style)
        return [text] if text.cell_len <= width else list(text.wrap(self.console, width, overflow="fold"))

    def _print(self, lines: list[Text]) -> None:
        for line in lines:
            line.rstrip()
        if self.console.is_terminal:
            self.console.print(Text("\n").join(lines), soft_wrap=True)
        else:
            print(*(line.plain for line in lines), sep="\n", file=self.console.file)


def inert(words: str, style: str = "", label: str = "") -> Text:
    """Users' text on one line, inert: `Text` reads no markup, and control characters become spaces."""
    return Text.assemble((label, "dim"), _CONTROLS.sub(" ", words).strip(), style=style)


def _levels(card: Appraisal) -> Iterator[Text]:
    for letter, possible, probability, curated in shown_levels(card):
        name = (f"possible {letter}", "") if possible else (letter, f"bold {_LEVEL_STYLES[letter]}")
        basis = " in CIViC" if curated else "" if probability is None else f" {percent(probability)}"
        yield Text.assemble(name, (basis, "dim"))
    if not card.listed_levels:
        yield Text("no level" if card.assessment.status == "ok" else "skipped", "dim")
    if card.confirmed is not None:
        yield Text("reviewed", "green")
    if card.assessment.paper.retracted:
        yield Text("RETRACTED", "bold red")
    if note := result_mark(card):
        yield Text(note.lower(), "bold red" if note == NEGATIVE else "yellow")
    if card.out_of_scope:
        yield Text("out of scope", "yellow")
    elif card.needs_review and card.assessment.status == "ok":
        yield Text("needs review", "yellow")


def _description(card: Appraisal) -> Iterator[Text]:
    assessment, paper = card.assessment, card.assessment.paper
    yield inert(paper.heading, "bold")
    if line := study_line(card.study):
        yield inert(line, "cyan")
    reference = f"PMID {paper.pmid}" if paper.pmid else f"doi:{paper.doi}" if paper.doi else ""
    if source := " · ".join(filter(None, [*citation(paper), reference, ", ".join(card.types)])):
        yield inert(source, "dim")
    if assessment.status == "no_abstract":
        yield Text("It has no abstract, and nothing is guessed from a title.")
    elif assessment.status == "failed":
        yield inert(": ".join(filter(None, [paper.origin, assessment.reason])), label="Failed: ")
    if assessment.conclusion:
        yield inert(assessment.conclusion, label="Conclusion: ")
    if found := card.in_full_text:
        label = f"{found.variant} is in the body of the full text ({found.quotation.place})"
        yield inert(f"{label}: “{found.quotation.text}”")
    yield from (inert(*line) for line in (*finding_lines(card), *opinion_lines(card)))
    if card.curated is not None:
        yield inert(", ".join(card.curated) or "no level yet", label="In CIViC: ")
    elif card.civic_unchecked:
        yield Text("Could not be checked in CIViC, since it has no PMID.", "dim")
    for label, text in (("In this collection: ", card.collection_note), ("Note: ", card.note)):
        if text:
            yield inert(text, label=label)
    if assessment.reasoning:
        yield inert(assessment.reasoning, label="The model's reasoning: ")
    for level in assessment.explanation or ():
        in_favour, against = highlights.words(assessment, level)
        if in_favour:
            yield inert(", ".join(in_favour), "green", f"+ For {level}: ")
        if against:
            yield inert(", ".join(against), "magenta", f"- Against {level}: ")
        if sentence := highlights.telling_sentence(assessment, level):
            yield inert(sentence.text, label=f"> Most telling for {level}: ")


def _summary(tally: Tally, shown: int, precision: dict[str, str]) -> Iterator[Text]:
    if not tally.papers:
        yield Text("No papers.")
        return
    part = f"; the first {shown:,} are shown" if shown < tally.papers else ""
    yield Text(f"{counted(tally.papers, 'paper')}{part}.", "bold")
    marks = {
        "without a level": tally.no_level,
        "out of scope, ranked lower": tally.out_of_scope,
        "retracted": tally.retracted,
        "to review": tally.needs_review,
        "skipped: no abstract": tally.no_abstract,
        "skipped: failed": tally.failed,
    }
    digits = len(f"{tally.papers:,}") + 2
    for level in LEVELS.labels:
        count, caution = tally.levels[level], ""
        if count and level in TENTATIVE_LEVELS:
            caution = f": right {precision[level]}" if level in precision else ": often wrong when predicted"
        outside = tally.out_of_scope_levels[level]
        name = count_name(level) + f" ({outside:,} out of scope)" * bool(outside)
        yield Text.assemble(f"{count:>{digits},}  {level} {name}", (caution, "dim"))
    yield from (Text(f"{count:>{digits},}  {name}") for name, count in marks.items() if count)
    yield Text("A level tells how strong a study is, not that a therapy works.", "dim")
