import pytest
from support.stored import civic_table, dump, titles

from evitier import corpus
from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper
from evitier.library import BulkRun, Query

bulk = pytest.importorskip("support.bulk", exc_type=ImportError)


@pytest.fixture
def publish(run, tmp_path):
    """Write one more of PubMed's files, and bring the bulk run up to date."""
    numbers = iter(range(1, 100))

    def publish(*entries, tasks="levels,scope"):
        bulk.write_bulk(tmp_path / "in", next(numbers), entries)
        outcome = run("corpus", tmp_path / "in", "-o", tmp_path / "run", "--tasks", tasks, "--workers", 1)
        assert outcome.status == 0, outcome.err
        return tmp_path / "run"

    return publish


def test_revisions_and_deletions_arrive_and_the_readers_work_stays(library, publish, run, tmp_path):
    library.use_civic(civic_table(tmp_path / "civic.tsv", {"citation_id": "99", "therapies": "Oldinib"}))
    folder = publish(bulk.Added(1, "Oldinib"), *range(2, 8))
    library.add(BulkRun(folder))
    assert titles(library, Query(therapy="Oldinib")) == ["Oldinib"]
    library.review(1, "E")
    library.review(3, [])
    library.note(4, "Seen")
    library.collect("case", [5])
    publish(bulk.Added(1, "Newinib"), *map(bulk.Deleted, range(2, 7)))
    publish(6)

    message = run("library", "add", folder, "--db", library.path).err
    assert "1 revised; 1 removed" in message
    assert "are kept: 3, 4, 5." in message
    assert sorted(library.ids()) == [1, 3, 4, 5, 6, 7]
    assert (titles(library, "newinib"), library.get(1).levels) == (["Newinib"], ["E"])
    assert titles(library, "oldinib") == titles(library, Query(therapy="Oldinib")) == []

    before, added = dump(library), library.add(BulkRun(folder))
    assert (added.unchanged, added.revised, added.deleted, dump(library)) == (3, 0, 0, before)


def test_a_shorter_abstract_and_other_labels_replace_the_stored_ones(library, publish):
    folder = publish(1, 2)
    first, second = corpus.read_current(folder)
    longer = Paper(first.paper.abstract * 2, "first", pmid="1")
    library.add([Assessment(longer, levels=["E"]), Assessment(second.paper, levels=["E"])])
    assert library.add(BulkRun(folder)).revised == 2
    for entry, expected in zip(library.entries([1, 2]), (first, second), strict=True):
        assert (entry.assessment.paper.abstract, entry.levels) == (expected.paper.abstract, expected.levels)
        assert entry.models.items() >= corpus.fingerprints(folder).items()


def test_a_paper_that_the_filters_leave_out_is_revised_but_not_collected(library, publish):
    folder = publish(*range(1, 15))
    left_out = next(each.paper.pmid for each in corpus.read_current(folder) if "D" not in each.levels)
    library.add([Paper("An earlier text.", "Stale", pmid=left_out)])
    added = library.add(BulkRun(folder, levels="D"), collection="cells")
    entry = library.find(left_out)
    assert (added.revised, entry.heading, entry.tags.get("collection")) == (1, "first", None)
    assert len(library) == 1 + len(list(corpus.read_current(folder, levels="D")))


def test_the_command_takes_papers_in_scope(library, publish, run):
    folder = publish(*range(1, 15))
    assert run("library", "add", folder, "--scope", "in", "--db", library.path).status == 0
    wanted = {each.paper.pmid for each in corpus.read_current(folder) if not each.out_of_scope}
    assert {entry.assessment.paper.pmid for entry in library.entries()} == wanted
