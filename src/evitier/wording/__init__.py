"""Findings and studies in words, the same in tables, reports and pages."""
