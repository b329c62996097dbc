"""The commands, routes and Python names that the second release's manual added still work."""

import json
import shutil
import time
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from release import promised
from release.readings import HERE, command, lines, table

import evitier
from evitier.cases import Case, Cases, write_report
from evitier.library import ConflictError, Library, Query
from evitier.web.guard import Access
from evitier.web.server import create_app

FINDING = {
    "profile": "KRAS G12C",
    "disease": "NSCLC",
    "therapies": ["adagrasib"],
    "type": "predictive",
    "direction": "supports",
    "significance": "sensitivity",
    "level": "C",
}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    return Library(shutil.copy(HERE / "stored/library-2.sqlite", tmp_path_factory.mktemp("upgraded"))).path


@pytest.fixture(autouse=True)
def library(in_a_copy, upgraded):
    return Library(shutil.copy(upgraded, "library.sqlite"))


@pytest.fixture
def api(library):
    client = TestClient(create_app(library, Access()), "http://127.0.0.1:8000")

    def call(request, body=None):
        method, path = request.split()
        answer = client.request(method, f"/api/v1{path}", json=body).raise_for_status()
        return (
            answer.json() if answer.content and "json" in answer.headers["content-type"] else answer.content
        )

    call.client = client
    return call


def assert_is_report(report):
    assert report.keys() >= promised.CASE_REPORT
    assert report["therapies"]
    for row in report["therapies"]:
        assert row.keys() >= promised.THERAPY_ROW
        assert row["effect"] in ("benefit", "no benefit", "conflicting", "unclear")
        assert all(each.keys() >= promised.ROW_EVIDENCE for each in row["evidence"])


def test_case_commands():
    command(
        "case add 'Board 12' --disease NSCLC --variant 'EGFR ex19del' --variant 'EGFR T790M' --comment Hi"
    )
    command("case edit 'Board 12' --disease 'lung cancer' --variant 'EGFR T790M' --comment Edited")
    command("case rename 'Board 12' B")
    assert "EGFR" in command("case search B")
    command("case comment B Tagrisso Agreed")
    command("case note B 98000005 Noted")
    command("library review 98000005 --note Own")
    command("case drop B osimertinib 98000006")
    assert json.loads(command("case report B --json"))["dropped_rows"]
    command("case drop B osimertinib 98000006 --undo")
    assert_is_report(report := json.loads(command("case report B --json --own-notes")))
    assert [(note["text"], note["own"]) for note in report["notes"]] == [("Noted", False), ("Own", True)]
    assert all(note["paper"] for note in report["notes"])
    assert report["civic_date"] == "2026-02-03"
    assert "simertinib" in command("case report B --all")
    for ending in ("html", "xlsx", "json"):
        command(f"case report --disease NSCLC --variant 'EGFR T790M' -o report.{ending}")
        assert Path(f"report.{ending}").stat().st_size
    command("case delete B")
    assert {case["name"] for case in lines(command("case list --json"))} == {
        "Fictional Alder",
        "Fictional Rowan",
    }


def test_library_commands():
    filters = "--design trial --phase 2 --min-participants 100 --gene EGFR --therapy Tagrisso --order title"
    (paper,) = lines(command(f"library search 'lung cancer' {filters} --json"))
    assert paper.keys() >= promised.SECOND_LIBRARY
    assert lines(command("library search --result negative --civic unchecked --json")) == []
    command("library review 98000001 --back")
    command("library collection rename 'Lung board' May")
    assert "May" in command("library collection list")
    for option in ("--own-notes", "--no-own-notes"):
        assert len(lines(command(f"library export --collection 'Case #1' {option} -o -"))) == 3
    command("library export -o papers.pubtator")
    command("library export -o papers.csv")
    assert table("papers.csv")[0].keys() >= promised.SECOND_COLUMNS
    command("library delete 98000005 --from May")
    command("library delete 98000001", status=2)
    command("library delete 98000001 --everywhere")
    command("library collection delete May --papers")
    assert len(lines(command("library search --json"))) == 4


def test_finding_commands():
    assert "KRAS G12C" in command("library finding list 98000008 --sentences")
    for verb in (
        "accept 98000008 1 --direction supports --significance resistance",
        "edit 98000008 1 --therapy Tagrisso --level C",
        "reject 98000008 1",
        "undo 98000008 1",
        "add 98000003 --profile 'BRAF V600E' --disease melanoma --therapy dabrafenib "
        "--significance sensitivity --level B --sentence 4",
    ):
        command(f"library finding {verb}")
    command("library export --findings --by finding --civic new --review reviewed -o drafts.tsv")
    assert table("drafts.tsv", "\t")[0].keys() >= promised.DRAFT_COLUMNS
    corrections = lines(command("library export --corrections"))
    assert any(each.get("confirmed_findings") for each in corrections)
    assert any(each.get("rejected_findings") for each in corrections)


