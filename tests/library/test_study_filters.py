import json
import re

import pytest
from fastapi.testclient import TestClient
from support.assessed import assessed
from support.stored import titles

from evitier.domain.study import StudyFacts
from evitier.errors import UsageError
from evitier.library import Query
from evitier.web.guard import Access
from evitier.web.server import create_app

STUDIES = {
    "Series": ("B", 2024, StudyFacts("observational", participants=40)),
    "Pivotal": ("A", 2020, StudyFacts("randomised trial", "3", 600, result="positive")),
    "Failed": ("B", 2021, StudyFacts("randomised trial", "2/3", 200, result="negative")),
    "Planned": ("B", 2025, StudyFacts("protocol", "2")),
}


@pytest.fixture
def studies(library):
    library.add(
        assessed(title, level, year=year, study=each) for title, (level, year, each) in STUDIES.items()
    )
    return library


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"levels": "B"}, ["Pivotal", "Failed", "Series", "Planned"]),
        ({"design": "RCT"}, ["Pivotal", "Failed"]),
        ({"design": ["Randomized-trial", "protocol"], "phase": "2"}, ["Failed", "Planned"]),
        ({"phase": "Phase III"}, ["Pivotal", "Failed"]),
        ({"phase": 3, "result": "negative"}, ["Failed"]),
        ({"min_participants": 200}, ["Pivotal", "Failed"]),
    ],
)
def test_filters(studies, filters, expected):
    assert titles(studies, Query(**filters)) == expected


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"design": "big"}, "no design. Choose from: guideline"),
        ({"phase": "7"}, "no phase"),
        ({"result": "good"}, "positive, negative"),
        ({"min_participants": -1}, "from 0"),
    ],
)
def test_a_wrong_filter_says_what_to_do(filters, message):
    with pytest.raises(UsageError, match=message):
        Query(**filters)


def test_the_command_the_api_and_the_page_filter_alike(studies, run):
    found = run("library", "search", "--db", studies.path, "--phase", "3", "--result", "negative", "--json")
    assert "Failed" in found.out
    assert "Pivotal" not in found.out
    client = TestClient(create_app(studies, Access()), "http://127.0.0.1:8000")
    address = "?design=randomised+trial&phase=&min_participants=100&result=negative"
    answer = client.get(f"/api/v1/search{address}").json()
    assert (answer["total"], "Failed" in json.dumps(answer)) == (1, True)
    page = client.get(f"/{address}").text
    assert re.findall('<option value="([^"]+)" selected', page) == ["randomised trial", "100", "negative"]
    assert "Randomised phase 2/3 · 200 patients · negative: did not meet its endpoint" in page


def test_a_report_keeps_the_order_of_its_search(studies, tmp_path):
    studies.export(tmp_path / "report.html", Query(order="year"))
    page = (tmp_path / "report.html").read_text()
    assert re.findall("<h2>(.*?)</h2>", page) == ["Planned", "Series", "Failed", "Pivotal"]
    assert '<option value="position" selected>' in page


def test_papers_that_a_filter_cannot_judge_are_counted(studies, run):
    studies.add([assessed("Undated", study=StudyFacts("randomised trial", participants=300))])
    assert studies.count_unknown(Query(min_participants=100)) == {"size": 1}
    assert studies.count_unknown(Query(min_participants=100, design="RCT")) == {}
    assert studies.count_unknown(Query(year_to=2030)) == {"year": 1}
    said = run("library", "search", "--result", "positive", "--db", studies.path).err
    assert "their result is not known: 1" in said
    client = TestClient(create_app(studies, Access()), "http://127.0.0.1:8000")
    assert "1 paper whose year is not known" in client.get("/?year_from=2000").text
    assert client.get("/api/v1/search?year_from=2000").json()["unknown_facts"] == {"year": 1}
