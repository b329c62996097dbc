from dataclasses import replace

import pytest

from evitier.lexicon.variants import Variant, parse, parse_all, readings

SPELLINGS = {
    "BRAF V600E": [
        "braf v600e",
        "BRAFV600E",
        "B-Raf-V600E mutation",
        "V600E",
        "BRAF c.1799T>A (p.V600E)",
        "NM_004333.6(BRAF):c.1799T>A (p.Val600Glu)",
        "BRAF p.(Val600Glu), VAF 23.5%",
        "braf c.1799t>a",
        "BRAF V640E",
    ],
    "ERBB2 L755S": ["HER2 p.Leu755Ser", "her2 leu755ser"],
    "EGFR E746_A750del": [
        "EGFR p.E746_A750del",
        "EGFR:NM_005228:exon19:c.2235_2249del:p.745_750del",
        "EGFR exon 19 deletion (p.Glu746_Ala750del)",
    ],
    "EGFR Exon 19 Deletion": ["EGFR ex19del", "egfr del19", "EGFR deletion in exon 19", "exon 19 deletion"],
    "MET Exon 14 Skipping Mutation": [
        "METex14",
        "MET METx14del",
        "MET-MET.M13M15",
        "MET exon 14 skipping c.3082+1G>T",
    ],
    "BRCA1 Q1756fs": ["BRCA1 c.5266dupC (p.Gln1756ProfsTer74)", "BRCA1 Q1756FS*74"],
    "TP53 c.559+1G>A": ["TP53 splice site 559+1G>A"],
    "TERT C228T": ["TERT promoter -124C>T", "TERT 5:g.1295228G>A"],
    "KRAS G12": ["KRAS codon 12", "KRAS G12X"],
    "RAF1 Amplification": ["RAF1 AMPLIFICATION", "amplification of RAF1"],
    "ERBB2 Amplification": ["her2 amp", "HER2-positive", "HER2/neu amplification (CN 12)"],
    "ERBB2 Mutation": ["ERBB2 mutation", "an ERBB2 mutation", "mutant HER2"],
    "BRCA2 Mutation": ["germline BRCA2 mutation", "BRCA2 pathogenic variant"],
    "KRAS Wildtype": ["KRAS wild type", "KRASwt", "wild-type KRAS"],
    "EML4::ALK Fusion": ["EML4-ALK", "eml4/alk fusion", "EML4(13)-ALK(20)", "ALK-EML4"],
    "v::ALK Fusion": ["ALK rearrangement", "ALK+", "ALK fusion positive"],
    "v::EGFR Fusion": ["EGFR fusion"],
    "FGFR2::v Fusion": ["FGFR2 fusion", "FGFR2::? Fusion"],
    "BCR::ABL1 Fusion": ["BCR-ABL p210", "t(9;22)(q34;q11)"],
    "ABL1 T315I": ["BCR-ABL T315I"],
    "FLT3 ITD": ["FLT3-ITD"],
    "EGFR VIII": ["EGFRvIII", "EGFR EGFRVIII"],
    "MSI High": ["MSI-H", "dMMR", "Microsatellite instability-high (MSI-H)"],
    "TMB High": ["TMB-H (14 mut/Mb)"],
    "BRAF Non-V600": ["braf non-v600"],
    "rs1801133": ["RS1801133"],
    # Markers and classes
    "MSI Stable": ["MSS", "pMMR", "Microsatellite Instability Stable"],
    "HRD Positive": ["HRD: positive", "Homologous Recombination Deficiency Score High"],
    "HRD Negative": ["HRD-negative", "HR proficient"],
    "HLA-A A*02:01": ["HLA-A*02:01"],
    "ERBB2 Low Expression": ["HER2-low", "ERBB2 Low protein expression"],
    "ERBB2 Overexpression": ["HER2 IHC 3+"],
    "PTEN Underexpression": ["PTEN low expression"],
    "CD274 Expression": ["PD-L1 positive", "CD274 Protein expression"],
    "MLH1 Loss of Expression": ["MLH1 Loss of protein expression", "MLH1 no staining"],
    "MGMT Unmethylated": ["MGMT promoter unmethylated"],
    "MET Gain": ["MET copy number gain", "gain of MET", "MET gene gain", "MET low-level gain"],
    "CDKN2A Deletion": ["CDKN2A homozygous loss", "CDKN2A deep deletion"],
    "RB1 Heterozygous Deletion": ["RB1 shallow deletion", "RB1 single-copy loss"],
    "17p Deletion": ["del(17p)", "loss of 17p", "chr17p loss"],
    "17p13.1 Deletion": ["del(17)(p13.1)"],
    "1p/19q Codeletion": ["1p19q co-deletion", "codeletion of 1p and 19q"],
    "8 Trisomy": ["trisomy 8", "gain of chromosome 8"],
    "TP53 Oncogenic Mutation": ["TP53 Oncogenic mutations"],
    "BRAF Class 3 Mutation": ["BRAF Class III mutations"],
    "ERBB2 Kinase Domain Mutation": ["HER2 Tyrosine kinase domain mutations"],
    "EGFR Kinase Domain Duplication": ["EGFR KDD"],
    "EGFR Intragenic Rearrangement": ["EGFR-intragenic", "EGFR::EGFR"],
    "FGFR2 Exon 18 Truncating Mutation": ["FGFR2 exon 18 truncating mutations"],
    "SS18::v Fusion": ["SS18-SSX fusion"],
    "FGFR3::TACC3 Fusion": ["FGFR3-TACC3_V1 fusion"],
    "AR c.*27del": [],
    "EGFR VII": ["EGFR vII"],
    # Fusions
    "EML4::ALK e6::e20": ["EML4-ALK fusion (e6::e20)"],
    "EML4::ALK e13+69::e20": [],
    "FGFR2::? e17::?": [],
    "AKAP9::BRAF Fusion": ["AKAP9--BRAF", "AKAP9-BRAF"],
    "EGFR::SEPTIN14 Fusion": ["EGFR-SEPT14"],
    "TPM3::NTRK1 Fusion": ["NTRK1--TPM3", "TPM3-NTRK1.T7N10"],
    "ZZZ9-AS1::ABL1 Fusion": [],
    # One change under its other names
    "MET D1010H": ["MET p.D1028H", "MET D1028H (D1010H)"],
    "MET X1010_splice": ["MET p.X1028_splice", "MET D1010splice"],
    "ROS1 G2032R": ["ROS1 G2026R"],
    "FGFR2 N549K": ["FGFR2 N550K"],
    "H3C2 K28M": ["HIST1H3B K27M"],
    "H3-3A G35W": ["H3F3A G34W"],
    "ERBB2 Y772_A775dup": ["HER2 A775_G776insYVMA", "ERBB2 Y772dupYVMA", "ERBB2 p.771_772insYVMA"],
    "EGFR A763_Y764insFQEA": ["EGFR D761_E762insEAFQ", "EGFR A763insFQEA"],
    "KIT V560del": ["KIT V559del"],
    "EGFR E746_L747delinsIP": ["EGFR EL746IP", "EGFR p.746_747EL>IP"],
    "NPM1 W288fs": ["NPM1 p.WQ288fs", "NPM1 p.-288fs"],
    "BRCA1 M1?": ["BRCA1 p.Met1?"],
    "BRCA1 S1436=": ["BRCA1 c.4308T>C p.(=)"],
    "TP53 R213*": ["TP53 p.Arg213TerfsTer"],
    "TP53 Q100delinsPA*": ["TP53 p.(Gln100delinsProAlaTer)"],
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_civics_name(name):
    assert {text: (variant := parse(text)) and variant.name for text in [name, *SPELLINGS[name]]} == (
        dict.fromkeys([name, *SPELLINGS[name]], name)
    )


@pytest.mark.parametrize(
    "text",
    [
        *["", "EGFR", "G12C", "c.658G>T", "c.68_69delAG", "NOSUCH1 V600E", "BRAF V600Z", "KIT VUS", "T47D"],
        *["HER2-negative", "BRAF V600E not detected", "no EGFR mutation"],
        *["HRD", "HRD mutation", "MLL4 R100*", "JAK2-STAT3", "EGFR-TKI", "BRAF-MEK", "MET D1228H (D1246N)"],
        *["TMB 5 mut/Mb", "MSI status", "PD-L1 50%"],
        *["EGFR L858R T790M", "EGFR exon 19 deletion and T790M", "MET amplification mutation", "KRAS/NRAS"],
        *["KRAS G12C c.35G>A", "BRAF V600E wild type", "BRAF V600E " * 1000],
    ],
    ids=lambda text: text[:40],
)
def test_gives_none_rather_than_a_guess(text):
    assert parse(text) is None


def test_a_variant_has_the_parts_that_matching_needs():
    assert parse("EGFR exon 19 E746_A750del") == Variant(
        "EGFR", "mutation", "E746_A750del", "E746_A750del", "deletion", codons=(746, 750), exons=(19, 19)
    )
    assert parse("VHL R200W (c.598C>T)").dna == "c.598C>T"
    assert parse("VHL R200W").dna is None
    assert parse("VHL R200W (c.598C>T)") in {parse("VHL R200W")}
    assert (parse("BRAF V600").change, parse("BRAF V600").codons) == (None, (600, 600))
    assert (parse("BRAF Non-V600").codons, parse("BRAF Non-V600").excludes) == (None, "V600")
    assert parse("EML4-ALK").genes == ("ALK", "EML4")
    assert parse("FGFR2-BICC1").genes == ("FGFR2", "BICC1")


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_is_the_same_variant(name):
    assert {replace(parse(text), exons=None) for text in SPELLINGS[name]} <= {
        replace(parse(name), exons=None)
    }


def test_a_renamed_change_keeps_what_was_written():
    assert [parse(text).written for text in ("BRAF V640E", "BRAF p.Val600Glu")] == ["V640E", None]


def test_a_residue_that_fits_no_numbering_is_left_as_it_is():
    assert parse("BRAF W640E").name == "BRAF W640E"


def test_a_name_of_two_genes_has_two_readings():
    assert [each.name for each in readings("MLL4 R100*")] == ["KMT2B R100*", "KMT2D R100*"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("EML4-ALK L1196M", ["EML4::ALK Fusion", "ALK L1196M"]),
        ("BCR-ABL1 T315I", ["BCR::ABL1 Fusion", "ABL1 T315I"]),
        ("FLT3-ITD", ["FLT3 ITD"]),
        ("ALK", []),
    ],
)
def test_a_change_of_a_fusion_is_two_variants(text, names):
    assert [each.name for each in parse_all(text)] == names
