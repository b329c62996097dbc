"""Papers' full texts: storing them, finding their passages, and fetching them."""
