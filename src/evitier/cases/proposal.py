"""Which rows stand on a case's sheet: those that people picked, or else evitier's proposal."""

from collections import Counter
from collections.abc import Mapping, Sequence

from evitier.cases.history import answers_another_driver
from evitier.evidence.regimen import classes_of, targets_of
from evitier.evidence.verdicts import Choice, Row, Selection

_MOST_OPTIONS, _LEAST_OPTIONS, _MOST_OF_A_KIND = 5, 3, 2


def selection(therapies: Sequence[Row], said: Mapping[str, Choice], picks: Sequence[str] | None) -> Selection:
    """What to avoid, and what people overruled, is on the sheet whatever they pick.

    Args:
        therapies: In the report's order.
        said: What `annotating.choices` gave.
        picks: The case's.
    """
    undecided = [row for row in therapies if row.decision.verdict in (None, "option")]
    overruled = [key for key, each in said.items() if each.decision.verdict]
    first = [*(row.key for row in _proposed(undecided)), *overruled] if picks is None else picks
    always = [key for key in overruled if said[key].verdict != "option"]
    always += [row.key for row in undecided if row.tier == "avoid" and not row.decision.verdict]
    shown = [said[key] for key in dict.fromkeys([*first, *always]) if not said[key].dropped]
    options, avoid, neither = (
        [each for each in shown if each.verdict == verdict] for verdict in ("option", "avoid", "neither")
    )
    return Selection(options, avoid, neither, picks is not None)


def _proposed(therapies: Sequence[Row]) -> list[Row]:
    """A few leading options: the best for each driver, and few of one kind. No suggestion is one."""
    fresh = [row for row in therapies if row.is_option and not row.is_set_back]
    named = [row for row in fresh if row.regimen and not row.regimen.is_class] or fresh
    untried = [row for row in named if not row.prior or answers_another_driver(row)]
    best = {each: row for row in reversed(untried) for each in row.verdict.on}
    leading = [row for row in named if row is named[0] or row in best.values()]
    for_drivers = [row for each, row in best.items() if each.is_driver]
    # A stain or a signature alone does not earn a place for an option of a lower tier.
    chosen = [row for row in leading if row in for_drivers or row.tier == named[0].tier]
    chosen = sorted(chosen, key=lambda row: row is not named[0] and row not in for_drivers)[:_MOST_OPTIONS]
    kinds = Counter(map(_kind, chosen))
    for row in named:
        # A study of patients only fills a short list, and does not pad one of standard options.
        room = _MOST_OPTIONS if row.tier == "standard" else _LEAST_OPTIONS
        if row not in chosen and len(chosen) < room and kinds[_kind(row)] < _MOST_OF_A_KIND:
            chosen.append(row)
            kinds[_kind(row)] += 1
    return [row for row in named if row in chosen]


def _kind(row: Row) -> frozenset[str]:
    """The narrowest classes of its targeted drugs."""
    targeted = [drug for drug in row.names if targets_of(drug)] or row.names
    return frozenset(next(iter(classes_of(drug)), drug) for drug in targeted)
