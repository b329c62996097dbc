"""Words to statements: what a line or a row says of one gene, fusion or marker."""
