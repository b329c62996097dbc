"""The genes, variants, diseases and therapies that a paper mentions."""

from collections.abc import Sequence
from os import PathLike

from evitier.annotators.base import Annotator, Explain
from evitier.domain.assessment import Assessment
from evitier.domain.batch import Batch
from evitier.domain.schema import own_keys
from evitier.extraction.variants.mentions import with_variants
from evitier.lexicon import Lexicon, load
from evitier.lexicon.mentions import MentionFinder

_RULES_VERSION = 2
"""Raised with any change to how mentions are found, so that stored ones are found again."""


class Entities(Annotator):
    adds = own_keys("entities")

    def __init__(self, names: str | PathLike[str] | Lexicon | None = None) -> None:
        """`names` is a table of the user's own names, or a lexicon that has them."""
        self.lexicon = names if isinstance(names, Lexicon) else load(names)
        self._finder = MentionFinder(self.lexicon)
        self.fingerprint = f"{_RULES_VERSION}-{self.lexicon.fingerprint}"

    def annotate(self, batch: Batch, assessments: Sequence[Assessment], explain: Explain | None) -> None:
        named = self._finder.find(batch.papers, batch.prose)
        for assessment, entities in zip(assessments, with_variants(batch, named), strict=True):
            assessment.entities = entities
