import pytest
from support.stored import EXAMPLE

from evitier.domain.tasks import LEVELS, checked_levels
from evitier.errors import InputError, UsageError
from evitier.training.datasets import load_dataset


@pytest.mark.parametrize("given", ["A,B,D", "d, a b", "ABD", ["b,a", "D"], ["ab", "D", "A"]])
def test_ways_to_list_levels(given):
    assert checked_levels(given) == ["A", "B", "D"]


@pytest.mark.parametrize("word", ["bad", "BAD", "ace", "Dead", "F", "A-B"])
def test_a_word_is_no_list_of_levels(word, tmp_path):
    for given in (word, ["A", word]):
        with pytest.raises(UsageError, match=word):
            checked_levels(given)
    (tmp_path / "in.csv").write_text(f"abstract,levels\nA fictional case.,{word}\n")
    with pytest.raises(InputError, match="line 2"):
        load_dataset(LEVELS, [tmp_path / "in.csv"])


def test_every_command_refuses_a_word(run, tmp_path, monkeypatch):
    monkeypatch.setenv("EVITIER_DB", str(tmp_path / "library.sqlite"))
    run("library", "add", EXAMPLE)
    for command in (
        ["label", EXAMPLE, "--explain-level"],
        ["library", "search", "--level"],
        ["library", "export", "--level"],
        ["library", "review", "99000002", "--level"],
    ):
        done = run(*command, "ace")
        assert (done.status, "'ace' is no evidence level" in done.err) == (2, True)
