"""The title on a paper's first pages, and where the next paper in the same file begins."""

import re
from dataclasses import dataclass
from textwrap import shorten

from evitier.domain.full_text import part_named
from evitier.formats.pdf.bylines import is_byline
from evitier.formats.pdf.lines import SIZE_TOLERANCE, UNREADABLE, Style
from evitier.formats.pdf.paragraphs import CAPTION, Paragraph, Spelling
from evitier.text.normalise import plain

_BANNER = re.compile(
    r"(?i)(?:the )?(?:\w+ ){0,3}(?:journal|annals|archives|proceedings) (?:of|for)\b|.*\bjournal$"
    r"|.*(?:public access|author'?s? manuscript|accepted manuscript|article in press|pre-?proof"
    r"|https?:|www\.|©|downloaded from|contents lists"
    r"|\bvol(?:ume|\.) ?\d|\bdoi\b|published (?:in|online|by)|\bissn\b)"
    r"|(?:(?:original|research|brief|short|case|clinical|review|rapid|special|open|scientific|articles?|papers?"
    r"|reports?|communications?|letters?|to|the|editor|access|investigation|correspondence|and)\W*)+$"
    r"|(?:online )?(?:supplement|supporting information|appendix|(?:running|short) (?:title|head))"
)
_SALUTATION = re.compile(r"(?i)to the editors?\b|dear (?:editor|sir)|sir\b")
_SUBTITLE = re.compile(r"(?:An?|Results) .*(?:Trial|Study|Review|[Aa]nalysis)$")
_FOOTNOTE_MARK = re.compile(r"(?<=[a-z]{3})(?:\^\d|\([*†‡☆\d,]+\)|[*†‡☆]+)$")
_FIRST_PAGES = 3
"""The first two may be a cover."""
_SHORTEST, _LONGEST, _LONGEST_BANNER = 3, 50, 7
"""In words."""


@dataclass
class Title:
    text: str
    is_sure: bool
    paragraphs: list[Paragraph]
    """Where it is printed, in order: on a cover too, or with a subtitle."""


def with_whole_titles(paragraphs: list[Paragraph], body: Style, spelling: Spelling) -> list[Paragraph]:
    """Lines in large print belong together, whatever their spacing, fonts and punctuation."""
    joined: list[Paragraph] = []
    for each in paragraphs:
        if joined and each.first.page <= _FIRST_PAGES and _goes_on(joined[-1], each, body):
            joined[-1].extend(each.rows, spelling)
        else:
            joined.append(each)
    return joined


def _goes_on(upper: Paragraph, lower: Paragraph, body: Style) -> bool:
    last, text = upper.rows[-1][0], f"{upper.text} {lower.text}"
    return (
        _is_large(upper, body)
        and not lower.has_cells
        and abs(last.size - lower.style.size) < SIZE_TOLERANCE
        and last.page == lower.first.page
        and last.is_above(lower.first, 2.5)
        and _overlap(upper, lower)
        and _word_count(text) <= _LONGEST
        and not _is_other(lower.text)
        and (not _is_other(upper.text) or (upper.text.endswith(":") and not _BANNER.match(text)))
    )


def _is_other(text: str) -> bool:
    """Whether it is known to be something else than a title."""
    tests = _BANNER.match, CAPTION.match, _SALUTATION.match, part_named, is_byline
    return any(test(text) for test in tests)


def find_title(paragraphs: list[Paragraph], stated: str, heads: str, body: Style) -> Title:
    """It is sure if it stands out beside the authors and has no rival, or if the file gives it twice.

    Args:
        paragraphs: The file's.
        stated: The title in the metadata, which is often a file's name or a printer's code.
        heads: The running heads, where the journal's name recurs.
        body: The style of the paper's text.
    """
    opening = [each for each in paragraphs if each.first.page <= _FIRST_PAGES]
    candidates = [each for each in opening if _may_be_title(each, body)]
    candidates.sort(key=lambda each: (each.first.page, -each.style.size))
    title = _chosen(candidates, opening, _letters(stated), _letters(heads), body)
    if not title:
        # A supplement has no title, and is known by its opening until the user names its paper.
        texts = (each.text for each in opening if not _BANNER.match(each.text))
        return Title(shorten(next(texts, "Untitled PDF"), 250, placeholder=" …"), False, [])
    letters, page = _letters(title.text), title.paragraphs[0].first.page
    again = [each for each in candidates if each.first.page > page and _letters(each.text) == letters]
    text = stated if UNREADABLE in title.text and letters == _letters(stated) else title.text
    is_confirmed = (again or letters == _letters(stated)) and _word_count(text) > _LONGEST_BANNER
    is_whole = not (UNREADABLE in text or re.match(r"[a-z]+ ", text) or _begins_higher(title, opening))
    text = _FOOTNOTE_MARK.sub("", re.sub(r"(?i)^title ?: ", "", text))
    return Title(text, bool(title.is_sure or is_confirmed) and is_whole, title.paragraphs + again)


