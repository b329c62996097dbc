from concurrent.futures import ThreadPoolExecutor

import pytest
from support.cases import curate, item, suggesting

from evitier.errors import UsageError
from evitier.evidence.decisions import BoardDecision
from evitier.library.readers.reviewing import ConflictError
from evitier.reports.case import outline, paragraphs
from evitier.reports.case.sheet import sheet_of

T790M = "EGFR T790M"
ITEMS = (
    item(T790M, "Alphinib", level="A"),
    item(T790M, "Betinib", pmid="77"),
    item(T790M, "Cellinib", level="D"),
    item(T790M, "Resistinib", "resistance", "A"),
)


@pytest.fixture
def case(cases):
    curate(cases.library, *ITEMS)
    return cases.add("Ash", "NSCLC", [T790M])


def on_sheet(cases, case):
    selection = cases.report(case).selection
    return [[each.title for each in part] for part in (selection.options, selection.avoid, selection.neither)]


def test_the_proposal_has_leading_options_and_no_suggestion(cases, case):
    cases.library.add([suggesting(T790M, "newtinib")])
    assert on_sheet(cases, case) == [["Alphinib", "Betinib"], ["Resistinib"], []]


def test_the_proposal_is_short_and_varied_and_serves_each_driver(cases):
    tkis = "Erlotinib", "Gefitinib", "Icotinib"
    others = [f"Drug{number}inib" for number in range(6)]
    curate(
        cases.library,
        *(item("EGFR L858R", each, level="A") for each in (*tkis, *tkis, *others)),
        item("MET Amplification", "Tepotinib"),
    )
    options = on_sheet(cases, cases.add("Ash", "NSCLC", ["EGFR L858R, MET amplification"]))[0]
    assert (len(options), len({*options} & {*tkis}), options[-1]) == (5, 2, "Tepotinib")


def test_each_driver_has_its_best_option_though_several_are_of_a_lower_tier(cases):
    curate(
        cases.library,
        *(item("EGFR L858R", f"Drug{number}inib", level="A") for number in range(6)),
        item("PIK3CA H1047R", "Alpelisib"),
        item("MET Amplification", "Tepotinib"),
    )
    case = cases.add("Ash", "NSCLC", ["EGFR L858R, PIK3CA H1047R, MET amplification"])
    options = on_sheet(cases, case)[0]
    assert (len(options), {*options[3:]}) == (5, {"Alpelisib", "Tepotinib"})
    cases.include(case, ["tepotinib"], False)
    assert "4 further options. It also has options for MET Amplification" in sheet_of(cases.report(case)).text


def test_an_option_that_was_turned_down_follows_the_others(cases, case):
    cases.decide(case, "alphinib", verdict="neither", reason="Not sold here")
    report = cases.report(case)
    shown = [(each.key, *(row.title for row in each.rows)) for each in outline.first_page(report)]
    assert shown == [("clinical", "Betinib"), ("avoid", "Resistinib"), ("overruled", "Alphinib")]
    assert report.therapies[0].title == "Betinib"


def test_picking_and_ordering(cases, case):
    cases.include(case, ["cellinib"])
    cases.move(case, "Cellinib", -1)
    cases.include(case, ["Alphinib"], False)
    assert on_sheet(cases, case) == [["Cellinib", "Betinib"], ["Resistinib"], []]
    cases.pick(case, ["resistinib"])
    assert on_sheet(cases, case) == [[], ["Resistinib"], []]
    cases.pick(case, None)
    assert on_sheet(cases, case)[0] == ["Alphinib", "Betinib"]
    with pytest.raises(UsageError, match="no row 'Alfinib'"):
        cases.pick(case, ["Alfinib"])


