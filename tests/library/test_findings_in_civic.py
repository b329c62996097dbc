import csv
import io

import openpyxl
import pytest
from support.drafted import SENTENCES, drafted, finding, write_snapshot

from evitier.domain.civic_values import COLUMNS
from evitier.domain.findings import Term
from evitier.errors import InputError
from evitier.library import Query

ELSEWHERE = {"citation_id": "98000099"}
PAIR = {"therapies": "Dabrafenib,Trametinib"}


def drafts(library, selection=""):
    library.export_findings(file := io.BytesIO(), selection, undecided=True)
    return list(csv.DictReader(io.StringIO(file.getvalue().decode()), delimiter="\t"))


@pytest.mark.parametrize(
    ("ours", "item", "expected"),
    [
        (finding(), {}, "this paper"),
        (finding(), ELSEWHERE, "other papers"),
        (finding(therapies=["Zelboraf"]), ELSEWHERE, "other papers"),
        (finding(therapies=["dabrafenib"]), {}, "new"),
        (finding("BRAF V600K"), {}, "new"),
        (finding("BRAF Mutation"), {}, "this paper"),
        (finding("BRAF Mutation"), ELSEWHERE, "new"),
        (finding(significance="resistance"), {}, "new"),
        (finding(significance="resistance", firm=False), {}, "this paper"),
        (finding(disease=Term("DOID:9256", "colorectal cancer")), {}, "new"),
        (finding(), ELSEWHERE | {"disease": "Skin Melanoma", "doid": "8923"}, "other papers"),
        (finding(), ELSEWHERE | {"disease": "Cancer", "doid": "162"}, "new"),
        (finding(), ELSEWHERE | {"molecular_profile": "BRAF V600K OR BRAF V600E"}, "other papers"),
        (finding(), ELSEWHERE | {"molecular_profile": "BRAF V600E AND NRAS Q61K"}, "new"),
        (finding(therapies=["dabrafenib"]), PAIR | {"therapy_interaction_type": "Combination"}, "new"),
        (finding(therapies=["dabrafenib"]), PAIR | {"therapy_interaction_type": "Substitutes"}, "this paper"),
    ],
)
def test_whether_civic_has_a_claim(library, tmp_path, ours, item, expected):
    library.use_civic(write_snapshot(tmp_path / "evidence.tsv", item))
    library.add([drafted(findings=[ours])])
    assert library.get(1).findings[0].in_civic == expected
    assert library.ids(Query(civic="new", by="finding")) == [1] * (expected == "new")


def test_filters_by_finding_hold_for_one_and_the_same_finding(library, tmp_path):
    library.add([drafted(), drafted("98000002", [finding(confidence=0.99)], SENTENCES[:2])])
    library.use_civic(write_snapshot(tmp_path / "evidence.tsv"))
    queue = Query(review="unreviewed", order="doubt", by="finding")
    new = Query(civic="new", review="unreviewed", by="finding")
    assert library.ids(Query(civic="new")) == [2]
    assert (library.ids(new), library.ids(queue)) == ([1], [1, 2])
    assert [row["molecular_profile"] for row in drafts(library, new)] == ["NRAS Q61K"]
    library.reject_finding(1, library.get(1).findings[1].key)
    assert (library.ids(new), library.ids(queue)) == ([], [2, 1])
    assert library.ids(Query(review="reviewed", by="finding")) == [1]
    assert library.ids(Query(review="reviewed")) == []


def test_drafts_are_in_civics_columns_and_give_no_guess_as_fact(library):
    library.add([drafted(retracted=True)])
    firm, unclear = drafts(library)
    assert tuple(firm)[: len(COLUMNS)] == COLUMNS
    assert {name: firm[name] for name in COLUMNS if firm[name]} == {
        "molecular_profile": "BRAF V600E",
        "disease": "melanoma",
        "doid": "1909",
        "therapies": "vemurafenib",
        "evidence_type": "Predictive",
        "evidence_direction": "Supports",
        "evidence_level": "B",
        "significance": "Sensitivity/Response",
        "evidence_statement": "Of those with BRAF V600E, 61% responded to vemurafenib.",
        "citation_id": "98000001",
        "source_type": "PubMed",
        "evidence_status": "draft",
    }
    assert (unclear["evidence_direction"], unclear["significance"]) == ("", "")
    assert unclear["caution"] == "retracted; direction unclear"
    assert unclear["evidence_statement"] == "'" + SENTENCES[2][0]


def test_drafts_follow_the_reader(library, tmp_path):
    library.add([drafted()])
    firm, unclear = (each.key for each in library.get(1).findings)
    library.reject_finding(1, firm)
    library.accept_finding(1, unclear, "does not support", "sensitivity")
    assert library.export_findings(tmp_path / "drafts.xlsx") == 1
    header, cells = openpyxl.load_workbook(tmp_path / "drafts.xlsx").active.values
    row = dict(zip(header, cells, strict=True))
    assert (row["evidence_direction"], row["evidence_status"]) == ("Does Not Support", "draft")
    assert (row["draft_state"], row["evidence_statement"]) == ("accepted by a reader", SENTENCES[2][0])
    library.export(tmp_path / "papers.csv")
    (paper,) = csv.DictReader((tmp_path / "papers.csv").read_text(encoding="utf-8-sig").splitlines())
    assert paper["findings"] == "NRAS Q61K in melanoma · trametinib: no benefit found · level B (accepted)"


@pytest.mark.parametrize("disguise", ["none", "columns", "status", "appended"])
def test_drafts_never_pass_for_a_snapshot(library, tmp_path, disguise):
    library.add([drafted()])
    library.export_findings(path := tmp_path / "drafts.tsv", undecided=True)
    lines = path.read_text(encoding="utf-8").splitlines()
    cut = ["\t".join(line.split("\t")[: len(COLUMNS)]) for line in lines]
    curated = write_snapshot(tmp_path / "evidence.tsv").read_text(encoding="utf-8").splitlines()
    accepted = [line.replace("\tdraft\t", "\taccepted\t") for line in lines]
    disguised = {"none": lines, "columns": cut, "status": accepted, "appended": curated + cut[1:]}
    path.write_text("\n".join(disguised[disguise]), encoding="utf-8")
    with pytest.raises(InputError, match="draft from evitier, not curated evidence"):
        library.use_civic(path)
    assert library.civic_date is None
