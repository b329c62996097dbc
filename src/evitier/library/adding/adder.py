"""Adding papers: find each one's earlier records, label what is new, and write a batch at a time."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from sqlite3 import Connection
from typing import TypeVar

from evitier.domain import identity, merging
from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper
from evitier.errors import EvitierError
from evitier.library.adding import merges
from evitier.library.adding.added import MOST_NAMED, Added, Joined
from evitier.library.adding.duplicates import Duplicates, find_duplicates, revoke_borrowed_ids
from evitier.library.adding.journal import Journal, JournalLine, PaperState, note_absorbed
from evitier.library.adding.merges import Merge
from evitier.library.cases.papers import CaseCollection, tag_to_fill
from evitier.library.full_texts.joining import FromPdf, settle_title
from evitier.library.full_texts.storing import ReadText
from evitier.library.labelling import Labelling
from evitier.library.storage import records
from evitier.library.storage.records import Entry
from evitier.library.storage.writer import Writer

logger = logging.getLogger(__name__)

T = TypeVar("T")
Labelled = dict[tuple[str, str], tuple[Assessment, dict[str, str]]]
"""For a title and abstract: their assessment, and the fingerprints of the models that made it."""

BATCH = 500
_FULL_TEXTS_IN_BATCH = 20


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """If reading fails, what was read until then comes out before the error does."""
    batch: list[T] = []
    texts = 0
    try:
        for item in items:
            batch.append(item)
            # Full texts are slow to come, and what is stored is safe from an interruption.
            texts += bool(getattr(item, "full_text", None))
            if len(batch) == BATCH or texts == _FULL_TEXTS_IN_BATCH:
                yield batch
                batch, texts = [], 0
    except EvitierError:
        yield batch
        raise
    if batch:
        yield batch


class Adder:
    def __init__(
        self,
        db: Connection,
        labelling: Labelling,
        collection: str | None,
        journal: Journal | None,
        *,
        replaces: bool = False,
    ) -> None:
        """`replaces` lets a record's text and labels overrule the stored ones."""
        self.added, self._journal, self._replaces = Added(), journal, replaces
        self._db, self._writer, self._labelling, self._collection = db, Writer(db), labelling, collection
        self._absorbing: list[int] = []
        self._texts: list[int] = []
        if collection:
            tag_to_fill(db, collection)

    def add(self, papers: list[Paper], labelled: Labelled) -> None:
        """Store one batch, whole or not at all. Papers that `labelled` lacks are labelled here."""
        usable = [self._prepared(paper) for paper in papers if self._is_usable(paper)]
        # Labelling can be slow, so it happens before other writers are locked out.
        foreseen = (self._find(record, aliases) for record, aliases, *_ in usable)
        self._label([duplicates.whole for duplicates in foreseen if duplicates.has_new_text], labelled)
        if not usable:
            return
        with self._writer.transaction():
            tag = self._writer.collection_id(self._collection) if self._collection else None
            stored = [self._store(*each, labelled) for each in usable]
            if self._journal:
                self._journal.write(self._db, tag, stored)
                self.added.addition = self._journal.id
            while self._texts:
                owned = self.added.addition, self._texts.pop()
                self._db.execute("UPDATE full_texts SET addition = ? WHERE id = ?", owned)
            while self._absorbing:
                note_absorbed(self._db, self._absorbing.pop())
            if tag:
                self._writer.tag(tag, (line.paper for line in stored))

    def _prepared(self, paper: Paper) -> tuple[Paper, list[str], str, ReadText | None]:
        record, aliases = records.stored(paper), identity.aliases(paper)
        if text := paper.full_text and ReadText.of(record, self._labelling.lexicon):
            # Two files can show one title, or none, and yet be of different papers.
            aliases[0], self.added.has_full_texts = f"file:{text.digest}", True
        return record, aliases, paper.origin, text or None

    def _is_usable(self, paper: Paper) -> bool:
        if not paper.problem and (paper.pmid or paper.doi or paper.title.strip() or paper.abstract.strip()):
            return True
        self.added.failed += 1
        self._report(paper.origin, paper.problem or "the record has no title, abstract, PMID or DOI", "added")
        return False

    def _report(self, origin: str, problem: str, undone: str) -> None:
        if len(self.added.problems) < MOST_NAMED:
            self.added.problems.append(": ".join(filter(None, [origin, problem])))
            logger.warning("%s. Not %s.", self.added.problems[-1].rstrip("."), undone)

    def _find(self, record: Paper, aliases: list[str]) -> Duplicates:
        return find_duplicates(self._db, record, aliases, replaces=self._replaces)

    def _label(self, papers: list[Paper], labelled: Labelled) -> None:
        if wanted := {_text(paper): paper for paper in papers if _text(paper) not in labelled}:
            assessments = self._labelling.label(wanted.values())
            labelled.update(given(assessments, self._labelling.labeler.fingerprints))

    def _store(
        self, record: Paper, aliases: list[str], origin: str, text: ReadText | None, labelled: Labelled
    ) -> JournalLine:
        revoke_borrowed_ids(self._writer, record)
        duplicates = self._find(record, aliases)
        aliases = aliases + duplicates.borrowed(record)
        entry = duplicates.entries[0] if duplicates.entries else Entry(Assessment(record))
        earlier = entry.assessment.paper
        needs_labels = duplicates.has_new_text or (self._replaces and _has_other_labels(entry, labelled))
        text = None if text and text.is_stored(self._db, entry.id) else text
        is_unchanged = (
            len(duplicates.entries) == 1 and duplicates.whole == earlier and not (needs_labels or text)
        )
        is_touched = duplicates.entries and (duplicates.grounds or not is_unchanged) and not entry.damage
        before = PaperState.of(self._db, entry) if is_touched else None
        self._note_merges(replace(record, origin=origin), duplicates)
        if needs_labels:
            self._label([duplicates.whole], labelled)
            entry.assessment, entry.models = labelled[_text(duplicates.whole)]
        if is_unchanged:
            self.added.unchanged += 1
        else:
            self._write(entry, earlier, duplicates)
        self._db.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?)", ((a, entry.id) for a in aliases))
        if duplicates.grounds:
            settle_title(self._db, entry.id, record)
        if text:
            self._texts.append(
                text.store(self._db, entry.id, earlier if duplicates.entries else None, duplicates.whole)
            )
            self.added.full_texts += 1
        if record.full_text and FromPdf.of_stored(self._db, entry.id, duplicates.whole).title_in_doubt:
            self.added.titles_in_doubt[entry.id] = duplicates.whole.title
        if len(duplicates.entries) > 1:
            self._absorbing.append(entry.id)
        self._count_status(entry, origin)
        return JournalLine.on(entry, before, is_new=not duplicates.entries)

    def _write(self, entry: Entry, earlier: Paper, duplicates: Duplicates) -> None:
        paper, added = duplicates.whole, self.added
        entry.assessment = replace(entry.assessment, paper=paper)
        self._writer.save(entry)
        if duplicates.entries:
            self._carry_reviews(entry, earlier, duplicates.entries[1:])
        self._writer.index(entry)
        if not duplicates.entries:
            added.new += 1
        elif self._replaces or merging.says_more(earlier.abstract, paper.abstract):
            added.revised += 1
        else:
            added.updated += 1

    def _carry_reviews(self, entry: Entry, earlier: Paper, absorbed: list[Entry]) -> None:
        """A review stands only over text that its reader saw."""
        paper, was_reviewed, had_findings = entry.assessment.paper, False, False
        for each, seen in [
            (entry, earlier),
            *((duplicate, duplicate.assessment.paper) for duplicate in absorbed),
        ]:
            if each.confirmed is not None and merging.says_more(paper.abstract, seen.abstract):
                each.confirmed, each.withdrawn, was_reviewed = None, each.confirmed, True
            standing = [one for one in each.finding_reviews if not (one.withdrawn or one.place)]
            if standing and merging.says_more(paper.abstract, seen.abstract):
                withdrawn = (review.as_withdrawn() for review in each.finding_reviews)
                each.finding_reviews, had_findings = list({one.key: one for one in withdrawn}.values()), True
        for duplicate in absorbed:
            self._writer.absorb(entry, duplicate)
        self._writer.review(entry)
        self._writer.review_findings(entry)
        if had_findings or (was_reviewed and entry.confirmed is None):
            self.added.withdrawn[entry.id] = paper.heading

    def _note_merges(self, record: Paper, duplicates: Duplicates) -> None:
        if not duplicates.grounds:
            return
        first, standing = duplicates.entries[0], duplicates.whole.abstract
        earlier = first.assessment.paper
        joined = [record, *(duplicate.assessment.paper for duplicate in duplicates.entries[1:])]
        for paper, ground in zip(joined, duplicates.grounds, strict=True):
            if paper is record and merging.says_more(earlier.abstract, standing):
                merge = Merge.of(paper, ground, earlier.abstract, replaced=True)
            elif merging.says_more(paper.abstract, standing):
                merge = Merge.of(paper, ground, paper.abstract)
            elif _is_mere_repeat(paper, earlier):
                continue
            else:
                merge = Merge.of(paper, ground)
            # Every case sees a paper's merges, and a case's file may be named after its patient.
            is_of_case = isinstance(self._collection, CaseCollection)
            merges.remember(self._db, first.id, replace(merge, origin="") if is_of_case else merge)
            self.added.merged += 1
            if len(self.added.merges) < MOST_NAMED:
                self.added.merges.append(Joined(first.id, duplicates.whole.heading, merge))

    def _count_status(self, entry: Entry, origin: str) -> None:
        assessment, added = entry.assessment, self.added
        added.last_id = entry.id
        if assessment.status == "failed":
            added.unlabelled += 1
            self._report(origin, assessment.reason or "labelling failed", "labelled")
        elif assessment.status == "no_abstract":
            added.no_abstract += 1
            added.fetchable += filter(None, [assessment.paper.pmid])


def given(assessments: Iterable[Assessment], models: dict[str, str]) -> Labelled:
    return {_text(assessment.paper): (assessment, models) for assessment in assessments}


def _text(paper: Paper) -> tuple[str, str]:
    return paper.title, paper.abstract


def _is_mere_repeat(record: Paper, stored: Paper) -> bool:
    """Whether nobody would want to check this merge."""
    has_same_ids = record.pmid == stored.pmid and (bool(record.pmid) or record.doi == stored.doi)
    has_same_title = identity.text_digest(record.title) in ("", identity.text_digest(stored.title))
    is_same_copy = _text(record) == _text(stored) or (not record.abstract and has_same_title)
    return has_same_ids and is_same_copy


def _has_other_labels(entry: Entry, labelled: Labelled) -> bool:
    assessment, models = labelled.get(_text(entry.assessment.paper), (entry.assessment, entry.models))
    encode = records.encode_prediction
    return models != entry.models or encode(assessment) != encode(entry.assessment)
