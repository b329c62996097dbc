"""How many people a study had."""

from dataclasses import replace
from itertools import groupby, pairwise

from evitier.domain.study import Design
from evitier.extraction.study.counts import Count, CountRole, counts_in, value_of
from evitier.extraction.study.rules import find, is_bracketed
from evitier.extraction.study.text import StudyText

_FAR_LARGER = 2


def participants_in(text: StudyText, design: Design) -> Count | None:
    """The count that is the study's size, or its groups' sum where the abstract gives no total."""
    if design == "case report":
        return _cases(text)
    counts = counts_in(text)
    best = _size(text, [count for count in counts if count.of_people], design)
    if design == "observational" and (best is None or best.role < CountRole.STUDIED):
        samples = _size(text, [count for count in counts if not count.of_people], design)
        if samples and (best is None or samples.value > _FAR_LARGER * best.value):
            best = samples
    if best and best.role < CountRole.STUDIED and text.piece_has(best.piece, "worldwide"):
        return None
    return None if best and design.endswith("trial") and _is_in_doubt(best, counts) else best


def _is_in_doubt(size: Count, counts: list[Count]) -> bool:
    """Whether it is only a part of a trial, since a later count is larger or a part has the same number."""
    rivals = [each for each in counts if each.of_people and each.role is not CountRole.SCREENED]
    # A count within those screened need not be of participants.
    most = max([size.value, *(each.value for each in counts if each.role is CountRole.SCREENED)])
    if any(each.start > size.end and each.value > most for each in rivals):
        return size.role < CountRole.RANDOMISED
    if size.role not in (CountRole.MENTIONED, CountRole.STUDIED):
        return False
    return any(each.value == size.value and each.role < size.role for each in rivals)


def _cases(text: StudyText) -> Count | None:
    for index in text.having("case", "people"):
        piece, start = text.piece(index), text.starts[index]
        hit = (not index or "we " in piece) and find("several cases", piece)
        if hit and not text.piece_has(index, "worldwide"):
            first, end = (start + offset for offset in hit.match.span("number"))
            return Count(
                value_of(hit.match["number"]), CountRole.ENROLLED, True, index, first, end, hit.rule.name
            )
    for index in text.having("case"):
        if hit := find("one case", text.lower, *text.span(index)):
            return Count(1, CountRole.ENROLLED, True, index, *hit.match.span(), hit.rule.name)
    return None


def _size(text: StudyText, counts: list[Count], design: Design) -> Count | None:
    if is_trial := design.endswith("trial"):
        counts = [each for each in counts if not _is_of_some(text, each)]
    lists = _lists_of_groups(text, counts, is_trial=is_trial)
    sums = [_sum(groups) for groups in lists]
    # A protocol has only planned participants, and an observational study's are those that it screened.
    screened = [count for count in counts if count.role is CountRole.SCREENED]
    wholes = [count for count in counts if count.role >= CountRole.MENTIONED]
    wholes += screened * (design == "protocol")
    if not wholes:
        return next(iter(sums + screened * (design == "observational")), None)

    highest = {"randomised trial": CountRole.RANDOMISED, "trial": CountRole.ENROLLED}.get(
        design, CountRole.STUDIED
    )
    best = max(wholes, key=lambda count: (min(count.role, highest), count.value))
    for groups, total in zip(lists, sums, strict=True):
        if best in groups:
            return next((count for count in counts if count.value == total.value), total)
    if best.role is CountRole.RANDOMISED:
        # If it and a count of like size add up to a third, it is one arm's.
        totals = {best.value + other.value for other in counts if best.value / 2 < other.value <= best.value}
        return next((whole for whole in wholes if whole.value in totals), best)
    largest = max(wholes + sums, key=lambda count: count.value)
    if best.role >= CountRole.STUDIED:
        is_whole = best.role is CountRole.ENROLLED and design == "trial"
        return largest if largest.value > _FAR_LARGER * best.value and not is_whole else best
    best = largest if largest.value > 1.1 * best.value else best
    # With no word of enrolment, a count that a group or a subset exceeds is not the whole.
    return None if any(each.value > best.value for each in counts if each not in screened) else best


def _sum(groups: list[Count]) -> Count:
    return replace(groups[0], value=sum(group.value for group in groups), end=groups[-1].end)


def _is_of_some(text: StudyText, count: Count) -> bool:
    """As in "Among the 40 patients with brain metastases, survival was longer"."""
    return (
        count.role >= CountRole.MENTIONED
        and text.piece_has(count.piece, "endpoint", "ratio")
        and not text.piece_has(count.piece, "entry")
        and bool(
            find("some of them", text.lower, count.end, text.starts[count.piece + 1], mention=count.start)
        )
    )


def _lists_of_groups(text: StudyText, counts: list[Count], *, is_trial: bool) -> list[list[Count]]:
    """The groups of each sentence that lists several."""
    lists = []
    for piece, in_piece in groupby(counts, key=lambda count: count.piece):
        # Only the groups that were formed are all of a trial's; those of a result seldom are.
        if is_trial and not _forms_groups(text, piece):
            continue
        own = [count for count in in_piece if count.role >= CountRole.GROUP]
        groups = [count for count in own if count.role is CountRole.GROUP]
        # In "60 in arm A (35 women) and 58 in arm B (30 women)", the brackets count them again.
        outer = [each for each in groups if not is_bracketed(text.lower[text.starts[piece] : each.start])]
        groups = outer if len(outer) > 1 else groups
        if len(groups) < 2:
            groups = own if len(own) > 1 and _are_listed(text, own) else []
        if groups:
            opens_with_total = len(groups) > 2 and 2 * groups[0].value == _sum(groups).value
            lists.append(groups[:1] if opens_with_total else groups)
    return lists


def _forms_groups(text: StudyText, index: int) -> bool:
    piece = text.piece(index)
    if "intent" in piece or text.piece_has(index, "random"):
        return True
    if text.piece_has(index, "entry"):
        return not (text.piece_has(index, "endpoint") and "%" in piece)
    is_result = text.piece_has(index, "endpoint", "ratio") or "%" in piece
    return not is_result and (
        text.piece_has(index, "treated") or text.sections[index] == "methods" or "group" in piece
    )


def _are_listed(text: StudyText, counts: list[Count]) -> bool:
    """As in `120 patients and 130 healthy volunteers`, but not `of 120 patients, 30 men and 40 women`."""
    first, last, lower = counts[0], counts[-1], text.lower
    if lower.endswith(("/", "of "), 0, last.start) or lower.startswith(" were ", last.end):
        return False
    hits = [find("listed", lower, one.end, other.start) for one, other in pairwise(counts)]
    links = [hit.match["link"] for hit in hits if hit]
    opens_with_whole = links[:1] == [","] and lower.endswith(("of ", "among "), 0, first.start)
    opens_with_whole &= not lower.endswith("total of ", 0, first.start)
    return len(links) == len(hits) and links[-1] != "," and not opens_with_whole
