"""The sentences and table rows of a full text that name a variant."""
