import re

import docx
import pypdfium2
import pytest
from support.browser import chromium, new_page
from support.cases import curate, item, suggesting

from evitier.cases import write_report
from evitier.reports.case.sheet import sheet_of

NAME = 'Case "7" </style><script>alert(1)</script> \\'


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.mark.parametrize(("rows", "pages"), [(2, 1), (40, 2)])
def test_the_summary_prints_on_two_pages_at_most_and_rows_open_on_screen(
    cases, browser, tmp_path, rows, pages
):
    drugs = [f"Drug{number}inib" for number in range(rows)]
    curate(
        cases.library,
        *(item("EGFR T790M", f"{drug},Samplemab,Pemetrexed", level="A") for drug in drugs),
        *(item("EGFR Exon 19 Deletion", drug) for drug in drugs),
        *(item("EGFR T790M", drug, "resistance") for drug in drugs),
        *(item("EGFR T790M", f"Other{drug}", disease="melanoma") for drug in drugs),
    )
    cases.library.add([suggesting("EGFR T790M", f"new{drug}") for drug in drugs])
    case = cases.add(NAME, "NSCLC", ["EGFR ex19del, T790M, banana"], "<b>A comment.</b> " * 20)
    write_report(cases.report(case), tmp_path / "case.html")
    with new_page(browser) as page:
        page.goto((tmp_path / "case.html").as_uri())
        assert (page.title(), page.locator(".row").count()) == (NAME, 4 * rows)
        page.locator(".row > summary").first.click(position={"x": 5, "y": 5})
        assert page.locator(".item").first.is_visible()
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == pages
        page.emulate_media(media="print")
        text = page.inner_text("main")
        left_off = sum(map(int, re.findall(r"(\d+) (?:more )?left off", text)))
        assert page.locator(".row:visible").count() + left_off == 4 * rows
        assert "“banana” was not understood" in text


def test_a_full_sheet_shrinks_to_one_page_and_a_longer_one_keeps_its_signature_with_the_recommendation(
    cases, browser, tmp_path
):
    drugs = [f"Drug{number}inib" for number in range(30)]
    curate(cases.library, *(item("EGFR T790M", drug, level="A") for drug in drugs))
    case = cases.recommend(cases.add("Ash", "NSCLC", ["EGFR T790M"]), "Start the first. " * 12)
    pages = {}
    with new_page(browser) as page:
        for count in range(18, 31, 3):
            report = cases.report(cases.pick(case, drugs[:count]))
            write_report(report, tmp_path / "sheet.html", sheet=True)
            page.goto((tmp_path / "sheet.html").as_uri())
            printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
            last = printed[len(printed) - 1].get_textpage().get_text_range()
            assert all(words in last for words in ("Start the first.", "not signed", "no medical device"))
            pages[sheet_of(report).scale < 1, len(printed)] = count
    assert pages.keys() == {(False, 1), (True, 1), (False, 2)}
    write_report(report, tmp_path / "sheet.docx")
    kept = [
        each.text
        for each in docx.Document(tmp_path / "sheet.docx").paragraphs
        if each.paragraph_format.keep_with_next
    ]
    assert (kept[0], kept[2]) == ("Recommendation", "Signature")
