"""Search by meaning, with no snapshot of CIViC."""

import pytest
from support.assessed import assessed
from support.stored import titles

from evitier import Labeler
from evitier.domain.paper import Paper
from evitier.library import Library, Query

TEXTS = {
    "her2": "HER2 p.Leu755Ser in breast cancer",
    "erbb2": "ERBB2 amplification in gastric cancer",
    "ras": "KRAS G12D or NRAS Q61K",
    "k-ras": "K-ras mutations in colorectal adenocarcinoma",
    "ex19": "EGFR exon 19 deletions in NSCLC under AZD9291",
    "e746": "EGFR E746_A750del in lung adenocarcinoma under osimertinib",
    "sclc": "Small cell lung cancer",
    "alk": "Anaplastic lymphoma kinase in non-small-cell lung cancer with EML4-ALK fusion",
    "dlbcl": "Diffuse large B-cell lymphoma",
    "apart": "Cancer spreads to the lung",
    "neck": "Head and neck squamous cell carcinoma",
    "bone": "Osteosarcoma under olaparib",
    "npc": "Nasopharyngeal carcinoma",
    "cml": "BCR::ABL1 in chronic myeloid leukemia",
    "folfox": "Patients received FOLFOX as adjuvant chemotherapy",
}


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("names") / "library.sqlite")
    library.add(assessed(key, sentences=[(f"{text}.", [])]) for key, text in TEXTS.items())
    return library


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("HER2", "her2 erbb2"),
        ('"HER2"', "her2"),
        ("her-2 NOT stomach cancer", "her2"),
        ("ERBB2 L755S", "her2"),
        ("HER2 amplification", "erbb2"),
        ("KRAS", "ras k-ras"),
        ("RAS", "ras k-ras"),
        ("KRAS mutation", "ras k-ras"),
        ("EGFR ex19del", "ex19 e746"),
        ("Tagrisso", "ex19 e746"),
        ("lung cancer", "ex19 e746 sclc alk apart"),
        ("small cell lung cancer", "sclc"),
        ("non-small cell lung cancer OR gastric cancer", "erbb2 ex19 e746 alk"),
        ("lymphoma", "dlbcl"),
        ('"lymphoma"', "alk dlbcl"),
        ("HNSCC", "neck"),
        ("head and neck cancer", "neck npc"),
        ("sarcoma", "bone"),
        ("PARP inhibitors", "bone"),
        ("third-generation EGFR TKI", "ex19 e746"),
        ("platinum", "folfox"),
        ("BCR-ABL", "cml"),
        ("ERBB2 amplification OR deletion", "erbb2"),
        ("EGFR OR ALK fusion", "alk"),
        ("KRAS G12D OR ALK fusion", "ras alk"),
        ("oxaliplatin", "folfox"),
    ],
)
def test_names_among_the_words(named, words, expected):
    assert set(titles(named, words)) == set(expected.split())


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"gene": "her2"}, "her2 erbb2"),
        ({"gene": ["KRAS", "NRAS"]}, "ras"),
        ({"gene": "K-ras, NRAS"}, "ras"),
        ({"gene": ["HER2", "KRAS"]}, ""),
        ({"gene": "BCR-ABL"}, "cml"),
        ({"therapy": "PARP inhibitor"}, "bone"),
        ({"therapy": "oxaliplatin + fluorouracil"}, "folfox"),
        ({"disease": "blood cancer"}, "dlbcl cml"),
        ({"variant": "NRAS G12D"}, ""),
        ({"variant": "p.Gly12Asp"}, "ras"),
        ({"variant": ["KRAS G12", "NRAS Mutation"]}, "ras"),
        ({"variant": "amplification"}, "erbb2"),
        ({"variant": "ALK fusion"}, "alk"),
        ({"variant": "EML4::ALK Fusion"}, "alk"),
        ({"therapy": "Chemotherapy"}, "folfox"),
        ({"disease": "Lymphoma"}, "dlbcl"),
        ({"disease": "Stomach Cancer"}, "erbb2"),
        ({"disease": "Lung Non-small Cell Carcinoma", "therapy": "osimertinib"}, "ex19 e746"),
    ],
)
def test_filters(named, filters, expected):
    assert set(titles(named, Query(**filters))) == set(expected.split())
    assert named.unknown_names(Query(**filters)) == []


def test_what_was_understood(named):
    found = named.understood(Query('HER2 "KRAS" OS FDG AEs proteins met in lung cancer', therapy="AZD9291"))
    assert [(each.text, each.kind, each.name) for each in found] == [
        ("HER2", "gene", "ERBB2"),
        ("lung cancer", "disease", "lung cancer"),
        ("AZD9291", "therapy", "osimertinib"),
    ]
    assert "lung adenocarcinoma" in found[1].narrower


def test_unknown_names_get_the_nearest(named):
    assert named.unknown_names(Query(gene="KRASS2X", therapy="zzz")) == [
        "The library knows no gene 'KRASS2X'. Did you mean 'KRAS'?",
        "The library knows no therapy 'zzz'.",
    ]


@pytest.mark.parametrize(
    ("kind", "typed", "first"),
    [
        ("gene", "her2", ("ERBB2", 2)),
        ("gene", "", ("EGFR", 2)),
        ("variant", "HER2 L7", ("ERBB2 L755S", 1)),
        ("disease", "lung", ("lung cancer", 4)),
        ("therapy", "tagr", ("osimertinib", 2)),
    ],
)
def test_suggestions_find_papers(named, kind, typed, first):
    found = named.suggest(kind, typed)
    assert (found[0].name, found[0].papers) == first
    assert all(named.search(Query(**{kind: each.name})).total == each.papers for each in found)


def test_a_title_without_an_abstract_is_found_by_its_names(library):
    library.add([Paper("", "HER2 in gastric cancer")])
    assert library.search(Query(gene="ERBB2", disease="stomach cancer")).total == 1


def test_the_users_own_synonyms_are_understood(tmp_path):
    (tmp_path / "names.csv").write_text("kind,name,synonyms\ntherapy,osimertinib,Bluepill\n")
    library = Library(tmp_path / "library.sqlite", Labeler(names=tmp_path / "names.csv"))
    library.add([Paper("We gave AZD9291.", "Code"), Paper("We gave Bluepill.", "Own")])
    for query in ("bluepill", "Tagrisso", Query(therapy="Bluepill")):
        assert sorted(titles(library, query)) == ["Code", "Own"]
