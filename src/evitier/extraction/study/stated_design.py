"""The design that a paper's publication types or title state outright."""

import re
from collections.abc import Sequence

from evitier.domain.study import Design
from evitier.extraction.study import cues
from evitier.extraction.study.text import StudyText
from evitier.text.patterns import lazy_regex

# A paper with several types has the design of the first that is listed here.
_TYPES: dict[str, Design] = {
    "clinical trial protocol": "protocol",
    "practice guideline": "guideline",
    "guideline": "guideline",
    "consensus development conference": "guideline",
    "consensus statement": "guideline",
    "meta-analysis": "systematic review",
    "network meta-analysis": "systematic review",
    "systematic review": "systematic review",
    "randomized controlled trial": "randomised trial",
    "case reports": "case report",
    "case report": "case report",
    "observational study": "observational",
    **{f"clinical trial, phase {phase}": "trial" for phase in ("i", "ii", "iii", "iv")},
    "review": "review",
    "scoping review": "review",
    "editorial": "other",
    "news": "other",
    "published erratum": "other",
    "retraction of publication": "other",
}
_PART_OPENS = r"(?:^|[:.?(-] ?)\[?(?:an? |the )?"
_PART_ENDS = r"(?=[.:\] ]*$|:)"
_NOTE = (
    r"correction(?::| to)|erratum|corrigendum|retraction(?::| note)|comment on|reply to|editorial|letter to"
)
_PROTOCOL = (
    r"\b(?:study|trial|review|research) protocol(?! \w*\d)|protocol (?:for|of) (?:an?|the|systematic|meta)\b"
    rf"|{_PART_OPENS}protocol(?:{_PART_ENDS}| for| of| and)|trial in progress"
    rf"|(?:study|trial) design{_PART_ENDS}"
    r"|rationale,? (?:and|&) (?:\w+ )?(?:design|methods|protocol)|design,? and rationale|rationale, design"
)
_CASE = (
    rf"case reports?\b(?! (?:and|of) \w* ?meta)"
    rf"|\b(?:a|one|two|three|first|rare|unusual) cases?(?: of| with| and|{_PART_ENDS})"
)
_ISSUER = (
    "asco|esmo|nccn|seom|eau|astro|estro|esgo|eano|eln|csco|cpic|dpwg"
    "|society|college|association|group|panel|consortium|network|organi[sz]ation"
)
_GUIDELINE = (
    rf"(?:practice|consensus|clinical|living|{_ISSUER})[ )]+(?:\w+ )?guidelines?(?: for"
    rf"| on| update| insights|{_PART_ENDS})"
    rf"|{_PART_OPENS}(?:\w+ )?(?:guidelines?|recommendations|consensus) (?:for|on|from|of)"
    r"|consensus (?:statement|recommendations|conference|report)|expert consensus|position statement"
    rf"|(?:{_ISSUER}) (?:\w+ )?recommendations|provisional clinical opinion"
    r"|\b(?:edition of|revision (?:of|to)) the (?:who|world health organi[sz]ation)\b.{0,8}classification"
)
_NARRATIVE = r"(?:narrative|mini|comprehensive|critical)[ -]review"
_TITLES: dict[Design, re.Pattern[str]] = {
    "other": lazy_regex(rf"^(?:author )?(?:{_NOTE})"),
    "protocol": lazy_regex(_PROTOCOL),
    "case report": lazy_regex(_CASE),
    "guideline": lazy_regex(_GUIDELINE),
    "systematic review": lazy_regex(r"meta[ -]?analy|systematic (?:\w+ )?review|umbrella review"),
    "review": lazy_regex(rf"{_NARRATIVE}|{_PART_OPENS}(?:overview|review)(?: of (?!\d)|{_PART_ENDS})"),
}
# Not "case-control", which some authors say of any trial with controls.
_OBSERVATIONAL = lazy_regex(r"(?:cohort|observational|cross[ -]sectional) study")
_OF_A_TRIAL = lazy_regex(r"random|\btrials?\b|\bphase\b|nested")
_ANY_TITLE_WORD = sum(cues.TITLE_WORDS.values())
_ABOUT_GUIDELINES = lazy_regex(
    r"adheren|complian|concordan|implement(?!ation consortium)|impact|validat|survey|cohort|retrospec|accord"
)


def design_in_types(publication_types: Sequence[str]) -> Design | None:
    if not publication_types:
        return None
    names = {name.strip().lower() for name in publication_types}
    return next((design for name, design in _TYPES.items() if name in names), None)


def is_titled_observational(text: StudyText) -> bool:
    """Whether the title calls the paper a cohort study or the like, and not one within a trial."""
    title = text.piece(0) if text.title_cues & cues.OBSERVED else ""
    return bool(_OBSERVATIONAL.search(title)) and not _OF_A_TRIAL.search(title)


def design_in_title(text: StudyText) -> Design | None:
    if not text.title_cues & _ANY_TITLE_WORD:
        return None
    title = text.piece(0)
    possible = (design for design in _TITLES if text.title_cues & cues.TITLE_WORDS[design])
    design = next((design for design in possible if _TITLES[design].search(title)), None)
    return None if design == "guideline" and _ABOUT_GUIDELINES.search(title) else design
