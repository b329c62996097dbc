import csv
import io

import pytest
from support.drafted import RESISTANCE, drafted, finding

from evitier.errors import EvitierError, UsageError
from evitier.library import Library, Query


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """One paper with an accepted, an unclear, a rejected and an added finding."""
    library = Library(tmp_path_factory.mktemp("findings") / "library.sqlite")
    rejected = finding("KRAS G12D", ["fluorouracil", "leucovorin", "oxaliplatin"], level="D", disease=None)
    library.add([drafted(findings=[*drafted().findings, rejected])])
    keys = [each.key for each in library.get(1).findings]
    library.accept_finding(1, keys[0])
    library.reject_finding(1, keys[2])
    library.add_finding(1, **RESISTANCE | {"profile": "KIT D816V", "therapies": ["imatinib"]})
    return library


def drafts(library, selection="", **options):
    library.export_findings(file := io.BytesIO(), selection, **options)
    rows = csv.DictReader(file.getvalue().decode().splitlines(), delimiter="\t")
    return {row["molecular_profile"].split()[0]: row["draft_state"] for row in rows}


@pytest.mark.parametrize(
    ("filters", "genes"),
    [
        ({"gene": "B-RAF"}, "BRAF"),
        ({"gene": "KIT"}, "KIT"),  # which the abstract does not name
        ({"gene": "RAS"}, "NRAS"),
        ({"gene": "BRAF", "therapy": "trametinib"}, ""),  # the paper has both, but no one finding does
        ({"variant": "BRAF V600"}, "BRAF"),
        ({"therapy": "Zelboraf"}, "BRAF"),
        ({"therapy": "MEK inhibitor"}, "NRAS"),
        ({"therapy": "FOLFOX", "state": "rejected"}, "KRAS"),
        ({"disease": "melanoma", "state": "rejected"}, ""),
        ({"effect": "benefit"}, "BRAF"),
        ({"effect": "no benefit"}, "KIT"),
        ({"effect": "Unclear, resistance"}, "NRAS KIT"),
        ({"levels": "C"}, "KIT"),
        ({"levels": "C", "effect": "benefit"}, ""),
        ({"state": ["suggested", "added"]}, "NRAS KIT"),
        ({"evidence_type": "prognostic"}, ""),
    ],
)
def test_all_filters_hold_for_one_finding(library, filters, genes):
    query = Query(by="finding", **filters)
    found = [
        each
        for entry in library.search(query).entries
        for each in entry.findings
        if each.key in entry.matching_findings
    ]
    assert " ".join(each.finding.profile.split()[0] for each in found) == genes
    assert library.ids(query) == [1] * bool(genes)
    assert " ".join(drafts(library, query, undecided=True)) == genes


def test_levels_are_counted_by_the_findings_that_match(library):
    assert library.search(Query(effect="resistance")).by_level == {"C": 1}


@pytest.mark.parametrize("filters", [{"effect": "good"}, {"state": "new"}, {"state": "added", "by": "paper"}])
def test_an_unknown_choice_is_refused(filters):
    with pytest.raises(UsageError):
        Query(**filters)


def test_drafts_are_those_decided_unless_others_are_asked_for(library, tmp_path):
    decided = {"BRAF": "accepted by a reader", "KIT": "added by a reader"}
    assert (
        drafts(library) == drafts(library, [1]) == drafts(library, Query(gene="BRAF", by="paper")) == decided
    )
    assert drafts(library, undecided=True) == decided | {"NRAS": "suggested by a model"}
    assert list(drafts(library, Query(gene="BRAF"))) == ["BRAF"]
    assert list(drafts(library, Query(review="unreviewed"))) == ["NRAS"]
    assert list(drafts(library, Query(review="reviewed"))) == ["BRAF", "KIT"]
    assert drafts(library, Query(state="rejected")) == {"KRAS": "rejected by a reader"}
    with pytest.raises(EvitierError, match=r"is decided yet.*--all"):
        library.export_findings(tmp_path / "drafts.tsv", Query(gene="NRAS"))
    assert not list(tmp_path.iterdir())


def test_the_command_shows_the_findings_that_match(run, library):
    shown = run("library", "search", "--effect", "resistance", "--db", library.path).out
    assert "KIT D816V" in shown
    assert "BRAF V600E in" not in shown
    assert "Suggestions left out" in run("library", "export", "--findings", "--db", library.path).err
