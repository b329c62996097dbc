"""The library's own names on the page and in the API. They are fictional."""

from support.pages import press, text_of

from evitier import Labeler
from evitier.library import Library


def test_remembered_names_are_listed_used_in_cases_and_forgotten(client, library, tmp_path):
    (tmp_path / "names.csv").write_text("kind,name,synonyms\ngene,ERBB2,HX2\n")
    Library(library.path, Labeler(tasks=["entities"], names=tmp_path / "names.csv")).relabel()
    listed = client.get("/api/v1/own-names").json()
    assert {each["name"]: each["concept"]["name"] for each in listed} == {"ERBB2": "ERBB2", "HX2": "ERBB2"}
    form = {"disease": "NSCLC", "variants": "HX2 L755S"}
    assert "ERBB2 L755S" in client.post("/cases/understand", data=form).text
    assert client.delete("/api/v1/own-names", params={"name": "ERBB2"}).json() == []
    assert "ERBB2 L755S" not in client.post("/cases/understand", data=form).text


def test_the_page_takes_lists_and_forgets_names(client, filled):
    refused = client.post("/own-names", files={"table": ("mine.csv", "kind,name\nplant,Zorb\n")})
    assert (refused.status_code, "mine.csv" in text_of(refused)) == (400, True)
    page = client.post("/own-names", files={"table": ("mine.csv", "Kind;Name;Synonyms\ngene;BRAF1;HX2\n")})
    assert all(words in text_of(page) for words in ("BRAF", "BRAF1; HX2", "Relabel the library"))
    assert filled.ids("HX2") == filled.ids("BRAF") != []
    assert "HX2" not in text_of(press(client, page, "Forget"))
    assert filled.own_names.all() == []
