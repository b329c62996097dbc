import pytest
from support.cases import curate

from evitier.cases import Case, Cases, report_on
from evitier.library import Library


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library.sqlite")


@pytest.fixture
def cases(library):
    return Cases(library)


@pytest.fixture
def report(library):
    """The report on a patient, from these items of CIViC's and these papers."""

    def report(*items, variants="EGFR ex19del, T790M", disease="NSCLC", papers=()):
        library.add(papers)
        if items:
            curate(library, *items)
        return report_on(library, Case(disease, variants))

    return report
