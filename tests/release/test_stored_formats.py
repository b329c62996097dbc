"""What users stored with the first release opens whole."""

import json
import shutil
from pathlib import Path

import pytest
from release import readings
from release.readings import LIGHT, PINNED, assert_holds, command, expected, lines

import evitier
from evitier.library import BulkRun, Library, Query

ROUNDING = 2e-3
# 8-bit arithmetic differs between processors.
TOLERANCES = {"onnx": 0.02}


@pytest.mark.usefixtures("llm")
@pytest.mark.parametrize(
    ("name", "task"), [(name, task) for task, names in readings.MODELS.items() for name in names]
)
def test_a_model_folder_gives_the_same_results(name, task):
    found = readings.predictions(name, task)
    assert_holds(found, expected(f"model-{name}"), TOLERANCES.get(name, ROUNDING))


def test_a_library_keeps_its_papers_predictions_reviews_notes_and_collections():
    wanted = expected("library")
    for _ in ("migrating", "migrated"):
        found = readings.library_papers()
        assert found.keys() == wanted["papers"].keys()
        assert_holds(found, wanted["papers"])
    assert Library("library.sqlite").civic_date == wanted["civic_date"]
    assert Library("library.sqlite").knowledge.source("civic").missing
    assert "KW  - the reader's own keyword" in command("library export --format ris")


def test_a_library_finds_the_same_papers():
    wanted = expected("library")
    # The first release called paper 10 new to CIViC, though it has no PMID to be looked for by.
    new = [id for id in wanted["searches"]["--civic new"] if id != 10]
    searches = wanted["searches"] | {"--civic new": new, "--civic unchecked": [10]}
    assert readings.library_matches(searches) == searches
    for search, ids in readings.library_matches(wanted["names"]).items():
        assert set(wanted["names"][search]) <= set(ids) < set(map(int, wanted["papers"])), search


def test_a_library_knows_its_papers_and_its_snapshot_when_more_are_added():
    library, before = Library("library.sqlite", evitier.Labeler(LIGHT)), expected("library")["papers"]
    library.add([*evitier.read("papers.nbib"), *evitier.read("papers.ris")])
    assert len(library) == len(before)

    library.add([evitier.Paper("Olvexisib shrank fictional xenografts.", pmid="99000099")])
    (new,) = lines(command("library search --therapy olvexisib --civic in --json"))
    assert (new["pmid"], new["civic_levels"]) == ("99000099", ["D"])
    assert new["library_id"] > max(map(int, before))


def test_a_librarys_reviews_survive_relabelling():
    command("library relabel --model models/tfidf")
    own = ["confirmed_levels", "note", "collection", "civic_levels"]
    wanted = {id: readings.only(paper, own) for id, paper in expected("library")["papers"].items()}
    assert_holds(readings.library_papers(), wanted)


def test_a_bulk_run_is_read_without_its_inputs():
    shutil.rmtree("pubmed")
    wanted, found = expected("bulk")["results"], readings.bulk_results()
    assert sorted(found) == ["1", "2", "4", "5", "6", "7"]
    assert_holds(found, wanted)

    library = Library("new.sqlite")
    library.add(BulkRun("bulk"))
    stored = {entry.assessment.paper.pmid: entry.levels for entry in library.entries(Query())}
    assert stored == {pmid: result["levels"] for pmid, result in wanted.items()}


def test_a_bulk_run_resumes_and_takes_an_update():
    wanted = expected("bulk")["rows"]
    command(f"corpus pubmed -o bulk {PINNED} --workers 1")
    assert readings.bulk_rows().keys() == wanted.keys()
    assert_holds(readings.bulk_rows(), wanted, ROUNDING)

    shutil.copytree("later", "pubmed", dirs_exist_ok=True)
    command(f"corpus pubmed -o bulk {PINNED} --workers 1")
    rows = readings.bulk_rows()
    assert sorted(rows) == ["1", "2", "4", "5", "7", "8"]
    assert rows["5"]["title"] == "Fictional, revised"
    assert_holds(rows, readings.only(wanted, ["1", "2", "4", "7"]), ROUNDING)

    command("library add bulk")
    titles = {paper["pmid"]: paper["title"] for paper in readings.library_papers().values()}
    assert (titles["5"], "6" in titles, "8" in titles) == ("Fictional, revised", False, True)


def test_a_study_reuses_every_run_and_reports_the_same_scores():
    def runs():
        return {path: json.loads(path.read_bytes()) for path in Path("study/runs").glob("*/*/*.json")}

    before, tables = runs(), {path.name for path in Path("study/tables").iterdir()}
    plan = command("study study.toml -o study --dry-run")
    assert "done" in plan
    assert "to do" not in plan

    shutil.rmtree("study/tables")
    command("study study.toml -o study")
    assert runs().keys() == before.keys()
    for path, run in runs().items():
        assert_holds(run, readings.only(before[path], ["run", "training", "words", "predictions", "seconds"]))
    assert tables <= {path.name for path in Path("study/tables").iterdir()}
    assert_holds(readings.study_scores(), expected("study"))


def test_fetched_data_sets_keep_their_papers_and_answers():
    wanted = expected("fetched")
    assert_holds(readings.fetched_papers(), wanted["papers"])
    assert_holds(readings.fetched_scores(), wanted["scores"], ROUNDING)


def test_a_fetched_folder_is_a_snapshot_of_its_own_date():
    library = Library("new.sqlite")
    library.use_civic("civic")
    assert library.civic_date == expected("library")["civic_date"]
