"""Tell what a paper says of its own study from what it says of earlier and future ones."""

from evitier.extraction.study import cues
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex

_WANTED = (
    r"(?:is|are|be|urgently|still|now) (?:needed|warranted|required|necessary|planned|lacking|awaited)"
    r"|warrants?|needs? (?:for|to)|should|future|remains? to|(?:basis|rationale) for"
    r"|further (?:\w+ )?(?:stud|investigat|evaluat|test)"
)
_UNDER_WAY = r"(?:is|are) (?:currently |now )?(?:ongoing|underway|under way|being)|as part of an? exp"
_EARLIER = (
    r"(?:previous|prior|earlier|recent|preceding|published)(?:ly)?,? (?:[\w-]+ ){0,2}"
    r"(?:phase|randomi|trial|stud|show|report|demonstrat)|(?:has|have) (?:shown|demonstrated)"
)
_ELSEWHERE = lazy_regex(rf"\b(?:{_WANTED}|{_UNDER_WAY}|{_EARLIER})")
_KNOWN_RESULT = lazy_regex(r"\b(?:showed|shown|demonstrated|suggested|improved|approved|based on|led to)\b")
_THIS_PAPER = lazy_regex(r"\b(?:this|we|our|here|present|current|aim|aimed|purpose|objective|was to)\b")
_THIS_TRIAL = lazy_regex(r"\b(?:this|our|present)\b(?: [\w,-]+){0,4} (?:phase|random)")
_OPENING_SENTENCES = 2

_ASSIGN = r"(?:assign|allocat|divid|distribut|receiv|placed|separat|split|treat|given|group|enrol|classif)"
_AS_A_VERB = r"(?= (?:to|into|between|in a|\(?\d|at a|\w+ly|patients|women|participants|subjects)\b|[.;:])"
_ALLOCATION = lazy_regex(
    rf"random(?:ly,? (?:and \w+ |\(\d:\d\) )?{_ASSIGN}| (?:assignment|allocation)"
    rf"|i[sz]ed{_AS_A_VERB}|i[sz]ation)"
    r"|(?:were|was|are|been|we|is) (?:\w+ly |then |all )?randomi[sz]ed"
    r"|(?:assigned|allocated|divided) (?:at )?random"
)
_RANDOMISED_TRIAL = lazy_regex(
    r"randomi[sz]ed(?<!\bno randomi.ed)(?:[ ,/-]+(?!trials|studies)[\w()]++){0,12}?[ ,]+"
    r"(?:trial|study|design|comparison|experiment|phase)\b(?! \w+ (?:trials|studies))"
)
_IN_OTHER_WORDS = lazy_regex(
    r"\brct\b|\btrial\W+(?:\w+ ){0,2}randomi[sz]ed"
    r"|\b(?:from|in|of|on) (?:the )?(?:two|three|four|five|[2-5]) (?:[\w,-]+ ){0,5}randomi[sz]ed"
)
_DATA_SPLIT = (
    r"(?:training|validation|test(?:ing)?|derivation|development|discovery|modell?ing) "
    r"(?:and \w+ )?(?:sets?|cohorts?|data|samples?)|training\b.{0,60}\b(?:test|validation)"
)
_ANIMALS = r"(?:mice|rats|animals|rabbits|pigs)\b"
_NOT_OF_PATIENTS = lazy_regex(
    rf"\W(?:{_DATA_SPLIT}|mendelian|(?:non[ -]?|not |un|without )randomi|{_ANIMALS})"
)


def is_own(text: StudyText, index: int) -> bool:
    """Whether a piece that names a kind of study is likely to mean the paper's own."""
    section, piece = text.section(index), text.piece(index)
    if section in ("title", "design", "methods", "notice"):
        return True
    if _ELSEWHERE.search(piece):
        return False
    if section == "conclusion" or index == len(text) - 1 > _OPENING_SENTENCES:
        return bool(_THIS_TRIAL.search(piece))
    if index <= _OPENING_SENTENCES or section in ("background", "aim"):
        return bool(_THIS_PAPER.search(piece)) or not _KNOWN_RESULT.search(piece)
    return True


def is_randomised(text: StudyText) -> bool:
    """Whether the paper says that its own participants were assigned by lot."""
    for index in text.having(cues.RANDOM):
        piece = text.piece(index)
        if (
            (_RANDOMISED_TRIAL.search(piece) or _ALLOCATION.search(piece) or _IN_OTHER_WORDS.search(piece))
            and not _NOT_OF_PATIENTS.search(f" {piece}")
            and is_own(text, index)
        ):
            return True
    return False
