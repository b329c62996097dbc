"""The user's own names for genes, diseases and therapies, as a library remembers them."""

from pathlib import Path
from sqlite3 import Connection

from evitier.errors import UsageError
from evitier.lexicon import Concept, Lexicon, load
from evitier.lexicon.keys import bare
from evitier.lexicon.own_names import MOST_NAMES, OwnNames
from evitier.lexicon.variants.symbols import admit_genes
from evitier.library.storage import database


class RememberedNames:
    """The stored names, and those `given` to this program, which come first."""

    def __init__(self, path: Path, given: Lexicon) -> None:
        self._path, self._given = path, given
        self._latest: tuple[object, Lexicon] = (None, given)

    @property
    def lexicon(self) -> Lexicon:
        """The same object until a program changes the names."""
        self.refresh()
        return self._latest[1]

    def refresh(self) -> None:
        with database.reading(self._path) as db:
            version = db.execute("SELECT count(*), max(position) FROM own_names").fetchone()
            if version != self._latest[0]:
                names = _merged(stored_names(db), self._given.own_names)
                is_given = dict(names) == dict(self._given.own_names)
                self._latest = version, self._given if is_given else load().with_names(names)
                admit_genes(self._path, (of.name for _, of in names if of.kind == "gene"))

    def all(self) -> OwnNames:
        """Each stored name with what it stands for."""
        with database.reading(self._path) as db:
            return stored_names(db)

    def remember(self, names: OwnNames = ()) -> None:
        """Store these names, or else those that this program was given."""
        if given := names or self._given.own_names:
            with database.connect(self._path) as db, database.writing(db):
                if len(names := _merged(stored := stored_names(db), given)) > MOST_NAMES:
                    raise UsageError(
                        f"The library would have more than {MOST_NAMES:,} of your own names. "
                        "Forget the old ones first, with: evitier library names --forget-all"
                    )
                if names != stored:
                    _store(db, names)
            self.refresh()

    def forget(self, *names: str) -> int:
        """Forget these, or else all, and count them. A preferred name takes its synonyms with it."""
        with database.connect(self._path) as db, database.writing(db):
            stored, unwanted = stored_names(db), set(map(bare, names))
            known = {bare(each) for name, of in stored for each in (name, of.name)}
            if unknown := [each for each in names if bare(each) not in known]:
                raise UsageError(f"The library remembers no name {unknown[0]!r}. See: evitier library names")
            kept = [(name, of) for name, of in stored if names and not {bare(name), bare(of.name)} & unwanted]
            _store(db, kept)
        self.refresh()
        return len(stored) - len(kept)


def _merged(stored: OwnNames, given: OwnNames) -> OwnNames:
    """A concept that is given again, perhaps under another id, takes its stored synonyms with it."""
    latest = {(of.kind, bare(name)): of for name, of in given if name == of.name}
    kept = ((name, latest.get((of.kind, bare(of.name)), of)) for name, of in stored)
    return list({bare(name): (name, of) for name, of in (*kept, *given)}.values())


def stored_names(db: Connection) -> OwnNames:
    rows = db.execute("SELECT name, concept, kind, preferred FROM own_names ORDER BY position")
    return [(name, Concept(*concept)) for name, *concept in rows]


def _store(db: Connection, names: OwnNames) -> None:
    db.execute("DELETE FROM own_names")
    rows = ((name, of.id, of.kind, of.name) for name, of in names)
    db.executemany("INSERT INTO own_names (name, concept, kind, preferred) VALUES (?, ?, ?, ?)", rows)
