import re

import pytest

from evitier import lexicon
from evitier.cases import Case, pubmed_query


@pytest.mark.parametrize(
    ("disease", "variant", "wanted", "unwanted"),
    [
        (
            "LUAD",
            "EML4::ALK fusion",
            ["lung[tiab]", "rearrange*", "solid tumors"],
            ["ALK1", "adenocarcinoma"],
        ),
        ("GIST", "KIT V654A", ["GIST[tiab]", "V654A[tiab]", "mutat*"], ["GANT", "tract"]),
        ("AML", "FLT3-ITD", ["acute myeloid", "ITD[tiab]"], ["solid"]),
        ("cancer of unknown primary", "BRAF V600E", ["BRAFV600E"], ["unknown", "solid"]),
        ("neuroblastoma", "MYCN amplification", ["neuroblastoma*", "amplif*"], []),
    ],
)
def test_the_query_has_the_words_of_abstracts(disease, variant, wanted, unwanted):
    query = Case(disease, variant).pubmed_query
    assert [word for word in wanted + unwanted if word in query] == wanted
    # Only a proximity search is independent of PubMed's index of phrases.
    assert set(re.findall(r'"[\w ]+"(\[.*?\])', query)) <= {"[tiab:~0]"}
    assert "-" not in query


def test_the_table_has_the_lexicons_names():
    for kind in ("gene", "disease"):
        names = list(pubmed_query._words()[f"{kind}s"])
        assert [lexicon.load().find(name, kind).name for name in names] == names


def test_passengers_stay_out():
    assert "BRCA2" not in Case("NSCLC", ["KRAS G12C", "BRCA2 T17A"]).pubmed_query
    assert "BRCA2" in Case("NSCLC", ["BRCA2 T17A"]).pubmed_query
    assert not Case("NSCLC", ["BRCA2 K3326*"]).pubmed_query
    assert not Case("NSCLC", ["BRCA2 T17A", "ATM V2424I", "LRP1B D2210N", "ALK A1047T"]).pubmed_query
