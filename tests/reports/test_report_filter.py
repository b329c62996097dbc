import pytest
from support.assessed import assessed
from support.browser import chromium, new_page

import evitier
from evitier.domain.paper import Paper
from evitier.domain.study import StudyFacts
from evitier.reports.output import write_results

TEXTS = {
    "one": "Treatment of ATM-deficient gastric cancer met its goal, as in follicular lymphoma.",
    "two": "Treatment is hard, and all are resistant. We found HER2 p.Leu755Ser in breast cancer.",
    "three": "ERBB2 amplification and MET in non-small-cell lung cancer: exon 14 in 20 patients.",
    "four": "EGFR exon 19 deletions in lung adenocarcinoma responded to osimertinib.",
    "five": "Small cell lung cancer with an EML4-ALK fusion of anaplastic lymphoma kinase (exons 6 and 20).",
}
FOUND = {
    "ATM": "one",
    "atm": "one",
    "AR": "",
    "MET": "three",
    "HER2": "two three",
    '"HER2"': "two",
    "her2 amp": "three",
    "ERBB2 L755S": "two",
    "p.Leu755Ser": "two",
    "L755*": "two",
    "EGFR ex19del": "four",
    "exon 20": "five",
    "exon 1": "",
    "EGFR exon 19": "four",
    "EGFR exon 19 deletion": "four",
    "EGFR inhibitor": "four",
    "ALK fusion": "five",
    "lymphoma": "one",
    "Tagrisso": "four",
    "stomach cancer": "one",
    "NSCLC": "three four",
    "small cell lung cancer": "five",
    "lung cancer HER2": "three",
    "resistan*": "two",
    "treatm": "one two",
    '"treatm"': "",
    "(.+ [": "one two three four five",
}


@pytest.fixture
def page(tmp_path):
    papers = [Paper(text, title) for title, text in TEXTS.items()]
    write_results(evitier.label(papers), tmp_path / "report.html", "html")
    with chromium() as browser, new_page(browser) as page:
        page.goto((tmp_path / "report.html").as_uri())
        yield page


def test_the_filter_knows_names_and_says_what_it_understood(page):
    def found(words):
        page.get_by_label("Find words").fill(words)
        return set(page.locator("h2").all_inner_texts())

    assert {words: found(words) for words in FOUND} == {words: set(x.split()) for words, x in FOUND.items()}
    found("her2")
    assert "“her2” as ERBB2 (gene)" in page.locator("#understood").inner_text()


def test_the_report_filters_by_study_facts(tmp_path):
    studies = [
        assessed("Series", study=StudyFacts("observational", participants=40)),
        assessed("Failed", study=StudyFacts("randomised trial", "2/3", 200, result="negative")),
        assessed("Pivotal", "A", study=StudyFacts("randomised trial", "3", 1600, result="positive")),
    ]
    write_results(studies, tmp_path / "report.html", "html")
    with chromium() as browser, new_page(browser) as page:
        page.goto((tmp_path / "report.html").as_uri())
        page.check("#level-B")
        assert page.locator("h2").all_inner_texts() == ["Pivotal", "Failed", "Series"]
        page.select_option("[name=min_participants]", "100")
        page.select_option("[name=phase]", "3")
        assert page.locator("h2").all_inner_texts() == ["Pivotal", "Failed"]
        page.select_option("[name=result]", "negative")
        assert page.locator("h2, .mark.result").all_inner_texts() == ["Failed", "Negative trial"]
