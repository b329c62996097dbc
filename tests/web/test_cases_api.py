# ruff: noqa: F811
import time

import pytest
from support.board import SHARED, civic_items, readable, two_cases
from support.cases import curate, item
from support.services import Reply, civic, eutils  # noqa: F401

CASES = "/api/v1/cases"
NEW = {"name": "Patient Ash", "disease": "melanoma", "variants": ["BRAF p.Val600Glu", "BRFA K601E"]}


def ended(client, response):
    assert response.status_code == 202
    while (job := client.get(f"/api/v1/jobs/{response.json()['id']}").json())["state"] == "running":
        time.sleep(0.02)
    return job


def titles(report):
    return [row["title"] for row in report["therapies"]]


def test_a_case_from_adding_to_deleting(client, civic):
    civic.items = civic_items()
    assert ended(client, client.post("/api/v1/civic"))["state"] == "done"
    case = client.post(CASES, json=NEW).json()
    here = f"{CASES}/{case['id']}"
    assert case["variants"] == ["BRAF V600E"]
    assert case["understood"][-1]["suggestions"][0] == "BRAF K601E"
    assert titles(client.get(f"{here}/report").json()) == ["Vemurafenib", "Dabrafenib"]

    client.post(f"{here}/drop", json={"subjects": ["Zelboraf"]})
    client.post(f"{here}/comment", json={"row": "dabrafenib", "text": "=Start here"})
    (row,) = client.get(f"{here}/report").json()["therapies"]
    assert (row["title"], row["comment"]) == ("Dabrafenib", "=Start here")
    for format in ("html", "xlsx"):
        file = client.get(f"{here}/report?format={format}")
        assert "=Start here" in readable(file.content)
        assert "Ash" not in file.headers["content-disposition"]
    assert client.post(f"{here}/drop", json={"subjects": ["Zelboraf"], "undo": True}).json() == {
        "dropped": []
    }

    assert client.patch(here, json={"name": "Board 12"}).json()["typed"] == case["typed"]
    assert [each["name"] for each in client.get(CASES).json()] == ["Board 12"]
    unstored = client.post(f"{CASES}/report", json={"disease": "melanoma", "variants": ["BRAF V600E"]})
    assert titles(unstored.json()) == ["Vemurafenib", "Dabrafenib"]
    assert client.delete(here).status_code == 204
    assert client.get(here).status_code == 404
    assert client.get(CASES).json() == []


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        ({"variants": ["something"]}, 400, "no variant to match"),
        ({"name": " "}, 400, "needs a name"),
        ({"name": "patient birch"}, 400, "already a case"),
        ({"variants": ["BRAF V600E " * 30_000]}, 400, "300,000 characters"),
        ({"diagnosis": "melanoma"}, 422, "no such parameter"),
    ],
)
def test_a_bad_case_is_refused_with_the_reason(client, library, changes, status, words):
    two_cases(library)
    answer = client.post(CASES, json=NEW | {"name": "Patient Cedar"} | changes)
    assert answer.status_code == status
    assert words in answer.json()["detail"]
    assert len(client.get(CASES).json()) == 2


def test_two_writers_of_one_note_both_keep_their_words(client, library):
    ash, birch = two_cases(library)
    note = f"{CASES}/{ash.id}/notes/{SHARED}"
    client.put(note, json={"text": "First view", "was": ""})
    assert (
        client.put(note, json={"text": "Second view", "was": ""}).json()["text"]
        == "First view\n\nSecond view"
    )
    assert (
        client.put(note, json={"text": "Agreed", "was": "First view\r\n\r\nSecond view"}).json()["text"]
        == "Agreed"
    )
    assert client.get(f"{CASES}/{ash.id}/report").json()["notes"] == [
        {"paper": "90000001", "text": "Agreed", "own": False}
    ]
    assert client.get(f"{CASES}/{birch.id}/report").json()["notes"] == []
    assert client.put(f"{CASES}/{ash.id}/notes/99", json={"text": "Lost"}).status_code == 404


def test_a_search_sends_the_query_and_nothing_typed(client, library, eutils):
    case = client.post(CASES, json=NEW | {"comment": "Aged 61"}).json()
    assert ended(client, client.post(f"{CASES}/{case['id']}/search"))["state"] == "done"
    assert {request.form["term"] for request in eutils.requests} == {case["pubmed_query"]}
    assert not any(word in case["pubmed_query"] for word in ("Ash", "Aged", "BRFA"))


def test_a_download_that_fails_says_so_and_keeps_the_snapshot(client, library, civic, monkeypatch):
    civic.items = civic_items()
    library.download_civic()
    monkeypatch.setattr(civic, "answer", lambda request: Reply("Gone", 404))
    job = ended(client, client.post("/api/v1/civic"))
    assert job["state"] == "failed"
    assert "still has CIViC as of" in job["messages"][0]
    assert len(library.knowledge.claims_on(["BRAF"])) == 3


def test_cases_are_behind_the_guard(client_with, library):
    two_cases(library)
    client = client_with(token="a fictional secret")
    for path in (CASES, f"{CASES}/1/report", "/cases", "/cases/1", "/cases/1/report?format=xlsx"):
        assert "Patient" not in (answer := client.get(path)).text
        assert answer.status_code == 401
    assert client_with().post("/cases/1/delete", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_from_history_to_a_signed_sheet(client, library):
    curate(library, *(item("EGFR T790M", drug, level="A") for drug in ("Alphinib", "Betinib", "Gaminib")))
    new = {"name": "Ash", "disease": "NSCLC", "variants": ["EGFR T790M"], "priors": ["alphinib: ongoing"]}
    case = client.post(CASES, json=new).json()
    here = f"{CASES}/{case['id']}"
    assert [row["prior"] for row in client.get(f"{here}/report").json()["therapies"]] == [False, False, True]
    client.put(f"{here}/picks", json={"rows": ["gaminib", "betinib"]})
    client.post(f"{here}/therapies", json={"therapy": "A trial"})
    client.post(f"{here}/forget", json={"row": "betinib"})
    assert client.post(f"{here}/decide", json={"row": "gaminib", "verdict": "avoid"}).status_code == 400
    sheet = client.post(f"{here}/decide", json={"row": "gaminib", "grade": "AMP I-A"}).json()
    assert [(each["title"], each["decision"]["grade"]) for each in sheet["options"]] == [
        ("Gaminib", "AMP I-A"),
        ("A trial", ""),
    ]
    assert client.put(f"{here}/recommendation", json={"text": "Refer."}).json() == {"text": "Refer."}
    assert client.post(f"{here}/sign", json={"by": "Chair", "seen": sheet["fingerprint"]}).status_code == 409
    assert [client.post(f"{here}/sign", json={"by": "Chair"}).json()] == client.get(f"{here}/versions").json()

    edits = [client.patch(here, json={"priors": [], "was": case["revision"]}).status_code for _ in range(2)]
    assert edits == [200, 409]
    assert "Draft" in readable(client.get(f"{here}/report?format=docx").content)
    assert "Alphinib: ongoing" in client.get(f"{here}/report?format=html&signed=1").text
    assert client.get(f"{here}/report?signed=1").json()["sheet"]["draft"] is False
    assert client.get(f"{here}/report?signed=2").status_code == 404
    (before,), (after,) = client.get(CASES).json(), client.post(f"{CASES}/check").json()
    assert (before["edited"], before["checked"], after["checked"]) == (True, False, True)
