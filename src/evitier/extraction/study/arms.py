"""The words that name a study's intervention and its comparator."""

from collections.abc import Iterator
from typing import NamedTuple

from evitier.extraction.study.comparisons import Arms, assigned_in, compared_in, compared_in_results
from evitier.extraction.study.regimens import plainest, with_backbone, with_dose
from evitier.extraction.study.rules import Rules
from evitier.extraction.study.subject import subject_of
from evitier.extraction.study.text import Quote, StudyText
from evitier.extraction.study.treatments import PLACEBO, Treatment, Treatments, content_words
from evitier.extraction.study.trial_design import is_own

_CONTROL_ARM, _STANDARD_ARM, _NAMED_CONTROL = Rules("control arm"), Rules("standard arm"), Rules("named control")
_REMAINS = Rules("remains of a dose")
_AIM_WITHIN = 5

Pair = tuple[Treatment | None, Treatment | None]


class ComparedArms(NamedTuple):
    intervention: Quote | None = None
    comparator: Quote | None = None


def compared_arms(paper: Treatments, *, is_main_report: bool) -> ComparedArms:
    """The arms of a randomised trial: the first pair that a sentence names, or else what other words suggest."""
    first, second = _likeliest_pair(paper)
    is_untitled = first and not first.has_drug and not first.terms & content_words(paper.text.piece(0))
    if not first or (is_untitled and is_main_report):
        first = subject_of(paper, second, is_trial=is_main_report, is_randomised=True) or first
    if not second and not (paper.text.marks(0, "comparator") and first and first.has_drug):
        second = _named_control(paper, is_main_report=is_main_report)
    first, second = (each and plainest(paper, each) for each in with_backbone(paper, first, second))
    is_apart = second and not (first and first.words == second.words)
    return ComparedArms(first and first.quote, second.quote if second and is_apart else None)


def treatment_studied(paper: Treatments, *, is_trial: bool, is_main_report: bool) -> ComparedArms:
    """For any other study: two therapies that its title compares, or the one that it is of."""
    text = paper.text
    if paper.is_readable(0) and (text.piece_has(0, "comparison") or text.marks(0, "comparator")):
        first, second = _main_pair(paper, compared_in(paper, 0))
        if first and second and (first.is_treatment or second.is_treatment):
            return ComparedArms(first.quote, second.quote)
    # A paper on a randomised trial need not say that it was one.
    if is_trial and not text.has("single arm"):
        first, second = with_backbone(paper, *_likeliest_pair(paper, in_results=False))
        if first and second and first.has_drug and second.parts and first.drugs != second.drugs:
            return ComparedArms(plainest(paper, first).quote, plainest(paper, second).quote)
    name = subject_of(paper, None, is_trial=is_main_report, is_randomised=False)
    return ComparedArms(name and plainest(paper, name).quote, None if text.has("phase") else control_group(text))


def control_group(text: StudyText) -> Quote | None:
    hits = (_NAMED_CONTROL.find(text.lower, *text.span(index)) for index in text.having("control group"))
    return next((Quote(*hit.match.span(), hit.rule.name) for hit in hits if hit), None)


def _likeliest_pair(paper: Treatments, *, in_results: bool = True) -> Pair:
    """The first whole pair, unless it names only kinds of treatment and the next one names a drug."""
    best: Pair = None, None
    titled = {drug for each in paper.regimens(0, "") for drug in each.drugs} if paper.is_readable(0) else set()
    for arms in _comparisons(paper, in_results):
        first, second = _main_pair(paper, arms)
        if first and "with or without" in first.words and paper.has_several_arms:
            continue
        # A second randomisation, or a comparison within the trial, is of drugs that the title lacks.
        if first and second and titled and (apart := first.drugs ^ second.drugs) and not apart & titled:
            continue
        if first and second and not (best[0] and best[1] and (not first.has_drug or second.drugs < best[1].drugs)):
            best = first, second
            if first.has_drug or not first.parts or second.has_drug:
                break
        best = best[0] or first, best[1] or second
        if first and len(arms) > 2:
            break
    return best


