import json
from collections import Counter
from datetime import datetime

import pytest
from support.services import CUT, Reply, evidence_item

from evitier.domain.civic_values import COLUMNS
from evitier.files import sha256
from evitier.knowledge.civic.table import read_evidence
from evitier.library import Library

LEVELS = "A" * 20 + "B" * 100 + "C" * 70 + "D" * 50 + "E" * 10


@pytest.fixture
def stocked(civic):
    civic.items = [evidence_item(number, level) for number, level in enumerate(LEVELS, start=1)]
    return civic


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "civic"


def rows(folder):
    return [json.loads(line) for line in (folder / "abstracts.jsonl").read_bytes().splitlines()]


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def same_paper(number):
    return evidence_item(number)["source"]


def test_every_page_is_fetched_and_split_with_level_shares_kept(stocked, run, folder):
    assert run("fetch", "civic", "-o", folder).status == 0
    assert len(stocked.requests) == 3
    assert len({row["pmid"] for row in rows(folder)}) == len(rows(folder)) == len(LEVELS)
    for level, count in Counter(LEVELS).items():
        held = [row for row in rows(folder) if row["levels"] == [level]]
        tenth = count // 10
        assert Counter(row["split"] for row in held) == {
            "train": 8 * tenth,
            "validation": tenth,
            "test": tenth,
        }
        assert Counter(row["fold"] for row in held) == dict.fromkeys(range(5), 2 * tenth)
    assert len({row["fold"] for row in rows(folder) if row["split"] == "test"}) == 5


def test_the_manifest_has_the_date_counts_and_hashes(stocked, run, folder):
    run("fetch", "civic", "-o", folder)
    written = manifest(folder)
    assert datetime.fromisoformat(written["fetched"]).tzinfo
    assert written["abstracts"]["test"] == {"total": 25, "A": 2, "B": 10, "C": 7, "D": 5, "E": 1}
    assert written["sha256"]["abstracts.jsonl"] == sha256(folder / "abstracts.jsonl")


def test_the_seed_decides_the_split(stocked, run, tmp_path):
    for name, seed in [("first", 1), ("again", 1), ("other", 2)]:
        run("fetch", "civic", "-o", tmp_path / name, "--seed", seed)
    assert rows(tmp_path / "first") == rows(tmp_path / "again") != rows(tmp_path / "other")


def test_each_filter_removes_its_items_and_says_how_many(civic, run, folder):
    twice = [{"name": "Examplinib"}, {"name": "Samplumab"}]
    civic.items = [
        evidence_item(1),
        evidence_item(2, source={"retracted": True}),
        evidence_item(3, source={"abstract": None}),
        evidence_item(4, source={"abstract": " "}),
        evidence_item(5, None),
        evidence_item(6, therapies=twice),
        {**evidence_item(6, "C", therapies=twice[::-1]), "id": 7},
        evidence_item(8, disease=None, significance="NA", molecularProfile=None, therapies=[]),
        evidence_item(9, disease=None, source={"title": None, "journal": None, "clinicalTrials": None}),
        evidence_item(10, status="SUBMITTED"),
        evidence_item(11, status="REJECTED"),
    ]
    result = run("fetch", "civic", "-o", folder)
    removed = {
        "retracted_source": 1,
        "no_abstract": 2,
        "no_level": 1,
        "duplicate_claim": 2,
        "missing_fields": 1,
    }
    assert manifest(folder)["items"] == {"downloaded": 10, "removed": removed, "kept": 3}
    assert all(f"{count} removed: {name.replace('_', ' ')}" in result.out for name, count in removed.items())
    assert [row["pmid"] for row in rows(folder)] == ["90000001", "90000009", "90000010"]
    assert "90000002" not in (folder / "evidence.tsv").read_text()

    run("fetch", "civic", "-o", folder, "--accepted-only", "--require-all-fields")
    assert [row["pmid"] for row in rows(folder)] == ["90000001"]


def test_items_of_one_paper_or_one_text_become_one_row(civic, run, folder):
    civic.items = [
        evidence_item(1, "D"),
        evidence_item(2, "B", evidenceType="PROGNOSTIC", source=same_paper(1)),
        evidence_item(3, "C", source={"abstract": same_paper(1)["abstract"].upper()}),
    ]
    run("fetch", "civic", "-o", folder)
    (row,) = rows(folder)
    assert (row["pmid"], row["levels"], row["types"]) == (
        "90000001",
        list("BCD"),
        ["predictive", "prognostic"],
    )


def test_a_conference_id_is_not_taken_for_a_pmid(civic, run, folder):
    civic.items = [
        evidence_item(1),
        evidence_item(2, source={"sourceType": "ASCO", "citationId": "90000001"}),
    ]
    run("fetch", "civic", "-o", folder)
    expected = [("90000001", "90000001"), ("ASCO:90000001", None)]
    assert [(row["id"], row["pmid"]) for row in rows(folder)] == expected
    assert [(item.citations[0].key, item.pmid) for item in read_evidence(folder / "evidence.tsv")] == expected


