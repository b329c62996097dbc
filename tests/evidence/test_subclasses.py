import pytest

from evitier.evidence.matching import match_variant, may_have
from evitier.lexicon.variants import parse

# For each patient's variant: the evidence that bears on it, and evidence that must not.
MATCHES = {
    "EGFR L858R": ("Mutation, Classic Mutation, Exon 21 Mutation", "Rare Mutation, Exon 19 Deletion"),
    "EGFR c.2240_2257del": ("Mutation, Exon 19 Deletion", "Exon 20 Insertion, Rare Exon 18-21 Mutation"),
    "EGFR A767_V769dup": (
        "Exon 20 Insertion, Exon 20 Mutation, V769_D770insASV, Oncogenic Mutation",
        "Mutation, Activating Mutation, Alteration, Rare Mutation, Exon 18-21 Mutation",
    ),
    "EGFR exon 20 insertion": ("Exon 20 Mutation, A767_V769dup", "Mutation, Classic Mutation"),
    "EGFR A763_Y764insFQEA": ("Mutation, Exon 20 Insertion", "A767_V769dup"),
    "EGFR T790M": ("T790M, Oncogenic Mutation", "Mutation, Exon 20 Mutation, Rare Mutation"),
    "EGFR G719A": ("Rare Mutation, G719X, Exon 18 Mutation", "Mutation"),
    "EGFR mutation": ("Mutation, L858R", "Amplification"),
    "BRAF V600K": ("Mutation, Class I mutations, V600", "Class II mutations, Non-V600"),
    "BRAF G469A": ("Class II mutations, Non-V600", "Mutation, Class III mutations"),
    "BRAF D594G": ("Class III mutations", "Mutation, Class I mutations, V600"),
    "BRAF class 3 mutation": ("Class 3 Mutation, D594G", "Mutation, Class 1 Mutation"),
    "PDGFRA D842V": ("Exon 18 Mutation", "Mutation"),
    "PDGFRA V561D": ("Mutation, Exon 12 Mutation", "D842V"),
    "MET D1028H": ("Exon 14 Skipping Mutation, D1010, Activating Mutation", "Amplification"),
    "FLT3 D835Y": ("TKD Mutation, Kinase Domain Mutation", "ITD"),
    "FLT3 c.1770_1793dup": ("ITD", "TKD Mutation"),
    "BRCA2 homozygous deletion": (
        "Mutation, Loss-of-function, Loss, Oncogenic Mutation",
        "K3326*, Truncation",
    ),
    "BRCA2 loss": ("Mutation, Loss-of-function, Deletion", "Amplification"),
    "BRCA2 heterozygous deletion": ("Copy Number Variation", "Mutation, Loss, Deletion, Loss-of-function"),
    "KRAS deletion": ("Loss", "Mutation"),
    "PTEN loss of expression": ("Loss, Underexpression", "Expression, Mutation"),
    "ERBB2 IHC 3+": ("Amplification, Expression", "Low Expression, Mutation"),
    "ERBB2 amplification": ("Overexpression, Expression", "Low Expression, Gain"),
    "ERBB2 low": ("Low Expression, Expression", "Amplification, Overexpression, Serum Levels"),
    "ERBB2 gain": ("Gain", "Amplification, Overexpression, Alteration"),
    "MET overexpression": ("Expression", "Amplification"),
}


@pytest.mark.parametrize("own", MATCHES)
def test_a_variant_matches_its_own_classes_and_no_others(own):
    variant, (wanted, unwanted) = parse(own), (each.split(", ") for each in MATCHES[own])
    cited = {words: parse(f"{variant.gene} {words}") for words in wanted + unwanted}
    assert [words for words, each in cited.items() if match_variant(variant, each)] == wanted


@pytest.mark.parametrize(
    ("own", "cited", "expected"),
    [
        ("dMMR", "MSI High", ("variant", False, False)),
        ("HER2 IHC 3+", "ERBB2 Amplification", ("variant", False, False)),
        ("EGFR A763_Y764insFQEA", "EGFR Exon 20 Insertion", ("exon", True, False)),
        ("PDGFRA D842V", "PDGFRA Exon 18 Mutation", ("exon", True, False)),
        ("BRAF D594G", "BRAF Class 3 Mutation", ("gene", False, False)),
        ("KIAA1549-BRAF", "BRAF Class 2 Mutation", ("gene", False, False)),
        ("EML4::ALK e6::e20", "EML4::ALK Fusion", ("variant", False, False)),
        ("EML4::ALK Fusion", "EML4::ALK e6::e20", ("gene", False, True)),
        ("EML4::ALK e13::e20", "EML4::ALK e6::e20", None),
        ("del(17p)", "17p Deletion", ("variant", False, False)),
        ("HRD negative", "HRD Positive", None),
    ],
)
def test_closeness(own, cited, expected):
    assert match_variant(parse(own), parse(cited)) == expected


def test_not_rules_out_every_subclass():
    assert may_have(parse("BRAF D594G"), parse("BRAF Mutation"))
    assert not may_have(parse("BRAF D594G"), parse("BRAF V600"))
