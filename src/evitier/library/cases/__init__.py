"""How a library keeps its cases. `evitier.cases` gives them their meaning."""
