"""A case's report, or its sheet, as a file."""

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import orjson

from evitier.files import output_file
from evitier.formats.choice import choose_format
from evitier.reports.case.report import CaseReport
from evitier.reports.case.sheet import sheet_of

FORMATS = ("json", "html", "xlsx", "docx", "txt")
SHEET_ONLY = ("docx", "txt")
Target = str | PathLike[str] | BinaryIO


def write_report(report: CaseReport, target: Target, format: str = "", *, sheet: bool = False) -> None:
    """Write a report whole, or not at all.

    Args:
        report: What `Cases.report` gave.
        target: A path, or an open binary file.
        format: One of `FORMATS`. Default: the one that a path's ending names, or else JSON.
        sheet: As HTML, write the board's sheet in place of the report. Word and text are always the sheet.
    """
    write_bytes(rendered(report, format_of(target, format), sheet=sheet), target)


def format_of(target: Target, format: str) -> str:
    return choose_format(target if isinstance(target, str | PathLike) else None, format, FORMATS)


def write_bytes(content: bytes, target: Target) -> None:
    if isinstance(target, str | PathLike):
        with output_file(Path(target), private=True) as file:
            file.write(content)
    else:
        target.write(content)


def rendered(report: CaseReport, format: str, *, sheet: bool = False) -> bytes:
    file = BytesIO()
    if format == "json":
        return orjson.dumps(report.record(), option=orjson.OPT_APPEND_NEWLINE)
    if format == "txt":
        return sheet_of(report).text.encode()
    if format == "html":
        from evitier.reports.case.html import write_case, write_sheet

        (write_sheet if sheet else write_case)(report, file)
    elif format == "docx":
        from evitier.reports.case.word import write_word

        write_word(sheet_of(report), file)
    else:
        from evitier.reports.case.workbook import write_workbook

        write_workbook(report, file)
    return file.getvalue()
