"""A case's report as a file."""

from os import PathLike
from pathlib import Path
from typing import BinaryIO

import orjson

from evitier.files import output_file
from evitier.formats.choice import choose_format
from evitier.reports.case.report import CaseReport

FORMATS = ("json", "html", "xlsx")


def write_report(report: CaseReport, target: str | PathLike[str] | BinaryIO, format: str = "") -> None:
    """Write a report whole, or not at all.

    Args:
        report: What `Cases.report` gave.
        target: A path, or an open binary file.
        format: One of `FORMATS`. Default: the one that a path's ending names, or else JSON.
    """
    if isinstance(target, str | PathLike):
        format = choose_format(target, format, FORMATS)
        with output_file(Path(target), private=True) as file:
            write_report(report, file, format)
    elif (format := choose_format(None, format, FORMATS)) == "json":
        target.write(orjson.dumps(report.record(), option=orjson.OPT_APPEND_NEWLINE))
    elif format == "html":
        from evitier.reports.case.html import write_case

        write_case(report, target)
    else:
        from evitier.reports.case.workbook import write_workbook

        write_workbook(report, target)
