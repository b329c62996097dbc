"""Notes that belong to one case or collection, and what it is shown of a paper that others hold too."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from sqlite3 import Connection

from evitier.errors import UsageError
from evitier.library.search.query import collection_name
from evitier.library.storage import database
from evitier.library.storage.records import Entry
from evitier.text.display import counted, printable


class Notes:
    """A case's notes are those of its `collection`. A paper's own note is `Library.note`."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def of(self, collection: str) -> dict[int, str]:
        """A collection's notes, by the ids of their papers."""
        with database.reading(self._path) as db:
            return dict(db.execute("SELECT paper, note FROM notes WHERE tag = ?", [_tag(db, collection)]))

    def own(self, ids: Iterable[int]) -> dict[int, str]:
        """The own notes of those of these papers that have one."""
        wanted = "note != '' AND paper IN (SELECT value FROM json_each(?))"
        with database.reading(self._path) as db:
            return dict(db.execute(f"SELECT paper, note FROM reviews WHERE {wanted}", [str(list(ids))]))

    def left_out(self, ids: Iterable[int]) -> str:
        """What a collection's export says in place of these papers' own notes, if they have any."""
        if not (count := len(self.own(ids))):
            return ""
        return f"Left out: the own notes of {counted(count, 'paper')}, which may be about another patient."

    def with_rivals(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """For export, follow each own note by the texts that wait to be combined with it."""
        with database.reading(self._path) as db:
            select = "SELECT paper, group_concat(text, ?) FROM rival_notes GROUP BY paper"
            texts = dict(db.execute(select, ["\n\n"]))
        for entry in entries:
            if entry.note and entry.id in texts:
                entry.note += f"\n\n{texts[entry.id]}"
            yield entry

    def collections_noting(self, id: int) -> list[str]:
        """The names of the collections that have a note on a paper."""
        with database.reading(self._path) as db:
            rows = db.execute("SELECT name FROM notes JOIN tags ON id = tag WHERE paper = ? ORDER BY 1", [id])
            return [name for (name,) in rows]

    def write(self, collection: str, id: int, note: str, *, was: str | None = None) -> str:
        """Replace a collection's note on a paper, which joins the collection, and return what is stored.

        Args:
            collection: The collection's name.
            id: The paper's id in the library.
            note: An empty one removes the note.
            was: The note that its writer started from. If someone has changed it since, both are kept.
        """
        with database.connect(self._path) as db, database.writing(db):
            if not (tag := _tag(db, collection)):
                raise UsageError("The case or collection of this note is no longer in the library.")
            if not db.execute("SELECT 1 FROM records WHERE CAST(id AS TEXT) = ?", [str(id)]).fetchone():
                raise UsageError(f"The library has no paper {id}. Search for it by its title.")
            old = db.execute("DELETE FROM notes WHERE tag = ? AND paper = ? RETURNING note", (tag, id))
            if note := reconciled("".join(text for (text,) in old), was, note):
                db.execute("INSERT INTO notes VALUES (?, ?, ?)", (tag, id, note))
                db.execute("INSERT OR IGNORE INTO tagged VALUES (?, ?)", (tag, id))
        return note

    def within(self, collection: str | None, entries: list[Entry], own: bool = False) -> list[Entry]:
        """Give entries a collection's notes, and take the names of all other collections from them.

        Args:
            collection: None leaves the entries as they are.
            entries: They are changed in place.
            own: Whether the papers' own notes stay. They may be about any patient.
        """
        if not (collection and collection.strip()):
            return entries
        notes, wanted = self.of(collection), _folded(collection)
        for entry in entries:
            entry.note_left_out = bool(entry.note) and not own
            entry.collection_note, entry.note = notes.get(entry.id, ""), entry.note if own else ""
            if names := [name for name in entry.tags.pop("collection", ()) if _folded(name) == wanted]:
                entry.tags["collection"] = names
        return entries


def tidy_note(text: str) -> str:
    return printable(text).strip()


def reconciled(stored: str, was: str | None, typed: str) -> str:
    """What to store when someone who began with `was` saves `typed`: nobody's text is lost.

    A text counts as kept only where it stands as paragraphs of its own. "eligible" is not kept in
    "not eligible".
    """
    typed = tidy_note(typed)
    if was is None or tidy_note(was) == stored or _keeps(typed, stored):
        return typed
    return stored if typed == tidy_note(was) or _keeps(stored, typed) else f"{stored}\n\n{typed}"


def _keeps(whole: str, text: str) -> bool:
    return not text or f"\n\n{text}\n\n" in f"\n\n{whole}\n\n"


def _tag(db: Connection, collection: str) -> int | None:
    rows, wanted = db.execute("SELECT id, name FROM tags WHERE kind = 'collection'"), _folded(collection)
    return next((id for id, name in rows.fetchall() if _folded(name) == wanted), None)


def _folded(collection: str) -> str:
    return collection_name(collection).casefold()
