"""A place in a gene that tumours change more often than chance would have it."""

from dataclasses import dataclass
from typing import Literal

HotspotKind = Literal["residue", "in-frame indel", "splice"]


@dataclass(frozen=True)
class Hotspot:
    gene: str
    first: int
    last: int
    """Codons, which are the same for one residue."""
    kind: HotspotKind
    changes: tuple[tuple[str, int], ...] = ()
    """What was seen there and in how many tumours, the commonest first.

    Of a residue, its new letter: `("E", 833)`, or `*` for a stop. Of an indel, its name: `E746_A750del`.
    """
    reference: str = ""
    """A residue's own letter, which tells whether a change is numbered on the same transcript."""

    @property
    def tumours(self) -> int:
        return sum(count for _, count in self.changes)
