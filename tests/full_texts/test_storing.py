"""Full texts in the library: joining, correcting, undoing, searching and fetching."""

import io
import json

import pytest
from support.articles import ABSTRACT, DOI, PMID, RESULT, TABLE, TITLE, Typesetter, jats, pdf
from support.services import Reply, eutils  # noqa: F401

from evitier.domain.paper import Paper
from evitier.errors import UsageError
from evitier.library import Query
from evitier.library.full_texts.fetching import fetch_full_texts

MISREAD = ABSTRACT.replace("24 patients", "2 4 patients") + " (Fict. 2020;17:1-2)"


def record(**fields):
    return Paper(**{"abstract": ABSTRACT, "title": TITLE + ".", "pmid": PMID} | fields)


@pytest.mark.parametrize("doi", [DOI, None])
@pytest.mark.parametrize("step", [1, -1])
def test_a_pdf_joins_its_record_in_either_order_and_the_records_text_stands(library, read, doi, step):
    for paper in [record(doi=doi), read(pdf(abstract=MISREAD))][::step]:
        library.add([paper])
    (entry,) = library.entries()
    assert (entry.assessment.paper.title, entry.assessment.paper.abstract) == (TITLE + ".", ABSTRACT)
    assert [(text.format, text.gave_title) for text in library.full_texts(entry.id)] == [("PDF", False)]


def test_a_full_text_changes_neither_labels_nor_a_review(library, read):
    id = library.add([record()]).last_id
    before = library.review(id, ["C"]).record()
    library.add([read(jats(abstract=MISREAD))])
    assert library.get(id).record() == before | {"doi": DOI, "year": 2020, "authors": ["Example, Ann"]}


def test_another_abstract_under_the_same_title_is_another_paper(library, read):
    library.add([record(abstract="A fictional meeting heard of quite different work in mice."), read(pdf())])
    assert len(library) == 2


def test_the_same_file_is_stored_once(library, read):
    assert [library.add([read(pdf(authors=""))]).full_texts for _ in range(2)] == [1, 0]
    assert len(library) == 1


def test_two_titles_in_doubt_join_nothing(library, read):
    added = library.add(
        read(pdf(title, authors="", doi="", abstract="")) for title in ("One fictional title", TITLE)
    )
    assert len(added.titles_in_doubt) == len(library) == 2


def test_a_supplement_is_known_by_its_opening_until_it_is_given_to_its_paper(library, read):
    page = Typesetter()
    page.table(TABLE, page.line("Table S1. Fictional patients", 50, 200) + 4)
    known = library.add([read(jats("<p>See the supplement.</p>"))]).last_id
    added = library.add([read(page.finished())])
    assert added.titles_in_doubt == {added.last_id: "Table S1. Fictional patients"}
    library.correct_title(added.last_id, pmid=PMID)
    assert library.ids("MAP2K1 F53C") == library.ids() == [known]
    assert len(library.full_texts(known)) == 2


def test_labelling_a_pdf_reads_its_abstract_and_tells_a_doubt(run, tmp_path):
    (path := tmp_path / "paper.pdf").write_bytes(pdf(authors=""))
    labelled = run("label", path, "--format", "jsonl")
    assert json.loads(labelled.out)["abstract"] == ABSTRACT
    assert "the title is in doubt" in labelled.err
    assert "L597R" not in labelled.out


def test_a_title_in_doubt_joins_by_its_doi(library, read):
    assert not library.add([record(doi=DOI), read(pdf(authors=""))]).titles_in_doubt
    assert len(library) == 1


def test_a_corrected_title_stands_when_the_file_comes_again(library, read):
    id = library.add([read(pdf(authors=""))]).last_id
    library.correct_title(id, f" {TITLE}\n", pmid=PMID)
    assert not library.add([read(pdf(authors=""))]).titles_in_doubt
    assert (library.find(PMID).heading, library.ids("rare kinase")) == (TITLE, [id])


@pytest.mark.parametrize("given", [{"title": TITLE}, {"pmid": PMID}])
def test_a_correction_joins_the_text_to_the_paper_that_was_there(library, read, given):
    known = library.add([record()]).last_id
    own = library.add(
        [read(pdf("Tables to go with a paper", "", doi="", abstract=""))], collection="Kinases"
    ).last_id
    assert library.correct_title(own, **given).id == known != own
    assert library.ids(Query("BRAF L597R", collection="Kinases")) == library.ids() == [known]
    with pytest.raises(UsageError, match="not read off a PDF"):
        library.correct_title(known, "Another title")


@pytest.mark.parametrize("is_reviewed", [False, True])
def test_undoing_takes_the_text_away_and_leaves_the_paper(library, read, is_reviewed):
    id = library.add([record(doi=DOI)]).last_id
    addition = library.add([read(pdf())]).addition
    if is_reviewed:
        library.review(id, ["C"])
    assert "1 full text removed" in str(library.undo_addition(addition))
    assert (library.ids(), library.full_texts(id), library.ids("BRAF L597R")) == ([id], [], [])
    assert library.add([read(pdf())]).full_texts == 1


