"""A statement to its alterations, or to a question."""
