"""What the grammar asks the lexicon about genes."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, TypeVar, cast

from evitier.lexicon import load

F = TypeVar("F", bound=Callable[..., Any])

_own_genes: dict[Hashable, dict[str, str]] = {}
_clear_caches: list[Callable[[], None]] = []


def admit_genes(library: Hashable, symbols: Iterable[str]) -> None:
    """Let this program read variants of the genes that only a library's own names have."""
    genes = {symbol.upper(): symbol for symbol in symbols if not load().find(symbol, "gene")}
    if genes != _own_genes.get(library, {}):
        _own_genes[library] = genes
        for clear in _clear_caches:
            clear()


def cached_by_genes(size: int) -> Callable[[F], F]:
    """As `lru_cache`, for a function whose answer depends on which genes are known."""

    def decorate(function: F) -> F:
        cached = lru_cache(size)(function)
        _clear_caches.append(cached.cache_clear)
        return cast(F, cached)

    return decorate


@cached_by_genes(20_000)
def gene_named(text: str) -> str | None:
    """The HGNC symbol of any name of a gene, or a family's own name."""
    if concept := load().find(text, "gene"):
        return concept.name
    return next(filter(None, (genes.get(text.upper()) for genes in list(_own_genes.values()))), None)


@lru_cache(maxsize=2_000)
def family_members(name: str) -> list[str]:
    """The genes of a family such as RAS; none for any other name."""
    concept = load().find(name, "gene")
    return [member.name for member in load().parts(concept)] if concept else []
