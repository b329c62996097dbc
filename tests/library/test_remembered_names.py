"""A library keeps the user's own names. The names and papers are fictional."""

import pytest
from support.stored import titles

from evitier import Labeler
from evitier.cases import Cases
from evitier.domain.paper import Paper
from evitier.errors import UsageError
from evitier.library import Library, Query

NAMES = "therapy,zorbatinib,Zorbex,\ngene,ERBB2,HX2,\ndisease,zorb syndrome,ZBS,LAB:7\ndisease,NSCLC,LC9,"


def with_names(tmp_path, rows):
    (tmp_path / "names.csv").write_text(f"kind,name,synonyms,id\n{rows}\n")
    return Library(tmp_path / "library.sqlite", Labeler(tasks=["entities"], names=tmp_path / "names.csv"))


@pytest.fixture
def later(tmp_path):
    with_names(tmp_path, NAMES).add([Paper("Patients took zorbatinib.", "first")])
    return Library(tmp_path / "library.sqlite", Labeler(tasks=["entities"]))


def test_later_additions_and_searches_use_them(later):
    later.add([Paper("Zorbex blocked HX2.", "second")])
    assert set(titles(later, "Zorbex")) == {"first", "second"}
    assert titles(later, Query(gene="HER2")) == ["second"]
    assert later.outdated() == []


def test_another_table_adds_to_them_and_an_open_library_sees_it(later, tmp_path):
    assert not later.labelling.lexicon.find("Quorvia")
    with_names(tmp_path, "therapy,quorinib,Quorvia; Zorbex,").relabel()
    known = later.labelling.lexicon
    assert [known.find(each).name for each in ("Quorvia", "Zorbex", "HX2")] == [
        "quorinib",
        "quorinib",
        "ERBB2",
    ]


def test_a_search_alone_stores_nothing(later, tmp_path):
    assert titles(with_names(tmp_path, "therapy,zorbatinib,Quorvia,"), "Quorvia") == ["first"]
    assert titles(later, "Quorvia") == []


def test_names_can_be_forgotten(later):
    with pytest.raises(UsageError, match="remembers no name 'Quorvia'"):
        later.own_names.forget("Quorvia")
    assert later.own_names.forget("zorbatinib") == 2
    assert titles(later, "Zorbex") == []
    assert later.own_names.forget() == 6
    assert later.own_names.all() == []


def test_cases_use_them(later):
    cases = Cases(later)
    case = cases.add("One", "metastatic LC9", ["HX2 L755S"])
    assert (case.understood_disease.id, case.variants) == ("DOID:3908", ("HX2 L755S",))
    assert [each.name for each in case.understood_variants] == ["ERBB2 L755S"]
    case = cases.edit(case, disease="ZBS")
    assert (case.understood_disease.id, case.questions) == ("LAB:7", [])
    assert "zorb" not in case.pubmed_query


def test_a_gene_that_only_the_table_has_is_understood_until_it_is_forgotten(tmp_path):
    cases = Cases(Library(tmp_path / "library.sqlite"))
    assert cases.add("Before", "melanoma", ["ZORB1 V123E", "BRAF V600E"]).questions
    library = with_names(tmp_path, "gene,ZORB1,Zorbin,\ntherapy,zorbatinib,,")
    id = library.add([Paper("ZORB1 V123E melanomas responded to zorbatinib.", "first")]).last_id
    assert titles(library, Query(variant="Zorbin p.Val123Glu")) == ["first"]
    said = {"type": "predictive", "direction": "supports", "significance": "sensitivity", "level": "B"}
    library.add_finding(id, profile="ZORB1 V123E", disease="melanoma", therapies=["zorbatinib"], **said)
    report = cases.report(case := cases.add("After", "melanoma", ["Zorbin V123E"]))
    assert [list(row.names) for row in report.therapies] == [["zorbatinib"]]
    assert "zorb" not in case.pubmed_query.lower()
    cases.library.own_names.forget()
    assert cases.get("Before").questions
