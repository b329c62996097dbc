"""A case's report: what it holds, its words, and its forms as a page, a workbook, JSON and text."""
