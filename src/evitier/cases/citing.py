"""What only a paper's abstract tells: its title, its study, and the sentence behind a finding."""

from collections.abc import Iterable, Sequence

from evitier.domain.assessment import Assessment
from evitier.domain.key_sentences import without_heading
from evitier.evidence.case_evidence import CaseEvidence, CitedPaper
from evitier.evidence.claim import Trust
from evitier.evidence.matching import may_have
from evitier.evidence.regimen import Regimen
from evitier.evidence.verdicts import Row
from evitier.extraction.trial_result import TrialResult, trial_result
from evitier.lexicon.variants import parse
from evitier.library.literature import Literature
from evitier.reports.trial_line import trial_line

_FIRST_PAGE = ("for", "against")

Cited = tuple[Regimen | None, CaseEvidence]


def evidence_of(rows: Iterable[Row]) -> list[Cited]:
    """What is worth reading a paper for: a finding, a row's leading study of patients, and the first page."""
    return [
        (row.regimen, each)
        for row in rows
        for each in row.evidence
        if each.claim.trust in (Trust.SUGGESTED, Trust.CONFIRMED)
        or (each.is_in_patients and (each is row.lead or (each.same_disease and row.section in _FIRST_PAGE)))
    ]


def read_papers(literature: Literature, cited: Sequence[Cited]) -> None:
    """Complete the evidence whose papers the library has. Each is read for its best paper."""
    wanted = {paper.library_id for _, each in cited for paper in each.papers}
    assessments = literature.assessments(filter(None, wanted))
    for regimen, each in cited:
        read = {paper: assessments[id] for paper in each.papers if (id := paper.library_id) in assessments}
        of_others = {paper for paper in read if _is_of_other_patients(read[paper], each)}
        places = {
            paper: (not paper.counts, paper in of_others, paper not in read, paper.rank)
            for paper in each.papers
        }
        each.papers = sorted(places, key=places.__getitem__)
        if assessment := read.get(each.papers[0]) if each.papers else None:
            describe(each.papers[0], assessment)
            each.quotation = _quotation(each, assessment)
            result = TrialResult() if each.papers[0] in of_others else _result(regimen, each, assessment)
            each.study = trial_line(assessment.study, result, disputed=each.papers[0].disputed)
            each.has_result = result.effect is not None


def describe(cited: CitedPaper, assessment: Assessment) -> None:
    paper = assessment.paper
    cited.title, cited.conclusion, cited.doi = paper.heading, assessment.conclusion, paper.doi
    cited.design = assessment.study.design if assessment.study else None
    if not cited.label:
        first = [_surname(paper.authors[0]), *["et al."] * (len(paper.authors) > 1)] if paper.authors else []
        cited.label = ", ".join(filter(None, [" ".join(first), str(paper.year or "")]))


def _is_of_other_patients(assessment: Assessment, evidence: CaseEvidence) -> bool:
    """A source's row may cite a trial for each of its variants, and the title tells whose trial it is."""
    names = (
        each.name for each in assessment.entities or () if (each.kind, each.field) == ("variant", "title")
    )
    own = [each.variant for each in evidence.alterations]
    titled = [each for each in map(parse, names) if each and any(each.gene == mine.gene for mine in own)]
    return bool(titled) and not any(may_have(mine, each) for each in titled for mine in own)


def _result(regimen: Regimen | None, evidence: CaseEvidence, assessment: Assessment) -> TrialResult:
    if not regimen or not evidence.is_in_patients:
        return TrialResult()
    return trial_result(assessment, regimen, [each.variant for each in evidence.match.alterations])


def _quotation(evidence: CaseEvidence, assessment: Assessment) -> str:
    sentences = assessment.sentences
    quoted = (without_heading(sentences[at].text) for at in evidence.claim.sentences if at < len(sentences))
    return next(quoted, assessment.paper.title if evidence.is_suggested else "")


def _surname(author: str) -> str:
    """From `van Dijk, Anna` or `van Dijk AB`."""
    words = author.partition(",")[0].split()
    return " ".join(words[:-1] if len(words) > 1 and words[-1].isupper() else words)
