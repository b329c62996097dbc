"""The Add page says what really happened, and offers the next step."""

import io
import re
import threading
import time

import lxml.html
import openpyxl
import pytest
from support.pages import finished, page_of, press, text_of
from support.services import Record, Reply, eutils  # noqa: F401
from support.stored import civic_table, titles

from evitier.cases import Cases
from evitier.domain.paper import Paper
from evitier.library import Query
from evitier.library.adding import adder as adding
from evitier.library.adding.intake import Intake
from evitier.sources import eutils as eutils_module
from evitier.sources import retrying

TEXT = "We treated 40 patients with melanoma in a fictional trial. Half of them responded."
GERMAN = f"Titel,Kurzfassung\nEin Versuch,{TEXT}\n"
SEARCH = {"query": "melanoma"}


def ris(title, abstract=TEXT, doi=""):
    return f"TY  - JOUR\nTI  - {title}\nAB  - {abstract}\nDO  - {doi}\nER  - \n"


def drop(client, **files):
    named = [("files", (name.replace("_", "."), content)) for name, content in files.items()]
    return page_of(client, client.post("/add/file", files=named))


def search(client, **fields):
    return page_of(client, client.post("/add/pubmed", data=SEARCH | fields))


def colours(page):
    return [each.get("class").split()[-1] for each in lxml.html.fromstring(page.text).find_class("receipt")]


@pytest.fixture
def pubmed(eutils, monkeypatch):  # noqa: F811
    """Six records, which come two at a time."""
    monkeypatch.setattr(eutils_module, "BATCH", 2)
    eutils.add(*(Record(str(number)) for number in range(1, 7)))
    return eutils


def test_a_shortfall_is_counted_and_only_the_rest_is_fetched(client, library, pubmed):
    pubmed.withheld = {"1", "2", "3", "4"}
    page = search(client)
    assert ("2 of 6 records came" in text_of(page), colours(page)) == (True, ["caution"])
    assert "melanoma (incomplete)" in text_of(client.get("/"))

    pubmed.withheld.clear(), pubmed.requests.clear()
    page = press(client, client.get("/?collection=Melanoma"), "Get the rest")
    assert (len(library), colours(page), "incomplete" in text_of(page)) == (6, ["good"], False)
    assert [request.form["id"] for request in pubmed.requests[1:]] == ["4,3", "2,1"]


def test_what_the_limit_left_out_can_be_fetched_or_dismissed(client, library, pubmed):
    page = search(client, limit=2)
    assert "2 of 6 records came" in text_of(page)
    assert "incomplete" not in text_of(press(client, page, "Dismiss"))
    press(client, page, "Get the rest")
    assert len(library) == 6


def test_a_failure_after_two_batches_keeps_them_and_marks_the_collection(client, pubmed):
    pubmed.faults.extend([None] * 3 + [Reply(status=500)] * 5)
    page = search(client)
    for part in ("4 of 6 records came", "Added 4 new papers", "500", "See the papers", "is incomplete"):
        assert part in text_of(page)
    pubmed.faults.extend([Reply(status=500)] * 5)
    assert "That did not work" in text_of(press(client, page, "Get the rest"))
    assert "4 of 6" in text_of(client.get("/?collection=melanoma"))


def test_the_command_line_gets_or_dismisses_the_rest(library, pubmed, run):
    case = Cases(library).add("Ash", "melanoma", ["BRAF V600E"])
    for collection in (case.collection, "Skin"):
        Intake(library, collection).search("melanoma", 2)
    assert "evitier library rest" in run("library", "search", "--db", library.path).err
    run("library", "rest", "--collection", "skin", "--dismiss", "--db", library.path)
    assert "All 6 records are here now" in run("library", "rest", "--db", library.path).err
    assert [len(library.ids(Query(collection=name))) for name in (case.collection, "Skin")] == [6, 2]
    assert library.gaps.of() == []


def test_the_api_lists_fetches_and_dismisses_the_rest(client, library, pubmed):
    for collection in ("Skin", "Other"):
        Intake(library, collection).search("melanoma", 2)
    skin, other = ({"collection": name, "source": "melanoma"} for name in ("Skin", "Other"))
    assert [gap["search_limit"] for gap in client.get("/api/v1/gaps").json()] == [6, 6]
    assert client.delete("/api/v1/gaps", params=other).json() == []
    assert client.post("/api/v1/gaps/rest", params=other).status_code == 400
    job = client.post("/api/v1/gaps/rest", params=skin).json()
    while client.get(f"/api/v1/jobs/{job['id']}").json()["state"] == "running":
        time.sleep(0.01)
    assert (len(library), client.get("/api/v1/gaps").json()) == (6, [])


