import pytest
from support.cases import curate, item

from evitier.cases import Case
from evitier.errors import UsageError
from evitier.reports.case.sheet import sheet_of

L858R = "EGFR L858R"
OPTIONS = ("Osimertinib", "Lazertinib", "Gefitinib", "Osimertinib,Pemetrexed", "Amivantamab")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Tagrisso", [("Osimertinib", None)]),
        ("osimertinib:progressed", [("Osimertinib", "progressed")]),
        ("osimertinib (Tagrisso): PD", [("Osimertinib", "progressed")]),
        ("progressed on FOLFOX/bevacizumab", [("Bevacizumab + FOLFOX", "progressed")]),
        ("carboplatin-paclitaxel x4, not tolerated", [("Carboplatin + paclitaxel", "not tolerated")]),
        ("PD-1 inhibitor since March 2024 (ongoing)", [("PD1 inhibitor", "ongoing")]),
        ("BRAF/MEK inhibitors: progressing", [("BRAF inhibitor + MEK inhibitor", "progressed")]),
        ("1. Keytruda 200 mg q3w, stopped due to side effects", [("Pembrolizumab", "not tolerated")]),
        ("anti-EGFR: progressed", [("Anti-EGFR monoclonal antibody", "progressed")]),
        ("FOLFOX: completed", [("FOLFOX", None)]),
        ("Treatment-naive", []),
        ("erlotinib, osimertinib: ongoing", [("Erlotinib", None), ("Osimertinib", "ongoing")]),
        (
            "FOLFOX: progressed; FOLFIRI\n\nregorafenib",
            [("FOLFOX", "progressed"), ("FOLFIRI", None), ("Regorafenib", None)],
        ),
    ],
)
def test_prior_therapies_as_people_type_them(typed, read):
    history = Case("", [], priors=[typed]).history
    assert [(each.regimen.title, each.outcome, each.unknown) for each in history] == [
        (*each, ()) for each in read
    ]


@pytest.mark.parametrize(
    ("typed", "remark"),
    [
        ("osimertinib: stopped for pneumonitis", "stopped for pneumonitis"),
        ("Tagrisso 80 mg, stopped for pneumonitis", "stopped for pneumonitis"),
        ("stopped osimertinib for pneumonitis", "stopped for pneumonitis"),
        ("osimertinib (rash)", "rash"),
        ("osimertinib, no progression", "no progression"),
        ("osimertinib until progression", "until progression"),
        ("osimertinib: PD (not confirmed)", "PD (not confirmed)"),
        ("osimertinib: stopped, rechallenge not planned", "stopped, rechallenge not planned"),
    ],
)
def test_a_known_drug_with_other_words_was_given_and_its_outcome_is_asked(cases, typed, remark):
    curate(cases.library, item(L858R, "Osimertinib", level="A"), item(L858R, "Weakinib"))
    report = cases.report(Case("NSCLC", [L858R], priors=[typed]))
    assert [(each.outcome, each.remark) for each in report.priors] == [(None, remark)]
    assert [(row.title, bool(row.prior)) for row in report.therapies] == [
        ("Weakinib", False),
        ("Osimertinib", True),
    ]
    assert f"“{remark}” is no outcome that evitier knows. Was it" in report.warnings[0]
    assert remark in (sheet := sheet_of(report).text)
    assert "Was it" not in sheet


@pytest.mark.parametrize("words", [" in the liver", ", chemotherapy planned"])
def test_an_outcome_stands_before_further_words(words):
    (prior,) = Case("", [], priors=[f"osimertinib: progressed{words}"]).history
    assert (prior.outcome, prior.remark) == ("progressed", words.strip(", "))


@pytest.mark.parametrize(
    "typed",
    [
        "never osimertinib",
        "osimertinib (planned)",
        "osimertinib, planned",
        "osimertinib: not yet started",
        "osimertinib: patient declined",
        "osimertinib at progression",
        "osimertinib?",
        "osimertinib newdotin: rash",
    ],
)
def test_words_that_deny_or_plan_a_therapy_mark_nothing_and_the_report_says_so(cases, typed):
    curate(cases.library, item(L858R, "Osimertinib", level="A"))
    report = cases.report(Case("NSCLC", [L858R], priors=[typed]))
    assert report.therapies[0].prior is None
    assert any(typed in each for each in report.warnings)
    assert f"take no account of it: “{typed}”" in (sheet := sheet_of(report).text)
    assert "Write it" not in sheet


