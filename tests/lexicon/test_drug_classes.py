import csv
import re
import runpy
from pathlib import Path

import pytest

from evitier import lexicon
from evitier.evidence.regimen import classes_of, is_class, regimen_of, targets_of


def test_classes_come_narrowest_first():
    assert classes_of("Tagrisso")[:3] == (
        "third-generation EGFR TKI",
        "EGFR tyrosine kinase inhibitor",
        "EGFR inhibitor",
    )


@pytest.mark.parametrize(
    ("kind", "members", "others"),
    [
        ("PARP inhibitors", "olaparib talazoparib", "iniparib"),
        ("EGFR-TKI", "gefitinib afatinib osimertinib", "cetuximab amivantamab"),
        ("1st-generation EGFR tyrosine kinase inhibitor", "erlotinib", "osimertinib"),
        ("Anti-PD-L1 monoclonal antibody", "durvalumab", "nivolumab"),
        ("PD-1/PD-L1 inhibitor", "durvalumab nivolumab", "ipilimumab"),
        ("SERD", "fulvestrant elacestrant", "tamoxifen letrozole"),
        ("platinum", "carboplatin oxaliplatin", "paclitaxel"),
        ("HER2 ADC", "T-DXd T-DM1", "trastuzumab"),
        ("mTOR inhibitor", "nab-sirolimus everolimus", "alpelisib"),
        ("BRAF inhibitor", "dabrafenib", "sorafenib tovorafenib"),
    ],
)
def test_evidence_on_a_class_is_on_its_drugs(kind, members, others):
    assert regimen_of((kind,)).is_class
    drugs = f"{members} {others}".split()
    assert [drug for drug in drugs if regimen_of((kind,)).covers(regimen_of((drug,)))] == members.split()


@pytest.mark.parametrize(
    ("drug", "genes"),
    [
        ("crizotinib", "ALK MET ROS1"),
        ("imatinib", "ABL1 CSF1R KIT PDGFRA PDGFRB"),
        ("KRAS G12C inhibitor", "KRAS"),
        ("revumenib", "MEN1"),
        ("carboplatin", ""),
        ("tyrosine kinase inhibitor", ""),
        ("no such drug", ""),
    ],
)
def test_targets(drug, genes):
    assert targets_of(drug) == set(genes.split())


@pytest.mark.parametrize(
    ("typed", "drugs"),
    [
        ("mFOLFOX6", "5-FU leucovorin oxaliplatin"),
        ("FOLFOX-4 Regimen", "5-FU leucovorin oxaliplatin"),
        ("XELOX", "capecitabine oxaliplatin"),
        ("R-CHOP", "rituximab CHOP"),
        ("anastrazole", "Arimidex"),
    ],
)
def test_a_regimen_equals_its_drugs(typed, drugs):
    assert regimen_of((typed,)) == regimen_of(tuple(drugs.split()))


def test_every_drug_with_a_generic_name_in_topograph_is_known(real_data):
    with (real_data / "knowledge/TOPOGRAPH-master.tsv").open(encoding="utf-8") as table:
        cells = [row["Drugs"] for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)]
    names = {name.strip() for cell in cells for name in re.split(r"[;+]|, ", cell)}
    generic = {name for name in names if re.fullmatch(r"[A-Z][a-z]{5,}(?:[ -][a-z]+)?", name)}
    assert len(generic) > 300
    assert {name for name in generic if not lexicon.load().find(name, "therapy")} == set()
    assert not any(map(is_class, ["Nab-sirolimus", "Trastuzumab rezetecan"]))


def test_classes_and_groups_agree_with_other_classifications(real_data):
    measures = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/lexicon_groups.py"))
    drugs, diseases = measures["drug_classes"](real_data), measures["disease_groups"](real_data)
    assert sum(drugs.values()) > 0.88 * len(drugs) > 400
    assert sum(diseases.values()) > 0.9 * len(diseases) > 600
