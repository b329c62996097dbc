"""The two arms that one sentence sets against each other."""

from typing import NamedTuple

from evitier.extraction.study.arm_names import MOST_WORDS, name_from, name_up_to, words_of
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex
from evitier.text.sentences import Span


class ComparedArms(NamedTuple):
    intervention: Span | None = None
    comparator: Span | None = None


_VERSUS = lazy_regex(
    r" (?:versus|vs\.?|v\.?|(?:as |when )?compared (?:with|to)|in comparison (?:with|to)|instead of"
    r"|(?:is|was) (?:superior|non-?inferior) to|or(?= placebo| observation)) "
)
_COMPARING = lazy_regex(r"\bcompar(?:e|ed|es|ing|(?P<noun>ison (?:of|between))) (?!with|to\b)")
_AGAINST = lazy_regex(r"(?<!combination)(?<!combined)(?<!patients)(?<!women) (?:with|to|against) ")
_OPTIONAL = lazy_regex(
    r",? (?:with (?:or|and|versus|vs\.?) without|alone (?:or|versus|vs\.?) (?:in combination |combined )?"
    r"(?:with|plus)) | ?\+/- ?(?=[a-z])"
)

_ASSIGNED = lazy_regex(
    r"random(?:ly (?:\w+ (?:and )?)?(?:assign|allocat|divid|distribut|(?=receiv))|i[sz]|.? assign)\w*"
    r"|assigned|allocated"
)
_RECEIVE = (
    r"(?:\w+ly )?(?:receive|undergo|take|have|use|apply|either|treatment with|be treated with|be given)"
)
_GROUPS = r"(?:groups?|arms?|treatments|regimens|conditions)(?: #+)?"
_LEAD = lazy_regex(rf"\b(?:to {_RECEIVE}|received?|either|{_GROUPS}(?::|(?<=s),|(?<=s) of)) ")
_NO_ARM = r"\d+(?: |$)(?:years|days|weeks|in)|balance|one |a 1:|two |three "
_BARE_LEAD = lazy_regex(rf"(?<!\d)(?<!one) (?:in)?to (?!{_NO_ARM})|(?<=ed) between (?!\w+ \d|\d)|^ between ")
_OR = lazy_regex(r"[,;]? (?:or|versus|vs\.?) (?!without|more|less|until|greater|higher|older)")
_AND_OTHERS = lazy_regex(r"[,;]? and \d+ (?:#+ )?(?:[a-z]+ ){0,3}?(?:to|into|for|received?) ")
_AND = lazy_regex(r"(?:(?<=#)|(?<=group)|(?<=arm)),? and ")
_ADDED = lazy_regex(r" (?:plus|either|combined with|in combination with) ")
_ASIDE = lazy_regex(r"\((?:[^()]|\([^()]*+\))*+\)|\[[^\[\]]*+\]")
_CONTROL_WORD = lazy_regex(r"placebo|sham|control|observation|usual|wait|saline|\bno[ -]|choice|surveillance")
_STANDARD_WORD = lazy_regex(r"standard|routine|conventional|alone|only|reference|comparison")
_LONGEST_SENTENCE = 900


def compared_in(text: StudyText, index: int) -> ComparedArms:
    """The two sides of `A versus B`, `comparing A with B` or `B with or without A`."""
    lower, (start, end) = text.lower, text.span(index)
    if end - start > _LONGEST_SENTENCE:
        return ComparedArms()
    if optional := _OPTIONAL.search(lower, start, end):
        return _added_to(
            text, name_up_to(text, start, optional.start()), name_from(text, optional.end(), end)
        )
    if versus := _VERSUS.search(lower, start, end):
        return _control_last(
            text, name_up_to(text, start, versus.start()), name_from(text, versus.end(), end)
        )
    if comparing := _COMPARING.search(lower, start, end):
        at = comparing.end()
        gap = _AGAINST.search(lower, at, end)
        first = name_from(text, at, gap.start() if gap else end)
        if first and gap and gap.start() - first[1] < 25:
            return _control_last(text, first, name_from(text, gap.end(), end))
        if first and (joint := lower.find(" and ", *first)) > 0:
            return _control_last(text, (first[0], joint), name_from(text, joint + len(" and "), end))
    return ComparedArms()


def assigned_in(text: StudyText, index: int) -> ComparedArms | None:
    """The arms, if the sentence tells who was assigned to what."""
    start, end = text.span(index)
    if end - start > _LONGEST_SENTENCE or not (verb := _ASSIGNED.search(text.lower, start, end)):
        return None
    at = verb.end()
    # Brackets are blanked, since the doses in them have their own "or" and "to".
    rest = _ASIDE.sub(lambda aside: "#" * len(aside[0]), text.lower[at:end])
    lead, bare = _LEAD.search(rest), _BARE_LEAD.search(rest)
    if not lead or (bare and _OR.search(rest, bare.end(), lead.start())):
        lead = bare
    if not lead:
        return None
    if optional := _OPTIONAL.search(rest, lead.end()):
        base = name_from(text, at + lead.end(), at + optional.start())
        return _added_to(text, base, name_from(text, at + optional.end(), end))
    gaps = list(_OR.finditer(rest, lead.end())) or [
        gap for pattern in (_AND_OTHERS, _AND) if (gap := pattern.search(rest, lead.end()))
    ]
    if not gaps:
        return None
    # Of several arms, a placebo or the like is the comparator.
    others = [name for gap in gaps[:3] if (name := name_from(text, at + gap.end(), end))]
    other = max(others, key=lambda name: _sounds_like_control(text, name) > 1, default=None)
    opening = lead.end()
    if other and text.lower[other[0] : other[1]] in ("placebo", "matching placebo"):
        # In "gemcitabine plus trametinib or placebo", both arms have the gemcitabine.
        opening = max(
            (added.end() for added in _ADDED.finditer(rest, opening, gaps[0].start())), default=opening
        )
    arms = _control_last(text, name_from(text, at + opening, at + gaps[0].start()), other, by_title=True)
    return arms if any(arms) else None


def _added_to(text: StudyText, base: Span | None, added: Span | None) -> ComparedArms:
    """Quotes all of `B with or without A`, since A alone would read as if it had replaced B."""
    if base and added and text.lower.count(" ", base[0], added[1]) < MOST_WORDS:
        return ComparedArms((base[0], added[1]), base)
    return ComparedArms(added, base)


def _control_last(
    text: StudyText, first: Span | None, second: Span | None, *, by_title: bool = False
) -> ComparedArms:
    """The comparator sounds like a control, or is part of the other arm, or is missing from the title."""
    if first and second and text.lower[slice(*first)] == text.lower[slice(*second)]:
        return ComparedArms(first)
    lean = _sounds_like_control(text, first) - _sounds_like_control(text, second)
    if not lean and first and second:
        one, other = words_of(text, first), words_of(text, second)
        title = words_of(text, text.span(0)) if by_title else set()
        lean = bool(one and one < other) or bool((other - one) & title and not (one - other) & title)
    return ComparedArms(second, first) if lean > 0 else ComparedArms(first, second)


def _sounds_like_control(text: StudyText, name: Span | None) -> int:
    """2 for a word such as `placebo`, and 1 for a weaker one such as `standard`."""
    words = text.lower[name[0] : name[1]] if name else ""
    return 2 * bool(_CONTROL_WORD.search(words)) + bool(_STANDARD_WORD.search(words))
