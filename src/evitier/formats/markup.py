"""The text of an XML element with inline markup or MathML in it."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_EXPONENT = re.compile(r"[-−–+]?\d+(?:\.\d+)?")
_NEEDS_NO_MARK = frozenset({"", "®", "™", "©", "°", "st", "nd", "rd", "th"})
_BLOCKS = frozenset(
    {"p", "br", "li", "list-item", "DispFormula", "mspace", "mtd", "mtr", "td", "th", "label"}
)
_OPERATORS = {"msup": "^", "msub": "_", "mfrac": "/", "msubsup": "_^"}


def text_of(element: "Element | None") -> str:
    """All the text on one line. Raised and lowered text stays apart from a number before it."""
    if element is None:
        return ""
    text = _inline(element) if len(element) else element.text or ""
    if "\n" in text or "  " in text or "\t" in text:
        return " ".join(text.split())
    return text.strip()


def raised(text: str, before: str) -> str:
    """Raised text as it is written on the line, after the character `before`."""
    if text.strip() in _NEEDS_NO_MARK:
        return text
    # MEDLINE text writes BRAF(V600E) too, so both exports of a paper give the same words.
    return f"^{text}" if before.isalnum() and _EXPONENT.fullmatch(text) else f"({text})"


def _inline(element: "Element") -> str:
    parts = [element.text or ""]
    before = parts[0][-1:]
    for child in element:
        name = _name(child)
        if name == "alternatives":
            # JATS gives one formula as TeX, as MathML and as a picture.
            text = next((_formula(each) for each in child if _name(each) == "math"), None) or _inline(child)
        else:
            text = _formula(child) if name == "math" else _inline(child)
        if name in _BLOCKS:
            text = f" {text} "
        elif name == "sup":
            text = raised(text, before)
        elif name in ("sub", "math") and before.isdigit() and text[:1].isdigit():
            text = f"({text})"
        parts.append(text + (child.tail or ""))
        before = parts[-1][-1:] or before
    return "".join(parts)


def _formula(element: "Element") -> str:
    name = _name(element)
    if name.startswith("annotation"):
        return ""
    if name in ("mtext", "mspace"):
        return element.text or " "
    parts = [_formula(child) for child in element]
    operators = _OPERATORS.get(name, "")
    if operators and len(parts) == len(operators) + 1:
        first, *others = (part if re.fullmatch(r"[-−]?[\w.]*", part) else f"({part})" for part in parts)
        return first + "".join(operator + part for operator, part in zip(operators, others, strict=True))
    text = (element.text or "").strip() + "".join(parts)
    if name in _BLOCKS:
        return f" {text} "
    return {"msqrt": f"√({text})", "mfenced": f"({','.join(parts)})"}.get(name, text)


def _name(element: "Element") -> str:
    return element.tag.rpartition("}")[2]
