"""Rules that read a paper."""
