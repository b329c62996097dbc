"""How many people a study had."""

from dataclasses import replace
from itertools import groupby, pairwise

from evitier.domain.study import Design
from evitier.extraction.study import cues
from evitier.extraction.study.counts import Count, CountRole, counts_in
from evitier.extraction.study.numbers import NUMBER, value_of
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex

_NESTS = r"were|was|had|including|among|whom|which|from|received|underwent"
_BETWEEN = rf"(?:(?! (?:{_NESTS}) )[^;:()]|\([^()]*+\)){{0,110}}?"
_AND_ANOTHER = lazy_regex(rf"{_BETWEEN}(?P<word>\band|,|\bversus|\bvs\.?|compared (?:with|to)) $")
_REPORTS = r"(?:report|present|describe)\w*(?: here| on| herein)?(?: the cases? of| a series of)?"
_SEVERAL = r"(?:cases|patients|siblings|sisters|brothers|children|women|men|individuals|twins|infants)"
_SEVERAL_CASES = lazy_regex(
    rf"(?:{_REPORTS}|^|:|\bin"
    rf"|\b(?:analysis|report|series) of) ?(?P<number>{NUMBER}) (?:[a-z-]+ ){{0,3}}{_SEVERAL}\b"
)
_ONE = r"(?:case|patient|man|woman|boy|girl|child|infant)"
_ONE_CASE = lazy_regex(
    rf"\b(?:an?|one|the|this|our) (?:[a-z-]+,? ){{0,3}}?{_ONE}\b(?! series)"
    r"|\b\d+[ -](?:year|month)s?[ -]old\b|\bcase report\b"
)
_FAR_LARGER = 2


def participants_in(text: StudyText, design: Design) -> Count | None:
    """The count that is the study's size, or its groups' sum where the abstract gives no total."""
    if not text.numbers:
        return None
    counts = counts_in(text)
    best = _size(text, [count for count in counts if count.of_people], design)
    if design == "observational" and (best is None or best.part < CountRole.ENTERED):
        samples = _size(text, [count for count in counts if not count.of_people], design)
        if samples and (best is None or samples.value > _FAR_LARGER * best.value):
            best = samples
    if best and best.part < CountRole.ENTERED and text.piece_cues[best.piece] & cues.OF_THE_WORLD:
        return None
    return best


def cases_in(text: StudyText) -> Count | None:
    """How many patients a case report describes."""
    for index in text.having(cues.CASE | cues.PEOPLE):
        piece = text.piece(index)
        several = (not index or "we " in piece) and _SEVERAL_CASES.search(piece)
        if several and not text.piece_cues[index] & cues.OF_THE_WORLD:
            start, end = (text.starts[index] + offset for offset in several.span("number"))
            return Count(value_of(several["number"]), CountRole.ENTERED, True, index, start, end)
    for index in text.having(cues.CASE):
        if one := _ONE_CASE.search(text.lower, *text.span(index)):
            return Count(1, CountRole.ENTERED, True, index, *one.span())
    return None


def _size(text: StudyText, counts: list[Count], design: Design) -> Count | None:
    if not counts:
        return None
    lists = _lists_of_groups(text, counts)
    sums = [_sum(groups) for groups in lists]
    # A protocol has only planned participants, and an observational study's are those that it screened.
    screened = [count for count in counts if count.part is CountRole.SCREENED]
    wholes = [count for count in counts if count.part >= CountRole.MENTIONED] + screened * (
        design == "protocol"
    )
    if not wholes:
        return next(iter(sums + screened * (design == "observational")), None)

    highest = CountRole.RANDOMISED if design == "randomised trial" else CountRole.ENTERED
    best = max(wholes, key=lambda count: (min(count.part, highest), count.value))
    for groups, total in zip(lists, sums, strict=True):
        if best in groups:
            return next((count for count in counts if count.value == total.value), total)
    if best.part is CountRole.RANDOMISED:
        return _whole_of(best, wholes, counts)
    largest = max(wholes + sums, key=lambda count: count.value)
    if best.part is CountRole.ENTERED:
        return largest if largest.value > _FAR_LARGER * best.value else best
    best = largest if largest.value > 1.1 * best.value else best
    # With no word of enrolment, a count that a group or a subset exceeds is not the whole.
    return (
        None
        if any(count.value > best.value for count in counts if count.part != CountRole.SCREENED)
        else best
    )


def _whole_of(best: Count, wholes: list[Count], counts: list[Count]) -> Count:
    """`best`, unless it and another count of like size add up to a third, which makes it one arm."""
    totals = {best.value + other.value for other in counts if best.value / 2 < other.value <= best.value}
    return next((whole for whole in wholes if whole.value in totals), best)


def _sum(groups: list[Count]) -> Count:
    return replace(groups[0], value=sum(group.value for group in groups), end=groups[-1].end)


def _lists_of_groups(text: StudyText, counts: list[Count]) -> list[list[Count]]:
    """The groups of each sentence that lists several."""
    lists = []
    for _, in_piece in groupby(counts, key=lambda count: count.piece):
        own = [count for count in in_piece if count.part >= CountRole.GROUP]
        if len(own) < 2:
            continue
        groups = [count for count in own if count.part is CountRole.GROUP]
        if len(groups) < 2:
            groups = own if _are_listed(text, own) else []
        if groups:
            opens_with_total = len(groups) > 2 and 2 * groups[0].value == _sum(groups).value
            lists.append(groups[:1] if opens_with_total else groups)
    return lists


def _are_listed(text: StudyText, counts: list[Count]) -> bool:
    """As in `120 patients and 130 healthy volunteers`, but not `of 120 patients, 30 men and 40 women`."""
    last = counts[-1]
    if text.lower.endswith(("/", "of "), 0, last.start) or text.lower.startswith(" were ", last.end):
        return False
    links = [_AND_ANOTHER.match(text.lower, one.end, other.start) for one, other in pairwise(counts)]
    words = [link["word"] for link in links if link]
    first = counts[0].start
    opens_with_whole = words[:1] == [","] and text.lower.endswith(("of ", "among "), 0, first)
    opens_with_whole &= not text.lower.endswith("total of ", 0, first)
    return len(words) == len(links) and words[-1] != "," and not opens_with_whole
