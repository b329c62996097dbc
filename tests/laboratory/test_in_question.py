"""What is past, another's or contradicted is never matched. All texts are fictional."""

import io
import random

import pytest
from support.laboratory import csq, read, row, said, vcf

from evitier import laboratory
from evitier.cases import Case
from evitier.cases.answers import answered
from evitier.reports.case import words

RESULTS = "\nRESULTS\nEGFR L858R"


def file(text):
    return laboratory.read_file(io.BytesIO(text.encode()), name="results")


@pytest.mark.parametrize(
    "mention",
    [
        "Clinical history: EGFR T790M was detected in 2023.",
        "Indication: EGFR T790M positive NSCLC",
        "Reason for referral\nMSI-H",
        "Clinical history\nGene\tVariant\tVAF\nEGFR\tT790M\t12%",
        "Comment: EGFR T790M was detected.",
        "Clinical history: NSCLC, on osimertinib.\nEGFR T790M was detected.",
        "Past results\nEGFR T790M detected",
        "EGFR T790M detected. This was not confirmed.",
        "Note: PD-L1 TPS 60%",
        "EGFR T790M (2023)",
        "EGFR T790M detected, March 2022",
        "EGFR T790M detected 12/03/2023",
        "EGFR T790M detected\n(two years ago)",
        "EGFR T790M 12% at diagnosis",
        "Results of 2021:\nEGFR T790M detected",
        "Previous biopsy: EGFR T790M detected; MET amplification detected",
        "EGFR T790M detected and MET amplification detected in 2022",
        "Gene\tVariant\tDate\nEGFR\tT790M\t2021-03-04\nEGFR\tC797S\t2022-03-04",
        "Daughter carries BRCA2 S1982fs",
        "EGFR T790M was lost",
        "EGFR T790M detected, now resolved",
        "EGFR T790M detected (sample mix-up)",
        "Eligible when EGFR T790M positive",
        "~~EGFR T790M~~",
    ],
)
def test_a_result_that_may_not_be_current_draws_a_question(mention):
    for report in (
        laboratory.read_text([mention + RESULTS]),
        laboratory.read_text([], [file(mention + RESULTS)]),
    ):
        assert set(said(report)) == {"EGFR L858R", "?"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Clinical history: EGFR L858R positive" + RESULTS, ["EGFR L858R"]),
        ("Clinical history: EGFR L858R negative in 2020" + RESULTS, ["EGFR L858R"]),
        ("Family history: mother has BRCA1 E23fs" + RESULTS, ["EGFR L858R"]),
        ("Molecular report 2024\nEGFR L858R", ["EGFR L858R"]),
        ("Biopsy 2021\nEGFR T790M\nBiopsy 2024\nEGFR L858R", ["?", "?"]),
        ("EGFR T790M (2021), EGFR L858R", ["EGFR L858R", "?"]),
        ("EGFR L858R, depth 2019", ["EGFR L858R"]),
        ("BRCA2 c.2023del", ["BRCA2 c.2023del"]),
        ("PD-L1 TPS 60% (CAP 2018)", ["CD274 Expression"]),
        ("Conclusion: BRAF V600E detected", ["BRAF V600E"]),
        ("KIT exon 11 mutation detected\nComment: KIT p.V560D", ["KIT V560D"]),
        ("Indication: NSCLC\nEGFR L858R", ["EGFR L858R"]),
        ("Neither EGFR T790M nor C797S was seen", ["no EGFR T790M", "no EGFR C797S"]),
        ("No KRAS G12C or BRAF V600E was detected", ["no KRAS G12C", "no BRAF V600E"]),
        ("EGFR T790M wasn't detected", ["no EGFR T790M"]),
    ],
)
def test_what_a_date_or_a_history_leaves_alone(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text", ["Clinical history\nEGFR T790M, MET amplification", "In 2021 EGFR T790M, MET amplification"]
)
def test_answering_for_one_past_result_leaves_the_other_in_question(text):
    case = Case("NSCLC", [text])
    first = case.questions[0]
    assert said(answered(case, first.text, first.suggestions[0]).reading.results) == ["EGFR T790M", "?"]
    assert said(answered(case, first.text, None).reading.results) == ["?"]


