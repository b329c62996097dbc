"""A searchable store of labelled papers, in one SQLite file."""

from evitier.library.adding.added import Added
from evitier.library.adding.bulk import BulkRun
from evitier.library.adding.intake import get_rest
from evitier.library.library import Library
from evitier.library.readers.deciding import ConflictError
from evitier.library.search.matches import Matches
from evitier.library.search.names import Suggestion
from evitier.library.search.query import Query
from evitier.library.search.understanding import Understood
from evitier.library.storage.records import Entry

__all__ = [
    "Added",
    "BulkRun",
    "ConflictError",
    "Entry",
    "Library",
    "Matches",
    "Query",
    "Suggestion",
    "Understood",
    "get_rest",
]
