"""The index of genes, variants, diseases and therapies: which papers mention each, and where."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from sqlite3 import Connection

from evitier.annotators.entities import Entities
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.lexicon import meanings
from evitier.lexicon.meanings import Meaning
from evitier.library.search.paper_sets import Papers, PaperSets

_bundled_entities = cache(Entities)
_IN_BODIES = """SELECT DISTINCT paper, variant FROM json_each(?) CROSS JOIN full_texts ON paper = value
    CROSS JOIN passages ON full_text = full_texts.id CROSS JOIN passage_variants ON passage = passages.id"""


class Place(IntEnum):
    """The most prominent place where a paper has a name."""

    CURATED = 0
    """Only in CIViC's items on the paper."""
    BODY = 1
    """A variant that only the full text has. It finds the paper, and is none of its tags."""
    ABSTRACT = 2
    TITLE = 3


class NameWriter:
    """Gathers papers until `flush`, so that those without entities are read together."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._waiting: dict[int, Assessment | None] = {}

    def index(self, id: int, assessment: Assessment | None) -> None:
        """Replace the names under this id; None is for a paper that was deleted."""
        self._waiting[id] = assessment

    def flush(self) -> None:
        waiting = {id: assessment for id, assessment in sorted(self._waiting.items()) if assessment}
        self._waiting.clear()
        places: dict[Meaning, dict[int, int]] = {}
        for id, assessment in zip(waiting, _with_entities(list(waiting.values())), strict=True):
            for entity in assessment.entities or ():
                place = Place.TITLE if entity.field == "title" else Place.ABSTRACT
                meaning = Meaning.of(entity)
                for name in (meaning, *meanings.implied(meaning)):
                    papers = places.setdefault(name, {})
                    papers[id] = max(place, papers.get(id, place))
        db = self._db
        for id, variant in db.execute(_IN_BODIES, [str(list(waiting))]):
            places.setdefault(Meaning("variant", variant), {}).setdefault(id, Place.BODY)
        db.executemany("DELETE FROM mentions WHERE paper = ?", ((id,) for id in waiting))
        ids = {name: self._id(name) for name in places}
        rows = (
            (ids[name], id, int(place)) for name, papers in places.items() for id, place in papers.items()
        )
        db.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)", rows)
        self.add_curated(waiting)

    def add_curated(self, papers: Iterable[int]) -> None:
        """Give papers the names in CIViC's items on them."""
        self._db.execute(
            f"""INSERT OR IGNORE INTO mentions SELECT name.value, paper, {Place.CURATED:d}
            FROM json_each(?) AS wanted CROSS JOIN aliases INDEXED BY aliases_by_paper ON paper = wanted.value
            CROSS JOIN civic_papers ON alias GLOB 'pmid:*' AND pmid = substr(alias, 6)
            CROSS JOIN json_each(civic_papers.tags) AS name""",
            [str(list(papers))],
        )

    def forget_curated(self) -> None:
        self._db.execute(f"DELETE FROM mentions WHERE place = {Place.CURATED:d}")
        self._db.execute(
            "DELETE FROM names WHERE NOT EXISTS (SELECT 1 FROM mentions WHERE mentions.name = id)"
        )

    def curated_id(self, kind: str, name: str) -> int:
        """The id of a name as CIViC spells it. One that the lexicon lacks is kept as it is."""
        return self._id(meanings.of_kind(name, kind) or Meaning(kind, name))

    def _id(self, meaning: Meaning) -> int:
        row = self._db.execute("SELECT id FROM names WHERE kind = ? AND name = ?", meaning[:2]).fetchone()
        insert = "INSERT INTO names (kind, name, concept) VALUES (?, ?, ?)"
        return int(row[0] if row else self._db.execute(insert, meaning).lastrowid or 0)


def _with_entities(assessments: Sequence[Assessment]) -> list[Assessment]:
    """A paper without an abstract, or labelled with fewer tasks, has none of its own, yet must be found."""
    completed = [each if each.entities is not None else Assessment(each.paper) for each in assessments]
    if lacking := [each for each in completed if each.entities is None]:
        _bundled_entities().annotate(Batch([each.paper for each in lacking]), lacking, None)
    return completed


def covered(db: Connection, meaning: Meaning) -> dict[int, str]:
    """The library's names that a search for this one finds, by id: itself, and all that are cases of it."""
    if meaning.kind in ("gene", "therapy"):
        same = "SELECT id, name FROM names WHERE kind = ? AND name = ?"
        return dict(
            row for each in (meaning, *meanings.members(meaning)) for row in db.execute(same, each[:2])
        )
    # Reading every variant's name takes long, and those of other genes are no cases of this one.
    genes = [gene.name for gene in meanings.implied(meaning)]
    rows = db.execute(
        "SELECT id, name, concept FROM names WHERE kind = ? AND name LIKE ?",
        (meaning.kind, f"%{genes[0] if genes else meaning.name if meaning.kind == 'variant' else ''}%"),
    )
    wanted = meaning.name.casefold()
    return {
        id: name
        for id, name, concept in rows
        if any(
            each.name.casefold() == wanted for each in meanings.wider(Meaning(meaning.kind, name, concept))
        )
    }


def genes_in(db: Connection, papers: Papers) -> dict[int, Meaning]:
    rows = db.execute(
        """SELECT id, kind, name, concept FROM names WHERE +kind = 'gene' AND id IN (
            SELECT name FROM json_each(?) CROSS JOIN mentions ON paper = value)""",
        [str(papers.nonzero()[0].tolist())],
    )
    return {id: Meaning(*named) for id, *named in rows}


def with_names(sets: PaperSets, names: Iterable[int], least: Place = Place.CURATED) -> Papers:
    """The papers that have any of these names, in a place at least as prominent as `least`."""
    listed = ", ".join(map(str, names))
    found = sets.column(f"paper<<2|place FROM mentions WHERE name IN ({listed})")
    return sets.of(found[found & 3 >= least] >> 2)
