"""A piece of what was typed for a case, and what it was taken for."""

from dataclasses import dataclass, field
from typing import Literal

TypedStatus = Literal["understood", "absent", "uncertain", "heading", "unknown", "ignored"]


@dataclass
class Typed:
    text: str
    status: TypedStatus
    """`absent` was not detected or not assessed, `uncertain` is a VUS, and `unknown` draws a question."""
    name: str | None = None
    note: str = ""
    """Such as the exon; for `unknown`, the question to ask."""
    suggestions: list[str] = field(default_factory=list)
