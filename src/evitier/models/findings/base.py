"""What the `findings` annotator asks of a model."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.findings import Finding
from evitier.models.base import Model


class FindingsModel(Model):
    """A model of the task `findings`."""

    has_logits = False
    explains = False

    @abstractmethod
    def draft(self, batch: Batch, assessments: Sequence[Assessment]) -> list[list[Finding]]:
        """Each paper's findings, likeliest first. The annotator adds their effects.

        Args:
            batch: The papers.
            assessments: Theirs, in order, with levels, entities and study facts. One that gets no answer
                is marked `failed`.
        """

    def preview_draft(self, batch: Batch, assessments: Iterable[Assessment]) -> str | None:
        """Like `preview`, for `draft`. The `assessments` are made only if they are read."""
        return None
