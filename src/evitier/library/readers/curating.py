"""What readers say of a paper's findings. Doing any of these a second time changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Unpack

from evitier.domain.finding_reviews import FindingReview, StandingFinding, key_of, quotation_of, subject_of
from evitier.domain.findings import Finding
from evitier.domain.full_text import Quotation
from evitier.errors import UsageError
from evitier.evidence.finding_fields import FindingFields, FindingReader, fields_of
from evitier.library.full_texts import passages
from evitier.library.storage import database, records
from evitier.library.storage.records import Entry
from evitier.library.store import Store, only


class NoSuchFindingError(UsageError):
    pass


class Curating(Store):
    """`id` is a paper's in the library, and `key` that of one of its `Entry.findings`."""

    def accept_finding(self, id: int, key: str, direction: str = "", significance: str = "") -> Entry:
        """Record that a finding is right.

        Args:
            id: The paper.
            key: The finding.
            direction: `supports` or `does not support`. An unclear finding needs it.
            significance: Such as `resistance`. An unclear finding needs it too.
        """
        with self._curating(id) as entry:
            standing = named_finding(entry, key)
            if not (standing.finding.firm or (direction and significance)):
                raise UsageError(
                    "It is unclear which way this finding points. Give its direction and its significance."
                )
            fields = fields_of(standing.finding)
            fields["direction"] = direction or fields["direction"]
            fields["significance"] = significance or fields["significance"]
            self._decide(entry, standing, fields)
        return entry

    def edit_finding(self, id: int, key: str, **changes: Unpack[FindingFields]) -> Entry:
        """Correct a finding. Fields that are not given stay; see `add_finding`."""
        with self._curating(id) as entry:
            standing = named_finding(entry, key)
            fields = fields_of(standing.finding)
            if changes.get("type", "predictive").strip().lower() != "predictive":
                fields["therapies"] = []
            self._decide(entry, standing, fields | changes)
        return entry

    def add_finding(self, id: int, *, passage: int | None = None, **fields: Unpack[FindingFields]) -> Entry:
        """Record a finding that was not suggested.

        Args:
            id: The paper.
            passage: The id of one of its `passages`, if the finding rests on that and not on a sentence.
            fields: `profile`, `type`, `direction`, `significance` and `level`; where they apply, `disease`,
                `therapies`, their `interaction`, and the index of the `sentence` that it rests on.
        """
        with self._curating(id) as entry:
            quoted = None if passage is None else self._quotation(id, passage)
            fields = fields | {"sentence": None} if quoted else fields
            reader = FindingReader(
                entry.assessment, self.labelling.lexicon, quoted=quoted.text if quoted else ""
            )
            finding = reader.read(fields)
            same = (each for each in entry.findings if key_of(each.finding) == key_of(finding))
            _record(entry, next(same, None), finding, quoted)
        return entry

    def _quotation(self, id: int, passage: int) -> Quotation:
        with database.reading(self.path) as db:
            return passages.numbered(db, id, passage).quotation

    def reject_finding(self, id: int, key: str) -> Entry:
        """Record that the paper does not show this. No later model suggests it again for the paper."""
        with self._curating(id) as entry:
            standing = named_finding(entry, key)
            if standing.state == "suggested":
                _put(entry, FindingReview(key, standing.finding, None, standing.quotation, rejected=True))
            else:
                _put(entry, replace(_review_of(entry, key), key=_current_key(entry, standing), rejected=True))
        return entry

    def undo_finding(self, id: int, key: str, state: str | None = None) -> Entry:
        """Take back a rejection, or else all that the reader said of a finding.

        Args:
            id: The paper.
            key: The finding.
            state: What the reader saw. If the finding is in another state by now, nothing is done.
        """
        with self._curating(id) as entry:
            if state and not any((each.key, each.state) == (key, state) for each in entry.findings):
                return entry
            if (standing := named_finding(entry, key)).state != "suggested":
                entry.finding_reviews.remove(review := _review_of(entry, key))
                if standing.state == "rejected" and review.finding:
                    entry.finding_reviews.append(replace(review, rejected=False))
        return entry

    def _decide(self, entry: Entry, standing: StandingFinding, fields: FindingFields) -> None:
        earlier = standing.finding
        finding = FindingReader(entry.assessment, self.labelling.lexicon, earlier).read(fields)
        # The effect was measured in the patients of the earlier subject, and of an earlier abstract.
        if subject_of(finding) == subject_of(earlier) and standing.state != "withdrawn":
            finding.effect = earlier.effect
        _record(entry, standing, finding)

    @contextmanager
    def _curating(self, id: int) -> Iterator[Entry]:
        with self._writer() as writer:
            entry = only(self.labelling.add_sentences(records.load(writer.db, [id])), id)
            yield entry
            writer.review_findings(entry)
            writer.relist(entry)


def named_finding(entry: Entry, key: str) -> StandingFinding:
    if found := next((each for each in entry.findings if each.key == key), None):
        return found
    raise NoSuchFindingError(f"This paper has no finding {key[:20]}. Look at its findings again.")


def _review_of(entry: Entry, key: str) -> FindingReview:
    return next(each for each in entry.finding_reviews if each.key == key)


def _record(
    entry: Entry, standing: StandingFinding | None, finding: Finding, quoted: Quotation | None = None
) -> None:
    """Make `finding` the reader's word on `standing`, or a new one. `quoted` is from the full text."""
    quotation, place = quotation_of(finding, entry.assessment.sentences), ""
    if quoted:
        quotation, place = quoted.text, quoted.place
    elif standing and standing.place and not quotation:
        quotation, place = standing.quotation, standing.place
    others = (each for each in entry.findings if each.confirmed and each.key != (standing and standing.key))
    if any(key_of(each.finding) == key_of(finding) for each in others):
        raise UsageError("The paper already has this finding. Reject this one instead.")
    if standing is None:
        review = FindingReview(_free_key(entry, finding), None, finding, quotation)
    elif standing.state == "suggested":
        review = FindingReview(standing.key, standing.finding, finding, quotation)
    else:
        suggested = _review_of(entry, standing.key).suggested
        review = FindingReview(_current_key(entry, standing), suggested, finding, quotation)
    _put(entry, replace(review, place=place))


def _put(entry: Entry, review: FindingReview) -> None:
    """A new decision also settles the withdrawn ones on its subject."""
    kept = (
        each for each in entry.finding_reviews if not (each.withdrawn and each.subjects & review.subjects)
    )
    entry.finding_reviews = list({each.key: each for each in (*kept, review)}.values())


def _current_key(entry: Entry, standing: StandingFinding) -> str:
    return _free_key(entry, standing.finding) if standing.state == "withdrawn" else standing.key


def _free_key(entry: Entry, finding: Finding) -> str:
    """Its own key, unless a finding that has since been edited holds that."""
    key, taken = key_of(finding), {each.key for each in entry.finding_reviews}
    while key in taken:
        key += "x"
    return key
