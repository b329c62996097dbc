"""Filling the library and exporting from it. Threads and programs may call any method at once."""

import logging
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Literal

from evitier.domain.appraisal import Mark
from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper
from evitier.errors import EvitierError, InputError
from evitier.files import output_file
from evitier.formats import finding_table
from evitier.formats.choice import choose_format
from evitier.knowledge.source import Watch
from evitier.library import exporting
from evitier.library.adding.added import Added
from evitier.library.adding.adder import Adder, batches, given
from evitier.library.adding.bulk import BulkRun
from evitier.library.adding.journal import Journal
from evitier.library.adding.undoing import Undoing
from evitier.library.full_texts.keeping import FullTexts
from evitier.library.knowledge.snapshots import CIVIC, civic_date
from evitier.library.readers.collecting import Collecting
from evitier.library.readers.correcting import Correcting
from evitier.library.readers.curating import Curating
from evitier.library.readers.reviewing import Reviewing
from evitier.library.search.query import Query
from evitier.library.search.searching import Searching, Selection
from evitier.library.storage import damage, database, records
from evitier.library.storage.records import to_json
from evitier.library.storage.writer import Writer
from evitier.progress import progress

logger = logging.getLogger(__name__)

OnProgress = Callable[[int], None] | None


class Library(Searching, Reviewing, Correcting, Curating, Collecting, FullTexts, Undoing):
    """Labelled papers in one SQLite file.

    Args:
        path: The file.
        labeler: What labels new papers. Default: the bundled models.
        create: Whether to start a library where there is none.
        on_upgrade: Is told what was done to a file of an earlier format. Default: that is logged.
    """

    def add(
        self,
        papers: Iterable[Paper | Assessment] | BulkRun,
        *,
        collection: str | None = None,
        models: Mapping[str, str] | None = None,
        on_progress: OnProgress = None,
        journal: Journal | Literal[False] | None = None,
    ) -> Added:
        """Label and store papers, merging duplicates.

        Args:
            papers: Papers; assessments, which are stored as they are; or a bulk run, which also revises
                and deletes the papers that are there.
            collection: A collection to put them into.
            models: The fingerprints of what made the assessments.
            on_progress: Called with the number done so far.
            journal: Calls that share one are one addition, and are undone together. False keeps none.
        """
        self.own_names.remember()
        kept = Journal() if journal is None else journal or None
        with database.connect(self.path) as db, progress("Adding papers") as advance:
            if isinstance(papers, BulkRun):
                return papers.apply(db, self.labelling, collection, kept, advance)
            adder = Adder(db, self.labelling, collection, kept)
            for batch in batches(papers):
                labelled = given((each for each in batch if isinstance(each, Assessment)), dict(models or {}))
                adder.add([each.paper if isinstance(each, Assessment) else each for each in batch], labelled)
                advance(len(batch))
                if on_progress:
                    on_progress(adder.added.records)
        return adder.added

    def outdated(self) -> list[int]:
        """The ids of papers that other models labelled, or that a model failed on."""
        with database.reading(self.path) as db:
            rows = db.execute(
                f"""SELECT paper FROM listing WHERE NOT marks & {Mark.NO_ABSTRACT} AND (marks & {Mark.FAILED}
                    OR models IS NOT (SELECT id FROM models WHERE fingerprints = ?))""",
                [to_json(self.labeler.fingerprints)],
            )
            return [id for (id,) in rows]

    def relabel(self, *, on_progress: OnProgress = None) -> int:
        """Label the papers whose labels are outdated or damaged, and count them. Reviews stay."""
        self.own_names.remember()
        ids, done = damage.to_relabel(self.path, self.outdated()), 0
        with database.connect(self.path) as db, progress("Relabelling", len(ids)) as advance:
            writer = Writer(db)
            for batch in batches(ids):
                papers = {entry.id: entry.assessment.paper for entry in records.load(db, batch)}
                assessments = dict(zip(papers, self.labelling.label(papers.values()), strict=True))
                models = self.labeler.fingerprints
                with writer.transaction():
                    # Read again: a reader may have reviewed a paper while it was being labelled.
                    for entry in records.load(db, papers):
                        if entry.assessment.paper == papers[entry.id]:
                            entry.assessment, entry.models = assessments[entry.id], models
                            writer.save(entry)
                            writer.relist(entry)
                            done += 1
                advance(len(batch))
                if on_progress:
                    on_progress(done)
        self.find_passages_again()
        return done

    def use_civic(self, source: str | PathLike[str], *, insist: bool = False) -> None:
        """Mark all papers, now and to come, from a `fetch civic` folder or CIViC's evidence table."""
        self.knowledge.add(source, insist=insist, key=CIVIC)

    def download_civic(self, watch: Watch | None = None, *, insist: bool = False) -> None:
        """As `use_civic`, with today's items from CIViC's API. `watch` can follow and stop it."""
        self.knowledge.download(CIVIC, insist=insist, watch=watch)

    @property
    def civic_date(self) -> str | None:
        """The day of the snapshot of CIViC, as YYYY-MM-DD; None without one."""
        with database.reading(self.path) as db:
            return civic_date(db)

    def export(
        self,
        path: str | PathLike[str],
        selection: Selection = "",
        *,
        format: str = "",
        own_notes: bool = False,
    ) -> int:
        """Write papers to a file, and count them.

        Args:
            path: The file to write.
            selection: A query, only its words, or ids.
            format: html, xlsx, csv, tsv, ris or jsonl. Default: the one that the path's ending names.
            own_notes: Whether a collection's papers keep their own notes, which may be about any patient.
        """
        format = choose_format(path, format, exporting.FORMATS)
        return self._write(
            path, "No paper", lambda file: self.export_stream(file, format, selection, own_notes=own_notes)
        )

    def export_stream(
        self,
        file: BinaryIO,
        format: str,
        selection: Selection = "",
        *,
        title: str = "",
        collection: str | None = None,
        own_notes: bool = False,
    ) -> int:
        """As `export`, to an open file. `title` heads a report, in place of the collection's name.

        `collection` is the one whose notes the papers have, where the selection is no query that names it.
        """
        collection = collection or getattr(selection, "collection", None)
        format, ids = choose_format(None, format, exporting.FORMATS), self.ids(selection)
        selected = self.notes.with_rivals(self.entries(ids, collection=collection, own_notes=own_notes))
        left_out = self.notes.left_out(ids) if collection and not own_notes else ""
        if left_out:
            logger.info("%s To include them, ask for the own notes (--own-notes).", left_out)
        if format == "html":
            entries, title = list(selected), title or collection or "Evidence report"
            from evitier.reports.html import write_report

            model = self.labelling.levels_model_of(entries)
            write_report(entries, file, model, title, in_order=True, remark=left_out)
        else:
            exporting.write(selected, file, format)
        return len(ids)

    def export_corrections(
        self, target: str | PathLike[str] | BinaryIO, query: Query | None = None, *, own_notes: bool = False
    ) -> int:
        """Write and count the papers with reviewed levels or findings, as JSON Lines for `evitier train`."""
        if isinstance(target, str | PathLike):
            return self._write(
                target,
                "No reviewed paper",
                lambda file: self.export_corrections(file, query, own_notes=own_notes),
            )
        query = query or Query()
        query = replace(query, review=query.review or "reviewed")
        # The filter `civic` means another thing by finding.
        ways = [query.by or "paper"] if query.by or query.civic else ["paper", "finding"]
        ids = dict.fromkeys(id for by in ways for id in self.ids(replace(query, by=by)))
        entries = self.entries(ids, collection=query.collection, own_notes=own_notes)
        return exporting.write_corrections(entries, target)

    def export_findings(
        self,
        target: str | PathLike[str] | BinaryIO,
        selection: Selection = "",
        *,
        format: str = "",
        undecided: bool = False,
    ) -> int:
        """Write and count the findings that readers accepted, edited or added, in CIViC's evidence columns.

        Args:
            target: A path, or an open binary file.
            selection: Papers, or a query. That goes by finding unless it says otherwise, and the states
                that it asks for are written.
            format: tsv, csv or xlsx. Default: the one that the path's ending names, or else tsv.
            undecided: Whether a model's suggestions are written too.
        """
        path = target if isinstance(target, str | PathLike) else None
        format = choose_format(path, format, finding_table.FORMATS)
        drafts = exporting.Drafts(selection, undecided)
        papers = ((entry, drafts.of(entry)) for entry in self.entries(drafts.selection))

        def write(file: BinaryIO) -> int:
            count = finding_table.write(papers, file, format)
            if drafts.left_out and path and not count:
                raise EvitierError(
                    f"None of these findings is decided yet, so {path} was not written. "
                    "Accept some, or ask for all (--all; undecided=True in Python)."
                )
            if drafts.left_out:
                logger.info(
                    "Suggestions left out, since no reader has decided on them: %s. "
                    "To have them too, ask for all (--all).",
                    f"{drafts.left_out:,}",
                )
            return count

        if isinstance(target, str | PathLike):
            return self._write(target, "No finding", write)
        return write(target)

    def _write(self, path: str | PathLike[str], nothing: str, write: Callable[[BinaryIO], int]) -> int:
        if Path(path).resolve() == self.path.resolve():
            raise InputError(path, "this is the library itself", "Give another name for the export")
        with output_file(Path(path), private=True) as file:
            if not (count := write(file)):
                raise EvitierError(
                    f"{nothing} matches, so {path} was not written. Use fewer words or filters."
                )
        return count
