import pytest
from support.laboratory import read

from evitier import laboratory

NOT_HER2 = ["no ERBB2 Overexpression", "no ERBB2 Amplification"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("EGFR exon 19 deletion and T790M", ["EGFR Exon 19 Deletion", "EGFR T790M"]),
        ("egfr l858r, c797s; tp53 r273h", ["EGFR L858R", "EGFR C797S", "TP53 R273H"]),
        ("EGFR L858R/T790M", ["EGFR L858R", "EGFR T790M"]),
        ("KRAS G12C TP53 R175H", ["KRAS G12C", "TP53 R175H"]),
        ("KRAS G12C\rTP53 R175H", ["KRAS G12C", "TP53 R175H"]),
        ("BCR-ABL1 T315I", ["BCR::ABL1 Fusion", "ABL1 T315I"]),
        ("EGFR c.2573T>G, p.L858R", ["EGFR L858R"]),
        ("NM_004333.6(BRAF):c.1799T>A (p.Val600Glu)", ["BRAF V600E"]),
        ("KIT exon 11 mutation, D816V", ["KIT Exon 11 Mutation", "KIT D816V"]),
        ("TP53 R248Q, splice site 375+1G>T", ["TP53 R248Q", "TP53 c.375+1G>T"]),
        ("KIT     11     p.W557_K558del   45%", ["KIT W557_K558del"]),
        ("TERT promoter -124C>T", ["TERT C228T"]),
        ("EGFR-mutant", ["EGFR Mutation"]),
        ("EGFR vII", ["EGFR VII"]),
        ("BRAF non-V600E mutation", ["BRAF Non-V600E"]),
        ("BRAF G466V (class 3)", ["BRAF G466V"]),
        ("COL1A1-PDGFB", ["COL1A1::PDGFB Fusion"]),
        ("Fusions: SLC3A2 - NRG1", ["SLC3A2::NRG1 Fusion"]),
        ("RET\tKIF5B\tfusion", ["KIF5B::RET Fusion"]),
        ("CDKN2A/B loss", ["CDKN2A Loss", "CDKN2B Loss"]),
        ("KRAS G12C (hg38)", ["KRAS G12C"]),
        ("PTEN\tLAB\tchr10\tINS\tCT\tp.R130*", ["PTEN R130*"]),
        ("ATM R337C (VUS), TP53 R175H", ["ATM R337C (uncertain)", "TP53 R175H"]),
        ("VUS: ATM R337C; CHEK2 I157T", ["ATM R337C (uncertain)", "CHEK2 I157T (uncertain)"]),
        ("IDH1\tG>A\tCAT\t+\tR132H", ["IDH1 R132H"]),
        ("NTRK3\tETV6\tin-frame fusion", ["ETV6::NTRK3 Fusion"]),
        ("LMNA(NM_170707.4):exon 2::NTRK1(NM_002529.4):exon 11", ["LMNA::NTRK1 Fusion"]),
        ("XPO1 amplification", ["XPO1 Amplification"]),
    ],
)
def test_variants_are_read_as_people_type_them(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("EGFR L858R, ALK negative", ["EGFR L858R", "no v::ALK Fusion"]),
        ("EGFR ex19del without T790M", ["EGFR Exon 19 Deletion", "no EGFR T790M"]),
        ("EGFR L858R (T790M not detected)", ["EGFR L858R", "no EGFR T790M"]),
        ("KRAS and NRAS wild type", ["KRAS Wildtype", "NRAS Wildtype"]),
        ("KRAS: no mutation detected", ["KRAS Wildtype"]),
        ("NRAS exons 2-4 wild type", ["NRAS Wildtype"]),
        ("BRAF V600E wild type", ["no BRAF V600E"]),
        ("negative for ALK fusion, ROS1 fusion", ["no v::ALK Fusion", "no v::ROS1 Fusion"]),
        (
            "No ALK, ROS1 or RET fusions were found.",
            ["no v::ALK Fusion", "no v::ROS1 Fusion", "no v::RET Fusion"],
        ),
        (
            "Fusions (NTRK1-2, NRG1): none detected",
            ["no v::NTRK1 Fusion", "no v::NTRK2 Fusion", "no v::NRG1 Fusion"],
        ),
        *(
            (f"EGFR C797S\t{nil}", ["no EGFR C797S"])
            for nil in ("0,0 %", "0", "<0.1%", "ND", "< LoD", "0/1520 reads")
        ),
        ("BRCA1, BRCA2, ATM: no alterations detected", ["BRCA1 Wildtype", "BRCA2 Wildtype", "ATM Wildtype"]),
        (
            "Negative for MYC amplification and for rearrangement of ALK",
            ["no MYC Amplification", "no v::ALK Fusion"],
        ),
        (
            "BCR::ABL1, PML::RARA and CBFB::MYH11: negative",
            ["no BCR::ABL1 Fusion", "no PML::RARA Fusion", "no CBFB::MYH11 Fusion"],
        ),
        ("KRAS G12C  -\nKRAS G12D  +", ["no KRAS G12C", "KRAS G12D"]),
        ("KIT mutation assay\nExon 17 N822K\tNot detected", ["no KIT N822K"]),
        ("KRAS G12C, which NRAS mutations exclude, was not found", ["no KRAS G12C", "no NRAS Mutation"]),
        ("MET amplification: failed", ["unassessed MET Amplification"]),
        ("MYC amplification - equivocal", ["unassessed MYC Amplification"]),
        ("EGFR L858R\nEGFR: no other mutations", ["EGFR L858R"]),
        ("This assay detects KRAS G12C, G12D and G13D.", []),
    ],
)
def test_what_is_negative_is_never_present(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no EGFR T790M, EGFR L858R", ["no EGFR T790M", "?"]),
        ("EGFR T790M, C797S: not detected", ["no EGFR C797S", "?"]),
        ("EGFR L858R or T790M", ["?"]),
        ("KRAS/NRAS mutation", ["?"]),
        ("BRAF V600E, banana", ["BRAF V600E", "?"]),
        ("EGFR T790M (previously detected)", ["?"]),
        ("EGFR T790M is found in 50% of patients", ["?"]),
        ("Resistance arises through changes such as KRAS G12D, NRAS Q61K", ["?", "?"]),
        ("EGFR T790M detected 0%", ["?"]),
        ("EGFR mutation analysis", ["?"]),
        ("ALK rearrangement:", ["?"]),
        ("CD74\tROS1\t5:1000\tsplice-site\t21", ["?", "?"]),
        ("KRAS G12C, EGRF L858R", ["KRAS G12C", "?"]),
        ("KRAS G12C XYZ9 amplification", ["KRAS G12C", "?"]),
        ("EGFR\tC797S\t-", ["?"]),
        ("EGFR  C797S  -", ["?"]),
        ("EGFR T790M n/a", ["?"]),
        ("ALK FISH: 4% of nuclei with rearrangement", ["?"]),
        ("MLL4 R100*", ["?"]),
        ("KRAS G12C\nSought in vain\nALK fusion", ["KRAS G12C", "?", "?"]),
        ("KRAS G12C\nNot detected\nALK fusion", ["?", "?"]),
        ("Variant\tTissue\tPlasma\nEGFR T790M\tNot detected\tDetected", ["?"]),
        ("Gene\tVariant\tResult\nEGFR\tT790M\t", ["?"]),
    ],
)
def test_what_could_mean_its_opposite_draws_a_question(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ER+/PR-/HER2-", ["ESR1 Expression", "no PGR Expression", *NOT_HER2]),
        ("triple-negative", ["no ESR1 Expression", "no PGR Expression", *NOT_HER2]),
        ("ER 90%, PR 0%", ["ESR1 Expression", "no PGR Expression"]),
        ("HER2 IHC 3+", ["ERBB2 Overexpression", "ERBB2 Amplification"]),
        ("HER2 IHC 3+, FISH not amplified", ["ERBB2 Overexpression", "no ERBB2 Amplification"]),
        ("HER2 negative (score 1+)", ["ERBB2 Low Expression", *NOT_HER2]),
        ("HER2 IHC 2+", ["unassessed ERBB2 Amplification"]),
        ("HER2 IHC 2+, ISH negative", ["ERBB2 Low Expression", *NOT_HER2]),
        ("HER2 IHC: 2+\nHER2 ISH: ratio 1.2", ["no ERBB2 Amplification", "ERBB2 Low Expression"]),
        ("HER2 IHC: 2+\nHER2/CEP17 ratio 3.4, HER2 copies 8.1", ["ERBB2 Amplification"]),
        ("HER2 negative (3+)", ["?"]),
        ("PD-L1 CPS 20", ["CD274 Expression"]),
        ("PD-L1 (22C3) TPS <1%", ["no CD274 Expression"]),
        ("PD-L1 TPS <50%", ["?"]),
        ("CLDN18.2 2+/3+ in 80% of cells", ["CLDN18 Expression"]),
        ("CLDN18.2 2+ 40%", ["no CLDN18 Expression"]),
        ("ALK (D5F3) IHC: positive", ["v::ALK Fusion"]),
        ("PTEN loss by IHC", ["PTEN Loss of Expression"]),
        (
            "Loss of MLH1 and PMS2 expression",
            ["MLH1 Loss of Expression", "MSI High", "PMS2 Loss of Expression"],
        ),
        ("No loss of nuclear expression of MMR proteins", ["MSI Stable"]),
        ("Microsatellite instability: stable", ["MSI Stable"]),
        (
            "MMR proficient (no loss of MLH1 or PMS2)",
            ["MSI Stable", "no MLH1 Loss", "no PMS2 Loss"],
        ),
        ("MSI-High not detected", ["no MSI High"]),
        ("MSI: indeterminate", ["unassessed MSI High"]),
        ("MSI", ["?"]),
        ("TMB 9,8 mut/Mb", ["TMB Low"]),
        ("TMB 14", ["TMB High"]),
        ("HRD status: positive (GIS 58)", ["HRD Positive"]),
        ("HR proficient", ["HRD Negative"]),
        ("MET copy number 12", ["MET Amplification"]),
        ("MET/CEP7 ratio 1.1, not amplified", ["no MET Amplification"]),
        ("MET copy number 4", ["MET Gain"]),
        ("MET copy number 2.1", []),
        ("PTEN heterozygous deletion", ["PTEN Heterozygous Deletion"]),
        ("1p/19q co-deleted", ["1p/19q Codeletion"]),
        ("IGHV unmutated", ["IGHV Wildtype"]),
        ("1p/19q intact", ["no 1p/19q Codeletion"]),
    ],
)
def test_markers(text, expected):
    assert read(text) == expected


