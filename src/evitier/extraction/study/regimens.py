"""Choose among a paper's phrases for one arm: the one with its whole regimen, in the plainest words."""

from evitier.extraction.drug_names import Drugs
from evitier.extraction.study.rules import Rules
from evitier.extraction.study.treatments import MOST_WORDS, PLACEBO, Treatment, Treatments

_DOSING = Rules("dosing")
_LONGEST_ABBREVIATION = 5


def with_backbone(
    paper: Treatments, first: Treatment | None, second: Treatment | None
) -> tuple[Treatment | None, Treatment | None]:
    """Adds what both arms had: "A or placebo" becomes "A plus C" and "placebo plus C", if the paper has those."""
    if not (first and second and first.parts and second.parts) or first.parts & second.parts:
        return first, second
    is_placebo = PLACEBO in second.parts
    larger = [each for each in paper.all_regimens if second.parts <= each.parts and (is_placebo or "plus" in each.words)]
    for backbone in (each.parts - (second.parts if not is_placebo else {PLACEBO}) for each in (*larger, second)):
        if backbone and first.parts - backbone and (is_placebo or backbone != second.parts):
            one, other = (_naming(paper, each, each.parts | backbone) for each in (first, second))
            if one and other:
                return one, other
    if not is_placebo:
        return first, second
    whole = _largest_with(paper, first, second)
    has_backbone = len(second.parts) > 1 and second.links > 0
    if has_backbone or whole is not first:
        # Half of a comparison would read as if the backbone had been given in one arm only.
        return (whole if whole is not first else None), (second if has_backbone else None)
    return first, second


def with_dose(paper: Treatments, name: Treatment) -> Treatment:
    """For arms that differ only in dose."""
    if not (dose := _DOSING.rules[0].regex.match(paper.text.lower, name.quote.end)):
        return name
    quote = name.quote._replace(end=dose.end())
    return Treatment(quote, name.words + dose[0], name.parts, has_unknown_part=True)


def plainest(paper: Treatments, name: Treatment) -> Treatment:
    """Other words of the paper for the same drugs, if these hold doses, abbreviations or a choice."""
    is_optional = "with or without" in name.words
    if name.has_drug and not name.has_unknown_part and not name.words.startswith("no") and (is_optional or _clutter(paper, name)):
        other = _naming(paper, name, name.parts)
        if other and (is_optional or _clutter(paper, other) < _clutter(paper, name)):
            name = other
    return paper.spelt_out(name)


def _largest_with(paper: Treatments, first: Treatment, second: Treatment) -> Treatment:
    """The title's regimen with the intervention in it or, beside a placebo with a backbone, any sentence's."""
    regimens = paper.all_regimens if second.links else paper.regimens(0, "")
    larger = (each for each in regimens if first.parts < each.parts and each.links > first.links)
    return next((each.by(first.quote.rule) for each in larger if PLACEBO not in each.parts), first)


def _naming(paper: Treatments, name: Treatment, parts: Drugs) -> Treatment | None:
    own = [each for each in paper.all_regimens if each.parts == parts] + [name] * (name.parts == parts)
    own = [each for each in own if not each.has_unknown_part or each is name]
    return min(own, key=lambda each: _clutter(paper, each)).by(name.quote.rule) if own else None


def _clutter(paper: Treatments, name: Treatment) -> int:
    """The characters of doses and asides in a phrase, and more for each abbreviation."""
    quoted = paper.text.batch.prose.text[name.quote.start : name.quote.end]
    abbreviations = sum(word.isupper() and len(word) <= _LONGEST_ABBREVIATION for word in quoted.split())
    return abs(len(quoted) - len(name.words)) + 10 * abbreviations + 100 * (quoted.count(" ") >= MOST_WORDS or "without" in quoted)
