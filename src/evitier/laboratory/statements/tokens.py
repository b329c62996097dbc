"""Cut a line or a cell into tokens: genes, changes, measurements and the words of `data/words.toml`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from evitier.laboratory.statements import vocabulary
from evitier.laboratory.statements.genes import fusion_at, gene_in_text, is_well_known, variant_in_one_word
from evitier.lexicon.variants import parse
from evitier.lexicon.variants.spelling import evened
from evitier.lexicon.variants.symbols import cached_by_genes


class Token(NamedTuple):
    kind: str
    """A table's name in `words.toml`, a key of `shapes.toml`, or `fusion`, `measure` or `word`."""
    value: str
    """The meaning of a phrase, a gene's symbol, a measurement's label, or else the text."""
    text: str = ""
    start: int = 0
    end: int = 0
    number: float | None = None
    """Of a measurement."""


SUBJECTS = ("gene", "fusion", "marker", "variant", "arm")
"""The kinds of token that a statement can be about."""
_WORD = re.compile(r"[^\W_]+")
_NEXT_WORD = re.compile(r"(?:[ _'/-]|\.(?=\w\b))([^\W_]+)")
_NAME = re.compile(r"[^\W_]+(?:(?:-|\.(?=\d))[^\W_]+){0,2}")
_CHUNK = re.compile(r"t\(\d[^\s]+|[^\W_][\w.*>+-]*[\w*+]")
_SERIES = re.compile(r"(?:/[A-Z\d](?![^\W_]))+|(?<=1)-[2-4](?![^\W_])")
_LONGEST_PHRASE = 6
_TIERS = {"I": "1", "II": "2", "III": "3", "IV": "4"}


@cached_by_genes(1 << 14)
def tokens_of(text: str) -> tuple[Token, ...]:
    """Every letter and digit of `text` is in one of its tokens."""
    even = "\t".join(evened(cell) for cell in text.split("\t"))
    tokens: list[Token] = []
    at = 0
    while at < len(even):
        found = _next(even, at)
        tokens += found
        at = found[-1].end if found else at + 1
    return tuple(with_labels(tokens))


def kinds_in(text: str) -> set[str]:
    return {token.kind for token in tokens_of(text)}


def subjects_in(text: str) -> set[str]:
    """The genes, fusions, markers, variants and chromosome arms that a text names."""
    return {token.value for token in tokens_of(text) if token.kind in SUBJECTS}


def number_in(text: str) -> float | None:
    found = _number().search(text)
    return float(found[0].replace(",", ".")) if found else None


@cache
def _number() -> re.Pattern[str]:
    return re.compile(f"-?{vocabulary.table('shapes')['parts']['NUMBER']}")


def _next(text: str, at: int) -> list[Token]:
    if text[at] == " " and text[at + 1 : at + 2].isalnum():
        return []
    best = _phrase(text, at)
    for kind, shape in vocabulary.shapes().items():
        if (found := shape.match(text, at)) and found.end() > (best.end if best else at):
            best = Token(kind, found.groupdict().get("value") or found[0].strip(), found[0], at, found.end())
    if not (word := _WORD.match(text, at)):
        return _spelt_out(best) if best else []
    if (pair := fusion_at(text, at)) and pair[1] >= (best.end if best else at):
        return [Token("fusion", pair[0], text[at : pair[1]], at, pair[1])]
    gene = _gene(text, at)
    looks_like_change = best and best.kind == "protein" and gene and is_well_known(gene.value)
    if gene and (not best or gene.end > best.end or (looks_like_change and gene.end == best.end)):
        best = gene
    if (not best or best.kind == "gene") and (chunk := _CHUNK.match(text, at)):
        is_longer = not best or not chunk[0].replace("-", "").isalpha() or chunk[0].isupper()
        if chunk.end() > (best.end + 1 if best else at) and is_longer and variant_in_one_word(chunk[0]):
            return [Token("variant", chunk[0], chunk[0], at, chunk.end())]
    if best and best.kind == "gene":
        return [best, *_series(text, best)]
    if best and (best.end >= word.end() or best.kind == "exon"):
        return _spelt_out(best)
    return [Token("word", word[0], word[0], at, word.end())]


def _phrase(text: str, at: int) -> Token | None:
    best, phrase = None, ""
    found = _WORD.match(text, at)
    for _ in range(_LONGEST_PHRASE):
        if not found:
            break
        phrase = f"{phrase} {found[found.lastindex or 0].lower()}".lstrip()
        if known := vocabulary.words().get(phrase):
            best = Token(*known, text[at : found.end()], at, found.end())
        found = _NEXT_WORD.match(text, found.end())
    return best


def _gene(text: str, at: int) -> Token | None:
    name = found[0] if (found := _NAME.match(text, at)) else ""
    while name:
        if symbol := gene_in_text(name):
            return Token("gene", symbol, name, at, at + len(name))
        name = name[: max(name.rfind("-"), name.rfind("."), 0)]
    return None


def _series(text: str, first: Token) -> Iterator[Token]:
    """The further genes of `CDKN2A/B`, `NTRK1/2/3` and `FGFR1-3`."""
    if found := _SERIES.match(text, first.end):
        for last in "234"[: int(found[0][1]) - 1] if found[0][0] == "-" else found[0][1::2]:
            if not (symbol := gene_in_text(first.text[:-1] + last)):
                return
            yield Token("joint", "/", "/", first.end, first.end + 1)
            yield Token("gene", symbol, symbol, first.start, found.end())


def _spelt_out(token: Token) -> list[Token]:
    """The tokens that an abbreviation, a sign or a tier stands for."""
    if token.kind in ("short", "probe"):
        meaning = "HER2 ISH" if token.kind == "probe" else token.value
        return [each._replace(start=token.start, end=token.end) for each in tokens_of(meaning)]
    if token.kind == "sign":
        return [token._replace(kind="result", value="present" if "+" in token.text else "absent")]
    if token.kind == "tier":
        return [token._replace(value=_TIERS.get(token.value.upper(), token.value))]
    if token.kind == "score" and not token.value.isdigit():
        return [token._replace(value=str(len(token.value)))]
    if token.kind == "number":
        return [token._replace(kind="measure", value="", number=number_in(token.text))]
    if token.kind == "arm" and (whole := parse(token.text)):
        return [token._replace(kind="variant", value=whole.name)]
    return [token]


def with_labels(tokens: list[Token]) -> list[Token]:
    """Give each number the label before it (`VAF: 35%`), or else after it (`12 copies`)."""
    for at, token in enumerate(tokens):
        if token.kind != "label":
            continue
        after = next((n for n in range(at + 1, min(at + 6, len(tokens))) if not _is_between(tokens[n])), at)
        before = next((n for n in range(at - 1, max(at - 4, -1), -1) if tokens[n].kind != "filler"), at)
        is_unit = token.text.lower() in ("copies", "fold", "reads") and tokens[before].kind == "measure"
        for place in (before, after) if is_unit else (after, before):
            if tokens[place].kind == "measure" and not tokens[place].value:
                tokens[place] = tokens[place]._replace(value=token.value)
                break
    return tokens


def _is_between(token: Token) -> bool:
    return token.kind in ("filler", "colon", "bracket", "label", "column")
