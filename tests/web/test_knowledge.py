# ruff: noqa: F811
import time
from io import BytesIO

import openpyxl
from support.knowledge import TOPOGRAPH, topograph_row, topograph_text, tsv, written
from support.pages import finished, press, text_of
from support.services import civic, evidence_item, knowledge_files  # noqa: F401

from evitier.cases import Cases
from evitier.evidence.claim import Claim, Trust
from evitier.knowledge import registry
from evitier.knowledge.cells import read_diseases
from evitier.knowledge.source import KnowledgeSource, Snapshot


class Toy(KnowledgeSource):
    """All that a new source takes, besides its line in the registry."""

    key, name, columns = "toy", "Toy Base", ("marker", "cancer", "pill")
    link, credit = "https://toy.example", "Fictional"

    def read(self, table, path):
        return Snapshot([self._claim(row) for _, row in table.rows])

    def _claim(self, row):
        return Claim(
            source=self.key,
            trust=Trust.CURATED,
            profile=row["marker"],
            diseases=read_diseases(row["cancer"])[0],
            therapies=((row["pill"],),),
            significance="sensitivity/response",
            level="A",
            grade="Gold",
        )


def test_a_new_source_shows_in_the_report_the_workbook_and_the_page(client, library, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "SOURCES", [*registry.SOURCES, Toy()])
    library.knowledge.add(written(tmp_path / "toy.csv", "Marker,Cancer,Pill\nBRAF V600E,Melanoma,Toyinib\n"))
    id = Cases(library).add("Fictional patient", "melanoma", ["BRAF V600E"]).id

    report = client.get(f"/api/v1/cases/{id}/report").json()
    (row,) = report["therapies"]
    assert (row["names"], row["tier"]) == (["toyinib"], "standard")
    assert [(each["origin"], each["grade"]) for each in row["evidence"]] == [("toy", "Gold")]
    assert {"name": "Toy Base", "claims": 1}.items() <= report["sources"][-1].items()

    book = openpyxl.load_workbook(BytesIO(client.get(f"/api/v1/cases/{id}/report?format=xlsx").content))
    workbook = " ".join(str(cell) for sheet in book for cells in sheet.values for cell in cells)
    for text in (workbook, text_of(client.get(f"/cases/{id}"))):
        assert all(word in text for word in ("Toyinib", "Toy Base", "Gold"))
    assert "Toy Base" in text_of(client.get("/knowledge"))


def test_one_button_gets_them_all_and_names_what_failed(client, civic, knowledge_files):
    civic.items, knowledge_files.files["topograph"] = [evidence_item(1)], topograph_text(2)
    page = client.get("/knowledge")
    assert text_of(page).count("Missing") == 4
    text = text_of(press(client, page, "Get them all"))
    assert "The library has no Cancer Hotspots yet." in text
    assert (text.count("Missing"), ": 2 claims." in text) == (2, True)


def test_a_table_is_added_listed_and_removed(client):
    def add(text, **fields):
        return finished(client, client.post("/knowledge/add", files={"files": ("t.tsv", text)}, data=fields))

    assert "TOPOGRAPH as of 2020-05-06 (old): 20 claims." in add(topograph_text(20), day="2020-05-06")
    small = tsv(TOPOGRAPH, topograph_row(), topograph_row(alteration="<b>odd</b>"))
    assert "t.tsv: this table of TOPOGRAPH is much smaller" in add(small, day="")
    assert "1 claim, and 1 row not understood" in add(small, insist="true")
    page = client.get("/knowledge/topograph")
    assert "unknown alteration: BRAF <b>odd</b>" in text_of(page)
    assert text_of(press(client, page, "Remove from the library")).count("Missing") == 4
    assert "Own table as of" in add(client.get("/knowledge/own-table.csv").content)


def test_a_table_that_is_dropped_among_papers_is_stored_as_knowledge(client, library):
    text = finished(client, client.post("/add/file", files={"files": ("t.tsv", topograph_text(2))}))
    assert "t.tsv: TOPOGRAPH as of" in text
    assert (library.knowledge.source("topograph").claims, len(library)) == (2, 0)


def test_the_api(client, civic, knowledge_files):
    def add(text, **options):
        return client.post("/api/v1/knowledge", files={"file": ("t.tsv", text)}, params=options)

    knowledge_files.files["topograph"] = topograph_text(20)
    job = client.post("/api/v1/knowledge/update?source=topograph").json()
    while (job := client.get(f"/api/v1/jobs/{job['id']}").json())["state"] == "running":
        time.sleep(0.01)
    assert job["state"] == "done"
    small = tsv(TOPOGRAPH, topograph_row(), topograph_row(tier="9"))
    assert (add(small).status_code, add("no table").status_code) == (409, 400)
    assert add(small, insist=True, date="2020-01-02").json()["date"] == "2020-01-02"
    assert client.get("/api/v1/knowledge/topograph/problems").json()[0]["reason"] == "unknown tier: 9"
    assert [client.delete("/api/v1/knowledge/topograph").status_code for _ in range(2)] == [204, 404]
    assert not any(each["date"] for each in client.get("/api/v1/knowledge").json())
    assert client.post("/api/v1/knowledge/update?source=other").status_code == 404
