"""All sentences here are fictional."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evitier
from evitier.domain.paper import Paper


def entities(abstract, title=""):
    (result,) = evitier.label(Paper(abstract, title), tasks=["entities"])
    return [entity for entity in result.entities or () if entity.kind != "variant"]


def names(text, kind):
    return [entity.name for entity in entities(text) if entity.kind == kind]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("K-ras, HER-2/neu, c-Met and p53 were stained.", ["KRAS", "ERBB2", "MET", "TP53"]),
        ("The trial met its endpoint, and the kit was sent to all sites.", []),
        ("MET and KIT were sequenced.", ["MET", "KIT"]),
        ("A Met residue lies beside it.", []),
        ("Met kinase was active, and Met was high.", ["MET", "MET"]),
        ("The AR was 12%.", []),
        ("Cells with AR F877L grew.", ["AR"]),
        ("AR signalling persists, so AR matters.", ["AR", "AR"]),
        ("Rb was measured in soil.", []),
        ("Rb phosphorylation fell.", ["RB1"]),
        ("Two had a partial response (PR), and PR status was noted.", []),
        ("The progesterone receptor (PR) was absent, though PR returned.", ["PGR"] * 3),
        ("Mutant OS and PFS (HR 0.5; 95% CI) were analysed by PCR.", []),
        ("On March 1 a Cox model of proteins and DEGs was fitted in 2 groups.", []),
        ("BRCA1/2 and CDK1/2 were read.", ["BRCA1", "BRCA2", "CDK1", "CDK2"]),
        ("BRAFV600E raised pAKT.", ["BRAF", "AKT"]),
        ("EML4-ALK and NPM-ALK were seen.", ["EML4", "ALK", "NPM1", "ALK"]),
        ("DCC-2036 was given.", []),
        ("Matriptase-2 was lost.", ["Matriptase-2"]),
        ("We cloned zorbic acid transporter (ZAT). ZAT was abundant.", ["ZAT"] * 3),
        ("The ZQX7 gene is new.", ["ZQX7"]),
        ("Patients with brain metastases (BMS) had a low eGFR.", []),
    ],
)
def test_genes(text, expected):
    assert names(text, "gene") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anaplastic lymphoma kinase was rearranged.", []),
        ("All patients were followed, and the gist is plain.", []),
        (
            "Children with ALL or GISTs took part.",
            ["acute lymphoblastic leukemia", "gastrointestinal stromal tumor"],
        ),
        ("Non–small-cell lung cancers grew.", ["lung non-small cell carcinoma"]),
        (
            "We saw breast, gastric and ovarian cancers.",
            ["breast cancer", "stomach cancer", "ovarian cancer"],
        ),
        ("In advanced bladder cancer (BC), BC patients did well.", ["urinary bladder cancer"] * 3),
        ("Staging followed the Joint Committee on Cancer (JCC). JCC stages were high.", ["cancer"]),
        ("The National Cancer Institute paid.", []),
        ("In von Hippel-Lindau (VHL) disease the VHL gene is lost.", ["von Hippel-Lindau disease"]),
        ("NF1 patients carry NF1 mutations.", ["neurofibromatosis 1"]),
    ],
)
def test_diseases(text, expected):
    assert names(text, "disease") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AZD9291, Gleevec and 5-FU were given.", ["osimertinib", "imatinib", "fluorouracil"]),
        ("Imatinib (IM) failed, so IM was stopped.", ["imatinib"] * 3),
        ("Zorbatinib (ZB-1234) worked, and ZB-1234 was safe.", ["zorbatinib"] * 3),
        ("Quelorasib and velutumab vedotin are new.", ["quelorasib", "velutumab vedotin"]),
        ("Trastuzumab deruxtecan followed trastuzumab.", ["trastuzumab deruxtecan", "trastuzumab"]),
        ("QZ-4821, an oral inhibitor, killed HCC827 cells.", ["QZ4821"]),
        ("They had mFOLFOX6 or R-CHOP.", ["FOLFOX", "R-CHOP"]),
        (
            "Doxorubicin and cyclophosphamide (AC) came first.",
            ["doxorubicin", "cyclophosphamide", "AC regimen"],
        ),
        ("EGFR is a target of EGFR-TKIs.", ["EGFR tyrosine kinase inhibitor"]),
        ("Glucose, insulin and estrogen were measured in water.", []),
    ],
)
def test_therapies(text, expected):
    assert names(text, "therapy") == expected


def test_a_gene_may_lie_inside_a_disease():
    found = [(entity.kind, entity.text) for entity in entities("We treated HER2-positive breast cancer.")]
    assert found == [("disease", "HER2-positive breast cancer"), ("gene", "HER2")]


def test_offsets_are_those_of_the_papers_own_text():
    title, abstract = "TGF-β1 in glioma", "METHODS: At ≥5 µM, β-catenin fell. Erlotinib did not."
    found = [
        (e.field, e.text, {"title": title, "abstract": abstract}[e.field][e.start : e.end])
        for e in entities(abstract, title)
    ]
    assert found == [
        ("title", "TGF-β1", "TGF-β1"),
        ("title", "glioma", "glioma"),
        ("abstract", "β-catenin", "β-catenin"),
        ("abstract", "Erlotinib", "Erlotinib"),
    ]


def test_no_name_runs_from_the_title_into_the_abstract():
    assert [entity.name for entity in entities("Cancer was rare.", "A study of the lung")] == ["cancer"]


_PIECES = (
    "AR|PR|(PR)|partial response|mutations|gene|lung|and|cancer|BRCA1|/2|(|)|velutumab|vedotin|β|.|-"
    "|Imatinib (IM)|IM"
)
_TEXTS = st.lists(st.sampled_from(_PIECES.split("|")), max_size=8).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(_TEXTS, _TEXTS), min_size=1, max_size=4))
def test_no_paper_affects_another(texts):
    together = evitier.label([Paper(*each) for each in texts], tasks=["entities"])
    alone = [evitier.label(Paper(*each), tasks=["entities"])[0] for each in texts]
    assert [each.entities for each in together] == [each.entities for each in alone]
    for result in together:
        for entity in result.entities or ():
            assert entity.text == getattr(result.paper, entity.field)[entity.start : entity.end] != ""


def test_a_table_has_the_most_prominent_names_first(tmp_path):
    paper = Paper(
        "Cancer with TP53 loss and KRAS G12C: TP53 mattered in NSCLC, and sotorasib helped.", "KRAS"
    )
    evitier.label(paper).save(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["genes"] == "KRAS; TP53"
    assert "KRAS G12C" in row["variants"]
    assert (row["diseases"], row["therapies"]) == ("lung non-small cell carcinoma", "sotorasib")
