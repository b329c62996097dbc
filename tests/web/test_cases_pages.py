# ruff: noqa: F811
"""The pages of cases without scripts, and what one case's pages and files may hold of another's."""

import threading
from urllib.parse import quote

import pytest
from support.board import ONLY_ASH, PAPERS, SHARED, civic_items, readable, two_cases
from support.pages import page_of, press, text_of
from support.services import Record, civic, eutils  # noqa: F401

from evitier import Paper
from evitier.cases import Case, Cases
from evitier.cases.answers import answered
from evitier.library import Query

FORM = {"name": "Patient Ash", "disease": "melanoma", "variants": "BRAF V600E", "comment": "Aged 61"}


def everything_of(client, collection, case=None):
    """Every page and file of a collection, by its address."""
    within = f"collection={quote(collection)}"
    addresses = [f"/?{within}", f"/api/v1/search?{within}", f"/ticked?{within}&id=1", f"/papers/1?{within}"]
    for format in ("html", "xlsx", "ris"):
        addresses += [f"/export?format={format}&{within}{ticks}" for ticks in ("", "&ticked=true&id=1")]
    if case:
        addresses += [
            f"/cases/{case.id}{end}"
            for end in ("", *(f"/report?format={each}" for each in ("html", "xlsx", "json")))
        ]
    return {address: readable(client.get(address).raise_for_status().content) for address in addresses}


def test_no_page_or_file_of_a_case_has_anything_of_another(client, library, civic):
    ash, birch = two_cases(library)
    civic.items = civic_items()
    library.download_civic()
    library.collect("Patient Cedar", [SHARED])
    library.note(SHARED, "An old note")
    for collection, note in ((ash.collection, "Ash relapsed"), (birch.collection, "Birch is well")):
        library.notes.write(collection, SHARED, note)
    Cases(library).comment(ash, "therapy:vemurafenib", "Ash had a rash")
    for address, text in everything_of(client, birch.collection, birch).items():
        assert "Birch is well" in text, address
        for word in ("Ash ", "Patient Ash", "R130G", ash.collection, "Cedar", "An old note"):
            assert word not in text, address


def test_an_export_of_a_collection_names_no_other(client, library):
    library.add(PAPERS, collection="Patient Ash")
    library.collect("Patient Birch", [SHARED])
    library.notes.write("Patient Ash", SHARED, "Ash relapsed")
    library.notes.write("patient birch", SHARED, "Birch is well")
    for address, text in everything_of(client, "Patient Birch").items():
        assert "Birch is well" in text, address
        # The list of papers has a menu of the collections.
        assert ("Ash relapsed" if address.startswith("/?") else "Ash") not in text, address
    (entry,) = library.entries(Query(collection="Patient Birch"))
    assert entry.tags["collection"] == ["Patient Birch"]


@pytest.mark.parametrize(
    "address",
    [
        "/cases/1?",
        "/cases/1/report?format=xlsx",
        "/export?format=html&collection=Case+%231",
        "/export?format=ris&collection=Case+%231",
    ],
)
def test_a_papers_own_note_is_on_a_report_only_if_chosen_and_marked(client, library, address):
    two_cases(library)
    library.note(SHARED, "An old note")
    assert "An old note" not in readable(client.get(address).content)
    chosen = readable(client.get(f"{address}&own_notes=true").content)
    assert "own note" in chosen[: chosen.index("An old note")][-60:]


def test_a_note_outlives_the_merging_of_its_paper(library):
    ash, _ = two_cases(library)
    text = " ".join(paper.abstract for paper in PAPERS)
    one = library.add([Paper(text, "One title", pmid="91000001")]).last_id
    other = library.add([Paper(f"{text} All rights reserved.", "Un titre", doi="10.0000/fictional")]).last_id
    library.notes.write(ash.collection, one, "By its PMID")
    library.notes.write(ash.collection, other, "By its DOI")
    library.add([Paper(pmid="91000001", doi="10.0000/fictional")])
    (note,) = library.notes.of(ash.collection).values()
    assert sorted(note.splitlines()) == ["By its DOI", "By its PMID"]


