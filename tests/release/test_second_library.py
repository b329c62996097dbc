"""A library of format 2, made by `make_second.py`, opens whole."""

import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest
from release.readings import command, expected

from evitier import Paper
from evitier.cases import Cases
from evitier.library import Library, Query

OLD = "library-2.sqlite"
STORED = expected("library-2")


def schema(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = set(db.execute("SELECT type, name, sql FROM sqlite_master"))
        return db.execute("PRAGMA user_version").fetchone(), tables


@pytest.mark.parametrize("old", ["library.sqlite", OLD])
def test_an_upgraded_library_has_the_schema_of_a_new_one(old):
    assert schema(Library(old).path) == schema(Library("new.sqlite").path)


def test_papers_reviews_and_notes_stay():
    library = Library(OLD)
    assert sorted(library.ids()) == sorted(map(int, STORED["papers"]))
    for entry in library.entries():
        decided = [each for each in entry.findings if each.state != "suggested"]
        found = entry.record() | {
            "decided": [[f.key, f.state, f.finding.profile, f.finding.level] for f in decided]
        }
        wanted = STORED["papers"][str(entry.id)]
        assert {key: found[key] for key in wanted} == wanted
    assert library.rival_notes(1) == ["A rival note"]
    assert library.step_back(1).confirmed == ["B"]
    assert library.notes.of("Lung board") == {5: "For the lung board"}
    assert [(each.name, each.papers) for each in library.collections()] == [("Lung board", 4)]
    assert "128 patients" in library.merges(8)[0].set_aside


def test_the_snapshot_stays_and_the_indexes_find_the_papers():
    library = Library(OLD)
    assert library.civic_date == STORED["civic_date"]
    assert sorted(library.ids(Query(civic="in"))) == [1, 2, 3, 4, 5, 6]
    (item,) = library.get(6).record()["curated_findings"]
    assert item["statement"] == "Fictional statement 6."
    assert "( EGFR L858R OR EGFR Exon 19 Deletion )" in item["finding"]["profile"]
    assert library.ids("Tagrisso") == [5]
    assert library.ids(Query(variant="ALK fusion", disease="lung cancer")) == [7]
    assert library.ids(Query(therapy="oxaliplatin")) == [2]


def test_names_are_found_again_unless_they_came_from_the_users_own_table():
    with closing(sqlite3.connect(OLD)) as db, db:
        own = "json_set(fingerprints, '$.entities', 'own')"
        db.execute(f"INSERT INTO models SELECT 99, {own} FROM models WHERE fingerprints LIKE '%entities%'")
        db.execute("UPDATE listing SET models = 99 WHERE paper = 7")
        for name in ("osimertinib", "alectinib"):
            db.execute(
                """UPDATE records SET prediction = replace(prediction, ?, '"name":"Mine"')""",
                [f'"name":"{name}"'],
            )
    library = Library(OLD)
    assert [library.get(id).tags["therapy"].count("Mine") for id in (5, 7)] == [0, 1]
    assert library.get(5).models["entities"] == library.labeler.fingerprints["entities"]


def test_cases_stay_with_their_papers_notes_comments_and_drops():
    cases = Cases(library := Library(OLD))
    for case, wanted in zip(cases, STORED["cases"], strict=True):
        assert {key: case.record()[key] for key in wanted} == wanted
        dropped, comments = STORED["remarks"][case.name]
        assert len(case.dropped) == len(dropped)
        assert sorted(case.row_comments.values()) == sorted(comments.values())
    alder = cases.get("Fictional Alder")
    assert sorted(library.ids(Query(collection=alder.collection))) == [1, 2, 3]
    assert library.notes.of(alder.collection) == {1: "Alder had this"}
    assert "98000004" in alder.dropped


def test_comments_and_drops_are_on_the_rows_that_they_were_made_on():
    cases = Cases(Library(OLD))
    alder = cases.get("Fictional Alder")
    folfox, doublet, dropped = cases.keys(
        alder, ["FOLFOX", "cetuximab + encorafenib", "FOLFIRI + bevacizumab"]
    )
    assert alder.row_comments == {folfox: "Given in 2025", doublet: "Agreed at the board"}
    assert alder.dropped == {dropped, "98000004"}
    printed = command(f"case report 'Fictional Alder' --json --db {OLD}")
    assert all(text in printed for text in ("Given in 2025", "Agreed at the board", "Alder had this"))


def test_two_rows_that_have_become_one_keep_both_comments():
    key = "therapy:fluorouracil+leucovorin+oxaliplatin"
    with closing(sqlite3.connect(OLD)) as db, db:
        db.execute("INSERT INTO case_remarks VALUES (1, ?, 1, 'Given')", [key])
    alder = Cases(Library(OLD)).get("Fictional Alder")
    assert (alder.row_comments[key], key in alder.dropped) == ("Given\n\nGiven in 2025", False)


def test_no_id_of_a_deleted_paper_or_case_is_given_again():
    library = Library(OLD)
    assert library.add([Paper(title="Fictional: new", pmid="98000010")]).last_id == 10
    assert Cases(library).add("Fictional New", "melanoma", ["BRAF V600E"]).id == 4


def test_the_old_file_is_kept_and_loses_only_what_is_deleted(run):
    shutil.copy(OLD, "before.sqlite")
    Path(taken := f"{OLD}.format-2.bak").write_text("Somebody's own file")
    said = run("library", "collection", "list", "--db", OLD).err
    kept = f"{OLD}.format-2-2.bak"
    assert all(words in said for words in ("from format 2 to 3", "8 papers", kept))
    assert Path(taken).read_text() == "Somebody's own file"
    assert schema(kept) == schema("before.sqlite")
    if sys.platform != "win32":
        assert {stat.S_IMODE(Path(each).stat().st_mode) for each in (OLD, kept)} == {0o600}

    Path(taken).unlink()
    command(f"library collection rename 'Lung board' Thorax --db {OLD}")
    assert kept not in run("case", "delete", "Fictional Alder", "--db", OLD).err
    assert kept not in run("library", "collection", "delete", "Thorax", "--db", OLD).err
    stored = b"".join(each.read_bytes() for each in Path().glob(f"{OLD}*"))
    assert not any(words in stored for words in (b"Alder", b"Given in 2025", b"ung board"))
    assert schema(kept) == schema("before.sqlite")
    restored = Library(shutil.copy(kept, "restored.sqlite"))
    assert [case.name for case in Cases(restored)] == ["Fictional Rowan"]
    assert (len(restored), restored.get(1).confirmed) == (8, STORED["papers"]["1"]["confirmed_levels"])


def test_a_copy_of_another_library_is_named_and_not_changed():
    other = Path(shutil.copy(OLD, "new.sqlite.format-2.bak"))
    cases = Cases(Library("new.sqlite"))
    (warning,) = cases.delete(cases.add("First", "melanoma", ["BRAF V600E"]))
    assert other.name in warning
    assert other.read_bytes() == Path(OLD).read_bytes()


def test_what_the_earlier_release_deleted_is_in_no_file_after_the_upgrade():
    with closing(sqlite3.connect(OLD, isolation_level=None)) as db:
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("INSERT INTO cases VALUES (9, 'Quillwort', '', '[]', ?, '')", ["Quillwort " * 300_000])
        db.execute("DELETE FROM cases WHERE id = 9")
    Library(OLD)
    assert not any(b"Quillwort" in each.read_bytes() for each in Path().glob(f"{OLD}*"))


def test_the_earlier_bundled_models_suggestions_are_replaced_and_an_own_models_stay():
    with closing(sqlite3.connect(OLD)) as db, db:
        db.execute("INSERT INTO models SELECT 99, json_set(fingerprints, '$.findings', 'own.6') FROM models")
        db.execute("UPDATE listing SET models = 99 WHERE paper = 7")
        wrong = "json_set(prediction, '$.findings[0].significance', 'adverse response')"
        db.execute(f"UPDATE records SET prediction = {wrong} WHERE id IN (5, 7)")
    library = Library(OLD)
    bundled, own = library.entries([5, 7])
    assert bundled.assessment.findings[0].significance == "sensitivity/response"
    assert own.assessment.findings[0].significance == "adverse response"
    assert all(bundled.models[task] == library.labeler.fingerprints[task] for task in ("study", "findings"))
