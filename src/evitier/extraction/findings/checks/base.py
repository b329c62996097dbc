"""How a check is declared."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from evitier.extraction.findings.suggestions import SuggestedClaim

Consequence = Literal["no finding", "not firm", "low confidence"]
Test = Callable[[SuggestedClaim], bool]


class FindingCheck(NamedTuple):
    name: str
    applies: Test
    consequence: Consequence
    claims: tuple[str, ...]
    """The claims that it checks; none stands for all."""
    example: str
    """A title, a bar and an abstract, in which the check applies to a claim on variant V and drug X."""


class CheckList(list[FindingCheck]):
    def __init__(self, consequence: Consequence) -> None:
        self._consequence = consequence

    def add(self, *claims: str, example: str) -> Callable[[Test], Test]:
        """Decorates a function, whose name becomes the check's."""

        def add(test: Test) -> Test:
            self.append(
                FindingCheck(test.__name__.replace("_", " "), test, self._consequence, claims, example)
            )
            return test

        return add