def test_a_misspelt_name_draws_a_suggestion_and_too_much_is_refused(cases):
    assert (
        "Did you mean osimertinib?" in cases.report(Case("NSCLC", [L858R], priors="osimertnib")).warnings[0]
    )
    assert "Did you mean nivolumab?" in cases.report(Case("NSCLC", [L858R], priors="nivo")).warnings[0]
    with pytest.raises(UsageError, match="up to 50 prior therapies"):
        Case("NSCLC", [L858R], priors=["FOLFOX"] * 51)


@pytest.mark.parametrize(
    ("prior", "marked"),
    [
        ("Tagrisso", {"Osimertinib": "given"}),
        ("osimertinib: ongoing", {"Osimertinib": "given"}),
        ("osimertinib: not tolerated", {"Osimertinib": "given", "Osimertinib + pemetrexed": "combination"}),
        (
            "osimertinib: progressed",
            {
                "Osimertinib": "given",
                "Osimertinib + pemetrexed": "combination",
                "Lazertinib": "class",
                "Gefitinib": "class",
            },
        ),
        ("erlotinib: progressed", {"Gefitinib": "class"}),
        ("EGFR TKI", dict.fromkeys(("Osimertinib", "Lazertinib", "Gefitinib"), "given")),
        ("osimertinib + pemetrexed", {"Osimertinib": "given", "Osimertinib + pemetrexed": "given"}),
    ],
)
def test_each_outcome_marks_its_rows_which_follow_even_weaker_options(cases, prior, marked):
    curate(cases.library, *(item(L858R, each, level="A") for each in OPTIONS), item(L858R, "Weakinib"))
    report = cases.report(Case("NSCLC", [L858R], priors=[prior]))
    rows = report.record()["therapies"]
    assert len(rows) == len(OPTIONS) + 1
    assert {row["title"]: row["prior_relation"] for row in rows[-len(marked) :]} == marked
    assert not any(row["prior"] for row in rows[: -len(marked)])
    assert marked.keys().isdisjoint(each.title for each in report.selection.options)


def test_a_combination_with_a_drug_that_was_not_tolerated_is_not_proposed_nor_one_like_a_failed_drug(cases):
    curate(cases.library, *(item(L858R, each, level="A") for each in ("Lazertinib,Amivantamab", "Gefitinib")))

    def proposed(*priors):
        return [each.title for each in cases.report(Case("NSCLC", [L858R], priors=priors)).selection.options]

    assert proposed("lazertinib: not tolerated") == ["Gefitinib"]
    assert proposed("lazertinib: not tolerated", "erlotinib: progressed") == []


def test_a_resistance_is_named_once_for_the_drug_itself_and_stands_on_the_sheet(cases, tmp_path):
    resisted = ("Aromatase Inhibitor", "Letrozole", "Letrozole,Palbociclib")
    curate(cases.library, *(item("ESR1 D538G", each, "resistance", "B") for each in resisted))
    case = cases.add("Ash", "NSCLC", ["ESR1 D538G"], priors=["Femara + Ibrance: progressed"])
    (found,) = cases.report(case).resistances
    assert "letrozole" in found.regimen.drugs
    cases.write(case, sheet := tmp_path / "sheet.txt")
    assert f"Resistance: {found.regimen.title}: Resistance with ESR1 D538G" in sheet.read_text(
        encoding="utf-8"
    )


def test_after_progression_resistance_comes_forward_and_a_combination_that_answers_it_leads(cases):
    curate(
        cases.library,
        *(item(L858R, each, level="A") for each in ("Osimertinib", "Amivantamab", "Osimertinib,Bevacizumab")),
        item(f"{L858R} AND MET Amplification", "Osimertinib,Savolitinib", level="A"),
        item("MET Amplification", "Osimertinib", "resistance", "C"),
    )

    def record(prior):
        return cases.report(Case("NSCLC", [L858R, "MET amplification"], priors=[prior])).record()

    progressed = record("osimertinib: progressed")
    assert [(row["title"], row["prior"]) for row in progressed["therapies"]] == [
        ("Osimertinib + savolitinib", True),
        ("Amivantamab", False),
        ("Osimertinib + bevacizumab", True),
        ("Osimertinib", True),
    ]
    assert [each["variants"] for each in progressed["prior_resistance"]] == [["MET Amplification"]]
    assert record("osimertinib: not tolerated")["prior_resistance"] == []
