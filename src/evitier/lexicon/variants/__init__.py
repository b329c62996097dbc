"""The grammar of variants: how they are written and named. `parse` reads one that somebody typed."""

from evitier.lexicon.variants.typed import parse, parse_all, readings
from evitier.lexicon.variants.variant import AlterationKind, Form, Variant

__all__ = ["AlterationKind", "Form", "Variant", "parse", "parse_all", "readings"]
