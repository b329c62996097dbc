"""The names of endpoints, in words and abbreviated."""

import re
from functools import lru_cache

from evitier.text.headings import any_of
from evitier.text.patterns import lazy_regex

OTHER = ""
"""Stands for something that is measured but is no endpoint of efficacy, such as follow-up or toxicity."""

UNKNOWN = "?"
"""Stands for an event that has no name here, whose ratio is kept without an endpoint."""

_QUALIFIERS = (
    "invasive distant local locoregional loco-regional regional intracranial extracranial cns systemic brain"
    " bone radiographic radiologic radiological imaging-based biochemical psa metabolic second clinical nodal"
).split()
_KINDS_OF_RESPONSE = (
    "overall objective complete partial major pathologic pathological cytogenetic molecular hematologic"
    " hematological haematological tumor tumour confirmed best deep durable"
).split()
_FREE_OF = r"(?:(?:breast|prostate|lung)[ -])?[a-z]++[ -]{1,2}(?:free|specific)"
# The first half of "progression-free and overall survival", or of the reverse.
_ELIDED = (
    r"[a-z]++-(?:free|specific)(?=,| and | or | \()"
    r"|overall(?=(?: \(os\))?(?:,| and| or) [a-z]+[ -]free| \(os)"
)
_SURVIVAL = (
    rf"(?:{_FREE_OF}[ -]|overall[ -]|post-?[a-z]+ |relative |net )?survivals?|[a-z]++-free interval|{_ELIDED}"
)
_TIME_TO = (
    r"time[ -]to[ -](?:(?:disease|tumou?r|first|psa|cns|distant|local) )?(?:progression|recurrence|relapse"
    r"|treatment (?:failure|discontinuation)|next treatment|(?:bone )?metastasis)"
    r"|durations? of (?:(?:the|objective|overall) )?response|(?:response|remission) duration"
)
_RESPONSE = (
    r"(?:complete or partial|partial or complete) (?:response|remission)s?|"
    rf"(?:(?:{any_of(_KINDS_OF_RESPONSE)}|very good)[ -]){{0,4}}(?:responses?|remissions?)"
    r"|disease[ -]control|clinical benefit|(?:local|loco-?regional) control"
)
_EVENT = (
    r"(?:disease )?(?:progression|recurrence|relapse) or death|death or (?:disease )?progression"
    r"|(?:[a-z]++-specific |all-cause |overall )?(?:mortality|death)|recurrence|relapse|progression"
)
IN_WORDS = (
    rf"(?:(?:{any_of(_QUALIFIERS)})(?: or |[ -])){{0,2}}(?:{_SURVIVAL}|{_TIME_TO}|{_RESPONSE}|{_EVENT})\b"
)
"""A pattern for lower-case text."""
FIRST_WORDS = [
    *_QUALIFIERS,
    *_KINDS_OF_RESPONSE,
    *"breast prostate lung post relative net survival time duration response remission very disease".split(),
    *"progression recurrence relapse death all-cause mortality".split(),
]
"""How a name in words can begin, unless it is "X-free" or "X-specific"."""

_ABBREVIATIONS = {
    "OS": "overall survival",
    "MST": "overall survival",
    "PFS": "progression-free survival",
    "rPFS": "radiographic progression-free survival",
    "iPFS": "intracranial progression-free survival",
    "DFS": "disease-free survival",
    "iDFS": "invasive disease-free survival",
    "EFS": "event-free survival",
    "RFS": "recurrence-free survival",
    "DSS": "disease-specific survival",
    "CSS": "cancer-specific survival",
    "DMFS": "distant metastasis-free survival",
    "TTP": "time to progression",
    "TTF": "time to treatment failure",
    "DOR": "duration of response",
    "DoR": "duration of response",
    "ORR": "objective response",
    "RR": "objective response",
    "DCR": "disease control",
    "CBR": "clinical benefit",
    "CR": "complete response",
    "PR": "partial response",
    "pCR": "pathological complete response",
    "MPR": "major pathological response",
}
_MEANS_THE_SAME = {
    **dict.fromkeys(("survival", "overall"), "overall survival"),
    **dict.fromkeys(("mortality", "all-cause mortality", "overall mortality", "all-cause death"), "death"),
    "death or progression": "progression or death",
    **dict.fromkeys(("response", "overall response"), "objective response"),
    **dict.fromkeys(("complete or partial response", "partial or complete response"), "objective response"),
    "response duration": "duration of response",
    "complete pathological response": "pathological complete response",
}
_FILLER = lazy_regex(
    r"\b(?:tumou?r|confirmed|best|the|disease(?= progression| recurrence)"
    r"|objective(?= \w+ )|overall(?=.* re)) "
)
_HYPHENATED = lazy_regex(r" +(free|specific|cause|based)\b")
_LAST_WORD = lazy_regex(
    "surviv|respons|remiss|rate|time|duration|free|progress|recurr|relapse|failure|control|treatment"
    "|discontin|mortality"
)
_ENDS_WITH_NAME = lazy_regex(rf"\b({IN_WORDS})(?: (?:rates?|times?))? ?$")
_KIND_BEFORE_TIME = lazy_regex(r"([a-z]+[ -](?:free|specific)) \w+[ -]year $")
_DESCRIBES_PATIENTS = (
    "who had a ",
    "had had a ",
    "who achieved ",
    "who achieved a ",
    "ts with a ",
    "without a ",
)
_BENCHMARKS = ("target ", "expected ", "anticipated ", "null ", "unacceptable ", "loss of ")
_NARROWS = frozenset([*_QUALIFIERS, "ic"])
_NEUTRAL = lazy_regex(
    r"|.*(?:(?<!-relat)(?<!-associat)ed|er|[ae]nt|ing|rior|ly|[\d\W])|an?|the|of|for|and|or|in|to|on|was|were|had|no|with|that|their"
    r"|high|low|good|poor|total"
)


