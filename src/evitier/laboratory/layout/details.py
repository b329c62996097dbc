"""What a table's row says of every variant in it: whether it is there, its class, its measurements."""

import re
from collections.abc import Iterator, Sequence

from evitier.laboratory.layout.columns import Header, is_empty
from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.statement import ELSEWHERE
from evitier.laboratory.statements.tokens import Token, number_in, tokens_of

MOST_COLUMNS_TO_GUESS = 12
"""In a wider table, a column without a known name is a tool's own and is not read."""
_MEASURES = ("frequency", "population", "copies", "fold", "log2", "tps", "cps")
_YES = frozenset(["yes", "y", "true", "1", "+", "ja", "pass", "passed", "ok", "good", "germline", "somatic"])
_NO = frozenset(["no", "n", "false", "0", "nein"])
_GISTIC = {
    2: "amplification",
    1: "gain",
    0: "",
    -1: "shallow deletion",
    -1.5: "deep deletion",
    -2: "deep deletion",
}
_WORDS_OF_A_DATE = 4
_TIER = re.compile(r"(?:[1-4]|I{1,3}|IV)[A-D]?")


def details_of(header: Header, row: Sequence[str]) -> list[Token]:
    tokens = [*_grades(header, row), *_measurements(header, row), *_verdicts(header, row)]
    if "position" in header.places and not any(token.kind in ("result", "negation") for token in tokens):
        tokens = _as_call(header, row, tokens)
    if header.is_matrix:
        tokens += _calls(header.cells(row, ""))
    if len(header.names) <= MOST_COLUMNS_TO_GUESS and not (header.is_matrix and tokens):
        tokens += _unnamed(header, row)
        tokens += [ELSEWHERE] * any(map(_is_past, row))
        tokens += [Token("test", "without a result")] * _lacks_result(header, row)
    return [token._replace(start=0, end=0) if token.end else token for token in tokens]


def _as_call(header: Header, row: Sequence[str], tokens: list[Token]) -> list[Token]:
    """A caller may write a frequency of 0 for one that it did not measure. Only counted reads tell."""
    frequencies = [token for token in tokens if token.value == "frequency"]
    if not frequencies or frequencies[0].number != 0 or not frequencies[0].text or header.cell(row, "result"):
        return tokens
    tokens.remove(frequencies[0])
    if any(not token.text for token in frequencies):
        return tokens
    if "variant_classification" in map(str.lower, header.names):  # a MAF lists only calls
        return [*tokens, Token("flag", "its allele frequency is given as 0, and taken as not measured")]
    return [*tokens, Token("doubt", "frequency", "VAF 0")]


def _grades(header: Header, row: Sequence[str]) -> Iterator[Token]:
    for role in ("origin", "method"):
        yield from (
            token for cell in header.cells(row, role) for token in tokens_of(cell) if token.kind == role
        )
    if header.cell(row, "germline").lower() in _YES - {"somatic"}:
        yield Token("origin", "germline")
    short = vocabulary.table("columns")["classes"]
    cells = [short.get(cell.lower(), cell) for cell in header.cells(row, "class")] + header.cells(row, "tier")
    for cell in cells:
        tokens = tokens_of(f"tier {cell}" if _TIER.fullmatch(cell) else cell)
        is_result = any(token.kind == "result" for token in tokens)
        kinds = ("class", "tier", "origin", *("result", "negation") * is_result)
        yield from (token for token in tokens if token.kind in kinds)


def _measurements(header: Header, row: Sequence[str]) -> Iterator[Token]:
    for role in _MEASURES:
        places = (
            place for place in header.places.get(role, ()) if place < len(row) and not is_empty(row[place])
        )
        if (place := next(places, None)) is not None:
            yield from _measurement(role, row[place], "%" * (place in header.in_percent))
    if percent := header.cell(row, "percent"):
        yield from _measurement("", percent, "%")
    reads, others = (number_in(header.cell(row, role)) for role in ("variant reads", "reference reads"))
    if reads is not None and others is not None and reads + others:
        yield Token("measure", "frequency", number=reads / (reads + others))
    least, most = (number_in(header.cell(row, role)) for role in ("copies", "most copies"))
    deleted_below = vocabulary.table("markers")["copy_number"]["deleted_below"]
    if least is not None and most is not None and least < deleted_below <= most:
        yield Token("flag", "only part of the gene is deleted")


