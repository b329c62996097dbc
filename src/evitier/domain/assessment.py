"""What the annotators say of a paper. Each field here reaches every output, through `schema`."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from msgspec import Meta

from evitier.domain.entities import Entity
from evitier.domain.findings import Finding
from evitier.domain.key_sentences import Sentence, conclusion_of, key_sentences_of
from evitier.domain.paper import Paper
from evitier.domain.strength import strength_of
from evitier.domain.study import StudyFacts
from evitier.domain.tasks import LEVELS, TENTATIVE_LEVELS, TYPES

READER = "reader"
"""What `decided_by` holds when a person confirmed or corrected the levels."""

Status = Literal["ok", "no_abstract", "failed"]


@dataclass(slots=True)
class Reason:
    """A word that counts for a level (positive weight, in log-odds) or against it."""

    field: Literal["title", "abstract"]
    start: int
    end: int
    weight: float


@dataclass(slots=True)
class Assessment:
    """What the annotators say of one paper. Only the status `ok` has labels."""

    paper: Paper
    status: Status = "ok"
    reason: Annotated[str | None, Meta(description="Why the status is `failed`.")] = None
    levels: list[str] = field(default_factory=list)
    probabilities: Annotated[
        Annotated[dict[str, float], LEVELS] | None,
        Meta(description="Each level's probability; null when the model gives only yes or no."),
    ] = None
    in_scope: Annotated[
        float | None, Meta(description="The probability that CIViC curates this kind of paper.")
    ] = None
    out_of_scope: Annotated[bool, Meta(description="Whether `in_scope` is below its threshold.")] = False
    doubt: Annotated[
        float | None, Meta(description="The estimated chance that `levels` is not exactly right.")
    ] = None
    needs_review: bool = False
    types: Annotated[list[str], Meta(description="CIViC's types of evidence.")] = field(default_factory=list)
    type_probabilities: Annotated[dict[str, float], TYPES] | None = None
    sentences: list[Sentence] = field(default_factory=list)
    explanation: Annotated[
        dict[str, list[Reason]] | None, Meta(description="Each explained level's strongest words.")
    ] = None
    explanation_error: Annotated[
        dict[str, float] | None, Meta(description="How far all words' weights are from adding up.")
    ] = None
    decided_by: Annotated[str | None, Meta(description="Which model of a cascade gave the levels.")] = None
    reasoning: Annotated[str | None, Meta(description="A language model's account of its answer.")] = None
    extras: dict[str, Any] = field(default_factory=dict)
    """The keys of annotators that have no field here."""
    entities: Annotated[list[Entity] | None, Meta(description="Genes, variants, diseases and therapies.")] = (
        None
    )
    study: Annotated[StudyFacts | None, Meta(description="Design, size and result.")] = None
    findings: Annotated[list[Finding] | None, Meta(description="Draft evidence items, likeliest first.")] = (
        None
    )
    expected_rating: Annotated[
        float | None, Meta(description="The stars that curators might give it, were it clinical.")
    ] = None

    @property
    def tentative_levels(self) -> list[str]:
        """Those of the levels that are shown as "possible", since models seldom get them right."""
        return [] if self.decided_by == READER else [each for each in self.levels if each in TENTATIVE_LEVELS]

    @property
    def conclusion(self) -> str:
        """The concluding sentence; empty without sentence roles."""
        return conclusion_of(self.sentences, self.paper.abstract)

    @property
    def strength(self) -> float | None:
        """From 0 to 1, higher for stronger evidence."""
        return strength_of(self)

    @property
    def key_sentences(self) -> list[tuple[list[str], str]]:
        """The likeliest sentence for population, intervention and outcome, each once, with its roles."""
        return key_sentences_of(self.sentences)
