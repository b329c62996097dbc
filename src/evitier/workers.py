"""Run one job over a stream of items in several processes, in order and in bounded memory."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

from evitier.errors import EvitierError

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_ON_WINDOWS = 61
_job: Callable[[Any], Any]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_in_order(job: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """`job` goes to each worker once, so it may hold large models."""
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    # Forking shares the loaded models and starts at once, but is safe only on Linux without threads.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    pool = ProcessPoolExecutor(workers, get_context(method), _start_worker, (job,))
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            # A new worker inherits this, so Ctrl+C cannot reach it before it is ready to ignore it.
            with _interrupts_held():
                pending.append(pool.submit(_run, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        raise EvitierError("A worker was stopped, perhaps for lack of memory. Try --workers 1.") from error
    finally:
        # An interrupted shutdown leaves workers that Python then waits for without end.
        would_raise = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        with _interrupts_held() if would_raise else nullcontext():
            pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Put off Ctrl+C until the block ends, where the system can."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(job: Callable[[Any], Any]) -> None:
    from threadpoolctl import threadpool_limits

    global _job
    _job = job
    # Collection would write to every object that a forked worker shares, and so copy its memory.
    gc.freeze()
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _job(item)


@contextmanager
def collection_paused() -> Iterator[None]:
    """For work that makes many objects and few cycles, where looking for cycles meanwhile is wasted."""
    # Only the thread that will turn collection on again may turn it off.
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
