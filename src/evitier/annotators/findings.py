"""Draft evidence items: this variant, in this disease, predicts response or resistance to this therapy."""

from collections.abc import Sequence
from typing import cast

from evitier.annotators.base import Annotator, Explain
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.findings import Finding
from evitier.domain.schema import own_keys
from evitier.domain.tasks import FINDINGS
from evitier.extraction.findings.effect import effect_of
from evitier.models.findings.base import FindingsModel
from evitier.models.folder import load_bundled

_RULES_VERSION = 8
"""Raised with any change to how a paper is read, so that stored findings are drafted again."""
_FAR_OUT_OF_SCOPE = 0.15
_STANDS_OUT = 0.4


class Findings(Annotator):
    needs = ("levels", "scope", "roles", "entities", "study")
    adds = own_keys("findings")
    model: FindingsModel

    def __init__(self, model: FindingsModel | None = None) -> None:
        self.model = model or cast(FindingsModel, load_bundled(FINDINGS.name))
        self.fingerprint = f"{self.model.fingerprint}.{_RULES_VERSION}"

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        for assessment, findings in zip(assessments, self.model.draft(batch, assessments), strict=True):
            assessment.findings = findings if _reports_results(assessment) else []
            if assessment.in_scope is not None and assessment.in_scope < _FAR_OUT_OF_SCOPE:
                assessment.findings = list(filter(_stands_out, assessment.findings))
            for finding in assessment.findings:
                _add_effect(finding, assessment)


def _reports_results(assessment: Assessment) -> bool:
    return assessment.status == "ok" and not (assessment.study and assessment.study.design == "protocol")


def _stands_out(finding: Finding) -> bool:
    """Most papers far out of scope name some gene in passing, and have no finding about it."""
    if finding.therapies:
        return finding.firm or (finding.confidence or 0) >= _STANDS_OUT
    return finding.firm and (finding.confidence or 0) >= _STANDS_OUT


def _add_effect(finding: Finding, assessment: Assessment) -> None:
    """The effect's sentence follows the best one."""
    finding.effect = effect = effect_of(finding, assessment)
    if effect:
        index = sum(sentence.end <= effect.start for sentence in assessment.sentences)
        if index not in finding.sentences:
            finding.sentences.insert(1, index)
