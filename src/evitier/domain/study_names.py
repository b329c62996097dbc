"""Designs, phases and results as filters name them."""

import re
from collections.abc import Iterable, Iterator
from typing import get_args

from evitier.domain.study import Design, StudyFacts
from evitier.errors import UsageError

DESIGNS: tuple[str, ...] = get_args(Design)
PHASES = ("0", "1", "2", "3", "4")
RESULTS = ("positive", "negative")
MOST_PARTICIPANTS = 1_000_000_000

_OTHER_NAMES = {
    "rct": "randomised trial",
    "randomised": "randomised trial",
    "randomised controlled trial": "randomised trial",
    "meta analysis": "systematic review",
    "narrative review": "review",
    "observational study": "observational",
    "preclinical study": "preclinical",
}
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}


def terms_of(facts: StudyFacts | None) -> list[str]:
    """Those of `DESIGNS`, `PHASES` and `RESULTS` that a study has."""
    if facts is None:
        return []
    return [term for term in (facts.design, *(facts.phase or "").split("/"), facts.result) if term]


def checked_designs(given: str | Iterable[str]) -> tuple[str, ...]:
    """Designs from a list or from text such as `RCT, case-report`. Anything else is a UsageError."""
    names = (re.sub(r"[\s_-]+", " ", name).replace("randomized", "randomised") for name in _split(given, ","))
    return _checked([_OTHER_NAMES.get(name, name) for name in names], DESIGNS, "design")


def checked_phases(given: str | Iterable[str]) -> tuple[str, ...]:
    """Phases from a list or from text such as `2,3`, `2/3` or `phase III`. Anything else is a UsageError."""
    names = (name.removeprefix("phase").strip() for name in _split(given, "[,/]"))
    return _checked([_ROMAN.get(name, name) for name in names], PHASES, "phase")


def checked_choices(given: str | Iterable[str], choices: tuple[str, ...], kind: str) -> tuple[str, ...]:
    """Choices from a list or from text with commas. Anything else is a UsageError."""
    return _checked([re.sub(r"[\s_-]+", " ", name) for name in _split(given, ",")], choices, kind)


def _split(given: str | Iterable[str], separator: str) -> Iterator[str]:
    text = ",".join(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else given
    return filter(None, map(str.strip, re.split(separator, str(text or "").lower())))


def _checked(names: list[str], choices: tuple[str, ...], kind: str) -> tuple[str, ...]:
    if unknown := [name for name in names if name not in choices]:
        raise UsageError(f"{unknown[0]!r} is no {kind}. Choose from: {', '.join(choices)}.")
    return tuple(dict.fromkeys(names))
