"""The variants that a paper mentions, read with the grammar of `lexicon.variants`."""