DISPUTES = [
    ["BRAF V600E", "BRAF wild type", "BRAF p.Val600Glu", "BRAF K601E"],
    ["KRAS G12D", "RAS wild type", "NRAS Q61K"],
    ["EML4::ALK fusion", "ALK negative"],
    ["HER2 IHC 3+", "HER2 IHC 1+", "HER2 IHC 0"],
    ["MSI-H", "MSS", "MLH1 loss by IHC"],
    ["EGFR T790M", "EGFR T790M not detected"],
    ["PIK3CA H1047R", "PIK3CA H1047R unconfirmed"],
]


@pytest.mark.parametrize("seed", range(40))
def test_nothing_in_question_is_matched_however_it_is_ordered_and_split(seed):
    chance = random.Random(seed)
    pieces = ["TP53 R175H", *(piece for dispute in chance.sample(DISPUTES, 2) for piece in dispute)]
    chance.shuffle(pieces)
    parts = [[] for _ in range(chance.randint(1, 4))]
    for piece in pieces:
        chance.choice(parts).append(piece)
    texts = [chance.choice(["\n", "; "]).join(part) for part in parts if part]
    typed = chance.randint(0, len(texts))
    report = laboratory.read_text(texts[:typed], [file(text) for text in texts[typed:]])
    assert "TP53 R175H" in report.names or any("TP53" in each.text for each in report.questions)
    assert set(report.names) <= {"TP53 R175H"}
    assert {each.name for each in report.lines if each.status == "understood"} <= {"TP53 R175H"}
    assert not any("not understood" in words.question(each) for each in report.questions)


def test_a_question_on_a_files_row_shows_the_row_and_spares_another_files():
    files = [
        file(vcf(row(csq(*change), calls=["0/1:6,4"]), samples=["T"]))
        for change in (("BRAF", "p.Val600Glu"), ("TP53", "p.Arg175His"))
    ]
    case = Case("Colorectal cancer", ["BRAF wild type"], files=files)
    assert case.questions[1].text == "VCF, line 4: BRAF V600E (VAF 40.0%)"
    assert said(answered(case, case.questions[1].text, None).reading.results) == [
        "BRAF Wildtype",
        "TP53 R175H",
    ]


MAF = "Hugo_Symbol\tStart_Position\tVariant_Classification\tProtein_Change\tVAF\tt_ref_count\tt_alt_count\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            MAF + "NPM1\t1\tFrame_Shift_Ins\tp.W288fs\tNA\t\t\nNPM1\t2\tFrame_Shift_Ins\tp.W288fs\t0\t\t",
            ["NPM1 W288fs"],
        ),
        (MAF + "NPM1\t1\tFrame_Shift_Ins\tp.W288fs\t0\t0\t0", ["NPM1 W288fs"]),
        (MAF + "NPM1\t1\tFrame_Shift_Ins\tp.W288fs\t0\t90\t0", ["no NPM1 W288fs"]),
        ("Gene\tPosition\tProtein\tVAF\nNPM1\t1\tp.W288fs\t0", ["?"]),
        ("Gene\tProtein\tVAF\nNPM1\tp.W288fs\t0", ["no NPM1 W288fs"]),
        (vcf(row(csq("KRAS", "p.Gly12Cys"), calls=["0/1:0"], format="GT:AF"), samples=["T"]), ["KRAS G12C"]),
        (
            vcf(row(csq("KRAS", "p.Gly12Cys"), calls=["0/1:0:90,0"], format="GT:AF:AD"), samples=["T"]),
            ["no KRAS G12C"],
        ),
    ],
)
def test_a_callers_frequency_of_zero_denies_only_with_counted_reads(text, expected):
    assert said(file(text)) == expected


def test_the_junction_of_ar_v7_is_named():
    table = "[Splice Variants]\nGene\tAffected Exon\tBreakpoint 1\tBreakpoint 2\n"
    assert said(file(table + "AR\t\tchrX:66905968\tchrX:66914514")) == ["AR AR-V7"]


@pytest.mark.parametrize(
    ("second", "expected"), [("2026-03-01", ["EGFR L858R", "EGFR T790M"]), ("2023-05-09", [])]
)
def test_a_pasted_tables_rows_are_in_question_only_if_their_dates_differ(second, expected):
    case = Case("NSCLC", [f"Date\tGene\tVariant\n2026-03-01\tEGFR\tL858R\n{second}\tEGFR\tT790M"])
    assert [each.name for each in case.alterations] == expected
    assert "2026" not in case.variants[0]
