"""The words for a control arm, where no comparison of treatments names it."""

from evitier.extraction.study.regimens import RegimenPhrases
from evitier.extraction.study.rules import find
from evitier.extraction.study.text import Quote, StudyText
from evitier.extraction.study.treatments import PLACEBO, Treatment

_METHODS_FROM = 3


def control_group(text: StudyText) -> Treatment | None:
    return next(
        filter(None, (_control_in(text, *text.span(at)) for at in text.having("control group"))), None
    )


def named_control(paper: RegimenPhrases, *, is_main_report: bool) -> Treatment | None:
    """From the title, or from the methods on. A second look at a trial names many other comparisons."""
    text = paper.text
    methods = [*paper.methods("random", "entry", "comparison", "trial", "treated"), _METHODS_FROM, len(text)]
    control = _control_in(text, *text.span(0)) or _control_in(
        text, text.starts[min(methods)], text.starts[-1]
    )
    if not control or is_main_report or control.parts or "control " in control.words:
        return control
    return (
        control if "randomi" in text.lower[text.start_of(control.quote.start) : control.quote.start] else None
    )


def with_what_it_had(paper: RegimenPhrases, control: Treatment, first: Treatment | None) -> Treatment | None:
    """In place of a bare "control group", the words for what that group had."""
    if not find("label of the controls", control.words):
        return control
    if given := _given_to_controls(paper):
        return given
    # Controls seldom go untreated in a trial with a phase, or of a combination.
    is_combination = any(len(each.parts) > 1 for each in (*paper.titled, first) if each)
    return None if is_combination or paper.text.has("phase") else control


def _given_to_controls(paper: RegimenPhrases) -> Treatment | None:
    """The whole of "control group received X", or else a placebo."""
    for index in paper.readable:
        if "control" not in paper.text.piece(index) or paper.text.sections[index] == "results":
            continue
        sentence = paper.sentence(index)
        if hit := find("given to controls", sentence.lower):
            name = sentence.name_from(hit.rule.name, hit.match.end())
            if name and not name.is_vague and not name.alternative:
                start = sentence.origin(hit.match.start())
                return name._replace(quote=name.quote._replace(start=start))
    named = named_control(paper, is_main_report=True)
    return named if named and named.parts else None


def _control_in(text: StudyText, start: int, end: int) -> Treatment | None:
    if not (hit := find("named control", text.lower, start, end)):
        return None
    parts = frozenset([PLACEBO] if PLACEBO in hit.match[0] else [])
    return Treatment(Quote(*hit.match.span(), hit.rule.name), hit.match[0], parts)
