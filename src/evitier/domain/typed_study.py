"""A study's facts as a reader types them."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

from evitier.domain.effects import SHORT_NAMES, Effect
from evitier.domain.study_corrections import FACTS, FactCorrections
from evitier.domain.study_names import MOST_PARTICIPANTS, RESULTS, checked_designs, checked_phases
from evitier.errors import UsageError
from evitier.text.display import printable

LONGEST_FACT = 200
_NOTHING = ("", "none")
_ENDPOINTS = {short.lower(): name for name, short in SHORT_NAMES.items()}
_RATIOS = {"hr": "hazard ratio", "or": "odds ratio", "rr": "risk ratio", "relative risk": "risk ratio"}

_NUMBER = r"(?:\d+(?:[.,·]\d+)?|\.\d+)"
_ENDPOINT = r"(?P<endpoint>[a-z].*?)[ :,=]+"
_INTERVAL = rf"""(?:[ ,;(\[]+ (?:(?:(?P<level>{_NUMBER})\ ?%\ ?)? CI[ ,:]*)?
    (?P<low>{_NUMBER})%? \ ?(?:to|[-–])\ ? (?P<high>{_NUMBER})%? [)\]]?)?"""
_VERSUS = r"\ (?:vs?\.?|versus)\ "
_FORMS = {
    "ratio": rf"""{_ENDPOINT} (?P<ratio>HR|OR|RR|relative\ risk|(?:hazard|odds|risk)\ ratio) [ :,=]*
        (?P<value>{_NUMBER})""",
    "median": rf"""median\ {_ENDPOINT} (?P<value>{_NUMBER}) (?:(?:\ (?P<first_unit>[a-z]+))? {_VERSUS}
        (?P<versus>{_NUMBER}))? \ ?(?P<unit>day|week|month|year)s?""",
    "rate": rf"""(?:(?P<time>\d+(?:\.\d+)?[- ](?:day|week|month|year))\ )? {_ENDPOINT} (?P<value>{_NUMBER})
        (?:\ ?%? {_VERSUS} (?P<versus>{_NUMBER}))? \ ?%""",
}
_EFFECTS = {form: re.compile(text + _INTERVAL, re.VERBOSE | re.IGNORECASE) for form, text in _FORMS.items()}


def read_facts(typed: Mapping[str, object]) -> FactCorrections:
    """Each of `FACTS` that is given. None, an empty text and `none` say that the paper has no such fact."""
    facts = {}
    for name in checked_facts(*typed):
        text = " ".join(printable("" if typed[name] is None else str(typed[name])).split())
        if len(text) > LONGEST_FACT:
            raise UsageError(f"The {fact_name(name)} has up to {LONGEST_FACT} characters. Shorten it.")
        facts[name] = None if text.lower() in _NOTHING else _READERS.get(name, str)(text)
    return cast(FactCorrections, facts)


def checked_facts(*names: str) -> tuple[str, ...]:
    if unknown := [name for name in names if name not in FACTS]:
        raise UsageError(f"A study has no fact {unknown[0][:40]!r}. Choose from: {', '.join(FACTS)}.")
    return names


def fact_name(name: str) -> str:
    return "number of participants" if name == "participants" else name.replace("_", " ")


def read_effect(text: str) -> Effect:
    """From the words that tables show, such as `PFS HR 0.46 (95% CI 0.37 to 0.57)`."""
    matches = ((form, pattern.fullmatch(text)) for form, pattern in _EFFECTS.items())
    form, parts = next(((form, match.groupdict("")) for form, match in matches if match), ("", {}))
    endpoint = parts.get("endpoint", "")
    # An endpoint with a number or a measure in it is a second result, or a form that was not understood.
    if not form or re.search(r"\d[.,·%]|(?<!\w)\d|\b(?:HR|OR|(?i:median))\b", endpoint):
        raise UsageError(
            f"{text!r} is no effect that evitier can read. Give one endpoint with its number, such as "
            "“PFS HR 0.46 (95% CI 0.37 to 0.57)”, “median OS 18.9 vs 10.2 months” or “ORR 61%”."
        )
    value, versus, low, high, level = (
        float(re.sub("[,·]", ".", parts[name])) if parts.get(name) else None
        for name in ("value", "versus", "low", "high", "level")
    )
    assert value is not None
    if low is not None and high is not None and (versus is not None or not low <= value <= high):
        raise UsageError(f"In {text!r}, the interval must lie around one number. Mend it, or leave it out.")
    if (form == "rate" and max(value, versus or 0) > 100) or (form == "ratio" and not value):
        raise UsageError(f"{text!r} cannot be: a rate is at most 100%, and a ratio is above 0.")
    unit, ratio = parts.get("unit", "").lower(), parts.get("ratio", "").lower()
    if parts.get("first_unit", "").lower().removesuffix("s") not in ("", unit):
        raise UsageError(f"In {text!r}, the medians have different units. Give both in one.")
    time = parts.get("time", "").lower().replace("-", " ")
    return Effect(
        endpoint=_ENDPOINTS.get(endpoint.lower(), endpoint),
        measure=_RATIOS.get(ratio, ratio or form),
        value=value,
        low=low,
        high=high,
        start=0,
        end=0,
        unit={"median": f"{unit}s", "rate": "%"}.get(form),
        time=(time + "s" * (not time.startswith("1 "))) if time else None,
        confidence_level=level,
        versus=versus,
        compared=versus is not None,
        primary=True,
    )


def _design(text: str) -> str:
    if len(designs := checked_designs(text)) != 1:
        raise UsageError("A study has one design. Give one, such as 'randomised trial'.")
    return designs[0]


def _phase(text: str) -> str:
    phases = sorted(checked_phases(text))
    if not phases or int(phases[-1]) - int(phases[0]) > 1:
        raise UsageError(f"{text!r} is no phase. Give one, or two that follow each other, such as 1/2.")
    return "/".join(phases)


def _participants(text: str) -> int:
    is_whole = re.fullmatch(r"[0-9]+|[0-9]{1,3}(?:[, ][0-9]{3})+", text)
    if not is_whole or not 0 < (count := int(re.sub("[, ]", "", text))) <= MOST_PARTICIPANTS:
        raise UsageError(f"{text!r} is no number of participants. Give a whole number, such as 419.")
    return count


def _one_of(choices: tuple[str, ...], kind: str, text: str) -> str:
    if text.lower() not in choices:
        raise UsageError(f"{text!r} is no {kind}. Choose from: {', '.join(choices)}, none.")
    return text.lower()


_READERS: dict[str, Callable[[str], Any]] = {
    "design": _design,
    "phase": _phase,
    "participants": _participants,
    "analysis": partial(_one_of, ("secondary", "pooled"), "kind of analysis"),
    "result": partial(_one_of, RESULTS, "result"),
    "main_effect": read_effect,
}
