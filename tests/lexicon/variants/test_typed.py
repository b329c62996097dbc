import csv
import re

import pytest

from evitier.lexicon.variants import Variant, parse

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
    ],
    "ERBB2 L755S": ["HER2 p.Leu755Ser", "her2 leu755ser"],
    "EGFR E746_A750del": ["EGFR p.E746_A750del", "EGFR exon 19 deletion (p.Glu746_Ala750del)"],
    "EGFR Exon 19 Deletion": ["EGFR ex19del", "egfr del19", "EGFR deletion in exon 19", "exon 19 deletion"],
    "MET Exon 14 Skipping Mutation": ["METex14", "MET exon 14 skipping c.3082+1G>T"],
    "BRCA1 Q1756fs": ["BRCA1 c.5266dupC (p.Gln1756ProfsTer74)", "BRCA1 Q1756FS*74"],
    "TP53 c.559+1G>A": ["TP53 splice site 559+1G>A"],
    "TERT C228T": ["TERT promoter -124C>T"],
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


def test_understands_nearly_all_of_civic(real_data):
    with (real_data / "civic/evidence.tsv").open(encoding="utf-8") as table:
        profiles = {row["molecular_profile"] for row in csv.DictReader(table, delimiter="\t", quoting=3)}
    simple = [parse(profile) for profile in profiles if not re.search(r"\b(AND|OR|NOT)\b", profile)]
    understood = [variant for variant in simple if variant]
    assert len(understood) > 0.97 * len(simple)
    assert [variant.name for variant in understood if parse(variant.name).name != variant.name] == []
