"""The library's tables: one SQL file in this folder for each area."""

from importlib.resources import files
from sqlite3 import Connection, complete_statement

FORMAT_VERSION = 3


def create(db: Connection) -> None:
    """Make today's tables, inside the caller's transaction, which `executescript` would end."""
    for name in sorted(each.name for each in files(__name__).iterdir() if each.name.endswith(".sql")):
        statement = ""
        for line in files(__name__).joinpath(name).read_text("utf-8").splitlines(keepends=True):
            if complete_statement(statement := statement + line):
                db.execute(statement)
                statement = ""
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
