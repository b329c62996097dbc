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
