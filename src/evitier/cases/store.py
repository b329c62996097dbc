"""The cases of a library."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from sqlite3 import Connection

import orjson

from evitier.cases import stored_input
from evitier.cases.answers import answered
from evitier.cases.case import Case
from evitier.cases.notes import add_notes
from evitier.cases.report import report_on
from evitier.errors import UsageError
from evitier.evidence.regimen import typed_regimen
from evitier.laboratory import LaboratoryReport
from evitier.library import Library, case_papers
from evitier.library.own_names import stored_names
from evitier.library.storage import database
from evitier.library.storage.erasing import erase_deleted
from evitier.library.storage.records import to_json
from evitier.reports.case import outline
from evitier.reports.case.report import CaseReport
from evitier.text.display import printable

Reference = Case | int | str
"""A stored case, its id, or its name in any letter case."""
_LONGEST_NAME = 120


class NoSuchCaseError(UsageError):
    pass


class Cases:
    """Each method that changes a case returns it as it then is.

    Args:
        library: Where the cases are kept, and whose papers and snapshot of CIViC their reports draw on.
    """

    def __init__(self, library: Library) -> None:
        self.library = library

    def __iter__(self) -> Iterator[Case]:
        """The newest first."""
        with database.reading(self.library.path) as db:
            ids = db.execute("SELECT id FROM cases ORDER BY id DESC").fetchall()
            return iter([_load(db, id) for (id,) in ids])

    def get(self, case: Reference) -> Case:
        with database.reading(self.library.path) as db:
            return _load(db, case)

    def holding(self, collection: str) -> Case | None:
        """The case whose `collection` this is, if it is a case's."""
        with database.reading(self.library.path) as db:
            select = "SELECT case_id FROM tags WHERE name = ? AND case_id IS NOT NULL"
            row = db.execute(select, [_tidy(collection)]).fetchone()
            return _load(db, row[0]) if row else None

    def add(
        self,
        name: str,
        disease: str,
        variants: Sequence[str] = (),
        comment: str = "",
        *,
        files: Sequence[LaboratoryReport] = (),
    ) -> Case:
        """Store a case as it was typed, with its reading. Its `questions` tell what was not understood.

        Args:
            name: A name that no other case has.
            disease: Such as `NSCLC`.
            variants: Each one variant, or a list pasted from a laboratory's report.
            comment: It heads the report.
            files: What `laboratory.read_file` gave for each of the patient's files.
        """
        case = Case(disease, variants, comment=comment, files=files, names=self.library.own_names.all())
        insert = "INSERT INTO cases VALUES (NULL, ?, ?, ?, ?, ?)"
        collect = "INSERT OR IGNORE INTO tags (kind, name, case_id) VALUES ('collection', ?, ?)"
        with self._writing() as db:
            values = (
                _free_name(db, name),
                case.disease,
                to_json(case.variants),
                case.comment,
                str(date.today()),
            )
            while True:
                added = _load(db, db.execute(insert, values).lastrowid or 0)
                if db.execute(collect, (added.collection, added.id)).rowcount:
                    stored_input.confirm(db, added.id or 0, case)
                    return _load(db, added)
                # Somebody's own collection has that name, so the case takes the next id.
                db.execute("DELETE FROM cases WHERE id = ?", [added.id])

    def edit(
        self,
        case: Reference,
        *,
        name: str | None = None,
        disease: str | None = None,
        variants: Sequence[str] | None = None,
        comment: str | None = None,
        files: Sequence[LaboratoryReport] | None = None,
    ) -> Case:
        """Replace what is given, as in `add`, and keep the rest. New input is read, with the rest, as of today."""
        with self._writing() as db:
            old = _load(db, case)
            if is_read_again := (disease, variants, files) != (None, None, None):
                old = old.changed(disease, variants, files)
            new = replace(
                old,
                name=old.name if name is None else _free_name(db, name, old.id),
                comment=old.comment if comment is None else comment,
            )
            values = new.name, new.disease, to_json(new.variants), new.comment, new.id
            db.execute(
                "UPDATE cases SET (name, disease, variants, comment) = (?, ?, ?, ?) WHERE id = ?", values
            )
            if is_read_again:
                stored_input.confirm(db, new.id or 0, new)
            return _load(db, new)

    def answer(self, case: Reference, question: str, answer: str | None) -> Case:
        """Put `answer` where the `text` of one of the case's `questions` stood; None ignores that piece."""
        new = answered(self.get(case), question, answer)
        return self.edit(new, disease=new.disease, variants=new.variants, files=new.files)

    def confirm(self, case: Reference) -> Case:
        """Read the case as this release does, and keep that reading."""
        return self.edit(case, variants=self.get(case).variants)

    def overrule(self, case: Reference, alteration: str, oncogenicity: str | None, reason: str = "") -> Case:
        """Judge an alteration yourself, with a reason that the report prints; None undoes that."""
        with self._writing() as db:
            stored_input.overrule(db, _load(db, case), alteration, oncogenicity, reason)
            return _load(db, case)

    def rename(self, case: Reference, name: str) -> Case:
        return self.edit(case, name=name)

    def delete(self, case: Reference) -> list[str]:
        """Erase a case with its comments, its notes and its collection. Its papers stay in the library.

        Returns a warning, which is also logged, for each place where the case can still be read.
        """
        with self._writing() as db:
            found = _load(db, case)
            case_papers.forget(db, found.id or 0)
            db.execute("DELETE FROM cases WHERE id = ?", [found.id])
        return erase_deleted(self.library.path, "cases", found.id)

    def drop(self, case: Reference, key: str, dropped: bool = True) -> Case:
        """Leave a row or a paper out of this case's report.

        Args:
            case: The case, its id or its name.
            key: A row's `key`, or a paper's: its PMID where it has one.
            dropped: False brings it back.
        """
        return self._remark(case, key, "dropped", dropped)

    def comment(self, case: Reference, key: str, comment: str) -> Case:
        """Replace the comment on the row with this `key`; an empty one removes it."""
        return self._remark(case, key, "comment", printable(comment).strip())

    def report(self, case: Reference, *, own_notes: bool = False) -> CaseReport:
        """The evidence for a stored case as it now is, or for a `Case` that is not stored.

        It has the case's notes on papers. `own_notes` adds the papers' own, which belong to no case.
        """
        if isinstance(case, Case) and not case.id:
            found = replace(case, names=case.names or self.library.own_names.all())
        else:
            found = self.get(case)
        report = report_on(self.library, found)
        add_notes(report, self.library, found, own_notes=own_notes)
        return report

    def missing_abstracts(self, case: Reference) -> list[str]:
        """The PMIDs that a report's first page rests on, and whose abstracts the library lacks."""
        return outline.missing_abstracts(self.report(case))

    def keys(self, case: Reference, named: Sequence[str], *, papers: bool = True) -> list[str]:
        """The keys of rows and papers of a case's report, from what a person calls them.

        Args:
            case: The case, its id or its name.
            named: Keys, rows' titles, or therapies by any name: `Tagrisso`, `cetuximab + encorafenib`.
            papers: Whether a paper's PMID or key will do.
        """
        report = self.report(case)
        rows = [*report.other_evidence, *report.therapies, *report.dropped_rows]
        known = {name.casefold(): row.key for row in rows for name in (row.title, row.key)}
        if papers:
            cited = (
                [paper for row in rows for each in row.evidence for paper in each.papers]
                + report.left_out
                + [each.paper for each in report.mentions]
                + [each.paper for group in report.passages for each in group.passages]
            )
            known |= {
                key.casefold(): key for key in (*(paper.key for paper in cited), *self.get(case).dropped)
            }
        keys = []
        for name in map(_tidy, named):
            if not (key := known.get(name.casefold()) or known.get(typed_regimen(name).key)):
                raise UsageError(
                    f"The report has no row{' or paper' * papers} {name!r}. Name one that it shows."
                )
            keys.append(key)
        return keys

    def _remark(self, case: Reference, key: str, column: str, value: bool | str) -> Case:
        with self._writing() as db:
            id = _load(db, case).id
            db.execute(
                f"""INSERT INTO case_remarks (case_id, subject, {column}) VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET {column} = ?3""",
                (id, printable(key), value),
            )
            db.execute("DELETE FROM case_remarks WHERE case_id = ? AND NOT dropped AND comment = ''", [id])
            return _load(db, id or 0)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with database.connect(self.library.path) as db, database.writing(db):
            yield db