def test_a_deleted_case_leaves_no_trace_in_the_file(client, library):
    ash, birch = two_cases(library)
    library.notes.write(ash.collection, SHARED, "Quillwort was first noted")
    library.notes.write(ash.collection, SHARED, "Quillwort " * 3000)
    library.notes.write(birch.collection, SHARED, "Birch is well")
    Cases(library).comment(Cases(library).rename(ash, "Quillwort"), "therapy:vemurafenib", "Quillwort's rash")
    listed = press(client, client.get(f"/cases/{ash.id}/delete"), "Delete the case")
    assert "Patient Birch" in text_of(listed)
    stored = b"".join(path.read_bytes() for path in library.path.parent.glob("library.sqlite*"))
    assert not [word for word in (b"Quillwort", b"Patient Ash", b"R130G") if word in stored]
    assert (len(library), library.notes.of(birch.collection)) == (3, {SHARED: "Birch is well"})


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"name": "patient birch"}, "already a case"),
        ({"name": ""}, "needs a name"),
        ({"variants": " "}, "no variant"),
        ({"variants": "BRAF V600E\n" * 30_000}, "300,000 characters"),
    ],
)
def test_a_refused_form_keeps_all_that_was_typed(client, library, changes, words):
    two_cases(library)
    typed = FORM | {"name": "Patient <Cedar>"} | changes
    answer = client.post("/cases/new", data=typed)
    assert words in text_of(answer)
    assert all(value.replace("<", "&lt;").replace(">", "&gt;") in answer.text for value in typed.values())


def test_a_case_without_a_known_variant_is_kept_and_asked_about(client):
    asking = client.post("/cases/new", data=FORM | {"variants": "BRFA V600E"})
    assert "The case is saved" in text_of(asking)
    mended = press(client, asking, "BRAF V600E", answer="BRFA V600E\r\nBRAF V600E")
    assert press(client, mended, "Save and show the report").url.path == "/cases/1"
    assert client.get("/api/v1/cases/1").json()["variants"] == ["BRAF V600E"]


@pytest.mark.parametrize(
    ("typed", "answer", "expected"),
    [
        ("EGFR T790M, EGFR", "EGFR amplification", "EGFR T790M, EGFR amplification"),
        ("TP53\tR175H\nBRFA\tV600E", "BRAF V600E", "TP53\tR175H\nBRAF V600E"),
    ],
)
def test_an_answer_replaces_only_what_was_asked_about(typed, answer, expected):
    case = Case("NSCLC", [typed])
    assert answered(case, case.questions[0].text, answer).variants == (expected,)


def test_an_edit_does_not_overwrite_one_that_it_has_not_seen(client, library):
    client.post("/cases/new", data=FORM)
    form = client.get("/cases/1/edit")
    Cases(library).edit(1, comment="A colleague's words")
    conflict = press(client, form, "Save and show the report", comment="My words")
    assert "A colleague's words" in text_of(conflict)
    assert Cases(library).get(1).comment == "A colleague's words"
    press(client, conflict, "Save and show the report")
    assert Cases(library).get(1).comment == "My words"


def test_only_the_search_that_was_shown_is_sent(client, library, eutils):
    report = client.post("/cases/new", data=FORM)
    Cases(library).edit(1, variants=["NRAS Q61K"])
    assert "nothing was sent" in text_of(press(client, report, "Send this search"))
    assert not eutils.requests


def test_a_stopped_download_changes_nothing(client, library, civic, monkeypatch):
    released, answer = threading.Event(), civic.answer
    civic.items = civic_items()
    monkeypatch.setattr(civic, "answer", lambda request: released.wait(30) and answer(request))
    client.post("/cases/new", data=FORM)
    try:
        back = press(client, client.post("/knowledge/update", data={"case": 1}), "Stop")
    finally:
        released.set()
    assert back.url.path == "/cases/1"
    assert "Stopped" in text_of(back)
    assert library.civic_date is None


def test_a_file_joins_its_case_and_no_other_hears_of_it(client, library):
    ash, birch = two_cases(library)
    export = f"<PubmedArticleSet>{Record('91000002').xml}</PubmedArticleSet>"
    sent = client.post("/add/file", data={"case": ash.id}, files={"files": ("Ash.xml", export)})
    back = page_of(client, sent)
    assert "3 in this case" in text_of(back)
    job = back.url.params["job"]
    for address in (f"/cases/{birch.id}?", f"/?collection={quote(birch.collection)}&"):
        assert "Ash.xml" not in client.get(f"{address}job={job}").text


def test_deleting_within_a_case_spares_what_another_holds_unless_told(client, library):
    ash, birch = two_cases(library)
    client.post("/remove", data={"id": f"{SHARED},{ONLY_ASH}", "collection": ash.collection})
    assert (len(library), library.ids(Query(collection=ash.collection))) == (2, [])
    client.post("/remove", data={"id": SHARED, "collection": ash.collection, "spare": "false"})
    assert len(library.ids(Query(collection=birch.collection))) == 1
