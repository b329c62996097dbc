"""A user's own table of names, with the columns `kind`, `name` and, if wanted, `synonyms` and `id`."""

import re
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import BinaryIO

from evitier import formats
from evitier.errors import InputError
from evitier.formats.columns import as_text
from evitier.lexicon.concepts import KINDS, LONGEST_NAME, Concept, ConceptKind, Lexicon
from evitier.lexicon.keys import bare
from evitier.lexicon.scan import MOST_WORDS
from evitier.text.normalise import plain, tokens

OwnNames = Sequence[tuple[str, Concept]]
"""Each name with what it stands for."""

MOST_NAMES = 20_000
_KINDS = {
    "genes": "gene",
    "diseases": "disease",
    "therapies": "therapy",
    "drug": "therapy",
    "drugs": "therapy",
}
_SYNONYM_COLUMN = re.compile(r"synonym|alias|othername")
_BETWEEN_NAMES = re.compile(r"[;|\n]|,(?!\d)")
_LAYOUT = "Give a table with the columns kind, name and, if wanted, synonyms and id"


class _RowError(ValueError):
    """Its arguments are a problem and a remedy."""


def read_names(table: str | PathLike[str] | BinaryIO, bundled: Lexicon, file_name: str = "") -> OwnNames:
    """Each name in the table with what it stands for: one of `bundled`'s concepts, or a new one."""
    names: dict[str, tuple[str, Concept]] = {}
    path = file_name or str(table)
    for place, row in _rows(table, path):
        try:
            earlier = names.get(bare(row["name"]))
            concept = earlier[1] if earlier and earlier[1].kind == _kind(row) else _concept(row, bundled)
            for name in _names(row):
                if (other := names.setdefault(bare(name), (name, concept))[1]) != concept:
                    raise _RowError(f'"{name}" already stands for {other.name}', "Keep one of the two")
        except _RowError as error:
            raise InputError(place, *error.args) from None
        if len(names) > MOST_NAMES:
            raise InputError(path, f"this has more than {MOST_NAMES:,} names", "Keep those that you need")
    if not names:
        raise InputError(path, "this has no names", _LAYOUT)
    return list(names.values())


def respelt(text: str, names: OwnNames, *kinds: ConceptKind) -> str:
    """The text with the preferred name in place of each of the user's names of these kinds."""
    folded = text.lower()
    used = {name.lower(): of.name for name, of in names if of.kind in kinds and name.lower() in folded}
    pattern = "|".join(map(re.escape, sorted(used, key=len, reverse=True)))
    return (
        re.sub(rf"(?ia)(?<!\w)(?:{pattern})(?!\w)", lambda found: used.get(found[0].lower(), found[0]), text)
        if used
        else text
    )


def _rows(table: str | PathLike[str] | BinaryIO, path: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The readers of papers know every kind of table, so a row is read as a paper whose text is the name."""
    try:
        for record in formats.read(table, name=path, abstract_column="name", on_warning=lambda _: None):
            if record.problem:
                raise InputError(record.origin, record.problem, "Mend the row")
            cells = {bare(column): as_text(cell) for column, cell in (record.columns or {}).items()}
            if "kind" not in cells:
                raise InputError(path, 'there is no column "kind"', _LAYOUT)
            yield record.origin, cells | {"name": record.abstract}
    except formats.ColumnError:
        raise InputError(path, 'there is no column "name"', _LAYOUT) from None


def _kind(row: dict[str, str]) -> ConceptKind:
    kind = _KINDS.get(row["kind"].lower(), row["kind"].lower())
    if kind not in KINDS:
        raise _RowError(f'"{row["kind"][:40]}" is no kind of name', "Write gene, disease or therapy")
    return kind


def _concept(row: dict[str, str], bundled: Lexicon) -> Concept:
    kind, name, identifier = _kind(row), row["name"], row.get("id") or None
    if identifier and (known := bundled.find(identifier)):
        if known.kind != kind:
            raise _RowError(f"{identifier} is the {known.kind} {known.name}", "Correct the id or the kind")
        return known
    known = bundled.find(name, kind)
    if known and identifier:
        raise _RowError(f'"{name}" is known as {known.id or known.name}', "Leave its id empty")
    return known or Concept(identifier, kind, name)


def _names(row: dict[str, str]) -> list[str]:
    if not row["name"]:
        raise _RowError("the name is missing", "Write the name that results should show")
    others = (
        part
        for column, cell in row.items()
        if _SYNONYM_COLUMN.match(column)
        for part in _BETWEEN_NAMES.split(cell)
    )
    names = [row["name"], *filter(None, map(str.strip, others))]
    for name in names:
        if len(name) > LONGEST_NAME or len(tokens(plain(name))) > MOST_WORDS:
            raise _RowError(f'"{name[:40]}…" is too long for a name', f"Use at most {MOST_WORDS} words")
        if not plain(name).isprintable():
            raise _RowError(f"{name!r} has a control character", "Type it again")
        if len(bare(name)) < 2 or bare(name).isdigit():
            raise _RowError(
                f'"{name}" would be found everywhere', "Use a letter and at least one more character"
            )
    return names
