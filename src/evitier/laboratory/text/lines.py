"""Join the physical lines of a pasted report into lines that each stand on their own.

A sentence may be wrapped, and copying a table from a PDF or a web page often puts each cell on a line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from evitier.laboratory.layout.columns import role_of_column
from evitier.laboratory.layout.headings import heading_of
from evitier.laboratory.layout.tables import header_in
from evitier.laboratory.statements.grouping import statements_of
from evitier.laboratory.statements.statement import Statement
from evitier.laboratory.statements.tokens import kinds_in, subjects_in, tokens_of
from evitier.laboratory.statements.vocabulary import past

_BULLET = re.compile(r"^ *(?:[-*•·▪●◦–>]|#+|\(?\d{1,3}[.)]) +")
_CELLS = re.compile(r" *[\t|] *| {2,}")
_PLURAL_OR_COLON = re.compile(r"[s:] *$|(?:variant|mutation|alteration|finding)s", re.IGNORECASE)
_LAST_PLUS, _LAST_DASH = (re.compile(rf"(?m)(?:(?<=\t)|(?<=  )){sign} *$") for sign in (r"\+", "[-–−]"))
_RULE = re.compile(r"[\W_]*")
_OPEN_END = re.compile(r"\b(?:of|for|in|and|or|nor|the|was|were|is|are|not|no|with|by|an?|following|as) *$")
_VALUES = (
    "protein",
    "dna",
    "exon",
    "result",
    "negation",
    "score",
    "degree",
    "measure",
    "class",
    "tier",
    "word",
)
_DETAILS = frozenset([*_VALUES, "transcript", "genomic", "origin", "kind", "method"]) - {"word", "negation"}
_WRAPPED_FROM = 50
_LONGEST = 2_000
_MOST_LINES = 20
Joint = Literal["", " ", "\t", "ambiguous"]


@dataclass
class LogicalLine:
    text: str
    first: int
    last: int
    """The numbers of its physical lines, from 0."""
    is_ambiguous: bool = False
    """Of a result and a lone `Not detected` below it, which may be its verdict or the next lines' heading."""


def lines_of(text: str) -> Iterator[LogicalLine]:
    if _LAST_PLUS.search(text):  # beside plus signs, a dash is no empty cell
        text = _LAST_DASH.sub("negative", _LAST_PLUS.sub("positive", text))
    physical = [
        LogicalLine(_BULLET.sub("", line).replace("**", "").rstrip(" "), at, at)
        for at, line in enumerate(text.split("\n"))
        if not _RULE.fullmatch(line)
    ]
    current, in_table = None, False
    for at, line in enumerate(physical):
        following = [each.text for each in physical[at + 1 : at + 3]]
        if current and (transposed := _transposed(current.text, line.text)):
            current.text, current.last = transposed, line.last
            continue
        is_next_row = in_table and current and current.text.count("\t") == line.text.count("\t") > 0
        joint = _joint(current, line, following, in_table) if current and not is_next_row else ""
        if current and joint in (" ", "\t"):
            current.text, current.last = f"{current.text}{joint}{line.text.strip()}", line.last
            continue
        if current:
            current.is_ambiguous |= joint == "ambiguous"
            yield current
        current, line.is_ambiguous = line, joint == "ambiguous"
        in_table = bool(header_in(line.text)) or (in_table and not heading_of(line.text))
    if current:
        yield current


def _transposed(names: str, values: str) -> str:
    """A table of one row, with a gene or marker above each result, as a list."""
    above, below = (_CELLS.split(line.strip(" \t|")) for line in (names, values))
    if len(above) != len(below) or len(above) < 2 or subjects_in(values):
        return ""
    pairs = list(zip(above, below, strict=True))[not subjects_in(above[0]) :]
    is_table = len(pairs) > 1 and all(
        subjects_in(name) and not _kinds(name) & {*_VALUES} and "colon" not in _kinds(value)
        for name, value in pairs
    )
    return "; ".join(f"{name}: {value}" for name, value in pairs) if is_table else ""


