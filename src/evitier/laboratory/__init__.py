"""What a laboratory reported, as alterations, and whether each is oncogenic."""
