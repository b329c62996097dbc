"""The words that name a study's intervention and its comparator."""

import re

from evitier.extraction.study import cues
from evitier.extraction.study.arm_names import name_from, names_treatment, words_of
from evitier.extraction.study.comparisons import ComparedArms, assigned_in, compared_in
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex
from evitier.text.sentences import Span

_USUAL_CARE = (
    r"(?:usual|standard|routine|best supportive)(?:[ -]of)?[ -](?:[a-z]+ )?care"
    r"|(?:care|treatment) as usual|usual diet"
)
_NOTHING = (
    r"wait(?:ing)?[ -]?list(?: control)?"
    r"|no (?:further |additional |adjuvant )?(?:treatment|intervention|therapy)"
)
_DUMMY = r"(?:matching |matched )?placebo|sham(?: [a-z]{5,})?|(?:normal )?saline"
_OBSERVATION = r"observation(?= alone| arm| group| only| \(|\.)"
_BARE = r"(?:control|comparison) (?:groups?|arms?|condition)|controls|(?<=or )control|(?<=\()control"
_CONTROL = lazy_regex(rf"\b(?:{_DUMMY}|{_USUAL_CARE}|{_NOTHING}|{_OBSERVATION}|(?P<bare>{_BARE}))\b")
_CONTROL_GROUP = lazy_regex(r"(?:(?:healthy|matched|historical) )?control(?:s| groups?| arm)\b")
_EXAMINED = (
    r"trial|study|effects?|efficacy|effectiveness|safety|impact|evaluation"
    r"|role|use|addition|benefits?|feasibility"
    r"|activity|tolerability|influence|value|application|relevance"
)
# Where a name may open in a title. The groups tell the likelier places.
_TITLE_PLACES = lazy_regex(
    rf"(?<![a-z])(?:(?P<subject>(?:{_EXAMINED})(?: \([^()]*\))? (?:of|evaluating"
    rf"|investigating|assessing|testing|comparing) )"
    r"|(?P<means>\b(?:treated with|using|by|via|through) )|\b(?:of|after|to|with|receiving) )"
    r"|[:.? -](?P<part>(?<=[:.?]) |(?<=-)-|(?<= )- )"
)
_PLACE_WEIGHTS = {"subject": 2.0, "opening": 1.5, "part": 0.8, "means": 0.7, None: 0.0}
_MOST_PLACES = 7
_OF_AN_OUTCOME = (" in ", " after ", " of ", " among ", ", ")
"""What follows an outcome that opens a title, as in "Fatigue in glioma", more often than a treatment."""
_TRIAL_OF = lazy_regex(r"\b(?:trial|study|efficacy|safety|activity) (?:of|evaluating|investigating) ")
_TREATED_WITH = lazy_regex(r"\b(?:treated with|received|receiving|treatment with|were given|underwent) ")
_TREATED_GROUP = r"(?:intervention|experimental|treatment|study) (?:group|arm)(?: \([^()]*\))?"
_GROUP_RECEIVED = lazy_regex(rf"{_TREATED_GROUP} (?:\w+ )?(?:received|underwent) ")
_NOT_UNDER_STUDY = lazy_regex(r"previous|prior|\bhad\b|\bnot\b|%|who received")
_AIM_WITHIN = 4


def compared_arms(text: StudyText, *, is_own_report: bool) -> ComparedArms:
    """The arms of a controlled trial: the title's, else those assigned, else what other words suggest."""
    titled = compared_in(text, 0)
    if all(titled):
        return titled
    pieces = [index for index in text.having(cues.RANDOM | cues.ENTRY) if index][:4]
    assigned = next(filter(None, (assigned_in(text, index) for index in pieces)), None) or _compared_in_aim(
        text
    )
    comparator = assigned.comparator or titled.comparator or _control_named(text)
    intervention = assigned.intervention
    if not intervention or not _is_in_title(text, intervention):
        methods = [
            text.span(index) for index in pieces + text.having(cues.TREATED | cues.CONTROL)[:3] if index
        ]
        subject = titled.intervention or _subject_of_title(text, methods, comparator)
        # The title of a secondary analysis is as often about a biomarker.
        if subject and (is_own_report or names_treatment(text, subject) or _is_in(text, subject, methods)):
            intervention = subject
    if not intervention:
        names = (_name_after(text, _GROUP_RECEIVED, index) for index in text.having(cues.TREATED))
        intervention = next(filter(None, names), None)
    return ComparedArms(intervention, comparator)


