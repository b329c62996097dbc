"""Kinds of a gene's mutations that respond differently, such as EGFR's classic and exon 20 changes."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.tables import listed, table


class Subclass(NamedTuple):
    name: str
    """As a label of its gene: `Class 3 Mutation`."""
    is_usual: bool
    """Whether evidence on the gene's mutations in general stands for it."""
    members: tuple[Variant, ...]
    labels: frozenset[str]
    """The classes that stand for it, its own name among them."""
    unlike: frozenset[str]
    """Classes that hold its members, though they behave otherwise than the rest."""

    @property
    def is_remainder(self) -> bool:
        """Whether it holds whatever mutation the gene's other subclasses do not."""
        return any(member.label == "Mutation" for member in self.members)


def subclasses_of(gene: str | None) -> list[Subclass]:
    """In the order in which to try them."""
    return _subclasses().get(gene or "", [])


@cache
def _subclasses() -> dict[str, list[Subclass]]:
    subclasses = defaultdict(list)
    for row in table("subclasses"):
        members = (parse(f"{row['gene']} {words}") for words in listed(row["members"]))
        subclasses[row["gene"]].append(
            Subclass(
                row["subclass"],
                bool(row["usual"]),
                tuple(filter(None, members)),
                frozenset([row["subclass"], *listed(row["also"])]),
                frozenset(listed(row["unlike"])),
            )
        )
    return dict(subclasses)
