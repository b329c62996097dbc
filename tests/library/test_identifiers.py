"""PMIDs and DOIs in a search. The papers are fictional."""

import pytest
from support.stored import titles

from evitier.domain.paper import Paper
from evitier.library import Library, Query


@pytest.fixture(scope="module")
def identified(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("identifiers") / "library.sqlite")
    library.add(
        [
            Paper("Melanoma responded.", "one", pmid="90000001", doi="10.5555/S01(15)X.1"),
            Paper("Glioma responded.", "two", pmid="90000002", doi="10.5555/two"),
            Paper("We screened 90000002 cells.", "three", pmid="903"),
        ]
    )
    return library


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("PMID: 90000001", "one"),
        ("pmid:90000002", "two"),
        ("PMID903", "three"),
        ("PubMed ID 903", "three"),
        ("90000001 and 90000002", "one two"),
        ("90000001 90000002", "one two"),
        ("PMIDs 90000001, 90000002; 90000009.", "one two"),
        ("PMID: 90000001\nPMID: 903", "one three"),
        ("90000001[pmid] OR 903[pmid]", "one three"),
        ("https://pubmed.ncbi.nlm.nih.gov/90000002/", "two"),
        ("(90000001,90000002) NOT glioma", "one"),
        ("doi:10.5555/s01(15)x.1, https://doi.org/10.5555/TWO", "one two"),
        ("90000002", "two three"),
        ('"90000001 90000002"', ""),
        pytest.param(" ".join(map(str, range(90000001, 90001001))), "one two", id="a thousand"),
    ],
)
def test_identifiers_find_their_papers(identified, words, expected):
    assert set(titles(identified, words)) == set(expected.split())


def test_a_series_of_genes_is_their_family_only_if_it_has_them_all(library):
    library.add(Paper(f"A fictional study of {gene} in mice.", gene) for gene in ("BRCA1", "BRCA2", "NTRK2"))
    for series, count in {"BRCA1/2": 2, "brca1/BRCA2": 2, "NTRK1-3": 1, "NTRK1/3": 0}.items():
        assert len(library.ids(Query(gene=series))) == count
    assert len(library.ids("BRCA1/2 mice")) == 2