def test_an_equivocal_her2_stain_asks_for_ish():
    (result,) = laboratory.read_text(["HER2 IHC 2+"]).alterations
    assert result.value == "IHC 2+, equivocal: needs an ISH result"


@pytest.mark.parametrize(
    ("text", "name"),
    [("NTRK1-3", None), ("NTRK1-3 negative", "v::NTRK1 Fusion, v::NTRK2 Fusion, v::NTRK3 Fusion")],
)
def test_a_series_of_genes_is_one_piece(text, name):
    assert [(each.text, each.name) for each in laboratory.read_text([text]).lines] == [(text, name)]


@pytest.mark.parametrize("change", ["c.3082+1G>T", "c.3028+1G>T"])
def test_the_donor_of_met_exon_14_is_known_in_both_numberings(change):
    assert laboratory.read_text([f"MET {change}"]).lines[0].note == "An exon 14 skipping mutation."


def test_four_retained_repair_proteins_are_proficient_and_two_are_not():
    assert "MSI Stable" in read("MLH1 ... intact\nMSH2 ... intact\nMSH6 ... intact\nPMS2 ... intact")
    assert "MSI Stable" not in read("MLH1 and MSH2 retained")


def test_a_marker_keeps_its_value_and_states_the_cutoff():
    tmb, stain, copies = laboratory.read_text(["TMB 14.2 muts/Mb; PD-L1 TPS 60%; MET CN 12"]).alterations
    assert (tmb.value, tmb.cutoff) == ("14.2 mut/Mb", "10 mut/Mb or more is high")
    assert (stain.value, stain.cutoff) == (
        "TPS 60%",
        "TPS 1% or more is positive, but each therapy has its own cut-off",
    )
    assert (copies.value, copies.cutoff) == ("12 copies", "6 copies or more is an amplification")


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["KRAS wild type", "KRAS G12D"], ["?", "?"]),
        (["BRAF mutation", "BRAF wild type"], ["?", "?"]),
        (["KRAS exon 2 wild type", "KRAS G12D"], ["?", "?"]),
        (["KRAS codons 12, 13 wild type", "KRAS Q61H"], ["KRAS Q61H"]),
        (["HER2 3+", "HER2 1+"], ["?", "?"]),
        (["BRAF V600E", "BRAF V600E could not be confirmed"], ["?", "?"]),
        (["previous biopsy: EGFR T790M", "EGFR T790M"], ["EGFR T790M"]),
        (["previous biopsy: EGFR T790M", "EGFR T790M not detected"], ["no EGFR T790M"]),
        (["MSI-H", "MSS"], ["?", "?"]),
        (["ALK negative", "EML4::ALK"], ["?", "?"]),
        (["KRAS exon 2 wild type", "KRAS A146T"], ["KRAS A146T"]),
        (["ALK positive", "EML4::ALK"], ["EML4::ALK Fusion"]),
        (["IDH mutation", "IDH1 R132H"], ["IDH1 R132H"]),
        (["EGFR exon 19 deletion", "EGFR E746_A750del"], ["EGFR E746_A750del"]),
        (["KRAS G12C", "KRAS p.Gly12Cys"], ["KRAS G12C"]),
    ],
)
def test_results_are_set_beside_each_other(texts, expected):
    assert read(*texts) == expected


