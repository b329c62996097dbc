"""The title, the abstract and the identifiers on a paper's first pages."""

import re
from collections import Counter
from dataclasses import dataclass
from textwrap import shorten

from evitier.domain.full_text import part_named
from evitier.formats import fields
from evitier.formats.pdf.lines import UNREADABLE, Style, TextLine
from evitier.formats.pdf.paragraphs import CAPTION, Paragraph, Spelling
from evitier.text.back_matter import without_appended_notice
from evitier.text.headings import NOTICE, opening_heading, section_named
from evitier.text.normalise import plain

_BANNER = re.compile(
    r"(?i)(?:the )?(?:\w+ ){0,3}(?:journal|annals|archives|proceedings) (?:of|for)\b|.*\bjournal$"
    r"|.*(?:public access|author'?s? manuscript|accepted manuscript|article in press|pre-?proof"
    r"|https?:|www\.|©|downloaded from|contents lists"
    r"|\bvol(?:ume|\.) ?\d|\bdoi\b|published (?:in|online|by)|\bissn\b)"
    r"|(?:(?:original|research|brief|short|case|clinical|review|rapid|special|open|scientific|articles?|papers?"
    r"|reports?|communications?|letters?|to|the|editor|access|investigation|correspondence|and)\W*)+$"
    r"|(?:online )?(?:supplement|supporting information|appendix)"
)
_AFFILIATION = re.compile(
    r"(?i)\b(?:department|universit|institut|hospital\b|school of|division of|cent(?:er|re)\b|laborator)|@"
)
_NOTE = re.compile(r"(?i:key ?words)\b|\([\d#*†]\) ?[A-Z]")
_MARKS = re.compile(r"\([^()]*\)|[\^\d*†‡§¶#]+|\b(?:M\.?D|Ph\.?D|M\.?Sc?|B\.?Sc?|MPH|MBBS|FRCP|Jr)\b\.?")
_NAME = re.compile(r"(?:(?:[A-Z][\w.'-]*|van|von|der?|den|del|da|di|la|le) ){1,4}[A-Z][\w.'-]*")
_NO_NAME = re.compile(
    r"(?i)\b(?:of|in|with|for|the|to|cancers?|tumou?rs?|\w+(?:omas?|emia|tions?|apy|ology|ib|mab))\b"
)
_ABSTRACT = re.compile(r"(?i:a ?b ?s ?t ?r ?a ?c ?t|s ?u ?m ?m ?a ?r ?y)(?:$|\s*[.:|—–]\s*|\s+(?=[A-Z]))")
_DESIGNS = ("Trial", "Study", "Review", "analysis", "Analysis")
_RUN_IN = re.compile(r"^[A-Z]{4}[A-Z ,&]*[A-Z]{2}(?= [A-Z][a-z ])")
_PMID = re.compile(r"\b(?:PMID|PubMed ID):? ?([1-9]\d{4,8})\b")
_SHORTEST_TITLE, _SHORTEST_ABSTRACT, _SHORTEST_WITHOUT_HEADING, _LONGEST_ABSTRACT = 3, 15, 40, 700
"""In words."""


@dataclass
class Title:
    text: str
    is_sure: bool
    paragraphs: list[Paragraph]


def is_byline(text: str) -> bool:
    """Whether `text` names authors."""
    pieces = re.split(r"[,;&·|]|\band\b", _MARKS.sub("", plain(text[:300]).removeprefix("By ")))
    pieces = [piece for each in pieces if (piece := " ".join(each.split()).strip("."))]
    names = [piece for piece in pieces if _NAME.fullmatch(piece) and not _NO_NAME.search(piece)]
    is_marked = len(names) > 1 or bool(re.search(r"\b[A-Z]\.|[a-z],?(?:\^\d|\(\d|\*| M\.?D\b)", text))
    return bool(names) and names[0] == pieces[0] and is_marked and len(names) >= 0.6 * len(pieces)


def is_about_paper(text: str) -> bool:
    """Whether it gives authors, their addresses, keywords or copyright, and none of the paper's own prose."""
    words = text.split()
    is_address = _AFFILIATION.search(text) and sum(map(str.islower, words)) < 0.45 * len(words)
    return bool(
        is_address or is_byline(text) or _NOTE.match(text) or (len(words) < 30 and NOTICE.search(text))
    )


def find_title(paragraphs: list[Paragraph], stated: str, heads: str, body: Style) -> Title:
    """It is sure if the file's metadata agree, or if it stands out above the authors and has no rival.

    Args:
        paragraphs: Those of the first two pages, since the first may be a cover.
        stated: The title in the metadata, which is often a file's name or a printer's code.
        heads: The running heads, where the journal's name recurs.
        body: The style of the paper's text.
    """
    candidates = [each for each in paragraphs if _may_be_title(each, body)]
    candidates.sort(key=lambda each: (each.first.page, -each.style.size))
    signed = [each for each in candidates if _is_above_authors(each, paragraphs)]
    for each in candidates:
        if _letters(each.text) == _letters(stated) and (each in signed or not signed):
            text = stated if UNREADABLE in each.text else each.text
            return Title(text, each in signed or _letters(text) not in _letters(heads), [each])
    if not signed:
        likeliest = sorted(candidates, key=lambda each: _letters(each.text) in _letters(heads))[:1]
        # A supplement has no title, and is known by its opening until the user names its paper.
        opening = (each.text for each in (*likeliest, *paragraphs) if not _BANNER.match(each.text))
        return Title(shorten(next(opening, "Untitled PDF"), 250, placeholder=" …"), False, likeliest)
    best = signed[0]
    rivals = [
        each
        for each in candidates
        if each is not best and each.first.page == best.first.page and each.style.size >= best.style.size
        if _letters(each.text) not in _letters(heads) and (each in signed or each.style != body)
    ]
    if len(rivals) == 1 and _below(rivals[0], paragraphs) is best:
        whole = f"{rivals[0].text.rstrip(':')}: {best.text}"
        if _letters(whole) == _letters(stated) or re.match(r"(?:An?|Results) ", best.text):
            names_design = len(best.text) < len(rivals[0].text) and best.text.endswith(_DESIGNS)
            return Title(whole, names_design or _letters(whole) == _letters(stated), [rivals[0], best])
    text = re.sub(r"(?<=[a-z]{3})(?:\^\d|\([*†‡\d,]+\)|[*†‡☆]+)$", "", best.text)
    is_whole = UNREADABLE not in text and not re.match(r"[a-z]+ ", text)
    return Title(text, is_whole and not rivals, [best])


