"""CIViC: its tables, its API, and the data set that is fetched from it."""
