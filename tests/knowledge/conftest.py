import pytest
from support.services import civic, knowledge_files  # noqa: F401

from evitier.library import Library


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library.sqlite")


@pytest.fixture
def knowledge(library):
    return library.knowledge
