"""Sets of papers as arrays with a flag for each id, so that `&`, `|` and `~` combine them at once."""

from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

Papers = NDArray[np.bool_]


class PaperSets:
    def __init__(self, db: Connection) -> None:
        self.db = db
        self._read: dict[tuple[str, tuple[object, ...]], NDArray[np.int64]] = {}
        self._size = 1 + db.execute("SELECT coalesce(max(paper), 0) FROM listing").fetchone()[0]

    def none(self) -> Papers:
        return np.zeros(self._size, np.bool_)

    def select(self, rows: str, *values: object) -> Papers:
        """The papers of a query that is given from its one column on, as `paper FROM tagged`."""
        return self.of(self.column(rows, *values))

    def of(self, ids: NDArray[np.int64]) -> Papers:
        found = self.none()
        found[ids] = True
        return found

    def column(self, rows: str, *values: object) -> NDArray[np.int64]:
        """The numbers of such a query. A search asks for some several times, so each is read once."""
        if (rows, values) not in self._read:
            column, source = rows.split(" ", 1)
            (listed,) = self.db.execute(f"SELECT group_concat({column}) {source}", values).fetchone()
            self._read[rows, values] = numbers(listed)
        return self._read[rows, values]


def numbers(listed: str | None) -> NDArray[np.int64]:
    """What `group_concat` gave: one text for all rows is several times faster than a tuple for each."""
    return np.fromstring(listed, np.int64, sep=",") if listed else np.zeros(0, np.int64)
