"""A study's effects: ratios with their intervals, rates and medians."""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from evitier.domain.effects import Effect
from evitier.domain.paper import Paper
from evitier.extraction.study.effects.group_words import names_treatment
from evitier.extraction.study.effects.groups import is_everyone
from evitier.extraction.study.effects.marks import marks_in
from evitier.extraction.study.effects.sentence import SentenceReader, subject_of
from evitier.text.patterns import lazy_regex
from evitier.text.sentences import Segment

_LONGEST_ABSTRACT = 20_000
_LONGEST_SENTENCE = 1200
_REPORTING_SECTIONS = ("results", "none")
# Characters for characters, so that offsets hold.
_PLAIN = {
    "·": ".",
    "İ": "I",
    "％": "%",
    **dict.fromkeys("‐‑–—−", "-"),
    **dict.fromkeys("\n\xa0\u2009\u202f\u2005\u200a", " "),
}
_NOT_PLAIN = lazy_regex(f"[{''.join(_PLAIN)}]")
_RATIO = lazy_regex(r"R(?<=[HOR]R)s?\b.{1,90}?[.·]\d|r(?:atio(?<=[dsk][ -]ratio)|isk(?<=elative risk))")
_ENDPOINT = lazy_regex(
    r"urviv|espons|emission|S(?<=[OFS]S)\b|R(?<=[RCB]R)s?\b|TT[PF]|to progression|control rate|MST"
)
_NOT_ITS_OWN = lazy_regex(
    r"[^a-z](?:previously (?:reported|published|show)|(?:previous|prior|earlier) (?:stud|trial|report|analys)"
    r"|historic|ha(?:s|ve) (?:been )?(?:shown|reported|demonstrated)|power\b|powered|to detect|assum|hypothes"
    r"|margin of|designed to|aimed to|required a|mice\b|mouse|xenograft|survey|questionnaire|remains? )"
)
_AS_TREATMENT = (
    "{} group",
    "{} arm",
    "treated with {}",
    "received {}",
    "underwent {}",
    "% with {}",
    "months with {}",
)
_PRIMARY = lazy_regex(r"rimary (?:\w+ )?(?:end ?-?points?|outcomes?|objectives?)")
_SECONDARY = lazy_regex(r"[Ss]econdary|;|\b(?:other|key|exploratory)\b")


def effects_in(papers: Sequence[Paper], segments: Sequence[Sequence[Segment]]) -> list[list[Effect]]:
    """The effects that each abstract reports as its own, in order.

    Args:
        papers: The effects' offsets index the abstract. The title helps to tell a subgroup from the disease
            that all the patients have.
        segments: Each abstract's sentences.
    """
    abstracts = [paper.abstract[:_LONGEST_ABSTRACT] for paper in papers]
    sentences = [
        (row, *sentence)
        for row, abstract in enumerate(abstracts)
        for sentence in _reporting_sentences(abstract, segments[row])
    ]
    readers = [(row, SentenceReader(text, offset, abstracts[row])) for row, text, offset in sentences]
    stated = [(row, reader, reader.statements()) for row, reader in readers]
    read = [(row, reader, reader.effects(statements)) for row, reader, statements in stated if statements]
    found: list[list[Effect]] = [[] for _ in papers]
    for row, reader, effects in read:
        if effects and not _NOT_ITS_OWN.search(f" {reader.lower}"):
            # The same thing measured again is that of a group or an analysis which was not understood.
            known = set(map(subject_of, found[row]))
            found[row] += [each for each in effects if subject_of(each) not in known]
    for row, effects in enumerate(found):
        if effects:
            _place_in_study(effects, abstracts[row], segments[row], papers[row].title)
            effects.sort(key=attrgetter("start"))
    return found


def _reporting_sentences(abstract: str, segments: Sequence[Segment]) -> Iterator[tuple[str, int]]:
    """The plain text and the offset of each sentence that may report an effect."""
    for start, body, end, section in segments:
        # An abstract without headings opens with what was known before.
        if section not in _REPORTING_SECTIONS or (section == "none" and start == 0 and len(segments) > 2):
            continue
        text = abstract[body:end]
        if _may_hold_effect(text) and end - body == len(text) <= _LONGEST_SENTENCE:
            yield _plain(text), body


