"""Every change to the file, with all that is derived from it. Call these inside `Writer.transaction`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from evitier.domain.tasks import LEVELS, TYPES
from evitier.library import finding_index
from evitier.library.cases.papers import tag_to_fill
from evitier.library.search import finding_filters, study_filters
from evitier.library.search.name_index import NameWriter
from evitier.library.search.query import collection_name
from evitier.library.search.word_index import WordWriter
from evitier.library.storage import opinions, records
from evitier.library.storage.database import writing
from evitier.library.storage.records import Entry, bits, to_json


class Writer:
    def __init__(self, db: Connection) -> None:
        self.db = db
        self._words, self.names = WordWriter(db), NameWriter(db)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with writing(self.db):
            yield
            self.flush()

    def flush(self) -> None:
        """Bring the indexes of names and words up to date."""
        self.names.flush()
        self._words.flush()

    def save(self, entry: Entry) -> None:
        """Write a paper and its prediction. An entry without an id gets one."""
        if entry.damage:
            return  # what is left of the record is worth more than its stand-in
        values = records.encode_paper(entry.assessment.paper), records.encode_prediction(entry.assessment)
        if entry.id:
            self.db.execute("UPDATE records SET paper = ?, prediction = ? WHERE id = ?", (*values, entry.id))
        else:
            insert = "INSERT INTO records (paper, prediction) VALUES (?, ?)"
            entry.id = self.db.execute(insert, values).lastrowid or 0
        self.names.index(entry.id, entry.assessment)

    def index(self, entry: Entry) -> None:
        """Make a saved paper's text searchable, then tag and list it."""
        paper = entry.assessment.paper
        self._words.index(entry.id, paper)
        for name in paper.distinctive_types:
            self.tag(self.tag_id("publication_type", name), [entry.id])
        entry.curated = records.curated(self.db, paper)
        self.relist(entry)

    def relist(self, entry: Entry) -> None:
        """Bring what searches filter and sort by up to date."""
        assessment = entry.assessment
        records.derive(self.db, entry)
        finding_index.index(self.db, entry)
        finding_filters.index(self.db, entry)
        self.db.execute(
            "INSERT OR REPLACE INTO listing VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                entry.id,
                entry.rank,
                bits(LEVELS.labels, entry.listed_levels),
                entry.marks,
                bits(TYPES.labels, assessment.types),
                assessment.paper.year,
                _urgency(entry),
                self._id("models", fingerprints=to_json(entry.models)),
                *study_filters.listed(entry.study),
                finding_filters.urgency(entry, is_wanted=_is_wanted(entry)),
            ),
        )

    def review(self, entry: Entry) -> None:
        self.db.execute("DELETE FROM reviews WHERE paper = ?", [entry.id])
        if entry.confirmed is not None:
            entry.withdrawn = None
        if entry.confirmed is not None or entry.withdrawn is not None or entry.note:
            levels = [None if each is None else "".join(each) for each in (entry.confirmed, entry.withdrawn)]
            insert = "INSERT INTO reviews (paper, note, levels, withdrawn) VALUES (?, ?, ?, ?)"
            self.db.execute(insert, (entry.id, entry.note, *levels))

    def review_findings(self, entry: Entry) -> None:
        self.db.execute("DELETE FROM finding_reviews WHERE paper = ?", [entry.id])
        if entry.finding_reviews:
            row = entry.id, to_json(entry.finding_reviews)
            self.db.execute("INSERT INTO finding_reviews VALUES (?, ?)", row)

    def absorb(self, entry: Entry, twin: Entry) -> None:
        """Delete a second record of a paper, and give `entry` what the reader did with it."""
        for each in (entry, twin):
            opinions.keep_standing(self.db, each.id, each)
        entry.confirmed = twin.confirmed if entry.confirmed is None else entry.confirmed
        entry.withdrawn = twin.withdrawn if entry.withdrawn is None else entry.withdrawn
        entry.note = "\n".join(filter(None, dict.fromkeys([entry.note, twin.note])))
        own = {review.key for review in entry.finding_reviews}
        entry.finding_reviews += [review for review in twin.finding_reviews if review.key not in own]
        for table in (
            "aliases",
            "tagged",
            "merges",
            "rival_notes",
            "full_texts",
            "corrected_facts",
            "opinions",
        ):
            self.db.execute(f"UPDATE OR IGNORE {table} SET paper = ? WHERE paper = ?", (entry.id, twin.id))
        self.db.execute(
            """INSERT INTO notes SELECT tag, ?, note FROM notes WHERE paper = ?
            ON CONFLICT DO UPDATE SET note = note || char(10) || excluded.note WHERE note != excluded.note""",
            (entry.id, twin.id),
        )
        self.remove(twin.id)

    def remove(self, id: int) -> None:
        self._words.index(id, None)
        self.names.index(id, None)
        self.db.execute("DELETE FROM records WHERE id = ?", [id])

    def tag_id(self, kind: str, name: str) -> int:
        return self._id("tags", kind=kind, name=name)

    def collection_id(self, collection: str) -> int:
        return tag_to_fill(self.db, collection) or self.tag_id("collection", collection_name(collection))

    def tag(self, tag: int, papers: Iterable[int]) -> None:
        insert = "INSERT OR IGNORE INTO tagged SELECT ?, id FROM records WHERE id = ?"
        self.db.executemany(insert, ((tag, paper) for paper in papers))

    def untag(self, kind: str, name: str, paper: int) -> None:
        tag = "SELECT id FROM tags WHERE kind = ? AND name = ?"
        self.db.execute(f"DELETE FROM tagged WHERE tag = ({tag}) AND paper = ?", (kind, name, paper))

    def _id(self, table: str, **values: str) -> int:
        """The id of the row that has these values, which is added if there is none."""
        names, marks = ", ".join(values), ", ".join(f":{name}" for name in values)
        row = self.db.execute(f"SELECT id FROM {table} WHERE ({names}) = ({marks})", values).fetchone()
        insert = f"INSERT INTO {table} ({names}) VALUES ({marks})"
        return int(row[0] if row else self.db.execute(insert, values).lastrowid or 0)


def _urgency(entry: Entry) -> int:
    """The review queue's order, highest first: doubt, among papers in scope before all others."""
    assessment = entry.assessment
    if assessment.status != "ok" or entry.confirmed is not None:
        return 0
    doubt = 1.0 if assessment.doubt is None else assessment.doubt
    return 1 + round(9998 * doubt) + 10_000 * _is_wanted(entry)


def _is_wanted(entry: Entry) -> bool:
    return not entry.out_of_scope and not entry.assessment.paper.retracted