def _may_be_title(paragraph: Paragraph, body: Style) -> bool:
    text, style = paragraph.text, paragraph.style
    return (
        (style.size > body.size + 0.4 or (style.is_bold and style.size >= body.size))
        and _SHORTEST_TITLE <= len(re.findall(r"\w\w+\S*", text)) <= 50
        and not (paragraph.has_cells or _BANNER.match(text) or CAPTION.match(text) or part_named(text))
        and not is_byline(text)
    )


def _below(paragraph: Paragraph, paragraphs: list[Paragraph]) -> Paragraph | None:
    last, left = paragraph.rows[-1][0], paragraph.first.left
    under = (
        each
        for each in paragraphs
        if each.first.page == last.page and last.is_above(each.first, 7)
        if each.first.left < paragraph.first.right and each.rows[0][-1].right > left
    )
    return min(under, key=lambda each: each.first.baseline, default=None)


def _is_above_authors(paragraph: Paragraph, paragraphs: list[Paragraph]) -> bool:
    below = _below(paragraph, paragraphs)
    return bool(below and is_byline(", ".join(line.text for line in below.rows[0])))


def _letters(text: str) -> str:
    return re.sub(r"[^a-z\d]", "", plain(text.replace(UNREADABLE, "")).lower())


def find_abstract(
    paragraphs: list[Paragraph], body: Style, spelling: Spelling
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
            return (
                (text, used)
                if re.search(r"(?i)(?:conclusion|interpretation)[\w /]{0,20}[:.]", text)
                else ("", [])
            )
        if len(each.text.split()) >= _SHORTEST_WITHOUT_HEADING and not is_about_paper(each.text):
            text, used = _abstract_from(paragraphs[at:], spelling)
            is_set_apart = each.style != body or (intro is not None and 0 < intro - at < 5)
            return (text, used) if is_set_apart and each.text[0].isalnum() else ("", [])
    return "", []


def _with_colon(text: str) -> str:
    """A heading that only its capitals set off gets the colon that it has in PubMed."""
    return _RUN_IN.sub(lambda match: match[0] + ":" * bool(section_named(match[0])), text)


def _abstract_from(paragraphs: list[Paragraph], spelling: Spelling) -> tuple[str, list[Paragraph]]:
    """One paragraph or, if it has headings, all up to the conclusion."""
    text, heading, used, size, sections = "", "", list[Paragraph](), 0.0, set[str]()
    is_open = True
    for each in paragraphs:
        words = _ABSTRACT.sub("", each.text, 1) if not used and _ABSTRACT.match(each.text) else each.text
        words = _with_colon(words)
        opening = opening_heading(words, 0, len(words))
        if not words:
            used.append(each)
        elif section := section_named(words.rstrip(":.")):
            if text and (not sections or "conclusion" in sections or section in sections & {"background"}):
                break
            heading, is_open = f"{words.rstrip(':.').upper()}: ", True
            sections.add(section)
            used.append(each)
        elif each.has_cells or is_about_paper(words) or (size and abs(each.style.size - size) > 0.3):
            continue
        elif is_open or (sections and opening and "conclusion" not in sections):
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
    return (without_appended_notice(text), used) if is_abstract else ("", [])


def find_ids(first_page: list[TextLine], metadata: str) -> tuple[str | None, str | None]:
    """The DOI and the PMID. Where the page has several, the paper's own is the one that recurs."""
    text = "\n".join(line.text for line in first_page)
    text = re.sub(r"(10\.\d{4,9}/(?:\S*[/-])?|doi\.org/|10\.\d{4,9}/\S*\.(?=\n[a-z\d]))\n", r"\1", text)
    dois = [fields.doi_in(word) for word in text.split() if "10." in word]
    pmid = _only(_PMID.findall(f"{metadata}\n{text}"))
    return fields.doi_in(metadata) or _only([_unbracketed(doi) for doi in dois if doi]), pmid


def _unbracketed(doi: str) -> str:
    return doi.rstrip(").]") if doi.count(")") > doi.count("(") or doi.endswith("]") else doi


def _only(values: list[str]) -> str | None:
    """A DOI with a further ending is that of the paper's supplement or figure."""
    own = (
        value for value in values if not any(value != other and value.startswith(other) for other in values)
    )
    ranked = [*Counter(own).most_common(2), (None, 0), (None, 0)]
    return ranked[0][0] if ranked[0][1] > ranked[1][1] else None
