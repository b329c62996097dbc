"""The grammar of variants: find them in a paper, or read one that somebody typed."""

from evitier.lexicon.variants.mentions import with_variants
from evitier.lexicon.variants.typed import parse, parse_all, readings
from evitier.lexicon.variants.variant import AlterationKind, Form, Variant

__all__ = ["AlterationKind", "Form", "Variant", "parse", "parse_all", "readings", "with_variants"]
