"""Results as an Excel workbook that is fit to hand round. `xlsx` reads workbooks."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, BinaryIO

from evitier.domain.assessment import Assessment
from evitier.domain.tasks import LEVEL_MEANINGS, LEVEL_NAMES
from evitier.errors import EvitierError
from evitier.formats import results, summary_sheet, table, xlsx
from evitier.formats.sheets import LINE_HEIGHT, PrintedSheet, cell_style, new_workbook, set_up_printing

_CAUTION = "A model read each abstract. A level tells how strong a study is, not that a therapy works."
_ALL_COLUMNS = "Evidence"
_GUIDE = {
    "The sheets": f"{xlsx.SUMMARY_SHEET} is for reading and printing. {_ALL_COLUMNS} has the same papers"
    " in the same order, with every column under its name in the manual, and any columns of your own.",
    "Level": f"{_CAUTION} The scale is CIViC’s, and the brackets say who gave the level. A model’s A or E is"
    " often wrong, so it is only possible.",
    **{f"{level} {LEVEL_NAMES[level]}": f"{meaning}." for level, meaning in LEVEL_MEANINGS.items()},
    "Size": "The number of participants, unless the cell says samples or planned.",
    "Population, Intervention, Comparator, Conclusion": "Words of the paper, unless Remarks says that"
    " a reader corrected them. An empty cell, here as elsewhere, means that the abstract does not settle it.",
    "Result": "Whether a randomised trial met its primary endpoint, and the whole study’s result on its"
    " primary or first endpoint. HR is a hazard ratio; OS, PFS and DFS are overall, progression-free and"
    " disease-free survival; ORR is the response rate.",
    "Remarks": "Readers’ notes, corrections and disagreements. A paper that is out of scope is not the kind"
    " that CIViC curates, and its level means little.",
    "strength": "From 0 to 1, by level, design, phase, size and a predicted rating."
    " A negative trial is as strong as a positive one; reviews and protocols are low.",
    "findings": "Draft evidence items. Each says whether a model suggested it or a reader confirmed it, and"
    " is unclear where the model cannot tell which way it points.",
    "Limits": "evitier ranks literature for people to read. Check the paper before you rely on a row."
    " It is no medical device.",
}
_WIDTHS = {
    **dict.fromkeys(("id", "year", "levels", "phase"), 10),
    **dict.fromkeys(("caution", "design", "genes", "registrations", "types"), 17),
    **dict.fromkeys(("journal", "main_effect", "variants", "diseases", "therapies", "doi"), 22),
    **dict.fromkeys(("study", "population_phrase", "intervention_phrase", "comparator_phrase"), 28),
    **dict.fromkeys(("title", "note", "reason"), 46),
    **dict.fromkeys(("conclusion", "findings", "abstract", "reasoning"), 60),
    **dict.fromkeys(("population", "intervention", "outcome"), 85),
}
_SUMMARY_WIDTHS = {heading.lower(): width for heading, width in summary_sheet.WIDTHS.items()}
_MOST_LINES, _PRINTED_COLUMNS = 8, 16


class _LongSheet:
    """A sheet that goes on in further ones past Excel's last row."""

    def __init__(self, name: str, start: Callable[[str], PrintedSheet]) -> None:
        self._name, self._start, self.parts = name, start, [start(name)]

    def add(self, row: list[Any]) -> None:
        if self.parts[-1].last + 1 == xlsx.MAX_ROWS:
            self.parts.append(self._start(f"{self._name} {len(self.parts) + 1}"))
        self.parts[-1].add(row)


def write(assessments: Iterable[Assessment], file: BinaryIO) -> None:
    """A summary to hand round, the same papers with all columns, and a guide to both."""
    with new_workbook(file) as workbook:
        summary = _LongSheet(
            xlsx.SUMMARY_SHEET,
            lambda name: PrintedSheet(workbook, name, [*summary_sheet.WIDTHS], _SUMMARY_WIDTHS),
        )

        def summarised() -> Iterator[Assessment]:
            for assessment in assessments:
                summary.add(summary_sheet.row(assessment))
                yield assessment

        rows = results.rows(summarised())
        header = next(rows)
        if len(header) > table.MAX_COLUMNS:
            raise EvitierError(f"Excel holds {table.MAX_COLUMNS:,} columns at most. Write .csv or .jsonl.")
        whole = _LongSheet(
            _ALL_COLUMNS, lambda name: PrintedSheet(workbook, name, header, _WIDTHS, _MOST_LINES)
        )
        for row in rows:
            whole.add(row)
        for sheet in (*summary.parts, *whole.parts):
            sheet.finish(footer=_CAUTION)
        for sheet in whole.parts:
            # All of them on one page's width could not be read.
            leading = header[:_PRINTED_COLUMNS]
            sheet.print_columns(
                0, leading.index("conclusion") if "conclusion" in leading else len(leading) - 1
            )
        _add_guide(workbook)


def _add_guide(workbook: Any) -> None:
    sheet, bold, plain = (
        workbook.add_worksheet(xlsx.GUIDE_SHEET),
        cell_style(workbook, bold=True),
        cell_style(workbook),
    )
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, 105)
    sheet.hide_gridlines(2)
    set_up_printing(sheet)
    for number, (name, meaning) in enumerate(_GUIDE.items()):
        sheet.set_row(number, LINE_HEIGHT * (max(len(meaning) // 100, len(name) // 22) + 1) + 6)
        sheet.write_string(number, 0, name, bold)
        sheet.write_string(number, 1, meaning, plain)
