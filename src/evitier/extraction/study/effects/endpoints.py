"""The endpoints that a sentence names, in words or abbreviated."""

import re
from functools import cache, lru_cache
from typing import Literal

from msgspec import Struct

from evitier.extraction.study.rules import find, find_all, pattern, table
from evitier.extraction.study.text import StudyText

OTHER = ""
"""Stands for something that is measured but is no endpoint of efficacy, such as follow-up or toxicity."""
UNKNOWN = "?"
"""Stands for an event that has no name here, whose ratio is kept without an endpoint."""

_EXCEPTIONS = ("no endpoint", "describes patients")
_LOOK_BACK = 56


class EffectPart(Struct):
    """A stretch of the batch's prose that bears on a sentence's effects."""

    kind: Literal["endpoint", "time", "ratio", "number"]
    start: int
    end: int
    name: str = ""
    """An endpoint, a time, a ratio's measure or a number's unit."""
    value: float | None = None
    """None for a median that was not reached."""
    low: float | None = None
    high: float | None = None
    level: float | None = None
    quoted_end: int = 0
    """Where a number ends with its interval."""


def endpoints_in(text: StudyText, start: int, end: int) -> list[EffectPart]:
    """Those of a stretch of the batch's prose, in order."""
    lower, cased, found = text.lower, text.batch.prose.text, []
    floor = text.start_of(start)
    for head in find_all("endpoint head", lower, start, end):
        length, name = _spelt_out(_words_before(lower, floor, head.start()), head[0])
        if name is not None:
            found.append(EffectPart("endpoint", max(start, head.start() - length), head.end(), name))
    for match in find_all("endpoint abbreviation", cased, start, end):
        # "mPFS" and "pCR" begin with a small letter.
        first = match.start() - cased[match.start() - 1].islower()
        first -= cased[first - 1 : first + 1].islower() and cased[first - 1].isalpha()
        if (
            not cased[first - 1].isalnum()
            and (name := _abbreviated(text, cased[first : match.end()])) is not None
        ):
            name = name and _narrowed(" ".join(_words_before(lower, floor, first).split(" ")[-3:]), name)
            found.append(EffectPart("endpoint", first, match.end(), name))
    return sorted(found, key=lambda each: each.start)


def is_timed(endpoint: str) -> bool:
    """Whether it is a time to an event, which has a median and a hazard."""
    return endpoint.endswith(("survival", "interval")) or "time to" in endpoint or "duration" in endpoint


def is_response(endpoint: str) -> bool:
    """Whether it is a share of patients whose tumour responded."""
    return endpoint.endswith(("response", "remission", "control", "benefit")) and not is_timed(endpoint)


def _words_before(lower: str, floor: int, at: int) -> str:
    """Back to the last bracket or semicolon, which no name reaches across."""
    words = lower[max(floor, at - _LOOK_BACK) : at]
    return words[max(words.rfind("("), words.rfind(";"), words.rfind(", "), 0) :]


@lru_cache(maxsize=1024)
def _spelt_out(before: str, head: str) -> tuple[int, str | None]:
    """How much of the words `before` belongs to the name, and the endpoint; None if they report none."""
    if before[-1:].isalpha():
        return 0, None
    words, start = before + head, len(before)
    modifiers = pattern("endpoint modifiers").match
    for word in re.finditer(r"\b[a-z]", before):
        if (found := modifiers(words, word.start())) and found.end() == len(before):
            start = word.start()
            break
    name: str | None = _named(words[start:])
    if hit := find(_EXCEPTIONS, words, len(words), mention=start):
        name = OTHER if hit.rule.category == "no endpoint" else None if is_response(name or "") else name
    elif words[start:] in ("response", "responses", "death", "mortality"):
        # "Cardiac death" and "spleen response" are not what the bare words mean.
        name = name if find("plain endpoint", words, len(words), mention=start) else UNKNOWN
    return len(before) - start, name


@lru_cache(maxsize=1024)
def _named(words: str) -> str:
    name = re.sub(
        r" +(free|specific|cause|based)\b",
        r"-\1",
        pattern("endpoint filler").sub("", words.replace("-", " ")),
    )
    name = re.sub(r"(survival|response|remission|duration)s\b", r"\1", name).replace(
        "pathologic ", "pathological "
    )
    name += " survival" * name.endswith(("-free", "-specific"))
    name = re.sub(r"\b(?:cns|psa)\b", lambda word: word[0].upper(), name)
    return _synonyms().get(name, name)


@cache
def _synonyms() -> dict[str, str]:
    return {other: name for name, others in table("synonyms").items() for other in others}


def _abbreviated(text: StudyText, short: str) -> str | None:
    """The endpoint that `short` stands for: as the abstract defines it, else as the field uses it."""
    short = short.removesuffix("s")
    if short.endswith("AE"):
        return OTHER
    usual = table("abbreviations").get(short) or table("abbreviations").get(short.removeprefix("m"))
    cased, first, last = text.batch.prose.text, text.starts[0], text.starts[-1]
    at = max(cased.find(f"({short})", first, last), cased.find(f"[{short}]", first, last))
    return usual if at < 0 else _defined(text.lower[max(first, at - _LOOK_BACK) : at], short, usual)


@lru_cache(maxsize=256)
def _defined(before: str, short: str, usual: str | None) -> str | None:
    long = re.sub(r"(?: rates?| times?)? ?$", "", before)
    for head in find_all("endpoint head", long):
        if head.end() == len(long):
            return _spelt_out(long[: head.start()], head[0])[1] or usual
    return (usual or OTHER) if before.endswith(("survival ", "rate ", "free ", "overall ")) else None


@lru_cache(maxsize=1024)
def _narrowed(before: str, name: str) -> str:
    """As in "intracranial ORR"."""
    if (hit := find(_EXCEPTIONS, before, len(before))) and hit.rule.category == "no endpoint":
        return OTHER
    site = hit.match["site"] if (hit := find("narrowed endpoint", before)) else ""
    site = "intracranial" if site == "ic" else site
    return name if site in name.lower() else _named(f"{site} {name.lower()}")
