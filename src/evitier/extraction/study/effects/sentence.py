"""Turn one sentence's statements into effects, leaving out whatever could be given to the wrong owner."""

from functools import cached_property

from evitier.domain.effects import Effect
from evitier.extraction.study.effects import endpoints
from evitier.extraction.study.effects.groups import Group, without_asides
from evitier.extraction.study.effects.marks import Landmark, marks_in
from evitier.extraction.study.effects.owners import Ownership
from evitier.extraction.study.effects.statements import Statement, statements_in
from evitier.text.patterns import lazy_regex

_NAME = lazy_regex(
    rf" (?:for|of) (?:the |an? )?({endpoints.IN_WORDS})(?: was| of|$| in | with | among | from any)"
)
_AVERAGE = lazy_regex(r"m(?:edian|ean\b|OS|[A-Z]FS|DO|Do)|M(?:edian|ean\b|ST)")

_SEPARATES = lazy_regex("; | overall(?! surv| resp)")
_PARTIAL = ("subgroup", "subset", "subcohort", "restricted to", "excluding", "exclusion of")
_PROGNOSTIC = ("prognos", "predictor", "multivaria", "risk factor", "independently", "univaria")

Slot = tuple[str, str | None]
"""An endpoint and the time at which it was measured."""


def subject_of(effect: Effect) -> tuple[str | None, ...]:
    """What an effect measures, and in whom."""
    return effect.endpoint, effect.measure, effect.time, effect.arm, effect.subgroup


