"""Where the name of a treatment begins and ends in a sentence, and whether words can be such a name."""

from functools import lru_cache

from evitier.extraction.study.text import StudyText
from evitier.text.patterns import by_initial, lazy_regex
from evitier.text.sentences import Span

MOST_WORDS = 14
_REACH = 220

_AMOUNT = r"\d[\d.,]*[ -]?(?:mg|g|gy|mug|microg|ml|iu|units?)\b(?:/[\w^]+|\(2\))*(?: per \w+)?"
_COUNT = r"(?:\d+|one|two|three|four|five|six|eight|twelve)"
_COURSE = (
    rf"(?:(?:up to )?{_COUNT}[ -](?:[\w-]+ )?(?:cycle|course|week|month|year|day)s? of|for {_COUNT} \w+)"
)
_CARRIER = (
    r"(?:[\w-]+ ){0,2}(?:use|combination|administration|addition|application|doses?|levels|schedules|kinds"
    r"|types|solution|injections?|infusion|amount|consumption|effects?"
    r"|efficacy|safety|effectiveness|impact|role) of"
)
_LEAD_IN = r"to|of|with|receive|either|an?|the|undergo|adding|that|do|does|can|serve as|treatment with"
_OPENING = lazy_regex(
    rf"(?:(?:{_LEAD_IN}|{_COURSE}|{_CARRIER}|{_AMOUNT})\s|\(?(?:[a-c1-3]|i+)\) "
    rf"|(?:arm|group) \w: |[\[\"' ])*+"
)

_STEMS = (
    "improv reduc prevent increas decreas prolong enhanc protect reliev attenuat alleviat provid affect"
    " predict show contribut"
).split()
_AUXILIARY = r"is|are|was|were|has|have|does|did|do|can|may|will"
_VERB = "|".join([*(f"{stem}(?:e?s|ed|e)?" for stem in _STEMS), "lowers", _AUXILIARY])
_PREPOSITION = (
    r"in(?! combination| addition| conjunction)|for|on|as(?! usual)|at"
    r"|after|before|during|per|among|from|until|over"
    r"|to(?<!addition to)(?! \w+(?:mab|nib|therapy))|by(?<!followed by)|of(?! care|(?: \w+'s)? choice)|within"
    r"|between|against|using|according|following|prior|regarding|starting|with(?= either| or)"
)
_SCHEDULE = (
    r"every|once|twice|daily|given|administered|intravenously|orally|subcutaneously|stratified|effects?"
)
_REMARK = r"significantly|performed|designed"
_JOINER = r"versus|vs|or|compared|which|who|that|when|than|but|if|respectively|and (?:\w+ed|were|was|the|its)"
_LIST_GOES_ON = r"[\w-]+,? (?:and|plus) |and [\w-]+[ ,.]"
_PUNCTUATION = rf"\(|\[|\{{|;|:|\?|\]|\.(?: |$)|--|, (?!{_LIST_GOES_ON})"
_ENDING_WORD = by_initial(f"{_PREPOSITION}|{_VERB}|{_SCHEDULE}|{_REMARK}|{_JOINER}")
_ENDS = lazy_regex(rf" (?:(?:{_ENDING_WORD})\b(?!-)|{_AMOUNT}|[(\[{{]|- )|{_PUNCTUATION}")
_ADDED = r"plus|\+|in combination|combined|followed|alone|and [a-z]{7,}"
_GOES_ON = lazy_regex(rf"(?: ?\([^()]{{1,45}}\)| {_AMOUNT}){{1,2}},? (?={_ADDED})")
_DANGLING = (" with", " and", " plus", " the", " a", " either")

_EXAMINES = r"compar\w+|evaluat\w+|assess\w*|investigat\w+|whether|treated with|receiv\w+|trial|study"
_BEGINS = lazy_regex(rf"(?:\b(?:of(?! care)|{_EXAMINES}|between|that|to|in(?! combination)|for|on)|[:;?.]) ")
_PREDICATE = lazy_regex(rf" (?:{_VERB})\b(?!-)")

