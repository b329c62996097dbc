"""The one treatment that a study is of, where no sentence compares its arms."""

from collections import Counter

from evitier.extraction.study.rules import Rules
from evitier.extraction.study.treatments import PLACEBO, Treatment, Treatments, content_words

_SUBJECT, _GIVEN, _OF_AN_OUTCOME = Rules("subject"), Rules("given"), Rules("outcome in a title")
_WEIGHTS = (2.0, 1.0, 0.0)
"""How likely each rule of the category `subject` is to open the treatment's name."""
_FEWEST_MENTIONS = 3
_GIVEN_WITHIN = 30


def subject_of(paper: Treatments, comparator: Treatment | None, *, is_trial: bool, is_randomised: bool) -> Treatment | None:
    """The title's regimen, or else the X of `Effect of X on...`, or else what the patients received."""
    if not paper.is_readable(0):
        return None
    known = comparator.terms if comparator else frozenset()
    regimens = [each for each in paper.regimens(0, "regimen in the title") if each.parts - known - {PLACEBO}]
    titled = max(regimens, key=lambda each: each.has_drug, default=None)
    named = _named_in_title(paper, known, is_trial=is_trial, is_randomised=is_randomised)
    if titled and titled.has_drug:
        # In "Effect of walking during paclitaxel" or "X-101 plus paclitaxel" the lexicon knows only a part.
        is_more = named and is_trial and (
            named.quote.end < titled.quote.start if is_randomised and not named.parts else named.has_unknown_part and _is_added(named)
        )
        return named if is_more else titled
    if named and is_randomised:
        return named
    return _received(paper, is_trial=is_trial) or named or (titled if is_trial or not paper.text.has("phase", "random") else None)


def _is_added(name: Treatment) -> bool:
    return " plus " in name.words or " combin" in name.words


def _named_in_title(paper: Treatments, known: frozenset[str], *, is_trial: bool, is_randomised: bool) -> Treatment | None:
    """The likeliest name by its place in the title, and by how much of it the methods repeat."""
    must_be_treatment = not (is_trial and is_randomised)
    title, text = paper.sentence(0), paper.text
    in_methods = content_words(" ".join(map(text.piece, paper.methods("random", "entry", "treated", "control group"))))
    likeliest, best = None, 0.7
    for rule, match in _SUBJECT.find_all(title.lower):
        weight = _WEIGHTS[_SUBJECT.rules.index(rule)]
        name = (weight or not must_be_treatment) and paper.name_from(title, match.end(), len(title.lower), rule.name)
        is_of_trial = match[0] == "trial of " or (match[0] == "study of " and text.piece_has(0, "phase"))
        if not name or not (words := content_words(name.words) - known):
            continue
        is_allocated = is_randomised and weight == _WEIGHTS[0] and words <= in_methods
        if name.is_treatment or is_of_trial or is_allocated or not must_be_treatment:
            score = weight + len(words & in_methods) / len(words) + 0.6 * name.is_treatment - 0.002 * match.end()
            if weight < _WEIGHTS[0] and not name.is_treatment and not words & in_methods and _OF_AN_OUTCOME.find(text.lower, name.quote.end):
                score -= 1
            if score > best:
                likeliest, best = name, score
    return likeliest


def _received(paper: Treatments, *, is_trial: bool) -> Treatment | None:
    """What the methods say was given or, in a trial, the only drug that its abstract keeps naming."""
    text = paper.text
    # A case report tells of every treatment that the patient ever had.
    for index in paper.methods("treated") if not text.has("reports a case") else ():
        if text.sections[index] in ("results", "background") or "%" in text.piece(index):
            continue
        if hit := _GIVEN.find(paper.sentence(index).lower):
            regimens = list(paper.regimens(index, hit.rule.name, hit.match.end()))
            start = paper.sentence(index).origin(hit.match.end())
            if len(regimens) == 1 and regimens[0].quote.start - start < _GIVEN_WITHIN and not regimens[0].has_unknown_part:
                return regimens[0]
    drugs = [each for each in paper.all_regimens if each.has_drug] if is_trial else []
    counts = Counter(each.drugs for each in drugs)
    if len(counts) == 1 and len(drugs) >= _FEWEST_MENTIONS:
        return min(drugs, key=lambda each: len(each.parts)).by("the only drug named")
    return None
