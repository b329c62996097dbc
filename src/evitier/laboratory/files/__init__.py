"""The files that laboratories and their programs write."""
