"""Long work, done one piece at a time behind the page that shows its progress."""

import secrets
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from evitier.errors import EvitierError, StoppedError, UsageError
from evitier.formats import ColumnError
from evitier.formats.preview import TablePreview
from evitier.library.adding.intake import Receipt
from evitier.web.responses import UNFORESEEN

T = TypeVar("T")
_REMEMBERED = 100
_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_TO_STOP = 20


@dataclass
class Upload:
    """The copy of a file that outlives its request."""

    name: str
    folder: TemporaryDirectory[str] = field(default_factory=lambda: TemporaryDirectory(prefix="evitier-"))
    previews: list[TablePreview] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return Path(self.folder.name, "upload")


@dataclass
class Job:
    title: str
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    step: str = "Waiting for earlier work to finish"
    share: float | None = None
    """How much is done, from 0 to 1, when that is known."""
    can_stop: bool = True
    is_remote: bool = False
    """Work that asks PubMed or CIViC can wait for minutes, so it has a queue of its own."""
    stop: threading.Event = field(default_factory=threading.Event)
    finished: bool = False
    was_stopped: bool = False
    """Whether `error` only says so."""
    adds_papers: bool = True
    error: str = ""
    """What ended the whole job, where no receipt tells it."""
    notes: list[str] = field(default_factory=list)
    receipts: list[Receipt] = field(default_factory=list)
    """What came of each file or search."""
    tables: dict[str, Upload] = field(default_factory=dict)
    """By their receipts' `source`, the tables whose sheet and columns the user may choose."""
    collection: str | None = None

    @property
    def unread(self) -> set[str]:
        """The tables that wait for that choice."""
        return {receipt.source for receipt in self.receipts if isinstance(receipt.error, ColumnError)}

    @property
    def additions(self) -> list[int]:
        return list(dict.fromkeys(each.added.addition for each in self.receipts if each.added.addition))

    @property
    def has_result(self) -> bool:
        return bool(self.notes) or any(
            receipt.added.stored or (receipt.summary and not receipt.is_failure) for receipt in self.receipts
        )

    @property
    def has_failed(self) -> bool:
        errors = (receipt.error for receipt in self.receipts if receipt.source not in self.unread)
        return bool(self.error and not self.was_stopped) or any(
            each and not isinstance(each, StoppedError) for each in errors
        )

    @property
    def fetchable(self) -> list[str]:
        return list(dict.fromkeys(pmid for receipt in self.receipts for pmid in receipt.added.fetchable))

    def is_shown_in(self, collection: str | None) -> bool:
        """Its title and receipts name files and variants, which are no other case's business."""
        return not (self.collection and collection) or self.collection.casefold() == collection.casefold()

    def tell_wait(self, reason: str) -> None:
        self.step = reason.rstrip(".")

    def until_stopped(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            if self.stop.is_set():
                raise StoppedError
            yield item


class Jobs:
    def __init__(self) -> None:
        self.by_id: dict[str, Job] = {}
        self._turns = {is_remote: threading.Lock() for is_remote in (False, True)}

    def start(self, job: Job, work: Callable[[Job], None]) -> Job:
        for old in [each for each in list(self.by_id.values()) if each.finished][:-_REMEMBERED]:
            self.by_id.pop(old.id, None)
        self.by_id[job.id] = job
        # The library survives a kill, so a job need not hold up the server's exit.
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()
        return job

    def tell(self, job: Job) -> Job:
        """Keep the outcome of work that is done already, for the next page to show."""
        job.finished, self.by_id[job.id] = True, job
        return job

    def running(self) -> list[Job]:
        return [job for job in list(self.by_id.values()) if not job.finished]

    def check_not_filling(self, collection: str) -> None:
        """A job that is under way would bring a renamed or deleted collection back."""
        if any((job.collection or "").casefold() == collection.casefold() for job in self.running()):
            raise UsageError(f"Papers are still being added to “{collection}”. Wait for that, or stop it.")

    def abandon(self, collection: str) -> None:
        """Stop and forget the jobs of a case that is about to be deleted."""
        jobs = [job for job in list(self.by_id.values()) if job.collection and job.is_shown_in(collection)]
        for job in jobs:
            job.stop.set()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while not all(job.finished for job in jobs) and time.monotonic() < deadline:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        self.check_not_filling(collection)
        for job in jobs:
            self.by_id.pop(job.id, None)

    def _run(self, job: Job, work: Callable[[Job], None]) -> None:
        turn = self._turns[job.is_remote]
        while not turn.acquire(timeout=_SECONDS_BETWEEN_LOOKS):
            if job.stop.is_set():
                job.error, job.was_stopped, job.finished = "Stopped before it began.", True, True
                return
        job.step = "Reading and labelling"
        try:
            work(job)
        except (EvitierError, OSError) as error:
            job.error = str(error)
        except Exception:
            traceback.print_exc()
            job.error = UNFORESEEN
        finally:
            job.finished = True
            turn.release()
