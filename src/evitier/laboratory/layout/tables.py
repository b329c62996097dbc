"""A table in a text: its header, and the cells of its rows."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from evitier.laboratory.layout.columns import Header, header_of, names_in
from evitier.laboratory.layout.headings import heading_of
from evitier.laboratory.layout.rows import statements_in_row
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import SUBJECTS, Token, kinds_in, tokens_of

_DELIMITERS = ("\t", "|", "  ", ";", ",")
_DESCRIBING = (
    "gene",
    "protein",
    "dna",
    "variant",
    "result",
    "fusion",
    "first gene",
    "second gene",
    "partner",
)
_GRADING = ("kind", "class", "tier", "detected", "expected", "comment", "")
_NUMERIC = frozenset(["frequency", "copies", "fold"])


def cells_of(line: str, delimiter: str) -> list[str]:
    if delimiter.startswith(" "):
        return re.split(r" {2,}" if delimiter == "  " else " ", line.strip())
    if delimiter == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
    rows = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    # A quote that is never closed would swallow the cells after it.
    is_quoted = '"' in line and line.count('"') % 2 == 0 and len(line) < csv.field_size_limit()
    return [cell.strip() for cell in (next(rows) if is_quoted else line.split(delimiter))]


@lru_cache(maxsize=1 << 12)
def header_in(line: str) -> tuple[Header, str] | None:
    """The header that a line is, and what divides its columns."""
    for delimiter in _DELIMITERS:
        if delimiter in line.strip() and (header := header_of(cells_of(line, delimiter))):
            has_two_names = len(header.names) - len(header.places.get("", ())) > 1
            # `Test  Oncomine` is a label with its value.
            is_label = delimiter == "," or heading_of(header.names[0]) != heading_of("Gene")
            if has_two_names or not is_label:
                return header, delimiter
    header = None if ":" in line else header_of(names_in(line))
    if not header or len(header.places) < 2:
        return None
    # `Copy number alterations` and `Gene fusions detected` are made of columns' names too.
    has_values = header.places.keys() & {"protein", "dna", "frequency", "transcript"}
    has_more = (len(header.names) > 2 and "result" in header.places) or header.places.keys() & {
        "class",
        *_NUMERIC,
    }
    is_title = not has_values and not ("gene" in header.places and has_more)
    is_statement = any(token.kind in (*SUBJECTS, "negation", "class") for token in tokens_of(line))
    return None if is_title or is_statement else (header, " ")


@dataclass
class PastedTable:
    header: Header
    delimiter: str
    gene_above: str = ""

    @classmethod
    def above(cls, header: Header, delimiter: str, lines: Iterable[str]) -> "PastedTable":
        """The table that a header opens. Its rows are read ahead, to see if frequencies are in percent."""
        header = replace(header, in_percent=set(header.in_percent))
        rows = (cells_of(line, delimiter) for line in takewhile(lambda line: not header_in(line), lines))
        header.note_scale([cells for cells in rows if len(cells) == len(header.names)])
        return cls(header, delimiter)

    def statements_in(self, line: str) -> list[Statement]:
        """The statements of a line that is one of the table's rows, cell for cell."""
        header, cells = self.header, cells_of(line, self.delimiter)
        if len(names := [header.names[place] for place in header.places.get("gene", ())]) > len(set(names)):
            return []  # two tables side by side
        # A spreadsheet leaves out a row's last cells if they are empty.
        is_short = self.delimiter in "\t;," and 1 < len(cells) < len(header.names)
        is_whole = len(cells) == len(header.names)
        if not ((is_whole and self.delimiter in "\t;|") or ((is_whole or is_short) and self._fits(cells))):
            return []
        if gene := header.cell(cells, "gene"):
            self.gene_above = gene
        elif (place := header.places.get("gene", [len(cells)])[0]) < len(cells) and sum(map(bool, cells)) > 1:
            cells[place] = self.gene_above  # a cell that spans several rows
        statements = statements_in_row(header, cells)
        return statements if any(each.subject for each in statements) else []

    def hinted(self, tokens: list[Token]) -> list[Token]:
        """The tokens of a row that cannot be cut into its cells, with what the header tells of them."""
        roles = self.header.places
        if any(token.kind in ("marker", "colon", "score") for token in tokens[:3]):
            return tokens  # a line below the table
        numbers = [at for at, token in enumerate(tokens) if token.kind == "measure" and not token.value]
        if len(labels := roles.keys() & _NUMERIC) == 1 and not any("%" in tokens[at].text for at in numbers):
            label = min(labels)
            decimals = [at for at in numbers if not tokens[at].text.strip().isdigit()]
            is_last = roles[label][0] == len(self.header.names) - 1
            for at in (decimals or (numbers[::-1] if is_last or len(numbers) == 1 else []))[:1]:
                percent = "%" * (roles[label][0] in self.header.in_percent)
                tokens[at] = tokens[at]._replace(value=label, text=tokens[at].text + percent)
        for at, token in enumerate(tokens) if roles.keys() & {"germline", "therapy"} else ():
            speaks_of_next = any(
                each.kind in ("result", "kind", *SUBJECTS) for each in tokens[at + 1 : at + 2]
            )
            if token.text.lower() in ("yes", "no", "none") and not speaks_of_next:
                is_germline = token.text.lower() == "yes" and "germline" in roles
                tokens[at] = token._replace(kind="origin" if is_germline else "filler", value="germline")
        return tokens

    def _fits(self, cells: list[str]) -> bool:
        """Whether no result stands in a column that is not read for one, as it would after a missing cell."""
        describing, grading = (
            {place for role in roles for place in self.header.places.get(role, ())}
            for roles in (_DESCRIBING, _GRADING)
        )
        for place, cell in enumerate(cells):
            stray = {"protein", "dna", "fusion"} | (
                set() if place in grading else {"kind", "class", "tier", "result", "marker", "degree"}
            )
            if place not in describing and stray & kinds_in(cell):
                return False
        return self.delimiter != " " or all(map(_is_one_cell, cells))


def _is_one_cell(word: str) -> bool:
    """`Not` and `Likely` begin a cell of two words, so the count of words fits the header only by chance."""
    return word.count("(") == word.count(")") and not any(
        each.kind in ("negation", "word") for each in tokens_of(word)
    )
