"""A patient's variants, matched to evidence and summed up by therapy.

>>> from evitier.cases import Cases
>>> cases = Cases(library)
>>> case = cases.add("Board 12", "NSCLC", ["EGFR ex19del", "EGFR T790M"])
>>> cases.report(case).therapies[0].names
"""

from evitier.cases.case import Case
from evitier.cases.listing import Cases
from evitier.cases.report import report_on
from evitier.cases.store import NoSuchCaseError
from evitier.cases.writing import FORMATS, write_report
from evitier.reports.case.report import CaseReport

__all__ = ["FORMATS", "Case", "CaseReport", "Cases", "NoSuchCaseError", "report_on", "write_report"]
