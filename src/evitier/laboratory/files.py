"""A laboratory's file, whatever its format."""

from evitier.formats.source import Readable, open_source
from evitier.laboratory.report import LaboratoryReport
from evitier.laboratory.text import read_text


def read_file(file: Readable, sample: str | None = None, name: str | None = None) -> LaboratoryReport:
    """The results in a path or a binary stream, which errors call `name`."""
    with open_source(file, name) as source:
        return read_text(["".join(source.chunks())])
