import csv
import os
from datetime import date
from threading import Event

import openpyxl
import pytest
from support.knowledge import HOTSPOTS, hotspots_text, topograph_text, tsv, written
from support.services import CUT, Reply, assertion, evidence_item
from support.stored import civic_table

from evitier.domain.paper import Paper
from evitier.errors import InputError, StoppedError, UsageError
from evitier.knowledge.refusals import RefusedTableError
from evitier.knowledge.source import Watch
from evitier.library.storage.writer import Writer

_ITEM = {
    "molecular_profile": "BRAF V600E",
    "disease": "Brain Glioma",
    "doid": "0060108",
    "therapies": "Examplinib,Samplinib",
    "evidence_type": "Predictive",
    "evidence_direction": "Supports",
    "significance": "Resistance",
    "evidence_statement": 'A "fictional" statement; with commas, too',
    "evidence_id": "5",
    "rating": "3",
}


@pytest.fixture
def services(civic, knowledge_files):
    civic.items, civic.assertions = [evidence_item(1)], [assertion(3)]
    knowledge_files.files = {"topograph": topograph_text(20), "hotspots": hotspots_text()}
    return knowledge_files


def test_update_gets_every_source(knowledge, services):
    before = knowledge.fingerprint
    assert [each.missing for each in knowledge.sources()] == [True, True, True, True, False]
    assert [(each.source.claims, each.error) for each in knowledge.update()] == [
        (1, None),
        (1, None),
        (20, None),
        (1, None),
    ]
    assert {each.date for each in knowledge.sources()} == {date.today().isoformat(), None}
    asserted = knowledge.claims_on(["BRAF"])[0]
    assert (asserted.grade, asserted.approval, asserted.pmid) == (
        "Tier I, level A",
        "FDA approved",
        "90000001",
    )
    assert asserted.therapies == (("Examplinib", "Samplimetinib"),)
    assert knowledge.fingerprint != before


@pytest.mark.parametrize(
    "reply",
    [
        CUT,
        Reply("Not Found", 404),
        Reply("<html>Sign in</html>"),
        Reply(topograph_text(20)[:-20]),
        Reply(topograph_text(3)),
    ],
)
def test_a_failed_download_leaves_its_snapshot_and_the_others_go_on(knowledge, services, reply):
    knowledge.update(["topograph"])
    services.faults.extend([reply] * (1 if reply.status == 404 or reply.body == topograph_text(3) else 5))
    failed, hotspots = knowledge.update(["TOPOGRAPH", "Cancer Hotspots"])
    assert failed.error
    assert failed.summary.endswith(f"The library still has TOPOGRAPH as of {date.today()}.")
    assert (len(knowledge.claims_on(["BRAF"])), hotspots.source.claims) == (20, 1)


def test_a_stopped_update_asks_for_nothing_more(knowledge, services):
    (stop := Event()).set()
    assert all(isinstance(each.error, StoppedError) for each in knowledge.update(watch=Watch(stop)))
    assert not services.requests


@pytest.mark.parametrize(
    ("text", "day", "why", "claims"),
    [
        (topograph_text(40)[:-20], None, "cut short: line 41 breaks off", 39),
        (topograph_text(120), None, "cut short: it lacks its last rows", 120),
        (topograph_text(10), None, "much smaller than the stored one: 10 usable rows against 40", 10),
        (topograph_text(41), date(2020, 1, 1), "older than the stored one: 2020-01-01", 41),
        (topograph_text(34), None, "older than the stored one: it lacks the latest papers", 34),
    ],
    ids=range(5),
)
def test_a_doubtful_table_is_refused_unless_the_user_insists(knowledge, tmp_path, text, day, why, claims):
    knowledge.add(written(tmp_path / "first.tsv", topograph_text(40)))
    with pytest.raises(RefusedTableError, match=why):
        knowledge.add(written(tmp_path / "second.tsv", text), day=day)
    assert knowledge.source("topograph").claims == 40
    assert knowledge.add(tmp_path / "second.tsv", day=day, insist=True).claims == claims


def test_a_table_that_is_cut_between_two_rows_is_refused(knowledge, tmp_path):
    rows = [("BRAF", f"V{codon}", "E:3") for codon in range(1, 101)]
    knowledge.add(written(tmp_path / "whole.tsv", tsv(HOTSPOTS, *rows)))
    with pytest.raises(RefusedTableError, match="cut short: it lacks the last rows of the stored one"):
        knowledge.add(written(tmp_path / "cut.tsv", tsv(HOTSPOTS, *rows[:90])))
    assert knowledge.add(written(tmp_path / "revised.tsv", tsv(HOTSPOTS, *rows[:5:-1]))).claims == 94


def test_house_rules_are_not_lost_to_another_own_table(knowledge, tmp_path):
    def table(gene):
        rows = [(f"{gene} G12{residue}", "Melanoma", "Examplinib", "benefit") for residue in "ACDRS"]
        return written(tmp_path / "own.tsv", tsv(("profile", "disease", "therapy", "effect"), *rows))

    knowledge.add(table("KRAS"))
    with pytest.raises(RefusedTableError, match="would replace another table, of 5 rows"):
        knowledge.add(table("NRAS"))


