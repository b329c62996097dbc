"""Typed results and pasted reports."""