_WORD = lazy_regex(r"[a-z][a-z0-9]+")
_COMMON = frozenset(
    "a an in of to on or by as at the and with plus for group arm therapy"
    " treatment alone patients cancer breast"
    " trial study randomized randomised versus vs women intervention mg".split()
)
# Words of a study's methods, outcomes and diseases, which no treatment's name holds.
_NOT_TREATMENTS = frozenset(
    "randomized randomised trial trials study studies phase results"
    " analysis outcome outcomes survival quality risk"
    " association relationship patients women men survivors cancer"
    " carcinoma efficacy safety effect effects rate"
    " rates effectiveness incidence toxicity toxicities events response"
    " responses levels rationale design protocol"
    " relevance impact influence evaluate assess determine investigate compare test evaluation this we"
    " was were whether change changes increase ratio adherence predictors"
    " prognostic predictive factors variants"
    " expression biomarkers symptoms prevent prevention improving"
    " reducing preventing promoting density scores"
    " mutations mutation status value significance characteristics is are had recurrence"
    " benefits data approach planned importance alterations specimens previous".split()
)
_ONLY_A_LABEL = lazy_regex(
    r"(?:intervention|experimental|treatment|study|test|active|case)(?: group| arm)?(?: \w)?"
    r"|(?:group|arm|regimen)(?: \w+)?"
    r"|not|one|once|twice|both|\d+-\w+|fixed|different \w+"
)
_TREATMENT_ENDINGS = tuple(
    "nib mab platin taxel rubicin ciclib parib lisib rasib tecan limus zomib domide lutamide trozole citabine"
    " trexed stat clax leucel mustine fenib sertib oxifen strant zolomide"
    " uracil terone mestane dotin degib folfox"
    " folfiri folfirinox ectomy therapy radiation surgery resection"
    " ablation transplantation inhibitor inhibitors"
    " vaccine vaccination intervention training exercise supplementation dissection tki tkis blockade".split()
)
_DRUG_CODE = lazy_regex(r"(?!nct|rs|mir|linc|loc|znf|rnf|gpr|tmem|ccdc)[a-z]{2}(?:[a-z]{1,3}-?|-?\d)\d{3,6}")
_SEPARATORS = lazy_regex("[,.:;()/]")


def name_from(text: StudyText, start: int, limit: int) -> Span | None:
    """The name that opens at `start`, without its article, dose or schedule; None if no treatment's."""
    lower, limit = text.lower, min(limit, start + _REACH)
    if opening := _OPENING.match(lower, start, limit):
        start = opening.end()
    end = _end_from(lower, start, limit)
    while more := _GOES_ON.match(lower, end, limit):
        further = _end_from(lower, more.end(), limit)
        if lower.count(" ", start, further) >= MOST_WORDS:
            break
        end = further
    name = lower[start:end].rstrip(" ,.")
    while name.endswith(_DANGLING):
        name = name.rpartition(" ")[0].rstrip(" ,.")
    words = name.split()
    if not 0 < len(words) <= MOST_WORDS or not _NOT_TREATMENTS.isdisjoint(words) or not name.islower():
        return None
    return None if _ONLY_A_LABEL.fullmatch(name) else (start, start + len(name))


def name_up_to(text: StudyText, limit: int, end: int) -> Span | None:
    """The last name before `end` or, in `X improves survival versus Y`, the subject of that clause."""
    start = max(limit, end - _REACH)
    if predicate := _PREDICATE.search(text.lower, start, end):
        end = predicate.start() if not text.lower.endswith(" to", 0, predicate.start()) else end
    starts = [start, *(match.end() for match in _BEGINS.finditer(text.lower, start, end))]
    return next(filter(None, (name_from(text, place, end) for place in starts[:-4:-1])), None)


def words_of(text: StudyText, span: Span) -> set[str]:
    """The words that tell one treatment from another."""
    return set(_WORD.findall(text.lower, *span)) - _COMMON


def names_treatment(text: StudyText, span: Span) -> bool:
    """Whether the words include a cancer drug or a kind of treatment."""
    return any(map(_holds_treatment, text.lower[span[0] : span[1]].split()))


@lru_cache(maxsize=8192)
def _holds_treatment(word: str) -> bool:
    if word.isalpha():
        return word.endswith(_TREATMENT_ENDINGS)
    parts = _SEPARATORS.split(word)
    return any(part.endswith(_TREATMENT_ENDINGS) or _DRUG_CODE.fullmatch(part) for part in parts)


def _end_from(lower: str, start: int, limit: int) -> int:
    end = _ENDS.search(lower, start, limit)
    return end.start() if end else limit