def _load(db: Connection, case: Reference) -> Case:
    id = _id_named(db, case) if isinstance(case, str) else case.id if isinstance(case, Case) else case
    select = "SELECT disease, variants, name, comment, id, created FROM cases WHERE CAST(id AS TEXT) = ?"
    if not (row := db.execute(select, [str(id)]).fetchone()):
        raise NoSuchCaseError("There is no such case. It may have been deleted.")
    remarks = db.execute(
        "SELECT subject, dropped, comment FROM case_remarks WHERE case_id = ?", [id]
    ).fetchall()
    disease, variants, name, comment, id, created = row
    dropped = frozenset(key for key, is_dropped, _ in remarks if is_dropped)
    comments = {key: text for key, _, text in remarks if text}
    return Case(
        disease,
        orjson.loads(variants),
        name,
        comment,
        id,
        created,
        dropped,
        comments,
        names=stored_names(db),
        **stored_input.load(db, id),
    )


def _names(db: Connection) -> dict[str, tuple[int, str]]:
    return {name.casefold(): (id, name) for id, name in db.execute("SELECT id, name FROM cases")}


def _id_named(db: Connection, name: str) -> int:
    names, wanted = _names(db), _tidy(name).casefold()
    if wanted not in names:
        # Naming the nearest would show one patient's name in answer to another's.
        raise NoSuchCaseError(f"There is no case {name!r}. `evitier case list` shows those that there are.")
    return names[wanted][0]


def _free_name(db: Connection, typed: str, own: int | None = None) -> str:
    if not (name := _tidy(typed)) or len(name) > _LONGEST_NAME:
        raise UsageError(f"A case needs a name of up to {_LONGEST_NAME} characters, such as its number.")
    if (taken := _names(db).get(name.casefold())) and taken[0] != own:
        raise UsageError(f"There is already a case {taken[1]!r}. Choose another name, or edit that case.")
    return name


def _tidy(name: str) -> str:
    return " ".join(printable(name).split())
