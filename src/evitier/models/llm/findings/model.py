"""A language model as a model of findings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.finding_reviews import key_of
from evitier.domain.findings import Finding
from evitier.errors import UsageError
from evitier.extraction.findings.suggestions import MOST_FINDINGS
from evitier.models.dataset import Dataset
from evitier.models.findings.base import FindingsModel
from evitier.models.folder import load_bundled
from evitier.models.llm.asking import Failure
from evitier.models.llm.few_shot import FewShotModel
from evitier.models.llm.findings.checking import finding_of, quoted_sentences, unsettle
from evitier.models.llm.findings.examples import curated_shots
from evitier.models.llm.findings.prompt import FindingsAnswer, FindingsShot, findings_question
from evitier.models.llm.question import Question
from evitier.models.llm.settings import LlmSettings


@dataclass(frozen=True)
class FindingsLlmSettings(LlmSettings):
    def __post_init__(self) -> None:
        super().__post_init__()
        if self.prompt != "direct":
            raise UsageError("Findings have only the direct prompt. Leave out --prompt.")


class FindingsLlm(FewShotModel[FindingsShot, FindingsAnswer], FindingsModel):
    kind = "findings-llm"
    Settings = FindingsLlmSettings
    shot_type, answer_type = FindingsShot, FindingsAnswer

    def draft(self, batch: Batch, assessments: Sequence[Assessment]) -> list[list[Finding]]:
        drafts: list[list[Finding]] = [[] for _ in assessments]
        rows, questions = _open_rows(assessments), self._questions(batch)
        second_opinions = self._bundled.draft(batch, assessments)
        for row, outcome in zip(rows, self._asker.ask([questions[row] for row in rows]), strict=True):
            assessment = assessments[row]
            if isinstance(outcome, Failure):
                assessment.status, assessment.reason, assessment.needs_review = "failed", outcome.reason, True
                continue
            drafts[row] = self._checked(outcome, assessment, batch.prose.sentences(row))
            unsettle(drafts[row], drafts[row] + second_opinions[row])
        return drafts

    def preview_draft(self, batch: Batch, assessments: Iterable[Assessment]) -> str:
        return self.preview(Batch([batch.papers[row] for row in _open_rows(assessments)]))

    def usage(self) -> str:
        dropped = ", ".join(f"{count:,} {why}" for why, count in self._dropped.items())
        return super().usage() + f" Findings dropped: {dropped}." * bool(dropped)

    def _candidates(self, train: Dataset) -> list[FindingsShot]:
        return curated_shots(train, self._bundled)

    def _question(self, shots: list[FindingsShot], abstract: str) -> Question[FindingsAnswer]:
        return findings_question(shots, abstract, self.settings.max_tokens)

    def _checked(self, answer: FindingsAnswer, assessment: Assessment, sent: list[str]) -> list[Finding]:
        """`sent` are the sentences as the model read them, without their headings."""
        findings: dict[str, Finding] = {}
        printed = [sentence.text for sentence in assessment.sentences]
        for statement in answer.findings:
            quotation = statement.quotation
            if not (sentences := quoted_sentences(quotation, sent) or quoted_sentences(quotation, printed)):
                self._dropped["with a quotation that is not in the abstract"] += 1
            elif not (finding := finding_of(statement, assessment)):
                self._dropped["with an unknown name or a value that CIViC does not allow"] += 1
            else:
                finding.sentences = sentences
                findings.setdefault(key_of(finding), finding)
        return list(findings.values())[:MOST_FINDINGS]

    @cached_property
    def _dropped(self) -> Counter[str]:
        return Counter()

    @cached_property
    def _bundled(self) -> FindingsModel:
        return cast(FindingsModel, load_bundled(self.task.name))


def _open_rows(assessments: Iterable[Assessment]) -> list[int]:
    """A paper that has already failed would keep no answer, so none is paid for."""
    return [row for row, assessment in enumerate(assessments) if assessment.status == "ok"]
