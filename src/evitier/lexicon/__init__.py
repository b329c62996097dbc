"""Names and identifiers of genes, diseases and therapies, and the grammar of variants."""

from functools import cache
from os import PathLike

from evitier.lexicon.concepts import Concept, Lexicon
from evitier.lexicon.store import LexiconFile

__all__ = ["Concept", "Lexicon", "load"]


def load(names: str | PathLike[str] | None = None) -> Lexicon:
    """The bundled lexicon, which is read once.

    Args:
        names: A table of the user's own names, which then come before the bundled ones.
    """
    if names is None:
        return _bundled()
    from evitier.lexicon.own_names import read_names

    return _bundled().with_names(read_names(names, _bundled()))


@cache
def _bundled() -> Lexicon:
    return Lexicon(LexiconFile())
