"""Adding, editing and deleting the cases of a library."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import msgspec
import orjson

from evitier.cases.answers import answered
from evitier.cases.case import Case
from evitier.cases.overruling import overruled
from evitier.cases.reading import CaseReading
from evitier.errors import UsageError
from evitier.evidence.alteration import Alteration
from evitier.evidence.profile_matching import genes_to_look_up
from evitier.laboratory import LaboratoryReport
from evitier.laboratory.oncogenicity import judge
from evitier.lexicon.own_names import OwnNames
from evitier.lexicon.variants.genes import role_of
from evitier.library import ConflictError, Library
from evitier.library.cases import tables
from evitier.library.cases.tables import CaseTables, StoredCase
from evitier.text.display import printable

Reference = Case | int | str
"""A stored case, its id, or its name in any letter case."""
_LONGEST_NAME, _MOST_LEADING = 120, 12
_files, _reading = msgspec.json.Decoder(list[LaboratoryReport]), msgspec.json.Decoder(CaseReading)


class NoSuchCaseError(UsageError):
    pass


class CaseStore:
    """Each method that changes a case reads and writes it in one transaction, and returns it as it then is.

    Args:
        library: Where the cases are kept, and whose papers and knowledge bases their reports draw on.
    """

    def __init__(self, library: Library) -> None:
        self.library = library

    def __iter__(self) -> Iterator[Case]:
        """The newest first."""
        with tables.reading(self.library.path) as stored:
            names = stored.own_names()
            return iter([_from_stored(each, names) for each in stored.load()])

    def get(self, case: Reference) -> Case:
        with tables.reading(self.library.path) as stored:
            return load(stored, case)

    def holding(self, collection: str) -> Case | None:
        """The case whose `collection` this is, if it is a case's."""
        with tables.reading(self.library.path) as stored:
            id = stored.holding(tidy(collection))
            return load(stored, id) if id else None

    def add(
        self,
        name: str,
        disease: str,
        variants: Sequence[str] = (),
        comment: str = "",
        *,
        files: Sequence[LaboratoryReport] = (),
        priors: Sequence[str] = (),
    ) -> Case:
        """Store a case as it was typed, with its reading. Its `questions` tell what was not understood.

        Args:
            name: A name that no other case has.
            disease: Such as `NSCLC`.
            variants: Each one variant, or a list pasted from a laboratory's report.
            comment: It heads the report.
            files: What `laboratory.read_file` gave for each of the patient's files.
            priors: Therapies by any name, regimen or class, each with its outcome if that is known:
                `osimertinib: progressed`, `FOLFOX: not tolerated`, `PARP inhibitor: ongoing`.
        """
        names = self.library.own_names.all()
        case = _confirmed(Case(disease, variants, comment=comment, files=files, names=names, priors=priors))
        with tables.writing(self.library.path) as stored:
            name = _free_name(stored, name)
            id, created = stored.start()
            return save(stored, replace(case, name=name, id=id, created=created))

    def edit(
        self,
        case: Reference,
        *,
        name: str | None = None,
        disease: str | None = None,
        variants: Sequence[str] | None = None,
        comment: str | None = None,
        files: Sequence[LaboratoryReport] | None = None,
        priors: Sequence[str] | None = None,
        was: str | None = None,
    ) -> Case:
        """Replace what is given, as in `add`, and keep the rest. New input has the case read anew.

        `was` is the `revision` that its editor began with. If it has changed, this raises `ConflictError`.
        """
        with tables.writing(self.library.path) as stored:
            old = load(stored, case)
            if was and was != old.revision:
                raise ConflictError("Someone changed this case while you were editing it. Look at it again.")
            if (disease, variants, files) != (None, None, None):
                old = _confirmed(old.changed(disease, variants, files))
            new = replace(
                old,
                name=old.name if name is None else _free_name(stored, name, old.id),
                comment=old.comment if comment is None else comment,
                priors=old.priors if priors is None else priors,
            )
            return save(stored, new)

    def answer(self, case: Reference, question: str, answer: str | None) -> Case:
        """Put `answer` where the `text` of one of the case's `questions` stood; None ignores that piece."""
        return self._change(case, lambda old: _confirmed(answered(old, question, answer)))

    def confirm(self, case: Reference) -> Case:
        """Read the case as this release does, and keep that reading."""
        return self._change(case, lambda old: _confirmed(old.changed()))

    def overrule(self, case: Reference, alteration: str, oncogenicity: str | None, reason: str = "") -> Case:
        """Judge an alteration yourself, with a reason that the report prints; None undoes that."""
        return self._change(case, lambda old: overruled(old, alteration, oncogenicity, reason))

    def rename(self, case: Reference, name: str) -> Case:
        return self.edit(case, name=name)

    def delete(self, case: Reference) -> list[str]:
        """Erase a case with its signed versions, notes and collection. Its papers stay in the library.

        Returns a warning, which is also logged, for each place where the case can still be read.
        """
        with tables.writing(self.library.path) as stored:
            stored.delete(id := load(stored, case).id or 0)
        return tables.erase(self.library.path, id)

    def _change(self, case: Reference, change: Callable[[Case], Case]) -> Case:
        with tables.writing(self.library.path) as stored:
            old = load(stored, case)
            return old if (new := change(old)) == old else save(stored, new)