def _place_in_study(effects: list[Effect], abstract: str, segments: Sequence[Segment], title: str) -> None:
    """Settle what one sentence cannot tell."""
    primary = _primary_endpoints(abstract, segments)
    has_arms = len({effect.arm for effect in effects if effect.arm}) > 1
    if has_arms and not _compares_treatments(effects, abstract):
        for effect in effects:
            effect.arm, effect.subgroup = None, "; ".join(filter(None, (effect.subgroup, effect.arm))) or None
    topic = f"{title} {abstract[: segments[0][2]]}"
    subgroups = {effect.subgroup for effect in effects if effect.subgroup}
    everyone = {subgroup for subgroup in subgroups if is_everyone(subgroup, topic)}
    everyone -= {each.subgroup for each in effects if each.subgroup in everyone and _has_rival(each, effects)}
    for effect in effects:
        effect.primary = effect.endpoint in primary
        if effect.arm:
            effect.arm = _quoted(effect.arm, abstract)
            effect.compared |= has_arms or "andom" in abstract
        if effect.subgroup in everyone:
            effect.subgroup = None
        if effect.subgroup:
            effect.subgroup = "; ".join(_quoted(part, abstract) for part in effect.subgroup.split("; "))


def _has_rival(effect: Effect, effects: list[Effect]) -> bool:
    """Whether another subgroup's number is set against this one."""
    return any(each.versus == effect.value and each.subgroup != effect.subgroup for each in effects)


def _compares_treatments(effects: list[Effect], abstract: str) -> bool:
    """Bare names, as in "for A and B", may as well be those of diseases."""
    arms = {effect.arm for effect in effects if effect.arm}
    return "andom" in abstract or any(
        names_treatment(arm) or "group" in arm or any(form.format(arm) in abstract for form in _AS_TREATMENT)
        for arm in arms
    )


def _may_hold_effect(text: str) -> bool:
    has_quantity = "%" in text or "edian" in text or " months" in text or "percent" in text
    if has_quantity and _ENDPOINT.search(text):
        return True
    return ("HR" in text or "OR" in text or "RR" in text or " ratio" in text or "e risk" in text) and bool(
        _RATIO.search(text)
    )


def _plain(text: str) -> str:
    if not text.isascii() or "\n" in text:
        text = _NOT_PLAIN.sub(lambda each: _PLAIN[each[0]], text)
    # The sign of "ALK(+)" is part of a name, and must not be taken for an aside.
    return text.replace("(+)", "⁽+⁾").replace("(-)", "⁽-⁾")


def _quoted(phrase: str, abstract: str) -> str:
    """`phrase` as the abstract spells it, with the dashes and asides that reading left out."""
    if phrase in abstract:
        return phrase
    if (at := _plain(abstract).find(phrase)) >= 0:
        return abstract[at : at + len(phrase)]
    phrase = phrase.replace("⁽", "(").replace("⁾", ")")
    aside = r"(?:\s?[(\[][^()]{0,80}[)\]])?"
    words = (re.escape(word).replace(r"\-", f"{aside}.").replace(r"\.", ".") for word in phrase.split())
    match = re.search(rf"{aside}\s*".join(words), abstract)
    return match[0] if match else phrase


def _primary_endpoints(abstract: str, segments: Sequence[Segment]) -> set[str]:
    match = _PRIMARY.search(abstract)
    if not match:
        return set()
    start, _, end, _ = next(each for each in segments if each[2] > match.start())
    if secondary := _SECONDARY.search(abstract, match.end(), end):
        end = secondary.start()
    # The name follows "the primary endpoint", unless it is "OS was the primary endpoint".
    for text in (abstract[match.end() : min(end, match.end() + 200)], abstract[start : match.start()][-60:]):
        text = _plain(text)
        if names := {mark.name for mark in marks_in(text, text.lower(), abstract) if mark.kind == "endpoint"}:
            return names
    return set()