def _measurement(label: str, cell: str, unit: str) -> Iterator[Token]:
    unit = "" if "%" in cell else unit
    if re.fullmatch(r"-?[\d.,]+(?:[eE]-?\d+)?", cell):
        yield Token("measure", label, cell + unit, number=number_in(cell))
        return
    for token in tokens_of(cell):
        if token.kind == "measure" and not token.value and "mb" not in token.text.lower():
            yield token._replace(value=label, text=token.text + unit)
        elif token.kind in ("measure", "result", "negation"):
            yield token


def _verdicts(header: Header, row: Sequence[str]) -> Iterator[Token]:
    if detected := header.cell(row, "detected"):
        yield from tokens_of(
            "absent" if detected.lower() in _NO else "present" if detected.lower() in _YES else detected
        )
    for verdict in header.cells(row, "filter"):
        if verdict.lower() not in _YES:
            yield Token("result", "filtered", verdict)
    if header.cell(row, "validation").lower() == "invalid":
        yield Token("result", "filtered", "invalid")
    if re.search("(?i)out.of.frame|frameshift|stop.codon", header.cell(row, "frame")):
        yield Token("kind", "frameshift")
    if header.cell(row, "confidence").lower() == "low":
        yield Token("flag", "the caller's confidence in it is low")
    for cell in header.cells(row, "comment"):
        said = {token.value for token in tokens_of(cell) if token.kind == "result"}
        if said & {"absent", "filtered", "equivocal"} or re.search("(?i)not confirmed|unconfirmed", cell):
            yield Token("doubt", "comment")


def gistic_call(cell: str) -> str | None:
    """The kind of change that a call from -2 to 2 stands for; None if the cell is no such call."""
    try:
        return _GISTIC.get(float(cell.replace("−", "-").replace(",", ".")))
    except ValueError:
        return None


def _calls(cells: list[str]) -> Iterator[Token]:
    """Of several samples' calls it is not known which is the patient's."""
    calls = list(map(gistic_call, cells))
    if calls and None not in calls:
        yield Token("kind", calls[0]) if calls[0] else Token("measure", "copies", number=2)
        yield from [Token("doubt", "samples")] * (len(cells) > 1)


def _unnamed(header: Header, row: Sequence[str]) -> Iterator[Token]:
    """A column may be named for a specimen or a date, and hold its results."""
    is_described = header.cell(row, "result") or header.cell(row, "protein")
    for cell in header.cells(row, ""):
        tokens = [token for token in tokens_of(cell) if token.kind not in ("filler", "bracket")]
        kinds = {token.kind for token in tokens}
        if kinds <= {"measure", "score", "degree", "label"}:
            yield from tokens if "%" in cell or not is_described else ()
        elif kinds <= {"result", "negation", "kind", "class", "tier", "measure"} and kinds != {"negation"}:
            yield from (token for token in tokens if token.kind != "measure")


def _is_past(cell: str) -> bool:
    """In a longer cell, a year is a citation's."""
    return cell.count(" ") < _WORDS_OF_A_DATE and bool(vocabulary.past().search(f"\t{cell}"))


def _lacks_result(header: Header, row: Sequence[str]) -> bool:
    """A panel may list every change that it tests for, with an empty result or a dash for its frequency."""
    if header.places.keys() & {"result", "detected"}:
        return not header.cell(row, "result") + header.cell(row, "detected")
    frequencies = {row[place] for place in header.places.get("frequency", ()) if place < len(row)}
    is_dashed = bool(frequencies & {"-", "–", "—"})
    return is_dashed and any(token.kind in ("protein", "dna") for cell in row for token in tokens_of(cell))
