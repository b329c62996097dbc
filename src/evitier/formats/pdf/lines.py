"""A page's characters as lines of text, each ending at the next wide gap."""

import ctypes
import math
import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from evitier.formats.markup import raised

UNREADABLE = "\ufffd"
SIZE_TOLERANCE = 0.3
"""Font sizes that differ by fewer points than this count as one."""
# Distances are in ems: multiples of the font's size.
_SPACE, _WIDE_GAP, _WIDEST_SPACE = 0.14, 0.95, 3.0
_BOLD = re.compile(r"(?i:bold|black|heavy|demi|semib)|[.-]B[dI]?(?:\+|$)")
_LIST_MARK = re.compile(r"\W|\d{1,3}\.|\[\d{1,3}\]")
_PRINTED = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    # PDFium gives a hyphen at the end of a line as the character 2.
    | dict.fromkeys("\x02\xad\ufffe\u2010\u2011", "-")
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ue000-\uf8ff]")


class Style(NamedTuple):
    font: str
    size: float
    is_bold: bool
    rotation: int
    """Quarter turns from upright; -1 for slanted text, such as a watermark."""


@dataclass(slots=True, eq=False)
class TextLine:
    """Positions are in points, across and down as the text is read."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    page: int

    @property
    def size(self) -> float:
        return self.style.size

    @property
    def is_prose(self) -> bool:
        """Whether it is long enough to be from a paragraph, and not from a table or a figure."""
        return self.right - self.left > 11 * self.size and self.text.count(" ") > 2

    def is_above(self, other: "TextLine", ems: float) -> bool:
        return 0.5 * self.size < other.baseline - self.baseline < ems * self.size


@dataclass(slots=True)
class _Run:
    """Characters of one style that follow each other on a baseline."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    after_space: bool


def lines_of(text_page: Any, number: int, top: float) -> list[TextLine]:
    """The lines of PDFium's text page, whose upper edge is at `top`."""
    groups: list[list[_Run]] = []
    main = None
    for run in _runs(text_page, top):
        if main and _continues(groups[-1][-1], main, run):
            groups[-1].append(run)
            main = run if run.style.size > main.style.size else main
        else:
            groups.append([main := run])
    return _without_wide_spaces([_line(runs, number) for runs in groups])


def _runs(page: Any, top: float) -> list[_Run]:
    runs: list[_Run] = []
    box, fonts = pdfium.FS_RECTF(), dict[int, str]()
    code_at, box_at, object_at = (
        pdfium.FPDFText_GetUnicode,
        pdfium.FPDFText_GetLooseCharBox,
        pdfium.FPDFText_GetTextObject,
    )
    run, shown, after_space, style, level = None, 0, False, Style("", 0, False, -1), 0.0
    for index in range(pdfium.FPDFText_CountChars(page)):
        character = chr(min(code_at(page, index), 0x10FFFF))
        if character.isspace():
            after_space |= character not in "\r\n"
            continue
        if not (text_object := object_at(page, index)):
            continue
        if is_new := (address := ctypes.addressof(text_object.contents)) != shown:
            shown, (style, level) = address, _style(page, index, text_object, fonts)
        if style.rotation < 0:
            continue
        box_at(page, index, box)
        if not style.rotation:
            left, right, baseline = box.left, box.right, top - level
        elif style.rotation == 1:
            left, right, baseline = box.bottom, box.top, level
        elif style.rotation == 2:
            left, right, baseline = -box.right, -box.left, level
        else:
            left, right, baseline = -box.top, -box.bottom, -level
        gap = (left - run.right) / style.size if run else 0
        after_space |= gap > _SPACE
        is_same = run and (not is_new or (run.style == style and abs(run.baseline - baseline) < 0.5))
        if run and is_same and -2 < gap < _WIDE_GAP:
            run.text += " " + character if after_space else character
            run.right = right
        else:
            runs.append(run := _Run(character, left, right, baseline, style, after_space))
        after_space = False
    return runs


