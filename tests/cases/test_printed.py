import re

import pytest
from support.browser import chromium, new_page
from support.cases import curate, item, suggesting

from evitier.cases import write_report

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
