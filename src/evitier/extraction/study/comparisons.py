"""The arms that one sentence sets against each other."""

from itertools import pairwise

from evitier.extraction.study.excerpt import Excerpt
from evitier.extraction.study.rules import Hit, Rules
from evitier.extraction.study.treatments import Treatment, Treatments

Arms = list[Treatment | None]
"""In the sentence's order; None stands for an arm whose name was not understood."""

_OPTIONAL, _VERSUS, _COMPARING = Rules("optional"), Rules("versus"), Rules("comparing")
_IN_RESULTS = Rules("compared in results")
_ALLOCATION, _FIRST_ARM, _NEXT_ARM, _CHOICE = Rules("allocation"), Rules("first arm"), Rules("next arm"), Rules("choice")


def compared_in(paper: Treatments, index: int) -> Arms:
    """The sides of `A versus B`, `comparing A with B` or `B with or without A`."""
    sentence = paper.sentence(index)
    lower, end = sentence.lower, len(sentence.lower)
    versus, optional = _VERSUS.find(lower), _OPTIONAL.find(lower)
    if optional and not (versus and versus.match.start() >= optional.match.end()):
        return _added_to(paper, sentence, paper.name_up_to(sentence, optional.match.start(), optional.rule.name), optional)
    if versus:
        first = paper.name_up_to(sentence, (optional or versus).match.start(), versus.rule.name)
        others = (match.end() for _, match in _VERSUS.find_all(lower))
        return [first, *(paper.name_from(sentence, start, end, versus.rule.name) for start in others)]
    if hit := _COMPARING.find(lower):
        return _sides(paper, sentence, hit)
    # A title such as "A or B for lung cancer".
    regimens = [] if index else list(paper.regimens(0, "A or B"))[:2]
    gaps = [paper.text.lower[one.quote.end : other.quote.start] for one, other in pairwise(regimens)]
    return list(regimens) if gaps == [" or "] else []


def compared_in_results(paper: Treatments, index: int) -> Arms:
    hit = _IN_RESULTS.find(paper.sentence(index).lower)
    return _sides(paper, paper.sentence(index), hit) if hit else []


def assigned_in(paper: Treatments, index: int) -> Arms:
    """The arms, if the sentence tells who was assigned to what."""
    sentence = paper.sentence(index)
    lower, end = sentence.lower, len(sentence.lower)
    verb = _ALLOCATION.find(lower)
    if not verb or not (gap := _NEXT_ARM.find(lower, verb.match.end())):
        return []
    openings = [match.end() for _, match in _FIRST_ARM.find_all(lower, verb.match.end())]
    if not openings:
        return []
    rule, start = verb.rule.name, openings[0]
    if optional := _OPTIONAL.find(lower, start):
        return _added_to(paper, sentence, paper.name_from(sentence, start, optional.match.start(), rule), optional)
    choices = [match.span() for _, match in _CHOICE.find_all(lower, start)]
    gap = _NEXT_ARM.find(lower, start) or gap
    gaps = [each.span() for each in gap.rule.regex.finditer(lower, start)]
    gaps = [each for each in gaps if not any(first < each[0] < last for first, last in choices)]
    if not gaps:
        return []
    # "A, B, or C" lists arms, and "A, B, and C or D" a regimen.
    listed = lower[start : gaps[0][0]].split(", ")
    if len(listed) > 1 and " and " not in f" {listed[-1]}" and (lower[gaps[0][0]] == "," or ":1:" in lower):
        commas = [at for at in range(start, gaps[0][0]) if lower.startswith(", ", at)]
        gaps = [(at, at + 2) for at in commas] + gaps
    edges = [start, *(edge for each in gaps for edge in each), end]
    return [_arm(paper, sentence, *span, choices, rule) for span in zip(edges[::2], edges[1::2], strict=True)]


def _arm(
    paper: Treatments, sentence: Excerpt, start: int, end: int, choices: list[tuple[int, int]], rule: str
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
        return [added, base]
    quote = base.quote._replace(end=added.quote.end, rule=optional.rule.name)
    return [Treatment(quote, f"{base.words} with or without {added.words}", base.parts | added.parts), base]
