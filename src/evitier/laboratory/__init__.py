"""What a laboratory reported, as alterations, and whether each is oncogenic."""

from evitier.laboratory.inputs import read_file, read_text
from evitier.laboratory.report import LaboratoryReport

__all__ = ["LaboratoryReport", "read_file", "read_text"]
