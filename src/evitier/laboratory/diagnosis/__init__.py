"""A diagnosis as people write it: its disease, and the results that it states."""

from evitier.laboratory.diagnosis.reader import read_diagnosis

__all__ = ["read_diagnosis"]
