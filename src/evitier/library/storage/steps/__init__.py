"""What an upgrade does beyond copying the columns that the old tables share with today's.

Each module here has `READS`, a table without which the old library has nothing for it to do, and
`upgrade(writer)`. That finds the old tables under `old.`, and runs before the papers are indexed again.
"""
