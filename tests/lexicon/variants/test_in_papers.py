"""Every sentence here is fictional."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evitier.domain.paper import Paper
from evitier.labeler import Labeler
from evitier.lexicon.variants import parse


@pytest.fixture(scope="module")
def variants():
    labeler = Labeler(tasks=["entities"])

    def found(abstract, title=""):
        (assessment,) = labeler.label([Paper(abstract=abstract, title=title)])
        return [entity for entity in assessment.entities or [] if entity.kind == "variant"]

    return found


@pytest.fixture
def names(variants):
    return lambda *texts: "; ".join(entity.name for entity in variants(*texts))


CHANGES = {
    "BRAF p.Val600Glu, BRAF p.(V600K) and BRAF V600D/R": "BRAF V600E; BRAF V600K; BRAF V600D; BRAF V600R",
    "BRAF c. 1799T>A": "BRAF V600E",
    "TP53 Arg213Ter, R306X and Gly(245)Ser": "TP53 R213*; TP53 R306*; TP53 G245S",
    "TP53 c.818G → A, c.559+1G>A and IVS6−2A>G": "TP53 c.818G>A; TP53 c.559+1G>A; TP53 IVS6-2A>G",
    "MTHFR C677T (rs1801133)": "MTHFR C677T; MTHFR rs1801133",
    "BRCA1 185delAG or c.5266dupC": "BRCA1 c.185delAG; BRCA1 c.5266dupC",
    "CHEK2*1100delC and UGT1A1*28": "CHEK2 c.1100delC; UGT1A1 UGT1A1*28",
    "NPM1 p.Trp288CysfsTer12": "NPM1 W288fs",
    "EGFR delE746–A750 or L747_P753>S": "EGFR E746_A750del; EGFR L747_P753delinsS",
    "HER2 A775_G776insYVMA": "ERBB2 Y772_A775dup",
    "EGFR G719X and KRAS G12/G13": "EGFR G719; KRAS G12; KRAS G13",
    "KRAS codon 12 or 61 mutations": "KRAS G12; KRAS Q61",
    "a threonine-to-methionine change at codon 790 of EGFR": "EGFR T790M",
    "in KIT, valine was substituted for aspartic acid at residue 816": "KIT D816V",
    "a G to A transition at nucleotide 482 of VHL": "VHL c.482G>A",
    "ex19del, Del19 or exon 20 insertions of EGFR": (
        "EGFR Exon 19 Deletion; EGFR Exon 19 Deletion; EGFR Exon 20 Insertion"
    ),
    "EGFR deletions in exon 19 and the L858R mutation in exon 21": "EGFR Exon 19 Deletion; EGFR L858R",
    "mutations in exons 9 and 11 of KIT": "KIT Exon 9 Mutation; KIT Exon 11 Mutation",
    "METex14 or MET exon 14 skipping": "MET Exon 14 Skipping Mutation; MET Exon 14 Skipping Mutation",
    "exon 11 KIT mutants": "KIT Exon 11 Mutation; KIT Mutation",
    "PIK3CA exon 9 and exon 20 mutations": "PIK3CA Exon 9 Mutation; PIK3CA Exon 20 Mutation",
    "EGFR Gly719Xaa and VHL X214L": "EGFR G719; VHL *214L",
    "H3K27M": "H3-3A K28M",
}
OWN_GENES = {
    "KRAS G12D or NRAS Q61K": "KRAS G12D; NRAS Q61K",
    "BRAFV600E, BRAF(V600K) and KrasG12D": "BRAF V600E; BRAF V600K; KRAS G12D",
    "NRAS loss, but V600E and V600K mutations of BRAF": "NRAS Loss; BRAF V600E; BRAF V600K",
    "KIT (L576P, K642E) and PDGFRA (D842V)": "KIT L576P; KIT K642E; PDGFRA D842V",
    "R110P in TP53 and R130Q in PTEN": "TP53 R110P; PTEN R130Q",
    "MET amplification, T790M and H1975 cells": "MET Amplification; EGFR T790M",
    "BCR-ABL T315I": "BCR::ABL1 Fusion; ABL1 T315I",
    "TERT in BRAF-mutant tumours, which had -124C>T": "BRAF Mutation; TERT C228T",
    "IDH R132H": "IDH1 R132H",
}
CLASSES = {
    "KRAS, NRAS or BRAF mutations": "KRAS Mutation; NRAS Mutation; BRAF Mutation",
    "germline mutations in the BRCA1/2 genes": "BRCA1 Mutation; BRCA2 Mutation",
    "mutations or amplification of MET": "MET Mutation; MET Amplification",
    "HER2 overexpression or amplification": "ERBB2 Overexpression; ERBB2 Amplification",
    "EGFR-mutant MET-amplified clones": "EGFR Mutation; MET Amplification",
    "EGFR mutations and overexpressed MET": "EGFR Mutation; MET Overexpression",
    "HER2-positive, ALK+ or PD-L1-positive tumours": "ERBB2 Amplification; v::ALK Fusion; CD274 Expression",
    "loss of PTEN expression and low TYMS expression": "PTEN Loss; TYMS Underexpression",
    "CDKN2A/B homozygous deletion": "CDKN2A Deletion; CDKN2B Deletion",
    "a methylated MGMT promoter": "MGMT Promoter Methylation",
    "FLT3-ITD and TERT promoter mutations": "FLT3 ITD; TERT Promoter Mutation",
    "EML4–ALK, BCR/ABL and NPM-ALK": "EML4::ALK Fusion; BCR::ABL1 Fusion; NPM1::ALK Fusion",
    "a new SND1-BRAF fusion and FGFR2 fusions": "SND1::BRAF Fusion; FGFR2::v Fusion",
    "ALK/ROS1 rearrangements": "v::ALK Fusion; v::ROS1 Fusion",
    "t(15;17) or Ph+ leukaemia": "PML::RARA Fusion; BCR::ABL1 Fusion",
    "MSI-H, microsatellite-stable and TMB-high tumours": "MSI High; MSI Stable; TMB High",
    "EGFRvIII and AR-V7": "EGFR VIII; AR AR-V7",
}
DENIED = {
    "KRAS wild-type or wild-type NRAS": "KRAS Wildtype; NRAS Wildtype",
    "tumours without EGFR mutations or ALK fusions": "EGFR Wildtype",
    "KRAS exon 2 wild-type tumours": "KRAS Wildtype",
    "wild-type KRAS (codons 12 and 13)": "KRAS Wildtype",
    "the lack of ATM expression": "ATM Loss",
    "EGFR mutation-negative tumours": "EGFR Wildtype",
    "tumours with or without TP53 mutations": "TP53 Mutation",
    "non-V600 BRAF mutations": "BRAF Non-V600",
    "HER2-negative, T790M-negative, BCR-ABL-negative and FLT3-ITD-negative tumours": "",
    "tumours lacking EGFR T790M or C797S": "",
    "T790M- tumours and no KRAS mutations": "",
    "cells sensitive with EGFR L858R but not T790M": "EGFR L858R; EGFR T790M",
}
LOOKALIKES = [
    "TNFRSF11A, CDKN2A, DNMT3A, E2F1, S100A4 and S100A with EGFR",
    "EGFR in H1975, T47D, A549, T98G and C57BL/6",
    "KRAS in T1N0M0 disease, T2D, H2O2, G2M arrest and H1N1",
    "AKT at Ser473, H3K27me3 and an E1 deletion",
    "the nuclear translocation of STAT3 and GLUT4 translocation",
    "the PI3K/AKT and RAS-RAF pathways, histone methylation and p-AKT expression",
    "DCC (deleted in colorectal cancer)",
    "KIT exons 9 and 11, which were sequenced",
    "melanoma-specific survival (MSS) and tumour burden in a phase III trial",
]


@pytest.mark.parametrize(("words", "expected"), (CHANGES | OWN_GENES | CLASSES | DENIED).items())
def test_names_each_variant_as_civic_does(names, words, expected):
    assert names(f"We studied {words}.") == expected
    for name in filter(None, expected.split("; ")):
        assert parse(name).name == name


@pytest.mark.parametrize("words", LOOKALIKES)
def test_lookalikes_are_no_variants(names, words):
    assert names(f"We studied {words}.") == ""


def test_a_gene_in_the_title_owns_a_change_in_the_abstract(names):
    assert names("Two sisters had R167Q.", "A family with a VHL defect") == "VHL R167Q"


def test_a_change_keeps_the_gene_that_the_paper_gave_it_elsewhere(names):
    assert names("We made PTEN R130Q. TP53 was intact, and TP53 rose. With TP53 gone, R130Q spread.") == (
        "PTEN R130Q; PTEN R130Q"
    )


def test_a_change_with_no_gene_in_sight_is_named_alone(names):
    assert names("Two sisters had p.Arg167Gln.") == "R167Q"


def test_a_span_holds_the_variants_own_words(variants):
    found = variants("İ saw HER2\u00a0p.Leu755Ser and loss\nof PTEN.", "An EML4‑ALK fusion")
    assert [(entity.field, entity.start, entity.text) for entity in found] == [
        ("title", 3, "EML4‑ALK fusion"),
        ("abstract", 11, "p.Leu755Ser"),
        ("abstract", 27, "loss"),
    ]


@pytest.mark.parametrize("unit", ["KRAS G12D, ", "R167Q VHL. ", "TP53 loss or "])
def test_thousands_of_variants_are_all_found(variants, unit):
    assert len(variants(unit * 3000)) == 3000


PIECES = (
    "BRAF|KRAS|ALK|EML4|V600E|c.|p.|12|1799|T>A|del|ins|exon|codon|non|of|mutations|loss|MSI|Ser|to|A|İ|²|٣"
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES.split("|"), *"  -/(),_+*"]), max_size=14).map("".join))
def test_any_text_gives_spans_of_that_text(variants, text):
    for entity in variants(text):
        assert entity.text == text[entity.start : entity.end] != ""


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("We studied V299L BCR-ABL in leukemia. V299L was rare.", "ABL1 V299L; BCR::ABL1 Fusion; ABL1 V299L"),
        ("We sequenced EGFR. Neither T790M nor C797S was found.", ""),
        ("KRAS G12C cells grew in a medium (cat. no. M4655A and D5796N); see Table S12A.", "KRAS G12C"),
    ],
)
def test_a_partner_an_empty_search_and_a_catalogue_number(names, text, found):
    assert names(text) == found
