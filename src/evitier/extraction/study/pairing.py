"""Which of the arms that a sentence names is the intervention, and which the comparator."""

from evitier.extraction.study.comparisons import Arms, compared_in_results
from evitier.extraction.study.regimens import Pair, RegimenPhrases
from evitier.extraction.study.rules import find, word_list
from evitier.extraction.study.treatments import PLACEBO, Treatment, content_words

_STANDARD, _CONTROL = 1, 2


def main_pair(paper: RegimenPhrases, arms: Arms) -> Pair:
    """Either is None if the sentence does not settle it."""
    if len(arms) == 2 and arms[0] and arms[1]:
        arms = [paper.with_shared_noun(arms[0], arms[1]), arms[1]]
    named = [each for each in arms if each and not _is_remains(each)]
    if len(arms) < 2 or not named:
        return None, None
    control = max(named, key=lambda each: (control_rank(each), -len(each.drugs)))
    if len(named) < len(arms):
        if len(arms) == 2 and arms[0] and arms[0].is_vague:
            return _after_vague(paper, arms[0], control)
        if control_rank(control) >= (_STANDARD if len(arms) == 2 else _CONTROL):
            return None, control
        return control if arms[0] is control and len(arms) == 2 else None, None
    if len(named) > 2:
        # In a trial of two arms, one "or" was a choice within an arm.
        return (None, None) if paper.has_two_arms else _pair_among(paper, named, control)
    first, second = named
    if first.words == second.words:
        return first, None
    lean = _lean(paper, first, second)
    return (None, None) if lean is None else (second, first) if lean > 0 else (first, second)


def is_control(name: Treatment | None) -> bool:
    return bool(name and find("control arm", name.words))


def control_rank(name: Treatment) -> int:
    return _CONTROL * is_control(name) + _STANDARD * bool(find("standard arm", name.words))


def _after_vague(paper: RegimenPhrases, vague: Treatment, second: Treatment) -> Pair:
    """The second arm of "early versus delayed surgery", or of "the intervention or a leaflet"."""
    if control_rank(second) or "intervention" in vague.words or "experimental" in vague.words:
        return None, second
    # Of "three versus six months of A", the name lacks the six months.
    if not paper.is_in_title(second) or " of " in paper.text.lower[vague.quote.end : second.quote.start]:
        return None, None
    return (second, None) if control_rank(vague) else (None, second)


def _lean(paper: RegimenPhrases, first: Treatment, second: Treatment) -> int | None:
    """Above zero if the first of two arms is the comparator; None if nothing tells.

    The comparator is labelled so, or sounds like a control, or is part of the other arm, or is missing from
    the title, or comes second there, or is what the results set the other against.
    """
    if labelled := paper.label_of(first, second.quote.start) - paper.label_of(second):
        return labelled
    rank = control_rank(first) - control_rank(second)
    if abs(rank) >= _CONTROL:
        return rank
    by_parts = first.parts and second.parts and first.parts != second.parts
    one, other = (
        (each.parts if by_parts else content_words(each.words)) - {PLACEBO} for each in (first, second)
    )
    smaller = first if one < other else second if other < one else None
    if smaller and not find("manner", smaller.words) and (one ^ other) - word_list("not what was given"):
        # In "open surgery or keyhole surgery with radiotherapy", both arms may have had the radiotherapy.
        may_share = " with " in second.words and not first.drugs and first.words not in second.words
        return -1 if smaller is second else None if may_share and not rank else 1
    lean = rank or paper.is_titled(other - one) - paper.is_titled(one - other)
    if lean or (paper.is_in_title(second) and first.quote.rule == "A versus B"):
        return lean
    if lean := paper.is_reference(one - other) - paper.is_reference(other - one):
        return lean
    # Authors list two treatments in either order, so the title or the conclusion must have the same one.
    if (first.parts and second.parts) or all(map(paper.is_shorthand, (first, second))):
        agrees = paper.is_in_title(second) or paper.puts_first(one - other, other - one, second.quote.end)
        return 0 if agrees and not paper.has_several_arms else None
    return 0


def _pair_among(paper: RegimenPhrases, arms: list[Treatment], control: Treatment) -> Pair:
    """Of three arms or more: the one that the title names, against a control or the one that results use."""
    others = [each for each in arms if not is_control(each) or (each.drugs and each is not control)] or arms
    first = max(others, key=lambda each: len(each.terms) * paper.is_titled(each.terms))
    first = first._replace(alternative=frozenset())
    if is_control(control):
        return first, control
    rivals = {each.terms: each for each in arms if each.terms != first.terms}
    for index in paper.readable:
        sides = (
            compared_in_results(paper.sentence(index)) if paper.text.in_context(index, "comparator") else []
        )
        if sides and sides[1] and sides[1].terms in rivals:
            return first, rivals[sides[1].terms]
    apart = [each for each in arms if not each.terms & first.terms]
    is_choice = " with " in first.words  # "A with B, C or D"
    return first, apart[0] if len(apart) == 1 and not is_choice else None


def _is_remains(name: Treatment) -> bool:
    is_dose = not name.is_treatment and find("remains of a dose", name.words)
    return bool(is_dose or name.is_vague) and control_rank(name) < _CONTROL