def test_case_routes(api, eutils):
    case = api("POST /cases", {"name": "B", "disease": "NSCLC", "variants": ["EGFR T790M"], "comment": "Hi"})
    assert case.keys() >= {"id", "understood", "pubmed_query"}
    path = f"/cases/{case['id']}"
    assert api(f"PATCH {path}", {"name": "C"})["name"] == api(f"GET {path}")["name"] == "C"
    assert api(f"POST {path}/comment", {"row": "osimertinib", "text": "Yes", "was": ""})["text"] == "Yes"
    assert api(f"PUT {path}/notes/5", {"text": "Noted", "was": ""})["text"] == "Noted"
    for undo in (False, True):
        api(f"POST {path}/drop", {"subjects": ["osimertinib", "98000005"], "undo": undo})
    assert_is_report(api(f"GET {path}/report?own_notes=true"))
    assert_is_report(api("POST /cases/report", {"disease": "NSCLC", "variants": ["EGFR T790M"]}))
    assert api(f"GET {path}/report?format=xlsx").startswith(b"PK")
    assert b"Noted" in api(f"GET {path}/report?format=html")
    job = api(f"POST {path}/search", {"limit": 1})
    api(f"POST /jobs/{job['id']}/stop")
    while (job := api(f"GET /jobs/{job['id']}"))["state"] == "running":
        time.sleep(0.05)
    assert job["state"] in ("done", "stopped")
    assert "messages" in job
    assert "/api/v1/civic" in api.client.get("/openapi.json").json()["paths"]
    api(f"DELETE {path}")
    assert "Fictional Alder" in str(api("GET /cases"))


def test_library_routes(api):
    assert api("GET /search?q=Tagrisso&design=trial").keys() >= {"understood", "unknown_names"}
    assert "EGFR" in str(api("GET /names?kind=gene&typed=egf"))
    for body in ({"levels": ["B"], "was": "unreviewed"}, {"undo": True}, {"confirm": True}):
        api("POST /papers/3/review", body)
    assert (
        api.client.post("/api/v1/papers/1/review", json={"levels": ["E"], "was": "none"}).status_code == 409
    )
    api("PUT /papers/3/note", {"note": "Seen", "was": ""})
    assert api("GET /papers/3")["note"] == "Seen"
    assert "35d9ec13" in str(api("GET /papers/5/findings"))
    for verb, body in {"edit": {"level": "C"}, "reject": None, "undo": None, "accept": {}}.items():
        api(f"POST /papers/5/findings/35d9ec13/{verb}", body)
    api("POST /papers/8/findings", FINDING)
    assert b"draft_state" in api("GET /findings?format=tsv")
    assert "osimertinib" in str(api("GET /findings/names?kind=therapy&typed=tagr"))
    api("PATCH /collections/Lung%20board", {"name": "May"})
    assert "May" in str(api("GET /collections"))
    api("DELETE /collections/May?papers=true")
    api("DELETE /papers/1?everywhere=true")
    assert api("GET /search")["total"] == 4


def test_cases_in_python(library):
    cases = Cases(library)
    case = cases.add("Board 12", "NSCLC", ["EGFR ex19del", "EGFR T790M"])
    assert (list(case.questions), case.collection) == ([], "Case #4")
    assert "EGFR" in case.pubmed_query
    key = cases.report(case).therapies[0].key
    cases.comment(case, key, "Agreed at the board.")
    cases.drop(case, "98000006")
    library.notes.write(case.collection, 5, "Noted")
    cases.rename(cases.edit(case, comment="Edited"), "B")
    write_report(cases.report(cases.get("B")), "board-12.json")
    assert all(text in Path("board-12.json").read_text("utf-8") for text in ("Agreed at the board.", "Noted"))
    assert_is_report(cases.report(Case("colorectal cancer", ["BRAF V600E"])).record())
    cases.delete(case)
    assert len(list(cases)) == 2


def test_the_library_in_python(library):
    assert library.understood("Tagrisso")
    assert library.suggest("gene", "egf")
    assert library.unknown_names(Query(gene="EGRFF"))
    assert [holder.name for holder in library.holders([7])[7]] == ["Lung board"]
    with pytest.raises(ConflictError):
        library.review(1, ["E"], was="unreviewed")
    assert library.export("board.html", Query(collection="Lung board"), own_notes=False) == 4
    assert library.get(1).civic_items

    entry = library.add_finding(8, **FINDING)
    assert entry.id in library.ids(Query(by="finding", civic="new", review="reviewed"))
    first = entry.findings[0]
    assert all([first.state, first.finding.profile, first.finding.verdict, first.in_civic, first.quotation])
    library.edit_finding(8, first.key, direction="supports", significance="resistance")
    for decide in (library.reject_finding, library.undo_finding, library.accept_finding):
        decide(8, first.key)
    assert library.export_findings("drafts.xlsx", Query(by="finding", review="reviewed"))
    evitier.label(evitier.read("papers.ris")).save_findings("drafts.tsv")
    assert "draft_state" in Path("drafts.tsv").read_text("utf-8")

    library.rename_collection("Lung board", "May")
    library.delete_collection("May")
    assert library.collections() == []