def test_a_column_of_pmids_under_any_name_can_be_chosen(client, library):
    page = drop(client, a_csv=f"Ref,Titel,Kurzfassung\n97000001,Ein Versuch,{TEXT}\n")
    press(client, page, "Label with these columns", abstract_column=2, title_column=1, pmid_column=0)
    assert library.find("97000001").heading == "Ein Versuch"


def test_a_word_that_pubmed_drops_is_named(client, pubmed):
    dropped = "<ErrorList><PhraseNotFound>vemurafinib</PhraseNotFound></ErrorList>"
    pubmed.faults.append(
        Reply(f"<eSearchResult><Count>1</Count><IdList><Id>1</Id></IdList>{dropped}</eSearchResult>")
    )
    page = search(client)
    assert ("query: vemurafinib" in text_of(page), colours(page)) == (True, ["caution"])


@pytest.mark.parametrize("fault", [Reply(status=429), Reply(hang=True)], ids=["throttled", "silent"])
def test_stop_ends_a_wait_which_holds_up_no_file(client, library, pubmed, monkeypatch, fault):
    monkeypatch.setattr(retrying, "pause", lambda seconds, stop: seconds < 1 or stop.wait())
    pubmed.faults.extend([None, None, fault])
    waiting = client.post("/add/pubmed", data=SEARCH)
    while len(pubmed.requests) < 3:
        time.sleep(0.01)
    assert "Added 1 new paper" in text_of(drop(client, a_ris=ris("Dropped meanwhile")))
    queued = client.post("/add/pubmed", data=SEARCH)
    assert "Stopped before it began" in text_of(press(client, queued, "Stop"))
    text = text_of(press(client, waiting, "Stop"))
    assert ("Stopped early" in text, "2 of 6" in text, len(library)) == (True, True, 3)


def test_stop_keeps_the_start_of_a_file(client, library, monkeypatch):
    monkeypatch.setattr(adding, "BATCH", 1)
    store, storing, stopped = adding.Adder.add, threading.Event(), threading.Event()
    monkeypatch.setattr(adding.Adder, "add", lambda *given: (storing.set(), stopped.wait(), store(*given)))
    started = client.post("/add/file", files={"files": ("a.ris", ris("One") + ris("Two"))})
    storing.wait()
    client.post(f"{started.url}/stop")
    stopped.set()
    assert "Only its first 1 record could be added" in finished(client, started)


