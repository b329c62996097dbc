"""CIViC's assertions, Cancer Hotspots and the user's own table."""

import pytest
from support.knowledge import HOTSPOTS, tsv, written

from evitier.domain.findings import Term
from evitier.errors import InputError
from evitier.evidence.hotspot import Hotspot
from evitier.knowledge.own_table import TEMPLATE
from evitier.knowledge.registry import read_file

_ASSERTION = {
    "molecular_profile": "BRAF V600E",
    "disease": "Melanoma",
    "doid": "1909",
    "therapies": "Examplinib",
    "assertion_type": "Predictive",
    "assertion_direction": "Supports",
    "significance": "Sensitivity/Response",
    "amp_category": "Tier I - Level A",
    "nccn_guideline": "Melanoma",
    "nccn_guideline_version": "1.2020",
    "regulatory_approval": "true",
    "assertion_summary": "A fictional summary.",
    "assertion_id": "7",
    "last_review_date": "2026-02-03 10:00:00 UTC",
}


def assertions(path, *rows):
    return written(path, tsv(_ASSERTION, *((_ASSERTION | row).values() for row in rows)))


def test_assertions(knowledge, tmp_path):
    both = {"therapies": "Examplinib,Samplinib"}
    state = knowledge.add(
        assertions(
            tmp_path / "a.tsv",
            {},
            both
            | {"amp_category": "Tier II - Level C", "assertion_summary": "Sensitive to their combination."},
            both | {"amp_category": "Tier III", "assertion_summary": "Sensitive to one or the other."},
            {
                "assertion_type": "Oncogenic",
                "significance": "Likely Benign",
                "amp_category": "",
                "therapies": "",
            },
            both,
            {"amp_category": "Tier V"},
        )
    )
    assert (state.key, state.date, state.claims, state.not_understood) == (
        "civic-assertions",
        "2026-02-03",
        4,
        2,
    )
    first, together, either, benign = knowledge.claims_on(["BRAF"])
    assert (first.source, first.id, first.grade) == ("civic", "AID7", "Tier I, level A")
    assert (first.approval, first.guideline) == ("FDA approved", "NCCN Melanoma 1.2020")
    assert [each.level for each in (first, together, either)] == ["A", "C", "D"]
    assert (together.interaction, either.interaction) == ("combination", "substitutes")
    assert (benign.effect, benign.grade) == ("not found oncogenic", "Likely benign")
    with pytest.raises(InputError, match="accepted"):
        knowledge.add(assertions(tmp_path / "nightly-AcceptedAndSubmittedAssertionSummaries.tsv", {}))


def test_hotspots(knowledge, tmp_path):
    rows = [
        ("BRAF", "V600", "K:3|E:40"),
        ("EGFR", "745-750", "E746_A750del:9"),
        ("MET", "X1010", "sp:4"),
        ("BRAF", "somewhere", "E:1"),
    ]
    state = knowledge.add(written(tmp_path / "h.txt", tsv(HOTSPOTS, *rows)))
    assert state.summary.endswith("3 hotspots, and 1 row not understood.")
    assert knowledge.hotspots(["BRAF", "EGFR", "MET", "TP53"]) == [
        Hotspot("BRAF", 600, 600, "residue", (("E", 40), ("K", 3)), "V"),
        Hotspot("EGFR", 745, 750, "in-frame indel", (("E746_A750del", 9),)),
        Hotspot("MET", 1010, 1010, "splice", (("sp", 4),)),
    ]


def test_the_template_is_understood(knowledge):
    state = knowledge.add(TEMPLATE)
    assert (state.key, state.claims, state.not_understood) == ("own", 4, 0)
    (avoid,), (carriers,) = knowledge.claims_on(["EGFR"]), knowledge.claims_on(["BRCA2"])
    assert (avoid.effect, avoid.level, avoid.grade) == ("resistance", "A", "House rule 3")
    assert (carriers.germline, carriers.excepted_diseases[0].name) == (True, "Prostate cancer")


def test_an_own_table_as_people_write_it(knowledge, tmp_path):
    text = (
        "Effect;Therapies;Disease;Molecular profile;Citation\n"
        "Avoid;our own mixture;CRC;BRAF amp and (BRAF V600E or BRAF V600K);https://pubmed.ncbi.nlm.nih.gov/90000001/\n"
        'Poor outcome.;"Examplinib and\xa0Samplinib\nOtherinib";any cancer;BRAF V600E;Minutes, 3 May\n'
        "maybe;Examplinib;CRC;BRAF V600E;\n"
        "benefit;Examplinib;;BRAF V600E;\n"
        "benefit;Examplinib;CRC;BRAF V600E OR something;\n"
    )
    knowledge.add(written(tmp_path / "rules.csv", text))
    avoid, outcome = knowledge.claims_on(["BRAF"])
    assert (avoid.effect, avoid.pmid, avoid.therapies) == ("resistance", "90000001", (("our own mixture",),))
    assert avoid.profile.endswith(" AND ( BRAF V600E OR BRAF V600K )")
    assert outcome.therapies == (("Examplinib", "Samplinib"), ("Otherinib",))
    assert (outcome.effect, outcome.citations[0].label) == ("poor outcome", "Minutes, 3 May")
    assert [(each.place, each.reason.split(":")[0]) for each in knowledge.problems("own")] == [
        ("line 5", "unknown effect"),
        ("line 6", "no disease"),
        ("line 7", "unknown alteration"),
    ]


@pytest.fixture
def own_rule(tmp_path):
    def read(profile="EGFR C797S", disease="NSCLC", therapy="osimertinib", effect="avoid"):
        text = tsv(("profile", "disease", "therapy", "effect"), (profile, disease, therapy, effect))
        return read_file(written(tmp_path / "rules.tsv", text))[1]

    return read


@pytest.mark.parametrize("therapy", ["osimertinb", "Osimertnib", "osimertinib 80 mg", "osimertinib,afatinib"])
def test_a_slip_for_a_known_drug_is_listed(own_rule, therapy):
    snapshot = own_rule(therapy=therapy)
    assert not snapshot.claims
    assert "If you mean osimertinib" in snapshot.problems[0].reason


@pytest.mark.parametrize(
    ("cells", "field", "value"),
    [
        ({"therapy": "Tagrisso +/- Examplinib"}, "therapies", (("Tagrisso",), ("Tagrisso", "Examplinib"))),
        ({"therapy": "afatinib OR gefitinib"}, "therapies", (("afatinib",), ("gefitinib",))),
        ({"therapy": "trastuzumab examplitecan"}, "therapies", (("trastuzumab examplitecan",),)),
        ({"therapy": "n/a", "effect": "poor outcome"}, "therapies", ()),
        ({"profile": "BRCA2 mutation (somatic)"}, "somatic", True),
        ({"profile": "EML4::ALK E6::E20"}, "profile", "EML4::ALK E6::E20"),
        ({"disease": "ALL SOLID TUMOURS"}, "diseases", (Term("DOID:162", "SOLID TUMOURS"),)),
    ],
)
def test_cells_of_an_own_table(own_rule, cells, field, value):
    assert getattr(own_rule(**cells).claims[0], field) == value
