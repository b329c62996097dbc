"""The words that say whom a study was of."""

from evitier.extraction.study import cues
from evitier.extraction.study.numbers import WORDS
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import by_initial, lazy_regex
from evitier.text.sentences import Span

_PEOPLE = rf"(?:{cues.PEOPLE_WORDS}|patient|man|woman|boy|girl|child|case|male|female)"
_ABBREVIATED = r"\b(?:n?sclcs?|aml|cml|cll|mds|gists?|m?crc|hcc|dlbcl|m?crpc|tnbc|m?rcc|hnscc|gbm|mbc)"
_LAST_DISEASE = lazy_regex(
    rf"(?s:.*)(?:cancers?|omas?|leuka?emias?|tumou?rs?(?! suppressor)|neoplasms?|neoplasia|malignanc(?:y|ies)"
    rf"|diseases?|syndromes?|disorders?|metastas[ie]s|fibrosis|{_ABBREVIATED})\b"
)
_PERSONS = lazy_regex(rf"\b{_PEOPLE}\b")
_NO_MODIFIERS = frozenset(
    "in of for among to from with on the a an and or that these those"
    " this all total were was is we by between"
    " eligible consecutive enrolled included recruited assigned randomized randomised identified analyzed"
    " analysed evaluated studied reviewed report describe present whether some many most unique".split()
).union(WORDS)
_MOST_MODIFIERS = 6
_DESCRIBED = lazy_regex(
    r"(?: \([^()]{0,40}\))?(?: aged [^,.;]{1,30}?)? (?:with|who (?:had|have)|diagnosed with|undergoing) "
)
_PURPOSE = r"(?:[\w-]++ )??(?:treatment|management|therapy|diagnosis|outcomes?|prognosis|risk|detection)"
_IN_TITLE = lazy_regex(
    rf" (?:in|for|among|cases? of) (?!combination|vitro|vivo|situ)(?:the "
    rf"|an? )?(?:{_PURPOSE} (?:of|for|in) )?"
)
_VERB = (
    r"were|was|are|is|will|have|has|had|may|can|remains?|received|underwent|treated|receiving|enrolled|showed"
    r"|participated|admitted|present(?:ed|ing)|undergoing|reveals?|predicts?|based|randomly|using|compared"
)
_LINK = r"who|whose|that|which|at|between|by|in(?! situ)|for|after|on|during|versus|we|they|as|but|from|to"
_ENDING_WORD = by_initial(rf"{_VERB}|{_LINK}|and (?:the|its|their|\d+)")
_ENDS = lazy_regex(rf";|:|\?|\.(?: |$)|--| (?:- |(?:{_ENDING_WORD})\b(?!-))")
# What may follow the disease's name and still describe the patients.
_QUALIFIED = lazy_regex(
    rf"(?: \([^()]*\))?(?:,? (?:with(?:out)?|harbou?ring|carrying|of the|and poor) [^()]*\w| {_PEOPLE}\b.*)"
)
_NO_POPULATION = lazy_regex(r"\b(?:genes|research|trials?|analysis|association|cell lines?|cells|staging)\b")
_MOST_WORDS = 25
_REACH = 260
_MOST_PIECES = 2


def population_of(text: StudyText) -> Span | None:
    """The title's phrase, such as `EGFR-mutated lung cancer`, or the abstract's first `patients with...`."""
    start, end = text.span(0)
    for opening in _IN_TITLE.finditer(text.lower, start, min(end, start + _REACH)):
        if phrase := _phrase(text.lower, opening.end(), opening.end(), end):
            return phrase
    pieces = text.having(cues.PEOPLE | cues.CASE)
    own = [index for index in pieces if text.section(index) not in ("background", "conclusion")]
    own.sort(key=lambda index: not text.piece_cues[index] & (cues.ENTRY | cues.OBSERVED | cues.CASE))
    return next(filter(None, (_described_in(text, index) for index in own[:_MOST_PIECES])), None)


def _described_in(text: StudyText, index: int) -> Span | None:
    lower, (start, end) = text.lower, text.span(index)
    if not (people := _PERSONS.search(lower, start, end)):
        return None
    if people[0] == "case" and lower.startswith(" of ", people.end()):
        at = people.end() + len(" of ")
        return _phrase(lower, at, at, end)
    first = people.start()
    for word in lower[max(start, first - _REACH) : first].split(" ")[-2 : -2 - _MOST_MODIFIERS : -1]:
        opening = word.partition("-")[0]
        if not word or opening in _NO_MODIFIERS or not word[-1].isalnum() or word.replace(",", "").isdigit():
            break
        first -= len(word) + 1
    described = _DESCRIBED.match(lower, people.end(), end)
    return (
        _phrase(lower, first, described.end(), end)
        if described
        else _phrase(lower, first, first, people.end())
    )


def _phrase(lower: str, start: int, after: int, limit: int) -> Span | None:
    """From `start` to the last disease that is named before the clause ends, with what qualifies it."""
    limit = min(limit, after + _REACH)
    if clause_end := _ENDS.search(lower, after, limit):
        limit = clause_end.start()
    if not (disease := _LAST_DISEASE.match(lower, start, limit)):
        return None
    qualified = _QUALIFIED.match(lower, disease.end(), limit)
    phrase = lower[start : qualified.end() if qualified else disease.end()].rstrip(" ,.]")
    is_whole = phrase.count("(") == phrase.count(")") and phrase.count(" ") < _MOST_WORDS
    return (start, start + len(phrase)) if is_whole and not _NO_POPULATION.search(phrase) else None
