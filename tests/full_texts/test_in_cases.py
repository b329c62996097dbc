"""Passages in a case's report, and the findings that are made of them."""

import io
import re

import lxml.html
import openpyxl
import pytest
from fastapi.testclient import TestClient
from support.articles import INTRODUCTION, PLAIN_RESULT, PMID, RESULT, TITLE, jats, pdf
from support.browser import chromium, new_page
from support.pages import finished, page_of, press, text_of
from support.served import served
from support.services import Reply, eutils  # noqa: F401

from evitier.cases import Cases
from evitier.domain.paper import Paper
from evitier.reports.case.workbook import write_workbook
from evitier.web.server import create_app

FINDING = {
    "type": "predictive",
    "direction": "supports",
    "significance": "sensitivity/response",
    "level": "C",
}


@pytest.fixture
def cases(library, read):
    library.add([read(jats()), read(pdf())])
    return Cases(library)


@pytest.fixture
def client(library):
    return TestClient(create_app(library), "http://127.0.0.1:8000")


def passages_for(cases, *variants):
    return cases.report(cases.add(" ".join(variants), "glioma", variants).id).record()["passages"]


def test_a_report_quotes_each_sentence_once_with_its_place(cases):
    found = passages_for(cases, "BRAF L597R")
    assert [each["text"] for each in found] == [RESULT, INTRODUCTION, PLAIN_RESULT]
    assert {"variant": "BRAF L597R", "pmid": PMID, "section": "Results"}.items() <= found[0].items()


def test_a_passenger_gets_the_row_on_its_very_change_and_another_change_none(cases):
    (found,) = passages_for(cases, "MAP2K1 F53C", "KRAS A59G", "NRAS Q61H")
    assert (found["text"], found["columns"]) == (
        "3 | MAP2K1 | F53C | Partial response",
        "Patient | Gene | Change | Best response",
    )


def test_a_codon_is_quoted_for_a_driver_and_marked(library, read):
    library.add([read(jats("<p>Tumours with KRAS codon 12 mutations did not respond to cetuximab.</p>"))])
    assert [each["match"] for each in passages_for(Cases(library), "KRAS G12C")] == ["codon"]


def test_passages_on_the_codon_leave_room_for_the_change_itself(library, read):
    codon = "".join(f"<p>In arm {n}, KRAS codon 12 mutations predicted resistance.</p>" for n in range(6))
    library.add([read(jats(f"{codon}<p>One tumour had KRAS G12C.</p>"))])
    assert [each["match"] for each in passages_for(Cases(library), "KRAS G12C")] == ["codon"] * 4 + [
        "variant"
    ]


def test_a_result_that_was_not_detected_gets_none(cases):
    assert passages_for(cases, "BRAF L597R not detected") == []


def test_dropped_and_retracted_papers_give_none(cases):
    case = cases.add("One", "glioma", ["BRAF L597R"])
    cases.drop(case.id, PMID)
    assert not cases.report(case.id).passages
    cases.library.add([Paper(pmid=PMID, retracted=True)])
    assert passages_for(cases, "BRAF L597R") == []


def test_the_workbook_and_the_terminal_have_them(cases, run):
    case = cases.add("One", "glioma", ["BRAF L597R"])
    write_workbook(cases.report(case.id), file := io.BytesIO())
    assert openpyxl.load_workbook(file)["Passages"]["B2"].value == RESULT
    assert RESULT in " ".join(run("case", "report", "One", "--db", cases.library.path).out.split())


def test_one_press_drafts_a_finding_which_then_counts_and_cites_its_place(library, read, client):
    id = library.add([read(pdf())]).last_id
    case = Cases(library).add("One", "glioma", ["BRAF L597R"])
    report = lxml.html.fromstring(client.get(f"/cases/{case.id}").text)
    draft = client.get(report.xpath("//a[.='Make a finding']/@href")[0])
    assert "direction" in text_of(press(client, draft, "Save the finding")).lower()
    assert not library.get(id).finding_reviews
    assert press(client, draft, "Save the finding", **FINDING).url.path == f"/cases/{case.id}"
    (row,) = Cases(library).report(case.id).record()["therapies"]
    (evidence,) = row["evidence"]
    assert (row["names"], evidence["trust"]) == (["trametinib"], "confirmed")
    assert evidence["text"] == f"“{RESULT}” (Results, page 2)"


