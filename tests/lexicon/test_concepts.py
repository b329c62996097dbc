import pickle

import pytest

from evitier.lexicon import Concept, load
from evitier.lexicon.store import BUNDLED

NSCLC, LUNG_ADENOCARCINOMA, LUNG_CANCER = "DOID:3908", "DOID:3910", "DOID:1324"
STOMACH_CANCER, STOMACH_CARCINOMA = "DOID:10534", "DOID:5517"


@pytest.mark.parametrize(
    ("typed", "identifier", "name"),
    [
        ("her2", "HGNC:3430", "ERBB2"),
        ("HER-2/neu", "HGNC:3430", "ERBB2"),
        (" K-ras ", "HGNC:6407", "KRAS"),
        ("β-catenin", "HGNC:2514", "CTNNB1"),
        ("MLL", "HGNC:7132", "KMT2A"),
        ("hgnc:3430", "HGNC:3430", "ERBB2"),
        ("P-gp", "HGNC:40", "ABCB1"),
        ("RAS", None, "RAS"),
        ("nsclc", NSCLC, "lung non-small cell carcinoma"),
        ("Lung Non-small Cell Carcinoma", NSCLC, "lung non-small cell carcinoma"),
        ("small cell lung cancer", "DOID:5409", "lung small cell carcinoma"),
        ("GISTs", "DOID:9253", "gastrointestinal stromal tumor"),
        ("gastric cancer", STOMACH_CANCER, "stomach cancer"),
        ("adenocarcinoma of the stomach", "DOID:3717", "gastric adenocarcinoma"),
        ("acute myeloid leukaemia", "DOID:9119", "acute myeloid leukemia"),
        ("mesothelioma", "DOID:1790", "malignant mesothelioma"),
        ("Von Hippel-Lindau Disease", "DOID:14175", "von Hippel-Lindau disease"),
        ("Tagrisso", "MESH:C000596361", "osimertinib"),
        ("AZD 9291", "MESH:C000596361", "osimertinib"),
        ("Imatinib Mesylate", "MESH:D000068877", "imatinib"),
        ("FOLFOX-4 Regimen", "MESH:C410216", "FOLFOX"),
        ("MEK Inhibitor AZD6244", "MESH:C517975", "selumetinib"),
        ("Dabrafenib/Trametinib Regimen", None, "dabrafenib/trametinib"),
    ],
)
def test_a_concept_is_found_as_people_type_it(typed, identifier, name):
    concept = load().find(typed)
    assert (concept.id, concept.name) == (identifier, name)


@pytest.mark.parametrize(
    "typed", ["", " - ", "proteins", "G12S", "DOID:0", "no such thing", "a/" * 5000, "/"]
)
def test_other_text_is_no_concept(typed):
    assert load().find(typed) is None


def test_the_kind_chooses_among_meanings():
    assert load().find("NF1", "gene").id == "HGNC:7765"
    assert load().find("NF1", "disease").name == "neurofibromatosis 1"
    assert load().find("NF1", "therapy") is None


def test_suggestions_begin_as_typed_with_the_well_known_first():
    assert load().suggest("osim", "therapy")[0].name == "osimertinib"
    assert load().suggest("her2", "gene")[0].name == "ERBB2"
    suggested = load().suggest("Lung", "disease", limit=4)
    assert len(suggested) == 4
    assert suggested[0].id == LUNG_CANCER
    assert load().suggest("?") == []


def test_synonyms_start_with_the_preferred_name():
    names = load().synonyms("HGNC:3430")
    assert names[0] == "ERBB2"
    assert "HER2" in names


def test_diseases_have_their_hierarchy_and_twins():
    lexicon = load()
    assert NSCLC in lexicon.ancestors(LUNG_ADENOCARCINOMA)[:2]
    assert LUNG_ADENOCARCINOMA not in lexicon.ancestors(LUNG_CANCER)
    assert lexicon.same_disease(STOMACH_CANCER, STOMACH_CARCINOMA)
    assert not lexicon.same_disease(NSCLC, LUNG_CANCER)
    assert {STOMACH_CANCER, "DOID:3717"} <= lexicon.within(STOMACH_CARCINOMA)
    assert NSCLC not in lexicon.within(lexicon.find("small cell lung cancer").id)


@pytest.mark.parametrize(
    ("whole", "parts"),
    [
        ("FOLFIRI", ["fluorouracil", "leucovorin", "irinotecan"]),
        ("Ipilimumab/Nivolumab Regimen", ["ipilimumab", "nivolumab"]),
        ("RAS", ["KRAS", "NRAS", "HRAS"]),
        ("imatinib", []),
    ],
)
def test_regimens_and_families_have_parts(whole, parts):
    assert [part.name for part in load().parts(load().find(whole))] == parts


def test_a_class_is_told_from_a_drug():
    assert load().is_class(load().find("MEK inhibitors"))
    assert not load().is_class(load().find("trametinib"))


@pytest.mark.parametrize("unknown", ["DOID:0", Concept(None, "therapy", "zorbatinib")])
def test_an_unknown_concept_has_no_relatives(unknown):
    assert load().synonyms(unknown) == load().ancestors(unknown) == load().parts(unknown) == []


def test_the_lexicon_is_small_and_can_go_to_a_worker():
    assert BUNDLED.stat().st_size < 5_000_000
    assert pickle.loads(pickle.dumps(load())).find("her2") == load().find("her2")