@pytest.mark.parametrize(
    ("text", "suggestion"), [("EGRF L858R", "EGFR L858R"), ("EGFR", "EGFR mutation"), ("TMB", "TMB High")]
)
def test_a_question_suggests_what_would_be_understood(text, suggestion):
    (question,) = laboratory.read_text([text]).questions
    assert question.suggestions[0] == suggestion
    assert not any(laboratory.read_text([each]).questions for each in question.suggestions)


def test_a_whole_report_is_read_by_its_sections():
    report = """Example Laboratories: solid tumour panel (fictional)
Specimen: core biopsy
Non-Small Cell Lung Cancer Findings
Tier I: Variants of Strong Clinical Significance
Gene Transcript cDNA Protein VAF (%)
EGFR NM_005228.5 c.2573T>G p.L858R 0,8
Tier III: Variants of Unknown Significance
ATM
R337C
Copy number alterations
MET\tAmplification\t12 copies
Fusions
None detected
The following were not detected:
EGFR T790M
KRAS BRAF
Immunotherapy markers
Tumour mutational burden
14 mut/Mb
Comment:
Tumours with EGFR C797S or
ERBB2 L755S may not respond.
Genes tested:
ALK, RET, ROS1"""
    assert read(report) == [
        *("EGFR L858R", "ATM R337C (uncertain)", "MET Amplification", "no EGFR T790M"),
        *("KRAS Wildtype", "BRAF Wildtype", "TMB High"),
    ]
    assert laboratory.read_text([report]).alterations[0].allele_frequency == 0.008


