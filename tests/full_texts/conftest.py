import io

import pytest

import evitier
from evitier import formats
from evitier.library import Library


@pytest.fixture(scope="session")
def labeler():
    return evitier.Labeler()


@pytest.fixture
def library(tmp_path, labeler):
    return Library(tmp_path / "library.sqlite", labeler)


@pytest.fixture
def read():
    def read(data, name="article"):
        (paper,) = formats.read(io.BytesIO(data.encode() if isinstance(data, str) else data), name=name)
        return paper

    return read
