"""What a report says of its input: the files that were read, and whether this release reads it otherwise."""

from evitier.evidence.file_summary import FileSummary
from evitier.reports.case.words import some
from evitier.text.display import counted


def file_line(file: FileSummary) -> str:
    aside = "; ".join(f"{reason} ({count:,})" for reason, count in file.left_aside.items())
    read = f"{file.description}: {file.rows_read:,} of {counted(file.rows, 'row')} read."
    return f"{read} Left aside: {aside}." if aside else read


def read_otherwise(differences: list[str]) -> str:
    if not differences:
        return ""
    return (
        f"This release would read the case otherwise: {some(differences, '; ')}. "
        "The report keeps the reading that was confirmed."
    )


def read_anew(changes: list[str]) -> str:
    known = "An earlier release stored this case without its reading, so it was read anew"
    if not changes:
        return f"{known}. Check the alterations."
    return f"{known}. Check what may have changed: {some(changes, '; ')}."