RESULTS = "Example Laboratories (fictional)\nSpecimen: core biopsy\nResults\nKRAS G12C 31%\n"


@pytest.mark.parametrize(
    "aside",
    [
        "Level 3, Elm Building, Northfield NF1 2AB",
        "Accredited medical laboratory No. 1234",
        "DNA was extracted with a commercial kit",
        "Genes: AKT1, ALK, BRAF, EGFR, MET, RET",
        "Clinical interpretation\nKRAS mutations are associated with a poorer prognosis.",
        "KRAS G12C alters the pocket that binds the nucleotide.",
        "CK7 positive, CK20 negative\nICD-10: C34.1",
        "Regions with coverage <100x: CEBPA exon 1, SRSF2 exon 1",
        "Target regions\nEGFR exons 18-21\nMET exon 14",
        "Mutations detectable by this assay:\nBRAF V600E, V600K",
        "Positive control: BRAF V600E 5% detected",
        "Scoring per ASCO/CAP: HER2 positive is IHC 3+ or amplified.",
        "Reference ranges:\nTPS 1-49%: PD-L1 expression",
        "Amended report\nCONFIDENTIAL",
    ],
)
def test_a_reports_other_text_gives_neither_a_result_nor_a_question(aside):
    assert read(RESULTS + aside) == ["KRAS G12C"]


