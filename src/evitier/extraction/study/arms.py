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
from evitier.extraction.study.controls import control_group, named_control, with_what_it_had
from evitier.extraction.study.pairing import control_rank, is_control, main_pair
from evitier.extraction.study.regimens import Pair, RegimenPhrases
from evitier.extraction.study.rules import find, pattern
from evitier.extraction.study.subject import subject_of
from evitier.extraction.study.text import StudyText
from evitier.extraction.study.treatments import PLACEBO, Treatment, content_words, is_drug
from evitier.extraction.study.trial_design import is_own

_AIM_WITHIN = 5


def randomised_arms(paper: RegimenPhrases, *, is_main_report: bool) -> Pair:
    """The likeliest arms in the paper's plainest words, less any that would mislead."""
    first, second = _named_arms(paper, is_main_report=is_main_report)
    if first and second and _may_test_less(paper.text, first, second):
        return None, None
    first, second = paper.with_backbone(_if_whole(paper, first, second), _if_whole(paper, second, first))
    if first and second and _lacks_backbone(second, first):
        second = None
    # Where both arms have the same drugs, the words beside them tell the arms apart.
    if first and second and first.drugs and first.parts == second.parts:
        second = _with_dose(paper.text, second)
    else:
        first, second = (each and paper.plainest(each) for each in (first, second))
    if first and second and _adds_nothing(first, second):
        if content_words(first.words) == content_words(second.words) and not second.words.endswith(" alone"):
            return first, None
        first = subject_of(paper, second.terms, is_trial=is_main_report, is_randomised=True)
        return None if first and _adds_nothing(first, second) else first, second
    return first, second


def other_arms(paper: RegimenPhrases, *, is_trial: bool, is_main_report: bool) -> Pair:
    """For any other study: two therapies that its title compares, or the one that it is of."""
    text = paper.text
    if text.piece_has(0, "comparison") or text.in_context(0, "comparator"):
        first, second = main_pair(paper, compared_in_title(paper))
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


def _named_arms(paper: RegimenPhrases, *, is_main_report: bool) -> Pair:
    """The first pair that a sentence names, or else what other words suggest."""
    first, second = _likeliest_pair(paper)
    # If the title's comparison was not understood, its regimen may as well be the control.
    if not first and not second and compared_in_title(paper) and not paper.has_several_arms:
        return None, None
    is_untitled = first and not first.drugs and not first.terms & content_words(paper.text.piece(0))
    if not first or (is_untitled and (is_main_report or not first.is_treatment)):
        known = second.terms if second else frozenset()
        # The title names the second arm and not the first, so the second is no control.
        is_swapped = first and second and not paper.is_in_title(second) and not control_rank(second)
        if is_swapped and second and paper.is_titled(second.drugs):
            return None, None
        first = subject_of(paper, known, is_trial=is_main_report, is_randomised=True) or first
    second = second or named_control(paper, is_main_report=is_main_report)
    return first, second and with_what_it_had(paper, second, first)


def _may_test_less(text: StudyText, first: Treatment, second: Treatment) -> bool:
    """In a trial of non-inferiority or de-escalation, the arm that looks like a control may be on trial."""
    is_less = frozenset() < second.parts < first.parts or find("less of a treatment", second.words)
    return bool(is_less and find("trial of less", text.lower, *text.whole))


def _if_whole(paper: RegimenPhrases, arm: Treatment | None, other: Treatment | None) -> Treatment | None:
    """None if an arm's words stop in the middle of a choice of drugs."""
    if not arm or (other and arm.alternative & other.parts):
        return arm
    is_open = "either " in arm.words and " or " not in arm.words
    return None if is_open or (any(map(is_drug, arm.alternative)) and not paper.has_several_arms) else arm


def _lacks_backbone(control: Treatment, first: Treatment) -> bool:
    """As "placebo plus B" does beside "A plus B and chemotherapy"."""
    return (
        PLACEBO in control.parts
        and len(control.drugs) == 1
        and not first.parts - first.drugs <= control.parts
    )


def _adds_nothing(first: Treatment, second: Treatment) -> bool:
    """Whether all that is said of the intervention holds for the comparator too."""
    is_denied = second.words.startswith(("no", "sham", "without")) or " placebo" in second.words
    return (
        set(first.words.split()) - {"and", "plus", "with"} <= set(re.split("[ ,]+", second.words))
        and not is_denied
    )


def _with_dose(text: StudyText, name: Treatment) -> Treatment:
    """For arms that differ only in dose or schedule."""
    end = name.quote.end
    while match := pattern("dose").match(text.lower, end) or pattern("schedule").match(text.lower, end):
        end = match.end()
    return name._replace(quote=name.quote._replace(end=end))


def _likeliest_pair(paper: RegimenPhrases) -> Pair:
    """The first whole pair, unless it names only kinds of treatment and a later one names a drug."""
    best: Pair = None, None
    titled = {drug for each in paper.titled for drug in each.drugs}
    for arms in _comparisons(paper):
        first, second = main_pair(paper, arms)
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
    entries = sorted(paper.methods("random", "entry"), key=lambda at: not is_own(paper.text, at))
    assigned = list(filter(None, (assigned_in(paper, index) for index in entries)))
    # A title that compares two treatments may leave out a third arm, which is the control.
    if assigned and len(assigned[0]) > 2 and all(assigned[0]) and any(map(is_control, assigned[0])):
        yield assigned[0]
    yield compared_in_title(paper)
    yield from assigned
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
            each and (each in titled or each.is_treatment or control_rank(each)) for each in arms
        ):
            yield arms
    for index in paper.methods("treated") if text.has("random") else ():
        yield assigned_in(paper, index)
