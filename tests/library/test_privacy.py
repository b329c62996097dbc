"""What may be about a patient stays with its owner and its case, and goes when the case does."""

import os
import random
import sqlite3
import stat
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from support.board import PAPERS, SHARED, readable, two_cases

from evitier.cases import Cases, write_report
from evitier.errors import UsageError
from evitier.library import Library, Query
from evitier.library.readers.deciding import ConflictError
from evitier.library.readers.notes import reconciled
from evitier.library.storage import erasing


def stored_bytes(library):
    return b"".join(path.read_bytes() for path in library.path.parent.glob(f"{library.path.name}*"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")
def test_only_their_owner_can_read_the_library_its_exports_and_reports(tmp_path):
    umask = os.umask(0)
    try:
        library = Library(tmp_path / "new" / "library.sqlite")
        ash, _ = two_cases(library)
        folder = library.path.parent
        (folder / "report.html").write_text("An earlier report, open to all")
        write_report(Cases(library).report(ash), folder / "report.html")
        library.export(folder / "papers.csv")
        with closing(sqlite3.connect(library.path)) as db:
            db.execute("SELECT 1 FROM cases")
            modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    finally:
        os.umask(umask)
    assert modes.pop("new") == 0o700
    assert "library.sqlite-wal" in modes
    assert set(modes.values()) == {0o600}


def test_a_deleted_case_is_in_no_file_while_another_program_has_the_library_open(library):
    ash, _ = two_cases(library)
    cases, lengths = Cases(library), random.Random(0)
    with closing(sqlite3.connect(library.path)) as other:
        other.execute("SELECT 1 FROM cases").fetchall()
        cases.rename(ash, "Quillwort")
        revised = replace(
            PAPERS[0], abstract=PAPERS[0].abstract.replace("Most", "Few"), origin="Quillwort.ris"
        )
        library.add([revised], collection=ash.collection)
        for number in range(40):  # so that rows move between pages
            cases.add(f"Other {number}", "melanoma", ["BRAF V600E"], "x" * lengths.randrange(3000))
            cases.edit(ash, comment="Quillwort " * lengths.randrange(200))
        assert cases.delete(ash) == []
        assert b"Quillwort" not in stored_bytes(library)


def test_deleting_says_so_if_a_reader_keeps_the_traces_alive(library, monkeypatch):
    monkeypatch.setattr(erasing, "_WAIT_MILLISECONDS", 0)
    ash, _ = two_cases(library)
    with closing(sqlite3.connect(library.path, isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT 1 FROM cases").fetchall()
        (warning,) = Cases(library).delete(ash)
    assert "Another program" in warning
    assert b"Patient Ash" not in stored_bytes(library)


def test_a_collection_named_like_a_case_before_it_stays_the_users(library):
    library.add(PAPERS, collection="Case #2")
    cases = Cases(library)
    for case in [cases.add(name, "melanoma", ["BRAF V600E"]) for name in ("One", "Two")]:
        assert library.ids(Query(collection=case.collection)) == []
        cases.delete(case)
    assert [(each.name, each.papers) for each in library.collections()] == [("Case #2", 3)]


@pytest.mark.parametrize("typed", ["Case #2", " case  #2"])
def test_typing_the_name_of_a_cases_collection_gives_the_case_nothing(library, typed):
    _, birch = two_cases(library)
    before = library.ids(Query(collection=birch.collection))
    with pytest.raises(UsageError, match="another name"):
        library.add(PAPERS, collection=typed)
    with pytest.raises(UsageError, match="another name"):
        library.collect(typed, library.ids())
    assert library.ids(Query(collection=birch.collection)) == before


def test_papers_for_a_deleted_case_make_no_collection(library):
    ash, _ = two_cases(library)
    Cases(library).delete(ash)
    with pytest.raises(UsageError, match="no such case"):
        library.add(PAPERS, collection=ash.collection)
    assert library.collections() == []


@pytest.mark.parametrize("ending", ["html", "xlsx", "csv", "ris", "jsonl"])
def test_a_collections_export_has_own_notes_only_if_asked(library, run, tmp_path, ending):
    library.add(PAPERS, collection="Board")
    library.note(SHARED, "About someone else")
    library.notes.write("Board", SHARED, "For this board")
    command = ("library", "export", "--collection", "Board", "--db", library.path, "-o")
    done = run(*command, path := tmp_path / f"papers.{ending}")
    assert "own notes of 1 paper" in done.err
    assert "For this board" in readable(path.read_bytes())
    assert "someone else" not in readable(path.read_bytes())
    run(*command, path, "--own-notes")
    assert "someone else" in readable(path.read_bytes())


def test_searching_a_collection_shows_its_notes_alone(library, run):
    library.add(PAPERS, collection="Board")
    library.collect("Patient Cedar", [SHARED])
    library.note(SHARED, "About someone else")
    printed = run("library", "search", "--collection", "Board", "--json", "--db", library.path).out
    assert len(printed.splitlines()) == 3
    assert not [word for word in ("someone else", "Cedar") if word in printed]
    assert not [each for each in library.search(Query(collection="Board")).entries if each.note]


@pytest.mark.parametrize("texts", [("eligible", "not eligible"), ("not eligible", "eligible")])
def test_of_two_texts_saved_at_once_neither_is_lost_in_the_other(library, tmp_path, texts):
    library.add(PAPERS, collection="Board")
    for text in (*texts, texts[1]):
        stored = library.notes.write("Board", SHARED, text, was="")
    assert stored == "\n\n".join(texts)
    library.note(SHARED, texts[0], was="")
    with pytest.raises(ConflictError):
        library.note(SHARED, texts[1], was="")
    assert library.note_to_edit(library.get(SHARED)) == stored
    library.export(path := tmp_path / "papers.csv")
    assert stored in path.read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("stored", "was", "typed", "kept"),
    [
        ("Give it, if fit", "Give it, if fit", "Give it", "Give it"),
        ("Give it", "Give it, if fit", "Give it, if fit or not", "Give it\n\nGive it, if fit or not"),
        ("Theirs", "Old", "Old", "Theirs"),
        ("Theirs", "Old", "", "Theirs"),
        ("", "Old", "Mine", "Mine"),
        ("Theirs", "", "Theirs\n\nMine", "Theirs\n\nMine"),
    ],
)
def test_what_is_stored_when_a_text_has_changed_meanwhile(stored, was, typed, kept):
    assert reconciled(stored, was, typed) == kept
