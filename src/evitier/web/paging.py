"""Pages of results that neither skip nor repeat a paper while its reader corrects them."""

import hashlib
from dataclasses import dataclass, replace
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from evitier.library import Library, Matches, Query

PAGE_SIZE = 25
_MOST_ORDERS = 500
_LONGEST_ORDER = 400 * PAGE_SIZE


@dataclass(frozen=True)
class ResultPage:
    results: Matches
    """The page's papers. The counts are of what matches now."""
    pages: int
    walk: str
    """The key by which its other pages ask for the same order."""


class Pager:
    """A correction moves a paper, or takes it out of a filter. So later pages follow the first's order."""

    def __init__(self) -> None:
        self._orders: dict[str, tuple[NDArray[np.int32], int]] = {}
        self._lock = Lock()

    def page(self, library: Library, query: Query, number: int, walk: str = "") -> ResultPage | None:
        """One page of a query's results; None if there is no such page, or its `walk` is forgotten."""
        offset = (number - 1) * PAGE_SIZE
        if not walk or offset >= _LONGEST_ORDER:
            results = library.search(query, limit=PAGE_SIZE, offset=offset)
            if offset and not results.entries:
                return None
            return ResultPage(results, _pages(results.total), self._remember(results))
        ids, pages = self._orders.get(walk, (None, 0))
        if ids is None or number > pages:
            return None
        listed = library.entries(ids[offset : offset + PAGE_SIZE].tolist(), collection=query.collection)
        entries = list(library.with_matches(query, listed))
        return ResultPage(replace(library.search(query, limit=0), entries=entries), pages, walk)

    def _remember(self, results: Matches) -> str:
        ids = results.ids[:_LONGEST_ORDER].astype(np.int32)
        key = hashlib.sha256(ids.tobytes()).hexdigest()[:12]
        with self._lock:
            self._orders.pop(key, None)
            self._orders[key] = ids, _pages(results.total)
            if len(self._orders) > _MOST_ORDERS:
                del self._orders[next(iter(self._orders))]
        return key


def _pages(papers: int) -> int:
    return -(-papers // PAGE_SIZE)
