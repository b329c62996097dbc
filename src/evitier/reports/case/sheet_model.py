"""The board's sheet as plain paragraphs and tables, from which every format draws the same."""

import hashlib
from dataclasses import dataclass, field
from textwrap import wrap
from typing import Literal

import msgspec

Voice = Literal["plain", "name", "small", "citation", "caution", "suggested", "board"]
"""`board` is whatever people decided or wrote. All else is evitier's, or a source's."""
_SCALES = 1, 0.94, 0.88
"""Each gives Word a size in whole half points: 8.5, 8 and 7.5."""
_PAGE_WIDTH, _PAGE_HEIGHT, _LETTER_WIDTH = 521, 775, 0.48
"""A4 within its margins, in points; and Arial's mean letter, as a share of its size."""


@dataclass(frozen=True)
class SheetText:
    text: str
    voice: Voice = "plain"
    link: str | None = None


SheetCell = list[SheetText]


@dataclass
class SheetPart:
    heading: str
    before: list[SheetText] = field(default_factory=list)
    columns: dict[str, int] = field(default_factory=dict)
    """Each column's heading, with its width in per cent."""
    rows: list[list[SheetCell]] = field(default_factory=list)
    after: list[SheetText] = field(default_factory=list)
    is_warning: bool = False


@dataclass
class Sheet:
    title: str
    facts: list[tuple[str, SheetCell]]
    parts: list[SheetPart]
    date: str
    status: str
    """`Draft`, or such as `Version 2`."""
    signature: SheetText
    warnings: list[SheetText]
    about: list[SheetText]
    is_signed: bool = False

    @property
    def digest(self) -> str:
        """A hash of what it says of the patient. Its own date and those of the sources do not count."""
        return hashlib.sha256(msgspec.json.encode([self.title, self.facts, self.parts])).hexdigest()

    @property
    def scale(self) -> float:
        """The factor for its font sizes: below 1 if that saves a second page."""
        return next((scale for scale in _SCALES if self._height(scale) <= _PAGE_HEIGHT), 1)

    def _height(self, scale: float) -> float:
        """An estimate in points, which errs on the long side."""

        def height(cell: SheetCell, width: int = 100) -> float:
            total = 0.0
            for each in cell:
                size = scale * (7.5 if each.voice in ("small", "citation") else 8.5)
                letters = int((_PAGE_WIDTH * width / 100 - 6) / (size * _LETTER_WIDTH))
                lines = sum(len(wrap(line, letters)) or 1 for line in each.text.splitlines())
                total += lines * size * 1.17 + scale * (4 if each.voice == "board" else 1.5)
            return total

        total = scale * 70 + sum(height(cell, 89) + 2 for _, cell in self.facts)
        total += height([*self.warnings, self.signature, *self.about])
        for part in self.parts:
            total += scale * (23 + 14 * bool(part.rows)) + height(part.before + part.after)
            total += sum(max(map(height, row, part.columns.values())) + 2 for row in part.rows)
        return total

    @property
    def text(self) -> str:
        def plain(cell: SheetCell) -> list[str]:
            return [f"» {each.text}" if each.voice == "board" else each.text for each in cell]

        lines = [f"{self.title} · {self.status} · {self.date}"]
        lines += [f"{label}: {' '.join(plain(cell))}" for label, cell in self.facts] + plain(self.warnings)
        for part in self.parts:
            lines += ["", part.heading.upper(), *plain(part.before)]
            for row in part.rows:
                first, *rest = (text for cell in row for text in plain(cell))
                lines += [first, *(f"   {text}" for text in rest)]
            lines += plain(part.after)
        return "\n".join(
            [*lines, "", *plain([self.signature]), "", *plain(self.about), "Here » stands for shading.", ""]
        )
