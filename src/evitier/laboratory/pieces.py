"""Cut a typed or pasted line into pieces that each speak of one variant."""

import re
from dataclasses import dataclass, field

from evitier.laboratory.laboratory_words import Status, is_heading, status_in, without_asides
from evitier.lexicon.variants import Variant, parse
from evitier.lexicon.variants.regions import exons_of
from evitier.lexicon.variants.symbols import gene_named

_COLUMN = r"\t| {2,}|\|"
_OUTSIDE_BRACKETS = r"(?![^()]{0,80}\))"
_DECIMALS = r"(?:(?<=\W\d,)|(?<=\W\d\d,))\d{1,3} ?%|(?<=\W0,)\d"
_JOINT = r" (?:and|plus|with|but|\+|&) |(?<=\w\+) | (?=(?:without|no|negative for) \w)"
_DIVIDER = re.compile(
    rf"({_COLUMN}|;{_OUTSIDE_BRACKETS}|,(?!{_DECIMALS}){_OUTSIDE_BRACKETS}|{_JOINT})", re.IGNORECASE
)
_GENES = re.compile(r"(?P<genes>[\w-]+(?:/[\w-]+)+) (?P<rest>.+)")
_WILD_TYPE = re.compile(r"wild[ -]?type|wt", re.IGNORECASE)
_MOST_WORDS = 8
_LONGEST = 200


@dataclass
class Piece:
    text: str
    words: str
    """What is left of `text` to read, with its gene."""
    status: Status | None
    asides: list[str] = field(default_factory=list)
    """The other cells of its row in a table."""


def has_columns(line: str) -> bool:
    return _DIVIDER.search(line) is not None


def pieces_of(line: str, under: Status | None) -> list[Piece]:
    """`under` is what the heading above the line says of all that it lists."""
    label, colon, listed = line.partition(": ")
    if colon and listed and is_heading(status_in(label)[1]):
        line, under = listed, status_in(label)[0]
    parts = _DIVIDER.split(line)
    pieces: list[Piece] = []
    for divider, cell in zip(["", *parts[1::2]], parts[::2], strict=True):
        status, rest = status_in(cell)
        words, last = without_asides(rest), pieces[-1] if pieces else None
        is_column = re.fullmatch(_COLUMN, divider) is not None
        if last and _WILD_TYPE.fullmatch(words) and variants_in(last.words):
            status, words = "absent", ""  # a panel lists what it tested for, and then the result
        if last and (not words or _continues(last.words, words, divider, is_column)):
            last.words = f"{last.words} {words}".strip()
        elif last and is_column and variants_in(last.words) and not variants_in(_with_gene(words, last)):
            last.asides.append(words)
        else:
            last = Piece("", _with_gene(words, last), _carried(last, words) or under)
            pieces.append(last)
        last.text += f"{' ' if is_column else divider}{cell}" if last.text else cell
        last.status = status or last.status
        _spread_back(pieces, status)
    return [piece for piece in pieces if piece.text.strip()] or [Piece(line, "", under)]


def variants_in(words: str) -> list[Variant]:
    """The variants that account for all the words, or none: `EGFR L858R/T790M`, `CDKN2A/B loss`."""
    if len(words) > _LONGEST or " or " in words.lower():
        return []
    if whole := parse(words):
        fused = parse(words.split()[0]) if whole.alteration == "mutation" else None
        return [fused, whole] if fused and fused.alteration == "fusion" else [whole]
    return _in_each_gene(words) or _in_turn(re.split(r"[ /+]+", words))


def _in_each_gene(words: str) -> list[Variant]:
    if not (found := _GENES.fullmatch(words)):
        return []
    first, *others = found["genes"].split("/")
    genes = [first, *(first[:-1] + other if len(other) == 1 else other for other in others)]
    variants = [parse(f"{gene} {found['rest']}") if gene_named(gene) else None for gene in genes]
    # Of `KRAS/NRAS mutation` it is not known which gene has it.
    shared = [each for each in variants if each and each.alteration in ("wild type", "loss", "amplification")]
    return shared if len(shared) == len(genes) else []


def _in_turn(words: list[str]) -> list[Variant]:
    found: list[Variant] = []
    while words:
        gene = f"{found[-1].gene} " if found and not gene_named(words[0]) else ""
        for length in range(min(len(words), _MOST_WORDS), 0, -1):
            text = " ".join(words[:length])
            if variant := parse(gene + text) or parse(text):
                break
        else:
            return []
        found.append(variant)
        del words[:length]
    return found


def _continues(before: str, words: str, divider: str, is_column: bool) -> bool:
    """Whether a cell says more of the variant before it, as `p.L858R` does after `EGFR c.2573T>G`."""
    if not before or len(before) > _LONGEST:
        return not before
    is_new_gene = gene_named(words.split()[0]) is not None
    if (joined := parse(f"{before} {words}")) is None:
        return is_column and not is_new_gene and not variants_in(before)
    if not (earlier := parse(before)):
        return True
    # `KIT exon 11 mutation, D816V` is two variants, though the grammar can read it as one.
    agrees = not earlier.exons or exons_of(joined) == earlier.exons
    return agrees and (is_column or divider in (",", ";")) and not is_new_gene


def _with_gene(words: str, last: Piece | None) -> str:
    """`T790M` after `EGFR L858R` is EGFR's."""
    earlier = variants_in(last.words) if last else []
    if earlier and words and not gene_named(words.split()[0]) and parse(f"{earlier[-1].gene} {words}"):
        return f"{earlier[-1].gene} {words}"
    return words


def _carried(last: Piece | None, words: str) -> Status | None:
    """`Negative for ALK fusion, ROS1 fusion` speaks of both; `no ALK fusion, ROS1 fusion` may."""
    if not (last and last.status):
        return None
    opening = last.text.strip().lower()
    is_inherited = status_in(opening)[0] is None
    if (
        _is_bare_gene(words)
        or opening.startswith("negative for")
        or (is_inherited and last.status != "doubtful")
    ):
        return last.status
    return "doubtful" if is_inherited or opening.startswith(("no ", "without ")) else None


def _spread_back(pieces: list[Piece], status: Status | None) -> None:
    """`KRAS, NRAS, BRAF: not detected` and `KRAS and NRAS wild type` speak of each gene."""
    wild_type = _WILD_TYPE.fullmatch(pieces[-1].words.partition(" ")[2])
    for place in range(len(pieces) - 2, -1, -1) if status or wild_type else ():
        piece = pieces[place]
        if piece.status or not _is_bare_gene(piece.words):
            return
        piece.status = status
        piece.words += " wild type" * bool(wild_type)


def _is_bare_gene(words: str) -> bool:
    return all(name[-1:].isalnum() and gene_named(name) for name in words.split(" or "))
