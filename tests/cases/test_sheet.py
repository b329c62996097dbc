import re
import shutil
import subprocess

import docx
import lxml.html
import pytest
from support.browser import chromium, new_page
from support.cases import curate, item, suggesting

T790M = "EGFR T790M"
NAME = 'Case "7" </style><script>alert(1)</script> \\ \x0b&'
PEOPLES = ("ECOG 1", "Chosen and ordered", "ESCAT I-A", "SAGA", "Long QT", "Refer <b>", "signed by The chair")


@pytest.fixture
def files(cases, tmp_path):
    """A usual case's sheet, as a page and for Word."""
    drugs = [f"Drug{number}inib" for number in range(30)]
    curate(
        cases.library,
        *(item(T790M, drug, level="A") for drug in drugs),
        *(item(T790M, f"Anti{drug}", "resistance", "A") for drug in drugs),
    )
    cases.library.add([suggesting(T790M, "newtinib")])
    variants = ["EGFR ex19del, T790M, TP53 R273H, MET amplification, ALK negative"]
    case = cases.add(NAME, "NSCLC", variants, "ECOG 1", priors=["erlotinib: progressed"])
    cases.pick(case, [*drugs[:3], "newtinib"])
    cases.decide(case, drugs[0], grade="ESCAT I-A")
    cases.decide(case, drugs[9], verdict="avoid", reason="Long QT")
    cases.add_therapy(case, "SAGA")
    cases.recommend(case, "Refer <b>.\nReview in May.")
    cases.sign(case, "The chair")
    for path in (paths := (tmp_path / "sheet.html", tmp_path / "sheet.docx")):
        cases.write(case, path, sheet=True)
    return paths


def test_both_formats_set_peoples_words_apart_and_quote_a_suggestion(files):
    page, document = lxml.html.parse(files[0]), docx.Document(files[1])
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    paragraphs = [each for part in (document, *cells) for each in part.paragraphs]

    def in_word(style):
        return {each.text for each in paragraphs if each.style.name == style}

    def on_page(name):
        return {each.text_content() for each in page.xpath(f"//p[@class='as-{name}']")}

    assert in_word("Board Decision") == on_page("board")
    assert all(any(words in text for text in on_page("board")) for words in PEOPLES)
    assert not [text for text in on_page("board") if "CIViC" in text or "Drug" in text]
    assert in_word("Model Suggestion") == on_page("suggested") >= {"“This is what it found of newtinib.”"}
    assert [table.style.name for table in document.tables] == ["Sheet Table"] * 4
    assert page.xpath("string(//h1)") == document.paragraphs[1].text == NAME.replace("\x0b", "")


def test_a_usual_sheet_prints_on_one_page(files):
    with chromium() as browser, new_page(browser) as page:
        page.goto(files[0].as_uri())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_usual_sheet_is_one_page_of_word(files, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", files[1]], cwd=tmp_path, check=True
    )
    assert len(re.findall(rb"/Type\s*/Page\b", (tmp_path / "sheet.pdf").read_bytes())) == 1


def test_the_sheet_names_all_that_is_to_be_avoided_for_one_reason_in_one_row(cases, tmp_path):
    curate(cases.library, *(item(T790M, f"Drug{number}inib", "resistance", "A") for number in range(5)))
    cases.write(
        cases.add("Ash", "NSCLC", [T790M], priors=["drug3inib: ongoing"]), path := tmp_path / "a.docx"
    )
    rows = [[cell.text for cell in row.cells] for row in docx.Document(path).tables[-1].rows[1:]]
    assert [row[0] for row in rows] == ["Drug3inib", "Drug0inib"]
    assert rows[0][1].endswith("Ongoing.")
    assert rows[1][1].endswith("Avoid for the same reason: Drug1inib; Drug2inib; Drug4inib.")


def test_a_long_panel_names_every_driver_and_says_when_nothing_is_actionable(cases, tmp_path):
    curate(cases.library, item("BRAF V600E"))
    genes = "APC ARID1A CDKN2A FBXW7 KEAP1 KMT2D RB1 RNF43 SMAD4 STK11 TP53 B2M".split()
    cases.write(cases.add("Ash", "NSCLC", [f"{gene} deletion" for gene in genes]), path := tmp_path / "a.txt")
    text = path.read_text(encoding="utf-8")
    assert all(f"{gene} Deletion" in text for gene in genes)
    assert "Further drivers" in text
    assert "Nothing is actionable" in text


def test_the_sheet_credits_and_links_each_source(cases, tmp_path):
    curate(cases.library, item(T790M))
    cases.write(cases.add("Ash", "NSCLC", [T790M]), path := tmp_path / "a.txt")
    text = " ".join(path.read_text(encoding="utf-8").split())
    assert re.search(r"CIViC as of \d+ \w+ \d{4}, https://civicdb.org \(Griffith et al. 2017; CC0\)", text)
