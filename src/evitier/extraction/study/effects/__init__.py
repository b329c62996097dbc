"""A study's effects: ratios with their intervals, rates and medians."""

from evitier.extraction.study.effects.groups import has_trait, kind_of, specific_words
from evitier.extraction.study.effects.owners import Owner
from evitier.extraction.study.effects.sentence import OwnedEffect, effects_of_sentence
from evitier.extraction.study.rules import cue, find
from evitier.extraction.study.text import StudyText
from evitier.text.sentences import Span

__all__ = ["OwnedEffect", "effects_in"]

_LONGEST_ABSTRACT = 20_000
_LONGEST_SENTENCE = 1200


def effects_in(text: StudyText) -> list[OwnedEffect]:
    """The effects that an abstract reports as its own, in order."""
    found: list[OwnedEffect] = []
    known: set[object] = set()
    for index in text.having("endpoint", "ratio"):
        if _may_report(text, index):
            # The same thing measured again is that of a group or an analysis which was not understood.
            own = [each for each in effects_of_sentence(text, index) if each.subject(text.lower) not in known]
            known.update(each.subject(text.lower) for each in own)
            found += own
    return sorted(_placed_in_study(text, found), key=lambda each: each.effect.start) if found else []


def _may_report(text: StudyText, index: int) -> bool:
    section, (start, end) = text.sections[index], text.span(index)
    # An abstract without headings opens with what was known before.
    is_result = section == "results" or (
        section == "none" and (index > 1 or len(text) <= 3 or text.piece_has(1, "primary"))
    )
    is_short = end - start <= _LONGEST_SENTENCE and end - text.starts[1] <= _LONGEST_ABSTRACT
    return is_result and is_short and bool(text.piece_cues[index] & cue("ratio", "quantity"))


def _placed_in_study(text: StudyText, found: list[OwnedEffect]) -> list[OwnedEffect]:
    """Settle what one sentence cannot tell."""
    arms = {text.lower[slice(*each.owner.arm)] for each in found if each.owner.arm}
    is_randomised = text.has("random")
    # Bare names, as in "for A and B", may as well be those of diseases.
    are_treatments = is_randomised or any(kind_of(arm) == "arm" or _is_given(text, arm) for arm in arms)
    placed = []
    for effect, owner, statement in found:
        arm, subgroup = owner.arm, owner.subgroup
        if arm and not are_treatments:
            subgroup, arm = (*subgroup, arm), None
        effect.compared |= bool(arm) and (len(arms) > 1 or is_randomised)
        is_shared = any(each.effect.value == effect.versus and each.owner == owner for each in found)
        is_a_side = effect.versus is not None and not arm and not is_shared
        subgroup = tuple(each for each in subgroup if is_a_side or not _is_everyone(text, each))
        placed.append(OwnedEffect(effect, Owner(arm, subgroup), statement))
    return placed


def _is_given(text: StudyText, name: str) -> bool:
    forms = (
        f"{name} group",
        f"{name} arm",
        f"treated with {name}",
        f"received {name}",
        f"months with {name}",
        f"% with {name}",
    )
    return any(text.lower.find(form, text.starts[0], text.starts[-1]) >= 0 for form in forms)


def _is_everyone(text: StudyText, subgroup: Span) -> bool:
    """Whether a subgroup only repeats the disease that the paper's opening is about."""
    if not find("whole disease", text.batch.prose.text, *subgroup):
        return False
    words, opening = text.lower[slice(*subgroup)], text.lower[text.starts[0] : text.starts[2]]
    if has_trait(words):  # Only a trial's title tells that all its patients had the trait.
        opening = text.piece(0) if text.has("phase") else ""
    return specific_words(words) <= specific_words(opening) - {"not", "without"}