def test_a_finding_keeps_its_place_when_it_is_edited_or_the_abstract_changes(cases):
    library = cases.library
    id = library.find(PMID).id
    passage = library.passages(id)[0].id
    added = library.add_finding(id, passage=passage, profile="BRAF L597R", therapies="trametinib", **FINDING)
    library.edit_finding(id, added.findings[-1].key, level="B")
    library.add([Paper("A fictional correction says that there were 25 patients. " * 6, pmid=PMID)])
    (standing,) = (each for each in library.get(id).findings if each.confirmed)
    assert (standing.quotation, standing.place, standing.finding.level) == (RESULT, "Results", "B")


def test_a_dropped_pdfs_title_is_corrected_on_the_page_and_its_text_is_read(client):
    added = page_of(client, client.post("/add/file", files={"files": ("a.pdf", pdf(authors=""))}))
    assert "The title is in doubt" in text_of(added)
    paper = press(client, client.get("/papers/1"), "Save the title", title=TITLE)
    assert "in doubt" not in text_of(paper)
    assert "KRAS K117R is in the body" in text_of(client.get("/", params={"q": "KRAS K117R"}))
    place = client.get(lxml.html.fromstring(paper.text).xpath("//a[.='Read it in place']/@href")[0])
    assert re.search(f"<mark>{RESULT}</mark> {PLAIN_RESULT}", place.text)


def test_the_api_offers_the_same(client, library, read):
    library.add([read(pdf(authors=""))])
    (text,) = client.get("/api/v1/papers/1/full-texts").json()
    assert text["title_in_doubt"]
    assert client.post("/api/v1/papers/1/title", json={"title": TITLE}).json()["title"] == TITLE
    (hit,) = client.get("/api/v1/search", params={"q": "BRAF L597R"}).json()["results"]
    finding = FINDING | {
        "profile": "BRAF L597R",
        "therapies": ["trametinib"],
        "passage": hit["in_full_text"]["id"],
    }
    assert client.post("/api/v1/papers/1/findings", json=finding).json()[-1]["place"] == "Results, page 2"
    assert client.delete(f"/api/v1/papers/1/full-texts/{text['id']}").status_code == 204
    assert client.get("/api/v1/papers/1/passages").json() == []


def test_a_case_fetches_its_papers_texts_when_asked(client, library, eutils):  # noqa: F811
    case = Cases(library).add("One", "glioma", ["BRAF L597R"])
    library.add([Paper("A fictional abstract.", pmid="2")], collection=case.collection)
    report = client.get(f"/cases/{case.id}")
    assert not eutils.requests
    eutils.faults.append(Reply("<eLinkResult><LinkSet/></eLinkResult>"))
    assert "1 paper had none that is open" in finished(client, press(client, report, "Fetch the full texts"))


def test_a_folder_that_is_dropped_on_the_page_gives_its_full_texts(tmp_path):
    (inner := tmp_path / "papers" / "inner").mkdir(parents=True)
    (inner / "a.pdf").write_bytes(pdf())
    (inner / "notes.txt").write_text("Read soon")
    with served(tmp_path / "new.sqlite") as address, chromium() as browser, new_page(browser) as page:
        page.goto(f"{address}/add")
        session = page.context.new_cdp_session(page)
        data = {"items": [], "files": [str(inner.parent)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
        page.get_by_text("Stored 1 full text").wait_for()
        assert "notes.txt" not in page.content()
        page.get_by_role("link", name=TITLE).click()
        page.get_by_text("BRAF L597R (3)").click()
        page.get_by_text("Make a finding").first.click()
        assert page.input_value("[name=therapies]") == "trametinib"