def test_a_kill_leaves_the_collection_marked(library, monkeypatch):
    def papers():
        yield Paper(TEXT)
        raise KeyboardInterrupt

    monkeypatch.setattr(adding, "BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        Intake(library, "Case").file("a.ris", papers())
    assert [gap.source for gap in library.gaps.of("case")] == ["a.ris"]
    Intake(library, "Case").file("a.ris", [Paper(TEXT)])
    assert library.gaps.of() == []


def test_each_file_has_its_own_outcome(client, library):
    page = drop(client, a_ris=ris("One"), b_pdf=b"%PDF-1.7\n\0\xff", c_ris=ris("Two"))
    assert colours(page) == ["good", "danger", "good"]
    assert re.search("a.ris: Added 1 .* b.pdf: this PDF is damaged.* c.ris: Added 1", text_of(page))
    assert sorted(titles(library, Query(collection="a"))) == ["One", "Two"]


def test_columns_are_chosen_without_dropping_again(client, library):
    page = drop(client, a_csv=GERMAN, b_csv=GERMAN.replace("Ein ", "Kein "))
    assert ("Choose the columns" in text_of(page), "--abstract" in page.text) == (True, False)
    for _ in "ab":
        page = press(client, page, "Label with these columns", abstract_column=1, title_column=0)
    assert (colours(page), sorted(titles(library))) == (["good", "good"], ["Ein Versuch", "Kein Versuch"])


def test_missing_abstracts_are_offered_until_they_come(client, library, pubmed):
    page = drop(client, hits_txt="1\n2\n3\n")
    assert (colours(page), pubmed.requests) == (["caution"], [])
    pubmed.faults.extend([None] + [Reply(status=500)] * 5)
    page = press(client, page, "Fetch the abstracts")
    assert "2 of 3 abstracts came" in text_of(page)
    page = press(client, page, "Fetch the abstracts")
    assert "Fetch the abstracts" not in text_of(page)
    assert [entry.assessment.status for entry in library.entries(Query(collection="hits"))] == ["ok"] * 3


def test_civics_table_is_recognised_among_exports(client, tmp_path):
    table = civic_table(tmp_path / "civic.tsv", {}).read_bytes()
    assert "civic.tsv: CIViC as of 2026-03-04" in text_of(drop(client, civic_tsv=table))
    assert "Could not be checked in CIViC" in text_of(drop(client, a_ris=ris("No PMID")))
    assert re.search(
        "1 paper that could not be checked .* No paper matches", text_of(client.get("/?civic=new"))
    )


def test_the_whole_library_is_one_click_from_a_collection(client, filled):
    drop(client, a_ris=ris("One"))
    page = client.get("/?collection=a&q=salivary")
    assert re.search("Only the collection a is .* No paper matches", text_of(page))
    (link,) = lxml.html.fromstring(page.text).xpath("//a[.='Search the whole library']/@href")
    assert link == "/?q=salivary"


def test_a_merge_is_shown_after_adding_and_on_the_papers_page(client):
    page = drop(client, a_ris=ris("One", doi="10.1000/x"), b_ris=ris("ONE.", f"AIM: {TEXT}", "10.1000/x"))
    assert "b.ris, line 1: One (same DOI and abstract)" in text_of(page)
    assert "Records merged into this paper ONE. b.ris, line 1" in text_of(client.get("/papers/1"))


def test_a_page_that_shows_an_earlier_abstract_cannot_review_the_new_one(client, library):
    library.add([Paper(TEXT, pmid="1")])
    before = press(client, client.get("/papers/1"), "E", levels="E")
    library.add([Paper(TEXT.replace("Half", "None"), pmid="1")])
    assert "has changed since this page was opened" in text_of(press(client, before, "C", levels="C"))
    text = text_of(client.get("/papers/1"))
    assert ("reviewed as level E" in text, f"The earlier abstract{TEXT}" in text) == (True, True)
    assert library.get(1).confirmed is None


def test_a_sheet_without_a_header_is_chosen_by_its_first_rows(client, library):
    book = openpyxl.Workbook()
    book.active.append(["A review"])
    hits = book.create_sheet("Hits")
    for number in (1, 2):
        hits.append([number, f"<b>Trial {number}", f"{TEXT} {TEXT}"])
    book.save(file := io.BytesIO())
    page = drop(client, a_xlsx=file.getvalue())
    assert re.search("The sheet “Hits”.*<b>Trial 2.*The sheet “Sheet”", text_of(page))
    choose = "Label with these columns"
    assert "two things" in text_of(press(client, page, choose, abstract_column=2, title_column=2))
    assert "holds the abstracts" in text_of(press(client, page, choose, abstract_column=9))
    press(client, page, choose, abstract_column=2, title_column=1, pmid_column=0)
    assert "Trial 1" in library.find("1").assessment.paper.title
    assert len(library) == 2


def test_a_guessed_column_can_be_chosen_again_and_the_addition_undone(client, library):
    page = drop(client, a_csv=f"PMID,Summary\n1,{TEXT}\n", b_ris=ris("Another", "We treated mice."))
    assert "Choose another sheet or other columns" in text_of(page)
    assert "2 papers deleted" in text_of(press(client, page, "Undo this addition"))
    drop(client, b_ris=ris("Another"))
    (addition,) = client.get("/api/v1/additions").json()
    assert "b.ris" in text_of(client.get("/add"))
    undo = f"/api/v1/additions/{addition['id']}/undo"
    assert (client.post(undo).json()["deleted"], client.post(undo).status_code, len(library)) == (1, 404, 0)


def test_a_search_that_brought_nothing_stays_in_view_until_it_is_dismissed(client, library, pubmed):
    pubmed.faults.extend([Reply(status=500)] * 5)
    search(client)
    assert re.search("“melanoma” is incomplete.*No record came.*500", text_of(client.get("/")))
    drop(client, a_ris=ris("One"))
    press(client, client.get("/"), "Get the rest")
    assert (len(library), library.gaps.of()) == (7, [])
    search(client, limit=1, collection="Few")
    assert "incomplete" not in text_of(press(client, client.get("/"), "Dismiss"))


@pytest.mark.parametrize("address", ["/", "/?collection=Case+%231", "/papers/1", "/ticked?id=1", "/cases/1"])
def test_abstracts_are_offered_wherever_their_papers_are_and_asked_for_once(client, library, pubmed, address):
    pubmed.add(Record("7", abstract=""))
    case = Cases(library).add("Fictional", "melanoma", ["BRAF V600E"])
    added = library.add([Paper(pmid="1"), Paper(pmid="7")], collection=case.collection)
    press(client, client.get(address), "Fetch the abstracts")
    assert library.get(1).assessment.paper.abstract
    assert "Fetch the abstracts" not in text_of(client.get(address))
    assert library.undo_addition(added.addition).deleted == 2
