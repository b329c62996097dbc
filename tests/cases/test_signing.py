import json
from io import BytesIO

import pytest
from support.board import readable
from support.cases import curate, item, suggesting
from support.stored import civic_table

from evitier import Paper
from evitier.cases import FORMATS, listing, reporting, writing
from evitier.errors import UsageError
from evitier.library.cases import tables
from evitier.library.readers.reviewing import ConflictError

T790M = "EGFR T790M"
FIRST, SECOND = item(T790M, "Alphinib", level="A", pmid="71"), item(T790M, "Betinib", pmid="72")
OTHER = item("BRAF V600E", "Brafinib", disease="melanoma")


@pytest.fixture
def case(cases):
    curate(cases.library, FIRST, SECOND, OTHER)
    return cases.add("Patient Ash", "NSCLC", [T790M])


def written(cases, case, format, **options):
    cases.write(case, file := BytesIO(), format, **options)
    return file.getvalue()


def changes(cases, case):
    return [(each.kind, each.key) for each in cases.report(case).changes]


def test_a_version_comes_again_byte_for_byte_whatever_changes(cases, case, monkeypatch):
    cases.library.add([suggesting(T790M, "alphinib", pmid="71")])
    assert cases.sign(case, " The  chair ").by == "The chair"
    before = {format: written(cases, case, format, signed=1) for format in FORMATS}
    assert written(cases, case, "docx") == before["docx"]
    assert all("The chair" in readable(content) for content in before.values())

    cases.library.remove([1])
    cases.library.knowledge.remove("civic")
    cases.edit(case, name="Birch", variants=["KRAS G12C"])
    assert cases.sign(case, "Another").number == 2
    monkeypatch.delattr(writing, "rendered")
    assert {format: written(cases, case, format, signed=1) for format in FORMATS} == before
    for number in (0, 3):
        with pytest.raises(UsageError, match=f"no version {number}. Its last is version 2"):
            written(cases, case, "html", signed=number)


@pytest.mark.parametrize(
    ("format", "sheet"), [("html", True), ("html", False), ("docx", True), ("txt", True)]
)
def test_an_unsigned_or_edited_sheet_is_a_draft(cases, case, format, sheet):
    def is_draft():
        return "draft" in readable(written(cases, case, format, sheet=sheet)).lower()

    assert is_draft()
    cases.sign(case, "The chair")
    assert not is_draft()
    cases.recommend(case, "Wait.")
    assert is_draft()
    assert cases.report(case).changes[0].text == "The case was edited: recommendation."
    cases.recommend(case, "")
    assert not is_draft()


def test_an_edit_is_named_by_what_people_changed_and_not_by_what_an_update_did(cases, case):
    cases.drop(case, "therapy:betinib")
    cases.sign(case, "The chair")
    curate(cases.library, OTHER)
    cases.comment(case, "therapy:alphinib", "Gone?")
    assert cases.report(case).changes[-1].text == "The case was edited: comments."


def test_nobody_signs_what_they_have_not_seen(cases, case):
    seen = cases.report(case).fingerprint
    cases.pick(case, ["betinib"])
    with pytest.raises(ConflictError):
        cases.sign(case, "The chair", seen=seen)
    with pytest.raises(UsageError, match="who signs"):
        cases.sign(case, " ")
    assert cases.versions(case) == []


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ([FIRST, SECOND, item(T790M, "Cellinib", level="D")], []),
        ([FIRST, SECOND, item(T790M, "Newtinib")], [("option", "therapy:newtinib")]),
        ([FIRST, SECOND | {"evidence_level": "A"}], [("tier", "therapy:betinib")]),
        ([FIRST, SECOND, item(T790M, "Betinib", "resistance", "A")], [("verdict", "therapy:betinib")]),
        ([FIRST, item(T790M, "Cellinib", level="D")], [("verdict", "therapy:betinib")]),
        ([FIRST, SECOND, item(T790M, "Alphinib", "resistance", "C")], [("evidence", "therapy:alphinib")]),
        ([FIRST | {"citation": "Other et al., 2021"}, SECOND], [("detail", None)]),
    ],
)
def test_what_an_update_changes(cases, case, items, expected):
    cases.sign(case, "The chair")
    curate(cases.library, *items, OTHER)
    assert changes(cases, case) == expected


