"""Outputs appear whole, say where they failed, and replace nothing that must stay."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.stored import EXAMPLE

from evitier.errors import InputError
from evitier.files import atomic_file, atomic_folder
from evitier.manifest import write_manifest
from evitier.models.folder import BUNDLED

NO_SPACE = os.strerror(errno.ENOSPC)
FORMATS = ["jsonl", "csv", "tsv", "xlsx", "ris", "html"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices, links and locks")


def evitier(*arguments, **streams):
    command = [sys.executable, "-m", "evitier", *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **streams)


@pytest.fixture
def library(run, tmp_path):
    assert run("library", "add", EXAMPLE, "--db", tmp_path / "library.sqlite").status == 0
    return tmp_path / "library.sqlite"


@linux_only
@pytest.mark.parametrize("format", FORMATS)
def test_a_full_device_is_named(run, format):
    done = run("label", EXAMPLE, "--format", format, "-o", "/dev/full")
    assert (done.status, done.err.startswith("Error: /dev/full: there is no room")) == (1, True)


@linux_only
@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_size_limit_names_the_file_and_keeps_the_old_one(tmp_path, format):
    import resource

    (output := tmp_path / f"out.{format}").write_text("old")
    done = evitier(
        "label",
        EXAMPLE,
        "-o",
        output,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
    )
    (message,) = done.stderr.splitlines()
    assert (done.returncode, message.startswith(f"Error: {output}: there is no room")) == (1, True)
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "old")


@linux_only
@pytest.mark.parametrize("arguments", [["--version"], ["label", EXAMPLE]])
def test_a_full_standard_output_is_named(arguments):
    with Path("/dev/full").open("wb") as full:
        done = evitier(*arguments, stdout=full)
    (message,) = done.stderr.splitlines()
    assert (done.returncode, message.startswith("Error: standard output: there is no room")) == (1, True)


@linux_only
@pytest.mark.parametrize("format", ["table", "xlsx"])
def test_a_closed_pipe_ends_quietly(format):
    reader, writer = os.pipe()
    os.close(reader)
    done = evitier("label", EXAMPLE, "--format", format, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOSPC, NO_SPACE), RuntimeError(f"{NO_SPACE} (os error 28)")]
)
def test_a_full_disk_names_the_folder_and_not_its_draft(tmp_path, error):
    def encode(content):
        raise error

    with pytest.raises(InputError, match="no room") as caught, atomic_folder(tmp_path / "m", "x") as draft:
        write_manifest(draft / "manifest.json", {}, encode)
    assert (caught.value.file, list(tmp_path.iterdir())) == (str(tmp_path / "m"), [])


@linux_only
@pytest.mark.parametrize("link", [os.symlink, os.link, shutil.copy])
def test_a_library_is_never_an_output(run, library, tmp_path, link):
    link(library, output := tmp_path / "out.csv")
    before = library.read_bytes()
    for command in (["label", EXAMPLE], ["library", "export", "--db", library]):
        done = run(*command, "-o", output)
        assert (done.status, "library" in done.err, output.read_bytes()) == (1, True, before)


@linux_only
@pytest.mark.parametrize("name", ["weights.npz", "manifest.json"])
def test_a_models_file_is_never_an_output(run, tmp_path, name):
    model = shutil.copytree(BUNDLED / "levels", tmp_path / "model")
    (tmp_path / "out.csv").symlink_to(model / name)
    done = run("label", EXAMPLE, "-o", tmp_path / "out.csv")
    assert (done.status, "needs this file" in done.err) == (1, True)
    for _ in range(2):
        assert run("label", EXAMPLE, "--model", model, "-o", model / "results.csv").status == 0


def test_a_redirection_does_not_hide_that_the_output_is_an_input(tmp_path):
    (source := tmp_path / "in.jsonl").write_text(text := '{"abstract": "A fictional case."}\n')
    with source.open() as reading, source.open("a") as appending:
        assert evitier("label", "-", "-o", source, stdin=reading).returncode == 2
        assert evitier("label", source, "-o", "-", stdout=appending).returncode == 2
    assert source.read_text() == text


def test_a_killed_runs_draft_is_removed_and_a_living_ones_is_not(tmp_path):
    output = tmp_path / "out[1].csv"
    (tmp_path / ".out[1].csv.0123abcd.partial").write_text("half")
    (tmp_path / ".out[1].csv.4567abcd.lock").touch()
    (foreign := tmp_path / ".notes.0123abcd.partial").touch()
    with atomic_file(output) as living:
        living.write_text("slow")
        with atomic_file(output) as draft:
            draft.write_text("quick")
    assert (sorted(tmp_path.iterdir()), output.read_text()) == ([foreign, output], "slow")


def test_a_killed_runs_draft_folder_is_removed(tmp_path):
    (tmp_path / ".model.0123abcd.partial/encoder").mkdir(parents=True)
    with atomic_folder(tmp_path / "model", "marker"):
        pass
    assert list(tmp_path.iterdir()) == [tmp_path / "model"]


@pytest.mark.parametrize("name", [".DS_Store", "._notes", "Thumbs.db", "desktop.ini"])
def test_a_file_browsers_own_files_leave_a_folder_empty(tmp_path, name):
    (tmp_path / name).touch()
    with atomic_folder(tmp_path, "marker") as draft:
        (draft / "marker").touch()
    assert {path.name for path in tmp_path.iterdir()} == {name, "marker"}


@linux_only
def test_a_file_name_cannot_command_the_terminal(run, tmp_path):
    name = tmp_path / "a\x1b]0;x\x07\x9b\u202e.csv"
    for done in (run("label", name), run("label", EXAMPLE, "-o", name)):
        assert r"a\x1b]0;x\x07\x9b\u202e.csv" in done.err


@linux_only
def test_the_longest_name_is_written_even_without_a_standard_output(tmp_path):
    output = tmp_path / f"{'a' * 251}.csv"
    assert evitier("label", EXAMPLE, "-o", output, preexec_fn=lambda: os.close(1)).returncode == 0
    assert list(tmp_path.iterdir()) == [output]


def test_gzip_is_read_without_isal(tmp_path):
    import gzip

    (path := tmp_path / "in.gz").write_bytes(gzip.compress(EXAMPLE.read_bytes()))
    code = "import sys; sys.modules['isal'] = None; import evitier; print(len([*evitier.read(sys.argv[1])]))"
    assert subprocess.check_output([sys.executable, "-c", code, path]).strip() == b"9"
