"""The size of a study's result, as its abstract gives it, and the one result that stands for the study."""

from collections.abc import Sequence
from dataclasses import dataclass

SHORT_NAMES = {
    "overall survival": "OS",
    "progression-free survival": "PFS",
    "disease-free survival": "DFS",
    "event-free survival": "EFS",
    "recurrence-free survival": "RFS",
    "relapse-free survival": "RFS",
    "objective response": "ORR",
    "pathological complete response": "pCR",
    "hazard ratio": "HR",
}


@dataclass
class Effect:
    """One number with its endpoint; `start` and `end` index the abstract."""

    endpoint: str | None
    """Spelt out, such as `progression-free survival` or `objective response`."""
    measure: str
    """`hazard ratio`, `odds ratio`, `risk ratio`, `rate` or `median`."""
    value: float
    low: float | None
    high: float | None
    start: int
    end: int
    unit: str | None = None
    """`%` for a rate; `days`, `weeks`, `months` or `years` for a median."""
    arm: str | None = None
    """The treatment group that a rate or a median belongs to, in the abstract's words."""
    subgroup: str | None = None
    """The patients that it is limited to, in the abstract's words; None for the whole study."""
    time: str | None = None
    """When a rate was measured, such as `5 years`."""
    confidence_level: float | None = None
    """That of the interval from `low` to `high`, such as 95 or 97.5."""
    versus: float | None = None
    """The other group's rate or median, if the abstract compares just two; null if that was not reached."""
    compared: bool = False
    """Whether a rate or a median is one of several groups', and so does not stand for the study alone."""
    prognostic: bool = False
    """Whether a ratio comes from an analysis of prognostic factors, and so may not compare treatments."""
    primary: bool = False
    """Whether the abstract names the endpoint as a primary one."""

    @property
    def is_ratio(self) -> bool:
        return self.measure.endswith("ratio")


def main_effect(effects: Sequence[Effect]) -> Effect | None:
    """The effect that stands for a study, if any does.

    It is the whole study's, on the primary endpoint or else the first one reported, and a ratio if there
    is one. A prognostic factor's ratio comes last.

    Args:
        effects: A study's effects, in the abstract's order.
    """
    whole = [each for each in effects if each.endpoint and not each.subgroup and _stands_alone(each)]
    whole = [each for each in whole if not each.prognostic] or whole
    candidates = [each for each in whole if each.primary] or whole
    if not candidates:
        return None
    first = candidates[0]
    return next((each for each in candidates if each.is_ratio and each.endpoint == first.endpoint), first)


def describe_effect(effect: Effect) -> str:
    """Short words for people, such as "PFS HR 0.30", "ORR 61%" or "median OS 10.1 vs 4.4 months".

    Args:
        effect: Any effect. Its arm and subgroup are left for the caller to show.
    """
    name = SHORT_NAMES.get(effect.endpoint or "", effect.endpoint or "")
    if effect.is_ratio:
        digits = 2 if round(effect.value, 2) == effect.value else 3
        return f"{name} {SHORT_NAMES.get(effect.measure, effect.measure)} {effect.value:.{digits}f}".lstrip()
    values = [effect.value] if effect.versus is None else [effect.value, effect.versus]
    if effect.measure == "median":
        return f"median {name} {' vs '.join(f'{value:g}' for value in values)} {effect.unit}"
    when = f"{effect.time.removesuffix('s').replace(' ', '-')} " if effect.time else ""
    return f"{when}{name} {' vs '.join(f'{value:g}%' for value in values)}"


def _stands_alone(effect: Effect) -> bool:
    return not effect.compared or effect.versus is not None
