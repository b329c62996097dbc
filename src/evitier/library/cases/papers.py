"""The collection that holds a case's papers. The case owns it by its id, whatever others are called."""

from sqlite3 import Connection

from evitier.errors import UsageError
from evitier.library.search.query import collection_name
from evitier.library.storage.erasing import delete_collection


class CaseCollection(str):
    """Its name, which carries the case's id. The same words, typed, put no paper into the case."""

    case_id: int | None

    @classmethod
    def of(cls, case_id: int | None) -> "CaseCollection":
        collection = cls(f"Case #{case_id}")
        collection.case_id = case_id
        return collection


def tag_to_fill(db: Connection, collection: str) -> int | None:
    """The tag under which papers join a collection; None if it is yet to be made."""
    if isinstance(collection, CaseCollection):
        if not (row := db.execute("SELECT id FROM tags WHERE case_id = ?", [collection.case_id]).fetchone()):
            raise UsageError("There is no such case. It may have been deleted.")
        return int(row[0])
    select = "SELECT id, case_id FROM tags WHERE kind = 'collection' AND name = ?"
    tag, case_id = db.execute(select, [name := collection_name(collection)]).fetchone() or (None, None)
    if case_id:
        raise UsageError(
            f"“{name}” is the name of the papers of case {case_id}. Give your collection another name. "
            "To add papers to that case, use its page or `evitier library add --case`."
        )
    return int(tag) if tag else None


def forget(db: Connection, case_id: int) -> None:
    for (tag,) in db.execute("SELECT id FROM tags WHERE case_id = ?", [case_id]).fetchall():
        delete_collection(db, tag)
