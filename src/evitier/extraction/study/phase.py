"""A trial's phase."""

import re
from collections.abc import Sequence

from evitier.extraction.study import cues
from evitier.extraction.study.own_study import is_own
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex

_ARABIC = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "one": "1", "two": "2", "three": "3", "four": "4"}
_NUMERAL = r"(iv|i{1,3}|[0-4]|one|two|three|four)[abc]?"
_PHASE = lazy_regex(
    rf"phase[ -]?{_NUMERAL}(?:(?:/[ab])?(?: ?[/-] ?| and | to )(?:phase[ -])?{_NUMERAL})?\b(?![.,]\d)"
    r"(?P<others> (?:[\w-]+ ){0,2}(?:trials|studies)\b)?"
)
_NOT_A_TRIAL = lazy_regex(
    r" (?:dose|enzym|metabol|detoxif|drug.metabol|reaction|contrast)(?![ -](?:esc|find|exp))"
)
_PRECEDED_BY_DOSE = "recommended "
_TYPE = lazy_regex(rf"clinical trial, phase {_NUMERAL}$", re.IGNORECASE)


def phase_of(text: StudyText, publication_types: Sequence[str] = (), *, pooled: bool = False) -> str | None:
    """Outside the title, only a `pooled` analysis takes the phase of several trials as its own."""
    for index in text.having(cues.PHASE):
        piece = text.piece(index)
        for match in _PHASE.finditer(piece):
            if (
                (pooled or not index or not match["others"])
                and not _NOT_A_TRIAL.match(piece, match.end())
                and not piece.endswith(_PRECEDED_BY_DOSE, 0, match.start())
                and is_own(text, index)
            ):
                return _joined([match[1], match[2]])
    return _joined([match[1].lower() for match in map(_TYPE.match, publication_types) if match])


def _joined(numerals: list[str]) -> str | None:
    return "/".join(sorted({_ARABIC.get(each, each) for each in numerals if each})) or None
