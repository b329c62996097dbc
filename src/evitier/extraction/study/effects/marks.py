"""Find the endpoints, times, ratios and other numbers of one sentence."""

import re
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal

from evitier.extraction.study.effects import endpoints
from evitier.text.headings import any_of
from evitier.text.patterns import lazy_regex

Kind = Literal["endpoint", "time", "ratio", "number"]

_NUMBER = r"(?:\d{1,4}(?:\.\d{1,4})?|\.\d{1,4})(?!\d|[.,]\d)"
_TIME_UNIT = r"(?:months?|mos?|mths?|years?|yrs?|weeks?|wks?|days?)\b"
_UNIT = rf"%|per ?cent\b|{_TIME_UNIT}"
_UNREACHED = (
    r"not (?:yet |been ){0,2}(?:reached|estimable|evaluable|estimated|attained|achieved|reported)|n[rea]\b"
    r"|non-?estimable"
)
_CONFIDENCE = (
    r"(?:(?:confidence|credible) (?:interval|limit)s?(?: ?[\[(](?:95 ?% ?)?cis?[\])]|, ci)?"
    r"|cis?\b|c\.i\.|cri\b)"
)
_SPREAD = r"(?:interquartile )?range|iqr"
_LABEL = rf"(?:(?:two-sided )?(?P<level>\d\d(?:\.\d+)?) ?(?:%|percent)[ -]?)?{_CONFIDENCE}"
_INTERVAL = lazy_regex(
    r"[ ,;]{0,3}+(?P<open>[(\[] ?)?+(?=[\d.cinrt])"
    r"(?:(?:\d+(?:/| of )\d+|n ?= ?\d+)[;,] (?=\d\d ?%))?"
    rf"(?:(?:(?P<label>{_LABEL})|(?P<spread>{_SPREAD}))(?:[ ,:;=(\[]|of){{0,5}})?"
    rf"(?P<low>{_NUMBER}) ?(?:{_UNIT})?(?P<to> ?[-~] ?| to |, ?)"
    rf"(?:(?P<high>{_NUMBER}) ?(?:{_UNIT})?|{_UNREACHED}|could not be \w+)"
)
_RATIO_NAME = (
    r"(?:hazards?|odds|risk)[ -]ratios?|relative risks?|(?:a|s|adj)?hrs?(?:adj)?\b|a?ors?\b|a?rrs?\b"
)
_RATIO = (
    rf"(?P<name>{_RATIO_NAME})(?: ?[\[(](?:a?[hor]rs?|hazard ratio)[\])]|[\])])?"
    r"(?P<of> (?:for|of|corrected|adjusted) [a-z][^;:=()\[\]]{1,90}?)??"
    r"(?:[ ,:;=]|was|were|of|is|95 ?% ?ci:){1,7}"
    rf"(?P<ratio>\d{{0,2}}\.\d{{1,4}})(?![\d%]|\.\d| ?(?:{_UNIT})|-\d)"
)
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10, "twelve": 12}
_COUNT = rf"(?:\d{{1,3}}(?:\.\d)?|{'|'.join(_COUNTS)})"
_TIME_BEFORE = (
    rf"(?P<before>{_COUNT}(?:-?(?:, and |, ?| and |/){_COUNT}){{0,4}})"
    rf"(?:-|[ ](?=(?:year|month)[ ]))(?P<before_unit>{_TIME_UNIT}|y\b)"
)
_TIME_AFTER = (
    rf"(?:at|after|by) (?P<after>{_COUNT}(?:(?:, and |, ?| and ){_COUNT}){{0,4}})"
    rf" (?P<after_unit>{_TIME_UNIT})"
)
_NOT_EFFICACY = (
    "follow-up,follow up,followup,median age,mean age,adverse,toxicit,grade 3,grade 4,grade 5,complication"
    ",incidence,stable disease,progressive disease,sensitivity,specificity,discontinu,frequency,prevalence"
    ",time to ,median duration of treatment,median duration of therapy,median treatment duration"
).split(",")
_DIFFERENCE = r"difference(?=[ ,:=]{1,3}-?\d| of \d)"
_UNKNOWN_EVENT = rf"(?:risks?|odds|likelihood) (?:of|for) (?!(?:disease |tumou?r )?{endpoints.IN_WORDS})"
# A number needs a unit, or another number to take it from; "15 (71%)" counts patients.
_QUANTITY = (
    rf"(?<![-/<>≥≤+±])(?P<number>{_NUMBER})"
    rf"(?: ?(?P<unit>{_UNIT})|(?! \([\d.]+ ?%(?! ?c))(?= ?[,(\[]| (?:vs?|versus|and|to|compared)\b))"
)
_NO_RESULT = rf"[pn] ?(?:[=<>≤]|&[lg]t;) ?[\d.]+|\d\d(?:\.\d+)? ?% ?{_CONFIDENCE}"
_OTHER_FIRST_WORDS = (
    "hazard odds risk hr ahr shr adjhr or aor rr arr at after by not nr ne difference likelihood"
)
_FIRST_WORDS = [*endpoints.FIRST_WORDS, *_NOT_EFFICACY, *_COUNTS, *_OTHER_FIRST_WORDS.split()]
# Most words open no mark, and this tells so in a tenth of the time that trying each kind takes.
_MAY_OPEN = rf"{any_of(_FIRST_WORDS)}|[pn]\b|[a-z]++[ -]{{1,2}}(?:free|specific)"
_MARK = lazy_regex(
    rf"[^a-z0-9.](?=[\d.]|{_MAY_OPEN})(?:{_TIME_BEFORE}"
    rf"|(?=[\d.]|[pn]\b)(?:(?P<skipped>{_NO_RESULT})|{_QUANTITY})"
    rf"|(?=[a-z])(?:{_RATIO}|{_TIME_AFTER}|(?P<unreached>{_UNREACHED})|(?P<words>{endpoints.IN_WORDS})"
    rf"|(?P<other>{any_of(_NOT_EFFICACY)}|{_DIFFERENCE})|(?P<unknown>{_UNKNOWN_EVENT})))"
)
_ABBREVIATION = lazy_regex(r"[A-Z](?:S|R(?<!HR)|[A-Za-z]{1,4}[SRTPFDMCE])2?s?\b")
_MEASURES = {"h": "hazard ratio", "o": "odds ratio", "r": "risk ratio"}
_UNITS = {"%": "%", "p": "%", "m": "months", "y": "years", "w": "weeks", "d": "days"}
# The Lancet names only a sentence's first ratio: "(HR 0.7, 0.6-0.8) but not survival (0.92, 0.80-1.06)".
_UNNAMED_RATIO = lazy_regex(r"\(\d\.\d\d(?:, | [(\[])(?:95% ci,? )?\d\.\d\d ?(?:-|to)")
_LATE_UNIT = lazy_regex(rf"[)\]] ({_TIME_UNIT})")
_ANY_LABEL = lazy_regex(rf"\b(?=[\dcirt])(?:{_LABEL}|(?P<spread>{_SPREAD}))")


