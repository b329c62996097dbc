"""A table's header, and the tokens that each cell stands for under it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache

from evitier.laboratory import vocabulary
from evitier.laboratory.tokens import SUBJECTS, Token, number_in, tokens_of

_NAMING = frozenset(["gene", "first gene", "fusion", "variant"])
_MEASURES = ("frequency", "population", "copies", "fold", "log2", "tps", "cps")
_REMARK = re.compile(r"\(s\)|\([^)]*\)|\[[^\]]*\]")
_EMPTY = frozenset(["", ".", "-", "–", "—", "na", "n/a", "nan", "null", "--"])
_YES = frozenset(["yes", "y", "true", "1", "+", "ja"])
_NO = frozenset(["no", "n", "false", "0", "nein"])
_PASSED = frozenset(["pass", "passed", "ok", "somatic"])
_LONGEST_NAME = 7


@dataclass
class Header:
    names: list[str]
    places: dict[str, list[int]]
    """The columns of each role of `columns.toml`, the preferred first. Those without one are under ``."""
    in_percent: set[int] = field(default_factory=set)
    """The columns whose numbers are percentages."""

    @cached_property
    def is_matrix(self) -> bool:
        """Whether it is GISTIC's or cBioPortal's table of copy-number calls, with a column for each sample."""
        return vocabulary.plain(self.names[0]) in ("hugo symbol", "gene symbol") and self.places.keys() - {
            "other"
        } == {"gene", ""}

    def of_sample(self, sample: str | None) -> "Header":
        if not self.is_matrix or sample not in self.names:
            return self
        return replace(self, places={**self.places, "": [self.names.index(sample)]})

    def cells(self, row: Sequence[str], role: str) -> list[str]:
        """The row's cells of a role that are not empty."""
        cells = (row[place].strip() for place in self.places.get(role, ()) if place < len(row))
        return [cell for cell in cells if cell.lower() not in _EMPTY]

    def cell(self, row: Sequence[str], role: str) -> str:
        return next(iter(self.cells(row, role)), "") if role in self.places else ""

    def note_scale(self, rows: Sequence[Sequence[str]]) -> None:
        """A column of frequencies with one above 1 is in percent throughout."""
        for place in self.places.get("frequency", ()):
            if any((number_in(row[place]) or 0) > 1 for row in rows if place < len(row)):
                self.in_percent.add(place)


def header_of(cells: Sequence[str]) -> Header | None:
    """The header that a row is, if it names the column of genes or variants and holds no result."""
    ranked: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, cell in enumerate(cells):
        role, rank = _role(cell)
        ranked[role].append((rank, place))
    known = len(cells) - len(ranked.get("", ()))
    if not _NAMING & ranked.keys() or len(cells) < 2:
        return None
    unknown = [cells[place] for _, place in ranked.get("", ())]
    if known < 4 and any(
        token.kind in (*SUBJECTS, "protein")
        for cell in unknown
        for token in tokens_of(cell)
        if known > 1 or token.kind != "protein" or "gene" not in ranked
    ):
        return None
    places = {role: [place for _, place in sorted(each)] for role, each in ranked.items()}
    return Header(
        list(cells), places, {at for at, cell in enumerate(cells) if re.search("%|percent", cell.lower())}
    )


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


def detail_tokens(header: Header, row: Sequence[str]) -> Iterator[Token]:
    """What a row says of every variant in it: whether it is there, its class, its measurements."""
    for role in ("class", "tier", "origin", "method"):
        for cell in header.cells(row, role):
            yield from _graded(role, cell)
    for role in _MEASURES:
        yield from _measurement(header, row, role)
    if percent := header.cell(row, "percent"):
        yield from tokens_of(percent if "%" in percent else f"{percent}%")
    reads, others = (number_in(header.cell(row, role)) for role in ("variant reads", "reference reads"))
    if reads is not None and others is not None and reads + others:
        yield Token("measure", "frequency", number=reads / (reads + others))
    if header.cell(row, "germline").lower() in _YES | {"germline"}:
        yield Token("origin", "germline")
    if detected := header.cell(row, "detected"):
        yield from tokens_of("absent" if detected.lower() in _NO else detected)
    if (verdict := header.cell(row, "filter")) and verdict.lower() not in _PASSED | _YES:
        yield Token("result", "filtered", verdict)
    least, most = (number_in(header.cell(row, role)) for role in ("copies", "most copies"))
    if least is not None and most is not None and least < 0.5 <= most:
        yield Token("flag", "Only part of the gene is deleted.")
    if header.cell(row, "confidence").lower() == "low":
        yield Token("flag", "The caller's confidence in it is low.")
    for cell in header.cells(row, "comment"):
        if any(each.kind == "doubt" or each.value in ("absent", "filtered") for each in tokens_of(cell)):
            yield Token("doubt", "comment")


def _graded(role: str, cell: str) -> Iterator[Token]:
    if role in ("class", "tier") and re.fullmatch(r"[1-5][A-D]?|I{1,3}[A-D]?|IV|V", cell):
        # In a column of classes, a Roman numeral is AMP's tier and a digit is ACMG's class.
        cell = (
            f"{'class' if role == 'class' and cell[0] in '345V' else 'tier'} {cell}"
            if role == "tier" or cell[0] not in "12"
            else "benign"
        )
    kinds = {"origin": ("origin",), "method": ("method",)}.get(
        role, ("class", "tier", "origin", "negation", "result")
    )
    cell = {
        "lp": "likely pathogenic",
        "p": "pathogenic",
        "lb": "likely benign",
        "b": "benign",
        "unknown": "VUS",
    }.get(cell.lower(), cell)
    tokens = [token for token in tokens_of(cell) if token.kind in kinds]
    is_result = any(token.kind == "result" for token in tokens)
    yield from (token for token in tokens if token.kind != "negation" or is_result)


def _measurement(header: Header, row: Sequence[str], role: str) -> Iterator[Token]:
    places = [place for place in header.places.get(role, ()) if place < len(row)]
    for place in [place for place in places if row[place].strip().lower() not in _EMPTY][:1]:
        cell = row[place].strip()
        percent = "%" if place in header.in_percent and "%" not in cell else ""
        try:
            yield Token("measure", role, cell + percent, number=float(cell.replace(",", ".")))
            continue
        except ValueError:
            pass
        for token in tokens_of(cell):
            if token.kind == "measure" and not token.value:
                yield token._replace(value=role, text=token.text + percent)
            elif token.kind in ("measure", "result", "negation"):
                yield token


def is_column_name(cell: str) -> bool:
    return bool(_role(cell)[0])


@lru_cache(maxsize=1 << 12)
def _role(name: str) -> tuple[str, int]:
    names = _roles()
    whole, short = (vocabulary.plain(each).replace(" ", "") for each in (name, _REMARK.sub("", name)))
    return names.get(whole) or names.get(short) or ("", 0)


@cache
def _roles() -> dict[str, tuple[str, int]]:
    return {
        name.replace(" ", ""): (role, rank)
        for role, names in vocabulary.table("columns").items()
        for rank, name in enumerate(vocabulary.phrases(names))
    }