def test_overruling_needs_a_reason_and_leaves_evitiers_verdict_in_view(cases, case):
    for verdict, reason, problem in (("avoid", "", "Give a reason"), ("maybe", "Why", "one of: option")):
        with pytest.raises(UsageError, match=problem):
            cases.decide(case, "alphinib", verdict=verdict, reason=reason)
    cases.decide(case, "alphinib", verdict="avoid", reason="Long QT")
    cases.decide(case, "betinib", verdict="neither", reason="Not sold here")
    cases.decide(case, "resistinib", verdict="option", reason="A subclone")
    assert on_sheet(cases, case) == [["Resistinib"], ["Alphinib"], ["Betinib"]]
    report = cases.report(case)
    (section,) = outline.first_page(report)
    assert (section.name, len(section.rows)) == ("Overruled by the board", 3)
    assert "overruled every option" in paragraphs.no_option(report)
    first = report.record()["therapies"][0]
    assert (first["tier"], first["decision"]["verdict"]) == ("standard", "avoid")
    with pytest.raises(UsageError, match="Give a reason"):
        cases.decide(case, "alphinib", verdict="neither")
    with pytest.raises(ConflictError):
        cases.decide(case, "alphinib", grade="AMP I", was=BoardDecision())
    assert "therapy:alphinib" not in cases.decide(case, "alphinib", verdict="", reason="").decisions


@pytest.mark.parametrize(
    ("typed", "grade"),
    [("escat 1a", "ESCAT I-A"), ("AMP tier II, level C", "AMP II-C"), ("ESCAT X", "ESCAT X")],
)
def test_grades_by_any_spelling(cases, case, typed, grade):
    assert cases.decide(case, "alphinib", grade=typed).decisions["therapy:alphinib"].grade == grade
    with pytest.raises(UsageError, match="Choose from: ESCAT I, "):
        cases.decide(case, "alphinib", grade="I-A")


def test_an_added_therapy_stays_until_it_is_removed_by_name(cases, case):
    cases.add_therapy(case, "The SAGA trial", "Open here", "ESCAT III-A")
    cases.pick(case, ["betinib"])
    assert on_sheet(cases, case)[0] == ["Betinib", "The SAGA trial"]
    assert not cases.report(case).gone
    assert not cases.include(case, ["the saga trial"], False).decisions
    with pytest.raises(UsageError, match="Give a reason"):
        cases.add_therapy(case, "resistinib")


def test_what_was_said_of_a_row_outlasts_it(cases, case):
    cases.comment(case, "therapy:alphinib", "First choice")
    cases.pick(case, ["cellinib"])
    cases.decide(case, "resistinib", verdict="avoid", reason="Agreed")
    for key in ("therapy:betinib", "77"):
        cases.drop(case, key)
    cases.edit(case, variants=["KRAS G12C"])

    gone = {each["title"]: each for each in cases.report(case).record()["gone"]}
    assert gone.keys() == {"Alphinib", "Betinib", "Cellinib", "Resistinib", "PMID 77"}
    assert (gone["Alphinib"]["comment"], gone["Betinib"]["dropped"]) == ("First choice", True)
    assert on_sheet(cases, case) == [[], ["Resistinib"], ["Cellinib"]]
    for forgotten in ("cellinib", "77"):
        cases.forget(case, forgotten)
    cases.edit(case, variants=[T790M])
    report = cases.report(case)
    assert (report.gone, report.therapies[0].comment) == ([], "First choice")


def test_a_dropped_row_is_raised_only_by_stronger_evidence(cases, case):
    for key in ("therapy:cellinib", "therapy:alphinib"):
        cases.drop(case, key)
    curate(cases.library, *ITEMS[1:], item(T790M, "Alphinib"), item(T790M, "Cellinib", level="A"))
    report = cases.report(case).record()
    assert (report["therapies"][0]["title"], report["therapies"][0]["raised"]) == ("Cellinib", True)
    assert report["dropped_rows"] == ["therapy:alphinib"]
    cases.check()
    assert "raised again" in cases.listing()[0]["look_again"][0]

    cases.drop(case, "therapy:cellinib")
    cases.check()
    assert (len(cases.report(case).dropped_rows), cases.listing()[0]["look_again"]) == (2, [])


def test_of_two_saves_at_one_moment_none_is_lost(cases, case):
    def edit(comment):
        try:
            return cases.edit(case, comment=comment, was=case.revision).comment
        except ConflictError:
            return None

    texts = ["eligible", "not eligible", "ask the pharmacy", "ask"]
    with ThreadPoolExecutor(4) as pool:
        saved = list(filter(None, pool.map(edit, texts)))
        list(pool.map(lambda text: cases.comment(case, "therapy:alphinib", text, was=""), texts))
        list(pool.map(lambda text: cases.recommend(case, text, was=""), texts))
    stored = cases.get(case)
    assert saved == [stored.comment]
    for text in (stored.row_comments["therapy:alphinib"], stored.recommendation):
        assert sorted(text.split("\n\n")) == sorted(texts)
