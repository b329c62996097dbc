"""Gather a sentence's numbers under the endpoints that they measure."""

from dataclasses import dataclass, field

from evitier.extraction.study.effects import endpoints
from evitier.extraction.study.effects.groups import VERSUS, without_asides
from evitier.extraction.study.effects.marks import Landmark
from evitier.text.patterns import lazy_regex

# The words that may stand between two marks, in lower case and without their asides.
_MODIFIER = r"the|an?|median|estimated|[\w.]+[- ](?:year|month)s?|longer|shorter|worse|better|poorer|improved"
_LISTS_ENDPOINTS = lazy_regex(
    r"(?: (?:rates?|times?))?(?:,? (?:and|or|nor|and/or|as well as|plus) |, | ?[/+] ?)"
    rf"(?:in |for )?(?:(?:{_MODIFIER}) )*"
)
_ABBREVIATES = lazy_regex(r"(?: rates?| times?)? ?[(\[]")
_GLOSS = lazy_regex(r"\([^()\d]{1,90}\) (?:was|were|of|rate)")
_COUNTED = r"(?:\w+(?: of |/)(?:the )?)?\w+(?: \w+)?? ?(?:patients )?[(\[]"
_INTRODUCES = lazy_regex(
    r"(?:^|\b(?:was|were|is|of|being|reached|rates?|times?|medians?|survival|m?os|[a-z]{1,3}fs)|[:=,;(\[\])])"
    r"(?: (?:significantly )?(?:only|also|estimated (?:at|to be)|found (?:as|to be)|\w+er at|\w+ed to)"
    rf"| {_COUNTED})? ?$"
)
_SEEN = r"(?:was|were) (?:observed|achieved|seen|noted|reported|obtained)|occurred"
_SEEN_IN = lazy_regex(rf" (?:{_SEEN}) (?:in|by) (?:{_COUNTED})?")
_NO_LEVEL = lazy_regex(
    r" (?:below|above|exceed\w*|expected|anticipated|target\w*|threshold|by a) | improvement \($"
    # A label, as in "rates: TT, 91%", names a group.
    r"|[:;(] ?(?!median|rates?|survival|os|\w+fs|\w*rr|cr)[\w+-]+[,:] $"
)
_SHORT_LINK = lazy_regex(r" ?(?:was |were |of |[(\[,:=] ?)?")
_JOINS = lazy_regex(
    r"(?:[^()\[\]]{0,40}\)(?= of | patients| in | on | with ))?(?P<whose>[^;:()\[\]]{0,130}?)"
    rf"(?:(?:,? |^)(?:(?P<versus>{VERSUS})|and|but)|[,;]) (?:(?:only|a median of) )?"
    r"(?:(?:in )?\w+(?: of \d+)? (?:patients )?[(\[])?"
)
_JOINS_BRACKETS = lazy_regex(rf"[^()]*\),? {VERSUS} [^;:()]{{3,110}}\((?:median[ ,:]{{1,2}})?")
_RATIO_FOR = lazy_regex(r"[^a-z]{0,6}(?:p ?[^a-z]{2,12})? for (?:the )?")
_HAS_VERB = lazy_regex(r"(?<!who )\b(?:was|were|had|rates?|respectively)\b")
_MEASURES_SOMETHING_ELSE = lazy_regex(
    r" (?:of (?!\d)|(?:patients )?(?:had|were|achieved|experienced)\b|lower|higher|longer|reduc|increase"
    r"|to \d)|-\d"
)
# A share before its endpoint: "12 (40%) of 30 patients had a response", or "a 40% response rate".
_HAD = lazy_regex(
    r"(?:[^()\[\]]{0,50}[)\]])?(?: of (?:the )?(?:\d+ )?)? ?"
    r"(?:(?:\w+ )?(?:patients|participants) (?:(?!who )[\w+-]+ ){0,8}?)?"
    r"(?:had|achieved|experienced|showed) (?:an? )?| "
)


@dataclass(slots=True)
class Statement:
    """One or more endpoints, and the numbers and ratios that follow them."""

    endpoints: list[Landmark]
    times: list[str] = field(default_factory=list)
    numbers: list[Landmark] = field(default_factory=list)
    versus: list[bool] = field(default_factory=list)
    """For each number, whether it is set against the one before it."""
    ratios: list[Landmark] = field(default_factory=list)
    closed: bool = False
    """Whether it takes no more numbers, since one was passed over."""


def statements_in(marks: list[Landmark], lower: str) -> list[Statement]:
    """The statements of a sentence, from its `marks` and its text in lower case."""
    statements = [Statement([])]
    times: list[Landmark] = []
    loose: Landmark | None = None
    for mark in marks:
        current = statements[-1]
        if mark.kind == "time":
            if _dates(current, mark, lower):
                current.times.append(mark.name)
            else:
                times.append(mark)
        elif mark.kind == "endpoint":
            if current.ratios and _names_last_ratio(current.ratios[-1], mark, lower):
                unknown = Landmark("endpoint", mark.end, mark.end, endpoints.UNKNOWN)
                statements += Statement([mark], ratios=[current.ratios.pop()]), Statement([unknown])
            elif not _extend(current, mark, lower):
                current = Statement([mark])
                statements.append(current)
                if (
                    loose
                    and endpoints.is_response(mark.name)
                    and _HAD.fullmatch(lower, loose.end, mark.start)
                ):
                    current.numbers, current.versus = [loose], [False]
                    current.closed = True
            current.times += [time.name for time in times]
            times, loose = [], None
        elif mark.kind == "ratio":
            _governing(statements, mark, lower).ratios.append(mark)
        elif times or not _add_number(current, mark, lower):
            loose = mark if mark.name == "%" else loose
            if mark.name and current.endpoints and not _in_aside(current, mark, lower):
                current.closed = True
    return statements


