"""Files of open tools, and small inputs in the form of real ones. They lie beside the real data."""

import json
import re

import pytest
from support.laboratory import said

from evitier import laboratory
from evitier.errors import EvitierError
from evitier.laboratory.oncogenicity import judge

FAULTS = {
    "alleles_become_gene.tsv": ["BRCA2 K437fs", "BRCA1 Q1756fs"],
    "arriba.tsv": ["EML4::ALK Fusion", "FIP1L1::PDGFRA Fusion"],
    "bare_fusions.txt": [
        f"{pair} Fusion"
        for pair in "AKAP9::BRAF SLC45A3::BRAF FGFR3::BAIAP2L1 EGFR::SEPTIN14 TPM3::NTRK1".split()
    ],
    "base_change_becomes_gene.tsv": ["EGFR L858R", "CTNNB1 S37F"],
    "braf_v640e.txt": ["BRAF V600E"],
    "build_becomes_gene.tsv": ["KRAS G12C", "EGFR T790M"],
    "build_in_brackets.txt": ["EGFR L858R"],
    "cbioportal_sv.tsv": ["KIAA1549::BRAF Fusion"],
    "confidence_high.tsv": ["EGFR L858R"],
    "cytoband_as_codon.tsv": ["?"],
    "egfr_ex19_dna_only.txt": ["EGFR E746_A750del"],
    "foundation.xml": ["KRAS G12C", "ATM R337C (uncertain)", "MET Amplification"],
    "fusion_two_columns.tsv": ["FGFR2::BICC1 Fusion"],
    "gain_is_not_amplification.tsv": ["ERBB2 Gain"],
    "gistic.tsv": ["ERBB2 Amplification", "PTEN Deletion"],
    "hgvs_forms.txt": [
        *("BRCA1 M1?", "BRCA1 S1436=", "BRCA2 Y1510*", "BRCA2 Q259delinsPA*", "EGFR E746_L747delinsIP"),
        *("EGFR E746_A750del", "TERT C228T"),
    ],
    "histone_g34w.txt": ["H3-3A G35W"],
    "histone_k28m.txt": ["H3C2 K28M"],
    "linx_fusion.tsv": ["FGFR2::BICC1 Fusion"],
    "low_level_amplification.txt": ["MET Amplification"],
    "maf_classes.tsv": ["NF1 R440*", "APC E1309fs", "EGFR E746_A750del", "ERBB2 Y772_A775dup", "KRAS G12D"],
    "maf_row.tsv": ["BRAF V600E"],
    "met_d1028h.txt": ["MET D1010H"],
    "mll4.txt": ["?"],
    "other_transcripts.tsv": ["BAP1 K400fs"],
    "snpeff.vcf": ["NRAS Q61R"],
    "splice_short.txt": ["MET X1010_splice", "MET X963_splice", "KIT X550_splice"],
    "stop_in_oncogene.txt": ["KIT W557*"],
    "structural_names.txt": [
        *("EGFR Kinase Domain Duplication", "BRAF Kinase Domain Duplication", "EGFR VII"),
        "EGFR Intragenic Rearrangement",
    ],
    "synonymous.txt": ["EGFR Q787Q"],
    "tier_lost_after_comma.tsv": ["BRCA2 R2336C (uncertain)", "BRCA1 R496H (uncertain)"],
    "tso500.tsv": ["TMB High", "ERBB2 Amplification", "MET Exon 14 Skipping Mutation", "KRAS G12C"],
    "vep.vcf": ["NRAS Q61R"],
    "vep_appris.vcf": [],
    "yvma.txt": ["ERBB2 Y772_A775dup"],
}
# The sample, the rows in all, the rows read, and some of the results.
FILES = {
    "annovar.txt": ("fake_2", 10, 1, ["KIT D816V"]),
    "arriba.tsv": (None, 4, 4, ["ZFP64::MORC2 Fusion"]),
    "cohort.maf.gz": ("TCGA-AB-2988", 2207, 13, ["DNMT3A F909C", "NPM1 W288fs"]),
    "foundationone.xml": (None, 56, 56, ["BRAF V600E", "CDK4 Amplification", "MSI Stable", "TMB Low"]),
    "pcgr-tiers.tsv": (None, 99, 99, ["PIK3CA E545K", "ING1 F57L (uncertain)"]),
    "purple-genes.tsv": (None, 25417, 100, ["OCLN Deletion"]),
    "snpeff-strelka.vcf": (None, 22, 17, ["CROCC S2009C"]),
    "star-fusion.tsv": (None, 6, 6, ["EIF3K::CYP39A1 Fusion"]),
    "vep-exome.vcf.gz": (None, 1470, 352, ["TP53 R175H", "filtered OR4F16 P58A"]),
    "vep-small.vcf": (None, 4, 3, ["TP53 R282*", "TP53 K275N"]),
    "vep-tumour-normal.vcf": (None, 7, 3, ["ERCC3 R325Q", "TP53 V157F", "BRIP1 Q540_S542del"]),
}


@pytest.fixture
def faults(real_data):
    if not (folder := real_data.parent / "faults").is_dir():
        pytest.skip("needs the folder faults beside the real data")
    return folder


@pytest.mark.parametrize("name", FAULTS)
def test_small_inputs_pasted_and_as_files(faults, name):
    assert said(laboratory.read_text([(faults / name).read_text()])) == FAULTS[name]
    assert said(laboratory.read_text([], [laboratory.read_file(faults / name)])) == FAULTS[name]


def test_small_inputs_that_give_no_variant(faults):
    assert not laboratory.read_text([(faults / "symbol_split.tsv").read_text()]).alterations
    for name, reason in {"vcf_type_tag.vcf": "no annotation", "genomic_variant.json": "FHIR"}.items():
        with pytest.raises(EvitierError, match=reason):
            laboratory.read_text([(faults / name).read_text()])


@pytest.mark.parametrize("name", FILES)
def test_files_of_open_tools(real_data, name):
    sample, rows, rows_read, some = FILES[name]
    report = laboratory.read_file(real_data / "laboratory" / name, sample)
    assert (report.files[0].rows, report.files[0].rows_read, report.questions) == (rows, rows_read, [])
    assert set(some) <= set(said(report))


def test_files_of_open_tools_that_are_refused(real_data):
    for name, reason in {"unannotated.vcf.gz": "no annotation", "cohort.maf.gz": "193 samples"}.items():
        with pytest.raises(EvitierError, match=reason):
            laboratory.read_file(real_data / "laboratory" / name)


def test_pasted_results(real_data):
    for case in map(json.loads, (real_data / "cases/typed.jsonl").read_text().splitlines()):
        report = laboratory.read_text(case["variants"])
        names = "\n".join(each.name for each in judge(report.alterations) if each.matches_classes)
        assert all(re.search(pattern, names) for pattern in case.get("matched", []))
        assert not any(re.search(pattern, names) for pattern in case.get("never_matched", []))
        assert not report.questions
