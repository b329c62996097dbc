"""The abstract on a paper's first pages."""

import re

from evitier.domain.full_text import part_named
from evitier.formats.pdf.bylines import is_about_paper
from evitier.formats.pdf.lines import SIZE_TOLERANCE, Style
from evitier.formats.pdf.paragraphs import Paragraph, Spelling
from evitier.text.back_matter import without_appended_notice
from evitier.text.headings import opening_heading, section_named

_ABSTRACT = re.compile(r"(?i:a ?b ?s ?t ?r ?a ?c ?t|s ?u ?m ?m ?a ?r ?y)(?:$|\s*[.:|—–]\s*|\s+(?=[A-Z]))")
_RUN_IN = re.compile(r"^(?:[A-Z]{4}[A-Z ,&]*[A-Z]{2}|[A-Z][a-z]+)(?= [A-Z][a-z ])")
_KEYWORDS = re.compile(r"(?<=\.) Key ?words?:.*", re.IGNORECASE)
_CONCLUSION = re.compile(r"\b(?=[A-Z])(?i:conclusion|interpretation|discussion)[\w /]{0,20}[:.]")
_SHORTEST_ABSTRACT, _SHORTEST_WITHOUT_HEADING, _LONGEST_ABSTRACT = 15, 40, 700
"""In words."""


def find_abstract(
    paragraphs: list[Paragraph], body: Style, spelling: Spelling, *, is_title_sure: bool
) -> tuple[str, list[Paragraph]]:
    """Its text and paragraphs, among those after the title. A letter has none, and gets none."""
    start = next((at for at, each in enumerate(paragraphs) if _ABSTRACT.match(each.text)), None)
    intro = next((at for at, each in enumerate(paragraphs) if part_named(each.text) == "introduction"), None)
    if start is not None and (intro is None or start < intro):
        return _abstract_from(paragraphs[start:], spelling)
    for at, each in enumerate(paragraphs):
        if each.first.page > paragraphs[0].first.page or part_named(each.text) == "discussion":
            break
        if opening_heading(words := _with_colon(each.text), 0, len(words)) or section_named(each.text):
            text, used = _abstract_from(paragraphs[at:], spelling)
            return (text, used) if _CONCLUSION.search(text) else ("", [])
        if len(each.text.split()) >= _SHORTEST_WITHOUT_HEADING and not is_about_paper(each.text):
            text, used = _abstract_from(paragraphs[at:], spelling)
            # With no heading at all, an abstract is known only by its place after the title.
            is_set_apart = is_title_sure and (
                each.style != body or (intro is not None and 0 < intro - at < 5)
            )
            return (text, used) if is_set_apart and not re.match(r"\W|[a-z]+ ", text) else ("", [])
    return "", []


def _with_colon(text: str) -> str:
    """A heading that only its print sets off gets the colon that it has in PubMed."""
    return _RUN_IN.sub(lambda match: match[0] + ":" * bool(section_named(match[0])), text)


def _abstract_from(paragraphs: list[Paragraph], spelling: Spelling) -> tuple[str, list[Paragraph]]:
    """One paragraph or, if it has headings, all up to the conclusion."""
    text, heading, used, size, sections = "", "", list[Paragraph](), 0.0, set[str]()
    is_open = True
    for at, each in enumerate(paragraphs):
        is_concluded = "conclusion" in sections or _CONCLUSION.search(text)
        words = _ABSTRACT.sub("", each.text, 1) if not used and _ABSTRACT.match(each.text) else each.text
        words = _with_colon(words)
        opening = opening_heading(words, 0, len(words))
        if not words:
            used.append(each)
        elif section := section_named(words.rstrip(":.")):
            if text and (not sections or is_concluded or section in sections & {"background"}):
                break
            heading, is_open = f"{words.rstrip(':.').upper()}: ", True
            sections.add(section)
            used.append(each)
        elif (
            each.has_cells or is_about_paper(words) or (size and abs(each.style.size - size) > SIZE_TOLERANCE)
        ):
            continue
        elif is_open or (
            sections and not is_concluded and (opening or _is_heading_next(paragraphs[at + 1 :], size))
        ):
            sections.update(opening[1:] if opening else ())
            text, heading = spelling.joined(text, heading + words), ""
            size, is_open = size or each.style.size, not (each.is_finished or text.endswith(")"))
            used.append(each)
        else:
            break
    # An introduction that leads to no conclusion is the paper's own: its abstract is missing.
    is_abstract = _SHORTEST_ABSTRACT <= len(text.split()) <= _LONGEST_ABSTRACT and (
        "conclusion" in sections or not text.startswith("INTRODUCTION")
    )
    return (without_appended_notice(_KEYWORDS.sub("", text)), used) if is_abstract else ("", [])


def _is_heading_next(paragraphs: list[Paragraph], size: float) -> bool:
    """A section of an abstract may have a second paragraph, and the next section be on the next page."""
    text = next((each.text for each in paragraphs if abs(each.style.size - size) <= SIZE_TOLERANCE), "")
    return bool(opening_heading(text, 0, len(text)))
