"""Stains and markers of the whole tumour, with their values and thresholds."""
