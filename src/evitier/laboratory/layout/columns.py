"""A table's header: which of its columns holds what."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache

from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.tokens import SUBJECTS, number_in, tokens_of

_NAMING = frozenset(["gene", "first gene", "fusion", "variant"])
_REMARK = re.compile(r"\(s\)|\([^)]*\)|\[[^\]]*\]")
_EMPTY = frozenset(["", ".", "-", "–", "—", "na", "n/a", "nan", "null", "--", "__unknown__"])
_LONGEST_NAME = 7


@dataclass
class Header:
    names: list[str]
    places: dict[str, list[int]]
    """The columns for each role in `columns.toml`, the preferred first. An unknown role is empty."""
    in_percent: set[int] = field(default_factory=set)
    """The columns whose numbers are percentages."""

    @cached_property
    def is_matrix(self) -> bool:
        """Whether it is GISTIC's table of copy-number calls, with a column for each sample."""
        is_named_so = not {"hugo symbol", "gene symbol"}.isdisjoint(map(vocabulary.plain, self.names))
        return is_named_so and self.places.keys() - {"other", "comment"} == {"gene", ""}

    def of_sample(self, sample: str | None) -> "Header":
        if not self.is_matrix or sample not in self.names:
            return self
        return replace(self, places={**self.places, "": [self.names.index(sample)]})

    def cells(self, row: Sequence[str], role: str) -> list[str]:
        """The row's cells of a role that are not empty."""
        if role not in self.places:
            return []
        cells = (row[place].strip() for place in self.places[role] if place < len(row))
        return [cell for cell in cells if not is_empty(cell)]

    def cell(self, row: Sequence[str], role: str) -> str:
        return next(iter(self.cells(row, role)), "") if role in self.places else ""

    def note_scale(self, rows: Sequence[Sequence[str]]) -> None:
        """A column of frequencies with one above 1 is in percent throughout."""
        rows = [
            row
            for row in rows
            if self.cell(row, "protein") + self.cell(row, "dna") + self.cell(row, "variant")
        ]
        for place in self.places.get("frequency", ()):
            if any((number_in(row[place]) or 0) > 1 for row in rows if place < len(row)):
                self.in_percent.add(place)


def header_of(cells: Sequence[str]) -> Header | None:
    """The header that a row is, if it names the column of genes or variants and holds no result."""
    ranked: dict[str, list[tuple[int, int]]] = defaultdict(list)
    roles = [_role(cell) for cell in cells]
    for place, (role, rank) in enumerate(roles):
        if cells[place].upper() == "AF":
            role, rank = _role_of_af({role for role, _ in roles}), len(_roles())
        ranked[role].append((rank, place))
    unknown = [cells[place] for _, place in ranked.get("", ())]
    if not _NAMING & ranked.keys() or len(cells) < 2:
        return None
    # `Gene  EGFR` is a field of a record, but the column of a sample may be called S12.
    results = SUBJECTS if "gene" in ranked else (*SUBJECTS, "protein")
    if len(cells) - len(unknown) < 4 and any(
        each.kind in results for cell in unknown for each in tokens_of(cell)
    ):
        return None
    places = {role: [place for _, place in sorted(each)] for role, each in ranked.items()}
    in_percent = {at for at, cell in enumerate(cells) if re.search("%|percent", cell.lower())}
    return Header(list(cells), places, in_percent)


def _role_of_af(roles: set[str]) -> str:
    """VEP and ANNOVAR call a population's frequency `AF`, and callers the tumour's."""
    return "population" if "subpopulation" in roles else "other" if "variant reads" in roles else "frequency"


def names_in(line: str) -> list[str]:
    """The names of a header that has only single spaces between its columns, or none."""
    words, names, unknown = re.findall(r"(?:%\s)?[^\s(]+(?:\s?\([^)]*\)|\s%(?!\scf))?", line), [], 0
    while words:
        length = next(
            (n for n in range(min(len(words), _LONGEST_NAME), 0, -1) if _role(" ".join(words[:n]))[0]), 0
        )
        unknown += not length
        names.append(" ".join(words[: length or 1]))
        del words[: length or 1]
    return names if len(names) - unknown >= max(2, 2 * unknown) else []


def is_empty(cell: str) -> bool:
    return cell.strip().lower() in _EMPTY or cell.startswith("#")  # a spreadsheet's error


def role_of_column(name: str) -> str:
    return _role(name)[0]


@lru_cache(maxsize=1 << 12)
def _role(name: str) -> tuple[str, int]:
    names = _roles()
    whole, short = (vocabulary.plain(each).replace(" ", "") for each in (name, _REMARK.sub("", name)))
    return names.get(whole) or names.get(short) or ("", 0)


@cache
def _roles() -> dict[str, tuple[str, int]]:
    return {
        name.replace(" ", ""): (role, rank)
        for role, names in vocabulary.table("columns")["names"].items()
        for rank, name in enumerate(vocabulary.phrases(names))
    }
