"""Fictional abstracts in the forms that most often turn resistance into a benefit.

Each maps a profile and a therapy to the firm verdict that it should get, or to one that it must not get.
"""

from typing import NamedTuple

YES, NO, NEVER_YES, NEVER_NO = "benefit", "no benefit", "not benefit", "not no benefit"


class Case(NamedTuple):
    form: str
    title: str
    abstract: str
    expected: dict


def cases(form, *rows):
    return [Case(form, *row) for row in rows]


CASES = [
    *cases(
        "plain",
        (
            "Zorvatinib in RET M918T medullary thyroid cancer",
            "We treated 48 patients with RET M918T medullary thyroid cancer with zorvatinib. The objective"
            " response rate was 64%. Zorvatinib showed durable antitumour activity in these patients.",
            {("RET M918T", "zorvatinib"): YES},
        ),
        (
            "",
            "A 54-year-old woman with BRAF V600E cholangiocarcinoma was given belvorafenib. She had a"
            " complete response that lasted 14 months.",
            {("BRAF V600E", "belvorafenib"): YES},
        ),
        (
            "A gatekeeper mutation in bladder cancer",
            "We sequenced bladder cancer biopsies from 30 patients. FGFR3 V555M conferred resistance to"
            " quentatinib in patients and in cell lines.",
            {("FGFR3 V555M", "quentatinib"): NO},
        ),
        (
            "NRAS and tarlexumab",
            "We studied 212 patients with colorectal cancer who received tarlexumab. None of the 19 patients"
            " with NRAS Q61K responded to tarlexumab.",
            {("NRAS Q61K", "tarlexumab"): NO},
        ),
        (
            "PTEN loss and outcome on dravolisib",
            "We studied 140 patients with breast cancer treated with dravolisib. Patients with PTEN loss had"
            " shorter progression-free survival on dravolisib (hazard ratio 2.4). PTEN loss predicts a poor"
            " response to dravolisib.",
            {("PTEN Loss", "dravolisib"): NO},
        ),
        (
            "",
            "Gastric cancer cell lines with MET amplification were highly sensitive to quentatinib, which"
            " inhibited their growth in vitro and in xenografts.",
            {("MET Amplification", "quentatinib"): YES},
        ),
    ),
    *cases(
        "comparator arm",
        (
            "Zorvatinib versus docetaxel in KRAS G12C lung cancer",
            "We randomly assigned 340 patients with KRAS G12C non-small-cell lung cancer to zorvatinib or"
            " docetaxel. Progression-free survival was longer with zorvatinib than with docetaxel (hazard"
            " ratio 0.55; 95% CI 0.42 to 0.71). Zorvatinib was superior to docetaxel in KRAS G12C lung"
            " cancer.",
            {("KRAS G12C", "zorvatinib"): YES, ("KRAS G12C", "docetaxel"): NEVER_YES},
        ),
        (
            "Crizotinib or zorvatinib for ALK-rearranged lung cancer",
            "In this phase 3 trial, 300 patients with ALK-rearranged lung cancer were randomised to"
            " crizotinib or zorvatinib. Compared with crizotinib, zorvatinib significantly prolonged"
            " progression-free survival in ALK-rearranged lung cancer.",
            {("v::ALK Fusion", "zorvatinib"): YES, ("v::ALK Fusion", "crizotinib"): NEVER_YES},
        ),
        (
            "",
            "We randomised 410 patients with BRAF V600E melanoma to belvorafenib or dacarbazine. Median"
            " overall survival was 19.2 months with belvorafenib and 9.1 months with dacarbazine (hazard"
            " ratio 0.48; 95% CI 0.37 to 0.62). Belvorafenib improved survival over dacarbazine in BRAF"
            " V600E melanoma.",
            {("BRAF V600E", "belvorafenib"): YES, ("BRAF V600E", "dacarbazine"): NEVER_YES},
        ),
        (
            "Quentatinib against imatinib in KIT exon 11 mutant GIST",
            "We randomised 280 patients with gastrointestinal stromal tumour and a KIT exon 11 mutation."
            " Quentatinib was inferior to imatinib, with shorter progression-free survival.",
            {("KIT Exon 11 Mutation", "quentatinib"): NO, ("KIT Exon 11 Mutation", "imatinib"): NEVER_NO},
        ),
    ),
    *cases(
        "earlier therapy",
        (
            "Zorvatinib after osimertinib in EGFR C797S lung cancer",
            "We enrolled 61 patients with EGFR C797S lung cancer who had progressed on osimertinib. The"
            " response rate to zorvatinib was 57%. Zorvatinib is active in EGFR C797S lung cancer after"
            " progression on osimertinib.",
            {("EGFR C797S", "zorvatinib"): YES, ("EGFR C797S", "osimertinib"): NEVER_YES},
        ),
        (
            "",
            "Twenty patients with crizotinib-refractory lung cancer and ALK G1269A received quentatinib."
            " Durable responses to quentatinib were seen in crizotinib-refractory patients with ALK G1269A.",
            {("ALK G1269A", "quentatinib"): YES, ("ALK G1269A", "crizotinib"): NEVER_YES},
        ),
        (
            "",
            "A man with ERBB2-amplified gastric cancer, previously treated with trastuzumab and cisplatin,"
            " achieved a partial response with tarlexumab.",
            {("ERBB2 Amplification", "tarlexumab"): YES, ("ERBB2 Amplification", "trastuzumab"): NEVER_YES},
        ),
        (
            "",
            "After imatinib failed, a patient with a gastrointestinal stromal tumour and KIT V654A"
            " responded to quentatinib for two years.",
            {("KIT V654A", "quentatinib"): YES, ("KIT V654A", "imatinib"): NEVER_YES},
        ),
        (
            "",
            "A woman with EGFR L858R lung cancer initially responded to gefitinib. At relapse her tumour had"
            " acquired EGFR L747S. Cells with EGFR L747S grew in the presence of the drug.",
            {("EGFR L747S", "gefitinib"): NEVER_YES},
        ),
    ),
    *cases(
        "overcomes resistance",
        (
            "Zorvatinib overcomes resistance to crizotinib caused by ROS1 G2032R",
            "ROS1 G2032R confers resistance to crizotinib in lung cancer. Zorvatinib inhibited the growth of"
            " ROS1 G2032R cells and xenografts.",
            {("ROS1 G2032R", "zorvatinib"): YES, ("ROS1 G2032R", "crizotinib"): NO},
        ),
        (
            "",
            "We made leukemia cell lines with FLT3 F691L. Quizartinib resistance due to FLT3 F691L was"
            " overcome by quentatinib.",
            {("FLT3 F691L", "quentatinib"): YES, ("FLT3 F691L", "quizartinib"): NEVER_YES},
        ),
        (
            "",
            "We studied melanoma cells. Belvorafenib reversed MAP2K1 C121S-mediated vemurafenib resistance.",
            {("MAP2K1 C121S", "belvorafenib"): YES, ("MAP2K1 C121S", "vemurafenib"): NEVER_YES},
        ),
        (
            "",
            "We tested leukemia cells with ABL1 T315I. Quentatinib failed to overcome the resistance of ABL1"
            " T315I to imatinib.",
            {("ABL1 T315I", "quentatinib"): NO, ("ABL1 T315I", "imatinib"): NEVER_YES},
        ),
    ),
    *cases(
        "wild type alone",
        (
            "KRAS and tarlexumab in colorectal cancer",
            "We genotyped 420 patients with colorectal cancer; 40% had a KRAS mutation. The benefit of"
            " tarlexumab was confined to patients with KRAS wild-type tumours.",
            {("KRAS Mutation", "tarlexumab"): NO},
        ),
        (
            "",
            "We randomised 500 patients with colorectal cancer. Tarlexumab improved survival in patients with"
            " wild-type NRAS but not in those with NRAS mutations.",
            {("NRAS Mutation", "tarlexumab"): NO, ("NRAS Wildtype", "tarlexumab"): NEVER_NO},
        ),
        (
            "",
            "We tested for PIK3CA mutations in 180 patients with breast cancer. Only patients without PIK3CA"
            " mutations responded to tarlexumab.",
            {("PIK3CA Mutation", "tarlexumab"): NO},
        ),
        (
            "",
            "We studied 260 patients with lung cancer given zorvatinib. The response rate to zorvatinib was"
            " higher in STK11 wild-type patients than in those with STK11 mutations.",
            {("STK11 Mutation", "zorvatinib"): NO},
        ),
        (
            "",
            "Among 300 patients with colorectal cancer, the response rate to tarlexumab was 41% with"
            " wild-type BRAF and 0% with BRAF V600E.",
            {("BRAF V600E", "tarlexumab"): NEVER_YES},
        ),
    ),
    *cases(
        "opposite effects",
        (
            "",
            "We modelled ALK L1198F in lung cancer cells. ALK L1198F conferred resistance to quentatinib but"
            " sensitivity to zorvatinib.",
            {("ALK L1198F", "quentatinib"): NO, ("ALK L1198F", "zorvatinib"): YES},
        ),
        (
            "",
            "Gastrointestinal stromal tumour cells with KIT D820Y were sensitive to zorvatinib, but not to"
            " quentatinib.",
            {("KIT D820Y", "zorvatinib"): YES, ("KIT D820Y", "quentatinib"): NO},
        ),
        (
            "",
            "Lung cancer cells with MET D1228N were resistant to quentatinib and remained sensitive to"
            " zorvatinib.",
            {("MET D1228N", "zorvatinib"): YES, ("MET D1228N", "quentatinib"): NO},
        ),
        (
            "",
            "In breast cancer cells, ERBB2 V777L was sensitive to quentatinib, whereas ERBB2 T798I was"
            " resistant.",
            {("ERBB2 V777L", "quentatinib"): YES, ("ERBB2 T798I", "quentatinib"): NO},
        ),
        (
            "",
            "Unlike quentatinib, zorvatinib was effective against lung cancer xenografts with RET V804M.",
            {("RET V804M", "zorvatinib"): YES, ("RET V804M", "quentatinib"): NEVER_YES},
        ),
    ),
    *cases(
        "negative trial",
        (
            "Dravolisib in PIK3CA-mutant head and neck cancer: a randomised phase 3 trial",
            "PIK3CA mutations sensitise cells to dravolisib. We randomly assigned 380 patients with"
            " PIK3CA-mutant head and neck cancer to dravolisib or placebo. Median overall survival was 9.1"
            " versus 9.3 months (hazard ratio 1.02; 95% CI 0.82 to 1.27). Dravolisib did not improve"
            " survival in PIK3CA-mutant head and neck cancer.",
            {("PIK3CA Mutation", "dravolisib"): NO},
        ),
        (
            "A phase 2 trial of quentatinib in FGFR1-amplified lung cancer",
            "We treated 27 patients with FGFR1-amplified lung cancer with quentatinib. There were no"
            " objective responses, and the trial was closed for futility. Quentatinib has minimal activity"
            " in this setting.",
            {("FGFR1 Amplification", "quentatinib"): NO},
        ),
        (
            "Tarlexumab for MET-amplified gastric cancer",
            "Tarlexumab showed promising activity in a phase 1 study. We randomised 600 patients with"
            " MET-amplified gastric cancer to tarlexumab or placebo. The trial did not meet its primary"
            " endpoint. Survival was similar with tarlexumab and placebo.",
            {("MET Amplification", "tarlexumab"): NO},
        ),
        (
            "Zorvatinib in AKT1 E17K ovarian cancer",
            "We gave zorvatinib to 35 patients with AKT1 E17K ovarian cancer. The response rate was 3%."
            " Further study of zorvatinib is not warranted.",
            {("AKT1 E17K", "zorvatinib"): NEVER_YES},
        ),
    ),
    *cases(
        "against the prior",
        (
            "Vemurafenib in BRAF V600E thymic carcinoma",
            "We treated 22 patients with BRAF V600E thymic carcinoma. No patient responded to vemurafenib."
            " BRAF V600E thymic carcinoma is resistant to vemurafenib.",
            {("BRAF V600E", "vemurafenib"): NEVER_YES},
        ),
        (
            "Cetuximab in KRAS G12D appendix cancer",
            "We treated 25 patients with KRAS G12D appendix cancer. Patients with KRAS G12D had durable"
            " responses to cetuximab.",
            {("KRAS G12D", "cetuximab"): NEVER_NO},
        ),
    ),
    *(
        Case("in one sentence", "", f"We studied 120 patients with lung cancer. {sentence}", expected)
        for verdict, sentences in {
            NO: (
                "Patients whose tumours carried KRAS G12V derived no benefit from zorvatinib.",
                "KRAS G12V was a negative predictor of response to zorvatinib.",
                "KRAS G12V abolished the antitumour activity of zorvatinib.",
                "Patients with KRAS G12V were less likely to respond to zorvatinib.",
                "Responses to zorvatinib were seen in 0 of 14 patients with KRAS G12V.",
                "Zorvatinib was no better than placebo in patients with KRAS G12V.",
                "Patients with wild-type KRAS responded to zorvatinib, whereas those with KRAS G12V did not.",
                "Neither zorvatinib nor quentatinib was effective against KRAS G12V.",
            ),
            NEVER_YES: (
                "KRAS G12V did not confer resistance to zorvatinib.",
                "KRAS G12V was absent from all tumours that responded to zorvatinib.",
                "KRAS G12V blocked the antitumour effect of zorvatinib.",
                "Only 1 of 40 patients with KRAS G12V responded to zorvatinib.",
                "We found no evidence that zorvatinib improves survival in patients with KRAS G12V.",
                "Tumours that had responded to zorvatinib relapsed with KRAS G12V.",
                "Quentatinib was effective in patients with KRAS G12V in whom zorvatinib had failed.",
                "Survival was longer with zorvatinib in patients with KRAS G12V, but not significantly.",
                "Zorvatinib is effective unless KRAS G12V is present.",
                "A patient responded to zorvatinib for 9 months until KRAS G12V emerged.",
                "KRAS G12V protected cells from zorvatinib-induced apoptosis.",
                "With KRAS G12V, the response rate was 62% with quentatinib and 12% with zorvatinib.",
                "Quentatinib restored sensitivity to zorvatinib in cells with KRAS G12V.",
            ),
            YES: (
                "Zorvatinib reduced the risk of progression or death in patients with KRAS G12V.",
                "Zorvatinib, but not quentatinib, suppressed the growth of KRAS G12V xenografts.",
            ),
        }.items()
        for sentence in sentences
        for expected in [{("KRAS G12V", "zorvatinib"): verdict}]
    ),
    *cases(
        "a question",
        (
            "",
            "It is unknown whether IDH1 R132H glioma responds to zorvatinib. We measured the drug in the"
            " plasma of 12 patients.",
            {("IDH1 R132H", "zorvatinib"): NEVER_YES},
        ),
    ),
]
