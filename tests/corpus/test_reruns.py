import hashlib
import json
import os
import shutil

import pytest
from filelock import FileLock
from support.bulk import Added, Deleted, contents, titles, write_bulk

from evitier import Labeler, corpus
from evitier.corpus import inputs, runners
from evitier.models.light.linear import LinearModel


@pytest.fixture
def files(source):
    entries = [[1, 2], [Added(1, "second"), Deleted(2)], [3]]
    return [write_bulk(source, number, each) for number, each in enumerate(entries, 1)]


WHOLE = {1: "second", 3: "first"}


def manifest(out):
    return json.loads((out / "manifest.json").read_text())


def test_the_manifest_has_checksums_and_models(update, files, out):
    assert update().out == ""
    entry = manifest(out)["parts"]["pubmed26n0002"]
    assert entry["input"]["sha256"] == hashlib.sha256(files[1].read_bytes()).hexdigest()
    part = (out / "parts/pubmed26n0002.parquet").read_bytes()
    assert entry["output"]["sha256"] == hashlib.sha256(part).hexdigest()
    assert entry["models"] == corpus.fingerprints(out) == Labeler(tasks=["levels"]).fingerprints
    assert entry["counts"] == {"ok": 1, "deleted": 1}


def test_a_rerun_labels_only_new_and_changed_files(update, files, source, out):
    update()
    untouched = (out / "parts/pubmed26n0001.parquet").stat().st_ino
    os.utime(files[0], (0, 0))
    assert "Files to label: 0. Up to date: 3." in update().err
    write_bulk(source, 3, [4])
    write_bulk(source, 4, [5])
    assert "Files to label: 2 (1 changed, 1 new). Up to date: 2." in update().err
    assert titles(out) == {1: "second", 4: "first", 5: "first"}
    assert (out / "parts/pubmed26n0001.parquet").stat().st_ino == untouched


def test_a_rerun_does_not_read_untouched_files(update, files, monkeypatch):
    update()
    monkeypatch.delattr(inputs, "sha256")
    assert "Up to date: 3." in update().err


def test_a_changed_model_labels_everything_again(update, files, out, other_model):
    update()
    for threshold in (0.99, 0.0):
        assert "3 because the models have changed" in update("--model", other_model(threshold)).err
    assert [each.levels for each in corpus.read_current(out)] == [list("ABCDE")] * 2


def test_a_dry_run_writes_nothing(update, files, out):
    assert "Files to label: 3 (3 new)" in update("--dry-run").out
    assert not out.exists()


DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "empty": lambda content: b"",
    "an error page": lambda content: b"<html>Not found</html>",
    "broken XML": lambda content: b"<PubmedArticleSet><PubmedArticle><a></PubmedArticle></PubmedArticleSet>",
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_corrupt_update_is_reported_and_applied_once_mended(update, files, out, damage, caplog):
    whole = files[1].read_bytes()
    files[1].write_bytes(damage(whole))
    outcome = update()
    assert outcome.status == 1
    assert f"Warning: {files[1]}" in outcome.err
    assert "1 of 3 files could not be labelled: pubmed26n0002" in outcome.err
    assert list(manifest(out)["failed"]) == ["pubmed26n0002"]
    assert titles(out) == {1: "first", 2: "first", 3: "first"}
    corpus.read_current(out)
    assert "may be incomplete" in caplog.text

    files[1].write_bytes(whole)
    assert update().status == 0
    assert (titles(out), manifest(out)["failed"]) == (WHOLE, {})


def test_an_input_that_turns_corrupt_keeps_its_part_while_the_models_stay(update, files, out, other_model):
    update()
    files[2].write_bytes(b"rubbish")
    outcome = update()
    assert (outcome.status, titles(out)) == (1, WHOLE)
    assert "earlier part stays in use" in outcome.err
    assert update("--model", other_model()).status == 1
    assert titles(out) == {1: "second"}


