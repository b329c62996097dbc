"""A library of format 1; `tests/release/` checks that its content stays."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from evitier import Labeler
from evitier.errors import InputError
from evitier.library import BulkRun, Library, Query
from evitier.library.storage import database

STORED = Path(__file__).parents[1] / "release/stored"
KILLED = """
import os, sys
from evitier.library import Library
from evitier.library.adding import adder as adding
from evitier.library.storage import writer
adding.BATCH, flush = 4, writer.Writer.flush
writer.Writer.flush = lambda self: (flush(self), os._exit(9))
Library(sys.argv[1])
"""


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").mkdir()
    return Path(shutil.copy(STORED / "library.sqlite", tmp_path / "old"))


def content(path):
    with closing(sqlite3.connect(path)) as db:
        return database.format_of(db), list(db.iterdump())


def assert_complete(library):
    labelled = [entry for entry in library.entries() if entry.assessment.status == "ok"]
    assert all(entry.models.keys() == Labeler().fingerprints.keys() for entry in labelled)
    assert all(entry.assessment.entities is not None and entry.assessment.study for entry in labelled)
    assert [entry.rank for entry in labelled] == sorted(entry.rank for entry in labelled)
    assert library.search(Query(design="trial, randomised trial, observational")).total
    assert library.search(Query(gene="BRAF", disease="cancer")).total


def test_every_later_annotator_runs_and_the_levels_model_stays(old):
    library = Library(old)
    assert_complete(library)
    assert library.get(1).models["levels"] != Labeler().fingerprints["levels"]
    assert library.ids("HER2") == [10]


def test_a_kill_leaves_the_old_library_and_the_next_start_finishes(old):
    before = content(old)
    assert subprocess.run([sys.executable, "-c", KILLED, old], check=False).returncode == 9
    assert content(old) == before
    assert_complete(Library(old))
    assert [content(copy) for copy in old.parent.glob("*.bak")] == [before]


def test_a_damaged_record_is_left_as_it_is(old):
    with closing(sqlite3.connect(old)) as db, db:
        db.execute("UPDATE records SET paper = substr(paper, 1, 80) WHERE id = 1")
        db.execute("UPDATE records SET prediction = '{' WHERE id = 10")
    library = Library(old)
    assert [bool(entry.damage) for entry in library.entries([1, 2, 10])] == [True, False, True]
    assert library.ids(Query("tarlexumab", gene="HER2")) == [10]


def test_programs_that_start_together_upgrade_once(old):
    with ThreadPoolExecutor(3) as pool:
        assert [len(library) for library in pool.map(Library, [old] * 3)] == [15] * 3


def test_an_open_reader_goes_on_and_an_earlier_evitier_can_write_no_more(old):
    with closing(sqlite3.connect(old, isolation_level=None)) as db:
        db.execute("BEGIN")
        found = db.execute("SELECT count(*) FROM words('BRAF')").fetchone()
        Library(old)
        assert db.execute("SELECT count(*) FROM words('BRAF')").fetchone() == found
        db.execute("COMMIT")
        with pytest.raises(sqlite3.OperationalError):
            db.execute("DELETE FROM words WHERE rowid = 1")


def test_a_read_only_library_is_searched_through_a_copy(old, monkeypatch, caplog):
    before = old.read_bytes()
    monkeypatch.setattr(os, "access", lambda asked, how: asked != old.resolve())
    library = Library(old)
    assert_complete(library)
    with pytest.raises(InputError, match="read-only"):
        library.note(1, "Seen")
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])
    assert "temporary copy" in caplog.text


def test_a_bulk_run_of_format_1_gets_the_later_results_once(library):
    library.add(BulkRun(STORED / "bulk"))
    assert_complete(library)
    assert library.add(BulkRun(STORED / "bulk")).revised == 0
