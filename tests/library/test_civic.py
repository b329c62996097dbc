import pytest
from support.assessed import assessed
from support.stored import civic_table, titles

from evitier.errors import InputError
from evitier.library import Query

ITEMS = (
    {"molecular_profile": "BRAF V600E", "disease": "Melanoma", "therapies": "Examplinib,Samplemab"},
    {"molecular_profile": "EML4::ALK Fusion AND NOT MET Amplification", "evidence_level": "D"},
    {"molecular_profile": "ERBB2 Amplification", "citation_id": "2", "evidence_status": "submitted"},
    {"molecular_profile": "KIT D816V", "citation_id": "3", "evidence_status": "rejected"},
    {"molecular_profile": "TP53 R175H (c.524G>A)", "citation_id": "4", "source_type": "ASCO"},
    {"disease": "Lung Non-small Cell Carcinoma", "citation_id": "5"},
    {"disease": "Lung Small Cell Carcinoma", "citation_id": "5"},
)


def paper(title, pmid=None):
    return assessed(title, pmid=pmid, sentences=[("Text.", [])])


@pytest.fixture
def table(tmp_path):
    return civic_table(tmp_path / "evidence.tsv", *ITEMS)


def test_papers_are_marked_whether_they_come_before_the_snapshot_or_after(library, table):
    library.add([paper("Accepted", "1"), paper("Rejected", "3")])
    library.use_civic(table)
    library.add([paper("Submitted", "2"), paper("Same number as an ASCO abstract", "4")])
    assert [entry.curated for entry in library.entries()] == [["B", "D"], None, [], None]
    assert titles(library, Query(civic="new")) == ["Rejected", "Same number as an ASCO abstract"]
    assert titles(library, Query(civic="in", therapy="samplemab")) == ["Accepted"]


def test_civics_names_find_its_papers_and_others(library, tmp_path):
    unknown = {"molecular_profile": "EXG1 Odd Change", "therapies": "Fictional Therapy"}
    library.use_civic(civic_table(tmp_path / "evidence.tsv", ITEMS[0], unknown))
    library.add([paper("Cited", "1"), paper("An odd change of EXG1 under fictional therapy"), paper("EXG1")])
    for filters in ({"variant": "EXG1 Odd Change"}, {"therapy": "fictional therapy"}):
        assert titles(library, Query(**filters)) == ["Cited", "An odd change of EXG1 under fictional therapy"]
    assert titles(library, Query(variant="p.Val600Glu", disease="cancer")) == ["Cited"]
    assert titles(library, "BRAF") == []


def test_a_new_snapshot_replaces_the_old_and_a_bad_one_does_not(library, table, tmp_path):
    library.add([paper("Cited", "1")], collection="case")
    library.use_civic(table)
    assert library.civic_date == "2026-03-04"
    with pytest.raises(InputError, match="no paper"):
        library.use_civic(civic_table(tmp_path / "empty.tsv"))
    assert library.get(1).curated == ["B", "D"]

    civic_table(table, {"citation_id": "9"})
    (tmp_path / "manifest.json").write_text(
        '{"format_version": 1, "dataset": "civic", "fetched": "2026-06-01T08:00:00+00:00"}'
    )
    library.use_civic(tmp_path, insist=True)
    entry = library.get(1)
    assert (library.civic_date, entry.curated, entry.tags) == ("2026-06-01", None, {"collection": ["case"]})


def test_real_papers_are_found_in_the_real_table(library, real_data):
    import evitier

    papers = list(evitier.read(real_data / "civic/abstracts.jsonl"))[:100]
    library.add(papers)
    library.use_civic(real_data / "civic")
    assert [entry.curated for entry in library.entries(range(1, 101))] == [
        sorted(paper.columns["levels"]) for paper in papers
    ]


def test_items_are_kept_whole_and_found_by_paper_and_by_gene(library, tmp_path):
    cells = {
        "molecular_profile": "HER2 L755S AND ( KRAS G12 OR v::ALK Fusion )",
        "disease": "Brain Glioma",
        "doid": "60108",
        "therapies": "Inhibitor EX-724,714,2,4-exampline,5-Samplemab",
        "therapy_interaction_type": "Combination",
        "rating": "4",
        "evidence_id": "77",
        "is_flagged": "true",
    }
    assert library.knowledge.source("civic").missing
    library.use_civic(civic_table(tmp_path / "evidence.tsv", cells, *ITEMS[2:5]))
    (item,) = library.knowledge.claims_on(["ALK"])
    assert item.therapy_names == ("Inhibitor EX-724,714", "2,4-exampline", "5-Samplemab")
    assert (item.disease.id, item.interaction, item.rating, item.flagged) == (
        "DOID:0060108",
        "combination",
        4,
        True,
    )
    assert item.url == "https://civicdb.org/links/evidence_items/77"
    assert [each.citations[0].key for each in library.knowledge.claims_on(["ERBB2", "TP53"])] == [
        "1",
        "2",
        "ASCO:4",
    ]
    assert not library.knowledge.source("civic").missing