def treatment_studied(text: StudyText, *, is_trial: bool) -> ComparedArms:
    """For any other study: a name that is plainly a treatment, or what a trial's title says that it is of."""
    is_in_title = names_treatment(text, text.span(0))
    if is_in_title and text.title_cues & cues.COMPARISON:
        first, second = titled = compared_in(text, 0)
        if first and second and (names_treatment(text, first) or names_treatment(text, second)):
            return titled
    name = is_trial and _name_after(text, _TRIAL_OF, 0)
    if not name and is_in_title and (subject := _subject_of_title(text, [], None)):
        name = names_treatment(text, subject) and subject
    # A case report tells of every treatment that the patient ever had.
    if not name and not text.abstract_cues & cues.REPORTS_CASE:
        name = _treatment_given(text)
    groups = (
        _CONTROL_GROUP.search(text.lower, *text.span(index)) for index in text.having(cues.CONTROL_GROUP)
    )
    return ComparedArms(name or None, next((group.span() for group in groups if group), None))


def _treatment_given(text: StudyText) -> Span | None:
    for index in text.having(cues.TREATED)[:2]:
        if text.section(index) not in ("results", "background"):
            name = _name_after(text, _TREATED_WITH, index)
            if name and names_treatment(text, name) and not _NOT_UNDER_STUDY.search(text.piece(index)):
                return name
    return None


def _name_after(text: StudyText, words: re.Pattern[str], index: int) -> Span | None:
    start, end = text.span(index)
    found = words.search(text.lower, start, end)
    return name_from(text, found.end(), end) if found else None


def _compared_in_aim(text: StudyText) -> ComparedArms:
    for index in text.having(cues.COMPARISON):
        if 0 < index <= _AIM_WITHIN and text.section(index) != "results" and "%" not in text.piece(index):
            arms = compared_in(text, index)
            if (
                arms.intervention
                and arms.comparator
                and (not text.piece(0) or _is_in_title(text, arms.intervention))
            ):
                return arms
    return ComparedArms()


def _is_in(text: StudyText, name: Span, spans: list[Span]) -> bool:
    return any(words_of(text, name) <= words_of(text, span) for span in spans)


def _is_in_title(text: StudyText, name: Span) -> bool:
    """An abbreviation does not count, since the title has the fuller name."""
    is_abbreviated = any(word.isupper() and word.isalpha() for word in text.prose[name[0] : name[1]].split())
    return not is_abbreviated and bool(words_of(text, name) & words_of(text, text.span(0)))


def _subject_of_title(text: StudyText, methods: list[Span], comparator: Span | None) -> Span | None:
    """The X of `Effect of X on...` or `X for...`, at best one that the methods name too."""
    start, end = text.span(0)
    places: list[tuple[int, str | None]] = [(start, "opening")]
    places += [(match.end(), match.lastgroup) for match in _TITLE_PLACES.finditer(text.lower, start, end)]
    in_comparator = words_of(text, comparator) if comparator else set()
    in_methods = set().union(*(words_of(text, span) for span in methods))
    best, best_score = None, 0.7
    for order, (place, kind) in enumerate(places[:_MOST_PLACES]):
        if _PLACE_WEIGHTS[kind] - 0.1 * order + bool(in_methods) + 0.5 < best_score:
            continue  # no name could make up for so unlikely a place
        name = name_from(text, place, end)
        if name and (words := words_of(text, name) - in_comparator) and not _is_trial_name(text, name):
            score = _PLACE_WEIGHTS[kind] - 0.1 * order + len(words & in_methods) / len(words)
            score += 0.5 * names_treatment(text, name)
            if (
                kind != "subject"
                and not words & in_methods
                and text.lower.startswith(_OF_AN_OUTCOME, name[1])
            ):
                score -= 1
            if score > best_score:
                best, best_score = name, score
    return best


def _is_trial_name(text: StudyText, name: Span) -> bool:
    return text.prose[name[1] : name[1] + 1] == ":" and " " not in text.prose[name[0] : name[1]]


def _control_named(text: StudyText) -> Span | None:
    """The first control that is named, preferring `placebo` or `usual care` to a bare `control group`."""
    pieces = [index for index in text.having(cues.CONTROL) if text.section(index) != "background"]
    found = [match for index in pieces[:4] for match in _CONTROL.finditer(text.lower, *text.span(index))]
    return min(found, key=lambda match: bool(match["bare"])).span() if found else None
