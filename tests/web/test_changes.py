"""Reviews, paging and collections, through the API and through pages without scripts."""

import lxml.html
import pytest
from support.assessed import assessed
from support.pages import press, text_of

from evitier.library import Query


def ids_on(response):
    return [
        int(id.removeprefix("paper-")) for id in lxml.html.fromstring(response.text).xpath("//article/@id")
    ]


def link(response, relation):
    return next(iter(lxml.html.fromstring(response.text).xpath(f"//a[@rel='{relation}']/@href")), None)


@pytest.mark.parametrize("address", ["/", "/?level=B", "/?review=unreviewed&order=doubt", "/?scope=in"])
def test_next_shows_each_paper_once_while_they_are_corrected(client, library, address):
    library.add(assessed(f"Paper {number}.", pmid=str(number)) for number in range(1, 61))
    shown = []
    while address:
        response = client.get(address)
        shown += ids_on(response)
        for id in ids_on(response)[::2]:
            library.review(id, "D" if id % 3 else "")
        address = link(response, "next")
    assert sorted(shown) == list(range(1, 61))
    assert ids_on(client.get(link(response, "prev"))) == shown[25:50]
    assert ids_on(client.get("/?page=2&walk=forgotten")) == library.ids()[:25]


def test_a_note_goes_with_confirm_and_survives_its_refusal(client, library):
    library.add([assessed()])
    press(client, client.get("/papers/1"), "Confirm B", levels="B", note="Discuss first")
    assert (library.get(1).confirmed, library.get(1).note) == (["B"], "Discuss first")
    assert client.post("/papers/1/review?seen=other", data={"levels": "C", "note": "Kept"}).status_code == 409
    client.post("/papers/1/review", data={"levels": "C"})
    assert (library.get(1).confirmed, library.get(1).note) == (["C"], "Kept")


def test_saving_the_form_of_a_paper_out_of_scope_keeps_it_out(client, library):
    library.add([assessed(in_scope=0.01, out_of_scope=True)])
    press(client, client.get("/papers/1"), "Save levels and note", save="levels")
    assert library.ids(Query(scope="out", review="confirmed")) == [1]


def test_the_api_reviews_and_reports_conflicts(client, library):
    library.add([assessed(in_scope=0.01, out_of_scope=True)])

    def review(**asked):
        return client.post("/api/v1/papers/1/review", json=asked)

    confirmed = review(confirm=True).json()
    assert (confirmed["levels"], confirmed["out_of_scope"]) == ([], True)
    assert review(levels=["C"], was="unreviewed").status_code == 409
    assert review(levels=["C"], was="none").json()["levels"] == ["C"]
    assert review(undo=True).json()["confirmed_levels"] == []
    assert (review().status_code, review(levels=["Z"]).status_code) == (422, 400)
    saved = [client.put("/api/v1/papers/1/note", json={"note": note, "was": ""}) for note in ("One", "Two")]
    assert [each.status_code for each in saved] == [200, 409]


def test_the_api_deletes_nothing_that_another_holds_unasked(client, library):
    library.add([assessed("Own", pmid="1"), assessed("Shared", pmid="2")], collection="Lung/2024")
    library.collect("Club", [2])
    assert client.patch("/api/v1/collections/lung/2024", json={"name": "Lung"}).json() == {"name": "Lung"}
    assert "“Club”, the collection “Lung”" in client.delete("/api/v1/papers/2").json()["detail"]
    assert client.delete("/api/v1/collections/Lung?papers=true").json()["deleted"] == 1
    assert client.get("/api/v1/collections").json() == [{"name": "Club", "papers": 1, "only_here": 1}]
    assert client.delete("/api/v1/collections/Lung").status_code == 404
    assert client.delete("/api/v1/papers/2?everywhere=true").json() == [{"name": "Club", "case": None}]
    assert len(library) == 0


def test_the_page_renames_and_deletes_a_collection(client, library):
    library.add([assessed("Own", pmid="1"), assessed("Shared", pmid="2")], collection="Board")
    library.collect("Club", [2])
    refused = press(client, client.get("/collections"), "Rename", name="CLUB")
    assert ("already a collection" in text_of(refused), 'value="CLUB"' in refused.text) == (True, True)
    assert "Only the collection Alpha" in text_of(press(client, refused, "Rename", name="Alpha"))
    deleted = press(client, client.get("/collections"), "Delete the collection", papers="true")
    assert ("with 1 paper that nothing else held" in text_of(deleted), library.ids()) == (True, [2])
