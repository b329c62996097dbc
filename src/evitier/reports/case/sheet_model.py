"""The board's sheet as plain paragraphs and tables, from which every format draws the same."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

import msgspec

Voice = Literal["plain", "name", "small", "citation", "caution", "suggested", "board"]
"""`board` is whatever people decided or wrote. All else is evitier's, or a source's."""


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
        """Of what it says of the patient. Its own date and those of the sources do not count."""
        return hashlib.sha256(msgspec.json.encode([self.title, self.facts, self.parts])).hexdigest()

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
