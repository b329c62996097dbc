"""A study's line for one row of evidence."""

from collections.abc import Sequence

from evitier.domain.assessment import Assessment
from evitier.domain.case_evidence import CaseEvidence
from evitier.evidence.regimen import regimen_of
from evitier.extraction.drug_names import DrugNames
from evitier.extraction.trial_arms import TrialArms
from evitier.extraction.trial_result import trial_result
from evitier.lexicon.variants import parse
from evitier.reports.trial_line import trial_line


class Arms(TrialArms):
    def __init__(self, assessment: Assessment, names: DrugNames) -> None:
        super().__init__(assessment)
        self._assessment = assessment

    def line(self, therapies: Sequence[str], evidence: CaseEvidence) -> str:
        variants = [variant for name in evidence.match.variants if (variant := parse(name))]
        result = trial_result(self._assessment, regimen_of(tuple(therapies)), variants)
        return trial_line(self._assessment.study, result)

    def casts_doubt_on(self, therapies: Sequence[str], evidence: CaseEvidence) -> bool:
        return self.misreads(regimen_of(tuple(therapies)), evidence.effect == "benefit")
