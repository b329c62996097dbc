"""The words that name a study's intervention and its comparator."""

import re
from collections.abc import Iterator

from evitier.extraction.study.comparisons import (
    Arms,
    assigned_in,
    compared_in,
    compared_in_results,
    compared_in_title,
)
from evitier.extraction.study.regimens import Pair, RegimenPhrases
from evitier.extraction.study.rules import find, pattern
from evitier.extraction.study.subject import subject_of
from evitier.extraction.study.text import Quote, StudyText
from evitier.extraction.study.treatments import PLACEBO, Treatment, content_words
from evitier.extraction.study.trial_design import is_own

_AIM_WITHIN = 5
_METHODS_FROM = 3
_STANDARD, _CONTROL = 1, 2


def randomised_arms(paper: RegimenPhrases, *, is_main_report: bool) -> Pair:
    """The first pair that a sentence names, or else what other words suggest."""
    first, second = _likeliest_pair(paper)
    is_untitled = first and not first.drugs and not first.terms & content_words(paper.text.piece(0))
    if not first or (is_untitled and (is_main_report or not first.is_treatment)):
        known = second.terms if second else frozenset()
        first = subject_of(paper, known, is_trial=is_main_report, is_randomised=True) or first
    if not second:
        second = _named_control(paper, is_main_report=is_main_report)
    first, second = paper.with_backbone(first, second)
    first = paper.with_shared_noun(first, second) if first and second else first
    # Where both arms have the same drugs, the words beside them tell the arms apart.
    if not (first and second and first.drugs and first.parts == second.parts):
        first, second = (each and paper.plainest(each) for each in (first, second))
    if first and second and _adds_nothing(first, second):
        if first.terms == second.terms and not second.words.endswith(" alone"):
            return first, None
        first = subject_of(paper, second.terms, is_trial=is_main_report, is_randomised=True)
        return None if first and _adds_nothing(first, second) else first, second
    return first, second


def other_arms(paper: RegimenPhrases, *, is_trial: bool, is_main_report: bool) -> Pair:
    """For any other study: two therapies that its title compares, or the one that it is of."""
    text = paper.text
    if text.piece_has(0, "comparison") or text.in_context(0, "comparator"):
        first, second = _main_pair(paper, compared_in_title(paper))
        if first and second and (first.is_treatment or second.is_treatment):
            return first, second
    # A paper on a randomised trial need not say that it was one.
    if (text.has("random") and not text.has("meta-analysis", "search")) or (
        is_trial and not text.has("single arm")
    ):
        first, second = paper.with_backbone(*_likeliest_pair(paper))
        if first and second and first.drugs and second.parts and first.drugs != second.drugs:
            return paper.plainest(first), paper.plainest(second)
    name = subject_of(paper, frozenset(), is_trial=is_main_report, is_randomised=False)
    return name and paper.plainest(name), None if text.has("single arm") else control_group(text)


def control_group(text: StudyText) -> Treatment | None:
    return next(
        filter(None, (_control_in(text, *text.span(at)) for at in text.having("control group"))), None
    )


def _adds_nothing(first: Treatment, second: Treatment) -> bool:
    """Whether all that is said of the intervention holds for the comparator too."""
    is_denied = second.words.startswith(("no", "sham", "without")) or " placebo" in second.words
    return (
        set(first.words.split()) - {"and", "plus", "with"} <= set(re.split("[ ,]+", second.words))
        and not is_denied
    )


def _likeliest_pair(paper: RegimenPhrases) -> Pair:
    """The first whole pair, unless it names only kinds of treatment and a later one names a drug."""
    best: Pair = None, None
    titled = {drug for each in paper.titled for drug in each.drugs}
    for arms in _comparisons(paper):
        first, second = _main_pair(paper, arms)
        if first and "with or without" in first.words and paper.has_several_arms:
            continue
        if first and second:
            # A second randomisation, or a comparison within the trial, is of drugs that the title lacks.
            if titled and (apart := first.drugs ^ second.drugs) and not apart & titled:
                continue
            if first.drugs or not all(best):
                best = first, second
                if first.drugs or (second.drugs and first.is_treatment) or not (first.parts or second.parts):
                    break
        best = best[0] or first, best[1] or second
        if first and len(arms) > 2:
            break
    return best


