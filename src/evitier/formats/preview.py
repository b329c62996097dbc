"""The first rows of a table, for a person to choose its sheet and columns by."""

from dataclasses import dataclass, field
from itertools import islice

from evitier.formats import delimited, reader_of, table, xlsx
from evitier.formats.columns import as_text
from evitier.formats.errors import MOST_WORDS_IN_NAME
from evitier.formats.source import Readable, open_source

_ROWS = 4
_MOST_COLUMNS = 100


@dataclass(frozen=True)
class TablePreview:
    columns: list[str]
    """The names that `abstract_column` and `title_column` may take."""
    rows: list[list[str]] = field(default_factory=list)
    """The row that those names are from, and the next few."""
    sheet: str = ""

    @property
    def has_header(self) -> bool:
        return all(len(name.split()) <= MOST_WORDS_IN_NAME for name in self.columns)


def preview(file: Readable, name: str | None = None) -> list[TablePreview]:
    """Each visible sheet of a workbook, the fullest first; or a text file's table, if it is one."""
    with open_source(file, name) as source:
        sheets: dict[str, list[table.CellRow]] = {}
        if (reader := reader_of(source)) is xlsx.read:
            sheets = xlsx.first_rows(source)
        elif reader is delimited.read:
            sheets = {"": list(islice(delimited.all_rows(source), table.HEADER_ROWS))}
        previews = []
        for sheet, rows in sorted(sheets.items(), key=lambda pair: -table.text_length(pair[1])):
            if cells := [row.cells for row in rows if any(map(as_text, row.cells))]:
                shown = cells[table.find_header(source, cells) :][:_ROWS]
                width = min(max(map(len, shown)), _MOST_COLUMNS)
                texts = [[*map(as_text, row), *[""] * width][:width] for row in shown]
                previews.append(TablePreview(list(table.distinct_names(texts[0])), texts, sheet))
        return previews
