"""The arms that one sentence sets against each other."""

import re
from itertools import pairwise

from evitier.extraction.study.regimens import RegimenPhrases
from evitier.extraction.study.rules import Hit, find, find_all
from evitier.extraction.study.treatments import Treatment, TreatmentSentence
from evitier.text.sentences import Span

Arms = list[Treatment | None]
"""In the sentence's order; None stands for an arm whose name was not understood."""

_MOST_WORDS_BESIDE = 4


def compared_in(sentence: TreatmentSentence) -> Arms:
    """The sides of `A versus B`, `comparing A with B` or `B with or without A`."""
    optional = find("optional", sentence.lower)
    # "With versus without" is no comparison of its own.
    inside = range(*optional.match.span()) if optional else ()
    if (versus := find("versus", sentence.lower)) and versus.match.start() not in inside:
        gaps = [match.span() for match in find_all("versus", sentence.lower)]
        first = sentence.name_up_to(versus.rule.name, min([versus.match.start(), *inside]))
        return [first, *_further_arms(sentence, versus.rule.name, gaps, [])]
    if optional:
        return _added_to(sentence, sentence.name_up_to(optional.rule.name, optional.match.start()), optional)
    if hit := find("comparing", sentence.lower):
        return _sides(sentence, hit)
    return []


def compared_in_title(paper: RegimenPhrases) -> Arms:
    """A title may also be "A or B for lung cancer"."""
    if 0 not in paper.readable:
        return []
    if (arms := compared_in(paper.sentence(0))) or len(paper.titled) < 2:
        return arms
    first, second = (each.by("regimens in the title") for each in paper.titled[:2])
    is_choice = paper.text.lower[first.quote.end : second.quote.start] == " or " and not first.links
    return [first, second] if is_choice else []


def compared_in_results(sentence: TreatmentSentence) -> Arms:
    """Only names with few words beside their drugs."""
    hit = find("compared in results", sentence.lower)
    sides = _sides(sentence, hit) if hit else []
    plain = [each for each in sides if each and not each.has_unknown_part]
    return (
        sides
        if sum(each.words.count(" ") < _MOST_WORDS_BESIDE + 2 * each.links for each in plain) == 2
        else []
    )


def assigned_in(paper: RegimenPhrases, index: int) -> Arms:
    """The arms, if the sentence tells who was assigned to what."""
    if not find("allocation", paper.text.piece(index)):
        return []
    sentence = paper.sentence(index)
    lower, verb = sentence.lower, find("allocation", sentence.lower)
    if not verb or not (opening := find("first arm", lower, verb.match.end())):
        return []
    rule, start = verb.rule.name, opening.match.end()
    gap, optional = find("next arm", lower, start), find("optional", lower, start)
    if optional and not (gap and gap.match.start() < optional.match.start()):
        return _added_to(sentence, sentence.name_from(rule, start, optional.match.start()), optional)
    choices = [match.span() for match in find_all("choice", lower, start)]
    gaps = [each.span() for each in gap.rule.regex.finditer(lower, start)] if gap else []
    if outside := [each for each in gaps if not any(first < each[0] < last for first, last in choices)]:
        gaps = outside
    elif gaps:  # "with either A or B" was the allocation itself
        start, choices = max(start, lower.rfind("either ", start, gaps[0][0])), []
    else:  # "A (n = 40) and B (n = 40)"
        joints = (match.span() for match in re.finditer(",? and ", lower) if match.start() > start)
        gaps = [each for each in joints if paper.text.lower[sentence.origin(each[0]) - 1] == ")"][-1:]
    if not gaps:
        return []
    # "A, B, or C" lists arms, and "A, B, and C or D" a regimen.
    commas = [match.span() for match in find_all("comma of a list", lower, start, gaps[0][0])]
    commas = [each for each in commas if sentence.name_from(rule, each[1], gaps[0][0])]
    is_list = commas and " and " not in lower[commas[-1][0] : gaps[0][0]]
    if is_list and (lower[gaps[0][0]] == "," or paper.has_several_arms):
        gaps = commas + gaps
    return [_arm(sentence, rule, (start, gaps[0][0]), choices), *_further_arms(sentence, rule, gaps, choices)]


def _further_arms(sentence: TreatmentSentence, rule: str, gaps: list[Span], choices: list[Span]) -> Arms:
    """The name after each gap, for as long as each runs up to the next gap."""
    arms: Arms = []
    for (_, start), (end, _) in pairwise([*gaps, (len(sentence.lower), 0)]):
        arms.append(name := _arm(sentence, rule, (start, end), choices))
        if (
            sentence.lower.count(" ", start, end) - (name.words.count(" ") if name else 0)
            > _MOST_WORDS_BESIDE
        ):
            break
    return arms


def _arm(sentence: TreatmentSentence, rule: str, span: Span, choices: list[Span]) -> Treatment | None:
    """A name that runs into a choice of drugs takes all of it."""
    if name := sentence.name_from(rule, *span):
        start = sentence.lower.index(name.words, span[0])
        end = start + len(name.words)
        for opens, closes in choices:
            if start <= opens <= end + 1:
                return sentence.treatment(rule, start, max(end, closes))
        # In "A versus B or C", the "or" does not part the arms.
        gap = name.alternative and rule == "A versus B" and find("alternative", sentence.lower, end)
        if gap and (rest := sentence.name_from(rule, gap.match.end())):
            return sentence.treatment(rule, start, sentence.lower.index(rest.words, end) + len(rest.words))
    return name


def _sides(sentence: TreatmentSentence, hit: Hit) -> Arms:
    rule, match = hit
    return [sentence.name_from(rule.name, *match.span("first")), sentence.name_from(rule.name, match.end())]


def _added_to(sentence: TreatmentSentence, base: Treatment | None, optional: Hit) -> Arms:
    """Quotes all of `B with or without A`, since A alone would read as if it had replaced B."""
    if not base or not (added := sentence.name_from(optional.rule.name, optional.match.end())):
        return [None, None]
    words = f"{base.words} with or without {added.words}"
    quote = added.quote._replace(start=base.quote.start)
    return [Treatment(quote, words, base.parts | added.parts, not (base.parts and added.parts)), base]