def test_a_new_paper_and_a_retraction_are_changes(cases):
    curate(cases.library, FIRST, SECOND)
    cases.sign(case := cases.add("Ash", "NSCLC", [T790M, "EGFR C797S"]), "The chair")
    cases.library.add([suggesting("EGFR C797S", "newtinib", pmid="73")])
    assert changes(cases, case) == [("paper", "73")]
    cases.library.add([Paper("It was withdrawn.", "A trial", pmid="72", retracted=True)])
    assert changes(cases, case)[:2] == [("retraction", "72"), ("verdict", "therapy:betinib")]


def test_after_an_update_the_list_shows_who_deserves_another_look(cases, case, run, tmp_path, monkeypatch):
    cases.sign(case, "The chair")
    cases.sign(cases.add("Patient Birch", "melanoma", ["BRAF V600E"]), "The chair")
    cases.add("Patient Cedar", "NSCLC", [T790M])
    reported, report_on, db = [], reporting.report_on, ("--db", cases.library.path)
    monkeypatch.setattr(
        reporting, "report_on", lambda *given: reported.append(given[1].name) or report_on(*given)
    )
    table = civic_table(tmp_path / "new.tsv", FIRST, SECOND, OTHER, item(T790M, "Newtinib", level="A"))

    told = run("knowledge", "add", table, *db).err
    assert "Worth another look: 1 case" in told
    assert "Ash" not in told
    monkeypatch.delattr(listing, "load")
    lines = [line.split("\t")[4:] for line in run("case", "list", *db).out.splitlines()]
    assert lines[:2] == [["Draft"], ["Signed, version 1"]]
    assert lines[2][1].startswith("Look again: New option: Newtinib")
    assert reported == ["Patient Ash"]
    cases.sign(case, "The chair")
    assert [(each["look_again"], each["checked"]) for each in cases.listing()] == [([], True)] * 3


def test_another_releases_list_is_written_anew(cases, case, monkeypatch):
    with tables.writing(cases.library.path) as stored:
        stored.save_listing(case.id, '{"name": "As it was"}')
    monkeypatch.setattr(tables, "_LISTED_BY", "99")
    assert cases.listing()[0].items() >= case.record().items()


def test_deleting_a_case_erases_its_versions(cases, case):
    cases.sign(case, "Doctor Quercus")
    with tables.reading(cases.library.path) as stored:
        (frozen,) = stored._db.execute(
            "SELECT content FROM case_version_files WHERE format = 'txt'"
        ).fetchone()
    assert cases.delete(case) == []
    left = b"".join(path.read_bytes() for path in cases.library.path.parent.glob("library.sqlite*"))
    assert not [trace for trace in (b"Quercus", b"Patient Ash", frozen[:60]) if trace in left]


def test_from_history_to_a_signed_sheet_on_the_command_line(cases, case, run, tmp_path):
    def do(command, *arguments):
        return run("case", command, "patient ash", *arguments, "--db", cases.library.path)

    assert "Alphinib: progressed" in do("edit", "--prior", "alphinib: progressed").out
    assert do("add-therapy", "A trial", "--reason", "Open here").out.startswith("Options: Betinib; A trial\n")
    assert do("pick", "a trial", "alphinib").out.startswith("Options: A trial; Alphinib\n")
    assert do("pick", "alphinib", "--remove").out.startswith("Options: A trial\n")
    assert "Avoid: Betinib" in do("decide", "betinib", "--verdict", "avoid", "--reason", "Long QT").out
    do("recommend", "Refer.")
    assert "Draft" in do("report", "--sheet").out
    assert "Signed version 1" in do("sign", "--by", "The chair").err
    do("edit", "--no-priors")
    assert "Since then: The case was edited: history." in do("versions").out
    assert "» Refer." in do("report", "--signed", "1").out
    assert "Refer.</p>" in do("report", "--signed", "1", "--format", "html").out
    assert json.loads(do("report", "--signed", "1", "--json").out)["priors"][0]["outcome"] == "progressed"
    assert do("report", "--signed", "1", "-o", sheet := tmp_path / "sheet.docx").status == 0
    assert (sheet.stat().st_mode & 0o077, "Long QT" in readable(sheet.read_bytes())) == (0, True)
    for wrong in (("report", "--signed", "2"), ("report", "--prior", "x"), ("pick",), ("decide", "betinib")):
        assert do(*wrong).status == 2
