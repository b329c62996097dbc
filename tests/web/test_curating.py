import csv

import lxml.html
import pytest
from support.browser import chromium, new_page
from support.drafted import RESISTANCE, drafted, finding, write_snapshot
from support.pages import press, text_of
from support.served import served

API = "/api/v1/papers/1/findings"


@pytest.fixture(autouse=True)
def keys(library, tmp_path):
    library.add([drafted()])
    library.use_civic(write_snapshot(tmp_path / "evidence.tsv"))
    return [each.key for each in library.get(1).findings]


def states(library):
    return [each.state for each in library.get(1).findings]


@pytest.mark.parametrize("address", ["/", "/papers/1", "/export?format=html"])
def test_each_view_has_the_lines_their_sentences_and_civics_items(client, address):
    response = client.get(address)
    text = text_of(response)
    assert "Suggested BRAF V600E in melanoma · vemurafenib: benefit · level B · ORR 61%" in text
    assert "in CIViC from this paper Of those with BRAF V600E, 61% responded to vemurafenib." in text
    assert "NRAS Q61K in melanoma · trametinib: unclear · level B new to CIViC" in text
    assert "CIViC BRAF V600E in Melanoma · Vemurafenib: benefit · level B · EID1" in text
    assert 'href="https://civicdb.org/links/evidence_items/1"' in response.text


def test_names_stay_text(client, library):
    library.add(
        [drafted("98000002", [finding("<img src=x>", ["<script>x</script>"])], [("<i>Other</i> text.", [])])]
    )
    key = library.get(2).findings[0].key
    for address in ("/papers/2", f"/papers/2/findings/{key}", "/export?format=html"):
        assert not lxml.html.fromstring(client.get(address).text).xpath("//main//img | //main//script")


def test_buttons_work_without_scripts_and_twice(client, library):
    shown = client.get("/papers/1?collection=")
    press(client, shown, "Accept")
    accepted = press(client, shown, "Accept")
    assert states(library) == ["accepted", "suggested"]
    assert press(client, shown, "Reject").status_code == 409
    assert "Give its direction" in text_of(press(client, accepted, "Accept"))
    press(client, accepted, "Accept", claim="supports:resistance")
    press(client, accepted, "Undo")
    press(client, accepted, "Undo")
    assert states(library) == ["suggested", "accepted"]


def test_a_refused_form_keeps_what_was_typed(client, library, keys):
    form = client.get(f"/papers/1/findings/{keys[0]}")
    refused = press(client, form, "Save the finding", therapies="vemurafinnib", level="D")
    assert (refused.status_code, states(library)) == (400, ["suggested", "suggested"])
    assert "Did you mean vemurafenib" in text_of(refused)
    assert "dabrafenib: benefit · level D" in text_of(
        press(client, refused, "Save the finding", therapies="Tafinlar")
    )


def test_a_page_of_an_earlier_abstract_decides_nothing(client, library, keys):
    assert client.post(f"/papers/1/findings/{keys[0]}/accept?seen=other").status_code == 409
    assert states(library) == ["suggested", "suggested"]


def test_the_api_decides_and_exports(client, keys):
    def after(path, body=None):
        return [each["state"] for each in client.post(API + path, json=body).json()]

    assert after(f"/{keys[0]}/accept") == ["accepted", "suggested"]
    assert client.post(f"{API}/{keys[1]}/accept").status_code == 400
    assert after(f"/{keys[0]}/edit", {"level": "C"}) == ["edited", "suggested"]
    assert after(f"/{keys[1]}/reject") == ["edited", "rejected"]
    assert after("", RESISTANCE) == after("", RESISTANCE) == ["edited", "rejected", "added"]
    assert after(f"/{keys[0]}/undo") == ["suggested", "rejected", "added"]
    assert client.post(f"{API}/none/reject").status_code == 404
    assert client.post(API, json=RESISTANCE | {"drug": "x"}).status_code == 422
    (found,) = client.get("/api/v1/search?by=finding&civic=new").json()["results"]
    assert found["standing_findings"] == client.get(API).json()
    assert found["curated_findings"][0]["url"].endswith("/evidence_items/1")
    table = client.get("/api/v1/findings?by=finding&civic=new").text
    assert [row["molecular_profile"] for row in csv.DictReader(table.splitlines(), delimiter="\t")] == [
        "BRAF V600K"
    ]
    assert client.get("/export?format=findings.tsv&by=finding&civic=new").text == table
    assert client.get("/api/v1/findings/names?kind=therapy&typed=Tagris").json() == ["osimertinib"]


def test_a_curator_works_through_the_queue_in_chromium(library):
    expect = pytest.importorskip("playwright.sync_api").expect
    with chromium() as browser, served(library.path) as address, new_page(browser) as page:
        page.goto(address)
        page.get_by_role("link", name="Findings", exact=True).click()
        origins = page.locator(".curating .origin")
        page.get_by_role("button", name="Accept BRAF").dblclick(delay=150)
        expect(origins).to_have_text(["Accepted", "Suggested"])
        page.get_by_role("button", name="Accept NRAS").click()
        page.get_by_label("What the paper shows").select_option("supports:resistance")
        page.get_by_role("link", name="Add a finding").click()
        form = page.locator(".finding-form")
        form.get_by_label("Molecular profile").fill("TP53 mutant")
        page.get_by_role("button", name="Accept NRAS").click()
        expect(origins).to_have_text(["Accepted", "Accepted"])
        form.locator("[name=type]").select_option("prognostic")
        expect(form.locator("[name=therapies]")).to_be_disabled()
        form.locator("[name=direction]").select_option("supports")
        form.locator("[name=significance]").select_option("poor outcome")
        form.get_by_role("button", name="Save the finding").click()
        expect(page.locator(".curating .said").last).to_contain_text("TP53 Mutation · poor outcome")
        expect(page.locator("#total")).to_have_text("0 papers.")
    assert states(library) == ["accepted", "accepted", "added"]


@pytest.mark.parametrize("brackets", ["(BRAF V600E OR braf v600k)", "( BRAF V600E OR BRAF p.V600K )"])
def test_brackets_survive_the_form_and_an_export(client, keys, brackets):
    expected = "BRAF Amplification AND ( BRAF V600E OR BRAF V600K )"
    form = client.get(f"/papers/1/findings/{keys[0]}")
    press(client, form, "Save the finding", profile=f"BRAF amp AND {brackets}")
    form = client.get(f"/papers/1/findings/{keys[0]}")
    assert lxml.html.fromstring(form.text).xpath("//input[@name='profile']/@value") == [expected]
    press(client, form, "Save the finding", level="C")
    table = client.get("/export?format=findings.tsv").text
    assert next(csv.DictReader(table.splitlines(), delimiter="\t"))["molecular_profile"] == expected