def test_the_table_is_spelled_like_civics_own(civic, run, folder):
    statement = '"Quoted" β\ttext\r\non two lines.'
    civic.items = [evidence_item(1, description=statement, evidenceDirection="DOES_NOT_SUPPORT")]
    run("fetch", "civic", "-o", folder)
    header, line = (folder / "evidence.tsv").read_text(encoding="utf-8").splitlines()
    row = dict(zip(header.split("\t"), line.split("\t"), strict=True))
    assert tuple(row) == COLUMNS
    assert row["evidence_statement"] == '"Quoted" β text on two lines.'
    spelled = ("significance", "evidence_direction", "evidence_type", "source_type", "evidence_status")
    assert [row[name] for name in spelled] == [
        *("Sensitivity/Response", "Does Not Support", "Predictive", "PubMed", "accepted")
    ]


def test_the_key_is_a_bearer_token_and_is_not_written(stocked, run, folder, monkeypatch):
    monkeypatch.setenv("CIVIC_API_KEY", "cvc_secret")
    result = run("fetch", "civic", "-o", folder)
    assert {request.headers["authorization"] for request in stocked.requests} == {"Bearer cvc_secret"}
    assert "cvc_secret" not in result.out + result.err + "".join(
        file.read_text() for file in folder.iterdir()
    )


@pytest.mark.parametrize("fault", [Reply(status=429), CUT, Reply("<html>Wait</html>"), Reply({"data": None})])
def test_a_passing_fault_loses_nothing(stocked, run, folder, fault):
    stocked.faults.extend([None, fault])
    assert run("fetch", "civic", "-o", folder).status == 0
    assert len(rows(folder)) == len(LEVELS)


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([Reply({"errors": [{"message": "Timeout on Source"}]})], "Timeout on Source"),
        ([CUT] * 5, "broke off"),
    ],
)
def test_a_failure_keeps_the_earlier_data_and_the_next_run_resumes(stocked, run, folder, faults, message):
    run("fetch", "civic", "-o", folder)
    before = rows(folder)
    stocked.faults.extend([None, None, *faults])
    result = run("fetch", "civic", "-o", folder, "--seed", 5)
    assert (result.status, rows(folder)) == (1, before)
    assert message in result.err
    assert list(folder.parent.iterdir()) == [folder]

    stocked.requests.clear()
    assert "Resuming" in run("fetch", "civic", "-o", folder).err
    assert (len(stocked.requests), rows(folder)) == (1, before)


def test_an_edit_during_the_download_starts_it_again(stocked, run, folder):
    stocked.faults.extend([None, *[CUT] * 5])
    run("fetch", "civic", "-o", folder)
    del stocked.items[0]
    assert run("fetch", "civic", "-o", folder).status == 0
    assert [row["pmid"] for row in rows(folder)] == [item["source"]["citationId"] for item in stocked.items]


def test_fewer_items_than_counted_are_no_data_set(civic, run, folder):
    page = {
        "totalCount": 9,
        "pageInfo": {"hasNextPage": True, "endCursor": "MQ"},
        "nodes": [evidence_item(1)],
    }
    civic.answer = lambda request: Reply({"data": {"evidenceItems": page}})
    assert "1 of 9 evidence items" in run("fetch", "civic", "-o", folder).err
    assert not folder.exists()


def test_no_items_are_no_data_set(civic, run, folder):
    assert run("fetch", "civic", "-o", folder).status == 1
    assert not folder.exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", "mine", "holds something else"),
        ("manifest.json", '{"format_version": 1, "task": "levels"}', "holds something else"),
        ("manifest.json", '{"format_version": 2, "dataset": "civic"}', "newer evitier"),
    ],
)
def test_a_folder_of_something_else_is_refused_before_any_request(
    stocked, run, folder, name, content, message
):
    folder.mkdir()
    (folder / name).write_text(content)
    assert message in run("fetch", "civic", "-o", folder).err
    assert ((folder / name).read_text(), stocked.requests) == (content, [])


def test_only_a_retraction_counts_as_retracted(civic, run, folder):
    natures = ["Retraction", "Correction", "Expression of concern", "Reinstatement"]
    civic.items = [
        evidence_item(number, source={"retracted": True, "retractionNature": nature})
        for number, nature in enumerate(natures, 1)
    ]
    run("fetch", "civic", "-o", folder)
    assert [row["pmid"] for row in rows(folder)] == ["90000002", "90000003", "90000004"]
    assert "retractionNature" in civic.requests[0].json["query"]


@pytest.mark.parametrize("through_folder", [False, True])
def test_a_library_gets_todays_items_and_knows_the_retracted(civic, run, folder, tmp_path, through_folder):
    civic.items = [evidence_item(1), evidence_item(2, source={"retracted": True})]
    library = Library(tmp_path / "library.sqlite")
    if through_folder:
        run("fetch", "civic", "-o", folder)
    assert run("library", "civic", folder if through_folder else "--fetch", "--db", library.path).status == 0
    assert [item.id for item in library.knowledge.claims_on(["EXG1"])] == ["1"]
    assert library.knowledge.retracted == {"90000002"}
