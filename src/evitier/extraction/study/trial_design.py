"""Whether a paper's own study was randomised, its phase, and whether the paper looks again at a trial."""

import re
from collections.abc import Sequence
from typing import Literal

from evitier.extraction.study.rules import find, find_all
from evitier.extraction.study.text import StudyText

_ARABIC = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "one": "1", "two": "2", "three": "3", "four": "4"}
_OPENING_SENTENCES = 2
_AIM_WITHIN = 4


def is_own(text: StudyText, index: int) -> bool:
    """Whether a piece that names a kind of study means the paper's own, and no earlier or future one."""
    section, piece = text.sections[index], text.piece(index)
    if section in ("title", "design", "methods", "notice"):
        return True
    if find("another study", piece):
        return False
    if section == "conclusion" or index == len(text) - 1 > _OPENING_SENTENCES:
        return bool(find("this trial", piece))
    return not (
        (index <= _OPENING_SENTENCES or section in ("background", "aim")) and find("known result", piece)
    )


def is_randomised(text: StudyText) -> bool:
    return any(
        find("randomised", text.piece(index))
        and not find("not randomised", text.piece(index))
        and is_own(text, index)
        for index in text.having("random")
    )


def phase_of(text: StudyText, publication_types: Sequence[str] = (), *, pooled: bool = False) -> str | None:
    """Outside the title, only a `pooled` analysis takes the phase of several trials as its own."""
    for index in text.having("phase"):
        for match in find_all("phase", text.piece(index)):
            if (pooled or not index or not match["several"]) and is_own(text, index):
                return _joined([match["first"], match["second"]])
    return _joined(re.findall(r"clinical trial, phase (iv|i+)\b", " ".join(publication_types).lower()))


def analysis_of(text: StudyText) -> Literal["secondary", "pooled"] | None:
    """None for a trial's own report. Exploratory results that follow the main ones do not count."""
    if any(text.sections[index] != "results" for index in text.having("pooled")):
        return "pooled"
    is_stated = any(
        index <= _AIM_WITHIN and text.sections[index] != "results" for index in text.having("reanalysis")
    )
    if is_stated or find("marker study", text.piece(0)):
        return "secondary"
    if text.has("primary"):
        return None
    opening = text.lower[text.starts[1] : text.starts[min(_AIM_WITHIN + 1, len(text))]]
    is_secondary = find("side question", text.piece(0)) or (
        "trial" in opening and find("uses a trial", opening)
    )
    return "secondary" if is_secondary else None


def _joined(numerals: list[str]) -> str | None:
    return "/".join(sorted({_ARABIC.get(each, each) for each in numerals if each})) or None
