"""The arms that one sentence sets against each other."""

import re
from itertools import pairwise

from evitier.extraction.study.excerpt import Excerpt
from evitier.extraction.study.rules import Hit, Rules
from evitier.extraction.study.treatments import MOST_WORDS, Treatment, Treatments
from evitier.text.sentences import Span

Arms = list[Treatment | None]
"""In the sentence's order; None stands for an arm whose name was not understood."""

_OPTIONAL, _VERSUS, _COMPARING = Rules("optional"), Rules("versus"), Rules("comparing")
_IN_RESULTS = Rules("compared in results")
_ALLOCATION, _FIRST_ARM, _NEXT_ARM, _CHOICE = Rules("allocation"), Rules("first arm"), Rules("next arm"), Rules("choice")
_MOST_WORDS_BESIDE = 4
_NEXT_TO = 45


def compared_in(paper: Treatments, index: int) -> Arms:
    """The sides of `A versus B`, `comparing A with B` or `B with or without A`."""
    sentence = paper.sentence(index)
    lower = sentence.lower
    versus, optional = _VERSUS.find(lower), _OPTIONAL.find(lower)
    if optional and not (versus and not optional.match.start() <= versus.match.start() < optional.match.end()):
        return _added_to(paper, sentence, paper.name_up_to(sentence, optional.match.start(), optional.rule.name), optional)
    if versus:
        gaps = [match.span() for _, match in _VERSUS.find_all(lower)]
        first = paper.name_up_to(sentence, min(each.match.start() for each in (versus, optional) if each), versus.rule.name)
        return [first, *_further_arms(paper, sentence, gaps, [], versus.rule.name)]
    if hit := _COMPARING.find(lower):
        first, second = _sides(paper, sentence, hit)
        # In "comparing doses in women treated with X", X is no arm.
        is_next = first and sentence.origin(hit.match.end("first") - 1) - first.quote.end < _NEXT_TO
        return [first, second if is_next or not first else None]
    # A title such as "A or B for lung cancer".
    regimens = [] if index else list(paper.regimens(0, "A or B"))[:2]
    gaps = [paper.text.lower[one.quote.end : other.quote.start] for one, other in pairwise(regimens)]
    return list(regimens) if gaps == [" or "] and not regimens[0].links else []


def compared_in_results(paper: Treatments, index: int) -> Arms:
    hit = _IN_RESULTS.find(paper.sentence(index).lower)
    sides = _sides(paper, paper.sentence(index), hit) if hit else []
    return sides if all(each and not each.has_unknown_part and each.words.count(" ") < 4 + 2 * each.links for each in sides) else []


def assigned_in(paper: Treatments, index: int) -> Arms:
    """The arms, if the sentence tells who was assigned to what."""
    sentence = paper.sentence(index)
    lower = sentence.lower
    verb = _ALLOCATION.find(lower)
    if not verb or not (opening := _FIRST_ARM.find(lower, verb.match.end())):
        return []
    rule, start = verb.rule.name, opening.match.end()
    gap = _NEXT_ARM.find(lower, start)
    if (optional := _OPTIONAL.find(lower, start)) and not (gap and gap.match.start() < optional.match.start()):
        return _added_to(paper, sentence, paper.name_from(sentence, start, optional.match.start(), rule), optional)
    choices = [match.span() for _, match in _CHOICE.find_all(lower, start)]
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
    listed = lower[start : gaps[0][0]].split(", ")
    if len(listed) > 1 and " and " not in f" {listed[-1]}" and (lower[gaps[0][0]] == "," or paper.has_several_arms):
        commas = [at for at in range(start, gaps[0][0]) if lower.startswith(", ", at)]
        gaps = [(at, at + 2) for at in commas] + gaps
    return [_arm(paper, sentence, start, gaps[0][0], choices, rule), *_further_arms(paper, sentence, gaps, choices, rule)]


def _further_arms(paper: Treatments, sentence: Excerpt, gaps: list[Span], choices: list[Span], rule: str) -> Arms:
    """The name after each gap, for as long as each runs up to the next gap."""
    arms: Arms = []
    for (_, start), (end, _) in pairwise([*gaps, (len(sentence.lower), 0)]):
        arms.append(name := _arm(paper, sentence, start, end, choices, rule))
        if sentence.lower.count(" ", start, end) > (name.words.count(" ") if name else 0) + _MOST_WORDS_BESIDE:
            break
    return arms


def _arm(
    paper: Treatments, sentence: Excerpt, start: int, end: int, choices: list[Span], rule: str
) -> Treatment | None:
    """A name that runs into a choice of drugs takes all of it."""
    name = paper.name_from(sentence, start, end, rule)
    if name:
        first = sentence.lower.index(name.words, start)
        for opens, closes in choices:
            if first <= opens <= first + len(name.words) + 1:
                return paper.treatment(sentence, first, closes, rule)
    return name


def _sides(paper: Treatments, sentence: Excerpt, hit: Hit) -> Arms:
    spans = hit.match.span("first"), (hit.match.end(), len(sentence.lower))
    return [paper.name_from(sentence, *span, hit.rule.name) for span in spans]


def _added_to(paper: Treatments, sentence: Excerpt, base: Treatment | None, optional: Hit) -> Arms:
    """Quotes all of `B with or without A`, since A alone would read as if it had replaced B."""
    added = paper.name_from(sentence, optional.match.end(), len(sentence.lower), optional.rule.name)
    if not (base and added):
        return [None, None]
    if added.words.count(" ") + base.words.count(" ") + len("with or without".split()) >= MOST_WORDS:
        return [added, base]
    quote = base.quote._replace(end=added.quote.end, rule=optional.rule.name)
    return [Treatment(quote, f"{base.words} with or without {added.words}", base.parts | added.parts, not (base.parts and added.parts)), base]