def _style(page: Any, index: int, text_object: Any, fonts: dict[int, str]) -> tuple[Style, float]:
    """With the height of the baseline on the page or, for text on its side, its distance from the left."""
    matrix, font = pdfium.FS_MATRIX(), pdfium.FPDFTextObj_GetFont(text_object)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    if (address := ctypes.addressof(font.contents) if font else 0) not in fonts:
        name = ctypes.create_string_buffer(256)
        pdfium.FPDFText_GetFontInfo(page, index, name, len(name), None)
        fonts[address] = re.sub(r"^[A-Z]{6}\+|\+\w\w$", "", name.value.decode(errors="replace"))
    size = pdfium.FPDFText_GetFontSize(page, index)
    style = _styled(fonts[address], size, matrix.a, matrix.b, matrix.c, matrix.d)
    return style, matrix.e if style.rotation % 2 else matrix.f


@lru_cache(maxsize=1024)
def _styled(font: str, size: float, a: float, b: float, c: float, d: float) -> Style:
    size = round(abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1), 1)
    turns = math.atan2(b, a) / (math.pi / 2)
    is_level = size > 0 and abs(turns - round(turns)) < 0.05
    return Style(font, size, bool(_BOLD.search(font)), round(turns) % 4 if is_level else -1)


def _continues(last: _Run, main: _Run, run: _Run) -> bool:
    size = max(main.style.size, run.style.size)
    return (
        run.style.rotation == main.style.rotation
        and abs(run.baseline - main.baseline) < 0.6 * size
        and -1.5 < (run.left - last.right) / size < _WIDE_GAP
    )


def _line(runs: list[_Run], page: int) -> TextLine:
    styles: Counter[Style] = Counter()
    largest = max(run.style.size for run in runs if len(run.text) > 1 or len(runs) < 3 or run is runs[-1])
    for run in runs:
        styles[run.style] += len(run.text) * (1 if run.style.size > 0.85 * largest else 0)
    style = styles.most_common(1)[0][0]
    baseline = next(run.baseline for run in runs if run.style == style)
    text, above = "", ""
    for run in runs:
        words = " " * run.after_space + _as_printed(run.text, run.style.font)
        if run.style.size < 0.9 * style.size and baseline - run.baseline > 0.15 * style.size:
            above += words
        else:
            text, above = text + _raised(above, text) + words, ""
    # An unreadable sign that opens a line of words is a bullet.
    text = re.sub(f"^{UNREADABLE} (?=[A-Z])", "• ", (text + _raised(above, text)).strip())
    return TextLine(text, runs[0].left, max(run.right for run in runs), baseline, style, page)


def _raised(words: str, before: str) -> str:
    return " " + raised(words.strip(), " ") if words.startswith(" ") else raised(words, before[-1:])


def _as_printed(text: str, font: str) -> str:
    if signs := _signs(font):
        text = text.translate(signs)
    return _UNPRINTABLE.sub(UNREADABLE, text.translate(_PRINTED))


@lru_cache(maxsize=1024)
def _signs(font: str) -> dict[int, str]:
    for entry in _symbol_fonts():
        if re.search(entry["name"], font):
            unknown = {code: UNREADABLE for code in range(128) if chr(code).isalnum()}
            return unknown | dict(zip(map(ord, entry["gives"]), entry["shows"], strict=True))
    return {}


@cache
def _symbol_fonts() -> list[dict[str, str]]:
    return list(tomllib.loads(Path(__file__).with_name("symbol_fonts.toml").read_text("utf-8"))["fonts"])


def _without_wide_spaces(lines: list[TextLine]) -> list[TextLine]:
    """Justified text has wide spaces. Unlike the gap between columns, the next or last line covers them."""
    joined: list[TextLine] = []
    for at, line in enumerate(lines):
        last = joined[-1] if joined else None
        if (
            last
            and abs(last.baseline - line.baseline) < 1
            and last.style.rotation == line.style.rotation
            and 0 < line.left - last.right < _WIDEST_SPACE * line.size
            and (
                (_LIST_MARK.fullmatch(last.text) and line.is_prose)
                or any(_covers(other, last, line) for other in (*joined[-3:-1], *lines[at + 1 : at + 7]))
            )
        ):
            last.style = line.style if len(line.text) > len(last.text) else last.style
            last.text, last.right = f"{last.text} {line.text}", line.right
        else:
            joined.append(line)
    return joined


def _covers(other: TextLine, first: TextLine, second: TextLine) -> bool:
    return (
        (other.is_above(second, 1.7) or second.is_above(other, 1.7))
        and other.size == second.size
        and first.left - 2 * first.size < other.left < first.right
        and other.right > second.left
        and not (first.is_prose and second.is_prose)
        and not re.match(r"(?i)table\b", other.text)
    )
