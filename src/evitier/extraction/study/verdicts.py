"""Whether one sentence, in small letters, tells of success (True), failure (False) or neither (None)."""

from evitier.text.patterns import lazy_regex

ALPHA = 0.05

_ITS_PRIMARY = r"(?:its |the |their |our |both |either )?(?:[a-z-]+ ){0,2}(?:co-?)?primary"
_MISSED = lazy_regex(
    rf"(?:not|failed to|failing to) (?:meet|reach|achiev|attain)\w* {_ITS_PRIMARY}|missed {_ITS_PRIMARY}"
    r"|primary [^.;]{0,90}(?:was|were) not (?:met|achieved)"
)
_MET = lazy_regex(rf"\b(?:met|meeting|meets) {_ITS_PRIMARY}|primary [^.;]{{0,90}}(?:was|were|been) met\b")
_STOPPED = r"stopped|closed|terminated|halted|discontinued|crossed|closure"
_FUTILE = lazy_regex(rf"(?:{_STOPPED})[^.;]{{0,80}}futility|futility boundary was crossed")

_NON_INFERIOR = r"non-? ?inferior"
_SHOW = r"(?:show|demonstrat|establish|confirm|prov|meet|met|reach|conclud|claim|achiev|support|evidence)"
_NOT_SHOWN = rf"\b(?:not|failed to|cannot|unable to|no)(?: be| been)? {_SHOW}"
_INFERIOR = lazy_regex(
    rf"{_NOT_SHOWN}[^.;]{{0,70}}{_NON_INFERIOR}|{_NON_INFERIOR}[^.;]{{0,90}}{_NOT_SHOWN}"
    rf"|not {_NON_INFERIOR}|\b(?:was|were|is|are) inferior"
)
_AS_GOOD = lazy_regex(
    rf"{_NON_INFERIOR}\b|not inferior|as effective as|\bequivalent"
    rf"|{_NON_INFERIOR}ity[^.;]{{0,70}} (?:was|were) {_SHOW}|\b{_SHOW}[^.;]{{0,40}}{_NON_INFERIOR}"
)

P_VALUE = lazy_regex(
    r"\bp(?:[ -]?values?)?(?: ?\(?log-rank\)?)? ?(?P<sign>[<=>]|<=|of|was)? ?"
    r"(?P<p>0?\.\d+|1\.0+|\d\.\d+(?= ?x|e-))(?P<tiny> ?(?:x|e-))?"
)
_RATIO = r"(?:\bhr\b|ratio\b|relative risk|\brr\b)[^;.]{0,50}?\d?\.\d+"
_BOUNDS = r"(?P<low>\d?\.\d+) ?(?:-|to|,) ?(?P<high>\d{0,2}\.\d+)"
_INTERVAL = lazy_regex(rf"{_RATIO}[ ,;(\[]+(?:[^;]{{0,45}}?[ ,:=(\[])??{_BOUNDS}")
_SAME_TEST_WITHIN = 30

_GAIN = r"(?:improv|prolong|increas|reduc|decreas|extend|enhanc|prevent|delay|lower|benefi)"
_NO_DIFFERENCE = (
    r"\bno (?:[a-z]+ ){0,3}(?:differ|benefit|improve|effect|advantage|impact|gain)"
    r"|not (?:statistically )?(?:signific|differ)|non-?(?:statistically )?signific"
    r"|not reach (?:statistical )?signific"
)
_HARM = r"toxic|adverse|compromis|impair|worsen"
_DID_NOT = rf"\b(?:did|does|do|could|can) ?not\b(?! (?:\w+ ){{0,2}}(?:{_HARM}))|\bfail(?:ed|s) to|\bneither\b"
_NOT_SEEN = r"\b(?:was|were) not (?:observed|seen|shown|demonstrated|found|confirmed)"
_NOT_BETTER = (
    rf"\bnot (?:\w+ly |be |associated with (?:an? )?(?:\w+ )?)?"
    rf"(?:{_GAIN}|superior|better|effective|recommended|more eff|longer)"
    rf"|\bwithout (?:\w+ )?(?:improv|benefit)"
)
_CONTROL_STAYS = r"\bremains? (?:the |a )?(?:\w+ )?(?:standard|treatment of choice)"
_FAILED = lazy_regex(
    rf"{_NO_DIFFERENCE}|{_DID_NOT}|{_NOT_SEEN}|{_NOT_BETTER}|{_CONTROL_STAYS}"
    r"|\b(?:ineffective|inferior|worse|detrimental|no evidence)\b"
)
_BETTER = r"superior|longer|better|higher|greater|fewer|more (?:eff|activ)"
_SUCCEEDED = lazy_regex(rf"\b(?:{_GAIN}|{_BETTER}|significant|effective|efficacious|new standard)")
_NO_VERDICT = lazy_regex(r"(?:is|are) (?:needed|warranted|required)|numerically|trend|^grade|^adverse")
_ALIKE = lazy_regex(r"\b(?:similar|comparable|equivalent|equally|the same)\b")
_ALIKE_WITHIN = 25
_NOT_SIGNIFICANT = lazy_regex(rf"{_NO_DIFFERENCE}|\bsimilar\b|did not|\bp ?= ?ns\b")
_TURN = lazy_regex(r"[;,]? (?:but|however|although|though|whereas|while|despite|albeit|with no|without)\b|;")
_CONCESSION = lazy_regex(r"(?:although|though|while|despite|whereas|in spite)[^,]*,")


def stated(sentence: str) -> bool | None:
    """As in "the trial did not meet its primary endpoint"."""
    if ("futility" in sentence and _FUTILE.search(sentence)) or _MISSED.search(sentence):
        return False
    return True if _MET.search(sentence) else None


def non_inferior(sentence: str) -> bool | None:
    if _INFERIOR.search(sentence):
        return False
    return True if _AS_GOOD.search(sentence) else None


def p_value(sentence: str, place: int) -> float | None:
    """That of the first test from `place` on. An interval or a denial stands for 0 or, if it fails, for 1."""
    test = P_VALUE.search(sentence, place)
    interval = _INTERVAL.search(sentence, place, test.start() if test else len(sentence))
    if test and not (interval and test.start() - interval.end() > _SAME_TEST_WITHIN):
        if test["sign"] == ">":
            return 1.0
        value = 0.0 if test["tiny"] else float(test["p"]) * (0.99 if test["sign"] == "<" else 1)
        is_denied = value < ALPHA and _NOT_SIGNIFICANT.search(_TURN.split(sentence[place : test.start()])[0])
        return 1.0 if is_denied else value
    if interval:
        return float(float(interval["low"]) <= 1 <= float(interval["high"]))
    return 1.0 if "differ" in sentence and _NOT_SIGNIFICANT.search(sentence) else None


def clauses(sentence: str) -> list[str]:
    """The main clause first, then those that qualify it."""
    if concession := _CONCESSION.match(sentence):
        return [*_TURN.split(sentence[concession.end() :]), concession[0]]
    return _TURN.split(sentence)


def concluded(clause: str) -> bool | None:
    """As in "it did not prolong survival"."""
    failed, succeeded = _FAILED.search(clause), _SUCCEEDED.search(clause)
    if failed and not (succeeded and "," in clause[succeeded.end() : failed.start()]):
        return False
    if not succeeded or _NO_VERDICT.search(clause):
        return None
    return None if _ALIKE.search(clause, 0, succeeded.end() + _ALIKE_WITHIN) else True
