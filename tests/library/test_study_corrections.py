import csv
import io
import json
from dataclasses import replace

import openpyxl
import pytest
from support.drafted import SENTENCES, drafted, finding

from evitier.cases import Case, Cases
from evitier.domain.effects import Effect
from evitier.domain.study import StudyFacts
from evitier.domain.typed_study import read_effect
from evitier.errors import UsageError
from evitier.library import ConflictError, Query
from evitier.wording.study_line import study_line, with_interval

MISREAD = Effect("overall survival", "hazard ratio", 0.91, None, None, 5, 9, primary=True)
FACTS = StudyFacts("trial", "2", 80, "melanoma", "vemurafenib", effects=[MISREAD])
EFFECT = "PFS HR 0.46 (95% CI 0.37 to 0.57)"
CORRECTION = {
    "design": "RCT",
    "phase": "III",
    "participants": "1,080",
    "result": "positive",
    "main_effect": EFFECT,
}
LINE = "Randomised phase 3 · 1,080 patients · met its endpoint · PFS HR 0.46 · corrected by a reader"


@pytest.fixture(autouse=True)
def paper(library):
    library.add([drafted(study=FACTS, findings=[finding(effect=MISREAD)])])


def exported(library, format):
    library.export_stream(file := io.BytesIO(), format)
    return file.getvalue()


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (EFFECT, EFFECT),
        ("progression-free survival: hr=0,46; 95% CI, 0·37–0·57", EFFECT),
        ("OS hazard ratio .7", "OS HR 0.70"),
        ("response OR 2.1 (1.2-3.5)", "response odds ratio 2.10 (CI 1.2 to 3.5)"),
        ("median OS 18.9 months versus 10.2 months", "median OS 18.9 vs 10.2 months"),
        ("median PFS 7 weeks (90% CI 5 to 9)", "median PFS 7 weeks (90% CI 5 to 9)"),
        ("orr 61 %", "ORR 61%"),
        ("5-year OS 52% vs 44%", "5-year OS 52% vs 44%"),
        ("CR 0%", "CR 0%"),
    ],
)
def test_an_effect_is_read_as_it_is_shown(typed, shown):
    assert with_interval(read_effect(typed)) == with_interval(read_effect(shown)) == shown


@pytest.mark.parametrize(
    "facts",
    [
        *({"main_effect": text} for text in ("HR 0.5", "good", "ORR 161%", "OS HR 0.9 (0.3 to 0.5)")),
        *({"main_effect": text} for text in ("ORR 61%, PFS HR 0.4", "median OS 2 years vs 9 months")),
        *({"participants": text} for text in ("1.5", "-3", "0", "many")),
        {"phase": "1/3"},
        {"design": "trial, review"},
        {"result": "maybe"},
        {"population": "x" * 201},
        {"size": 3},
    ],
)
def test_a_bad_fact_stores_nothing(library, facts):
    with pytest.raises(UsageError):
        library.correct_study(1, comparator="placebo", **facts)
    assert library.get(1).study == FACTS


def test_a_correction_survives_relabelling_and_can_be_undone(library):
    library.correct_study(1, **CORRECTION)
    assert library.relabel() == 1
    assert study_line(library.get(1).study) == LINE
    assert library.undo_study(1, "participants").study.participants == 80
    entry = library.undo_study(1)
    assert entry.study == entry.assessment.study


def test_filters_and_strength_follow_a_correction(library):
    query = Query(design="randomised trial", phase="3", min_participants=1000, result="positive")
    before = library.get(1).strength
    assert library.correct_study(1, **CORRECTION).strength > before
    assert (library.ids(query), library.ids(Query(phase="2"))) == ([1], [])


def test_every_export_has_the_correction_and_says_so(library):
    library.correct_study(1, **CORRECTION)
    library.correct_study(1, comparator="dacarbazine")
    for format in ("html", "ris", "csv", "tsv"):
        assert LINE in (text := exported(library, format).decode())
        assert "dacarbazine" in text
        assert "0.91" not in text.replace("0.91rem", "").split("</style>")[-1].split("<script")[0]
    (row,) = csv.DictReader(exported(library, "csv").decode("utf-8-sig").splitlines())
    assert (row["participants"], row["main_effect"]) == ("1080", EFFECT)
    record = json.loads(exported(library, "jsonl"))
    assert (record["study"]["phase"], record["predicted_study"]["phase"]) == ("3", "2")
    assert set(record["corrected_facts"]) == {*CORRECTION, "comparator"}
    summary = dict(
        zip(*openpyxl.load_workbook(io.BytesIO(exported(library, "xlsx"))).active.values, strict=True)
    )
    assert (summary["Size"], summary["Result"]) == (1080, f"Met its endpoint\n{EFFECT}")
    assert summary["Remarks"].startswith("Corrected by a reader: design, phase")


def test_a_finding_that_had_the_main_effect_follows_it(library):
    key = library.correct_study(1, main_effect=EFFECT).findings[0].key
    assert library.accept_finding(1, key).findings[0].finding.effect.value == 0.46
    library.export_findings(file := io.BytesIO())
    assert b"PFS HR 0.46\teffect corrected by a reader" in file.getvalue()
    library.export_corrections(file := io.BytesIO())
    assert json.loads(file.getvalue())["corrected_study"]["main_effect"]["value"] == 0.46
    assert library.correct_study(1, main_effect=None).findings[0].finding.effect is None
    assert library.undo_study(1).findings[0].finding.effect == MISREAD


@pytest.mark.parametrize("design", ["randomised trial", "observational"])
def test_a_case_shows_the_correction(library, design):
    library.correct_study(1, design=design, participants=1080, main_effect=EFFECT)
    report = json.dumps(Cases(library).report(Case("melanoma", ["BRAF V600E"])).record())
    assert all(words in report for words in ("1,080 patients", "PFS HR 0.46", "corrected by a reader"))
    assert "0.91" not in report


def test_what_was_read_for_a_mistaken_design_goes_with_it(library):
    assert library.correct_study(1, design="case report").study.phase is None


def test_a_correction_stands_only_over_the_abstract_that_was_seen(library):
    library.correct_study(1, participants=90)
    longer = (
        *SENTENCES,
        ("Another 40 patients joined later, and none of them responded at all.", ["outcome"]),
    )
    added = library.add([drafted(sentences=longer, study=replace(FACTS, participants=120))])
    entry = library.get(1)
    assert (entry.study.participants, entry.withdrawn_facts, entry.needs_review) == (
        120,
        {"participants": 90},
        True,
    )
    library.undo_addition(added.addition)
    assert library.ids(Query(min_participants=90)) == [1]


def test_of_two_corrections_at_once_both_are_kept(library):
    was = {"participants": "80", "phase": "2"}
    library.correct_study(1, participants=90, was=was)
    with pytest.raises(ConflictError, match="number of participants"):
        library.correct_study(1, participants=95, phase=3, was=was)
    entry = library.get(1)
    assert (entry.study.participants, entry.study.phase) == (90, "3")
    assert [each.words for each in entry.disagreements[0].opinions] == ["90", "95"]


def test_the_command(run, library):
    def command(*words):
        result = run("library", "study", "98000001", *words, "--db", library.path)
        return " ".join((result.out + result.err).split())

    shown = command("--participants", "90", "--effect", "none")
    assert "participants 90 (corrected by a reader from 80)" in shown
    assert "main-effect none (corrected by a reader from OS HR 0.91)" in shown
    assert "main-effect OS HR 0.91" in command("--undo", "main-effect")
    assert "corrected" not in command("--undo", "all")
    assert "is no effect" in command("--effect", "large")
