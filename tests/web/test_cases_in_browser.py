# ruff: noqa: F811
"""The analyst's work on a report, and cases kept apart, in Chromium against `evitier serve`."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.board import SHARED, civic_items, readable, two_cases
from support.browser import chromium, drop_file, new_page
from support.cases import curate, item, suggesting
from support.served import served
from support.services import Record, civic, eutils  # noqa: F401
from support.stored import EXAMPLE

from evitier.cases import Cases
from evitier.library import Query

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def opened(browser, library):
    with served(library.path) as address, new_page(browser, base_url=address) as page:
        yield page


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return readable(Path(download.value.path()).read_bytes())


def row(page, title):
    return page.locator("details.row").filter(has=page.locator(".name > b", has_text=title))


def papers_of(page, name):
    page.get_by_role("link", name="Cases", exact=True).click()
    page.get_by_role("link", name=name, exact=True).click()
    page.get_by_role("link", name="in this case").click()
    expect(page.locator("#scope")).to_contain_text(name)


def tick(page, title):
    page.get_by_label(f"Tick {title}").check()


def test_from_an_empty_library_to_a_report(browser, library, civic, eutils):
    civic.items, addresses = civic_items(), []
    with opened(browser, library) as page:
        page.on("request", lambda request: addresses.append(request.url))
        page.goto("/")
        page.get_by_role("link", name="New case").click()
        expect(page.get_by_label("Name")).to_be_focused()
        page.keyboard.type("Patient Ash")
        page.keyboard.press("Tab")
        page.keyboard.type("melano")
        expect(page.locator("#diseases option").first).to_have_attribute("value", "melanoma")
        page.keyboard.type("ma")
        page.keyboard.press("Tab")
        page.keyboard.type("BRFA p.Val600Glu")
        page.get_by_role("button", name="BRAF V600E").press("Enter")
        expect(page.get_by_role("button", name="Make the report")).to_be_focused()
        page.keyboard.press("Enter")

        page.get_by_role("button", name="Get the knowledge bases").click()
        expect(page.locator(".name > b")).to_have_text(["Vemurafenib", "Dabrafenib"])
        page.get_by_text("Search PubMed").click()
        query = page.locator("#pubmed code").inner_text()
        assert not eutils.requests
        page.get_by_role("button", name="Send this search").click()
        expect(page.get_by_text("PubMed has nothing")).to_be_visible()
        assert eutils.requests[0].form["term"] == query

        dabrafenib, vemurafenib = row(page, "Dabrafenib"), row(page, "Vemurafenib")
        dabrafenib.locator("> summary").press("Enter")
        dabrafenib.get_by_label("Comment on this row").fill("Not funded")
        dabrafenib.get_by_role("button", name="Drop the row").click()
        expect(dabrafenib).to_have_count(0)
        page.get_by_role("button", name="Undo").click()
        expect(dabrafenib.locator("> summary")).to_contain_text("Not funded")
        vemurafenib.locator("> summary").press("Enter")
        vemurafenib.get_by_role("button", name="Drop the paper: PMID 90000004").click()
        expect(page.get_by_role("button", name="Restore: PMID 90000004")).to_be_visible()
        vemurafenib.get_by_label("Comment on this row").fill("First choice")
        workbook = downloaded(page, page.get_by_role("link", name="Excel"))
        assert all(text in workbook for text in ("First choice", "Not funded", "dropped: PMID 90000004"))
        drop_file(page, EXAMPLE)
        expect(page.get_by_role("link", name="9 in this case")).to_be_visible()
        assert not [
            each
            for each in (*addresses, page.title())
            if any(word in each for word in ("Ash", "600", "melano"))
        ]


def test_a_new_paper_is_confirmed_or_rejected_and_cited_abstracts_are_fetched(browser, library, eutils):
    curate(library, item("EGFR T790M", "Examplinib", level="A", pmid="99000001"))
    library.add([suggesting("EGFR C797S", drug) for drug in ("newtinib", "oddtinib")])
    Cases(library).add("Patient Ash", "NSCLC", ["EGFR T790M", "EGFR C797S"])
    trial = "We randomly assigned 438 patients with EGFR T790M lung cancer to examplinib or chemotherapy."
    eutils.add(Record("99000001", abstract=trial))
    with opened(browser, library) as page:
        page.goto("/cases/1")
        page.get_by_role("button", name="Reject: Oddtinib").click()
        expect(page.locator("#report")).not_to_contain_text("Oddtinib")
        page.get_by_role("button", name="Confirm: Newtinib").click()
        expect(row(page, "Newtinib").locator("> summary .grade")).to_have_text("confirmed B")

        page.get_by_text("Get cited abstracts").click()
        assert not eutils.requests
        page.get_by_role("button", name="Fetch them").click()
        expect(row(page, "Examplinib").locator("> summary")).to_contain_text("438 patients")
        expect(page.get_by_text("Get cited abstracts")).to_have_count(0)
    assert [request.form["id"] for request in eutils.requests] == ["99000001"]


def test_deciding_on_the_report_and_looking_again(browser, library):
    both = item("EGFR T790M", "Examplinib", level="A"), item("EGFR T790M", "Weakinib", level="C")
    curate(library, *both)
    cases = Cases(library)
    cases.add("Patient Ash", "NSCLC", ["EGFR T790M"])
    with opened(browser, library) as page:
        page.goto("/cases/1")
        page.locator("#more-loose > summary").click()
        (weak := row(page, "Weakinib")).locator("> summary").press("Enter")
        weak.get_by_role("button", name="Put on the sheet").press("Enter")
        expect(weak.get_by_role("button", name="Take off the sheet")).to_be_focused()

        weak.get_by_text("Grade or overrule").click()
        weak.get_by_label("Reason").fill("Mine")
        cases.decide(1, "weakinib", verdict="avoid", reason="Theirs")
        weak.get_by_role("button", name="Save the decision").click()
        expect(page.get_by_role("alert")).to_contain_text("Someone else decided")
        expect(weak.locator("> summary")).to_contain_text("Theirs")
        expect(weak.get_by_label("Reason")).to_have_value("Mine")
        weak.get_by_role("button", name="Save the decision").click()
        expect(weak.locator("> summary")).to_contain_text("The board: Mine")

        cases.sign(1, "The chair")
        curate(library, both[0], item("EGFR T790M", "Newtinib", level="A"))
        page.goto("/cases")
        expect(page.locator(".look-again")).to_contain_text("New option: Newtinib")
        page.get_by_role("link", name="Patient Ash", exact=True).click()
        expect(page.locator("#changes")).to_contain_text("Weakinib: was “early evidence”")
        expect(page.locator("#gone")).to_contain_text("Picked for the sheet · The board: Mine")
        page.get_by_role("button", name="Forget: Weakinib").click()
        expect(page.locator("#gone")).to_have_count(0)


def test_a_note_belongs_to_its_case(browser, library):
    two_cases(library)
    library.note(SHARED, "An old note")
    with opened(browser, library) as page:
        page.goto("/")
        papers_of(page, "Patient Ash")
        page.get_by_role("link", name="A paper that both hold").click()
        page.get_by_label("Note for the board").fill("Ash relapsed")
        page.get_by_role("button", name="Confirm").first.click()
        expect(page.locator(".note")).to_have_text("Ash relapsed")

        papers_of(page, "Patient Birch")
        tick(page, "A paper that both hold")
        bar = page.locator("#ticked")
        with page.expect_popup() as report:
            bar.get_by_role("button", name="Board report").click()
        expect(report.value.locator("h1")).to_have_text("Patient Birch")
        files = [
            downloaded(page, bar.get_by_role("button", name=name, exact=True)) for name in ("Excel", "RIS")
        ]
        for text in (page.content(), report.value.content(), *files):
            assert not [word for word in ("Ash", "Case #1", "An old note") if word in text]
        bar.get_by_text("Organise").click()
        bar.get_by_label("own notes too").check()
        assert "An old note" in downloaded(page, bar.get_by_role("button", name="RIS", exact=True))
        page.goto("/cases/1")
        expect(page.locator("#notes")).to_contain_text("Ash relapsed")


def test_deleting_one_cases_papers_leaves_anothers(browser, library):
    _, birch = two_cases(library)
    with opened(browser, library) as page:
        page.goto("/")
        papers_of(page, "Patient Ash")
        tick(page, "A paper that both hold")
        page.get_by_role("button", name="Tick this page").click()
        page.get_by_text("Organise").click()
        page.get_by_role("button", name="Delete from the library").click()
        expect(page.locator(".held")).to_have_text("A paper that both hold In the case “Patient Birch”.")
        page.get_by_role("button", name="Delete 1 and spare 1").click()
        page.get_by_role("link", name="Edit or rename").click()
        page.get_by_role("link", name="Delete the case").click()
        page.get_by_role("button", name="Delete the case").click()
        expect(page.locator(".cases tbody tr")).to_have_count(1)
    assert [case.name for case in Cases(library)] == ["Patient Birch"]
    assert len(library) == len(library.ids(Query(collection=birch.collection))) == 2


def test_ticks_belong_to_a_case_and_are_right_after_back(browser, library):
    two_cases(library)
    with opened(browser, library) as page:
        count = page.locator("#ticked-count")
        page.goto("/")
        papers_of(page, "Patient Ash")
        tick(page, "A paper that both hold")
        tick(page, "A paper of the first alone")
        papers_of(page, "Patient Birch")
        expect(page.locator(".tick :checked")).to_have_count(0)
        tick(page, "The second one's paper")
        with page.expect_popup() as report:
            page.get_by_role("button", name="Board report").click()
        expect(report.value.locator(".paper h2")).to_have_text(["The second one's paper"])

        papers_of(page, "Patient Ash")
        expect(count).to_have_text("2 ticked")
        page.get_by_role("button", name="List them").click()
        expect(page.get_by_role("heading", name="Ticked papers")).to_be_visible()
        page.get_by_label("Tick A paper that both hold").uncheck()
        page.go_back()
        expect(count).to_have_text("1 ticked")
        expect(page.get_by_label("Tick A paper that both hold")).not_to_be_checked()
        expect(page.get_by_label("Tick A paper of the first alone")).to_be_checked()

        page.get_by_role("link", name="Search the whole library").click()
        tick(page, "The second one's paper")
        page.get_by_text("Organise").click()
        page.locator("#into-case").select_option(label="Patient Ash")
        page.get_by_role("button", name="Add to the case").click()
        expect(page.locator("#total")).to_have_text("3 papers.")
        page.go_back()
        expect(page.locator("#scope")).to_have_count(0)
        expect(page.locator(".tick :checked")).to_have_count(0)


def test_nothing_typed_is_lost_to_a_colleague_or_a_server_that_stops(browser, library, civic):
    ash, _ = two_cases(library)
    civic.items = civic_items()
    library.download_civic()
    with new_page(browser) as page:
        with served(library.path) as address:
            page.goto(f"{address}/cases/{ash.id}")
            vemurafenib = row(page, "Vemurafenib")
            vemurafenib.locator("> summary").press("Enter")
            Cases(library).comment(ash, "therapy:vemurafenib", "Theirs")
            (comment := vemurafenib.get_by_label("Comment on this row")).fill("Mine")
            page.keyboard.press("Tab")
            expect(vemurafenib.locator("> summary")).to_contain_text("Theirs Mine")
            expect(comment).to_have_value("Theirs\n\nMine")
            expect(page.get_by_role("alert")).to_contain_text("Someone else")
            expect(vemurafenib.get_by_role("button", name="Saved")).to_be_focused()

            page.get_by_role("link", name="Edit or rename").click()
            page.get_by_label("Name").fill("Patient Birch")
            page.keyboard.press("Enter")
            expect(page.locator("#problem")).to_contain_text("already a case")
        page.get_by_label("Comment").fill("A long history")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#trouble")).to_contain_text("does not answer")
        expect(page.get_by_label("Comment")).to_have_value("A long history")


def test_only_open_rows_have_live_forms_and_a_draft_in_a_closed_one_is_saved(browser, library):
    curate(library, *(item("EGFR T790M", drug, level="A") for drug in ("Alphinib", "Betinib")))
    (cases := Cases(library)).add("Patient Ash", "NSCLC", ["EGFR T790M"])
    with opened(browser, library) as page:
        page.goto("/cases/1")
        expect(page.locator(".row form")).to_have_count(0)
        (first := row(page, "Alphinib")).locator("> summary").press("Enter")
        first.get_by_role("button", name="Take off the sheet").click()
        expect(first.get_by_role("button", name="Put on the sheet")).to_be_visible()
        expect(row(page, "Betinib").locator("form")).to_have_count(0)

        (second := row(page, "Betinib")).locator("> summary").press("Enter")
        page.route("**/comment", lambda route: route.abort())
        second.get_by_label("Comment on this row").fill("Typed offline")
        page.get_by_role("heading", level=1).click()
        expect(page.get_by_role("alert")).to_be_visible()
        page.add_init_script("window.fetch = ((real) => (to, how) => real(`${to}?again`, how))(fetch)")
        page.reload()
        expect(second.locator("> summary")).to_contain_text("Typed offline")

        with new_page(browser, java_script_enabled=False) as plain:
            plain.goto(page.url)
            row(plain, "Alphinib").locator("> summary").press("Enter")
            row(plain, "Alphinib").get_by_role("button", name="Drop the row").click()
            expect(plain.get_by_role("button", name="Restore: Alphinib")).to_be_visible()
    assert cases.get(1).row_comments == {"therapy:betinib": "Typed offline"}


def test_the_signer_is_told_of_an_open_question(browser, library):
    Cases(library).add("Patient Ash", "lung canser", ["EGFR T790M"])
    with opened(browser, library) as page:
        page.goto("/cases/1/sheet")
        sign = page.get_by_role("button", name="Sign anyway")
        expect(sign).to_have_accessible_description(re.compile("diagnosis.*“lung canser”"))
        page.get_by_label("Signed by").fill("The chair")
        sign.click()
        expect(page.locator(".sheet")).to_contain_text(
            re.compile("Version 1.*Unresolved.*“lung canser”", re.S)
        )
