"""The SQLite file: its tables, transactions, records and upgrades."""
