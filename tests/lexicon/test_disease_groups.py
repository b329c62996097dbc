import csv
import json

import pytest

from evitier import lexicon
from evitier.lexicon.diseases import disease_named, groups_of, relation

RELATIONS = """
lung adenocarcinoma | parent | NSCLC; non-squamous NSCLC; lung cancer
lung squamous cell carcinoma | other | non-squamous NSCLC; lung adenocarcinoma
SCLC | other | NSCLC; neuroendocrine tumour
cancer of unknown primary | general | Solid tumours; Cancer
cancer of unknown primary | other | NSCLC; Liquid cancers
AML | general | Liquid cancers; Cancer
AML | other | Solid tumours; lymphoid leukemia
AML | subtype | Acute Myeloid Leukemia With CBFA2T3::GLIS2 Fusion
AML with mutated NPM1 | other | Acute Myeloid Leukemia With CBFA2T3::GLIS2 Fusion
Acute Myeloid Leukemia With CBFA2T3::GLIS2 Fusion | parent | AML
multiple myeloma | other | myeloid neoplasm; lymphoma
hairy cell leukemia | other | CLL
solid tumour | subtype | NSCLC
solid tumour | other | AML
pilocytic astrocytoma | parent | Low-grade gliomas; astrocytoma; glioma
pilocytic astrocytoma | other | High-grade gliomas
astrocytoma | subtype | low-grade glioma; high-grade glioma
glioblastoma | parent | high-grade glioma; glioma
glioblastoma | other | low-grade glioma; astrocytoma
intrahepatic cholangiocarcinoma | parent | cholangiocarcinoma; biliary tract cancer
biliary tract cancer | subtype | cholangiocarcinoma; gallbladder cancer
bladder cancer | same | urothelial carcinoma; bladder urothelial carcinoma
upper tract urothelial carcinoma | parent | urothelial carcinoma; bladder cancer
GEJ adenocarcinoma | parent | gastric cancer; gastro-oesophageal adenocarcinoma
gastric cancer | parent | gastroesophageal adenocarcinoma
oesophageal squamous cell carcinoma | other | gastroesophageal adenocarcinoma; gastric cancer
colorectal adenocarcinoma | same | colorectal cancer
colon cancer | parent | colorectal adenocarcinoma
anal cancer | other | colorectal cancer
HGSOC | parent | ovarian cancer; serous ovarian cancer
HGSOC | other | low-grade serous ovarian cancer
ovarian cancer | subtype | low-grade serous ovarian cancer
fallopian tube carcinoma | parent | ovarian cancer
granulosa cell tumour | other | ovarian cancer
pancreatic neuroendocrine tumour | other | pancreatic cancer; pancreatic adenocarcinoma
gastric lymphoma | other | gastric cancer; solid tumours
nephroblastoma | other | renal cell carcinoma
nasopharyngeal carcinoma | parent | head and neck cancer
salivary duct carcinoma | other | HNSCC
melanoma | same | cutaneous melanoma
uveal melanoma | other | cutaneous melanoma
colorectal cancer | parent | gastrointestinal cancer; GI malignancies; gastrointestinal carcinoma
gastric cancer | parent | upper GI cancer
cholangiocarcinoma | parent | pancreatobiliary cancer; GI cancer
prostate cancer | parent | genitourinary cancer
renal cell carcinoma | parent | urological cancer; urinary tract cancer
ovarian cancer | other | genitourinary cancer
NSCLC | parent | thoracic malignancy
breast cancer | other | thoracic cancer
meningioma | parent | brain tumour; CNS tumour
meningioma | other | glioma
osteosarcoma | parent | sarcoma
osteosarcoma | other | soft tissue sarcoma
liposarcoma | parent | sarcoma; soft tissue sarcoma
TNBC | other | HER2-positive breast cancer; ER+ breast cancer
invasive lobular carcinoma | subtype | HER2-positive breast cancer
"""


@pytest.mark.parametrize("row", RELATIONS.strip().splitlines())
def test_relations(row):
    own, expected, cited = row.split(" | ")
    terms = [disease_named(name) for name in (own, *cited.split("; "))]
    assert all(term.id for term in terms)
    assert {relation(terms[0], term) for term in terms[1:]} == {expected}


def test_a_disease_outside_the_ontology_has_its_parents_id_and_leaves_the_parent_its_own():
    known = lexicon.load()
    serous = known.find("ovarian serous carcinoma")
    assert known.find("LGSOC").id == serous.id
    assert known.find(serous.id) == serous
    assert serous.id not in known.ancestors(serous)


def test_a_sign_is_not_lost_in_a_name():
    assert lexicon.load().find("ER- breast cancer") != lexicon.load().find("ER+ breast cancer")


def test_every_tumour_type_of_topograph_is_known(real_data):
    with (real_data / "knowledge/TOPOGRAPH-master.tsv").open(encoding="utf-8") as table:
        cells = [row["Tumour Type"] for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)]
    names = {name.split(" except ")[0].strip() for cell in cells for name in cell.split(";")} - {""}
    assert {name for name in names if not disease_named(name).id} == set()


def test_oncotrees_types_are_solid_or_of_the_blood_as_their_organ_says(real_data):
    def below(node):
        return [each for child in node["children"].values() for each in (child, *below(child))]

    known = lexicon.load()
    nodes = below(json.loads((real_data / "knowledge/oncotree.json").read_bytes())["TISSUE"])
    groups = {node["code"]: {each.name for each in groups_of(known.coded(node["code"]))} for node in nodes}
    blood = {node["code"] for node in nodes if node["tissue"] in ("Lymphoid", "Myeloid")}
    blood |= {"DCS", "HDCS", "MLYM", "TLYM"}
    assert {code for code in groups if "hematologic cancer" in groups[code]} == blood
    assert {code for code in groups if "solid tumor" not in groups[code]} == blood | {"OTHER", "MIXED"}
