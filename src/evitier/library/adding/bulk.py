"""Keeping a library in step with a folder that `evitier corpus` wrote."""

import logging
from collections.abc import Callable, Iterable
from os import PathLike
from sqlite3 import Connection

import numpy as np

from evitier import corpus
from evitier.domain.assessment import Assessment
from evitier.domain.tasks import checked_levels
from evitier.library.adding.added import MOST_NAMED, Added
from evitier.library.adding.adder import Adder, Labelled, batches, given
from evitier.library.adding.journal import Journal
from evitier.library.labelling import Labelling
from evitier.library.storage import records
from evitier.library.storage.writer import Writer

logger = logging.getLogger(__name__)


class BulkRun:
    """A bulk run's folder, and which of its papers a library should take."""

    def __init__(
        self, folder: str | PathLike[str], *, levels: Iterable[str] = (), in_scope_only: bool = False
    ) -> None:
        self.folder, self._levels, self._in_scope_only = folder, checked_levels(levels), in_scope_only
        corpus.check_filters(folder, self._levels, in_scope_only)

    def apply(
        self,
        db: Connection,
        labelling: Labelling,
        collection: str | None,
        journal: Journal | None,
        advance: Callable[[int], None],
    ) -> Added:
        """Add the chosen papers, revise all that the library has, and drop those that the run deleted."""
        models = corpus.fingerprints(self.folder)

        def store(assessments: Iterable[Assessment], collection: str | None) -> Added:
            adder = Adder(db, labelling, collection, journal, replaces=True)
            for batch in batches(assessments):
                # A run of an earlier release, or of fewer tasks, lacks what searches and reports read.
                labelled: Labelled = {}
                for assessment, added in zip(
                    batch, labelling.complete(batch, [models] * len(batch)), strict=True
                ):
                    labelled |= given([assessment], models | added)
                adder.add([each.paper for each in batch], labelled)
                advance(len(batch))
            return adder.added

        # A revision can take a paper out of the filters, and its old text must not stay for that.
        revised = store(self._left_out(db), None).revised
        chosen = corpus.read_current(self.folder, levels=self._levels, in_scope_only=self._in_scope_only)
        added = store(chosen, collection)
        added.revised += revised
        _delete(db, corpus.deleted_pmids(self.folder), added)
        return added

    def _left_out(self, db: Connection) -> Iterable[Assessment]:
        if not (self._levels or self._in_scope_only):
            return ()
        rows = db.execute("SELECT CAST(substr(alias, 6) AS INTEGER) FROM aliases WHERE alias GLOB 'pmid:*'")
        pmids = np.fromiter((pmid for (pmid,) in rows), np.int64)
        return corpus.read_left_out(self.folder, pmids, self._levels, self._in_scope_only)


def _delete(db: Connection, pmids: Iterable[str], added: Added) -> None:
    writer, kept = Writer(db), []
    for batch in batches(pmids):
        with writer.transaction():
            for pmid in batch:
                rows = db.execute("SELECT DISTINCT paper FROM aliases WHERE alias = ?", [f"pmid:{pmid}"])
                for entry in records.load(db, [id for (id,) in rows]):
                    if entry.has_readers_work or "collection" in entry.tags:
                        kept.append(pmid)
                    else:
                        writer.remove(entry.id)
                        added.deleted += 1
    if kept:
        logger.warning(
            "These PMIDs were deleted from PubMed, but have a review, note or collection, and are kept: %s.",
            ", ".join(kept[:MOST_NAMED]) + f" and {len(kept) - MOST_NAMED:,} more" * (len(kept) > MOST_NAMED),
        )