@lru_cache(maxsize=1024)
def named(words: str) -> str:
    """The usual name of the endpoint that lower-case `words` stand for."""
    name = _HYPHENATED.sub(r"-\1", _FILLER.sub("", words.replace("-", " ")))
    name = re.sub(r"(survival|response|remission|duration)s\b", r"\1", name)
    name = name.replace("pathologic ", "pathological ")
    if name.endswith(("-free", "-specific")):
        name += " survival"
    name = re.sub(r"\b(?:cns|psa)\b", lambda word: word[0].upper(), name)
    return _MEANS_THE_SAME.get(name, name)


def abbreviated(short: str, abstract: str) -> str | None:
    """The endpoint that `short` stands for: as the abstract defines it, else as the field uses it."""
    if short.endswith("AE"):
        return OTHER
    usual = _ABBREVIATIONS.get(short) or _ABBREVIATIONS.get(short.removeprefix("m"))
    at = abstract.find(f"({short})")
    if at < 0:
        at = abstract.find(f"[{short}]")
    return usual if at < 0 else _defined(abstract[max(at - 56, 0) : at], short, usual)


@lru_cache(maxsize=256)
def _defined(before: str, short: str, usual: str | None) -> str | None:
    before = before.lower().replace("‐", "-").replace("‑", "-")
    if usual and (usual in before[-len(usual) - 7 :]) and short.removeprefix("m") in ("OS", "PFS", "ORR"):
        return usual
    if _LAST_WORD.search(before[-18:]) and (match := _ENDS_WITH_NAME.search(before)):
        return named(match[1])
    if before.endswith(("survival ", "rate ", "free ", "overall ")):
        return usual or OTHER
    return OTHER if short[:2] == "TT" else None


def spelt_out(words: str, before: str) -> str | None:
    """The endpoint that lower-case `words` name after the words `before`; None if they report nothing."""
    if words == "survival" and (kind := _KIND_BEFORE_TIME.search(before)):
        return named(kind[1])
    if before.endswith(_DESCRIBES_PATIENTS) and is_response(words):
        return UNKNOWN
    if before.endswith(_BENCHMARKS):
        return OTHER
    if words.startswith(("response", "mortality", "death")) and " " not in words:
        if before.endswith(("evaluated for ", "able for ", "assessed for ")):
            return None
        # "Cardiac death" and "spleen response" are not what the bare words mean.
        if not _NEUTRAL.fullmatch(_last_word(before)):
            return UNKNOWN
    return named(words)


def qualified(name: str, before: str) -> str:
    """An abbreviation's endpoint as the lower-case words `before` it narrow it, as in "intracranial ORR"."""
    if before.endswith(_BENCHMARKS):
        return OTHER
    word = _last_word(before)
    if word in _NARROWS and word not in name.lower():
        return named(f"{'intracranial' if word == 'ic' else word} {name.lower()}")
    return name


def _last_word(text: str) -> str:
    return text.rstrip(" -").rpartition(" ")[2].lstrip("([")


def hazard_of(event: str) -> str:
    """The hazard of an event is that of the time to it, though their rates are opposites."""
    return (
        "overall survival"
        if event == "death"
        else event.replace("progression or death", _ABBREVIATIONS["PFS"])
    )


def is_timed(endpoint: str) -> bool:
    """Whether it is a time to an event, which has a median and a hazard."""
    return endpoint.endswith(("survival", "interval")) or "time to" in endpoint or "duration" in endpoint


def is_response(endpoint: str) -> bool:
    """Whether it is a share of patients whose tumour responded."""
    return endpoint.endswith(("response", "remission", "control", "benefit")) and not is_timed(endpoint)
