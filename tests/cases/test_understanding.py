import pytest

from evitier.cases import Case
from evitier.errors import UsageError


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("NSCLC", "DOID:3908"),
        ("Stage IV adenocarcinoma of the lung", "DOID:3910"),
        ("non-small cell lung cancer (NSCLC)", "DOID:3908"),
        ("HR+/HER2- metastatic breast cancer", "DOID:0060075"),
        ("CML, chronic phase", "DOID:8552"),
        ("", "DOID:162"),
    ],
)
def test_a_disease_is_read_without_its_stage(text, id):
    assert Case(text, []).understood_disease.id == id


def test_a_misspelt_disease_is_asked_about():
    (question,) = Case("melanomma", "BRAF V600E").questions
    assert question.suggestions[0] == "melanoma"


def test_the_pubmed_query_has_synonyms_and_nothing_else_that_was_typed():
    case = Case("NSCLC", ["HER2 L755S\tSECRET7", "EGFR ex19del, Secretname"], "Secret", "Secret")
    assert "secret" not in case.pubmed_query.lower()
    assert all(word in case.pubmed_query for word in ("NSCLC", "ERBB2", "HER2", "L755S", '"exon 19"'))
    assert case.pubmed_query.count("(") == case.pubmed_query.count(")")
    assert "secret" not in Case("Secret's tumour", "BRAF V600E").pubmed_query.lower()


def test_a_whole_document_is_refused():
    with pytest.raises(UsageError, match="as a file"):
        Case("NSCLC", "EGFR L858R, " * 30_000)
