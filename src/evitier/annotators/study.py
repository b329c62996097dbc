"""The `study` annotator."""

from collections.abc import Sequence

from evitier.annotators.base import Annotator, Explain
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.schema import own_keys
from evitier.domain.tasks import DESIGNS, RATING
from evitier.extraction.study.facts import study_facts
from evitier.models.folder import load_bundled

_RULES_VERSION = 4
_FEWEST_STARS = 2


class StudyAnnotator(Annotator):
    needs = ("entities",)
    adds = own_keys("study", "expected_rating")

    def __init__(self) -> None:
        self.designs = load_bundled(DESIGNS.name)
        self.ratings = load_bundled(RATING.name)
        self.fingerprint = f"{self.designs.fingerprint}.{self.ratings.fingerprint}.{_RULES_VERSION}"

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        logits = self.designs.decision.calibrate(self.designs.logits(batch)).tolist()
        stars = (_FEWEST_STARS + self.ratings.predict(batch).probabilities.sum(axis=1)).round(2).tolist()
        facts = study_facts(batch, assessments, logits)
        for assessment, own, rating in zip(assessments, facts, stars, strict=True):
            assessment.study, assessment.expected_rating = own, rating
