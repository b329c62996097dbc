"""The keys of a result. JSON Lines, tables, Parquet, the library and the API all follow them."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Annotated, Any

import msgspec

from evitier.domain.assessment import Assessment
from evitier.domain.paper import Paper


def described(hint: Any, description: str | None) -> Any:
    """A type with the words that the API's schema gives for it."""
    return Annotated[hint, msgspec.Meta(description=description)]


PAPER: dict[str, Any] = {
    name: Paper.__annotations__[name]
    for name in "id pmid doi title abstract year journal authors publication_types retracted".split()
}
"""What every output gives of a paper, with the types."""
_FIELDS = {name: hint for name, hint in Assessment.__annotations__.items() if name not in ("paper", "extras")}
_DERIVED = {
    "conclusion": described(str, Assessment.conclusion.__doc__),
    "strength": described(float | None, Assessment.strength.__doc__),
}
_OWN: dict[str, Any] = _FIELDS | _DERIVED
RESULT = dict(_OWN)
"""What is said of the paper. `declare` adds to this."""
REQUIRED = {
    *PAPER,
    *"status levels probabilities in_scope out_of_scope doubt needs_review sentences conclusion".split(),
}
"""Any other key is left out of JSON while it is None, and out of a table while no row has it."""
NOT_STORED = {"explanation", "explanation_error"}
"""What neither a library nor a bulk run keeps."""

_OPTIONAL = [name for name in _OWN if name not in REQUIRED]
_NOT_READ_BACK = {*NOT_STORED, *_DERIVED}
_paper_values, _own_values = attrgetter(*PAPER), attrgetter(*_OWN)


def declare(hints: Mapping[str, Any]) -> None:
    """Add an annotator's keys, each with its type."""
    RESULT.update({name: hint | None for name, hint in hints.items() if name not in _OWN})


def own_keys(*names: str) -> dict[str, Any]:
    """What an annotator adds, where `Assessment` has a field for it."""
    return {name: _OWN[name] for name in names}


def describe(paper: Paper) -> dict[str, Any]:
    return dict(zip(PAPER, _paper_values(paper), strict=True))


def values(assessment: Assessment) -> dict[str, Any]:
    """The result's keys with their values, which may be dataclasses."""
    found = dict(zip(_OWN, _own_values(assessment), strict=True))
    for name in _OPTIONAL:
        if found[name] is None:
            del found[name]
    found.update(assessment.extras)
    return found


def stored_values(assessment: Assessment) -> dict[str, Any]:
    """What `restore` needs."""
    return {name: value for name, value in values(assessment).items() if name not in _NOT_READ_BACK}


def restore(paper: Paper, stored: Mapping[str, Any]) -> Assessment:
    """The assessment that plain values stand for. Values of the wrong type raise a ValueError."""
    given = {
        name: value for name, value in stored.items() if value is not None and name not in _NOT_READ_BACK
    }
    extras = {
        name: msgspec.convert(value, RESULT.get(name, Any))
        for name, value in given.items()
        if name not in _OWN
    }
    return msgspec.convert(given | {"paper": paper, "extras": extras}, Assessment)
