"""Gather a sentence's numbers under the endpoints that they measure."""

from dataclasses import dataclass, field

from evitier.extraction.study.effects.endpoints import OTHER, UNKNOWN, EffectPart, is_response
from evitier.extraction.study.rules import find, without_asides

_SHORT_LINKS = ("", "was", "were", "of", "(", "[", ",", ":", "=")
_VAGUE = ("survival", "relapse", "recurrence", "progression", "death")
_FARTHEST_VALUE, _FARTHEST_SHARE = 170, 70


@dataclass(slots=True)
class Measured:
    """One or more endpoints, and the numbers and ratios that follow them."""

    endpoints: list[EffectPart]
    times: list[str] = field(default_factory=list)
    numbers: list[EffectPart] = field(default_factory=list)
    versus: list[bool] = field(default_factory=list)
    """For each number, whether it is set against the one before it."""
    ratios: list[tuple[EffectPart, str | None]] = field(default_factory=list)
    """Each with the endpoint that it names itself, as in "hazard ratio for death"."""
    closed: bool = False
    """Whether it takes no more numbers, since one was passed over."""


def statements_in(mentions: list[EffectPart], lower: str) -> list[Measured]:
    """The statements of a sentence; `lower` is the prose that its `mentions` index."""
    statements = [Measured([])]
    times: list[EffectPart] = []
    share: EffectPart | None = None
    ratios: list[tuple[EffectPart, str | None]] = []
    for mention in mentions:
        current = statements[-1]
        if mention.kind == "time":
            if _dates(current, mention, lower):
                current.times.append(mention.name)
            else:
                times.append(mention)
        elif mention.kind == "ratio":
            ratios = _governing(statements, mention, lower).ratios
            ratios.append((mention, None))
        elif mention.kind == "number":
            if times or not _add_number(current, mention, lower):
                share = mention if mention.name == "%" else share
                if mention.name and current.endpoints:
                    between = _between(lower, (current.numbers or current.endpoints)[-1], mention)
                    current.closed |= "(" not in between and "[" not in between
        elif ratios and ratios[-1][1] is None and _is_named_by(ratios[-1][0], mention, lower):
            ratios[-1] = ratios[-1][0], mention.name
        else:
            if not _extend(current, mention, lower):
                statements.append(current := Measured([mention]))
                if (
                    share
                    and is_response(mention.name)
                    and find("share before", lower, share.end, mention.start)
                ):
                    current.numbers, current.versus, current.closed = [share], [False], True
            current.times += [time.name for time in times]
            times, share = [], None
    return statements


def _between(lower: str, one: EffectPart, other: EffectPart) -> str:
    return without_asides(lower[one.end : other.start].replace("(+)", "+").replace("(-)", "-"))


def _is_named_by(ratio: EffectPart, endpoint: EffectPart, lower: str) -> bool:
    return endpoint.start < ratio.end or bool(find("ratio for", lower, ratio.quoted_end, endpoint.start))


def _dates(statement: Measured, time: EffectPart, lower: str) -> bool:
    """Whether `time` belongs to the endpoint before it, as in "survival at 2 years", and not to the next."""
    if not statement.endpoints or not lower.startswith(("at ", "after ", "by "), time.start):
        return False
    return not statement.numbers or not _between(lower, statement.numbers[-1], time).strip(" ,")


def _extend(statement: Measured, endpoint: EffectPart, lower: str) -> bool:
    """Take `endpoint` into the statement, if it repeats, explains or adds to its endpoints."""
    if not statement.endpoints or statement.numbers or statement.ratios:
        return False
    last = statement.endpoints[-1]
    between = lower[last.end : endpoint.start]
    if between.strip() in ("(", "[", "rate (", "rates (", "time (", "rate [") and last.name in (
        endpoint.name,
        UNKNOWN,
    ):
        last.end = endpoint.end + 1 if lower[endpoint.end] in ")]" else last.end
        return True
    if find("lists endpoints", _between(lower, last, endpoint)):
        if endpoint.name == last.name and not statement.times:
            statement.endpoints.pop()
        statement.endpoints.append(endpoint)
        return True
    if not last.name or not endpoint.name:
        return not last.name and between in (" for ", " of ", " time for ", " in ")
    # "Response (complete or partial response) was", or "overall survival was longer (median survival, ".
    is_gloss = not any(map(str.isdigit, lower[last.end : lower.find(")", endpoint.end)]))
    if "(" in between and ")" not in between and (is_gloss or lower[endpoint.start : endpoint.end] in _VAGUE):
        return True
    if is_qualified := bool(find("qualifies endpoint", between)):
        statement.endpoints = [EffectPart("endpoint", last.start, endpoint.end, OTHER)]
    return is_qualified


def _governing(statements: list[Measured], ratio: EffectPart, lower: str) -> Measured:
    """The last statement that did not end with a bracket before `ratio`. A difference yields to its own."""
    for statement in reversed(statements[1:]):
        last = statement.endpoints[-1]
        if not lower.startswith(("difference", "follow"), last.start):
            between = _between(lower, last, ratio)
            if ")" not in between:
                return statement
    return statements[0]


def _add_number(statement: Measured, number: EffectPart, lower: str) -> bool:
    if not statement.endpoints or statement.closed:
        return False
    link = find("next value", _between(lower, statement.numbers[-1], number)) if statement.numbers else None
    if not (link if statement.numbers else _introduces(statement, number, lower)):
        return False
    versus = bool(link and link.match["versus"])
    if statement.numbers and not versus and find("not its value", lower, number.end):
        return False
    statement.numbers.append(number)
    statement.versus.append(versus)
    return True


def _introduces(statement: Measured, number: EffectPart, lower: str) -> bool:
    """Whether the words between an endpoint and `number` make that its first value."""
    endpoint = statement.endpoints[-1]
    between = _between(lower, endpoint, number)
    if is_response(endpoint.name) and find("response seen", between):
        return number.name == "%"
    if (
        len(between) > _FARTHEST_VALUE
        or find("no value", between)
        or find("not its value", lower, number.end)
    ):
        return False
    is_rate = between.startswith(" rate") or lower.endswith(("rr", "dcr", "cbr"), 0, endpoint.end)
    if (
        is_response(endpoint.name)
        and not is_rate
        and not lower.endswith(("rate of ", "rates of "), 0, endpoint.start)
    ):
        return between.strip() in _SHORT_LINKS
    # Far from its endpoint, a share alone in brackets counts patients.
    is_count = number.name == "%" and between.endswith("(") and lower[number.end] == ")"
    return not (is_count and len(between) > _FARTHEST_SHARE) and bool(find("first value", between[-45:]))
