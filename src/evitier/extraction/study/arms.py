"""The words that name a study's intervention and its comparator."""

from collections.abc import Iterator
from typing import NamedTuple

from evitier.extraction.study.comparisons import Arms, assigned_in, compared_in, compared_in_results
from evitier.extraction.study.rules import Rules
from evitier.extraction.study.text import Quote, StudyText
from evitier.extraction.study.treatments import MOST_WORDS, PLACEBO, Treatment, Treatments, content_words

_CONTROL_ARM, _STANDARD_ARM, _NAMED_CONTROL = Rules("control arm"), Rules("standard arm"), Rules("named control")
_SUBJECT, _GIVEN, _BACKBONE = Rules("subject"), Rules("given"), Rules("backbone")
_AIM_WITHIN = 5


class ComparedArms(NamedTuple):
    intervention: Quote | None = None
    comparator: Quote | None = None


def compared_arms(paper: Treatments, *, is_main_report: bool) -> ComparedArms:
    """The arms of a randomised trial: the first pair that a sentence names, or else what other words suggest."""
    first = second = None
    for arms in _comparisons(paper):
        one, other = _main_pair(paper, arms)
        if one and other:
            first, second = one, other
            break
        first, second = first or one, second or other
    if not first:
        first = _subject(paper, second, must_be_therapy=not is_main_report)
    elif not first.parts and is_main_report and not first.terms & content_words(paper.text.piece(0)):
        first = _subject(paper, second, must_be_therapy=False) or first
    second = second or _named_control(paper)
    if first and second and first.terms == second.terms and first.words in second.words:
        second = None
    first, second = _whole_regimens(paper, first, second)
    return ComparedArms(*(each and _plainest(paper, each).quote for each in (first, second)))


def treatment_studied(paper: Treatments, *, is_trial: bool) -> ComparedArms:
    """For any other study: two therapies that its title compares, or the one that it is of."""
    if paper.is_readable(0) and (" v" in paper.text.piece(0) or "compar" in paper.text.piece(0)):
        first, second = _main_pair(paper, compared_in(paper, 0))
        if first and second and (first.parts or second.parts):
            return ComparedArms(first.quote, second.quote)
    name = _subject(paper, None, must_be_therapy=not is_trial)
    return ComparedArms(name and _plainest(paper, name).quote, None if is_trial else control_group(paper.text))


def control_group(text: StudyText) -> Quote | None:
    hits = (_NAMED_CONTROL.find(text.lower, *text.span(index)) for index in text.having("control group"))
    return next((Quote(*hit.match.span(), hit.rule.name) for hit in hits if hit), None)


def _comparisons(paper: Treatments) -> Iterator[Arms]:
    """From the plainest source to the least plain."""
    text = paper.text
    if paper.is_readable(0):
        yield compared_in(paper, 0)
    for index in _methods(paper, "random", "entry"):
        yield assigned_in(paper, index)
    for index in filter(paper.is_readable, range(1, len(text))):
        if text.marks(index, "comparator") or text.piece_has(index, "comparison") or "without" in text.piece(index):
            is_aim = index <= _AIM_WITHIN and text.sections[index] != "results" and "%" not in text.piece(index)
            arms = compared_in(paper, index) if is_aim else compared_in_results(paper, index)
            title = content_words(text.piece(0))
            if all(arms) and any(each and (each.parts or each.terms & title) for each in arms):
                yield arms if not text.marks(index, "earlier work") else []


def _methods(paper: Treatments, *cues: str) -> list[int]:
    return [index for index in paper.text.having(*cues) if index and paper.is_readable(index)][:5]


def _main_pair(paper: Treatments, arms: Arms) -> tuple[Treatment | None, Treatment | None]:
    """The intervention and the comparator among the arms."""
    named = [each for each in arms if each]
    if len(arms) < 2 or not named:
        return None, None
    control = max(named, key=_sounds_like_control)
    if len(arms) > 2:
        return _pair_among(paper, named, control)
    first, second = arms
    if not (first and second):
        is_control = _sounds_like_control(control) > 1
        return (None, control) if is_control else (first, None)
    lean = _sounds_like_control(first) - _sounds_like_control(second)
    one, other = first.terms - {PLACEBO}, second.terms - {PLACEBO}
    if one < other or other < one:
        lean = lean if abs(lean) > 1 else 1 if one < other else -1
    elif not lean and first.quote.start >= paper.text.starts[1]:
        lean = _is_titled(paper, other - one) and not _is_titled(paper, one - other)
    return (second, first) if lean > 0 else (first, second)


def _pair_among(paper: Treatments, arms: list[Treatment], control: Treatment) -> tuple[Treatment | None, Treatment | None]:
    """Of three arms or more: the one that the title names, against a control or the one that results use."""
    others = [each for each in arms if each is not control or _sounds_like_control(each) < 2] or arms
    first = max(others, key=lambda each: len(each.terms) * _is_titled(paper, each.terms))
    if control is not first and _sounds_like_control(control) > 1:
        return first, control
    for index in filter(paper.is_readable, range(1, len(paper.text))):
        if paper.text.marks(index, "comparator") and len(pair := compared_in_results(paper, index)) == 2:
            if rival := next((each for each in arms if pair[1] and each.terms == pair[1].terms != first.terms), None):
                return first, rival
    apart = [each for each in arms if not each.terms & first.terms]
    return first, apart[0] if len(apart) == 1 else None


