"""What a sentence denies, hedges, compares with or puts in the past, and which group it is about.

The rules are data, in `rules.toml`. Variants, study facts and findings all read the same marks.
"""

from pathlib import Path

from evitier.domain.batch import Batch
from evitier.extraction.context.marks import Context, ContextMark
from evitier.extraction.context.rules import ContextRule, ContextRules

__all__ = ["RULES", "Context", "ContextMark", "ContextRule", "ContextRules", "context_of"]

RULES = ContextRules(Path(__file__).with_name("rules.toml"))


def context_of(batch: Batch) -> Context:
    """Pass this to `Batch.shared`, so that a batch is read once."""
    return Context(batch, RULES)