def _joint(current: LogicalLine, line: LogicalLine, following: list[str], in_table: bool) -> Joint:
    """What joins a line to the one before it, if it goes on with it."""
    before, text, is_adjacent = current.text, line.text, current.last + 1 == line.first
    if (
        len(before) > _LONGEST
        or current.last - current.first > _MOST_LINES
        or header_in(before)
        or header_in(text)
        or "[" in before[:1] + text[:1]
        or _is_legend(text)
    ):
        return ""
    is_date = text.lstrip().startswith("(") and past().search(text) and not subjects_in(text)
    if is_adjacent and (is_date or _is_wrapped(before, text, in_table)):
        return " "
    is_spanned_row = in_table and text.startswith("\t")
    if is_spanned_row or not subjects_in(before) or not _kinds(text) & _DETAILS | subjects_in(text):
        return ""
    last = statements_of(tokens_of(before))[-1]
    section = heading_of(before.partition(":")[0])
    if (section and section.mode != "results") or (len(subjects_in(before)) > 2 and not _is_verdict(text)):
        return ""
    if subjects_in(text):
        return "\t" if _awaits_result(last) and _names_same(before, text) else ""
    if sum(token.kind == "result" for token in tokens_of(text)) > 1 < len(subjects_in(before)):
        return "ambiguous"  # which is whose?
    if _is_verdict(text):
        return _verdict_joint(last, text, following, is_adjacent)
    label, colon, value = text.partition(":")
    if (
        colon
        and value.strip()
        and tokens_of(label.strip())[0].kind
        not in ("protein", "dna", "transcript", "genomic", "exon", "codon")
    ):
        return "\t" if _is_field(last, label, value) else ""
    if heading_of(text):
        # `Amplification` or `Pathogenic` alone is a cell where one is missing, and else the next heading.
        is_cell = is_adjacent and len(text.split()) < 6 and not _PLURAL_OR_COLON.search(text)
        is_one_by_one = current.last > current.first and not last.of(*_kinds(text) & _DETAILS - {"measure"})
        is_missing = _awaits_result(last) or is_one_by_one or not following or _kinds(text) == {"measure"}
        return "\t" if (is_cell and is_missing) or (_awaits_result(last) and "degree" in _kinds(text)) else ""
    is_other_gene = tokens_of(text.strip())[0].kind == "word" and "protein" in _kinds(text)
    is_remark = "word" in _kinds(text) and not _awaits_result(last) and not _kinds(text) & {"protein", "dna"}
    is_other_result = "negation" in _kinds(text) and last.of(*_VALUES) and "method" not in _kinds(text)
    return (
        ""
        if is_other_gene or is_remark or is_other_result or last.of(*_kinds(text) & {"protein", "dna"})
        else "\t"
    )


def _is_legend(text: str) -> bool:
    """`(+ detected, - not detected)`."""
    return text.lstrip().startswith("(") and {"present", "absent"} <= {each.value for each in tokens_of(text)}


def _is_wrapped(before: str, text: str, in_table: bool) -> bool:
    if "\t" in before or "  " in before.strip() or in_table:
        return False
    word = text.split()[0].rstrip(".,:;")
    goes_on = (
        len(before) > _WRAPPED_FROM and before[-1] not in ".:" and word.islower() and not subjects_in(word)
    )
    is_open = before.endswith(",") or (_OPEN_END.search(before) and len(before.split()) > 3)
    return bool(is_open or (goes_on and word.isalpha()))


def _verdict_joint(last: Statement, text: str, following: list[str], is_adjacent: bool) -> Joint:
    """A lone verdict is the result of the line above, unless it heads the lines below."""
    if last.of("result") or (text.rstrip().endswith(":") and not _awaits_result(last)):
        return ""
    heads_nothing = not following or not subjects_in(following[0])
    alternates = len(following) > 1 and _is_verdict(following[1])
    if _awaits_result(last) or last.of("test") or (is_adjacent and (heads_nothing or alternates)):
        return "\t"
    if (
        not is_adjacent
        or last.of("measure")
        or all(map(_awaits_result, statements_of(tokens_of(following[0]))))
    ):
        return ""
    return "ambiguous" if statements_of(tokens_of(text))[0].is_denied else "\t"


def _is_field(last: Statement, label: str, value: str) -> bool:
    """Whether `label: value` is one more field of a record that stands a field to a line."""
    role, kinds = role_of_column(label), _kinds(value)
    is_measurement = bool(_kinds(label) & {"label", "method"}) and not _kinds(label) & {
        "word",
        "kind",
        "tier",
    }
    if kinds & {"protein", "dna"}:
        return not last.of(*kinds & {"protein", "dna"}) and bool(role or last.of("test"))
    if (
        kinds & {"negation", "result"}
        and role not in ("result", "detected")
        and "method" not in _kinds(label)
    ):
        return _awaits_result(last) and bool(role)
    if role in ("comment", "sample", "personal", "therapy", "fusion") or (
        role == "result" and "word" in kinds and last.of("result", "protein")
    ):
        return False
    section = heading_of(label)
    return (
        bool(role or is_measurement)
        and (section is None or section.mode != "specimen")
        and not (role == "origin" and "origin" not in kinds)
    )


def _awaits_result(statement: Statement) -> bool:
    return (
        statement.needs_result
        and not statement.of(*_VALUES)
        and (not statement.of("kind") or bool(statement.of("test")))
    )


def _names_same(before: str, text: str) -> bool:
    subjects, others = subjects_in(before), {gene for each in subjects_in(text) for gene in each.split("::")}
    is_new_record = role_of_column(text.partition(":")[0]) == "gene"
    return (
        len(subjects) == 1
        and not is_new_record
        and (subjects <= others or subjects | others == {"MSI", "MMR"})
    )


def _kinds(text: str) -> set[str]:
    return kinds_in(text.strip())


def _is_verdict(text: str) -> bool:
    kinds = _kinds(text) - {"colon", "stop"}
    return (
        "result" in kinds
        and kinds <= {"result", "negation"}
        and not text.lower().strip(" :").endswith("negatives")
    )