def _comparisons(paper: RegimenPhrases) -> Iterator[Arms]:
    """The plainest sources first: the title, the allocation, the aim, the results, and what was given."""
    yield compared_in_title(paper)
    for index in sorted(paper.methods("random", "entry"), key=lambda at: not is_own(paper.text, at)):
        yield assigned_in(paper, index)
    text, title = paper.text, content_words(paper.text.piece(0))
    for index in filter(None, paper.readable):
        piece = text.piece(index)
        if not (
            text.piece_has(index, "comparison") or "without" in piece or text.in_context(index, "comparator")
        ):
            continue
        if index <= _AIM_WITHIN and "%" not in piece:
            arms = compared_in(paper.sentence(index)) if is_own(text, index) else []
        else:
            arms = compared_in_results(paper.sentence(index))
        titled = [each for each in arms if each and (each.drugs or content_words(each.words) & title)]
        if titled and all(
            each and (each in titled or each.is_treatment or _control_rank(each)) for each in arms
        ):
            yield arms
    for index in paper.methods("treated") if text.has("random") else ():
        yield assigned_in(paper, index)


def _main_pair(paper: RegimenPhrases, arms: Arms) -> Pair:
    """The intervention and the comparator among the arms."""
    named = [each for each in arms if each and not _is_remains(each)]
    if len(arms) < 2 or not named:
        return None, None
    control = max(named, key=_control_rank)
    if len(named) < len(arms):
        if _control_rank(control) >= (_STANDARD if len(arms) == 2 else _CONTROL):
            return None, control
        return control if arms[0] is control and len(arms) == 2 else None, None
    if len(named) > 2:
        return _pair_among(paper, named, control)
    first, second = named
    if first.words == second.words:
        first, second = (_with_dose(paper.text, each) for each in named)
        return first, second if first.words != second.words else None
    # The comparator sounds like a control, or is part of the other arm, or is missing from the title.
    lean = _control_rank(first) - _control_rank(second)
    by_parts = first.parts and second.parts and first.parts != second.parts
    one, other = ((each.parts if by_parts else content_words(each.words)) - {PLACEBO} for each in named)
    if (one < other or other < one) and abs(lean) < _CONTROL:
        lean = 1 if one < other else -1
    elif not lean:
        lean = _is_titled(paper, other - one) - _is_titled(paper, one - other)
        is_unordered = first.quote.rule != "A versus B"
        lean = lean or (
            is_unordered and paper.is_reference(one - other) and not paper.is_reference(other - one)
        )
    return (second, first) if lean > 0 else (first, second)


def _pair_among(paper: RegimenPhrases, arms: list[Treatment], control: Treatment) -> Pair:
    """Of three arms or more: the one that the title names, against a control or the one that results use."""
    has_control = _control_rank(control) >= _CONTROL
    others = [each for each in arms if each is not control or not has_control]
    first = max(others, key=lambda each: len(each.terms) * _is_titled(paper, each.terms))
    if has_control:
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


def _is_titled(paper: RegimenPhrases, terms: frozenset[str]) -> bool:
    return frozenset() < terms <= paper.title_terms


def _is_remains(name: Treatment) -> bool:
    return (
        bool(find("remains of a dose", name.words))
        and not name.is_treatment
        and _control_rank(name) < _CONTROL
    )


def _control_rank(name: Treatment) -> int:
    is_control = bool(find("control arm", name.words))
    return _CONTROL * is_control + _STANDARD * bool(find("standard arm", name.words))


def _with_dose(text: StudyText, name: Treatment) -> Treatment:
    """For arms that differ only in dose."""
    if not (dose := pattern("dose").match(text.lower, name.quote.end)):
        return name
    return Treatment(name.quote._replace(end=dose.end()), name.words + dose[0], name.parts, True)


def _named_control(paper: RegimenPhrases, *, is_main_report: bool) -> Treatment | None:
    """From the title, or from the methods on. A second look at a trial names many other comparisons."""
    text = paper.text
    methods = [*paper.methods("random", "entry", "comparison", "trial", "treated"), _METHODS_FROM, len(text)]
    control = _control_in(text, *text.span(0)) or _control_in(
        text, text.starts[min(methods)], text.starts[-1]
    )
    if not control or is_main_report or control.parts or "control " in control.words:
        return control
    return (
        control if "randomi" in text.lower[text.start_of(control.quote.start) : control.quote.start] else None
    )


def _control_in(text: StudyText, start: int, end: int) -> Treatment | None:
    if not (hit := find("named control", text.lower, start, end)):
        return None
    parts = frozenset([PLACEBO] if PLACEBO in hit.match[0] else [])
    return Treatment(Quote(*hit.match.span(), hit.rule.name), hit.match[0], parts)
