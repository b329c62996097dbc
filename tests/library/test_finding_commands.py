import csv
import json

import pytest
from support import fictional
from support.drafted import RESISTANCE, drafted, write_snapshot
from support.stored import EXAMPLE

import evitier
from evitier.domain.paper import Paper
from evitier.training.findings.data import load_curated

PMID = "98000001"


@pytest.fixture
def command(run, library, tmp_path):
    library.add([drafted()])
    library.use_civic(write_snapshot(tmp_path / "evidence.tsv"))
    return lambda *words: run("library", *words, "--db", library.path)


def words_of(result):
    assert result.status == 0, result.err
    return " ".join(result.out.split())


def test_the_terminal_tells_curated_from_suggested(command):
    shown = words_of(command("search"))
    assert "Suggested: BRAF V600E in melanoma · vemurafenib: benefit · level B · ORR 61%" in shown
    assert '"Of those with BRAF V600E, 61% responded to vemurafenib."' in shown
    assert "trametinib: unclear · level B · new to CIViC" in shown
    assert "CIViC: BRAF V600E in Melanoma · Vemurafenib: benefit · level B · https://civicdb.org" in shown


def test_accept_edit_reject_add_and_undo(command):
    assert "1. Accepted: BRAF V600E" in words_of(command("finding", "accept", PMID, "1"))
    assert command("finding", "accept", PMID, "2").status == 2
    assert "dabrafenib: benefit" in words_of(command("finding", "edit", PMID, "1", "--therapy", "Tafinlar"))
    assert "2. Rejected: NRAS" in words_of(command("finding", "reject", PMID, "2"))
    assert "NRAS Q61K in" not in words_of(command("search"))
    fields = "--type prognostic --significance poor-outcome --level C --sentence 1".split()
    added = words_of(command("finding", "add", PMID, "--profile", "TP53 mutated", *fields))
    assert '3. Added: TP53 Mutation · poor outcome · level C · new to CIViC "We treated 80' in added
    assert "2. Suggested: NRAS" in words_of(command("finding", "undo", PMID, "2"))
    assert "no finding 9" in command("finding", "reject", PMID, "9").err
    (line,) = command("search", "--json").out.splitlines()
    assert [each["state"] for each in json.loads(line)["standing_findings"]] == [
        "edited",
        "suggested",
        "added",
    ]


def test_new_to_civic_means_the_paper_unless_asked(command):
    assert command("search", "--civic", "new", "--json").out == ""
    table = command("export", "--findings", "--civic", "new", "--all").out
    assert [row["molecular_profile"] for row in csv.DictReader(table.splitlines(), delimiter="\t")] == [
        "NRAS Q61K"
    ]


def test_label_writes_a_row_for_each_finding(run, tmp_path):
    results = evitier.label(evitier.read(EXAMPLE))
    expected = [each.profile for result in results for each in result.findings or ()]
    assert run("label", EXAMPLE, "--findings", "-o", tmp_path / "drafts.csv").status == 0
    rows = list(csv.DictReader((tmp_path / "drafts.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["molecular_profile"] for row in rows] == expected != []
    assert results.save_findings(tmp_path / "again.csv") == len(rows)
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "drafts.csv").read_bytes()
    assert expected[0] in "".join(results.to_frame().findings.dropna())
    assert run("label", EXAMPLE, "--findings", "--tasks", "levels").status == 2


def test_a_model_learns_from_readers_findings(run, library, tmp_path):
    def paper(number):
        gene, drug = fictional.GENES[number % 6], ["imatinib", "erlotinib", "cetuximab"][number % 3]
        outcome = "were resistant to" if number % 2 else "responded well to"
        text = (
            f"We studied {20 + number} patients with melanoma. Those with {gene} mutations {outcome} {drug}."
        )
        said = {"profile": f"{gene} Mutation", "therapies": [drug], "level": "B"}
        return Paper(text, f"Fictional study {number}"), said | {
            "significance": "resistance" if number % 2 else "sensitivity"
        }

    for number in range(30):
        text, said = paper(number)
        library.add_finding(library.add([text]).last_id, **RESISTANCE | said)
    reviews, model = tmp_path / "reviews.jsonl", tmp_path / "model"
    assert run("library", "export", "--corrections", "-o", reviews, "--db", library.path).status == 0
    assert [each.items[0].claim for each in load_curated([reviews]).examples].count("no benefit") == 15
    trained = run("train", "findings", reviews, "-o", model, "--no-score")
    assert trained.status == 0, trained.err
    drafts = evitier.label([paper(31)[0], paper(32)[0]], models=model)
    assert [each.findings[0].claim for each in drafts] == ["no benefit", "benefit"]
