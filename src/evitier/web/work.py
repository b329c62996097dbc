"""What the jobs that add papers do."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from evitier import formats
from evitier.domain.paper import Paper
from evitier.errors import InputError
from evitier.formats.preview import TablePreview, preview
from evitier.knowledge.registry import UnknownTableError
from evitier.library import Library
from evitier.library.adding.intake import Intake, Receipt
from evitier.sources import pubmed
from evitier.text.display import counted
from evitier.web.jobs import Job, Upload


def add_files(job: Job, library: Library, uploads: list[Upload], **layout: Any) -> None:
    """Give each file its own receipt. `layout` has options of `formats.read`."""
    total, before = sum(upload.path.stat().st_size for upload in uploads) or 1, 0

    def papers(upload: Upload, warnings: list[str]) -> Iterator[Paper]:
        with upload.path.open("rb") as file:
            for paper in formats.read(
                file,
                name=upload.name,
                on_warning=warnings.append,
                **layout,
            ):
                job.share = (before + file.tell()) / total
                yield paper

    def report(done: int) -> None:
        job.step = f"Labelled {counted(done, 'paper')}"

    intake = Intake(library, job.collection, report)
    for upload in uploads:
        warnings: list[str] = []
        read = job.until_stopped(papers(upload, warnings))
        receipt = intake.file(upload.name, read)
        receipt.warnings[:0] = warnings
        before += upload.path.stat().st_size
        if isinstance(receipt.error, formats.CivicTableError | formats.ColumnError) and (
            stored := _as_knowledge(library, upload)
        ):
            receipt = stored
            upload.folder.cleanup()
        elif previews := _previews(upload, receipt):
            upload.previews, job.tables[upload.name] = previews, upload
        else:
            upload.folder.cleanup()
        job.receipts.append(receipt)


def _as_knowledge(library: Library, upload: Upload) -> Receipt | None:
    """A table without abstracts may be a knowledge base's, which is then stored as that."""
    try:
        return Receipt(upload.name, summary=library.knowledge.add(upload.path, name=upload.name).summary)
    except UnknownTableError:
        return None
    except InputError as error:
        return Receipt(upload.name, error=error)


def add_search(job: Job, library: Library, query: str, limit: int, *, rest: bool = False) -> None:
    """With `rest`, the papers that the collection has are not fetched again."""
    warnings: list[str] = []

    def report(done: int, total: int) -> None:
        job.step = f"Fetched {done:,} of {min(total, limit):,} from PubMed"
        job.share = done / min(total, limit) if total else None

    receipt = Intake(library, job.collection).search(
        query, limit, _retrieval(job, warnings), report, rest=rest
    )
    receipt.warnings[:0] = warnings
    job.receipts.append(receipt)


def add_abstracts(job: Job, library: Library, pmids: list[str]) -> None:
    def report(done: int) -> None:
        job.step, job.share = f"Fetched {done:,} of {len(pmids):,} from PubMed", done / len(pmids)

    warnings: list[str] = []
    receipt = Intake(library, None, report).abstracts(pmids, _retrieval(job, warnings))
    receipt.warnings = warnings
    for earlier in job.receipts:
        earlier.added.fetchable = []
    job.receipts.append(receipt)


def _previews(upload: Upload, receipt: Receipt) -> list[TablePreview]:
    """Where the sheet or the columns are in doubt: none could be chosen, or a choice was warned of."""
    error = receipt.error if isinstance(receipt.error, formats.ColumnError) else None
    if not (error or receipt.warnings or receipt.is_failure):
        return []
    with suppress(InputError):
        if previews := preview(upload.path, upload.name):
            return previews
    return [TablePreview(list(error.columns))] if error else []


def _retrieval(job: Job, warnings: list[str]) -> pubmed.Retrieval:
    job.step, job.share = "Asking PubMed", None
    return pubmed.Retrieval(job.stop, on_wait=job.tell_wait, on_warning=warnings.append)
