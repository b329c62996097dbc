"""The notes that a case's report has: the case's own on its papers, and the papers' own only if chosen."""

from evitier.cases.case import Case
from evitier.cases.citing import describe
from evitier.evidence.case_evidence import CitedPaper
from evitier.evidence.verdicts import PaperNote
from evitier.library import Library, Query
from evitier.reports.case.report import CaseReport


def papers_of(library: Library, case: Case) -> list[int]:
    """The ids of the papers that were added to a case."""
    return library.ids(Query(collection=case.collection)) if case.id else []


def add_notes(report: CaseReport, library: Library, case: Case, *, own_notes: bool) -> None:
    """A paper's own note may speak of another patient, so the report only counts those unless asked."""
    rows = (*report.therapies, *report.other_evidence)
    cited = [paper for row in rows for each in row.evidence for paper in each.papers]
    cited += [each.paper for each in report.mentions]
    of_case = library.notes.of(case.collection) if case.id else {}
    known = {paper.library_id: paper for paper in cited if paper.library_id}
    concerned = [*known, *papers_of(library, case), *of_case]
    of_papers = library.notes.own(concerned)
    report.own_notes, shown = len(of_papers), of_papers if own_notes else {}
    for entry in library.entries(id for id in dict.fromkeys(concerned) if id in of_case or id in shown):
        pmid = entry.assessment.paper.pmid
        paper = known.get(entry.id) or CitedPaper(pmid or f"id:{entry.id}", pmid, library_id=entry.id)
        describe(paper, entry.assessment)
        for notes, is_own in ((of_case, False), (shown, True)):
            if entry.id in notes:
                report.notes.append(PaperNote(paper, notes[entry.id], is_own))
