"""A table whose sheet and columns the user chooses from its first rows."""

from typing import Any

from pydantic import BaseModel

from evitier.errors import UsageError
from evitier.formats.preview import TablePreview


class ColumnChoice(BaseModel):
    """Sheets and columns go by their positions, since a table without a header has no names to go by."""

    file: str
    sheet: int = 0
    abstract_column: str = ""
    title_column: str = ""
    pmid_column: str = ""
    no_header: bool = False

    def layout(self, previews: list[TablePreview]) -> dict[str, Any]:
        """The options with which `formats.read` reads the table so."""
        given = {"abstract": self.abstract_column, "title": self.title_column, "pmid": self.pmid_column}
        fields = {position: field for field, position in given.items() if position}
        if len(fields) < sum(map(bool, given.values())):
            raise UsageError("One column is chosen for two things. Go back and choose again.")
        table = dict(enumerate(previews)).get(self.sheet)
        names = {str(position): name for position, name in enumerate(table.columns if table else ())}
        if not (
            table
            and fields.keys() <= names.keys()
            and (self.abstract_column or (self.no_header and self.pmid_column))
        ):
            raise UsageError("Go back and choose the column that holds the abstracts.")
        if self.no_header:
            return {"sheet": table.sheet, "header": [fields.get(position, "") for position in names]}
        return {"sheet": table.sheet} | {f"{field}_column": names[at] for at, field in fields.items()}