def test_a_removed_text_finds_the_paper_no_more(library, read):
    id = library.add([read(jats())]).last_id
    library.remove_full_text(id, library.full_texts(id)[0].id)
    assert (library.passages(id), library.ids("BRAF L597R")) == ([], [])


def test_a_deleted_paper_leaves_no_passage_in_the_librarys_files(library, read, run):
    library.add([read(jats())])
    assert not run("library", "delete", PMID, "--db", library.path).status
    assert not any(RESULT.encode() in path.read_bytes() for path in library.path.parent.glob("library.*"))


def test_relabelling_finds_the_passages_again_when_the_rules_have_changed(library, read, monkeypatch):
    id = library.add([read(jats())]).last_id
    before = library.passages(id)
    monkeypatch.setattr("evitier.library.full_texts.storing.RULES_VERSION", 0)
    library.relabel()
    assert [each.quotation for each in library.passages(id)] == [each.quotation for each in before]
    assert library.passages(id)[0].id != before[0].id


@pytest.mark.parametrize("query", [Query("braf p.Leu597Arg"), Query(variant="BRAF L597")])
def test_a_search_says_when_the_match_is_in_the_body(library, read, query):
    library.add([read(pdf()), Paper("A fictional tumour had BRAF L597R.", "In the abstract")])
    found = {each.heading: each.in_full_text for each in library.search(query).entries}
    assert (found["In the abstract"], found[TITLE].quotation.text) == (None, RESULT)


@pytest.mark.parametrize("format", ["jsonl", "ris", "csv", "html"])
def test_no_export_carries_the_text(library, read, format):
    library.add([read(jats())])
    library.export_stream(file := io.BytesIO(), format)
    assert b"Examplinib" in file.getvalue()
    assert b"L597R" not in file.getvalue()


def test_a_folder_goes_in_past_its_bad_files_and_a_title_is_corrected(run, tmp_path):
    (inner := tmp_path / "papers" / "inner").mkdir(parents=True)
    files = {"a.PDF": pdf(authors=""), "b.pdf": pdf(encrypt="x"), "._a.pdf": b"", "notes.txt": b"Read soon"}
    for name, data in (
        files | {"c.nxml": jats(pmid="9", doi="", title="Other", abstract="").encode()}
    ).items():
        (inner / name).write_bytes(data)
    db = "--db", tmp_path / "library.sqlite"
    added = run("library", "add", inner.parent, *db)
    assert added.status
    for part in ("b.pdf: this PDF is encrypted", "1 of 3 files", "library title id:1", "left out: 1"):
        assert part in added.err
    assert f"Saved as id:1, “{TITLE}”" in run("library", "title", "id:1", TITLE, *db).err
    assert "is in the body of the full text (Table 1" in run("library", "search", "KRAS K117R", *db).out
    assert json.loads(run("library", "passages", "id:1", "--json", *db).out)[0]["quotation"]["page"] == 2


def linked(ids):
    return "".join(f"<Link><Id>{id}</Id></Link>" for id in ids)


def answer_as_pmc(server):
    links = "".join(
        f"<LinkSetDb><LinkName>{name}</LinkName>{linked(ids)}</LinkSetDb>"
        for name, ids in {"pubmed_pmc": (71, 72, 73), "pubmed_pmc_refs": (99,)}.items()
    )
    articles = jats() + jats(pmid="2", body=False) + "<error>The following PMCID is not available: 73</error>"
    server.faults += [
        Reply(f"<eLinkResult><LinkSet>{links}</LinkSet></eLinkResult>"),
        Reply("busy", 503),
        Reply(f'<?xml version="1.0" ?><pmc-articleset>{articles}</pmc-articleset>'),
    ]


def test_fetching_sends_only_pmids_and_says_how_many_had_none(library, eutils):  # noqa: F811
    others = [Paper(f"Fictional abstract {pmid}.", pmid=pmid) for pmid in ("2", "3", None)]
    library.add([record(), *others])
    answer_as_pmc(eutils)
    receipt = fetch_full_texts(library, sorted(library.ids()))
    assert receipt.summary == (
        "1 full text came; 2 papers had none that is open access; "
        "1 paper could not be asked for, having no PMID."
    )
    assert [each.form["id"] for each in eutils.requests] == [f"{PMID},2,3", "71,72,73", "71,72,73"]
    assert (len(library), len(library.ids("BRAF L597R"))) == (4, 1)


def test_the_command_fetches_for_a_collection(library, eutils, run):  # noqa: F811
    library.add([record(), Paper("Another fictional abstract.", pmid="2")], collection="Kinases")
    answer_as_pmc(eutils)
    told = run("library", "full-texts", "--collection", "Kinases", "--db", library.path).err
    assert "1 full text came; 1 paper had none that is open access." in told


def test_a_failing_service_is_not_taken_for_papers_without_a_text(library, eutils):  # noqa: F811
    library.add([record()])
    eutils.faults += [Reply("<html>Down</html>")] * 20
    receipt = fetch_full_texts(library, library.ids())
    assert receipt.error
    assert receipt.summary == "0 full texts came; 1 paper not reached."
