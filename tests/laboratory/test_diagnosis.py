import pytest

from evitier.laboratory.diagnosis import read_diagnosis

DISEASES = """
BRCA | breast carcinoma
coadread | colorectal adenocarcinoma
MBC | breast cancer
Lung | lung cancer
Lung Adenocarcinoma (LUAD) | lung adenocarcinoma
non-small cell lung carcinoma (NOS) | lung non-small cell carcinoma
NSCLC, adenocarcinoma | lung adenocarcinoma
NSCLC (squamous) | lung squamous cell carcinoma
Metastatic NSCLC with brain metastases | lung non-small cell carcinoma
Colon adenocarcinoma metastatic to liver and lung | colon adenocarcinoma
Liver metastasis of colorectal cancer | colorectal cancer
Stage IV lung adenocarcinoma, progressed on osimertinib | lung adenocarcinoma
High grade serous carcinoma of the ovary, FIGO IIIC, platinum-resistant | high-grade serous ovarian carcinoma
ovarian carcinoma, clear cell type | ovarian clear cell carcinoma
Prostate adenocarcinoma, Gleason 4+5=9 | prostate adenocarcinoma
SCC of the oesophagus | esophagus squamous cell carcinoma
GIST of the stomach | gastrointestinal stromal tumor
well-differentiated pancreatic NET, G2 | pancreatic neuroendocrine tumor
malignant PEComa | perivascular epithelioid cell tumor
Unknown primary adenocarcinoma | adenocarcinoma of unknown primary
DLBCL, GCB type | diffuse large B-cell lymphoma germinal center B-cell type
Metastatic colorectal carcinoma (liver, peritoneum) | colorectal carcinoma
Hepatocellular carcinoma, Child-Pugh A | hepatocellular carcinoma
Head & neck SCC | head and neck squamous cell carcinoma
AML, unfit for intensive therapy | acute myeloid leukemia
lung adenocarcinoma (never-smoker) | lung adenocarcinoma
sigmoid adenocarcinoma | colon cancer
Secretory carcinoma of the salivary gland | mammary analogue secretory carcinoma
Ph- ALL | acute lymphoblastic leukemia
Invasive ductal carcinoma of the breast, grade 3, ER+ PR+ HER2- | HR-positive, HER2-negative breast cancer
HR+/HER2+ breast cancer | HR-positive, HER2-positive breast cancer
Cutaneous melanoma, stage IV M1c | skin melanoma
Gastric GIST, epithelioid | gastrointestinal stromal tumor
Leiomyosarcoma of the inferior vena cava | leiomyosarcoma
Lung adenocarcinoma with micropapillary and solid patterns | lung adenocarcinoma
Synovial sarcoma of the knee, monophasic | monophasic synovial sarcoma
"""


@pytest.mark.parametrize("row", DISEASES.strip().splitlines())
def test_diagnoses_as_they_are_written(row):
    text, name = row.split(" | ")
    diagnosis = read_diagnosis(text)
    assert (diagnosis.disease.name, diagnosis.question) == (name, "")


@pytest.mark.parametrize(
    ("text", "markers"),
    [
        ("TNBC", "ER negative; PR negative; HER2 negative"),
        ("non-triple-negative breast cancer", ""),
        ("HR+/HER2- breast cancer", "ER positive; HER2 negative"),
        ("ER/PR positive, HER2-low breast cancer", "ER positive; PR positive; HER2 low"),
        ("EGFR-mutant and MET-amplified NSCLC", "EGFR mutation; MET amplification"),
        ("NSCLC without EGFR mutation", ""),
        ("NSCLC, no EGFR or ALK mutation", ""),
        ("NSCLC, EGFR mutation negative", "EGFR wild type"),
        ("NSCLC, ALK fusion not detected", ""),
        ("NSCLC, suspected EGFR mutation", ""),
        ("NSCLC, EGFR T790M-negative", "EGFR T790M negative"),
        ("KRAS G12C-mutated NSCLC", "KRAS G12C"),
        ("MSI-H, RAS wild-type colorectal cancer", "MSI high; RAS wild type"),
        ("Glioblastoma, IDH-wildtype", "IDH1 wild type; IDH2 wild type"),
        ("Diffuse astrocytoma, MYB- or MYBL1-altered", ""),
        ("Breast cancer, ER 90%, HER2 1+", "ER 90%; HER2 1+"),
        ("Ph+ ALL", "BCR::ABL1 fusion"),
        ("BRCA", ""),
        ("NSCLC, EGFR mutation (to be tested)", ""),
        ("GBM, MGMT methylated", "MGMT methylated"),
    ],
)
def test_the_results_in_a_diagnosis(text, markers):
    assert "; ".join(read_diagnosis(text).markers) == markers


def test_results_in_the_history_are_left_aside_with_a_note():
    diagnosis = read_diagnosis("EGFR-mutant NSCLC after erlotinib, EGFR T790M not detected")
    assert diagnosis.markers == ("EGFR mutation",)
    assert "variants" in diagnosis.note


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        ("melanomma", "melanoma"),
        ("melanoma, uvael", "uveal melanoma"),
        ("ACC", "adenoid cystic carcinoma"),
        ("nonn small cell lung cancer", "lung non-small cell carcinoma"),
        ("history of breast cancer, now lung adenocarcinoma", "lung adenocarcinoma"),
        ("breast cancer and melanoma", "breast cancer"),
        ("lung adenocarcinoma with small cell carcinoma", "lung adenocarcinoma"),
        ("lung adenocarcinoma, small cell component", "lung adenocarcinoma"),
        ("MDS, transformed to AML", "myelodysplastic syndrome"),
        ("melanoma, ruled out", "melanoma"),
        ("lung metastases", "lung cancer"),
        ("NSCLC, suspected EGFR mutation", "lung non-small cell carcinoma"),
    ],
)
def test_a_doubtful_diagnosis_draws_a_question(text, suggested):
    diagnosis = read_diagnosis(text)
    assert diagnosis.question
    assert diagnosis.disease.id is None
    assert suggested in diagnosis.suggestions
