"""What only a paper's abstract tells: its title, its study, and the sentence behind a finding."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection
from urllib.parse import quote

from evitier.cases.arms import Arms
from evitier.cases.drug_names import DrugNames
from evitier.domain.assessment import Assessment
from evitier.domain.case_evidence import CaseEvidence, CitedPaper
from evitier.domain.case_report import EvidenceRow
from evitier.library import Entry, Library
from evitier.library.storage import records
from evitier.wording.study_line import study_line


def read_papers(library: Library, db: Connection, rows: Sequence[EvidenceRow]) -> None:
    """Complete the evidence whose papers the library has."""
    cited: dict[int, list[tuple[EvidenceRow, CaseEvidence]]] = defaultdict(list)
    for row in rows:
        for each in (*(each for first in row.evidence for each in (first, *first.also)), *row.left_out):
            if each.paper.library_id:
                cited[each.paper.library_id].append((row, each))
    for entry in library.labelling.add_sentences(records.load_plain(db, cited)):
        paper = cited[entry.id][0][1].paper
        describe(paper, entry)
        names = DrugNames(entry.assessment)
        arms = Arms(entry.assessment, names)
        for row, each in cited[entry.id]:
            each.study = arms.line(row.names, each) if row.names else paper.design
            if each.origin != "civic":
                has_drug = _quote(each, row.names, entry.assessment, names)
                is_astray = bool(row.names) and (not has_drug or arms.casts_doubt_on(row.names, each))
                each.is_thin |= each.origin == "suggested" and (paper.is_review or is_astray)


def describe(citation: CitedPaper, entry: Entry) -> None:
    paper = entry.assessment.paper
    citation.title, citation.conclusion = paper.heading, entry.assessment.conclusion
    if facts := entry.assessment.study:
        citation.design = study_line(replace(facts, effects=[], result=None))
        citation.is_review = facts.design == "review"
    if not citation.label:
        first = [_surname(paper.authors[0]), *["et al."] * (len(paper.authors) > 1)] if paper.authors else []
        citation.label = ", ".join(filter(None, [" ".join(first), str(paper.year or "")]))
    if not citation.url and paper.doi:
        citation.url = f"https://doi.org/{quote(paper.doi, errors='replace')}"


def _quote(evidence: CaseEvidence, therapies: list[str], assessment: Assessment, names: DrugNames) -> bool:
    """Give a finding its sentence, and tell whether its sentences or the title name its therapy."""
    title, sentences = assessment.paper.title, assessment.sentences
    texts = [sentences[index].text for index in evidence.sentences if index < len(sentences)] or [title]
    # Under a title that names the drug, the most telling sentence need not.
    naming = (text for text in (title, *texts) if not names.within(text, classes=True).isdisjoint(therapies))
    found = next(naming, None)
    evidence.text = found if found and found != title else texts[0]
    return found is not None


def _surname(author: str) -> str:
    """From `van Dijk, Anna` or `van Dijk AB`."""
    words = author.partition(",")[0].split()
    return " ".join(words[:-1] if len(words) > 1 and words[-1].isupper() else words)