@dataclass(slots=True)
class Landmark:
    """A stretch of a sentence that bears on its effects."""

    kind: Kind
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
    of: str = ""
    """The words between a ratio's name and its number, as in "hazard ratio for death, 0.5"."""


def marks_in(sentence: str, lower: str, abstract: str) -> list[Landmark]:
    """The marks of `sentence`, in order. `lower` is its lower case, and `abstract` defines abbreviations."""
    marks: list[Landmark] = []
    taken, measure = 0, ""
    # The added space makes a match's offsets those of its mark, which follows one separator.
    for match in _MARK.finditer(f" {lower}"):
        kind, start, end = match.lastgroup, match.start(), match.end() - 1
        if kind == "skipped" or start < taken:
            continue
        if kind == "words":
            if match["words"] == "survival" and lower.startswith(" analys", end):
                continue
            if name := endpoints.spelt_out(match["words"], lower[max(start - 32, 0) : start]):
                marks.append(Landmark("endpoint", start, end, name))
        elif kind == "other":
            marks.append(Landmark("endpoint", start, end, endpoints.OTHER))
        elif kind == "unknown":
            marks.append(Landmark("endpoint", start, end, endpoints.UNKNOWN))
        elif kind == "before_unit" or kind == "after_unit":
            marks += _times(match["before"] or match["after"], match[kind], start, end)
        elif mark := _numeric(match, sentence, start, end):
            if mark.kind == "ratio":
                measure = mark.name
            elif measure and _UNNAMED_RATIO.match(lower, start - 1):
                mark.kind, mark.name = "ratio", measure
            taken = _read_interval(mark, lower)
            if not mark.name and (unit := _LATE_UNIT.match(lower, taken)):
                mark.name = _UNITS[unit[1][0]]
            marks.append(mark)
    if abbreviations := _abbreviations(sentence, lower, abstract):
        marks += [
            each for each in abbreviations if not any(mark.start <= each.start < mark.end for mark in marks)
        ]
        marks.sort(key=attrgetter("start"))
    return marks


