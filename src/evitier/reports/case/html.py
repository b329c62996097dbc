"""A case's report, and its sheet, each as one self-contained page that prints."""

from typing import Any, BinaryIO

from markupsafe import Markup

from evitier.reports.case import board_words, outline, paragraphs, passages, records, rulings, words
from evitier.reports.case.report import CaseReport
from evitier.reports.case.sheet import sheet_of
from evitier.reports.pages import environment

_LONGEST_RUNNING_TITLE = 80


def case_context(report: CaseReport) -> dict[str, Any]:
    """What the macros of `case_parts.html` need. Import them `with context`."""
    title = outline.title(report)
    running = title if len(title) <= _LONGEST_RUNNING_TITLE else title[: _LONGEST_RUNNING_TITLE - 1] + "…"
    return {
        "report": report,
        "board_words": board_words,
        "outline": outline,
        "paragraphs": paragraphs,
        "passage_words": passages,
        "rulings": rulings,
        "side": records.side,
        "words": words,
        "case_title": title,
        # Every character is escaped, so that no name can end a style sheet's string.
        "running_title": Markup("".join(f"\\{ord(character):06x}" for character in running)),
    }


def write_case(report: CaseReport, file: BinaryIO) -> None:
    file.write(environment().get_template("case.html").render(case_context(report)).encode())


def write_sheet(report: CaseReport, file: BinaryIO) -> None:
    template = environment().get_template("case_sheet.html")
    file.write(template.render(case_context(report), sheet=sheet_of(report)).encode())