def _begins_higher(title: Title, opening: list[Paragraph]) -> bool:
    """Whether a line in the title's own print was left out above it."""
    first = title.paragraphs[0].first
    lines = (line for each in opening for row in each.rows for line in row if line.page == first.page)
    return any(x.style == first.style and x.is_above(first, 1.7) and not _is_other(x.text) for x in lines)


def _chosen(
    candidates: list[Paragraph], opening: list[Paragraph], stated: str, heads: str, body: Style
) -> Title | None:
    with_byline = [each for each in candidates if has_byline(each, opening)]
    own = [each for each in candidates if _letters(each.text) not in heads]
    if agreed := [each for each in with_byline or own if _letters(each.text) == stated]:
        return Title(agreed[0].text, bool(with_byline), agreed[:1])
    if not (best := next(iter(with_byline or own or candidates), None)):
        return None
    rivals = [each for each in own if each is not best and _is_rival(each, best, body)]
    if len(rivals) == 1 and rivals[0].rows[-1][0].is_above(best.first, 1.8):
        main = rivals[0]
        whole = f"{main.text.rstrip(':')}: {best.text}"
        is_agreed = stated in (_letters(whole), _letters(main.text))
        if is_agreed or len(best.text) < len(main.text):
            return Title(whole, is_agreed or bool(_SUBTITLE.match(best.text)), [main, best])
    if letters := [each for each in rivals if each in with_byline and each.style == best.style]:
        # Two letters begin on this page. A file that goes on is that of the second.
        best = letters[-1] if opening[-1].first.page > best.first.page else best
        return Title(best.text, False, [best])
    if with_byline and rivals:
        best = max([best, *rivals], key=lambda each: (_is_large(each, body), len(each.text)))
    return Title(best.text, bool(with_byline) and not rivals, [best])


def _is_rival(other: Paragraph, best: Paragraph, body: Style) -> bool:
    """One as large, or a longer one in large print under what may be a banner."""
    if other.first.page != best.first.page:
        return False
    if other.style.size >= best.style.size:
        return other.style != body
    return _is_large(other, body) and _word_count(best.text) <= min(_word_count(other.text), _LONGEST_BANNER)


def before_next_paper(paragraphs: list[Paragraph], title: Title, body: Style) -> list[Paragraph]:
    """Letters share their pages, so a file may end with the opening of another."""
    styles, own = {each.style for each in title.paragraphs if _is_large(each, body)}, _letters(title.text)
    for at, each in enumerate(paragraphs):
        if each.style in styles and _may_be_title(each, body) and own not in _letters(each.text):
            below = _below(each, paragraphs)
            if below and (_opens_paper(below) or re.search(r"(?i)\bdoi\b", below.text[:120])):
                return paragraphs[:at]
    return paragraphs


def _may_be_title(paragraph: Paragraph, body: Style) -> bool:
    text, style = paragraph.text, paragraph.style
    return (
        (style.size > body.size + 0.4 or (style.is_bold and style.size >= body.size))
        and _SHORTEST <= _word_count(text) <= _LONGEST
        and not (paragraph.has_cells or _is_other(text))
    )


def has_byline(paragraph: Paragraph, paragraphs: list[Paragraph]) -> bool:
    """Whether authors or a letter's salutation stand below it, or authors in much smaller print above."""
    below, at = _below(paragraph, paragraphs), paragraphs.index(paragraph)
    above = paragraphs[at - 1] if at and _below(paragraphs[at - 1], paragraphs) is paragraph else None
    if above and above.style.size < paragraph.style.size - 4 and is_byline(above.text):
        return True
    return bool(below and _opens_paper(below))


def _opens_paper(paragraph: Paragraph) -> bool:
    return bool(_SALUTATION.match(paragraph.text)) or is_byline(", ".join(x.text for x in paragraph.rows[0]))


def _below(paragraph: Paragraph, paragraphs: list[Paragraph]) -> Paragraph | None:
    last = paragraph.rows[-1][0]
    under = (
        each
        for each in paragraphs
        if each.first.page == last.page and last.is_above(each.first, 7) and _overlap(paragraph, each)
    )
    return next(under, None)


def _overlap(first: Paragraph, second: Paragraph) -> bool:
    return second.first.left < first.first.right and second.rows[0][-1].right > first.first.left


def _is_large(paragraph: Paragraph, body: Style) -> bool:
    return paragraph.style.size > body.size + 1.5 and not paragraph.has_cells


def _word_count(text: str) -> int:
    return len(re.findall(r"\w\w+\S*", text))


def _letters(text: str) -> str:
    return re.sub(r"[^a-z\d]", "", plain(text.replace(UNREADABLE, "")).lower())
