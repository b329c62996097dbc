"""A light model drafts every paper's findings, and a language model where that one is unsure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.findings import Finding
from evitier.errors import UsageError
from evitier.models.base import Model
from evitier.models.composite.cascade import Cascade, CascadeSettings
from evitier.models.findings.base import FindingsModel
from evitier.models.findings.ranker import FindingsRanker
from evitier.models.llm.findings.checking import unsettle
from evitier.models.llm.findings.model import FindingsLlm, FindingsLlmSettings
from evitier.models.settings import Share


@dataclass(frozen=True)
class FindingsCascadeSettings(CascadeSettings, FindingsLlmSettings):
    doubt_above: Share = 0.6


class FindingsCascade(Cascade[FindingsRanker], FindingsModel):
    kind = "findings-cascade"
    Settings = FindingsCascadeSettings

    @cached_property
    def llm(self) -> FindingsLlm:
        return FindingsLlm(self.task, self.settings)

    def draft(self, batch: Batch, assessments: Sequence[Assessment]) -> list[list[Finding]]:
        drafts = self.light.draft(batch, assessments)
        rows = [row for row, each in enumerate(assessments) if self._is_unsure(drafts[row], each)]
        if not rows:
            return drafts
        asked = Batch([batch.papers[row] for row in rows]), [assessments[row] for row in rows]
        for row, findings in zip(rows, self.llm.draft(*asked), strict=True):
            unsettle(findings, drafts[row])
            # No finding is of less use to a reader than a doubtful one.
            drafts[row] = findings or drafts[row]
        return drafts

    def preview_draft(self, batch: Batch, assessments: Iterable[Assessment]) -> str:
        rows = [
            row
            for row, each in enumerate(assessments)
            if each.status == "ok" and self._is_unsure(self.light.draft(Batch([each.paper]), [each])[0], each)
        ]
        return self._preview_of(batch, rows)

    def _is_unsure(self, findings: list[Finding], assessment: Assessment) -> bool:
        kinds = {entity.kind for entity in assessment.entities or ()}
        # Many papers outside the scope name some gene in passing.
        if "variant" not in kinds and ("gene" not in kinds or assessment.out_of_scope):
            return False
        return (
            not findings
            or not findings[0].firm
            or 1 - (findings[0].confidence or 0) > self.settings.doubt_above
        )

    def _use_as_light(self, model: Model) -> None:
        if not isinstance(model, FindingsRanker):
            raise UsageError(
                f"{model.folder} cannot lead a cascade. Give --member a model of findings that the recipe "
                "ranker trained."
            )
        self.light = model
