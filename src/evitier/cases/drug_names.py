"""Moved to `extraction.drug_names`."""

from evitier.extraction.drug_names import DrugNames

__all__ = ["DrugNames"]
