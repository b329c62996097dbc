"""The library's own names on the page and in the API. They are fictional."""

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