def test_a_table_without_a_date_has_that_of_its_name_or_its_file(knowledge, tmp_path):
    state = knowledge.add(written(tmp_path / "table 2020-03-04.tsv", topograph_text()))
    assert (state.date, state.old) == ("2020-03-04", True)
    os.utime(written(tmp_path / "table.tsv", topograph_text()), (1623758400, 1623758400))
    assert knowledge.add(tmp_path / "table.tsv").date in ("2021-06-15", "2021-06-16")


@pytest.mark.parametrize("text", ["", "title,abstract\nA,B\n", topograph_text(0)], ids=range(3))
def test_insisting_does_not_store_what_is_no_table(knowledge, tmp_path, text):
    with pytest.raises(InputError, match=r"no table of a knowledge base|has no rows"):
        knowledge.add(written(tmp_path / "file.csv", text), insist=True)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_civic_as_a_spreadsheet_saves_it(knowledge, tmp_path, suffix):
    knowledge.add(table := civic_table(tmp_path / "evidence.tsv", _ITEM))
    before, saved = knowledge.fingerprint, tmp_path / f"saved{suffix}"
    rows = [["A title"], [], *(line.split("\t") for line in table.read_text().splitlines())]
    rows = [[int(cell) if cell.isdecimal() else cell for cell in row] for row in rows]
    if suffix == ".csv":
        with saved.open("w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    else:
        sheet = (book := openpyxl.Workbook()).create_sheet("After an empty sheet")
        for row in rows:
            sheet.append(row)
        book.save(saved)
    knowledge.remove("civic")
    knowledge.add(saved)
    assert knowledge.fingerprint == before


def test_an_unknown_value_in_civic_is_reported_and_its_paper_stays_marked(library, knowledge, tmp_path):
    library.add([Paper(title="Cited", pmid="2")])
    odd = _ITEM | {"citation_id": "2", "significance": "Synergy"}
    by_name = _ITEM | {"disease": "Melanoma", "doid": ""}
    library.use_civic(civic_table(tmp_path / "evidence.tsv", odd, by_name))
    assert [(each.place, each.reason) for each in knowledge.problems("civic")] == [
        ("line 2", "unknown significance: synergy")
    ]
    assert [claim.disease.id for claim in knowledge.claims_on(["BRAF"])] == ["DOID:1909"]
    assert [each.finding.significance for each in library.get(1).curated_findings] == ["synergy"]


def test_the_real_tables(knowledge, real_data):
    assert knowledge.add(real_data / "knowledge/hotspots.tsv").not_understood == 0
    assert knowledge.add(real_data / "civic/evidence.tsv").not_understood < 30
    assert {each.reason.partition(":")[0] for each in knowledge.problems("civic")} == {"unknown variant"}
    items = knowledge.claims_on(["NUP98", "KMT2A", "EWSR1", "BRAF"])
    assert len(items) > 100
    assert all(disease.id for item in items for disease in item.diseases)


def test_only_a_change_of_civic_touches_the_papers(library, knowledge, tmp_path, monkeypatch):
    library.add([Paper(title="Cited", pmid="1")])
    knowledge.add(table := civic_table(tmp_path / "evidence.tsv", _ITEM))
    with monkeypatch.context() as patch:
        patch.setattr(Writer, "relist", None)
        knowledge.add(written(tmp_path / "topograph.tsv", topograph_text()))
        knowledge.add(table)
    assert library.get(1).curated == ["B"]
    knowledge.remove("CIViC")
    assert (library.get(1).curated, library.civic_date) == (None, None)
    assert [claim.source for claim in knowledge.claims_on(["BRAF"])] == ["topograph"]
    with pytest.raises(UsageError, match="does not have CIViC"):
        knowledge.remove("civic")


def test_the_commands(run, tmp_path, services):
    db = "--db", tmp_path / "new.sqlite"
    del services.files["hotspots"]
    outcome = run("knowledge", "update", *db)
    assert (outcome.status, outcome.err.splitlines()[-1]) == (1, "Error: Not updated: Cancer Hotspots.")
    run("knowledge", "template", "-o", rules := tmp_path / "rules.csv")
    written(rules, rules.read_text() + "BRAF V600E,Melanoma,Examplinib,maybe,,,\n")
    outcome = run("knowledge", "add", tmp_path / "absent.tsv", rules, rules, "--date", "2020-01-02", *db)
    assert outcome.status == 1
    for said in ("no such file", "line 7: unknown effect: maybe", "one table of each source"):
        assert said in outcome.err
    listed = run("knowledge", "list", *db).out
    assert "Own table as of 2020-01-02 (old): 4 claims, and 1 row not understood." in listed
    assert "Cancer Hotspots: missing." in listed
    assert '"place":"line 7"' in run("knowledge", "list", "own", "--json", *db).out
    assert run("knowledge", "remove", "topograph", *db).status == 0
    assert "TOPOGRAPH: missing." in run("knowledge", "list", *db).out
    assert run("knowledge", "remove", "other", *db).status == 2
