"""The structure of a report: its headings and its tables."""
