"""Whether each alteration drives the tumour, and why."""

from evitier.laboratory.oncogenicity.judging import judge

__all__ = ["judge"]
