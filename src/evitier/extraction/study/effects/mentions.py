"""Find the endpoints, times, ratios and other numbers of one sentence."""

import re
from collections.abc import Iterator

from evitier.extraction.study.counts import value_of
from evitier.extraction.study.effects.endpoints import OTHER, UNKNOWN, EffectPart, endpoints_in
from evitier.extraction.study.rules import expanded, find, find_all
from evitier.extraction.study.text import StudyText

_MEASURES = {"hazard ratio": ("hazard", "hr"), "odds ratio": ("odds", "or"), "risk ratio": ("risk", "rr")}
_UNITS = ("months", "years", "weeks", "days")


def mentions_in(text: StudyText, index: int) -> list[EffectPart]:
    """In order. Of two that overlap the first is kept, but a ratio keeps the endpoint inside it, after it."""
    lower, (start, end) = text.lower, text.span(index)
    found = [*_ratios(text, index), *_times(text, index), *endpoints_in(text, start, end)]
    found += [
        EffectPart("endpoint", *match.span(), OTHER) for match in find_all("other measure", lower, start, end)
    ]
    if text.piece_has(index, "unreached"):
        found += [EffectPart("number", *match.span()) for match in find_all("unreached", lower, start, end)]
    found += [
        EffectPart("number", *match.span(), _unit(match["unit"]), float(match["value"]))
        for match in find_all("quantity", lower, start, end)
    ]
    if text.piece_has(index, "ratio"):
        named = {each.start for each in found} | {each.start - len("disease ") for each in found}
        events = (match.span() for match in find_all("unknown event", lower, start, end))
        found += [EffectPart("endpoint", *span, UNKNOWN) for span in events if span[1] not in named]
    mentions: list[EffectPart] = []
    taken, measure = 0, ""
    for each in sorted(found, key=lambda each: each.start):
        if each.start < taken:
            last = mentions[-1]
            is_listed = each.kind == last.kind == "time" and each.start == last.start
            if is_listed or (
                last.kind == "ratio" and each.kind == "endpoint" and each.name and each.start > last.start
            ):
                mentions.append(each)
            continue
        if each.kind == "number" and measure and find("unnamed ratio", lower, each.start, end):
            each.kind, each.name = "ratio", measure
        measure = each.name if each.kind == "ratio" else measure
        taken = _read_interval(each, lower, start, end) if each.kind in ("ratio", "number") else each.end
        if each.kind == "number" and not each.name and lower[taken] in ")]":
            each.name = next((unit for unit in _UNITS if lower.startswith(unit, taken + 2)), "")
        mentions.append(each)
    return mentions


def _ratios(text: StudyText, index: int) -> Iterator[EffectPart]:
    for match in find_all("ratio", text.lower, *text.span(index)) if text.piece_has(index, "ratio") else ():
        # The word "or" is no odds ratio.
        if " " in match["name"] or not text.batch.prose.text[slice(*match.span("name"))].islower():
            measure = next(
                name for name, words in _MEASURES.items() if any(map(match["name"].__contains__, words))
            )
            yield EffectPart("ratio", *match.span(), measure, float(match["value"]))


def _times(text: StudyText, index: int) -> Iterator[EffectPart]:
    categories = ("time before", "time after") if text.piece_has(index, "time") else ()
    for match in (
        each for category in categories for each in find_all(category, text.lower, *text.span(index))
    ):
        unit = _unit(match["unit"])
        for count in re.findall(expanded("{times}"), match["times"]):
            number = count if count[0].isdigit() else str(value_of(count))
            yield EffectPart("time", *match.span(), f"{number} {unit[:-1] if number == '1' else unit}")


def _unit(written: str | None) -> str:
    return next((unit for unit in _UNITS if unit[0] == written[0]), "%") if written else ""


def _read_interval(mention: EffectPart, lower: str, start: int, end: int) -> int:
    """Give `mention` the confidence interval that follows it, and say how far that took the sentence."""
    mention.quoted_end = mention.end
    if not (hit := find("interval", lower, mention.end, end)):
        return mention.end
    match = hit.match
    label: re.Match[str] | None = match
    is_closed = bool(match["open"]) and lower[match.end()] in ")]"
    if not (match["confidence"] or match["spread"]):
        if match["to"][0] == "," and not is_closed:
            return mention.end
        # The Lancet names only a sentence's first interval, which may be a range.
        label = next(reversed([*find_all("interval label", lower, start, mention.start)]), None)
        if mention.kind == "ratio" and label and label["spread"]:
            label = None
    low, high = float(match["low"]), float(match["high"]) if match["high"] else None
    is_confidence = not label["spread"] if label else mention.kind == "ratio"
    if is_confidence and mention.value is not None and low <= mention.value <= (high or mention.value):
        mention.low, mention.high, mention.quoted_end = low, high, match.end() + is_closed
        mention.level = float(label["level"]) if label and label["level"] else None
    return match.end()
