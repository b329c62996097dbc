"""Ctrl+C, sent to a command's whole process group as a terminal sends it."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import pytest
from support.fictional import papers, write_jsonl
from support.stored import EXAMPLE

from evitier import workers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs process groups and forked workers")
START = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
SLOW_WORKERS = """
import time
from evitier.labeler import Labeler
Labeler.assess = lambda *arguments: print("busy", flush=True) or time.sleep({seconds}) or []
"""
COMMAND = "from evitier.cli import main; main()"


@contextmanager
def running(code, *arguments):
    """A program that has printed its first line."""
    command = [sys.executable, "-c", START + code, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, text=True, **pipes) as process:
        try:
            process.stdout.readline()
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def interrupt(process, times):
    """Its status and messages, once it and every worker have closed their pipes."""
    for _ in range(times):
        time.sleep(0.2)
        os.killpg(process.pid, signal.SIGINT)
    messages = process.communicate(timeout=15)[1]
    return process.returncode, messages


@pytest.mark.parametrize(("times", "seconds"), [(1, 0.3), (2, 600)])
def test_workers_stop_and_leave_no_draft(tmp_path, times, seconds):
    source = write_jsonl(tmp_path / "in.jsonl", [*papers(100)] * 40)
    code = SLOW_WORKERS.format(seconds=seconds) + COMMAND
    with running(code, "label", source, "--workers", 2, "-o", tmp_path / "out.csv") as process:
        assert interrupt(process, times) == (130, "")
    assert list(tmp_path.iterdir()) == [source]


def test_a_script_with_workers_ends_after_two_interrupts():
    code = SLOW_WORKERS.format(seconds=0.7) + "import evitier; evitier.label(['A case.'] * 4000, workers=2)"
    with running(code) as process:
        assert interrupt(process, 2)[0] == -signal.SIGINT


def test_waiting_for_another_writer_can_be_interrupted(run, tmp_path):
    run("library", "add", EXAMPLE, "--db", library := tmp_path / "library.sqlite")
    code = (
        "from evitier.library.storage import database; wait = database._wait_for_turn\n"
        "database._wait_for_turn = lambda db: print(flush=True) or wait(db)\n"
    )
    with closing(sqlite3.connect(library)) as other:
        other.execute("BEGIN IMMEDIATE")
        with running(code + COMMAND, "library", "add", EXAMPLE, "--db", library) as process:
            assert interrupt(process, 1)[0] == 130


def test_windows_is_asked_for_no_more_workers_than_it_allows(monkeypatch):
    def pool(count, *options):
        raise LookupError(count)

    monkeypatch.setattr("concurrent.futures.process.ProcessPoolExecutor", pool)
    monkeypatch.setattr(workers, "sys", type("Windows", (), {"platform": "win32"}))
    with pytest.raises(LookupError, match="61"):
        next(workers.map_in_order(str, [1], 128))
