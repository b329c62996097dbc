"""Queries, and the indexes of words and names that answer them."""