def _is_titled(paper: Treatments, terms: frozenset[str]) -> bool:
    in_title = content_words(paper.text.piece(0))
    if paper.is_readable(0):
        in_title = in_title.union(*(each.parts for each in paper.regimens(0, "")))
    return bool(terms) and terms <= in_title


def _sounds_like_control(name: Treatment) -> int:
    """2 for a word such as `placebo`, and 1 for a weaker one such as `standard`."""
    return 2 * bool(PLACEBO in name.parts or _CONTROL_ARM.find(name.words)) + bool(_STANDARD_ARM.find(name.words))


def _named_control(paper: Treatments) -> Treatment | None:
    text = paper.text
    start = next((text.starts[at] for at, section in enumerate(text.sections) if at and section != "background"), 0)
    hit = _NAMED_CONTROL.find(text.lower, *text.span(0)) or _NAMED_CONTROL.find(text.lower, start or text.starts[1], text.starts[-1])
    if not hit:
        return None
    parts = frozenset([PLACEBO] * (PLACEBO in hit.match[0]))
    return Treatment(Quote(*hit.match.span(), hit.rule.name), hit.match[0], parts)


def _subject(paper: Treatments, comparator: Treatment | None, *, must_be_therapy: bool) -> Treatment | None:
    """The title's regimen, or else the X of `Effect of X on...`, or else what the patients received."""
    if not paper.is_readable(0):
        return None
    known = comparator.terms if comparator else frozenset()
    regimens = (each for each in paper.regimens(0, "regimen in the title") if each.parts - known - {PLACEBO})
    titled = max(regimens, key=lambda each: each.has_drug, default=None)
    named = None if must_be_therapy else _named_in_title(paper, known)
    if named and not (titled and (titled.has_drug and titled.quote.start < named.quote.end + 3)):
        return named
    return titled or _received(paper)


def _named_in_title(paper: Treatments, known: frozenset[str]) -> Treatment | None:
    """A name that the methods have too, or else what the title calls the subject of a trial."""
    title, text = paper.sentence(0), paper.text
    methods = " ".join(map(text.piece, _methods(paper, "random", "entry", "treated", "control group")))
    in_methods, likeliest, best = content_words(methods), None, 0.9
    for rule, match in _SUBJECT.find_all(title.lower):
        name = paper.name_from(title, match.end(), len(title.lower), rule.name)
        if name and (words := content_words(name.words) - known):
            score = (1.5, 1.0, 0.0)[_SUBJECT.rules.index(rule)] + len(words & in_methods) / len(words)
            score += 0.5 * name.has_drug - 0.002 * match.end()
            if score > best:
                likeliest, best = name, score
    return likeliest


def _received(paper: Treatments) -> Treatment | None:
    for index in _methods(paper, "treated"):
        hit = _GIVEN.find(paper.sentence(index).lower)
        if hit and paper.text.sections[index] not in ("results", "background") and "%" not in paper.text.piece(index):
            start = paper.sentence(index).origin(hit.match.end())
            regimens = list(paper.regimens(index, hit.rule.name, hit.match.end()))
            if len(regimens) == 1 and regimens[0].quote.start - start < 30 and not paper.text.has("reports a case"):
                return regimens[0]
    return None


def _whole_regimens(
    paper: Treatments, first: Treatment | None, second: Treatment | None
) -> tuple[Treatment | None, Treatment | None]:
    """Adds what both arms had, as in "A or placebo", where other words have "A plus C" and "placebo plus C"."""
    if not (first and second and first.parts and second.parts) or first.parts & second.parts:
        return first, second
    for backbone in (each.parts - second.parts for each in paper.all_regimens if second.parts < each.parts):
        if first.parts - backbone and (PLACEBO in second.parts or not first.parts & backbone):
            one, other = (_naming(paper, each, each.parts | backbone) for each in (first, second))
            if one and other:
                return one, other
    titled = next((each for each in paper.regimens(0, first.quote.rule) if first.parts < each.parts), None)
    if titled and not titled.parts & second.parts and second.parts == {PLACEBO}:
        return titled, second
    return first, second


def _naming(paper: Treatments, name: Treatment, parts: frozenset[str]) -> Treatment | None:
    """The first phrase for just these parts that has no dose or aside in it, or else the shortest."""
    own = [each for each in paper.all_regimens if each.parts == parts]
    best = min(own, key=lambda each: _clutter(paper, each), default=name if name.parts == parts else None)
    return best and best._replace(quote=best.quote._replace(rule=name.quote.rule))


def _plainest(paper: Treatments, name: Treatment) -> Treatment:
    """Other words of the paper for the same drugs, if these hold doses, abbreviations or a choice."""
    if name.parts and (_clutter(paper, name) or "with or without" in name.words):
        other = _naming(paper, name, name.parts)
        if other and ("with or without" in name.words or _clutter(paper, other) < _clutter(paper, name)):
            name = other
    return paper.spelt_out(name)


def _clutter(paper: Treatments, name: Treatment) -> int:
    """The characters of doses and asides in a phrase, and more for each abbreviation."""
    quoted = paper.text.batch.prose.text[name.quote.start : name.quote.end]
    abbreviations = sum(word.isupper() and word.isalpha() and len(word) < 6 for word in quoted.split())
    return abs(len(quoted) - len(name.words)) + 10 * abbreviations + 100 * (quoted.count(" ") >= MOST_WORDS)
