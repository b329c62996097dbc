"""`evitier label` as its users run it."""

import csv
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.fictional import papers, write_jsonl
from support.stored import EXAMPLE

from evitier.cli import COMMANDS


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_table_is_the_default(run):
    done = run("label", EXAMPLE)
    assert done.status == 0
    assert done.out.index("Zorvatinib") < done.out.index("salivary") < done.out.index("air pollution")


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv", "xlsx", "ris", "html"])
def test_the_ending_picks_the_format(run, tmp_path, ending):
    done = run("label", EXAMPLE, "-o", tmp_path / f"out.{ending}", "--explain")
    assert (done.status, done.out) == (0, "")
    assert "Labelled 8 of 9 records; 1 without an abstract" in done.err
    assert [path.name for path in tmp_path.iterdir()] == [f"out.{ending}"]


def test_standard_input_to_standard_output_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "evitier", "label", "-", "-o", "-"],
        input="We report the case of a fictional 54-year-old woman who responded.",
        capture_output=True,
        text=True,
        check=True,
    )
    assert lines(done.stdout)[0]["levels"] == ["C"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not imported & {"sklearn", "scipy", "torch", "httpx", "jinja2", "lxml", "pandas"}


def test_a_broken_record_is_named_and_the_rest_are_labelled(run, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", papers(3))
    source.write_text(source.read_text() + '{"abstract": "cut\n')
    done = run("label", source, "--format", "jsonl")
    assert [line["status"] for line in lines(done.out)] == ["ok"] * 3 + ["failed"]
    assert (done.status, "in.jsonl, line 4" in done.err) == (0, True)


def test_pmids_without_abstracts_say_how_to_get_them(run, tmp_path):
    (tmp_path / "pubmed.csv").write_text("PMID,Title\n99000001,A fictional title\n")
    assert "--fetch-missing" in run("label", tmp_path / "pubmed.csv").err


def test_a_failure_midway_leaves_the_old_output(run, tmp_path):
    output, bad = tmp_path / "out.jsonl", tmp_path / "paper.pdf"
    output.write_text("old")
    bad.write_bytes(b"%PDF-1.7\n\0")
    done = run("label", EXAMPLE, bad, "-o", output)
    assert (done.status, output.read_text()) == (1, "old")
    assert sorted(tmp_path.iterdir()) == [output, bad]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-o", "out.doc"], 2, "names no format"),
        (["--explain-level", "F"], 2, "'F' is no evidence level"),
        (["--tasks", "mood"], 2, "no task mood"),
        (["--tasks", ""], 2, "No task"),
        (["--tasks", "levels", "--format", "alta"], 2, "Add roles"),
        (["--model", "nowhere"], 1, "nowhere: no such folder"),
        (["missing.ris"], 1, "missing.ris"),
    ],
)
def test_wrong_requests(run, arguments, status, message):
    done = run("label", EXAMPLE, *arguments)
    assert (done.status, message in done.err) == (status, True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(run, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_text, "utf-8")
        run("label", EXAMPLE, "--format", "jsonl", "-o", pipe)
    assert (len(lines(received.result())), pipe.is_fifo()) == (9, True)


def test_repeated_papers_are_pointed_out(run):
    assert "earlier PMID or DOI: 9" in run("label", EXAMPLE, EXAMPLE).err


def test_an_input_is_never_overwritten(run, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", papers(2))
    before = source.read_text()
    assert (run("label", source, "-o", source).status, source.read_text()) == (2, before)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(run, command):
    done = run(command, "--help")
    assert (done.status, "Usage" in done.out) == (0, True)


@pytest.mark.parametrize("command", ["", *COMMANDS, "library search", "fetch civic"])
def test_help_shows_no_python_types(run, command):
    shown = run(*command.split(), "--help").out
    assert "--help" in shown
    assert not re.search(r"<(bool|str|Path|list)", shown)


def test_real_exports_give_the_expected_counts(run, real_data):
    with (real_data / "exports/expected.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            found = lines(run("label", real_data / "exports" / row["file"], "-o", "-").out)
            counts = len(found), sum(bool(line["levels"]) for line in found)
            assert counts == (int(row["records"]), int(row["with_abstract"])), row["file"]