@pytest.mark.parametrize(
    "doubtful",
    [
        "EGRF L858R",
        "EGFR vIV",
        "MET exon 14",
        "Test: ALK FISH\nResult: Positive",
        "Previous results: EGFR T790M detected",
        "Treatment options\nBRAF V600E: dabrafenib",
        "KRAS G12C could not be confirmed by a second method.",
        "Variant\tBaseline\tCurrent\nTP53 R175H\tND\t1.1%",
    ],
)
def test_what_may_be_a_result_is_asked_about_in_a_report_too(doubtful):
    found = read(RESULTS + doubtful)
    assert "?" in found
    assert {each for each in found if each.split()[0] not in ("?", "no", "unassessed")} <= {"KRAS G12C"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[x] KRAS G12C\n[ ] EGFR L858R", ["KRAS G12C", "no EGFR L858R"]),
        (
            "Fusions\nALK  ROS1  RET\nNeg  Neg  Pos",
            ["no v::ALK Fusion", "no v::ROS1 Fusion", "v::RET Fusion"],
        ),
        ("EGFR G719A/C/S not detected", ["no EGFR G719"]),
        ("BRAF V600E/K detected", ["BRAF V600"]),
        ("p53: wild-type pattern\nTTF-1: negative", ["no NKX2-1 Expression"]),
        ("EGFR exons 2-7 deletion", ["EGFR VIII"]),
    ],
)
def test_checklists_and_a_pathologists_shorthand(text, expected):
    assert [each for each in read(text) if each != "?"] == expected


def test_a_column_of_frequencies_has_one_scale():
    table = "Gene\tProtein\tVAF\nEGFR\tT790M\t0.8\nEGFR\tL858R\t31\nKRAS\tＧ１２Ｃ\t#DIV/0!"
    assert [(each.status, each.allele_frequency) for each in laboratory.read_text([table]).alterations] == [
        *(("present", 0.008), ("present", 0.31), ("present", None))
    ]


def test_a_cell_means_what_its_column_says():
    table = (
        "Gene\tType\tChange\tVAF\tGermline\tTherapy\n"
        "STK11\tStop gain\tp.Q37*\t41\tNo\tNone\n\tMissense\tp.D194N\t48\tYes\t"
    )
    first, second = laboratory.read_text([table]).alterations
    assert (first.name, first.germline, first.allele_frequency) == ("STK11 Q37*", False, 0.41)
    assert (second.name, second.germline) == ("STK11 D194N", True)
