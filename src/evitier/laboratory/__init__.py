"""What a laboratory reported, as alterations, and whether each is oncogenic."""

from evitier.laboratory.files import read_file
from evitier.laboratory.report import FileSummary, LaboratoryReport, joined
from evitier.laboratory.text import read_text

__all__ = ["FileSummary", "LaboratoryReport", "joined", "read_file", "read_text"]
