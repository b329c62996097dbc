import pytest

from evitier.lexicon.diseases import disease_named, relation


@pytest.mark.parametrize(
    ("own", "cited", "expected"),
    [
        ("NSCLC", "Lung Non-small Cell Carcinoma", "same"),
        ("breast cancer", "Breast Carcinoma", "same"),
        ("NSCLC", "Lung Adenocarcinoma", "subtype"),
        ("colon cancer", "Colorectal Carcinoma", "parent"),
        ("NSCLC", "Lung Small Cell Carcinoma", "other"),
        ("NSCLC", "Solid Tumors, Advanced", "general"),
        ("AML", "Solid Tumor", "other"),
        ("AML", "Cancer", "general"),
        ("Fictional Tumour", "fictional tumour", "same"),
        ("Fictional Tumour", "Melanoma", "other"),
    ],
)
def test_diseases_are_related_through_the_ontology(own, cited, expected):
    assert relation(disease_named(own), disease_named(cited)) == expected
