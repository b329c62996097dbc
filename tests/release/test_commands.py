"""Every command and option that the first release documented still works, with its keys and columns."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from release import promised
from release.readings import PINNED, command, lines, table
from support.services import Record, evidence_item

OWN_COLUMNS = "--abstract-column Body --title-column Name"


@pytest.fixture(autouse=True)
def own_table(in_a_copy):
    rows = lines(Path("civic/abstracts.jsonl").read_text(encoding="utf-8"))
    own = [{"Name": row["title"], "Body": row["abstract"], "levels": ",".join(row["levels"])} for row in rows]
    pd.DataFrame(own).to_csv("own.csv", index=False)


def stored(path):
    return json.loads(Path(path).read_bytes())


def columns(path):
    if path.endswith(".xlsx"):
        return set(pd.read_excel(path, sheet_name="Evidence").columns)
    return set(table(path, "\t" if path.endswith(".tsv") else ",")[0])


def test_version_and_exit_statuses():
    assert re.fullmatch(r"evitier \d\S+\n", command("--version"))
    command("label missing.nbib", status=1)
    command("label papers.nbib --tasks nonsense", status=2)


def test_label_writes_json_lines(monkeypatch):
    command("label papers.nbib papers.ris --explain --explain-level A,E --workers 2 --output out.jsonl")
    first, *others = lines(Path("out.jsonl").read_text(encoding="utf-8"))
    assert first.keys() >= promised.EXPLAINED
    assert first["sentences"][0].keys() >= promised.SENTENCE
    assert first["sentences"][0]["probabilities"].keys() >= set(promised.ROLES)
    assert first["probabilities"].keys() == set("ABCDE")
    assert first["explanation"]["E"][0].keys() >= promised.REASON
    assert [result["status"] for result in others] == ["ok"] * 7 + ["no_abstract", "ok"]

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"We treated 40 adults with melanoma.")))
    (result,) = lines(command("label - --format jsonl --tasks levels,scope"))
    assert (result["status"], result["sentences"]) == ("ok", [])


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_tables_keep_their_columns(ending):
    command(f"label papers.nbib -o out.{ending}")
    assert columns(f"out.{ending}") >= promised.PAPER_COLUMNS | promised.RESULT_COLUMNS
    command(f"label own.csv {OWN_COLUMNS} -o labelled.{ending}")
    assert columns(f"labelled.{ending}") >= {"Name", "Body", "evitier_levels"} | promised.RESULT_COLUMNS
    command(f"library export -o library.{ending}")
    wanted = promised.PAPER_COLUMNS | promised.RESULT_COLUMNS | promised.LIBRARY_COLUMNS
    assert columns(f"library.{ending}") >= wanted


def test_label_writes_the_other_formats():
    command(f"label papers.nbib {PINNED} -o out.ris")
    keywords = set(re.findall(r"KW  - evitier: (.*)", Path("out.ris").read_text(encoding="utf-8")))
    assert keywords >= {"level B", "retracted", "needs review"}
    command("label papers.nbib --explain -o out.html")
    assert "Zorvatinib" in Path("out.html").read_text(encoding="utf-8")
    header = command("label piboso/test.csv --format alta").splitlines()[0]
    assert header.split(",") == ["Document", "Sentence", *promised.ROLES]
    assert len(command("label papers.nbib --format table --limit 1")) < len(command("label papers.nbib"))
    assert "9" in command("label papers.nbib --dry-run -o unwritten.csv")
    assert not Path("unwritten.csv").exists()


def test_an_encoder_explains_from_either_baseline():
    for baseline in ("padding", "zero"):
        options = f"--model models/encoder --tasks levels --explain --baseline {baseline}"
        assert lines(command(f"label hits.jsonl {options} -o -"))[0]["explanation"]


def test_pubmed_is_searched_and_fills_missing_abstracts(eutils):
    eutils.add(Record("31"), Record("32"))
    command("fetch pubmed melanoma --since 2020 --until 2024-06 --limit 1 -o found.jsonl")
    (found,) = lines(Path("found.jsonl").read_text(encoding="utf-8"))
    assert found.keys() >= lines(Path("hits.jsonl").read_text(encoding="utf-8"))[0].keys()

    Path("pmids.txt").write_text("31\n32\n")
    assert [each["status"] for each in lines(command("label pmids.txt --fetch-missing -o -"))] == ["ok", "ok"]
    command("library add pmids.txt --fetch-missing --db new.sqlite")
    assert len(lines(command("library search melanoma --json --db new.sqlite"))) == 2


def test_fetch_civic_writes_the_same_layout(civic):
    civic.items = [evidence_item(number, level) for number, level in enumerate("BCD" * 5, 1)]
    civic.items += [evidence_item(20, status="SUBMITTED"), evidence_item(21, therapies=[])]
    command("fetch civic --accepted-only --require-all-fields --seed 1 -o new")
    new, old = (lines(Path(name, "abstracts.jsonl").read_text(encoding="utf-8")) for name in ("new", "civic"))
    assert len(new) == 15
    assert new[0].keys() >= old[0].keys()
    assert columns("new/evidence.tsv") >= columns("civic/evidence.tsv")
    assert stored("new/manifest.json").keys() >= stored("civic/manifest.json").keys()


def test_fetch_piboso_asks_the_mirror_and_takes_only_the_real_corpus(piboso_files):
    piboso_files.files = dict.fromkeys(["train.csv", "test.csv", "gs.txt"], b"fictional")
    command("fetch piboso -o new", status=1)
    assert piboso_files.requests
    assert not Path("new").exists()


def test_library_commands():
    command(f"library add own.csv {OWN_COLUMNS} --collection Own --model models/tfidf")
    assert len(lines(command("library search --collection own --limit 3 --json"))) == 3
    command("library civic civic/evidence.tsv")
    command(f"library relabel {PINNED}")
    (hit,) = lines(command(f"library search salivary duct --level C --json --explain {PINNED}"))
    assert hit.keys() >= promised.RESULT | promised.LIBRARY | {"explanation"}
    for order in ("strength", "year", "added", "doubt"):
        assert "Zorvatinib" in command(f"library search randomised --order {order}")

    for paper, options, confirmed in [
        ("99000003", "--level B,D --note 'Discuss first'", ["B", "D"]),
        ("id:3", "--undo", None),
        ("id:3", "--confirm", ["C"]),
        ("id:3", "--level none", []),
    ]:
        command(f"library review {paper} {options}")
        (hit,) = lines(command("library search 99000003 --json"))
        assert (hit["confirmed_levels"], hit["note"]) == (confirmed, "Discuss first")
    command("library review 10.5555/fictional.7 --level B")


def test_library_export():
    filters = (
        "V600E --level B --scope in --year-from 2020 --year-to 2022 --publication-type 'Observational Study'"
        " --review corrected --collection 'Case 12' --civic in --gene BRAF --variant V600E"
        " --disease 'Colon Cancer' --therapy Belvorafenib --order year"
    )
    (hit,) = lines(command(f"library export {filters} -o -"))
    assert hit["pmid"] == "99000002"
    assert hit.keys() >= promised.RESULT | promised.LIBRARY
    assert len(lines(command("library export --evidence-type predictive --since 2018 --until 2018"))) == 1
    command(f"library export --collection 'Case 12' {PINNED} --own-notes --format html -o board")
    assert "A note alone" in Path("board").read_text(encoding="utf-8")

    command("library export --corrections -o corrections.jsonl")
    corrections = lines(Path("corrections.jsonl").read_text(encoding="utf-8"))
    assert {each["pmid"]: each["levels"] for each in corrections}["99000002"] == ["B", "D"]
    command("train levels civic corrections.jsonl --recipe tfidf --no-score -o corrected")


def test_a_library_takes_part_of_a_bulk_run():
    command("library add bulk --level C --scope in --db new.sqlite")
    assert [hit["pmid"] for hit in lines(command("library search --json --db new.sqlite"))] == ["2"]


def test_corpus_writes_the_same_layout():
    assert "2" in command("corpus pubmed -o new --dry-run")
    command("corpus pubmed -o new --workers 1")
    for part in ("current", "parts/pubmed26n0002.parquet"):
        assert set(pd.read_parquet(f"new/{part}").columns) >= set(pd.read_parquet(f"bulk/{part}").columns)
    for manifest in ("manifest.json", "current/_manifest.json"):
        assert stored(f"new/{manifest}").keys() >= stored(f"bulk/{manifest}").keys()


def test_corpus_runs_on_a_scheduler():
    from distributed import LocalCluster

    on_loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **on_loopback) as cluster:
        command(f"corpus pubmed -o new --tasks levels --scheduler {cluster.scheduler_address}")
    assert len(pd.read_parquet("new/current")) == 6


LEVELS = "levels civic --test-fold 0 --validation-fold 1"
TINY = "--checkpoint checkpoint --epochs 1 --no-score"
TRAININGS = {
    f"levels own.csv {OWN_COLUMNS} --recipe linear --seed 1 --score --test-fold 0": (
        "strength=3 contrast=0.5 balance=0.5 statement_weight=0 title=false tuning=validation calibrate=true"
        " thresholds=best_f1 at_least_one=true"
    ),
    "types civic --recipe tfidf --no-score": "strength=3 thresholds=half tuning=folds",
    "scope civic/abstracts.jsonl background.jsonl --no-score": "thresholds=expected_f1",
    "roles piboso --recipe sequence --no-score": (
        "strength=3 contrast=0.5 networks=1 width=4 epochs=2 decay=0.1"
    ),
    f"{LEVELS} --recipe ensemble --member models/linear --member models/encoder": "",
    f"{LEVELS} --recipe ensemble": "members=models/linear,models/tfidf",
    f"{LEVELS} --recipe llm --llm-model tiny --shots 1 --examples similar --prompt self-questioning": (
        "concurrency=1 max_tokens=200 temperature=0 timeout=30 structured=false"
    ),
    f"{LEVELS} --recipe cascade --llm-model tiny --examples random --prompt direct": "doubt_above=0.3",
    f"{LEVELS} --recipe encoder {TINY}": (
        "patience=none batch_size=16 learning_rate=1e-3 head_learning_rate=none warmup=0.1 schedule=constant"
        " weight_decay=0 clip=none epsilon=1e-6 max_tokens=32 long_text=cut balance=weights"
        " start_at_prior=false attention_dropout=true mixed_precision=never pooling=first title=false"
        " statements=true"
    ),
    f"{LEVELS} --recipe paper-encoder {TINY}": "",
    f"roles piboso --recipe fusion {TINY}": "frozen=true first_token=true feed_forward=2 sections=true",
    f"roles piboso --recipe fusion-ablation {TINY}": "",
    f"roles piboso --recipe context {TINY}": "long_text=cut balance=upsample",
}


@pytest.mark.usefixtures("llm")
@pytest.mark.parametrize("options", TRAININGS, ids=range(len(TRAININGS)))
def test_train_takes_each_recipe_and_setting(options):
    command(f"train {options} {' '.join(f'--set {each}' for each in TRAININGS[options].split())} -o new")
    assert stored("new/manifest.json")["task"] == options.split()[0]
    assert Path("new/README.md").is_file()
    assert lines(command("label hits.jsonl --model new -o -"))[0]["status"] == "ok"


def test_evaluate():
    (scores,) = json.loads(command(f"evaluate own.csv {OWN_COLUMNS} --json"))
    assert scores.keys() >= promised.SCORES
    assert scores["measures"]["weighted_f1"].keys() >= promised.MEASURE
    assert "F1" in command("evaluate piboso --model models/sequence")


def test_export():
    command("export models/encoder --int8 --fp32 -o new")
    exported, original = (
        lines(command(f"label hits.jsonl --tasks levels --model {model} -o -"))[0]["probabilities"]
        for model in ("new", "models/encoder")
    )
    assert exported == pytest.approx(original, abs=0.01)


def test_pretrain():
    options = (
        "--max-tokens 64 --min-tokens 16 --steps 2 --warmup-steps 1 --batch-size 2 --learning-rate 1e-3"
        " --held-out 4 --seed 1 --abstract-column Body --json"
    )
    report = json.loads(command(f"pretrain checkpoint own.csv {options} -o long"))
    assert report["losses"].keys() >= {"original", "enlarged", "trained"}
    assert report["abstracts"].keys() >= {"training", "held_out"}
    assert stored("long/pretraining.json")["losses"] == report["losses"]


def test_study():
    Path("folds.toml").write_text(
        '[experiments.levels]\ntask = "levels"\ndata = "civic"\nprotocol = "folds"\nseeds = [0, 1]\n'
        "models = { tfidf = {}, again = { like = 'tfidf' }, linear = {} }\n"
    )
    options = "--data . --only again --set strength=3 --set tfidf.calibrate=false --seeds 1 --papers 40"
    assert "linear" not in command(f"study folds.toml {options} --dry-run")
    command(f"study folds.toml {options} --keep-models -o new")
    assert Path("new/report.html").is_file()
    assert list(Path("new").glob("**/manifest.json"))
    assert stored("new/study.json").keys() >= stored("study/study.json").keys()
    for name in ("levels.all-scores.csv", "levels.runs.csv"):
        assert columns(f"new/tables/{name}") >= promised.STUDY_COLUMNS[name]
    run = stored(next(Path("new/runs/levels/tfidf").glob("*.json")))
    assert run.keys() >= {"format_version", "run", "training", "words", "predictions"}
    assert run["predictions"][0].keys() >= {"paper", "truth", "given", "probabilities", "failed", "heading"}