@pytest.mark.parametrize("layout", ["MD5({name})= {digest}\n", "{digest}  {name}\n"])
def test_md5_files_are_checked_even_if_they_come_later(update, files, layout):
    def publish(content):
        text = layout.format(name=files[0].name, digest=hashlib.md5(content).hexdigest())
        files[0].with_suffix(".gz.md5").write_text(text)

    publish(files[0].read_bytes())
    assert update().status == 0
    publish(b"something else")
    outcome = update()
    assert outcome.status == 1
    assert "does not match pubmed26n0001.xml.gz.md5" in outcome.err


def test_a_part_outlives_its_input(update, files, out, other_model):
    update()
    files[1].unlink()
    assert "Kept, though their input has gone: 1" in update().err
    refused = update("--model", other_model())
    assert (refused.status, titles(out)) == (1, WHOLE)
    assert "Put the input back" in refused.err

    (out / "parts/pubmed26n0002.parquet").unlink()
    outcome = update()
    assert "leaves the corpus" in outcome.err
    assert "the first being pubmed26n0002" in outcome.err
    assert titles(out) == {1: "first", 2: "first", 3: "first"}


def test_an_input_that_disappears_during_the_run(update, files, out, monkeypatch):
    run_jobs = runners._on_cores
    monkeypatch.setattr(runners, "_on_cores", lambda *given: files[2].unlink(True) or run_jobs(*given))
    outcome = update()
    assert (outcome.status, titles(out)) == (1, {1: "second"})
    assert "cannot read this" in outcome.err


@pytest.mark.parametrize(
    "pattern", ["parts/*3.parquet", "current/*0003-*.parquet", "current/*0002-*.parquet", "current"]
)
def test_damaged_output_is_made_again(update, files, out, pattern):
    update()
    before, (path,) = contents(out), out.glob(pattern)
    shutil.rmtree(path) if path.is_dir() else path.write_bytes(b"rubbish")
    assert update().status == 0
    assert contents(out) == before


def test_a_copied_corpus_is_up_to_date(update, run, files, source, out, tmp_path):
    update()
    copy = shutil.copytree(out, tmp_path / "copy", copy_function=shutil.copyfile)
    assert "Files to label: 0" in run("corpus", source, "-o", copy, "--tasks", "levels").err


def test_one_run_at_a_time(update, files, out):
    with FileLock(out / ".lock"):
        outcome = update()
    assert outcome.status == 1
    assert "another run is writing here" in outcome.err
    assert update().status == 0


def test_a_model_with_its_own_threads_stays_in_one_process(run, files, source, out, monkeypatch):
    monkeypatch.setattr(LinearModel, "parallel", False)
    monkeypatch.delattr(runners, "map_in_order")
    assert run("corpus", source, "-o", out, "--workers", 2).status == 0
    assert titles(out) == WHOLE


def test_two_releases_in_one_folder_are_pointed_out(update, files, source):
    files[2].rename(source / "pubmed27n0001.xml.gz")
    assert "several yearly releases (pubmed26, pubmed27)" in update().err


def test_wrong_folders_and_options(update, source, out):
    assert "no such folder" in update().err
    source.mkdir()
    assert "no .xml.gz or .xml file" in update().err
    write_bulk(source, 1, [1])
    twin = write_bulk(source / "copy", 1, [1])
    assert "has the same name" in update().err
    twin.unlink()
    assert update("--scheduler", "tcp://127.0.0.1:0").status == 2
    assert not out.exists()
    out.mkdir()
    (out / "manifest.json").write_text("{}")
    assert "is not a corpus" in update().err
    assert [path.name for path in out.iterdir()] == ["manifest.json"]


@pytest.mark.parametrize(
    ("change", "message"), [({"format_version": 99}, "Upgrade evitier"), ({"parts": 3}, "is damaged")]
)
def test_a_manifest_that_cannot_be_used_is_left_alone(update, files, out, change, message):
    update()
    text = json.dumps(manifest(out) | change)
    (out / "manifest.json").write_text(text)
    outcome = update()
    assert (outcome.status, (out / "manifest.json").read_text()) == (1, text)
    assert message in outcome.err


def test_a_users_file_in_current_is_not_lost(update, files, source, out):
    update()
    (mine := out / "current/query.sql").write_text("SELECT 1")
    write_bulk(source, 4, [5])
    refused = update()
    assert (refused.status, "query.sql" in refused.err) == (1, True)
    assert mine.read_text() == "SELECT 1"
