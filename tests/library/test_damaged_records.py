import json
import sqlite3
from contextlib import closing

import pytest
from support.stored import EXAMPLE

from evitier.library import Library

DAMAGE = ["substr({}, 9)", "'[]'", "'{{}}'", "CAST(x'7bff' AS TEXT)"]


@pytest.fixture
def damage(run, tmp_path, monkeypatch):
    """Damages one paper of a library, and returns that paper as it was."""
    monkeypatch.setenv("EVITIER_DB", str(path := tmp_path / "library.sqlite"))
    run("library", "add", EXAMPLE)
    entry = Library(path).note(Library(path).find("99000002").id, "Seen")

    def damage(column, value):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(f"UPDATE records SET {column} = {value.format(column)} WHERE id = ?", [entry.id])
        return entry.record()

    return damage


def found(done):
    return {line["pmid"]: line for line in map(json.loads, done.out.splitlines())}


@pytest.mark.parametrize("value", DAMAGE)
@pytest.mark.parametrize(
    ("column", "advice", "remedy"),
    [("prediction", "library relabel", ["relabel"]), ("paper", "Add the file", ["add", EXAMPLE])],
)
def test_a_damaged_record_is_named_and_its_remedy_works(run, damage, column, value, advice, remedy):
    whole = damage(column, value)
    done = run("library", "search", "--json")
    assert (done.status, len(found(done)), found(done)["99000002"]["status"]) == (0, 9, "failed")
    assert "(PMID 99000002)" in done.err
    assert advice in done.err

    assert run("library", *remedy).status == 0
    done = run("library", "search", "--json")
    assert (found(done)["99000002"], done.err) == (whole, "")


def test_damaged_text_stops_no_command_and_is_not_written_over(run, damage, tmp_path):
    damage("paper", DAMAGE[0])
    exports = [["export", "-o", tmp_path / f"out.{ending}"] for ending in ("html", "xlsx", "csv", "ris")]
    for command in (["relabel"], ["search", "--explain"], *exports):
        done = run("library", *command)
        assert (done.status, "stored text is damaged" in done.err) == (0, True)
