import json
from dataclasses import replace

import pytest
from support.drafted import RESISTANCE, SENTENCES, drafted, finding

from evitier.cases import Case, Cases
from evitier.domain.paper import Paper
from evitier.errors import UsageError
from evitier.library import Library, Query
from evitier.library.storage import database, records
from evitier.library.storage.writer import Writer


@pytest.fixture
def keys(library):
    library.add([drafted()])
    return [each.key for each in library.get(1).findings]


def states(library):
    return [(each.finding.profile, each.state) for each in library.get(1).findings]


def suggest_instead(library, *findings):
    """What relabelling by another model does."""
    with database.connect(library.path) as db, (writer := Writer(db)).transaction():
        (entry,) = records.load(db, [1])
        entry.assessment.findings = list(findings)
        writer.save(entry)
        writer.relist(entry)


def test_decisions_are_kept_apart_from_suggestions(library, keys):
    suggested = library.get(1).assessment.findings
    library.accept_finding(1, keys[0])
    library.reject_finding(1, keys[1])
    library.add_finding(1, **RESISTANCE, sentence=0)
    entry = Library(library.path).get(1)
    assert [each.state for each in entry.findings] == ["accepted", "rejected", "added"]
    assert entry.assessment.findings == suggested
    assert entry.findings[0].quotation == "Of those with BRAF V600E, 61% responded to vemurafenib."
    assert (entry.findings[0].finding.effect.value, entry.findings[2].quotation) == (61, SENTENCES[0][0])
    assert entry.confirmed is None


def test_an_unclear_finding_needs_the_readers_direction(library, keys):
    with pytest.raises(UsageError, match="Give its direction"):
        library.accept_finding(1, keys[1])
    with pytest.raises(UsageError, match="has no direction"):
        library.edit_finding(1, keys[1], level="C")
    accepted = library.accept_finding(1, keys[1], "Supports", "Resistance").findings[1]
    assert (accepted.confirmed, accepted.finding.verdict) == (True, "no benefit")


def test_doing_anything_twice_changes_nothing(library, keys):
    for action in (
        lambda: library.accept_finding(1, keys[0]),
        lambda: library.edit_finding(1, keys[0], level="C"),
        lambda: library.add_finding(1, **RESISTANCE),
        lambda: library.reject_finding(1, keys[0]),
        lambda: library.undo_finding(1, keys[0], "rejected"),
    ):
        assert action().findings == action().findings == library.get(1).findings
    assert states(library) == [("BRAF V600E", "edited"), ("NRAS Q61K", "suggested"), ("BRAF V600K", "added")]


def test_undoing_leads_back_to_the_suggestions(library, keys):
    before = library.get(1).findings
    library.edit_finding(1, keys[0], profile="BRAF V600R")
    library.reject_finding(1, keys[1])
    for key in (*keys, library.add_finding(1, **RESISTANCE).findings[-1].key):
        library.undo_finding(1, key)
    assert library.get(1).findings == before
    assert not library.get(1).has_readers_work


def test_names_go_through_the_lexicon(library, keys):
    typed = {"profile": "HER2 amplified AND PIK3CA p.His1047Arg", "disease": "NSCLC"}
    typed |= {"therapies": "Herceptin + zorvatinib", "interaction": "Combination", "level": "d"}
    edited = library.edit_finding(1, keys[0], **typed).findings[0].finding
    assert (edited.profile, edited.disease.id) == ("ERBB2 Amplification AND PIK3CA H1047R", "DOID:3908")
    assert [each.name for each in edited.therapies] == ["trastuzumab", "zorvatinib"]
    assert (edited.interaction, edited.level, edited.effect) == ("combination", "D", None)
    prognostic = library.edit_finding(1, keys[0], type="prognostic", significance="poor outcome")
    assert prognostic.findings[0].finding.therapies == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"profile": "BRAF"}, "no variant"),
        ({"profile": "BRAF V600E AND"}, "no whole profile"),
        ({"disease": "melanomma"}, "Did you mean melanoma"),
        ({"therapies": ["<b>x</b>"]}, "no therapy"),
        ({"therapies": []}, "needs a therapy"),
        ({"therapies": "dabrafenib, trametinib"}, "no interaction"),
        ({"significance": "poor outcome"}, "no significance of predictive"),
        ({"type": "prognostic", "significance": "poor outcome"}, "has no therapy"),
        ({"level": "B,C"}, "one level"),
        ({"sentence": 4}, "no such sentence"),
        ({"disease": "x" * 10_000}, "up to 300"),
        ({"drug": "dabrafenib"}, "no field 'drug'"),
    ],
)
def test_what_civic_would_not_take_is_refused(library, keys, changes, message):
    with pytest.raises(UsageError, match=message):
        library.add_finding(1, **RESISTANCE | changes)
    assert not library.get(1).finding_reviews


