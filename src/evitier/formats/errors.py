"""The errors of reading that a caller can offer to put right."""

from collections.abc import Sequence

from evitier.errors import InputError

_COLUMNS_LISTED = 100
MOST_WORDS_IN_NAME = 15
"""A first row with a longer cell is likelier a paper than a header."""


class ColumnError(InputError):
    """It is not clear which column of a table, or key of JSON, holds the abstracts or the titles.

    Attributes:
        cause: What is unclear, without the list of columns or the command-line option.
        columns: The names that `abstract_column` and `title_column` may take.
        field: "abstract" or "title".
    """

    def __init__(self, file: str, cause: str, columns: Sequence[str], field: str = "abstract") -> None:
        listed = ", ".join(repr(name[:40]) for name in columns[:_COLUMNS_LISTED])
        listed += ", ..." * (len(columns) > _COLUMNS_LISTED)
        remedy = f"Name the right one with --{field}-column"
        remedy += ". If the table has no header, give one with --header, as in title,pmid,abstract" * any(
            len(name.split()) > MOST_WORDS_IN_NAME for name in columns
        )
        super().__init__(file, f"{cause}; the columns are {listed}", remedy)
        self.cause, self.columns, self.field = cause, tuple(columns), field
        self.args = (file, cause, self.columns, field)


class CivicTableError(InputError):
    """CIViC's table of evidence items was given as an export of papers."""

    def __init__(self, file: str) -> None:
        remedy = (
            "Load it with `evitier library civic`, or read the curators' statements with"
            " --abstract-column evidence_statement"
        )
        super().__init__(file, "this is CIViC's table of evidence items, which has no abstracts", remedy)
        self.args = (file,)
