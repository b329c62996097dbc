"""An annotator that is added in one place reaches every output."""

import csv
import json
from dataclasses import dataclass

import pyarrow.parquet as pq
import pytest
from fastapi.testclient import TestClient
from support.bulk import write_bulk
from support.stored import EXAMPLE

import evitier
import evitier.cli.options  # It lists the annotators once, which must be before the toy is among them.
from evitier import corpus
from evitier.annotators import ANNOTATORS
from evitier.annotators.base import Annotator
from evitier.domain import schema
from evitier.domain.tasks import Task
from evitier.library import Library
from evitier.models.folder import load_bundled
from evitier.web.guard import Access
from evitier.web.server import create_app


@dataclass
class Stretch:
    start: int
    end: int


class Opening(Annotator):
    needs = ("roles",)
    adds = {"sentence_count": int, "opening": Stretch}  # noqa: RUF012
    fingerprint = "1"

    def annotate(self, batch, assessments, explain):
        for each in assessments:
            each.extras["sentence_count"] = len(each.sentences)
            each.extras["opening"] = Stretch(each.sentences[0].start, each.sentences[0].end)


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setattr(schema, "RESULT", dict(schema.RESULT))
    monkeypatch.setitem(ANNOTATORS, "opening", f"{__name__}:Opening")


def check(record):
    assert record["sentence_count"] == len(record["sentences"]) > 1
    assert record["opening"] == {"start": 0, "end": record["sentences"][0]["end"]}


def test_it_reaches_json_lines_and_tables_and_brings_what_it_needs(run, tmp_path):
    for name in ("out.jsonl", "out.csv"):
        assert run("label", EXAMPLE, "--tasks", "opening", "-o", tmp_path / name).status == 0
    record = json.loads((tmp_path / "out.jsonl").read_text().split("\n")[0])
    check(record)
    row = next(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert (int(row["sentence_count"]), json.loads(row["opening"])) == (
        record["sentence_count"],
        record["opening"],
    )


def test_it_reaches_parquet_and_comes_back_typed(run, tmp_path):
    write_bulk(tmp_path / "in", 1, [1])
    assert (
        run("corpus", tmp_path / "in", "-o", tmp_path / "out", "--tasks", "opening", "--workers", 1).status
        == 0
    )
    check(pq.read_table(tmp_path / "out/current").to_pylist()[0])
    (result,) = corpus.read_current(tmp_path / "out")
    assert result.extras["opening"] == Stretch(0, result.sentences[0].end)


def test_it_reaches_the_library_and_the_api(tmp_path):
    library = Library(tmp_path / "library.sqlite")
    library.add(evitier.read(EXAMPLE))
    assert isinstance(library.get(1).assessment.extras["opening"], Stretch)
    client = TestClient(create_app(library, Access()), "http://127.0.0.1:8000")
    check(client.get("/api/v1/papers/1").json())
    asked = {"papers": [{"abstract": "We treated twelve adults. All of them recovered."}]}
    check(client.post("/api/v1/label", json=asked).json()["results"][0])


def test_a_model_of_a_further_task_keeps_its_labels():
    model = load_bundled("types")
    model.task = Task("kinds", model.task.labels, "paper")
    result = evitier.label(evitier.read(EXAMPLE), models=model, tasks=["types"])[0]
    assert result.extras["kinds"] == result.types != []


def test_label_and_the_library_write_the_same_columns(tmp_path):
    library = Library(tmp_path / "library.sqlite")
    library.add(evitier.read(EXAMPLE))
    library.export(tmp_path / "library.csv")
    evitier.label(evitier.read(EXAMPLE)).save(tmp_path / "label.csv")
    stored, labelled = (
        set(next(csv.reader((tmp_path / name).read_text("utf-8-sig").splitlines())))
        for name in ("library.csv", "label.csv")
    )
    assert stored - labelled == {"note"}
