import csv

import openpyxl
import pytest

import evitier
from evitier.domain.paper import Paper
from evitier.library import Library

TRIAL = Paper(
    "In this randomised phase 3 trial, we assigned 1,419 patients with EGFR-mutated lung cancer to"
    " osimertinib or chemotherapy. The primary endpoint was overall survival. Overall survival did not differ"
    " between the groups (hazard ratio 0.97; 95% CI 0.81 to 1.16; P=0.74). The trial did not meet its"
    " primary endpoint.",
    "A fictional trial",
    id="1",
    pmid="90000001",
)
CELLS = Paper(
    "We knocked down KRAS in three cell lines and in mice. Growth slowed in vitro.", "Cells", id="2"
)


@pytest.fixture(scope="module")
def results():
    return evitier.label([CELLS, TRIAL])


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_row_has_the_facts_before_the_sentences(results, tmp_path):
    results.save(tmp_path / "table.csv")
    _, row = read_csv(tmp_path / "table.csv")
    facts = [row[name] for name in ("design", "phase", "participants", "result", "main_effect", "genes")]
    assert facts == ["randomised trial", "3", "1419", "negative", "OS HR 0.97 (95% CI 0.81 to 1.16)", "EGFR"]
    assert (row["intervention_phrase"], row["comparator_phrase"]) == ("osimertinib", "chemotherapy")
    assert row["population"].startswith("In this randomised phase 3 trial")
    assert float(row["strength"]) == results[1].strength
    assert list(row).index("result") < list(row).index("conclusion") < list(row).index("probability_A")


def test_the_columns_do_not_depend_on_what_was_found(results):
    assert list(results[:1].to_frame()) == list(results.to_frame())


@pytest.mark.parametrize("is_from_library", [False, True])
def test_the_first_sheet_is_fit_to_hand_round(results, tmp_path, is_from_library):
    if is_from_library:
        (library := Library(tmp_path / "library.sqlite")).add(results)
        library.export(tmp_path / "table.xlsx", [1, 2])
    else:
        results.save(tmp_path / "table.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx").active
    row = {heading.value: cell for heading, cell in zip(sheet[1], sheet[3], strict=True)}
    assert " ".join(row) == (
        "PMID Title Year Level Design Size Population Intervention Comparator Result Conclusion Remarks"
    )
    assert row["PMID"].hyperlink.target == "https://pubmed.ncbi.nlm.nih.gov/90000001/"
    assert (row["Design"].value, row["Size"].value) == ("Randomised phase 3", 1419)
    assert row["Result"].value == "Negative: missed its endpoint\nOS HR 0.97 (95% CI 0.81 to 1.16)"
    assert row["Level"].value.endswith("(model)")
    assert all(cell.alignment.wrap_text for cell in row.values())
    assert sheet.row_dimensions[3].height > 4 * 14
    assert (sheet.page_setup.orientation, sheet.sheet_properties.pageSetUpPr.fitToPage) == ("landscape", True)


def test_the_second_sheet_has_every_column(results, tmp_path, caplog):
    results.save(tmp_path / "table.xlsx")
    _, sheet, guide = openpyxl.load_workbook(tmp_path / "table.xlsx").worksheets
    row = {heading.value: cell for heading, cell in zip(sheet[1], sheet[3], strict=True)}
    assert (row["pmid"].value, row["pmid"].hyperlink.target) == (
        "90000001",
        "https://pubmed.ncbi.nlm.nih.gov/90000001/",
    )
    assert (row["participants"].value, row["participants"].number_format) == (1419, "#,##0")
    assert row["conclusion"].alignment.wrap_text
    assert not row["abstract"].alignment.wrap_text
    assert (sheet.freeze_panes, sheet.page_setup.orientation) == ("D2", "landscape")
    assert sheet.auto_filter.ref == sheet.dimensions
    assert "A model read each abstract" in guide["B2"].value
    assert [paper.title for paper in evitier.read(tmp_path / "table.xlsx")] == ["Cells", "A fictional trial"]
    assert not caplog.records


def test_a_library_exports_the_strength_that_it_sorts_by(results, tmp_path):
    library = Library(tmp_path / "library.sqlite")
    library.add(results)
    library.review(1, ["A"])
    library.export(tmp_path / "table.csv")
    found = [(row["title"], float(row["strength"])) for row in read_csv(tmp_path / "table.csv")]
    assert found == [(entry.heading, entry.record()["strength"]) for entry in library.entries("")]
    assert found[0] == ("Cells", pytest.approx(0.95, abs=0.05))
