"""One name for one change of a protein: in the usual numbering, and as HGVS would write it."""

import re
from dataclasses import replace

from evitier.lexicon.variants.genes import Transcript, transcript_of
from evitier.lexicon.variants.notation import change_named
from evitier.lexicon.variants.variant import Variant
from evitier.text.patterns import lazy_regex

_RESIDUE = lazy_regex(r"([A-Z])(\d+)")
_PLACE = lazy_regex(r"[A-Z]\d+(?:[_/][A-Z]?\d+)?")
_IN_FRAME = lazy_regex(r"([A-Z])(\d+)(?:_([A-Z]?)(\d+))?(delins|del|ins|dup)([A-Z]*)")


def normalised(change: Variant, gene: str | None) -> Variant:
    """The change under its usual name in `gene`; itself where the gene's protein does not tell."""
    if not (change.codons and (transcript := transcript_of(gene)) and (place := _PLACE.match(change.label))):
        return change
    first, last = change.codons
    if not _fits(transcript, place[0], 0):
        shifts = [each.shift for each in transcript.numberings if first >= each.first]
        shift = next((shift for shift in shifts if _fits(transcript, place[0], shift)), None)
        if shift is None:
            return change
        label = (
            re.sub(r"\d+", lambda codon: str(int(codon[0]) - shift), place[0]) + change.label[place.end() :]
        )
        change = replace(
            change, label=label, change=change.change and label, codons=(first - shift, last - shift)
        )
    found = _IN_FRAME.fullmatch(change.label)
    shortest = found and _shortest(transcript.protein, found)
    return replace(change_named(shortest), exons=change.exons) if shortest else change


def _fits(transcript: Transcript, place: str, shift: int) -> bool:
    """By its first residue alone, since the second is often miscopied or left out."""
    residue, codon = _RESIDUE.findall(place)[0]
    if residue == "X":
        return any(-1 <= int(codon) - shift - (end + 2) // 3 <= 1 for end in transcript.exon_ends)
    return transcript.has(residue, int(codon) - shift)


def _shortest(protein: str, found: re.Match[str]) -> str | None:
    """HGVS's name: the fewest residues, as far towards the end as may be, and a duplication if it is one."""
    first, last, edit, new = int(found[2]), int(found[4] or found[2]), found[5], found[6]
    if last >= len(protein) or (edit == "ins" and (last - first > 1 or not new)):
        return None
    if edit != "ins" and found[3] and found[3] != protein[last - 1]:
        return None
    if edit == "ins":
        changed = protein[:first] + new + protein[first:]
    elif edit == "dup":
        changed = protein[:last] + protein[first - 1 :]
    else:
        changed = protein[: first - 1] + new + protein[last:]
    same = _alike(protein, changed)
    tail = _alike(protein[same:][::-1], changed[same:][::-1])
    old, new = protein[same : len(protein) - tail], changed[same : len(changed) - tail]

    def place(first: int, last: int) -> str:
        return f"{protein[first - 1]}{first}" + f"_{protein[last - 1]}{last}" * (last > first)

    if (
        not (same and tail and (old or new))
        or "X" in protein[max(same - 1 - len(new), 0) : same + len(old) + 1]
    ):
        return None
    if not old:
        is_copy = protein[:same].endswith(new)
        return f"{place(same - len(new) + 1, same)}dup" if is_copy else f"{place(same, same + 1)}ins{new}"
    edit = "" if len(old) == len(new) == 1 else "delins" if new else "del"
    return place(same + 1, same + len(old)) + edit + new


def _alike(first: str, second: str) -> int:
    """How many residues two proteins begin with in common."""
    shared = min(len(first), len(second))
    return next((at for at in range(shared) if first[at] != second[at]), shared)
