"""Correcting a study, and two readers at one paper, on the page and over the API."""

import lxml.html
import pytest
from support.browser import chromium, new_page
from support.drafted import drafted
from support.served import served

from evitier.domain.study import StudyFacts

API = "/api/v1/papers/1"


@pytest.fixture(autouse=True)
def key(library):
    library.add([drafted(study=StudyFacts("trial", "2", 80))])
    return library.get(1).findings[0].key


def form_of(client, address, kind):
    (form,) = lxml.html.fromstring(client.get(address).text).find_class(kind)
    return lambda **changes: client.post(form.action, data=dict(form.form_values()) | changes)


def test_the_page_corrects_only_what_was_changed(client, library):
    send = form_of(client, "/papers/1", "study-form")
    refused = send(participants="90", main_effect="<b>large")
    assert refused.status_code == 400
    assert all(text in refused.text for text in ('value="90"', "&lt;b&gt;large", "is no effect"))
    assert (
        "90 patients · ORR 61% · corrected by a reader" in send(participants="90", main_effect="ORR 61%").text
    )
    assert library.get(1).corrected_facts == ["participants", "main_effect"]
    assert "Readers disagree on the number of participants" in send(participants="95").text
    form_of(client, "/papers/1", "study-form")(undo="main_effect")
    assert library.get(1).corrected_facts == ["participants"]


def test_a_form_that_was_open_during_anothers_edit_overwrites_nothing(client, library, key):
    send = form_of(client, f"/papers/1/findings/{key}", "finding-form")
    assert send(level="C").status_code == 200
    second = send(level="D")
    assert (second.status_code, library.get(1).findings[0].finding.level) == (409, "C")
    assert "level D" in second.text


def test_the_api(client, key):
    corrected = client.patch(f"{API}/study", json={"participants": 90, "phase": None, "reader": "Ada"}).json()
    assert (corrected["study"]["participants"], corrected["study"]["phase"]) == (90, None)
    assert client.get("/api/v1/search?min_participants=90").json()["total"] == 1
    assert client.patch(f"{API}/study", json={"design": "anecdote"}).status_code == 400
    assert client.delete(f"{API}/study?fact=phase&reader=Ada").json()["corrected_facts"] == ["participants"]
    assert client.delete(f"{API}/study?reader=Ada").json()["corrected_facts"] == []

    assert "BRAF" not in client.get("/api/v1/findings").text
    assert "BRAF" in client.get("/api/v1/findings?all=true").text
    assert client.post(f"{API}/findings/{key}/accept", json={"was": "suggested"}).status_code == 200
    assert client.post(f"{API}/findings/{key}/reject", json={"was": "suggested"}).status_code == 409
    (found,) = client.get("/api/v1/search?effect=benefit&state=accepted&review=disputed").json()["results"]
    assert found["matching_findings"] == [key]
    rejection = found["disagreements"][0]["opinions"][1]
    assert client.delete(f"{API}/opinions/{rejection['id']}").json()["disagreements"] == []


def test_two_browsers_are_two_readers(library):
    expect = pytest.importorskip("playwright.sync_api").expect
    with (
        chromium() as browser,
        served(library.path) as address,
        new_page(browser, base_url=address) as first,
        new_page(browser, base_url=address) as second,
    ):
        for page in (first, second):
            page.goto("/?by=finding&review=unreviewed&order=doubt&gene=BRAF")
        first.get_by_label("Deciding as").fill("Zoë; A")
        first.get_by_role("button", name="Accept BRAF").click()
        expect(first.locator(".claims .origin:visible")).to_have_text(["Accepted"])
        second.get_by_role("button", name="Reject BRAF").click()
        expect(second.locator(".disagreement li")).to_contain_text(["(Zoë; A, ", "rejected (Reader "])
        second.get_by_role("button", name="Dismiss the opinion").click()
        expect(second.locator(".disagreement")).to_have_count(0)
    assert library.get(1).findings[0].state == "accepted"
