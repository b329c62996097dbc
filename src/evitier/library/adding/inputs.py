"""`evitier library add`: exports to label and bulk runs that are labelled already, each with its outcome."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evitier import corpus, formats
from evitier.errors import EvitierError, InputError, UsageError
from evitier.formats.source import check_exists
from evitier.library.adding.added import MOST_NAMED, Added
from evitier.library.adding.bulk import BulkRun
from evitier.library.adding.intake import Intake, Receipt
from evitier.library.library import Library

logger = logging.getLogger(__name__)

_FULL_TEXTS = (".pdf", ".nxml", ".xml")


class InputFiles:
    """Files and folders to add. A missing one, or an unfit option, stops it before any is read."""

    def __init__(
        self, paths: Sequence[Path], *, levels: Sequence[str] = (), scope: str | None = None
    ) -> None:
        if scope not in (None, "in"):
            raise UsageError(
                "Only --scope in chooses what to add. Leave it out to add papers out of scope too."
            )
        folders = [path for path in paths if corpus.is_corpus(path)]
        self._files = [path for path in paths if path not in folders]
        if self._files and (levels or scope):
            raise UsageError(
                f"--level and --scope choose from a bulk run's folder, and {self._files[0]} is none. "
                "Add it whole, and filter when you search."
            )
        self._files = [file for path in self._files for file in (_full_texts_in(path) or [path])]
        self._runs = [BulkRun(path, levels=levels, in_scope_only=scope == "in") for path in folders]
        for path in self._files:
            check_exists(path)

    def add_to(
        self, library: Library, collection: str | None, *, fetch_missing: bool = False, **layout: Any
    ) -> None:
        """Add each, and say what came of it. One that fails does not keep out the others."""
        intake, receipts = Intake(library, collection), []
        for run in self._runs:
            intake.journal.sources.append(str(run.folder))
            added = library.add(run, collection=collection, journal=intake.journal)
            logger.info("%s", added)
            _report_details(added)
        for path in self._files:
            receipts.append(intake.file(str(path), formats.read_all([path], **layout)))
            _report(receipts[-1], named=len(self._files) > 1)
        fetchable = [pmid for receipt in receipts for pmid in receipt.added.fetchable]
        labelled = sum(receipt.added.labelled for receipt in receipts)
        if fetchable and fetch_missing:
            fetched = intake.abstracts(fetchable)
            _report_details(fetched.added)
            if fetched.error:
                logger.info("%s", fetched.summary)
                raise fetched.error
            labelled += fetched.added.labelled
        elif fetchable:
            logger.info(
                f"Records with a PMID and no abstract: {len(fetchable):,}. "
                "Add --fetch-missing to ask PubMed for them."
            )
        logger.info("Papers in %s: %s.", library.path, f"{len(library):,}")
        if intake.journal.id:
            logger.info("To take this back, run `evitier library undo %d`.", intake.journal.id)
        _raise_for_failures(receipts, labelled)


def _full_texts_in(folder: Path) -> list[Path]:
    """The PDFs and JATS articles in a folder and its own folders. Hidden files are other programs'."""
    if not folder.is_dir():
        return []
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    shown = [path for path in paths if not any(part[0] == "." for part in path.relative_to(folder).parts)]
    if not (found := [path for path in shown if path.suffix.lower() in _FULL_TEXTS]):
        raise InputError(folder, "this is a folder without PDFs or JATS articles", "Name the files in it")
    if others := len(shown) - len(found):
        logger.info("%s: files that are neither PDF nor XML, and are left out: %d.", folder, others)
    return found


def _report(receipt: Receipt, *, named: bool) -> None:
    name = f"{receipt.source}: " * named
    if receipt.summary or not receipt.error:
        logger.info("%s%s", name, receipt.summary or "It holds no papers.")
    if receipt.error and named:
        logger.warning("%s", receipt.error)
    for warning in receipt.warnings:
        logger.warning("%s%s", name, warning)
    _report_details(receipt.added)


def _report_details(added: Added) -> None:
    if added.unnamed_problems:
        logger.warning("%d more records failed.", added.unnamed_problems)
    for joined in added.merges:
        logger.info("  %s", joined)
    if added.merged > MOST_NAMED:
        logger.info("  And %d more; each paper's page lists its own.", added.merged - MOST_NAMED)
    for id, title in added.titles_in_doubt.items():
        logger.warning(
            'The title is in doubt: “%s”. Confirm or correct it: evitier library title id:%d "TITLE"',
            title,
            id,
        )
    if added.withdrawn:
        logger.warning(
            "The abstract changed, so the review is withdrawn: %s. Review them again.",
            ", ".join(f"id:{id}" for id in list(added.withdrawn)[:MOST_NAMED])
            + " and more" * (len(added.withdrawn) > MOST_NAMED),
        )


def _raise_for_failures(receipts: list[Receipt], labelled: int) -> None:
    if len(receipts) == 1 and receipts[0].error:
        raise receipts[0].error
    if unread := [receipt.source for receipt in receipts if receipt.error]:
        raise EvitierError(
            f"{len(unread)} of {len(receipts)} files could not be added in full: {', '.join(unread)}. "
            "The warnings above give the reasons."
        )
    if not labelled and any(receipt.added.problems for receipt in receipts):
        raise EvitierError("No record could be labelled. The warnings above give the reasons.")
