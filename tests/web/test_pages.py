"""The page without its script."""

import pytest
from support.assessed import assessed
from support.pages import finished, text_of
from support.services import Record, Reply, eutils  # noqa: F401
from support.stored import civic_table, titles

from evitier.library import Query


def test_a_pasted_abstract_opens_with_its_reasons_and_stays_text(client):
    markup = "<script>alert(1)</script>"
    form = {"abstract": f"We treated 40 patients. {markup}", "title": markup, "collection": markup}
    pasted = client.post("/add/text", data=form)
    assert "Reasons for level" in text_of(pasted)
    noted = client.post(
        "/papers/1", data={"note": f"</textarea>{markup}", "level": ["C", "D"], "save": "levels"}
    )
    assert "Case study corrected" in text_of(noted)
    for response in (pasted, noted, client.get("/", params={"q": f'">{markup}'}), client.get("/add")):
        assert markup not in response.text


def test_pubmed_search(client, library, eutils):  # noqa: F811
    eutils.add(*(Record(str(number)) for number in range(1, 4)))
    text = finished(client, client.post("/add/pubmed", data={"query": "melanoma", "limit": 2}))
    assert "Added 2 new papers" in text
    assert "2 of 3" in text
    assert len(library.ids(Query(collection="melanoma"))) == 2
    assert "use fewer words" in finished(client, client.post("/add/pubmed", data={"query": "absent"}))
    eutils.faults.append(Reply("no", 403))
    assert "That did not work" in finished(client, client.post("/add/pubmed", data={"query": "melanoma"}))


def test_missing_abstracts_are_fetched_only_when_asked(client, library, eutils):  # noqa: F811
    eutils.add(Record("123"))
    files = {"files": ("hits.csv", "PMID,Title,Abstract\n123,A fictional paper,\n")}
    assert "1 without an abstract" in finished(client, client.post("/add/file", files=files))
    assert not eutils.requests
    finished(client, client.post("/add/file", files=files, data={"fetch_missing": "true"}))
    assert library.find("123").levels


def test_an_unusable_file_is_named(client):
    text = finished(client, client.post("/add/file", files={"files": ("paper.pdf", b"%PDF-1.7\n\0\xff")}))
    assert "That did not work paper.pdf" in text


def test_civic_brings_its_filters(client, filled, tmp_path):
    assert "new to CIViC, load it" in text_of(client.get("/"))
    table = civic_table(
        tmp_path / "civic.tsv", {"citation_id": "99000002", "molecular_profile": "BRAF V600E"}
    )
    text = finished(client, client.post("/add/file", files={"files": table.read_bytes()}))
    assert "CIViC as of 2026-03-04" in text
    assert "In CIViC: level B" in text
    text = text_of(client.get("/?civic=new&variant=BRAF+V600E&year_from="))
    assert ("salivary" in text, "colon cancer" in text) == (True, False)


def test_papers_of_another_model_offer_relabelling(client, library):
    library.add([assessed()], models={"levels": "older"})
    assert "Reasons for level" not in text_of(client.get("/papers/1"))
    assert "Relabel the library" in text_of(client.get("/"))
    text = finished(client, client.post("/relabel"))
    assert ("Relabelled 1 paper" in text, "Relabel the library" in text) == (True, False)


def test_pages_of_results_and_ticked_papers(client, library):
    library.add(assessed(f"Paper {number}.", pmid=str(number)) for number in range(1, 31))
    assert "Paper 26." in text_of(client.get("/?page=2"))
    assert "Page 1 of 2" in text_of(client.get("/?page=9"))
    client.post("/collect", data={"id": ["1,2", "30"], "into": "board"})
    client.post("/remove", data={"id": "2", "out_of": "board"})
    client.post("/remove", data={"id": "1"})
    assert (titles(library, Query(collection="board")), len(library)) == (["Paper 30."], 29)
    assert client.get("/export?format=ris&collection=board").text.count("ER  -") == 1
    assert client.get("/export?format=ris&ticked=true&id=4&id=5").text.count("ER  -") == 2


@pytest.mark.parametrize(
    ("address", "remedy"),
    [
        ("/?q=unheard", "Use fewer words"),
        ("/?year_from=soon", "valid integer"),
        ("/papers/99", "Search for it"),
        ("/jobs/old", "add the papers again"),
        ("/export?format=xlsx&ticked=true", "Tick the box"),
        ("/export?format=corrections", "Confirm or correct"),
    ],
)
def test_dead_ends_say_what_to_do(client, filled, address, remedy):
    assert remedy in text_of(client.get(address))