def test_another_model_brings_back_no_rejected_or_corrected_claim(library, keys):
    library.edit_finding(1, keys[0], therapies=["dabrafenib"])
    library.reject_finding(1, keys[1])
    again = finding("NRAS Q61K", ["trametinib"], significance="resistance", level="D")
    suggest_instead(library, finding(level="A"), again, finding("KIT L576P", ["imatinib"]))
    assert states(library) == [
        ("KIT L576P", "suggested"),
        ("BRAF V600E", "edited"),
        ("NRAS Q61K", "rejected"),
    ]


def test_decisions_survive_relabelling_and_adding_again(library, keys):
    library.accept_finding(1, keys[0])
    library.reject_finding(1, keys[1])
    assert library.relabel() == 1
    library.add([replace(drafted().paper, doi="10.1/a")])
    decided = [each for each in states(library) if each[1] != "suggested"]
    assert sorted(decided) == [("BRAF V600E", "accepted"), ("NRAS Q61K", "rejected")]


def test_merged_records_pool_their_findings(library):
    library.add([drafted(findings=[]), Paper(doi="10.1/a")])
    library.add_finding(2, **RESISTANCE)
    library.add([Paper(pmid="98000001", doi="10.1/a")])
    assert len(library) == 1
    assert [each.finding.profile for entry in library.entries() for each in entry.findings] == ["BRAF V600K"]


def test_a_changed_abstract_withdraws_decisions(library, keys):
    library.accept_finding(1, keys[0])
    revised = [(text.replace("61%", "6%"), roles) for text, roles in SENTENCES]
    assert list(library.add([drafted(sentences=revised)]).withdrawn) == [1]
    *suggestions, earlier = library.get(1).findings
    assert [each.state for each in suggestions] == ["suggested", "suggested"]
    assert (earlier.state, earlier.earlier, earlier.counts) == ("withdrawn", "accepted", False)
    assert library.ids(Query(review="needed")) == [1]
    library.accept_finding(1, keys[0])
    assert states(library) == [("BRAF V600E", "accepted"), ("NRAS Q61K", "suggested")]
    assert library.ids(Query(review="needed")) == []


def test_a_case_report_follows_the_reader(library, keys):
    def evidence():
        report = Cases(library).report(Case("melanoma", ["BRAF V600E"])).record()
        return [(each["origin"], each["effect"]) for row in report["therapies"] for each in row["evidence"]]

    assert evidence() == [("suggested", "benefit")]
    library.edit_finding(1, keys[0], significance="resistance")
    assert evidence() == [("reader", "no benefit")]
    library.reject_finding(1, keys[0])
    assert evidence() == []


def test_training_data_holds_only_what_the_reader_decided(library, keys, tmp_path):
    library.add([drafted("98000002", sentences=SENTENCES[:3])])
    library.accept_finding(1, keys[0])
    library.reject_finding(1, keys[1])
    assert library.export_corrections(tmp_path / "reviews.jsonl") == 1
    row = json.loads((tmp_path / "reviews.jsonl").read_text(encoding="utf-8"))
    assert [each["profile"] for each in row["confirmed_findings"]] == ["BRAF V600E"]
    assert [each["profile"] for each in row["rejected_findings"]] == ["NRAS Q61K"]
    assert "levels" not in row


def test_damaged_decisions_leave_the_paper_usable(library, keys, caplog):
    library.accept_finding(1, keys[0])
    with database.connect(library.path) as db, database.writing(db):
        db.execute("UPDATE finding_reviews SET reviews = '[{'")
    assert [each.state for each in library.get(1).findings] == ["suggested", "suggested"]
    assert "findings of id:1 is damaged" in caplog.text
