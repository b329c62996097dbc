"""The words that say whom a study was of."""

from evitier.extraction.study.rules import find, rules_of
from evitier.extraction.study.text import Quote, StudyText

_MOST_WORDS = 25
_REACH = 260
_MOST_PIECES = 2


def population_of(text: StudyText) -> Quote | None:
    """The title's phrase, such as `EGFR-mutated lung cancer`, or the abstract's first `patients with...`."""
    start, end = text.span(0)
    [rule] = rules_of("population in a title")
    for opening in rule.regex.finditer(text.lower, start, min(end, start + _REACH)):
        if phrase := _phrase(text.lower, opening.end(), opening.end(), end, rule.name):
            return phrase
    own = [
        each
        for each in text.having("people", "case")
        if text.sections[each] not in ("background", "conclusion")
    ]
    own.sort(key=lambda index: not text.piece_has(index, "entry", "observed", "case"))
    return next(filter(None, (_described_in(text, index) for index in own[:_MOST_PIECES])), None)


def _described_in(text: StudyText, index: int) -> Quote | None:
    lower, (start, end) = text.lower, text.span(index)
    if not (hit := find("people described", lower, start, end)):
        return None
    rule, people = hit
    if not people["people"]:
        return _phrase(lower, people.end(), people.end(), end, rule.name)
    described = find("description", lower, max(start, people.start() - _REACH // 3), people.start())
    first = described.match.start() if described else people.start()
    if people["with"]:
        return _phrase(lower, first, people.end(), end, rule.name)
    return _phrase(lower, first, first, people.end(), rule.name)


def _phrase(lower: str, start: int, after: int, limit: int, rule: str) -> Quote | None:
    """From `start` to the last disease that is named before the clause which goes on at `after` ends."""
    limit = min(limit, after + _REACH)
    if clause_end := find("end of population", lower, after, limit):
        limit = clause_end.match.start()
    if not (hit := find("population", lower, start, limit)):
        return None
    phrase = hit.match[0].rstrip(" ,.]")
    is_whole = phrase.count("(") == phrase.count(")") and phrase.count(" ") < _MOST_WORDS
    return Quote(start, start + len(phrase), rule) if is_whole and not find("no population", phrase) else None
