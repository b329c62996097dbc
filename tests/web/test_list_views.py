"""The list of papers and its two queues offer what their own job needs."""

import csv

import lxml.html
import pytest
from support.browser import chromium, new_page
from support.drafted import drafted, finding, write_snapshot
from support.served import served

FINDINGS = "/?by=finding&review=unreviewed&order=doubt"


@pytest.fixture(autouse=True)
def paper(library):
    library.add([drafted()], collection="Skin")


def shown(client, address, path):
    return lxml.html.fromstring(client.get(address).text).xpath(path)


@pytest.mark.parametrize(
    ("address", "names"),
    [
        ("/?", "design phase min_participants result"),
        ("/?review=unreviewed&order=doubt", "review scope"),
        (FINDINGS, "civic review effect evidence_type"),
    ],
)
def test_each_view_shows_its_own_filters_and_folds_the_rest(client, library, tmp_path, address, names):
    library.use_civic(write_snapshot(tmp_path / "evidence.tsv"))
    unfolded = shown(client, address, "//*[@id='search']//select[not(ancestor::details[not(@open)])]/@name")
    assert unfolded == ["collection", *names.split(), "order"]
    assert shown(client, f"{address}&gene=BRAF", "//*[@id='search']//details[@open]")


def test_the_queue_of_findings_exports_what_was_checked_even_when_it_is_empty(client, library):
    accepted, rejected = library.get(1).findings
    library.accept_finding(1, accepted.key)
    for _ in ("with a suggestion left", "with none"):
        (link,) = shown(client, FINDINGS, "//a[@aria-label='Checked draft evidence, TSV']/@href")
        rows = csv.DictReader(client.get(link).text.splitlines(), delimiter="\t")
        assert [row["molecular_profile"] for row in rows] == ["BRAF V600E"]
        library.reject_finding(1, rejected.key)


@pytest.mark.parametrize("words", ["melanoma", "nowhere"])
def test_clearing_the_filters_stays_in_the_collection_and_the_queue(client, words):
    address = f"{FINDINGS}&collection=Skin&q={words}"
    assert shown(client, address, "//a[contains(., 'lear the')]/@href") == [
        "/?review=unreviewed&collection=Skin&by=finding&order=doubt"
    ]


def test_own_notes_are_offered_only_where_there_are_some(client, library):
    offers = "//a[contains(@href, 'own_notes=true')]"
    assert not shown(client, "/?collection=Skin", offers)
    library.note(1, "An old note")
    assert len(shown(client, "/?collection=Skin", offers)) == 3


@pytest.mark.parametrize("address", ["/", "/export?format=html"])
def test_a_level_shows_whether_a_model_civic_or_a_reader_gave_it(client, library, tmp_path, address):
    def origin():
        return shown(client, address, "//article//*[contains(@class, 'badge')]/@class")[0].split()[-1]

    assert origin() == "by-suggested"
    library.use_civic(write_snapshot(tmp_path / "evidence.tsv"))
    assert origin() == "by-civic"
    library.review(1, ["C"])
    assert origin() == "by-reader"


def test_the_papers_show_two_suggestions_each_and_the_queue_shows_all(library):
    expect = pytest.importorskip("playwright.sync_api").expect
    profiles = ["KIT D816V", "KRAS G12C", "EGFR T790M", "ALK L1196M"]
    library.add([drafted("98000002", [finding(each, ["imatinib"]) for each in profiles], [("Other.", [])])])
    with chromium() as browser, served(library.path) as address, new_page(browser) as page:
        lines = page.locator(".curating[data-paper='2'] li:visible")
        page.goto(address)
        expect(lines).to_have_count(2)
        page.get_by_role("link", name="2 more suggestions").click()
        expect(lines).to_have_count(4)
        page.goto(address + FINDINGS)
        expect(lines).to_have_count(4)
        expect(page.get_by_text("more suggestions")).to_be_hidden()
