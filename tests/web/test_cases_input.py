"""Files, answers and overrulings through the API, and on the page in Chromium."""

import pytest
from support.browser import chromium, drop_file, new_page
from support.served import served

CASES = "/api/v1/cases"
TABLE = "Sample,Gene,Protein change\nA,EGFR,L858R\nB,KRAS,G12C\n"


def test_a_file_an_answer_and_an_overruling_through_the_api(client):
    files = {"file": ("calls.csv", TABLE)}
    assert client.post(f"{CASES}/files", files=files).json()["samples"] == ["A", "B"]
    read = client.post(f"{CASES}/files", files=files, data={"sample": "A"}).json()
    assert (read["rows_read"], read["alterations"][0]["name"]) == (1, "EGFR L858R")
    patient = {"disease": "NSCLC", "variants": ["banana"], "files": [read["reading"]]}
    assert client.post(f"{CASES}/report", json=patient).json()["variants"] == ["EGFR L858R"]

    here = f"{CASES}/{client.post(CASES, json=patient | {'name': 'One'}).json()['id']}"
    ignored = client.post(f"{here}/answer", json={"question": "banana", "answer": None}).json()
    assert ignored["understood"][1]["status"] == "ignored"
    client.post(
        f"{here}/overrule", json={"alteration": "EGFR L858R", "oncogenicity": "benign", "reason": "A test"}
    )
    (judged,) = client.get(f"{here}/report").json()["alterations"]
    assert (judged["oncogenicity"], judged["basis"]) == ("benign", "A test")


def test_bad_files_are_the_senders_mistake(client):
    refused = client.post(f"{CASES}/files", files={"file": ("report.pdf", b"%PDF-1.7")})
    assert (refused.status_code, "a PDF" in refused.json()["detail"]) == (400, True)
    assert client.post(f"{CASES}/report", json={"files": ["calls.vcf"]}).status_code == 400


def test_dropping_a_file_ignoring_a_line_and_overruling_on_the_page(library, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    (file := tmp_path / "calls.csv").write_text(TABLE)
    passengers = "\n".join(f"TTN A{codon}T" for codon in range(100, 400))
    with chromium() as browser, served(library.path) as address, new_page(browser, base_url=address) as page:
        page.goto("/cases/new")
        page.get_by_label("Name").fill("One")
        page.get_by_label("Variants").fill(f"{passengers}\nEGFR banana")
        expect(page.locator("#understanding li:visible")).to_have_count(40)
        page.get_by_role("button", name="Ignore this line").click()
        expect(page.locator("#tally")).to_contain_text("0 questions")
        drop_file(page, file)
        page.locator("#sample-choice select").select_option("B")
        page.get_by_role("button", name="Read this sample").click()
        expect(page.locator("li.file")).to_contain_text("KRAS G12C")
        page.get_by_role("button", name="Make the report").click()

        page.get_by_text("Overrule an oncogenicity").click()
        overruling = page.locator("#overruling")
        overruling.get_by_label("Alteration").fill("TTN A100T")
        overruling.get_by_label("Your judgement").select_option("likely oncogenic")
        overruling.get_by_label("Reason").fill("Seen in our cohort")
        overruling.get_by_role("button", name="Overrule").click()
        expect(page.locator(".alterations")).to_contain_text("Seen in our cohort")
        expect(page.locator(".alterations")).to_contain_text("1 of 2 rows read")