def _comparisons(paper: Treatments, in_results: bool) -> Iterator[Arms]:
    """From the plainest source to the least plain."""
    text = paper.text
    if paper.is_readable(0):
        yield compared_in(paper, 0)
    for index in paper.methods("random", "entry"):
        yield assigned_in(paper, index)
    title = content_words(text.piece(0))
    for index in filter(paper.is_readable, range(1, len(text))):
        if text.marks(index, "comparator") or text.piece_has(index, "comparison") or "without" in text.piece(index):
            is_aim = index <= _AIM_WITHIN and text.sections[index] != "results" and "%" not in text.piece(index)
            arms = compared_in(paper, index) if is_aim else compared_in_results(paper, index) * in_results
            named = [each for each in arms if each and (each.is_treatment or _sounds_like_control(each) or content_words(each.words) & title)]
            is_titled = any(each.has_drug or content_words(each.words) & title for each in named)
            if is_titled and len(named) == len(arms) and (is_own(text, index) if is_aim else not text.marks(index, "earlier work")):
                yield arms


def _main_pair(paper: Treatments, arms: Arms) -> Pair:
    """The intervention and the comparator among the arms."""
    named = [each for each in arms if each and (each.is_treatment or _sounds_like_control(each) > 1 or not _REMAINS.find(each.words))]
    if len(arms) < 2 or not named:
        return None, None
    control = max(named, key=_sounds_like_control)
    if len(named) < len(arms):
        is_control = _sounds_like_control(control) > 1
        return (None, control) if is_control else (control if arms[0] is control and len(arms) == 2 else None, None)
    if len(named) > 2:
        return _pair_among(paper, named, control)
    first, second = named
    if first.words == second.words:
        first, second = (with_dose(paper, each) for each in named)
        return first, second if first.words != second.words else None
    lean = _sounds_like_control(first) - _sounds_like_control(second)
    one, other = (_terms(each, first, second) for each in named)
    if (one < other or other < one) and abs(lean) < 2:
        lean = 1 if one < other else -1
    elif not lean and first.quote.start >= paper.text.starts[1]:
        lean = paper.is_titled(other - one) and not paper.is_titled(one - other)
    return (second, first) if lean > 0 else (first, second)


def _terms(name: Treatment, *pair: Treatment) -> frozenset[str]:
    """Its drugs, if those tell the two arms apart, and else its words."""
    has_own_drugs = all(each.parts for each in pair) and pair[0].parts != pair[1].parts
    return (name.parts if has_own_drugs else content_words(name.words)) - {PLACEBO}


def _pair_among(paper: Treatments, arms: list[Treatment], control: Treatment) -> Pair:
    """Of three arms or more: the one that the title names, against a control or the one that results use."""
    others = [each for each in arms if each is not control or _sounds_like_control(each) < 2]
    first = max(others, key=lambda each: len(each.terms) * paper.is_titled(each.terms))
    if _sounds_like_control(control) > 1:
        return first, control
    for index in filter(paper.is_readable, range(1, len(paper.text))):
        if paper.text.marks(index, "comparator") and len(pair := compared_in_results(paper, index)) == 2:
            if rival := next((each for each in arms if pair[1] and each.terms == pair[1].terms != first.terms), None):
                return first, rival
    apart = [each for each in arms if not each.terms & first.terms]
    return first, apart[0] if len(apart) == 1 else None


def _sounds_like_control(name: Treatment) -> int:
    """2 for a word such as `placebo`, and 1 for a weaker one such as `standard`."""
    return 2 * bool(PLACEBO in name.parts or _CONTROL_ARM.find(name.words)) + bool(_STANDARD_ARM.find(name.words))


def _named_control(paper: Treatments, *, is_main_report: bool) -> Treatment | None:
    text = paper.text
    # Without headings, the methods begin where the abstract first speaks of its participants' entry.
    methods = min([*paper.methods("random", "entry", "comparison", "trial", "treated"), _AIM_WITHIN - 2, len(text)])
    hit = _NAMED_CONTROL.find(text.lower, *text.span(0)) or _NAMED_CONTROL.find(text.lower, text.starts[methods], text.starts[-1])
    if not hit or not (is_main_report or PLACEBO in hit.match[0] or "control " in hit.match[0]):
        return None
    return Treatment(Quote(*hit.match.span(), hit.rule.name), hit.match[0], frozenset([PLACEBO] * (PLACEBO in hit.match[0])))