def _names_last_ratio(ratio: Landmark, endpoint: Landmark, lower: str) -> bool:
    return bool(_RATIO_FOR.fullmatch(lower, ratio.quoted_end, endpoint.start))


def _in_aside(statement: Statement, number: Landmark, lower: str) -> bool:
    between = without_asides(lower[(statement.numbers or statement.endpoints)[-1].end : number.start])
    return "(" in between or "[" in between


def _dates(statement: Statement, time: Landmark, lower: str) -> bool:
    """Whether `time` belongs to the endpoint before it, as in "survival at 2 years", and not to the next."""
    if not statement.endpoints or not lower.startswith(("at ", "after ", "by "), time.start):
        return False
    return not statement.numbers or not without_asides(lower[statement.numbers[-1].end : time.start]).strip(
        " ,"
    )


def _extend(statement: Statement, mark: Landmark, lower: str) -> bool:
    """Take `mark` into the statement, if it repeats its endpoint or adds to a list of them."""
    if not statement.endpoints or statement.numbers or statement.ratios:
        return False
    last = statement.endpoints[-1]
    between = lower[last.end : mark.start]
    if _ABBREVIATES.fullmatch(between) and last.name in (mark.name, endpoints.UNKNOWN):
        if lower[mark.end : mark.end + 1] in (")", "]"):
            last.end = mark.end + 1
        return True
    opened = lower.rfind("(", last.end, mark.start)
    if opened == last.end + 1 and (gloss := _GLOSS.match(lower, opened)) and gloss.end() > mark.start:
        return True
    if _LISTS_ENDPOINTS.fullmatch(without_asides(between)):
        if mark.name != last.name or statement.times:
            statement.endpoints.append(mark)
        else:
            statement.endpoints[-1] = mark
        return True
    if not last.name and between in (" for ", " of ", " time for ", " in "):
        return True
    if not last.name or not mark.name:
        return False
    # "Overall survival was longer (median survival, ...", or "survival after relapse".
    is_vague = lower[mark.start : mark.end] in ("survival", "relapse", "recurrence", "progression", "death")
    is_vaguer = is_vague and last.name.endswith("survival")
    if is_vaguer and len(statement.endpoints) == 1 and "(" in between:
        return True
    if between.endswith(
        (" after ", " from ", " with ", " with a ", " without ", " achieving ", " achieved ")
    ):
        statement.endpoints = [Landmark("endpoint", last.start, mark.end, endpoints.OTHER)]
        return True
    return False


def _governing(statements: list[Statement], ratio: Landmark, lower: str) -> Statement:
    """The last statement that did not end with a bracket before `ratio`. A difference yields to its own."""
    for statement in reversed(statements[1:]):
        last = statement.endpoints[-1]
        if lower.startswith(("difference", "follow"), last.start):
            continue
        between = without_asides(lower[last.end : ratio.start])
        if ")" not in between and "]" not in between:
            return statement
        if statement.ratios:
            break
    return statements[0]


def _add_number(statement: Statement, number: Landmark, lower: str) -> bool:
    is_named = not statement.numbers and lower.endswith(("(median ", "(median, "), 0, number.start)
    if not statement.endpoints or (statement.closed and not is_named):
        return False
    if not statement.numbers:
        if not _introduces(statement, number, lower):
            return False
        versus = False
    else:
        between = without_asides(lower[statement.numbers[-1].end : number.start])
        if _JOINS_BRACKETS.fullmatch(between):
            versus = True
        elif (join := _JOINS.fullmatch(between)) and not _HAS_VERB.search(join["whose"]):
            versus = bool(join["versus"])
        else:
            return False
        if not versus and _MEASURES_SOMETHING_ELSE.match(lower, number.end):
            return False
    statement.numbers.append(number)
    statement.versus.append(versus)
    return True


def _introduces(statement: Statement, number: Landmark, lower: str) -> bool:
    """Whether the words between an endpoint and `number` make that its first value."""
    endpoint = statement.endpoints[-1]
    between = without_asides(lower[endpoint.end : number.start])
    is_response = endpoints.is_response(endpoint.name)
    if is_response and _SEEN_IN.fullmatch(between):
        return number.name == "%"
    if (
        ")" in between
        or "]" in between
        or len(between) > 170
        or _MEASURES_SOMETHING_ELSE.match(lower, number.end)
    ):
        return False
    if _NO_LEVEL.search(between):
        return False
    if statement.ratios and ")" in lower[statement.ratios[-1].end : number.start]:
        return False
    is_rate = between.startswith(" rate") or lower.endswith(("rr", "dcr", "cbr"), 0, endpoint.end)
    if is_response and not is_rate and not lower.endswith(("rate of ", "rates of "), 0, endpoint.start):
        return bool(_SHORT_LINK.fullmatch(between)) and not lower.endswith("as ", 0, endpoint.start)
    # Far from its endpoint, a share alone in brackets counts patients.
    if (
        number.name == "%"
        and between.endswith("(")
        and lower.startswith(")", number.end)
        and len(between) > 70
    ):
        return False
    return bool(_INTRODUCES.search(between[-45:]))
