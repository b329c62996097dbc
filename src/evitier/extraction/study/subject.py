"""The one treatment that a study is of, where no sentence compares its arms."""

from evitier.extraction.study.regimens import RegimenPhrases
from evitier.extraction.study.rules import find, rules_of
from evitier.extraction.study.treatments import PLACEBO, Treatment, content_words

_EXAMINED, _OPENING, _MEANS = 2.0, 1.0, 0.0
"""What each rule of the category `subject`, in order, adds to a name's score."""
_LEAST_SCORE = 0.7
_FEWEST_MENTIONS = 3
_GIVEN_WITHIN = 30
_PARTNER_WITHIN = 50


def subject_of(
    paper: RegimenPhrases, known: frozenset[str], *, is_trial: bool, is_randomised: bool
) -> Treatment | None:
    """The title's regimen, or else the X of `Effect of X on...`, or else what the patients received.

    `known` are the comparator's terms. `is_trial` is false for a second look at a trial's data.
    """
    regimens = [each.by("regimen in the title") for each in paper.titled if each.parts - known - {PLACEBO}]
    titled = next((each for each in regimens if each.drugs), None)
    if titled and not is_trial:
        return titled
    named = _named_in_title(paper, known, is_trial=is_trial, is_randomised=is_randomised)
    if titled and named and is_randomised and not named.parts:  # "Effect of walking during paclitaxel"
        return named if named.quote.end < titled.quote.start else titled
    if titled:
        return _with_unknown_part(paper, titled, named)
    if named and is_randomised:
        return named
    found = (
        (None if is_randomised else _received(paper)) or (_only_drug(paper) if is_trial else None) or named
    )
    is_side_question = is_randomised or (not is_trial and paper.text.has("phase", "random"))
    found = found or (None if is_side_question else next(iter(regimens), None))
    return found and _with_unknown_part(paper, found, named)


def _with_unknown_part(paper: RegimenPhrases, found: Treatment, named: Treatment | None) -> Treatment | None:
    """Of "X-101 plus paclitaxel" the lexicon knows only a part, which is not quoted alone."""
    is_more = named and named.has_unknown_part and found.parts <= named.parts
    text, start = paper.text.lower, found.quote.start
    is_tail = find("unknown partner", text, max(start - _PARTNER_WITHIN, paper.text.start_of(start)), start)
    if named and is_more and (is_tail or " plus " in named.words or " combin" in named.words):
        return named
    return None if is_tail else found


def _named_in_title(
    paper: RegimenPhrases, known: frozenset[str], *, is_trial: bool, is_randomised: bool
) -> Treatment | None:
    """The likeliest name by its place in the title, and by how much of it the methods repeat."""
    text, takes_any = paper.text, is_trial and is_randomised
    if 0 not in paper.readable or not (is_trial or is_randomised or find("treatment noun", text.piece(0))):
        return None
    methods = " ".join(map(text.piece, paper.methods("random", "entry", "treated", "control group")))
    title, likeliest, best = paper.sentence(0), None, _LEAST_SCORE
    for rule, weight in zip(rules_of("subject"), (_EXAMINED, _OPENING, _MEANS), strict=True):
        for match in rule.regex.finditer(title.lower) if weight or takes_any else ():
            name = title.name_from(rule.name, match.end())
            if not name or name.is_vague or not (words := content_words(name.words) - known):
                continue
            share = len(words & content_words(methods)) / len(words)
            is_of_trial = match[0] == "trial of " or (match[0] == "study of " and text.piece_has(0, "phase"))
            is_treatment = name.is_treatment
            score = weight + share + 0.6 * is_treatment - 0.002 * match.end()
            if weight < _EXAMINED and not (is_treatment or share):
                score -= bool(find("outcome in a title", text.lower, name.quote.end))
            if score > best and (takes_any or is_treatment or is_of_trial):
                likeliest, best = name, score
    return likeliest


def _received(paper: RegimenPhrases) -> Treatment | None:
    """What the methods say was given. A case report tells of every treatment that the patient ever had."""
    text = paper.text
    for index in () if text.has("reports a case") else paper.methods("treated"):
        is_method = text.sections[index] not in ("results", "background")
        if is_method and (hit := find("given", paper.sentence(index).lower)):
            start = paper.sentence(index).origin(hit.match.end())
            given = [each for each in paper.sentence(index).regimens if each.quote.start >= start]
            if len(given) == 1 and given[0].quote.start - start < _GIVEN_WITHIN:
                return given[0].by(hit.rule.name)
    return None


def _only_drug(paper: RegimenPhrases) -> Treatment | None:
    named = [each for each in paper.containing(frozenset()) if each.drugs]
    if len(named) < _FEWEST_MENTIONS or len({each.drugs for each in named}) > 1:
        return None
    return min(named, key=lambda each: len(each.parts)).by("the only drug named")
