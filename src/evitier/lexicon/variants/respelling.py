"""The habits of annotation tools and sequencing panels, put into the spelling that the grammar reads."""

import re
from collections.abc import Callable

from evitier.lexicon.variants.residues import LETTER_OF, ONE_LETTER
from evitier.text.patterns import lazy_regex


def _run_of_residues(found: re.Match[str]) -> str:
    old, first = found["old"], int(found["first"])
    edit = "del" if found["new"] == "del" else f"delins{found['new']}"
    return f"{old[0]}{first}" + f"_{old[-1]}{first + len(old) - 1}" * (len(old) > 1) + edit


def _skipped_exon(found: re.Match[str]) -> str:
    before, after = int(found[2]), int(found[3])
    return f"{found[1]} exon {before + 1} skipping" if after - before == 2 else found[0]


_HABITS: dict[str, str | Callable[[re.Match[str]], str]] = {
    # Oncotator's EL746IP and ELREA746del; three letters are one residue, as in GLY12ASP.
    rf"(?<=[ .])(?!(?:{'|'.join(name.upper() for name in LETTER_OF if len(name) == 3)})\d)"
    rf"(?P<old>{ONE_LETTER}{{2,30}})(?P<first>\d{{2,5}})(?P<new>del|{ONE_LETTER}{{1,30}})$": _run_of_residues,
    # 310_311TQ>TWQ
    rf"(?<=p\.)(?P<first>\d+)_\d+(?P<old>{ONE_LETTER}+)>(?P<new>{ONE_LETTER}+)$": _run_of_residues,
    rf"(?<=p\.{ONE_LETTER}){ONE_LETTER}+(?=\d+fs$)": "",  # WQ288fs
    r"(c\.\S+?)[: ]p\.\d+_\d+del$": r"\1",  # ANNOVAR's p.745_750del is a codon off, and its DNA is not
    r"(?<=\d)(?:Ter|\*)fs(?:Ter|\*)?1?$": "*",  # a frameshift whose first codon is the stop
    r"(?<= )(?:chr)?(?:\d\d?|[XY]):(?=g\.)": "",
    r"\b(\w+)-\1\.[A-Z](\d+)[A-Z](\d+)\b": _skipped_exon,  # Oncomine's MET-MET.M13M15
    r"(?i)^EGFR ex(?:ons?)? ?2-7 (?:del|skip|splic)[a-z ]*$": "EGFRvIII",
    r"(?<=[A-Z]{3})x(?=\d\d?(?:del|skip))": " ex",  # METx14del
    r"(?<=[A-Z\d]{3})\.[A-Z]\d+[A-Z]\d+(?:\.\w+)*$": "",  # Oncomine's EML4-ALK.E13A20.COSF408
    r"^\w+ reg_e@\[(\w+)\]::": r"\1::",  # CIViC's fusion with an enhancer
    r"(?<=\w)_V\d\b(?= fusion|$)": "",  # FGFR3-TACC3_V1
    r"\bC\.(?=\d)": "c.",
    r"\b(?:SS18|SYT)(?:-|::)SSX\b(?: [Ff]usion)?": "SS18 fusion",  # with SSX1, SSX2 or SSX4
    r"\bFGFR2(?:b|-?IIIb)\b": "FGFR2",
}
_PATTERNS = [(lazy_regex(habit), usual) for habit, usual in _HABITS.items()]


def respelt(text: str) -> str:
    for pattern, usual in _PATTERNS:
        text = pattern.sub(usual, text)
    return text
