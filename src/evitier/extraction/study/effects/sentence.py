"""Turn one sentence's statements into effects, leaving out whatever could be given to the wrong owner."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from evitier.domain.effects import Effect
from evitier.extraction.study.effects.endpoints import OTHER, UNKNOWN, EffectPart, is_response, is_timed
from evitier.extraction.study.effects.mentions import mentions_in
from evitier.extraction.study.effects.owners import Owner, Ownership
from evitier.extraction.study.effects.statements import Measured, statements_in
from evitier.extraction.study.text import StudyText

_AVERAGE = re.compile(r"\b(?:median|mean|mos|m[a-z]fs|mdor|mst)\b")
_EVERYONE = re.compile(" overall(?! surv| resp)")
_BOUNDS = ("least ", "than ", "equal to ", "= ", "> ", "< ")
_TIME_TO = {"death": "overall survival", "progression or death": "progression-free survival"}
"""The hazard of an event is that of the time to it, though their rates are opposites."""


class OwnedEffect(NamedTuple):
    """An effect whose offsets, like its owner's, still index the batch's prose."""

    effect: Effect
    owner: Owner
    statement: int

    def subject(self, lower: str) -> tuple[str | None, ...]:
        """What it measures, and in whom."""
        spans = filter(None, (self.owner.arm, *self.owner.subgroup))
        return self.effect.endpoint, self.effect.measure, self.effect.time, *(lower[a:b] for a, b in spans)


def effects_of_sentence(text: StudyText, index: int) -> list[OwnedEffect]:
    lower, (start, end) = text.lower, text.span(index)
    if text.piece_has(index, "not its own result") or text.in_context(index, "earlier work"):
        return []
    mentions = mentions_in(text, index)
    statements = statements_in(mentions, lower)
    valued = [each for each in statements if each.ratios or (each.numbers and each.endpoints[0].name)]
    if not valued:
        return []
    # The numbers of "cohort 1" and "at least 50%" are parts of a group's name.
    used = {each.start for statement in statements for each in statement.numbers}
    mentions = [
        each
        for each in mentions
        if each.kind != "number"
        or each.start in used
        or (each.name and not lower.endswith(_BOUNDS, 0, each.start))
    ]
    ownership, found = Ownership(lower, start, end, mentions), list[OwnedEffect]()
    named = {each.name for statement in statements for each in statement.endpoints if each.name}
    for number, statement in enumerate(
        sorted(valued, key=lambda each: (each.numbers or each.ratios[0])[0].start)
    ):
        slots = _slots(statement, lower, start) if statement.numbers else []
        found += (OwnedEffect(*each, number) for each in _quantities(statement, slots, ownership))
        found += (OwnedEffect(*each, number) for each in _ratios(statement, named, ownership, bool(slots)))
    if not found:
        return []
    is_prognostic = text.piece_has(index, "prognostic")
    for each in found:
        each.effect.prognostic |= is_prognostic and each.effect.is_ratio
    # What two statements say of the same thing is said of groups that were not understood.
    sources = Counter(subject for subject, _ in {(each.subject(lower), each.statement) for each in found})
    is_partial = text.piece_has(index, "partial analysis") and "across" not in text.piece(index)
    if (last := found[-1]).owner.subgroup and not last.effect.compared:
        # A subgroup that is named last may be that of every number before it.
        is_partial |= last.owner.subgroup[-1][0] > last.effect.start and not _EVERYONE.search(
            lower, start, end
        )
    return [
        each
        for each in found
        if sources[each.subject(lower)] == 1 and (each.owner.subgroup or not is_partial)
    ]


def _slots(statement: Measured, lower: str, start: int) -> list[tuple[str, str | None]]:
    """The endpoint and time that the numbers measure, in order; none unless they share out in one way."""
    names, units = (
        [each.name for each in statement.endpoints],
        {each.name for each in statement.numbers} - {""},
    )
    times: list[str | None] = [*dict.fromkeys(statement.times)] if units == {"%"} else []
    if units == {"%"}:
        is_survival_rate = bool(times) or lower.startswith(" rate", statement.endpoints[-1].end)
        fits = all(is_survival_rate if each.endswith("survival") else is_response(each) for each in names)
    else:
        fits = (
            bool(units)
            and "%" not in units
            and all(map(is_timed, names))
            and _is_median(statement, lower, start)
        )
    slots = [(name, time) for name in names for time in times or [None]]
    in_order = len(slots) == 1 or statement.versus in ([False] * len(slots), [False, True] * len(slots))
    return slots if fits and in_order and 1 in (len(names), len(times) or 1) else []


def _is_median(statement: Measured, lower: str, start: int) -> bool:
    """A time that is compared, or has a confidence interval, is a median unless it is called a mean."""
    numbers = statement.numbers
    if statement.closed and len(numbers) == 1 and " follow" not in lower[start : numbers[0].end + 120]:
        return False
    averages = _AVERAGE.findall(lower, start, numbers[-1].end)
    return averages[-1] != "mean" if averages else any(statement.versus) or numbers[0].low is not None


def _quantities(
    statement: Measured, slots: list[tuple[str, str | None]], ownership: Ownership
) -> Iterator[tuple[Effect, Owner]]:
    """Rates and medians."""
    if not slots:
        return
    numbers, size = statement.numbers, len(statement.numbers) // len(slots)
    owners = ownership.of_numbers(statement, size)
    for position, number in enumerate(numbers):
        unit = next(each.name for each in (*numbers[position:], *reversed(numbers)) if each.name)
        owner, (name, time) = owners[position % size], slots[position // size]
        if number.value is not None and owner is not None and (unit != "%" or number.value <= 100):
            effect = _effect(number, name, "rate" if unit == "%" else "median")
            effect.unit, effect.time, effect.compared = unit, time, size > 1 or ownership.is_compared
            if size == 2 and numbers[position ^ 1].name in ("", unit):
                effect.versus = numbers[position ^ 1].value
            yield effect, owner


def _ratios(
    statement: Measured, in_sentence: set[str], ownership: Ownership, has_numbers: bool
) -> Iterator[tuple[Effect, Owner]]:
    names = {each.name for each in statement.endpoints} or in_sentence
    topic = next(iter(names)) if len(names) == 1 else UNKNOWN
    found = []
    for position, (ratio, own) in enumerate(statement.ratios if topic != OTHER else ()):
        follows_numbers = has_numbers and not position and ratio.start > statement.numbers[0].start
        owner = ownership.of_ratio(ratio, follows_numbers=follows_numbers)
        effect = _effect(ratio, _endpoint_of_ratio(ratio.name, own or topic, topic), ratio.name)
        effect.prognostic = ownership.compares_subgroups
        found.append((effect, owner))
    # Ratios that nothing tells apart are a list of factors, or of endpoints that are not known.
    for effect, owner in found:
        alike = [other for each, other in found if each.endpoint == effect.endpoint]
        is_apart = len(alike) == 1 or (
            all(each and each.subgroup for each in alike) and alike.count(owner) == 1
        )
        if owner is not None and is_apart and (effect.endpoint or effect.low is not None):
            yield effect, owner


def _endpoint_of_ratio(measure: str, name: str, topic: str) -> str | None:
    if measure == "hazard ratio":
        name = next(
            (
                name.replace(event, time)
                for event, time in _TIME_TO.items()
                if name == event or (" or " in event and event in name)
            ),
            name,
        )
        if not is_timed(name) and is_timed(topic):
            return topic
        fits = not is_response(name) or "control" in name
    else:
        fits = measure == "risk ratio" or not is_timed(name)
    return name if fits and name != UNKNOWN else None


def _effect(mention: EffectPart, endpoint: str | None, measure: str) -> Effect:
    assert mention.value is not None
    span = mention.start, mention.quoted_end
    return Effect(
        endpoint, measure, mention.value, mention.low, mention.high, *span, confidence_level=mention.level
    )