class SentenceReader:
    """Reads the sentence that starts at `offset` in `abstract`."""

    def __init__(self, text: str, offset: int, abstract: str) -> None:
        self.text, self.offset, self.abstract = text, offset, abstract
        self.lower = text.lower()
        self._marks = marks_in(text, self.lower, abstract)

    @cached_property
    def _ownership(self) -> Ownership:
        return Ownership(self.text)

    def statements(self) -> list[Statement]:
        """Its numbers and ratios, under their endpoints."""
        return statements_in(self._marks, self.lower)

    def effects(self, statements: list[Statement]) -> list[Effect]:
        """The effects of its `statements`, with offsets into the abstract."""
        found: list[tuple[Statement, Effect]] = []
        valued = [each for each in statements if each.numbers or each.ratios]
        for position, statement in enumerate(valued):
            if statement.numbers:
                later = valued[position + 1 :]
                end = later[0].endpoints[0].start if later else len(self.text)
                found += [(statement, each) for each in self._quantities(statement, end)]
            if statement.ratios:
                found += [(statement, each) for each in self._ratios(statement, statements)]
        effects = self._unambiguous(found) if len(found) > 1 else [each for _, each in found]
        is_partial = effects and any(words in self.lower for words in _PARTIAL) and "across" not in self.lower
        return [each for each in effects if each.subgroup or not is_partial]

    def _unambiguous(self, found: list[tuple[Statement, Effect]]) -> list[Effect]:
        # What two statements say of the same thing is said of groups that were not understood.
        sources = [subject for subject, _ in {(subject_of(each), id(source)) for source, each in found}]
        effects = [each for _, each in found if sources.count(subject_of(each)) == 1]
        # A subgroup that is named last may be that of every number before it.
        last = found[-1][1]
        is_named_last = last.subgroup and self.text.find(last.subgroup) > last.start - self.offset
        if is_named_last and not last.compared and not _SEPARATES.search(without_asides(self.lower)):
            return [each for each in effects if each.subgroup]
        return effects

    def _quantities(self, statement: Statement, end: int) -> list[Effect]:
        """Rates and medians."""
        numbers = statement.numbers
        units = [number.name for number in numbers if number.name]
        is_rate = "%" in units
        if not units or (is_rate and len(set(units)) > 1) or not (slots := self._slots(statement, is_rate)):
            return []
        size = len(numbers) // len(slots)
        owners = self._ownership.of_numbers(statement, size, end)
        found = []
        for position, number in enumerate(numbers):
            owner = owners[position % size]
            if number.value is None or owner is None or (is_rate and number.value > 100):
                continue
            name, time = slots[position // size]
            effect = self._effect(number, name, "rate" if is_rate else "median", owner)
            effect.unit = next((each.name for each in numbers[position:] if each.name), units[-1])
            effect.time, effect.compared = time, size > 1 or self._ownership.is_compared
            if size == 2 and numbers[position ^ 1].name in ("", effect.unit):
                effect.versus = numbers[position ^ 1].value
            found.append(effect)
        return found

    def _slots(self, statement: Statement, is_rate: bool) -> list[Slot]:
        """What the numbers measure, in their order; nothing unless they can be shared out in one way."""
        names = [mark.name for mark in statement.endpoints]
        times = list(dict.fromkeys(statement.times)) if is_rate else []
        if is_rate:
            is_survival_rate = bool(times) or self.lower.startswith(" rate", statement.endpoints[-1].end)
            fits = all(
                is_survival_rate if each.endswith("survival") else endpoints.is_response(each)
                for each in names
            )
        else:
            fits = all(map(endpoints.is_timed, names)) and self._is_median(statement)
        slots: list[Slot] = [(name, time) for name in names for time in times] or [
            (name, None) for name in names
        ]
        if len(names) > 1 and len(times) > 1:
            slots = list(zip(names, times, strict=True)) if len(names) == len(times) else []
        in_order = len(slots) == 1 or statement.versus in ([False] * len(slots), [False, True] * len(slots))
        return slots if fits and in_order else []

    def _is_median(self, statement: Statement) -> bool:
        averages = _AVERAGE.findall(self.text, 0, statement.numbers[-1].end)
        if statement.closed and len(statement.numbers) == 1 and " follow" not in self.lower:
            return False
        # A time that is compared, or has a confidence interval, is a median unless it is called a mean.
        return (
            averages[-1][1:3] != "ea"
            if averages
            else any(statement.versus) or statement.numbers[0].low is not None
        )

    def _ratios(self, statement: Statement, statements: list[Statement]) -> list[Effect]:
        names = {mark.name for mark in statement.endpoints}
        if names == {endpoints.OTHER}:
            return []
        names = names or {mark.name for each in statements for mark in each.endpoints if mark.name}
        topic = names.pop() if len(names) == 1 else endpoints.UNKNOWN
        found: list[Effect] = []
        seen: list[str | None] = []
        unclear = set()
        for ratio in statement.ratios:
            name = self._ratio_endpoint(ratio, topic)
            owner = self._ownership.of_ratio(ratio, repeats=name in seen)
            seen.append(name)
            if owner is None:
                unclear.add(name)
            elif name or ratio.low is not None:
                found.append(self._effect(ratio, name, ratio.name, owner))
                found[-1].prognostic = any(word in self.lower for word in _PROGNOSTIC)
        # Ratios that nothing tells apart are a list of factors, or of endpoints that are not known.
        owners = [(each.endpoint, each.subgroup) for each in found]
        return [
            each
            for each in found
            if each.endpoint not in unclear
            and owners.count((each.endpoint, each.subgroup)) == 1
            and (each.subgroup or seen.count(each.endpoint) == 1)
        ]

    def _ratio_endpoint(self, ratio: Landmark, topic: str) -> str | None:
        name = self._own_endpoint(ratio) or topic
        if ratio.name == "hazard ratio":
            name = endpoints.hazard_of(name)
            if not endpoints.is_timed(name) and endpoints.is_timed(topic):
                return topic
            fits = not endpoints.is_response(name) or "control" in name
        else:
            fits = ratio.name == "risk ratio" or not endpoints.is_timed(name)
        return name if fits and name != endpoints.UNKNOWN else None

    def _own_endpoint(self, ratio: Landmark) -> str | None:
        """The endpoint of "hazard ratio for death" or "HR for PFS"."""
        if not ratio.of:
            return None
        if match := _NAME.match(ratio.of):
            return endpoints.named(match[1])
        at = self.lower.index(ratio.of, ratio.start)
        return endpoints.abbreviated(self.text[at : at + len(ratio.of)].split()[1], self.abstract)

    def _effect(self, mark: Landmark, name: str | None, measure: str, owner: Group) -> Effect:
        assert mark.value is not None
        start, end = self.offset + mark.start, self.offset + mark.quoted_end
        effect = Effect(
            name, measure, mark.value, mark.low, mark.high, start, end, confidence_level=mark.level
        )
        effect.arm, effect.subgroup = owner
        return effect