def load(stored: CaseTables, case: Reference) -> Case:
    id = _id_named(stored, case) if isinstance(case, str) else case.id if isinstance(case, Case) else case
    if not (found := stored.load(id or 0)):
        raise NoSuchCaseError("There is no such case. It may have been deleted.")
    return _from_stored(found[0], stored.own_names())


def save(stored: CaseTables, case: Case) -> Case:
    row = _to_stored(case)
    stored.save(row)
    saved = _from_stored(row, case.names)
    stored.save_listing(row.id, listed(stored, saved))
    return saved


def listed(stored: CaseTables, case: Case) -> str:
    """A case's line in the list. Its variants are ranked here, so that listing them judges nothing."""
    hotspots = stored.hotspots(genes_to_look_up(case.alterations))
    present = (
        each for each in judge(case.alterations, (), hotspots, case.overruled) if each.status == "present"
    )
    ranked = sorted(present, key=_rank)[:_MOST_LEADING]
    return orjson.dumps(case.record() | {"leading": [each.name for each in ranked]}).decode()


def _rank(alteration: Alteration) -> tuple[bool, ...]:
    """Drivers, the surest first; then markers; then changes in cancer genes."""
    is_sure, is_in_cancer_gene = alteration.oncogenicity == "oncogenic", role_of(alteration.variant.gene)
    return not alteration.is_driver, not is_sure, not alteration.matches_classes, not is_in_cancer_gene


def tidy(name: str) -> str:
    return " ".join(printable(name).split())


def _confirmed(case: Case) -> Case:
    """The case with its reading as it now is. An overruling goes with its alteration."""
    present = {each.name for each in case.understood_variants}
    kept = {name: said for name, said in case.overruled.items() if name in present}
    return replace(case, confirmed=case.reading, overruled=kept)


def _to_stored(case: Case) -> StoredCase:
    files, reading = (
        msgspec.json.encode(each).decode() if case.confirmed else None
        for each in (case.files, case.confirmed)
    )
    return StoredCase(
        case.id or 0,
        case.name or "",
        case.disease,
        list(case.variants),
        case.comment,
        case.created or "",
        list(case.priors),
        None if case.picks is None else list(case.picks),
        case.recommendation,
        files,
        reading,
        case.overruled,
        {key: case.dropped_at.get(key) for key in case.dropped},
        case.row_comments,
        case.decisions,
    )


def _from_stored(row: StoredCase, names: OwnNames) -> Case:
    return Case(
        row.disease,
        row.variants,
        row.name,
        row.comment,
        row.id,
        row.created,
        dropped=frozenset(row.dropped),
        row_comments=row.comments,
        files=_files.decode(row.files) if row.files else (),
        overruled=row.overruled,
        confirmed=_reading.decode(row.reading) if row.reading else None,
        names=names,
        priors=row.priors,
        dropped_at={key: standing for key, standing in row.dropped.items() if standing},
        decisions=row.decisions,
        picks=None if row.picks is None else tuple(row.picks),
        recommendation=row.recommendation,
    )


def _ids(stored: CaseTables) -> dict[str, tuple[int, str]]:
    return {name.casefold(): (id, name) for id, name in stored.names().items()}


def _id_named(stored: CaseTables, name: str) -> int:
    if not (found := _ids(stored).get(tidy(name).casefold())):
        # Naming the nearest would show one patient's name in answer to another's.
        raise NoSuchCaseError(f"There is no case {name!r}. `evitier case list` shows those that there are.")
    return found[0]


def _free_name(stored: CaseTables, typed: str, own: int | None = None) -> str:
    if not (name := tidy(typed)) or len(name) > _LONGEST_NAME:
        raise UsageError(f"A case needs a name of up to {_LONGEST_NAME} characters, such as its number.")
    if (taken := _ids(stored).get(name.casefold())) and taken[0] != own:
        raise UsageError(f"There is already a case {taken[1]!r}. Choose another name, or edit that case.")
    return name