def _abbreviations(sentence: str, lower: str, abstract: str) -> list[Landmark]:
    marks = []
    for match in _ABBREVIATION.finditer(sentence):
        start, end = match.span()
        # "mPFS" and "pCR" begin with a small letter.
        while start and sentence[start - 1].islower() and match.start() - start < 2:
            start -= 1
        if start and sentence[start - 1].isalnum():
            continue
        name = endpoints.abbreviated(sentence[start:end].removesuffix("s"), abstract)
        if name is not None:
            name = name and endpoints.qualified(name, lower[max(start - 24, 0) : start])
            marks.append(Landmark("endpoint", start, end, name))
    return marks


def _times(counts: str, unit: str, start: int, end: int) -> list[Landmark]:
    numbers = [str(_COUNTS.get(count, count)) for count in re.findall(_COUNT, counts)]
    unit = _UNITS[unit[0]]
    return [Landmark("time", start, end, f"{each} {unit[:-1] if each == '1' else unit}") for each in numbers]


def _numeric(match: re.Match[str], sentence: str, start: int, end: int) -> Landmark | None:
    if match["unreached"]:
        return Landmark("number", start, end)
    if match["number"]:
        unit = match["unit"]
        return Landmark("number", start, end, _UNITS[unit[0]] if unit else "", float(match["number"]))
    name = match["name"]
    # The word "or" is no odds ratio.
    if len(name) < 6 and sentence[start : start + len(name)].islower():
        return None
    if any(word in (match["of"] or "") for word in ("toxic", "adverse")):
        return None
    measure = _MEASURES[name.lstrip("asdj")[0]]
    return Landmark("ratio", start, end, measure, float(match["ratio"]), of=match["of"] or "")


def _read_interval(mark: Landmark, lower: str) -> int:
    """Give `mark` the confidence interval that follows it, and say how far that took the sentence."""
    mark.quoted_end = mark.end
    match = _INTERVAL.match(lower, mark.end)
    if not match:
        return mark.end
    label: re.Match[str] | None = match
    if not (match["label"] or match["spread"]):
        if match["to"][0] == "," and (not match["open"] or lower[match.end() : match.end() + 1] not in ")]"):
            return mark.end
        if not match["open"] and mark.kind == "number" and not (mark.name and match[0][0] in ",;"):
            return mark.end
        # The Lancet names only a sentence's first interval, which may be a range.
        label = max(_ANY_LABEL.finditer(lower, 0, mark.start), key=re.Match.start, default=None)
        if mark.kind == "ratio" and label and label["spread"]:
            label = None
    low, high = float(match["low"]), float(match["high"]) if match["high"] else None
    is_confidence = not label["spread"] if label else mark.kind == "ratio"
    if is_confidence and mark.value is not None and low <= mark.value <= (high or mark.value):
        mark.low, mark.high = low, high
        mark.level = float(label["level"]) if label and label["level"] else None
        closed = match["open"] and lower[match.end() : match.end() + 1] in (")", "]")
        mark.quoted_end = match.end() + bool(closed)
    return match.end()
