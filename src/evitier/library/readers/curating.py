"""What readers say of a paper's findings. Doing any of these a second time changes nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Unpack

from evitier.domain.finding_reviews import FindingReview, StandingFinding, key_of, quotation_of, subject_of
from evitier.domain.findings import Finding
from evitier.domain.full_text import Quotation
from evitier.domain.opinions import Reviewer
from evitier.errors import UsageError
from evitier.evidence.finding_fields import FindingFields, FindingReader, fields_of
from evitier.library.full_texts import passages
from evitier.library.readers.deciding import BOTH_KEPT, ReaderTurns
from evitier.library.storage import database
from evitier.library.storage.records import Entry


class NoSuchFindingError(UsageError):
    pass


class Curating(ReaderTurns):
    """`id` is a paper's in the library, `key` that of one of its `findings`, and `was` its `version`."""

    def accept_finding(
        self,
        id: int,
        key: str,
        direction: str = "",
        significance: str = "",
        *,
        was: str | None = None,
        reader: Reviewer | str = "",
    ) -> Entry:
        """Record that a finding is right.

        Args:
            id: The paper.
            key: The finding.
            direction: `supports` or `does not support`. An unclear finding needs it.
            significance: Such as `resistance`. An unclear finding needs it too.
            was: The finding's `version` that the reader saw.
            reader: Who decides.
        """
        with self._curating(id, reader, key, was) as entry:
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

    def edit_finding(
        self,
        id: int,
        key: str,
        *,
        was: str | None = None,
        reader: Reviewer | str = "",
        **changes: Unpack[FindingFields],
    ) -> Entry:
        """Correct a finding. Fields that are not given stay; see `add_finding`."""
        with self._curating(id, reader, key, was) as entry:
            standing = named_finding(entry, key)
            fields = fields_of(standing.finding)
            if changes.get("type", "predictive").strip().lower() != "predictive":
                fields["therapies"] = []
            self._decide(entry, standing, fields | changes)
        return entry

    def add_finding(
        self,
        id: int,
        *,
        passage: int | None = None,
        reader: Reviewer | str = "",
        **fields: Unpack[FindingFields],
    ) -> Entry:
        """Record a finding that was not suggested.

        Args:
            id: The paper.
            passage: The id of one of its `passages`, if the finding rests on that and not on a sentence.
            reader: Who decides.
            fields: `profile`, `type`, `direction`, `significance` and `level`; where they apply, `disease`,
                `therapies`, their `interaction`, and the index of the `sentence` that it rests on.
        """
        with self._curating(id, reader) as entry:
            quoted = None if passage is None else self._quotation(id, passage)
            fields = fields | {"sentence": None} if quoted else fields
            typed = FindingReader(
                entry.assessment, self.labelling.lexicon, quoted=quoted.text if quoted else ""
            )
            finding = typed.read(fields)
            same = (each for each in entry.findings if key_of(each.finding) == key_of(finding))
            _record(entry, next(same, None), finding, quoted)
        return entry

    def _quotation(self, id: int, passage: int) -> Quotation:
        with database.reading(self.path) as db:
            return passages.numbered(db, id, passage).quotation

    def reject_finding(
        self, id: int, key: str, *, was: str | None = None, reader: Reviewer | str = ""
    ) -> Entry:
        """Record that the paper does not show this. No later model suggests it again for the paper."""
        with self._curating(id, reader, key, was) as entry:
            standing = named_finding(entry, key)
            if standing.state == "suggested":
                _put(entry, FindingReview(key, standing.finding, None, standing.quotation, rejected=True))
            else:
                _put(entry, replace(_review_of(entry, key), key=_current_key(entry, standing), rejected=True))
        return entry

    def undo_finding(
        self, id: int, key: str, was: str | None = None, *, reader: Reviewer | str = ""
    ) -> Entry:
        """Take back a rejection, or else all that was said of a finding, if it is as it `was`."""
        with self._turn(id, reader) as turn:
            entry = turn.entry
            if was and not any((each.key, each.version) == (key, was) for each in entry.findings):
                return entry
            if (standing := named_finding(entry, key)).state != "suggested":
                entry.finding_reviews.remove(review := _review_of(entry, key))
                if standing.state == "rejected" and review.finding:
                    entry.finding_reviews.append(replace(review, rejected=False))
                turn.took_back(("finding", key))
        return entry

    def _decide(self, entry: Entry, standing: StandingFinding, fields: FindingFields) -> None:
        earlier = standing.finding
        finding = FindingReader(entry.assessment, self.labelling.lexicon, earlier).read(fields)
        # The effect was measured in the patients of the earlier subject, and of an earlier abstract.
        if subject_of(finding) == subject_of(earlier) and standing.state != "withdrawn":
            finding.effect = earlier.effect
        _record(entry, standing, finding)

    @contextmanager
    def _curating(
        self, id: int, reader: Reviewer | str, key: str = "", was: str | None = None
    ) -> Iterator[Entry]:
        """The entry to decide on. If the finding is not as it `was`, that is a copy, kept as an opinion."""
        with self._turn(id, reader) as turn:
            entry = turn.entry
            seen = entry.finding_reviews
            if is_stale := was is not None and was != named_finding(entry, key).version:
                seen = [each for each in seen if each.key != key or was != "suggested"]
                entry = replace(entry, finding_reviews=seen)
            yield entry
            # Each decision makes a new review, even one that says what the last did.
            for review in entry.finding_reviews:
                if any(review is each for each in seen):
                    continue
                if is_stale:
                    message = f"Someone else has changed this finding meanwhile. {BOTH_KEPT}"
                    turn.dissented(("finding", review.key), entry, message)
                else:
                    turn.decided(("finding", review.key))
        vars(entry).update(vars(turn.entry))  # the caller returns it, so a copy must say what is stored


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
