import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from support.assessed import assessed
from support.stored import EXAMPLE, dump, titles

import evitier
from evitier import formats
from evitier.domain.paper import Paper
from evitier.errors import InputError
from evitier.library import Library, Query
from evitier.library.adding import adder as adding
from evitier.library.storage import database

TITLE = "Examplinib in TGF-β driven melanoma"
TEXT = "We treated 40 patients with melanoma. Half of them responded."


def test_papers_come_back_as_they_were_labelled(library):
    added = library.add(evitier.read(EXAMPLE))
    expected = {each.paper.pmid: each for each in evitier.label(evitier.read(EXAMPLE))}
    assert (added.new, added.no_abstract) == (len(expected), 1)
    for entry in library.entries():
        original = expected[entry.assessment.paper.pmid]
        original.paper.origin = ""
        assert entry.assessment == original
        assert entry.models == library.labeler.fingerprints


def test_adding_twice_changes_nothing_and_labels_nothing(library, monkeypatch):
    papers = [
        *evitier.read(EXAMPLE),
        Paper(TEXT, TITLE),
        Paper(TEXT + " More.", TITLE.upper(), pmid="7"),
        Paper(title="Reply"),
        Paper("An abstract without a title \ud800."),
    ]
    library.add(papers, collection="case")
    before = dump(library)
    monkeypatch.setattr(evitier.Labeler, "assess", None)
    assert library.add(papers, collection="case").unchanged == len(papers)
    assert dump(library) == before


def test_a_broken_record_is_reported_and_the_rest_stored(library):
    added = library.add([Paper(origin="a.ris, line 3", problem="no end"), Paper(), Paper(TEXT)])
    assert (added.new, added.failed, added.problems[0]) == (1, 2, "a.ris, line 3: no end")


def test_papers_read_before_an_unusable_file_are_kept(library, tmp_path):
    (tmp_path / "empty.ris").touch()
    with pytest.raises(InputError, match="empty"):
        library.add(formats.read_all([EXAMPLE, tmp_path / "empty.ris"]))
    assert len(library) == 9


def test_a_kill_in_the_middle_of_a_write_leaves_a_sound_file_that_can_be_read_meanwhile(library):
    script = """
import sys
from evitier import Assessment, Paper
from evitier.library import Library
from evitier.library.adding import adder as adding
from evitier.library.storage import writer
adding.BATCH, index = 10, writer.Writer.index
def stall(self, entry):
    index(self, entry)
    if entry.id == 15:
        print("writing", flush=True)
        sys.stdin.read()
writer.Writer.index = stall
Library(sys.argv[1]).add(Assessment(Paper("", "Reply", pmid=str(n)), "no_abstract") for n in range(30))
"""
    command = [sys.executable, "-c", script, library.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "writing\n"
            assert Library(library.path).search("reply").total == 10
        finally:
            child.kill()
    with closing(sqlite3.connect(library.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        for table in ("stems", "spellings"):
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
    assert library.add(Paper("", "Reply", pmid=str(number)) for number in range(30)).new == 20
    assert library.search("reply").total == 30


def test_writers_at_once_store_each_paper_once(library, monkeypatch):
    monkeypatch.setattr(adding, "BATCH", 5)
    papers = [assessed(pmid=str(number)) for number in range(40)]
    with ThreadPoolExecutor(3) as pool:
        assert sum(added.new for added in pool.map(library.add, [papers] * 3)) == len(library) == 40


def test_a_busy_library_says_so(library, monkeypatch):
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0)
    with (
        database.connect(library.path) as db,
        database.writing(db),
        pytest.raises(InputError, match="writing"),
    ):
        library.add([assessed()])


def test_collections_and_removal(library):
    library.add([assessed("One"), assessed("Two", pmid="2")], collection=" Case  12 ")
    one, two = library.ids()
    library.collect("other", [two, 999])
    library.remove([one], collection="case 12")
    assert titles(library, Query(collection="CASE 12")) == ["Two"]
    library.remove([two])
    assert (titles(library, "examplinib"), library.tags()["collection"]) == (["One"], [])
    assert library.add([assessed("Two", pmid="2")]).new == 1


def test_other_files_are_refused_and_left_alone(tmp_path, library):
    (text := tmp_path / "notes.txt").write_text("Some notes. " * 100)
    with closing(sqlite3.connect(foreign := tmp_path / "zotero.sqlite")) as db:
        db.execute("CREATE TABLE items (id)")
    with closing(sqlite3.connect(library.path)) as db:
        db.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    for path, problem in {text: "not an evitier", foreign: "not an evitier", library.path: "newer"}.items():
        before = path.read_bytes()
        with pytest.raises(InputError, match=problem):
            Library(path)
        assert path.read_bytes() == before
