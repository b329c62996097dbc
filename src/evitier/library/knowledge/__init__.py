"""What a library keeps of the knowledge bases, and how its papers stand to CIViC."""
