"""What a reader said of a paper's findings, and the findings as they then stand."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evitier.domain.findings import Finding
from evitier.domain.key_sentences import Sentence, without_heading

FindingState = Literal["suggested", "accepted", "edited", "added", "rejected", "withdrawn"]
Coverage = Literal["this paper", "other papers", "new"]
"""From where CIViC has a claim, if it does."""

CONFIRMED = ("accepted", "edited", "added")
CONFIRMED_KEY, REJECTED_KEY = "confirmed_findings", "rejected_findings"
"""Under these, training data has a reader's findings."""
_WITHDRAWN = "was-"


@dataclass
class FindingReview:
    key: str
    suggested: Finding | None
    """What the reader saw; None for one that the reader added."""
    finding: Finding | None
    """What the reader accepted or wrote; None for a suggestion that was only rejected."""
    quotation: str
    """Kept as text, since another model may split the abstract elsewhere."""
    rejected: bool = False
    place: str = ""
    """Where the quotation stands, if it is from the full text."""

    @property
    def withdrawn(self) -> bool:
        """Whether the abstract has changed since."""
        return self.key.startswith(_WITHDRAWN)

    def as_withdrawn(self) -> "FindingReview":
        """Under a key of its own, so that the suggestion which it covered can stand beside it."""
        return self if self.withdrawn or self.place else replace(self, key=_WITHDRAWN + self.key)

    @property
    def decision(self) -> FindingState:
        if self.rejected or not self.finding:
            return "rejected"
        if not self.suggested:
            return "added"
        seen, said = self.suggested, self.finding
        if not seen.firm:  # the reader was not shown the model's guess, so giving the direction is no edit
            seen = replace(seen, direction=said.direction, significance=said.significance)
        return "accepted" if key_of(said) == key_of(seen) else "edited"

    @property
    def version(self) -> str:
        if self.withdrawn:
            return "withdrawn"
        if self.rejected or not self.finding:
            return "rejected"
        return hashlib.sha256(repr((key_of(self.finding), self.quotation)).encode()).hexdigest()[:8]

    @property
    def subjects(self) -> set[tuple[str, ...]]:
        return {subject_of(each) for each in (self.suggested, self.finding) if each}


@dataclass
class StandingFinding:
    key: str
    """Names it within its paper, and stays the same when a reader decides on it."""
    state: FindingState
    finding: Finding
    """A reader's is firm, and has the confidence 1."""
    quotation: str
    """The sentence of the abstract that it rests on; empty if a reader chose none."""
    in_civic: Coverage | None = None
    """None without a snapshot of CIViC's items."""
    earlier: FindingState | None = None
    """For a withdrawn one, what the reader had decided before the abstract changed."""
    place: str = ""
    """For a quotation from the full text, its section and page."""
    version: str = "suggested"
    """Changes with each decision. By this, as `was`, a reader says what they saw."""

    @property
    def cited(self) -> str:
        """The quotation, with its place if that is in the full text."""
        return f"“{self.quotation}” ({self.place})" if self.place else self.quotation

    @property
    def confirmed(self) -> bool:
        """Whether a reader vouches for it."""
        return self.state in CONFIRMED

    @property
    def is_decided(self) -> bool:
        return self.confirmed or self.state == "rejected"

    @property
    def counts(self) -> bool:
        """Whether it is evidence: neither rejected nor withdrawn."""
        return self.confirmed or self.state == "suggested"


@dataclass
class CuratedFinding:
    """An evidence item of CIViC's, in the shape of a finding."""

    finding: Finding
    statement: str
    id: str
    url: str | None
    accepted: bool
    """False while it awaits CIViC's editors."""


def subject_of(finding: Finding) -> tuple[str, ...]:
    """What a finding is about, whichever way it points."""
    disease = (finding.disease.id or finding.disease.name) if finding.disease else ""
    therapies = sorted(each.name.casefold() for each in finding.therapies)
    return finding.type, finding.profile.casefold(), disease.casefold(), *therapies


def key_of(finding: Finding) -> str:
    said = (*subject_of(finding), finding.direction, finding.significance, finding.level, finding.interaction)
    return hashlib.sha256(repr(said).encode()).hexdigest()[:8]


def quotation_of(finding: Finding, sentences: Sequence[Sentence]) -> str:
    return next((without_heading(sentences[at].text) for at in finding.sentences if at < len(sentences)), "")


def standing_findings(
    suggestions: Sequence[Finding], sentences: Sequence[Sentence], reviews: Sequence[FindingReview] = ()
) -> list[StandingFinding]:
    """Suggestions in their order, each replaced by what a reader made of it, and then the reader's others.

    A review also covers a later model's suggestion on the same subject, so a rejected claim stays away.
    """
    suggested = {key_of(each): each for each in suggestions}
    by_key = {review.key: review for review in reviews}
    spoken: set[tuple[str, ...]] = set()
    for review in (each for each in reviews if not each.withdrawn):
        # A suggestion that the reader saw beside the reviewed one still awaits its own answer.
        seen = {subject_of(suggested[review.key])} if review.key in suggested else set()
        spoken |= review.subjects - seen
    standing = []
    for key in dict.fromkeys([*suggested, *by_key]):
        if key in by_key:
            standing.append(_reviewed(by_key[key], sentences))
        elif subject_of(finding := suggested[key]) not in spoken:
            standing.append(StandingFinding(key, "suggested", finding, quotation_of(finding, sentences)))
    return standing


def _reviewed(review: FindingReview, sentences: Sequence[Sentence]) -> StandingFinding:
    finding, quotation = review.finding or review.suggested, review.quotation
    assert finding
    places = [at for at, each in enumerate(sentences) if quotation and quotation in each.text]
    finding = replace(finding, sentences=[] if review.place else places[:1])
    standing = StandingFinding(review.key, review.decision, finding, quotation, version=review.version)
    if review.withdrawn:
        return replace(standing, state="withdrawn", earlier=review.decision)
    return replace(standing, place=review.place)
