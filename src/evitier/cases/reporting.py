"""The reports of a library's cases, and the names by which people call their rows."""

from collections.abc import Sequence
from dataclasses import replace

from evitier.cases import changes
from evitier.cases.case import Case
from evitier.cases.notes import add_notes
from evitier.cases.report import report_on
from evitier.cases.store import CaseStore, Reference, load, tidy
from evitier.errors import UsageError
from evitier.evidence.regimen import typed_regimen
from evitier.lexicon.own_names import respelt
from evitier.library.cases import tables
from evitier.reports.case import outline
from evitier.reports.case.report import CaseReport
from evitier.reports.case.sheet import draft_of


class Reporting(CaseStore):
    def report(self, case: Reference, *, own_notes: bool = False) -> CaseReport:
        """The evidence for a stored case as it now is, or for a `Case` that is not stored.

        It has the case's notes on papers. `own_notes` adds the papers' own, which belong to no case.
        """
        versions = []
        if isinstance(case, Case) and not case.id:
            found = replace(case, names=case.names or self.library.own_names.all())
        else:
            with tables.reading(self.library.path) as stored:
                found = load(stored, case)
                if versions := stored.versions.of(found.id or 0):
                    snapshot, is_edited = stored.versions.snapshot(found.id or 0, versions[-1].number)
        report = report_on(self.library, found)
        add_notes(report, self.library, found, own_notes=own_notes)
        if found.id:
            report.fingerprint = f"{len(versions)}-{draft_of(report).digest[:32]}"
        if versions:
            report.version = versions[-1]
            changes.compare(found, report, snapshot, self.library, is_edited=is_edited)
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
        found = self.get(case)
        return keys_in(report_on(self.library, found), found, named, papers=papers)


def keys_in(report: CaseReport, case: Case, named: Sequence[str], *, papers: bool = False) -> list[str]:
    """A row that is gone can be named for as long as the case says something of it."""
    titled = [(each.title, each.key) for each in report.gone]
    titled += [(each.added, key) for key, each in case.decisions.items() if each.added]
    titled += [(row.title, row.key) for row in reversed(report.rows)]
    known = {name.casefold(): key for title, key in titled for name in (title, key)}
    if papers:
        cited = [paper for row in report.rows for each in row.evidence for paper in each.papers]
        cited += report.left_out + [each.paper for each in report.mentions]
        cited += [each.paper for group in report.passages for each in group.passages]
        known |= {key.casefold(): key for key in (*(paper.key for paper in cited), *case.dropped)}
    keys = []
    for name in map(tidy, named):
        if not (key := known.get(name.casefold()) or known.get(therapy_key(case, name))):
            raise UsageError(f"The report has no row{' or paper' * papers} {name!r}. Name one that it shows.")
        keys.append(key)
    return keys


def therapy_key(case: Case, typed: str) -> str:
    return typed_regimen(respelt(typed, case.names, "therapy")).key
