"""The rules that read what a paper found. `models.findings` ranks what they read."""
